"""What `expert` makes of a recorded game: the win chances at each step, and the mistakes.

The expert's own values of two moves come from few worlds, and it never tries most bad moves. So it
only proposes a better move. Both moves are then played in the same worlds to measure the gain.
"""

import functools
from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np

from ..agents.expert import expert_agent
from ..agents.search.simulate import simulate
from ..arena import Replay
from ..envs.core.records import States
from ..envs.engine import Decisions, EnvConfig, GamePool
from ..envs.utils.validation import Doubles, Ints

# A move is tried in each set of worlds in turn, and its gain must exceed that many standard errors.
# The gain is reported from the last set alone, so that being picked does not inflate it.
_TRIALS = ((range(8), 0.5), (range(8, 72), 3.0))
_LEAST_CHANCE, _LEAST_POINTS = 0.02, 0.1
_SOLITAIRE_WORLDS = 128


class Mistake(TypedDict):
    """A move that was played at `step`, and a better one. `error` is the gain's standard error."""

    step: int
    played: str
    better: str
    gain: float
    error: float


@dataclass(frozen=True)
class Stretch:
    """Some steps of a replay, with the seats and the actions of the moves that follow them.

    `seat` is the one whose mistakes are wanted, or None for all seats' values.
    """

    game: str
    options: dict[str, Any]
    first: int
    states: States
    seats: Ints
    actions: Ints
    seat: int | None

    @classmethod
    def of(cls, replay: Replay, steps: range, seat: int | None) -> "Stretch":
        """These consecutive steps."""
        moves = slice(steps.start, steps.stop)
        seats, actions = (each[moves].astype(np.int64) for each in (replay.seats, replay.actions))
        states = replay.state(steps.start, len(steps))
        return cls(replay.game, replay.options, steps.start, states, seats, actions, seat)


def review(stretch: Stretch) -> list[Any]:
    """A seat's mistakes in a stretch, or all seats' values at each of its steps."""
    judge = _judge_of(stretch.game)
    config = EnvConfig.parse(stretch.game, **stretch.options)
    pool = GamePool.holding(config, config.admit(stretch.states))
    if stretch.seat is not None:
        return judge.mistakes(_seen_by(pool, stretch.seat), stretch)
    # Seats know different things, so the values of whichever one acts would zigzag.
    opinions = [
        np.roll(judge.values(_seen_by(pool, seat), seed), seat, axis=1)
        for seat in range(pool.players)
        for seed in range(1 if pool.players > 1 else _SOLITAIRE_WORLDS)
    ]
    return list(np.mean(opinions, axis=0).round(3).tolist())


def _seen_by(pool: GamePool, seat: int) -> GamePool:
    """The pool, with this seat as the one whose knowledge its decisions hold."""
    pool.select_seats(pool.all, np.full(pool.count, seat))
    return pool


class _Judge:
    """The expert of a game."""

    def __init__(self, game: str) -> None:
        self._expert = expert_agent(game)

    def values(self, pool: GamePool, seed: int) -> Doubles:
        """[games, players]: win chances, the viewer's first. In solitaire, expected scores."""
        self._expert.seed = seed
        if pool.players > 1:
            return self._expert.win_chances(Decisions(pool, pool.all)).astype(np.float64)
        # A move that is not searched has no value, so one world is played on up to a move that is.
        world = Decisions(pool, pool.all).resample(seed=seed, recall=False)
        trial = GamePool.holding(pool.config, world)
        expected = np.full(trial.scores.shape, np.nan)
        while (rows := np.flatnonzero(np.isnan(expected[:, 0]) & trial.masks.any(axis=1))).size:
            found = self._expert.analyse(Decisions(trial, rows))
            expected[rows] = np.take_along_axis(found.values, found.action[:, None], axis=1)
            trial.move(rows, found.action)
        return np.where(np.isnan(expected), trial.scores, expected)

    def mistakes(self, pool: GamePool, stretch: Stretch) -> list[Mistake]:
        """The seat's moves on which the expert's own would clearly have gained."""
        rows = np.flatnonzero(stretch.seats == stretch.seat)
        rows = rows[pool.masks[rows, stretch.actions[rows]] != 0]
        self._expert.seed = 0
        better = np.zeros_like(stretch.actions)
        better[rows] = self._expert.analyse(Decisions(pool, rows)).action
        rows = rows[better[rows] != stretch.actions[rows]]
        least = _LEAST_CHANCE if pool.players > 1 else _LEAST_POINTS
        for worlds, errors in _TRIALS:
            if not rows.size:
                return []
            pairs = np.column_stack([better[rows], stretch.actions[rows]])
            values = [self._after(Decisions(pool, rows), pairs, world) for world in worlds]
            gains = np.stack([each[:, 0] - each[:, 1] for each in values], axis=1)
            gain, error = gains.mean(axis=1), gains.std(axis=1, ddof=1) / len(worlds) ** 0.5
            clear = (gain >= least) & (gain > errors * error)
            rows, gain, error = rows[clear], gain[clear], error[clear]

        def words(row: int, actions: Ints) -> str:
            seat, action = int(pool.seats[row]), int(actions[row])
            return pool.compiled.game.explain(pool.position(row), seat, action)

        return [
            Mistake(
                step=stretch.first + row,
                played=words(row, stretch.actions),
                better=words(row, better),
                gain=float(gain[n]),
                error=float(error[n]),
            )
            for n, row in enumerate(rows.tolist())
        ]

    def _after(self, decisions: Decisions, moves: Ints, world: int) -> Doubles:
        """[decisions, moves]: the mover's own value after each move, in one resampled world."""

        def judge(trial: GamePool, seats: Ints) -> Doubles:
            # Worlds that look alike to the mover would share the expert's luck, but for the seed.
            return self.values(_seen_by(trial, int(seats[0])), world)[:, 0]

        return simulate(decisions, moves, judge, seed=world, keep_log=False)[:, :, 0]


_judge_of = functools.cache(_Judge)
