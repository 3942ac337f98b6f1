"""What each task of a card does to one flyer (GT-47 to GT-59).

A rule that returns a bool tells whether the acting seat has more to decide.
"""

from ...core import announce, has, lowest_bit, rule
from ..boards import COLUMN, ROW
from ..cards import (
    ADVENTURE,
    AMOUNT,
    CREDITS,
    CREW_LOST,
    CREW_NEEDED,
    DAYS,
    GOODS_LOST,
    PLANET_COUNT,
    STRENGTH,
    TASK,
    Adventure,
    Task,
)
from ..events import Events
from ..state import Phase, State
from .goods import begin_loading, demand
from .hits import destroy, face_projectile, roll
from .launch import halves_so_far, measure_counted
from .ship import CABINS, add_load, joined_to, loaded, occupant
from .track import move

_SABOTAGE_ATTEMPTS = 3


@rule
def task_in_hand(state: State) -> int:
    return TASK[state.encounter.script, state.encounter.line]


@rule
def visit(state: State) -> bool:
    """Begin the script's present line for the acting seat."""
    encounter, seat, task = state.encounter, state.current, task_in_hand(state)
    ship, amount = state.players[seat].ship, AMOUNT[encounter.script, encounter.line]
    if task == Task.TAKE_ALIENS:
        state.phase = Phase.PURPLE_ALIEN
    elif task == Task.OFFER_TO_QUIT:
        state.phase = Phase.FLY_ON
    elif task in (Task.SPEED, Task.FIGHT, Task.COMPARE):
        state.phase = Phase.POWER
    elif task == Task.LAND:
        state.phase = Phase.LAND
    elif task == Task.SALVAGE:
        state.phase = Phase.OFFER
        return ship.crew >= CREW_NEEDED[encounter.script]
    elif task == Task.LOAD:
        return begin_loading(state, encounter.landed[seat])
    elif task in (Task.LOSE_CREW, Task.LOSE_GOODS):
        return demand(state, Phase.LOSE_CREW if task == Task.LOSE_CREW else Phase.LOSE_GOOD, amount)
    elif task == Task.HIT:
        return face_projectile(state)
    elif task == Task.SABOTAGE:
        return _sabotage(state)
    elif task == Task.EPIDEMIC:
        _spread_epidemic(state)
        return False
    else:
        move(state, seat, -ship.exposed if task == Task.STARDUST else -amount)
        return False
    return True


@rule
def declare_strength(state: State) -> bool:
    """The acting seat has powered all that it will (GT-47, GT-51, GT-56)."""
    encounter, seat, task = state.encounter, state.current, task_in_hand(state)
    halves = halves_so_far(state)
    encounter.powered[:] = 0
    announce(Events.STRENGTH, seat, measure_counted(state), halves)
    if task == Task.FIGHT:
        return _fight(state, halves - 2 * STRENGTH[encounter.script])
    if task == Task.SPEED:
        state.players[seat].stalled = halves == 0
        move(state, seat, halves // 2)
    elif not encounter.marked or halves < encounter.weakest:
        # Seats come in flight order, so a tie stays with the one furthest ahead.
        encounter.marked, encounter.weakest = 1 << seat, halves
    if task == Task.COMPARE and not encounter.waiting:
        announce(Events.WEAKEST, lowest_bit(encounter.marked))
    return False


@rule
def _fight(state: State, margin: int) -> bool:
    """GT-51 to GT-54. The pirates' shots are later lines of their script."""
    encounter, seat, card = state.encounter, state.current, state.encounter.script
    if margin > 0:
        announce(Events.VICTORY, seat)
        encounter.waiting, state.phase = 0, Phase.OFFER
        return True
    if margin == 0:
        announce(Events.STANDOFF, seat)
        return False
    announce(Events.DEFEAT, seat)
    encounter.marked |= 1 << seat
    if CREW_LOST[card]:
        return demand(state, Phase.LOSE_CREW, CREW_LOST[card])
    return demand(state, Phase.LOSE_GOOD, GOODS_LOST[card])


@rule
def accept_offer(state: State) -> bool:
    """The first to accept ends the offer (GT-49 to GT-54)."""
    seat, card = state.current, state.encounter.script
    state.encounter.waiting = 0
    announce(Events.ACCEPT, seat)
    move(state, seat, -DAYS[card])
    if not CREDITS[card]:
        return begin_loading(state, 0)
    state.players[seat].credits += CREDITS[card]
    announce(Events.REWARD, seat, CREDITS[card])
    if ADVENTURE[card] == Adventure.ABANDONED_SHIP:
        return demand(state, Phase.LOSE_CREW, CREW_LOST[card])
    return False


@rule
def free_planets(state: State) -> int:
    encounter = state.encounter
    planets = (1 << PLANET_COUNT[encounter.script]) - 1
    for seat in range(state.seats):
        if has(encounter.marked, seat):
            planets &= ~(1 << encounter.landed[seat])
    return planets


@rule
def land(state: State, planet: int) -> None:
    state.encounter.marked |= 1 << state.current
    state.encounter.landed[state.current] = planet
    announce(Events.LAND, state.current, planet + 1)


@rule
def _spread_epidemic(state: State) -> None:
    """All the cabins are marked before any is emptied (GT-58)."""
    ship = state.players[state.current].ship
    cabins = occupied = loaded(ship, CABINS)
    while cabins:
        square = lowest_bit(cabins)
        cabins &= cabins - 1
        if joined_to(ship, square) & occupied:
            announce(Events.LOSE_OCCUPANT, state.current, occupant(ship, square), square)
            add_load(ship, square, -1)


@rule
def _sabotage(state: State) -> bool:
    """GT-59."""
    for _ in range(_SABOTAGE_ATTEMPTS):
        column = roll(state)
        row = roll(state)
        announce(Events.SABOTAGE, state.current, column, row)
        struck = COLUMN[state.board, column] & ROW[state.board, row]
        if struck & state.players[state.current].ship.filled:
            return destroy(state, lowest_bit(struck))
    return False
