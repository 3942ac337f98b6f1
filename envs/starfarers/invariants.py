"""The invariants of the rules, by their numbers there.

`check_playable` holds those that compiled code relies on. An edited position may break the others.
"""

import numpy as np

from ..core import Array, count_bits, has, require, rule, scratch, seat_after, total
from .actions import ACTION_COUNT
from .board import (
    BASES,
    DOCK_AT,
    DOCKS_PER_BASE,
    FACE_PIPS,
    FACES,
    GROUP_CHITS,
    GROUP_PLANETS,
    GROUPS,
    HAZARD_FACES,
    HOME_PLANET_SET,
    HOME_SITE_SET,
    HOME_SITES,
    NONE,
    PLANET_GROUP,
    PLANET_RESOURCE,
    PLANETS,
    POINTS,
    SITE_AT,
    SITE_PLANETS,
    SITES,
    SYSTEM_MATES,
    Group,
)
from .components import (
    CARDS_EACH,
    NOBODY,
    RESOURCES,
    SEATS,
    SPACEPORTS,
    TRANSPORTS,
    UPGRADE_LIMIT,
    UPGRADES,
    Item,
)
from .play import legal
from .programs import CARDS_AT, NO_ENCOUNTER, OP, WEAR_CARDS, Op
from .resample import could_lie_on
from .rules.building import can_launch, in_stock
from .rules.exploration import chip_holder, outposts_at
from .rules.flight import can_end_within, flying_ship, is_aloft
from .rules.friendship import race_cards
from .rules.players import covers, fame_left, fitted_upgrades, fleet, has_won, kinds
from .state import PLACEMENT_ROUNDS, Phase, Player, State

_GROUP_FACES = GROUPS * FACES


@rule
def check_playable(state: State) -> None:
    require(3 <= state.seats <= SEATS, "there are three or four seats")
    in_play = max(state.active, state.current, state.starter, state.winner) < state.seats
    require(in_play and not state.waiting >> state.seats, "only seats in play take part")
    _check_cards(state)
    _check_chits(state)
    _check_settlements(state)
    _check_ships(state)
    _check_bases(state)
    encounter = state.encounter
    require(not state.discards & WEAR_CARDS, "11: the wear cards are never discarded")
    if encounter.node == NO_ENCOUNTER:
        is_blank = not (encounter.card or encounter.branch or total(encounter.paid))
        require(is_blank and not total(encounter.taken), "11: no card is being read")
    else:
        readable = CARDS_AT[encounter.node] & ~state.discards
        require(has(readable, encounter.card), "11: the card being read fits what was read")
    require(state.turn.offers <= state.options.max_offers, "13: at most max_offers negotiations")
    require(state.turns <= state.options.max_turns, "the game stops at max_turns")
    if state.phase != Phase.OVER:
        require(state.turns < state.options.max_turns, "the game stops at max_turns")
        require(state.winner == NOBODY, "12: nobody has won yet")
        check_decision(state)


@rule
def check(state: State) -> None:
    check_playable(state)
    for resource in range(RESOURCES):
        require(_cards(state, resource) == CARDS_EACH, "1: there are 20 cards of each resource")
    found = scratch(_GROUP_FACES)
    _count_chits(state, found)
    for group in range(GROUPS):
        for face in range(FACES):
            kept = found[group * FACES + face] == GROUP_CHITS[group, face]
            require(kept, "5: chits are conserved")
    for seat in range(state.seats):
        _check_income(state, state.players[seat])
    require(state.phase == Phase.OVER or not has_won(state), "12: nobody has won yet")


@rule
def _cards(state: State, resource: int) -> int:
    cards = state.bank[resource] + state.supply[resource]
    for seat in range(state.seats):
        cards += state.players[seat].hand[resource]
    return cards


@rule
def _check_cards(state: State) -> None:
    for resource in range(RESOURCES):
        for seat in range(state.seats):
            player = state.players[seat]
            require(player.known[resource] <= player.hand[resource], "known cards are held")
        require(_cards(state, resource) <= CARDS_EACH, "1: there are 20 cards of each resource")
        require(state.supply[resource] <= state.shuffled[resource], "the supply deck only shrinks")
    require(fame_left(state) >= 0, "4: there are 40 fame rings")


@rule
def _count_chits(state: State, found: Array[int]) -> None:
    """By the group that they came from, and by face."""
    for planet in range(PLANETS):
        group = Group.RESERVE.value if has(state.cleared, planet) else PLANET_GROUP[planet]
        found[group * FACES + state.chits[planet]] += 1
    for face in range(FACES):
        found[Group.RESERVE * FACES + face] += state.reserve[face]
        for seat in range(state.seats):
            found[Group.C * FACES + face] += has(state.players[seat].hazards, face)


@rule
def _check_chits(state: State) -> None:
    """The numbers on planets may change, but not the hazards or the chits that replace them."""
    for planet in range(PLANETS):
        face = state.chits[planet]
        if has(state.face_up, planet):
            require(not has(HAZARD_FACES, face), "6: no hazard lies face up")
        require(could_lie_on(state, face, planet), "no hazard outlasts a strong enough visitor")
    for seat in range(state.seats):
        require(not state.players[seat].hazards & ~HAZARD_FACES, "5: only hazards are kept")
    found = scratch(_GROUP_FACES)
    _count_chits(state, found)
    for group in range(GROUPS):
        for face in range(FACES):
            if group == Group.RESERVE or has(HAZARD_FACES, face):
                kept = found[group * FACES + face] == GROUP_CHITS[group, face]
                require(kept, "5: hazards and reserve chits are conserved")
    require(not state.cleared & ~GROUP_PLANETS[Group.C], "5: hazards lie on C planets")
    require(not (state.cleared | HOME_PLANET_SET) & ~state.face_up, "6: these chits lie face up")


@rule
def _check_settlements(state: State) -> None:
    owned = 0
    for seat in range(state.seats):
        player = state.players[seat]
        require(not owned & player.sites, "7: a site has one settlement")
        owned |= player.sites
        require(count_bits(player.sites & state.spaceports) <= SPACEPORTS, "2: three spaceports")
        for site in range(SITES):
            for side in range(2 if has(player.sites, site) else 0):
                shown = has(state.face_up, SITE_PLANETS[site, side])
                require(shown, "6: a settlement's chits lie face up")
        for upgrade in range(UPGRADES):
            require(player.upgrades[upgrade] <= UPGRADE_LIMIT[upgrade], "3: upgrades are limited")
    neutral = 0 if state.placements else HOME_SITE_SET
    require(state.settled == owned | neutral, "8: settled sites are the players' and home sites")
    require(not state.spaceports & ~owned, "8: a spaceport stands on a player's colony")
    for site in range(HOME_SITES, SITES if state.seats < SEATS else 0):
        require(count_bits(state.settled & SYSTEM_MATES[site]) <= 2, "8: two settlements a system")


@rule
def _check_income(state: State, player: Player) -> None:
    income = scratch(RESOURCES)
    for site in range(SITES):
        for side in range(2 if has(player.sites, site) else 0):
            planet = SITE_PLANETS[site, side]
            income[PLANET_RESOURCE[planet]] += FACE_PIPS[state.chits[planet]]
    for resource in range(RESOURCES):
        require(player.income[resource] == income[resource], "income follows from the chits")


@rule
def _check_ships(state: State) -> None:
    occupied = scratch(POINTS, np.int8)
    for seat in range(state.seats):
        player = state.players[seat]
        for kind in range(Item.SPACEPORT):
            require(in_stock(player, kind) >= 0, "2: nine colonies and seven outposts")
        for transport in range(TRANSPORTS):
            ship = player.ships[transport]
            if ship.launched:
                site = SITE_AT[ship.point]
                require(not occupied[ship.point], "7: no two ships share a point")
                occupied[ship.point] = 1
                require(DOCK_AT[ship.point] == NONE, "7: no ship waits on a dock")
                if site != NONE:
                    may_wait = ship.kind == Item.COLONY_SHIP and not has(state.settled, site)
                    require(may_wait, "7: only a colony ship waits on a site, and a vacant one")


@rule
def _check_bases(state: State) -> None:
    held = 0
    for seat in range(state.seats):
        require(not held & state.players[seat].cards, "10: a friendship card has one holder")
        held |= state.players[seat].cards
    unpicked = 0
    for base in range(BASES):
        docks, holder = 0, chip_holder(state, base)
        for seat in range(state.seats):
            player, own = state.players[seat], outposts_at(state, seat, base)
            require(not docks & own, "7: a dock has one outpost")
            docks |= own
            require(has(player.chips, base) == (seat == holder), "9: the chip follows the docks")
            due = count_bits(own) - count_bits(player.cards & race_cards(base))
            require(due == 0 or (due == 1 and seat == state.active), "10: a card for each outpost")
            unpicked += due
        require(
            docks == (1 << min(state.docked[base], DOCKS_PER_BASE)) - 1, "9: docks fill in order"
        )
    if state.phase != Phase.OVER:
        require(unpicked == (state.phase == Phase.BEFRIEND), "10: a card for each outpost")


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
    """The pieces on the board are those of the placements so far, and the right seat is next."""
    made = PLACEMENT_ROUNDS * state.seats - state.placements
    pieces = made + (state.phase != Phase.PLACE)
    for seat in range(state.seats):
        player, due = state.players[seat], 0
        for placement in range(pieces):
            due += _placer(state, placement) == seat
        spaceports = count_bits(player.sites & state.spaceports)
        if count_bits(player.sites) != due or (due == PLACEMENT_ROUNDS and not spaceports):
            return False
        if not count_bits(fleet(player)) <= spaceports <= 1:
            return False
    return state.active == _placer(state, made) and not state.settled & ~HOME_SITE_SET


@rule
def _placer(state: State, placement: int) -> int:
    lap, offset = divmod(placement, state.seats)
    return seat_after(state, state.starter, state.seats - 1 - offset if lap == 1 else offset)
