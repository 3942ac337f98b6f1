"""The course of a flight: scripts run line by line, and each line seat by seat (GT-32 to GT-37)."""

from ...core import announce, clear, count_bits, has, rule
from ..cards import ADVENTURE, BETWEEN_CARDS, CARDS, Adventure, Task
from ..components import NONE
from ..events import Events
from ..state import Phase, State
from .adventures import task_in_hand, visit
from .building import set_up_round
from .deck import deck, reveal
from .hits import projectile, roll
from .payout import last_round, pay_out
from .track import drop_the_stranded, flyers, flyers_ahead


@rule
def begin_script(state: State, script: int) -> None:
    clear(state.encounter)
    state.encounter.script = script
    if script < CARDS:
        announce(Events.CARD, NONE, script, ADVENTURE[script])
        adventure = ADVENTURE[script]
        if adventure == Adventure.METEORS:
            state.encounter.marked = flyers(state)
        if (
            adventure in (Adventure.COMBAT_ZONE, Adventure.SABOTAGE)
            and count_bits(flyers(state)) == 1
        ):
            announce(Events.NO_EFFECT, NONE)
            while task_in_hand(state) != Task.END:
                state.encounter.line += 1
    _begin_line(state)


@rule
def _begin_line(state: State) -> None:
    """The order is fixed when a card is revealed, and afresh for each comparison (GT-32)."""
    encounter, task = state.encounter, task_in_hand(state)
    if encounter.line == 0 or task == Task.COMPARE:
        for seat in range(state.seats):
            encounter.ranks[seat] = flyers_ahead(state, seat)
    if task == Task.COMPARE:
        encounter.marked = encounter.weakest = 0
    encounter.waiting = encounter.marked if task >= Task.LOAD else flyers(state)
    if task == Task.HIT and encounter.waiting:
        encounter.roll = roll(state)
        missile, origin = projectile(state)
        announce(Events.PROJECTILE, NONE, missile, origin, encounter.roll)


@rule
def _next_seat(state: State) -> int:
    """Days are lost from the back of the field, and all else goes from the front (GT-48, GT-57)."""
    encounter = state.encounter
    way = -1 if task_in_hand(state) in (Task.LOSE_DAYS, Task.STARDUST) else 1
    first, found = 0, False
    for seat in range(state.seats):
        sooner = way * encounter.ranks[seat] < way * encounter.ranks[first]
        if has(encounter.waiting, seat) and (sooner or not found):
            first, found = seat, True
    return first


@rule
def fly(state: State) -> None:
    """Run on to the flight's next decision, or to the next round, or to the end of the game."""
    encounter = state.encounter
    while True:
        if task_in_hand(state) == Task.END:
            drop_the_stranded(state)
            if not flyers(state) or not deck(state):
                break
            begin_script(
                state, reveal(state) if encounter.script == BETWEEN_CARDS else BETWEEN_CARDS
            )
        elif encounter.waiting:
            state.current = _next_seat(state)
            encounter.waiting &= ~(1 << state.current)
            if visit(state):
                return
        else:
            encounter.line += 1
            _begin_line(state)
    pay_out(state)
    if state.round_number == last_round(state):
        state.phase = Phase.OVER
    else:
        state.round_number += 1
        set_up_round(state)
