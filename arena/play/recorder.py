"""Records each decision of a chunk's games, for `collect`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...envs.core.game import Outcome
from ...envs.engine import Decisions, GamePool
from ...envs.utils.validation import Ints
from ..isolation import Player

ARRAYS = (
    *("observation", "action_mask", "action", "outcome", "game_id", "seat", "agent", "truncated"),
    *("reward", "last", "probabilities"),
)


class DecisionRecorder:
    """Keeps what each deciding seat saw and did.

    Args:
        pool: The games.
        players: The run's players.
        ids: Each game's number in the run.
        lineups: [games, players], the position in `players` of each seat's player.
    """

    def __init__(self, pool: GamePool, players: Sequence[Player], ids: Ints, lineups: Ints) -> None:
        self._pool, self._players, self._ids, self._lineups = pool, players, ids, lineups
        self._moves: list[tuple[NDArray[Any], ...]] = []

    def record(self, indices: Ints, actions: Ints) -> None:
        """Record one agent's moves before they are played."""
        # It observes again, since agents may edit their arrays.
        seen = Decisions(self._pool, indices, self._ids[indices])
        shown = seen.seat.copy(), seen.observation.copy(), seen.action_mask.copy()
        player = self._players[self._lineups[indices[0], seen.seat[0]]]
        earned = self._pool.rewards[indices, seen.seat]
        if (chances := player.probabilities(seen, actions)) is None:
            chances = np.zeros(seen.action_mask.shape, np.float32)
        self._moves.append((indices, *shown, actions, earned, chances))

    def arrays(self) -> dict[str, NDArray[Any]]:
        """The `ARRAYS`, once the games are over: game by game, and within a game move by move."""
        columns = [np.concatenate(column) for column in zip(*self._moves, strict=True)]
        self._moves.clear()
        order = columns[0].argsort(kind="stable")
        index, seat, observation, mask, action, earned, chances = (each[order] for each in columns)
        outcome = self._pool.rewards[index, seat]
        reward, last = _step_rewards(index * self._pool.players + seat, earned, outcome)
        return {
            "observation": observation,
            "action_mask": mask,
            "action": action,
            "outcome": outcome,
            "game_id": self._ids[index],
            "seat": seat.astype(np.int8),
            "agent": self._lineups[index, seat].astype(np.int16),
            "truncated": self._pool.outcomes[index] == Outcome.CUT_OFF,
            "reward": reward,
            "last": last,
            "probabilities": chances,
        }


def _step_rewards(episode: Ints, earned: Any, outcome: Any) -> tuple[Any, Any]:
    """What each seat earned up to its next decision, and whether it had none.

    A seat's first decision also gets what came before it, so that its rewards sum to its outcome.
    """
    order = episode.argsort(kind="stable")
    ends = np.diff(episode[order], append=-1) != 0
    before = np.where(np.roll(ends, 1), 0, earned[order])
    reward, last = np.empty_like(earned), np.empty_like(ends)
    reward[order], last[order] = np.where(ends, outcome[order], np.roll(before, -1)) - before, ends
    return reward, last
