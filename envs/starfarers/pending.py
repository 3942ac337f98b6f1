"""What the pending decision relies on, so that a position from outside is safe to step."""

import numpy as np

from ..core import count_bits, has, require, rule, scratch, total
from .actions import ACTION_COUNT
from .board import (
    HOME_SITE_SET,
    NONE,
)
from .building import can_launch
from .choices import legal
from .components import RESOURCES
from .flight import can_end_within, flying_ship, is_aloft
from .players import covers, fitted_upgrades, fleet, kinds
from .programs import NO_ENCOUNTER, OP, Op
from .state import PLACEMENT_ROUNDS, Phase, State


@rule
def _check_talks(state: State) -> None:
    phase, most = state.phase, state.options.max_trade_cards
    is_talking = Phase.OFFER <= phase <= Phase.CLOSE
    for seat in range(state.seats):
        deal = state.talks.deals[seat]
        gives, gets = total(deal.gives), total(deal.gets)
        require(covers(state.players[seat].known, deal.gives), "offered cards are known")
        require(max(gives, gets) <= most, "a deal has at most max_trade_cards a side")
        require(not kinds(deal.gives) & kinds(deal.gets), "no resource is on both sides of a deal")
        if seat == state.current and (phase == Phase.OFFER or phase == Phase.COUNTER):
            require(
                gives > 0 and gets < most, "a draft has a card to give, and room for one to get"
            )
        elif not is_talking or has(state.waiting, seat) or seat == state.current != state.active:
            require(gives + gets == 0, "a player who has not spoken has no deal")
    for resource in range(RESOURCES):
        require(state.turn.refused[resource] + is_talking <= state.turn.offers, "13: offers add up")


@rule
def check_decision(state: State) -> None:
    _check_talks(state)
    phase, encounter, player = state.phase, state.encounter, state.players[state.current]
    answers_rival = phase == Phase.REPLY or phase == Phase.COUNTER or phase == Phase.COLLECT
    if not (phase == Phase.DISCARD or phase == Phase.RELIEF or phase == Phase.SCRAP):
        require((state.current != state.active) == answers_rival, "the right seat decides")
    if state.placements or phase <= Phase.FIRST_SHIP:
        is_due = 0 < state.placements <= PLACEMENT_ROUNDS * state.seats and phase <= Phase.LAUNCH
        require(is_due and _set_up_is_on_course(state), "the set-up follows its order")
    if Phase.GIFT <= phase <= Phase.AIM:
        require(encounter.node != NO_ENCOUNTER, "this decision belongs to an encounter")
    elif Phase.DISCARD <= phase <= Phase.CLOSE:
        require(encounter.node == NO_ENCOUNTER, "an encounter ends before the next turn")
    if phase == Phase.GIFT or phase == Phase.QUESTION:
        require(OP[encounter.node] == (Op.GIFT if phase == Phase.GIFT else Op.ASK), "a card asks")
    if phase == Phase.DISCARD or phase == Phase.PAY or phase == Phase.TAKE:
        most = 2 - total(encounter.taken) if phase == Phase.TAKE else total(player.hand)
        require(0 < state.owed <= most, "the cards owed can be paid or taken")
    for seat in range(state.seats):
        if has(state.waiting, seat):
            other = state.players[seat]
            can_act = fitted_upgrades(other) if phase == Phase.SCRAP else total(other.hand)
            is_round = answers_rival or phase == Phase.DISCARD or phase == Phase.SCRAP
            require(is_round and can_act > 0 and seat != state.current, "a waiting seat can act")
    known = state.players[state.active].known
    require(covers(known, encounter.taken), "cards taken in an encounter are known")
    if phase == Phase.LAUNCH or phase == Phase.FIRST_SHIP:
        require(can_launch(state, state.active, state.turn.launching), "2: the ship can be placed")
    if is_aloft(state):
        flight, ship = state.flight, flying_ship(state)
        require(ship.launched, "the ship in flight is on the board")
        if flight.point != ship.point:
            require(can_end_within(state, flight.point, flight.steps, NONE), "a flight can end")
    mask = scratch(ACTION_COUNT, np.int8)
    legal(state, state.current, mask)
    require(mask.sum() > 0, "12: there is a legal action")


@rule
def _set_up_is_on_course(state: State) -> bool:
    """The pieces on the board are those of the placements made so far."""
    pieces = PLACEMENT_ROUNDS * state.seats - state.placements + (state.phase != Phase.PLACE)
    for seat in range(state.seats):
        player = state.players[seat]
        if not pieces // state.seats <= count_bits(player.sites) <= PLACEMENT_ROUNDS:
            return False
        if not count_bits(fleet(player)) <= count_bits(player.sites & state.spaceports) <= 1:
            return False
    return count_bits(state.settled) == pieces and not state.settled & ~HOME_SITE_SET
