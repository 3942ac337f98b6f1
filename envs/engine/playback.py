"""Plays games' moves again, and notes what the rules announce as rows of numbers.

A row's columns are `GAME`, `STEP`, `KIND`, `ACTOR`, and then the facts. Step 0 is the deal, and
step n is the nth move with all that it sets off.
"""

import threading
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.compiler import TAPE_WIDTH, Kernel, array_of, assign, rule, start_tape
from ..core.game import Game, Outcome
from ..core.log import GAME, STEP, announce, overhearing
from ..core.records import States, as_bytes, from_bytes
from ..core.rng import mix, seed_streams
from .entries import entries_of
from .events import MOVE, EventCodec, Rows
from .step_kernels import SEAT_BITS

Moves = NDArray[np.int16]
_ROWS_PER_MOVE, _ROWS_PER_DEAL = 4, 64  # a first guess, which is too small only for short stretches


class Playback(NamedTuple):
    """What came of playing some games' moves. A game stops before any move that is not legal."""

    rows: Rows  # all events, private ones too, game by game
    states: States  # where each game stopped
    played: NDArray[np.int64]  # the moves played in each game
    trail: States  # on request, the state before each move


class Recorder:
    """Plays back one game's moves: compiled if the game declares `Events`, and otherwise not."""

    def __init__(self, game: Game) -> None:
        self.game, self.codec = game, EventCodec(game)
        self.kernel = _playback_kernel(game) if len(game.Events) else None
        self._lock = threading.Lock()  # the kernel has one tape

    def play(
        self, origins: States, deal: bool, moves: Sequence[Moves], trail: bool = False
    ) -> Playback:
        """Play each game's moves from its origin.

        Args:
            origins: Checked states, or with `deal` blank ones that have a seed and an episode.
            deal: Whether to set the games up first.
            moves: For each game, its actions with their seats in the low bits.
            trail: Whether to keep the state before each move.
        """
        joined, stops = np.concatenate(moves, dtype=np.int16), np.cumsum([*map(len, moves)])
        room = 1 + _ROWS_PER_MOVE * len(joined) + _ROWS_PER_DEAL * (len(origins) if deal else 1)
        before = np.zeros(len(joined) * trail, origins.dtype)
        mask = np.zeros(len(self.codec.action_names), np.int8)
        while True:
            states = from_bytes(as_bytes(origins).copy(), origins.dtype)
            played, tape = np.zeros(len(states), np.int64), np.zeros((room, TAPE_WIDTH), np.int64)
            arguments = states, deal, joined, stops, mask, before, played, tape
            if self.kernel is None:
                self._run_uncompiled(*arguments)
            else:
                run = self.kernel.run
                with self._lock:
                    run(*arguments)
            if (needed := int(tape[0, 0])) <= room:
                return Playback(tape[1:needed], states, played, before)
            room = needed

    def _run_uncompiled(self, states: States, *arguments: Any) -> None:
        deal, moves, stops, mask, before, played, tape = arguments
        tape[0, 0] = 1

        def write(event: Any, facts: tuple[Any, ...]) -> None:
            if tape[0, 0] < len(tape):
                self.codec.write(tape[tape[0, 0]], event, facts)
            tape[0, 0] += 1

        states, before = (Proxies(self.game, each) for each in (states, before))  # type: ignore[assignment]
        with overhearing(write):
            _playback_loop(self.game)(
                states, deal, moves.tolist(), stops, mask, before, played, tape
            )


class Proxies:
    """An array of states as uncompiled rules take them."""

    def __init__(self, game: Game, states: States) -> None:
        self._declared, self._states = game.State, states

    def __len__(self) -> int:
        return len(self._states)

    def __getitem__(self, row: int) -> Any:
        return self._declared.over(self._states, row)


def _playback_loop(game: Game) -> Callable[..., None]:
    """Make the loop that plays moves again, with a `reset` and a `step` that keep their events."""
    reset, step, to_act, outcome = game.reset, game.step, game.to_act, game.outcome
    legal = entries_of(game).legal
    simultaneous = game.SIMULTANEOUS

    def play_back(
        states: Any,
        deal: bool,
        moves: Any,
        stops: Any,
        mask: Any,
        before: Any,
        played: Any,
        tape: Any,
    ) -> None:
        start_tape(tape)
        for index in range(len(states)):
            state, first = states[index], stops[index - 1] if index else 0
            if deal:
                row = tape[0, 0]
                seed_streams(state.luck, mix(state.seed, state.episode))
                reset(state)
                _stamp(tape, row, index, 0)
            for number in range(first, stops[index]):
                seat, action = moves[number] % 2**SEAT_BITS, moves[number] >> SEAT_BITS
                may_act = seat < state.seats if simultaneous else seat == to_act(state)
                if outcome(state) != Outcome.PLAYING or not may_act or not 0 <= action < len(mask):
                    break
                legal(state, seat, mask)
                if not mask[action]:
                    break
                if len(before):
                    assign(before[number], state)
                row = tape[0, 0]
                announce(MOVE, seat, action)  # type: ignore[arg-type]
                step(state, seat, action)
                played[index] += 1
                _stamp(tape, row, index, played[index])

    return play_back


@rule
def _stamp(tape: Any, first: int, game: int, step: int) -> None:
    """Fill in the margin of the rows written since `first`."""
    for row in range(first, min(tape[0, 0], len(tape))):
        tape[row, GAME], tape[row, STEP] = game, step


def _playback_kernel(game: Game) -> Kernel:
    states, ints = array_of(game.State.dtype), array_of(np.int64)
    moves, mask, tape = array_of(np.int16), array_of(np.int8), array_of(np.int64, 2)
    arguments = (states, bool, moves, ints, mask, states, ints, tape)
    return Kernel(_playback_loop(game), arguments, f"{game.NAME} events", game=game.NAME)
