"""The moves of the games in progress, kept so that a log can be replayed on demand."""

import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .contract import Game
from .kernels import SEAT_BITS, take_from_pool
from .log import listening
from .records import States


@dataclass(frozen=True)
class Story:
    """Where one game began, and the moves since. `dealt` means that `origin` is still blank."""

    origin: States
    dealt: bool
    moves: NDArray[np.int16]

    def until(self, steps: int) -> "Story":
        """The story of the first moves alone."""
        return Story(self.origin, self.dealt, self.moves[:steps])

    def log(self, game: Game) -> list[str]:
        """The public events, from playing the moves again uncompiled."""
        return Narrator().log(game, self)

    def continues(self, earlier: "Story") -> bool:
        """Whether this is the same game as `earlier`, at the same move or a later one."""
        return (
            self.dealt == earlier.dealt
            and self.origin.tobytes() == earlier.origin.tobytes()
            and np.array_equal(self.moves[: len(earlier.moves)], earlier.moves)
        )


class Narrator:
    """Tells the log of a growing story, playing only the moves made since it was last asked."""

    def __init__(self) -> None:
        self._told: tuple[Story, Any, list[str]] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Narrator, ()

    def log(self, game: Game, story: Story) -> list[str]:
        """The public events of the whole story."""
        with listening(game.WORDS) as lines:
            if self._told and story.continues(self._told[0]):
                earlier, reached, told = self._told
                state, moves = copy.copy(reached), story.moves[len(earlier.moves) :]
                lines += told
            else:
                state, moves = copy.copy(game.State.over(story.origin)), story.moves
                if story.dealt:
                    game.reset(state)
            for move in moves.tolist():
                game.step(state, move % 2**SEAT_BITS, move >> SEAT_BITS)
        self._told = story, state, lines
        return list(lines)


def origin_of(game: Game, state: States, pool: States) -> States:
    """The state from which this seed and episode began, before any set-up."""
    origin = state.copy()
    take_from_pool(game.State.over(origin), _StandIns(game, pool))
    return origin


@dataclass(frozen=True)
class _StandIns:
    game: Game
    states: States

    def __len__(self) -> int:
        return len(self.states)

    def __getitem__(self, row: int) -> Any:
        return self.game.State.over(self.states, row)
