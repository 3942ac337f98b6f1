"""The legal actions of each decision, and which of them are forced (SF-66)."""

from ...core import count_bits, lowest_bit, rule, total
from ..actions import Actions
from ..board import DOCK_AT, NONE, SITE_AT
from ..state import Phase, State
from . import building, encounters, friendship
from .players import as_offsets, fitted_upgrades, fleet, kinds, rivals_with_cards, room_for_upgrades

_BOTH_SHIPS = 0b11


@rule
def unflown(state: State) -> int:
    return fleet(state.players[state.active]) & ~state.turn.flown


@rule
def simple_choice(state: State) -> tuple[int, int]:
    """For a decision within one block of actions: the block, and the set of its legal members."""
    phase, player = state.phase, state.players[state.current]
    if phase == Phase.NEXT_SHIP:
        return Actions.FLY.value, unflown(state)
    if phase == Phase.DISCARD or phase == Phase.PAY or phase == Phase.COLLECT:
        return Actions.PAY.value, kinds(player.hand)
    if phase == Phase.TAKE or phase == Phase.RELIEF:
        return Actions.TAKE.value, encounters.takeable(state)
    if phase == Phase.GIFT:
        return Actions.GIFT.value, encounters.answers(state)
    if phase == Phase.QUESTION:
        return Actions.ANSWER.value, encounters.answers(state)
    if phase == Phase.THEFT:
        return Actions.ROB.value, as_offsets(state, rivals_with_cards(state))
    if phase == Phase.AID:
        return Actions.AID.value, as_offsets(state, friendship.aid_givers(state))
    if phase == Phase.LAUNCH:
        return Actions.LAUNCH.value, building.vacant_ports(state, state.active)
    if phase == Phase.UPGRADE:
        return Actions.UPGRADE.value, room_for_upgrades(player)
    if phase == Phase.SCRAP:
        return Actions.SCRAP.value, fitted_upgrades(player)
    if phase == Phase.BEFRIEND:
        return Actions.BEFRIEND.value, friendship.cards_on_offer(state)
    return Actions.SHIP.value, _BOTH_SHIPS if phase == Phase.FIRST_SHIP else 0


@rule
def forced_action(state: State) -> int:
    """The only legal action, if public facts alone show that it is the only one (SF-66)."""
    if state.phase == Phase.FLY or state.phase == Phase.AIM:
        point = state.flight.point
        if state.flight.steps:
            return NONE
        if state.phase == Phase.AIM:
            return Actions.LAND
        if SITE_AT[point] != NONE:
            return NONE
        return Actions.STOP if DOCK_AT[point] == NONE else Actions.FOUND
    first, members = simple_choice(state)
    player = state.players[state.current]
    if count_bits(members) != 1 or (
        first == Actions.PAY and total(player.known) < total(player.hand)
    ):
        return NONE
    return first + lowest_bit(members)
