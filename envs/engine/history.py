"""The moves of the games in progress, kept so that a log can be replayed on demand."""

import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.game import Game
from ..core.log import listening
from ..core.records import States
from .step_kernels import SEAT_BITS, pick_start


@dataclass(frozen=True)
class Trajectory:
    """Where one game began, and the moves since. `dealt` means that `origin` is still blank."""

    origin: States
    dealt: bool
    moves: NDArray[np.int16]

    def until(self, steps: int) -> "Trajectory":
        """The trajectory of the first moves alone."""
        return Trajectory(self.origin, self.dealt, self.moves[:steps])

    def log(self, game: Game) -> list[str]:
        """The public events, from playing the moves again uncompiled."""
        return LogBuilder().log(game, self)

    def continues(self, earlier: "Trajectory") -> bool:
        """Whether this is the same game as `earlier`, at the same move or a later one."""
        return (
            self.dealt == earlier.dealt
            and self.origin.tobytes() == earlier.origin.tobytes()
            and np.array_equal(self.moves[: len(earlier.moves)], earlier.moves)
        )


class LogBuilder:
    """Builds a growing trajectory's log, playing only the moves made since it was last asked."""

    def __init__(self) -> None:
        self._told: tuple[Trajectory, Any, list[str]] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return LogBuilder, ()

    def log(self, game: Game, trajectory: Trajectory) -> list[str]:
        """The public events of the whole trajectory."""
        with listening(game.WORDS) as lines:
            if self._told and trajectory.continues(self._told[0]):
                earlier, reached, told = self._told
                state, moves = copy.copy(reached), trajectory.moves[len(earlier.moves) :]
                lines += told
            else:
                state, moves = copy.copy(game.State.over(trajectory.origin)), trajectory.moves
                if trajectory.dealt:
                    game.reset(state)
            for move in moves.tolist():
                game.step(state, move % 2**SEAT_BITS, move >> SEAT_BITS)
        self._told = trajectory, state, lines
        return list(lines)


def initial_state(game: Game, state: States, starts: States) -> States:
    """The state from which this seed and episode began, before any set-up."""
    origin = state.copy()
    pick_start(game.State.over(origin), _Proxies(game, starts))
    return origin


@dataclass(frozen=True)
class _Proxies:
    game: Game
    states: States

    def __len__(self) -> int:
        return len(self.states)

    def __getitem__(self, row: int) -> Any:
        return self.game.State.over(self.states, row)
