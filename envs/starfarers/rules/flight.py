"""Flight, where it may end, and the jump (SF-35 to SF-40, SF-57).

Nothing blocks passage, so a step is legal exactly when a legal end lies within the steps left.
"""

from ...core import Mask, announce, clear, has, rule
from ..actions import Actions
from ..board import (
    AIM_STEPS,
    BASES,
    COURSE,
    DIRECTIONS,
    DOCK_AT,
    DOCKS_PER_BASE,
    LANDMARK_POINT,
    NEAREST_FIRST,
    NEIGHBOUR,
    NONE,
    POINTS,
    PORT_OF,
    SITE_AT,
    SITE_PLANETS,
    SITES,
    distance,
)
from ..components import Item, Upgrade
from ..events import Events
from ..state import MAX_CANNONS, MAX_RINGS, Next, Phase, Ship, State
from .building import has_ship_on
from .exploration import can_dock, can_settle, found_outpost, make_contact, note_withstood, settle
from .players import ask, has_won, strength

# What a ship can head for: the sites, then the bases, as in the actions.
GOALS = SITES + BASES


@rule
def flying_ship(state: State) -> Ship:
    return state.players[state.active].ships[state.flight.transport]


@rule
def is_aloft(state: State) -> bool:
    """Whether a flight or a jump is under way."""
    return state.phase == Phase.FLY or state.phase == Phase.JUMP or state.phase == Phase.AIM


@rule
def ship_point(state: State, seat: int, transport: int) -> int:
    """Where a ship is now, in flight or not."""
    flight = state.flight
    is_flying = state.phase == Phase.FLY or (state.phase == Phase.OVER and flight.point != 0)
    if is_flying and seat == state.active and transport == flight.transport:
        return flight.point
    return state.players[seat].ships[transport].point


@rule
def begin_flight(state: State, transport: int) -> int:
    """Speed is worked out as each ship starts, and it makes contact where it stands (SF-36)."""
    flight, player = state.flight, state.players[state.active]
    flight.transport, flight.point = transport, player.ships[transport].point
    flight.steps = state.turn.base_speed + strength(player, Upgrade.DRIVE)
    announce(Events.FLIGHT, state.active, transport + 1, flight.steps)
    make_contact(state, flight.point)
    return ask(state, state.active, Phase.FLY)


@rule
def is_legal_end(state: State, point: int) -> bool:
    """For the ship in flight (SF-38, SF-39). A jump must go somewhere else (SF-57)."""
    ship, site = flying_ship(state), SITE_AT[point]
    if point == ship.point:
        if state.phase != Phase.FLY:
            return False
        if site != NONE:
            return can_settle(state, site)
    elif has_ship_on(state, point):
        return False
    if site != NONE:
        return ship.kind == Item.COLONY_SHIP and not has(state.settled, site)
    if DOCK_AT[point] != NONE:
        return ship.kind == Item.TRADE_SHIP and can_dock(state, DOCK_AT[point])
    foreign_ports = state.spaceports & ~state.players[state.active].sites
    return PORT_OF[point] == NONE or not has(foreign_ports, PORT_OF[point])


@rule
def can_end_within(state: State, point: int, steps: int, ignoring: int) -> bool:
    for rank in range(POINTS):
        end = int(NEAREST_FIRST[point, rank])
        if distance(point, end) > steps:
            break
        if end != ignoring and is_legal_end(state, end):
            return True
    return False


@rule
def landmark_of(state: State, goal: int) -> int:
    """A base stands for its next empty dock, or its last if it is full."""
    if goal < SITES:
        return goal
    base = goal - SITES
    return SITES + base * DOCKS_PER_BASE + min(state.docked[base], DOCKS_PER_BASE - 1)


@rule
def route_end(state: State, landmark: int) -> int:
    """The furthest legal end in reach on the way to a landmark, or else where the ship is."""
    point = end = state.flight.point
    for _ in range(min(state.flight.steps, distance(point, LANDMARK_POINT[landmark]))):
        point = NEIGHBOUR[point, COURSE[point, landmark]]
        if is_legal_end(state, point):
            end = point
    return end


@rule
def endings(state: State) -> tuple[bool, bool]:
    """Whether the ship may stop where it is, and whether it may found there."""
    point = state.flight.point
    if not is_legal_end(state, point):
        return False, False
    if SITE_AT[point] != NONE:
        return point != flying_ship(state).point, can_settle(state, SITE_AT[point])
    return DOCK_AT[point] == NONE, DOCK_AT[point] != NONE


@rule
def _allow_steps(state: State, mask: Mask) -> tuple[int, int]:
    """Returns the directions of the legal steps, and of those that reach a legal end at once."""
    flight, steps, ends = state.flight, 0, 0
    for direction in range(DIRECTIONS if flight.steps else 0):
        point = NEIGHBOUR[flight.point, direction]
        if point != NONE:
            ends |= is_legal_end(state, point) << direction
            if has(ends, direction) or can_end_within(state, point, flight.steps - 1, point):
                steps |= 1 << direction
                mask[Actions.STEP + direction] = 1
    return steps, ends


@rule
def allow_flying(state: State, mask: Mask) -> None:
    point = state.flight.point
    steps, ends = _allow_steps(state, mask)
    for goal in range(GOALS if steps else 0):
        landmark = landmark_of(state, goal)
        if point != LANDMARK_POINT[landmark]:
            moves = has(ends, int(COURSE[point, landmark])) or route_end(state, landmark) != point
            mask[Actions.TO_SITE + goal] = moves
    may_stop, may_found = endings(state)
    is_trapped = not (steps or may_found)
    mask[Actions.STOP], mask[Actions.FOUND] = may_stop or is_trapped, may_found


@rule
def take_step(state: State, direction: int) -> None:
    flight = state.flight
    flight.point = NEIGHBOUR[flight.point, direction]
    flight.steps -= 1
    if state.phase == Phase.FLY:
        make_contact(state, flight.point)


@rule
def fly_step(state: State, direction: int) -> int:
    take_step(state, direction)
    if state.phase == Phase.FLY:
        announce(Events.STEP, state.active, direction, state.flight.point)
        _note_return(state)
    return Next.ASK


@rule
def head_for(state: State, goal: int) -> int:
    landmark = landmark_of(state, goal)
    end = route_end(state, landmark)
    while state.flight.point != end and not has_won(state):
        take_step(state, int(COURSE[state.flight.point, landmark]))
    announce(Events.FLY_TO, state.active, state.flight.point)
    _note_return(state)
    return Next.ASK


@rule
def _note_return(state: State) -> None:
    """A ship that can only end on the site that it left shows that it may found there (SF-39)."""
    flight, origin = state.flight, flying_ship(state).point
    if SITE_AT[origin] != NONE and not can_end_within(state, flight.point, flight.steps, origin):
        for side in range(2):
            note_withstood(state, SITE_PLANETS[SITE_AT[origin], side], MAX_CANNONS, MAX_RINGS)


@rule
def end_flight(state: State, founds: bool) -> int:
    ship, point = flying_ship(state), state.flight.point
    state.turn.flown |= 1 << state.flight.transport
    clear(state.flight)
    if not founds:
        ship.point = point
        announce(Events.STOP, state.active, point)
        return Next.RESUME
    clear(ship)
    site = SITE_AT[point]
    if site != NONE:
        settle(state, state.active, site)
        first, second = state.chits[SITE_PLANETS[site, 0]], state.chits[SITE_PLANETS[site, 1]]
        announce(Events.COLONY, state.active, site, first, second)
        return Next.RESUME
    announce(Events.OUTPOST, state.active, point)
    found_outpost(state, DOCK_AT[point])
    return ask(state, state.active, Phase.BEFRIEND)


@rule
def offer_jump(state: State, transport: int) -> int:
    state.flight.transport = transport
    state.flight.point = flying_ship(state).point
    return ask(state, state.active, Phase.JUMP)


@rule
def allow_jumping(state: State, mask: Mask) -> None:
    """A jump is aimed at a site or a base, and the aim is then moved by steps."""
    if state.phase == Phase.AIM:
        _allow_steps(state, mask)
        mask[Actions.LAND] = is_legal_end(state, state.flight.point)
        return
    mask[Actions.DECLINE] = 1
    for goal in range(GOALS):
        point = LANDMARK_POINT[landmark_of(state, goal)]
        mask[Actions.TO_SITE + goal] = can_end_within(state, point, AIM_STEPS, NONE)


@rule
def aim_jump(state: State, goal: int) -> int:
    state.flight.point, state.flight.steps = LANDMARK_POINT[landmark_of(state, goal)], AIM_STEPS
    return ask(state, state.active, Phase.AIM)


@rule
def decline_jump(state: State) -> int:
    announce(Events.NO_JUMP, state.active)
    clear(state.flight)
    return Next.RESUME


@rule
def land(state: State) -> int:
    state.flight.steps = 0
    announce(Events.JUMP, state.active, state.flight.transport + 1, state.flight.point)
    make_contact(state, state.flight.point)
    return ask(state, state.active, Phase.FLY)
