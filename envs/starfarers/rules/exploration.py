"""Contact, hazards, colonies and outposts (SF-41 to SF-47)."""

from ...core import announce, count_bits, has, lowest_bit, pick_weighted, rule
from ..board import (
    DOCKS_PER_BASE,
    FACE_ICE,
    FACE_LAIR,
    FACE_PIPS,
    HAZARD_FACES,
    HOME_SITES,
    PLANET_GROUP,
    PLANET_RESOURCE,
    PLANET_SYSTEM,
    PLANETS_AT,
    SITE_PLANETS,
    SITE_POINT,
    SITES,
    SYSTEM_MATES,
    Group,
)
from ..components import NOBODY, SEATS, Upgrade
from ..events import Events
from ..state import MAX_CANNONS, State
from .players import strength

_ONE_BASE = (1 << DOCKS_PER_BASE) - 1


@rule
def make_contact(state: State, point: int) -> None:
    """Look at the face-down chits that touch a point, and clear what can be (SF-41, SF-42)."""
    player = state.players[state.active]
    planets = PLANETS_AT[point] & ~state.face_up
    while planets:
        planet = lowest_bit(planets)
        planets &= planets - 1
        if not has(player.seen, planet):
            player.seen |= 1 << planet
            announce(Events.LOOK, state.active, planet)
            announce(Events.SEEN_CHIT, state.active, planet, state.chits[planet])
        face = state.chits[planet]
        cannons, rings = strength(player, Upgrade.CANNON), player.upgrades[Upgrade.CARGO_RING]
        if 0 < FACE_LAIR[face] <= cannons or 0 < FACE_ICE[face] <= rings:
            _clear_hazard(state, planet)
        else:
            note_withstood(state, planet, cannons, rings)


@rule
def note_withstood(state: State, planet: int, cannons: int, rings: int) -> None:
    """The table learns that a chit is no hazard which these upgrades would clear."""
    if PLANET_GROUP[planet] == Group.C:
        system, cannons = PLANET_SYSTEM[planet], min(cannons, MAX_CANNONS)
        state.withstood_cannons[system] = max(state.withstood_cannons[system], cannons)
        state.withstood_rings[system] = max(state.withstood_rings[system], rings)


@rule
def _clear_hazard(state: State, planet: int) -> None:
    hazard, face = state.chits[planet], pick_weighted(state.luck.reserve, state.reserve)
    state.players[state.active].hazards |= 1 << hazard
    state.reserve[face] -= 1
    state.chits[planet] = face
    state.face_up |= 1 << planet
    state.cleared |= 1 << planet
    announce(Events.CLEAR, state.active, planet, hazard, face)


@rule
def open_sites(state: State) -> int:
    """The vacant sites, less those of outer systems that are full for three players (SF-44)."""
    vacant = ~state.settled
    for site in range(HOME_SITES, SITES if state.seats < SEATS else 0):
        vacant &= ~((count_bits(state.settled & SYSTEM_MATES[site]) >= 2) << site)
    return vacant


@rule
def can_settle(state: State, site: int) -> bool:
    """SF-43. It reads the chits, so it is only for a site that the ship has touched."""
    for side in range(2):
        if has(HAZARD_FACES, state.chits[SITE_PLANETS[site, side]]):
            return False
    return has(open_sites(state), site)


@rule
def settle(state: State, seat: int, site: int) -> None:
    player = state.players[seat]
    player.sites |= 1 << site
    state.settled |= 1 << site
    state.face_up |= PLANETS_AT[SITE_POINT[site]]
    for side in range(2):
        planet = SITE_PLANETS[site, side]
        player.income[PLANET_RESOURCE[planet]] += FACE_PIPS[state.chits[planet]]


@rule
def can_dock(state: State, dock: int) -> bool:
    """Only the lowest empty dock, and only with as many cargo rings as its number (SF-45)."""
    before = dock % DOCKS_PER_BASE
    rings = state.players[state.active].upgrades[Upgrade.CARGO_RING]
    return state.docked[dock // DOCKS_PER_BASE] == before and rings > before


@rule
def outposts_at(state: State, seat: int, base: int) -> int:
    """A player's docks at a base, as a set with dock 1 as 0."""
    return (state.players[seat].docks >> (base * DOCKS_PER_BASE)) & _ONE_BASE


@rule
def chip_claim(docks: int) -> int:
    """The most outposts win a chip, and among equals the lowest dock (SF-46)."""
    return count_bits(docks) * DOCKS_PER_BASE - lowest_bit(docks) if docks else 0


@rule
def chip_holder(state: State, base: int) -> int:
    holder, best = NOBODY, 0
    for seat in range(state.seats):
        claim = chip_claim(outposts_at(state, seat, base))
        if claim > best:
            holder, best = seat, claim
    return holder


@rule
def found_outpost(state: State, dock: int) -> None:
    base, player = dock // DOCKS_PER_BASE, state.players[state.active]
    player.docks |= 1 << dock
    state.docked[base] += 1
    if chip_holder(state, base) == state.active and not has(player.chips, base):
        for seat in range(state.seats):
            state.players[seat].chips &= ~(1 << base)
        player.chips |= 1 << base
        announce(Events.CHIP, state.active, base)
