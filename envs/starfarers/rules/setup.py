"""Setting up (SF-9 to SF-13)."""

from ...core import announce, below, count_bits, pick_weighted, rule, scratch, seat_after
from ..board import (
    BEGINNER_CHIT,
    FACES,
    GROUP_CHITS,
    HOME_PLANET_SET,
    HOME_PLANETS,
    HOME_SITE_SET,
    PLANET_GROUP,
    PLANETS,
    START_COLONIES,
    START_SHIP,
    START_SPACEPORT,
    Group,
)
from ..components import CARDS_EACH, NOBODY, RESOURCES, Item
from ..events import Events
from ..options import Setup
from ..state import PLACEMENT_ROUNDS, Next, Phase, State
from .building import put_ship
from .exploration import settle
from .players import ask
from .production import draw_supply, make_supply

_FIRST_SUPPLY, _FIRST_HAND, _FIRST_COLONIES = 12, 3, 2


@rule
def set_up(state: State) -> int:
    state.winner = NOBODY
    state.starter = below(state.luck.setup, state.seats)
    _deal_chits(state)
    for resource in range(RESOURCES):
        state.bank[resource] = CARDS_EACH
    for seat in range(state.seats):
        state.players[seat].fame = 1
    if state.options.setup == Setup.EXPERIENCED:
        state.placements = PLACEMENT_ROUNDS * state.seats
    else:
        _place_beginners(state)
    home_chits = scratch(HOME_PLANETS)
    for planet in range(HOME_PLANETS):
        home_chits[planet] = state.chits[planet]
    announce(Events.START, state.starter, home_chits)
    make_supply(state, _FIRST_SUPPLY)
    return _ask_for_placement(state)


@rule
def _deal_chits(state: State) -> None:
    pile = scratch(FACES)
    for group in range(Group.RESERVE):
        for face in range(FACES):
            pile[face] = GROUP_CHITS[group, face]
        for planet in range(PLANETS):
            if PLANET_GROUP[planet] == group:
                state.chits[planet] = pick_weighted(state.luck.setup, pile)
                pile[state.chits[planet]] -= 1
    for face in range(FACES):
        state.reserve[face] = GROUP_CHITS[Group.RESERVE, face]
    state.face_up = HOME_PLANET_SET


@rule
def _place_beginners(state: State) -> None:
    for planet in range(HOME_PLANETS):
        state.chits[planet] = BEGINNER_CHIT[planet]
    for seat in range(state.seats):
        for colony in range(_FIRST_COLONIES):
            settle(state, seat, START_COLONIES[seat, colony])
        settle(state, seat, START_SPACEPORT[seat])
        state.spaceports |= 1 << START_SPACEPORT[seat]
        put_ship(state.players[seat], Item.COLONY_SHIP, START_SHIP[seat])


@rule
def _ask_for_placement(state: State) -> int:
    """Clockwise, anticlockwise, clockwise; then neutral pieces, first hands and the first turn."""
    if state.placements:
        made = PLACEMENT_ROUNDS * state.seats - state.placements
        offset = made % state.seats
        if made // state.seats == 1:
            offset = state.seats - 1 - offset
        state.active = seat_after(state, state.starter, offset)
        return ask(state, state.active, Phase.PLACE)
    state.settled |= HOME_SITE_SET
    for seat in range(state.seats):
        draw_supply(state, seat, _FIRST_HAND)
    state.active = state.starter
    return Next.TURN


@rule
def finish_placement(state: State) -> int:
    state.placements -= 1
    return _ask_for_placement(state)


@rule
def starting_sites(state: State) -> tuple[int, int]:
    """The sites open to the active player's next colony, and to their spaceport."""
    own, vacant = state.players[state.active].sites, HOME_SITE_SET & ~state.settled
    colonies = vacant if count_bits(own & ~state.spaceports) < _FIRST_COLONIES else 0
    return colonies, 0 if own & state.spaceports else vacant


@rule
def place(state: State, site: int, is_spaceport: bool) -> int:
    settle(state, state.active, site)
    if not is_spaceport:
        announce(Events.PLACE_COLONY, state.active, site)
        return Next.RESUME
    state.spaceports |= 1 << site
    announce(Events.PLACE_SPACEPORT, state.active, site)
    return ask(state, state.active, Phase.FIRST_SHIP)
