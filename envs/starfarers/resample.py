"""Redrawing what a seat does not know: hands, the supply deck, chits and the encounter (SF-64)."""

from typing import Any

from ..core import (
    Stream,
    count_bits,
    has,
    lowest_bit,
    pick_member,
    pick_weighted,
    rule,
    scratch,
    total,
)
from .board import FACE_ICE, FACE_LAIR, FACES, GROUP_PLANETS, PLANET_SYSTEM, Group
from .components import RESOURCES, SEATS
from .programs import CARDS_AT, NO_ENCOUNTER
from .state import State

_GROUP_SIZE = 7
_SUBSETS = 1 << _GROUP_SIZE


@rule
def resample(state: State, seat: int, stream: Stream) -> None:
    redeal_cards(state, seat, stream)
    for group in range(Group.A, Group.RESERVE):
        _redeal_chits(state, seat, group, stream)
    encounter = state.encounter
    if encounter.node != NO_ENCOUNTER:
        encounter.card = pick_member(stream, CARDS_AT[encounter.node] & ~state.discards)


@rule
def redeal_cards(state: State, viewer: int, stream: Stream) -> None:
    """Rivals keep their known cards. The rest go into the supply deck, and are dealt from it."""
    pool, room = scratch(RESOURCES), scratch(SEATS)
    for resource in range(RESOURCES):
        pool[resource] = state.supply[resource]
    for seat in range(state.seats):
        player = state.players[seat]
        if seat != viewer:
            room[seat] = total(player.hand) - total(player.known)
            for resource in range(RESOURCES):
                pool[resource] += player.hand[resource] - player.known[resource]
                player.hand[resource] = player.known[resource]
    for _ in range(room.sum()):
        # The deck can hold no more of a resource than was shuffled into it.
        resource = 0
        while resource < RESOURCES and pool[resource] <= state.shuffled[resource]:
            resource += 1
        if resource == RESOURCES:
            resource = pick_weighted(stream, pool)
        seat = pick_weighted(stream, room)
        pool[resource] -= 1
        room[seat] -= 1
        state.players[seat].hand[resource] += 1
    for resource in range(RESOURCES):
        state.supply[resource] = pool[resource]


@rule
def could_lie_on(state: State, face: int, planet: int) -> bool:
    """A hazard cannot lie where a visitor would have cleared it."""
    system = PLANET_SYSTEM[planet]
    if 0 < FACE_LAIR[face] <= state.withstood_cannons[system]:
        return False
    return not 0 < FACE_ICE[face] <= state.withstood_rings[system]


@rule
def _redeal_chits(state: State, viewer: int, group: int, stream: Stream) -> None:
    unseen = GROUP_PLANETS[group] & ~(state.face_up | state.players[viewer].seen)
    count = count_bits(unseen)
    planets, faces, pile = scratch(_GROUP_SIZE), scratch(_GROUP_SIZE), scratch(FACES)
    for place in range(count):
        planets[place] = lowest_bit(unseen)
        pile[state.chits[planets[place]]] += 1
        unseen &= unseen - 1
    # Sorted, the unseen chits are what anyone could work out from those in view.
    place = 0
    for face in range(FACES):
        for _ in range(pile[face]):
            faces[place] = face
            place += 1
    left = (1 << count) - 1
    if group == Group.C:
        _deal_around_visits(state, planets, faces, left, stream)
        return
    for place in range(count):
        chit = pick_member(stream, left)
        state.chits[planets[place]] = faces[chit]
        left &= ~(1 << chit)


@rule
def _deal_around_visits(state: State, planets: Any, faces: Any, left: int, stream: Stream) -> None:
    """A uniform deal among those that fit the visits.

    `ways[chits]` counts the deals of a set of chits onto as many planets, from the first.
    """
    fits, ways, odds = scratch(_GROUP_SIZE), scratch(_SUBSETS), scratch(_GROUP_SIZE)
    for place in range(count_bits(left)):
        for chit in range(count_bits(left)):
            if could_lie_on(state, faces[chit], planets[place]):
                fits[place] |= 1 << chit
    ways[0] = 1
    for chits in range(1, left + 1):
        last = chits & fits[count_bits(chits) - 1]
        while last:
            ways[chits] += ways[chits & ~(last & -last)]
            last &= last - 1
    while left:
        place = count_bits(left) - 1
        for chit in range(_GROUP_SIZE):
            odds[chit] = ways[left & ~(1 << chit)] if has(left & fits[place], chit) else 0
        chit = pick_weighted(stream, odds)
        state.chits[planets[place]] = faces[chit]
        left &= ~(1 << chit)
