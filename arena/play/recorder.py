"""Records each decision of a chunk's games, for `collect`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...envs.core.game import Outcome
from ...envs.engine import Decisions, GamePool, compiled_bot
from ...envs.utils.validation import Ints

ARRAYS = (
    *("observation", "action_mask", "action", "outcome", "game_id", "seat", "agent", "truncated"),
    *("reward", "last", "probabilities"),
)


class DecisionRecorder:
    """Keeps what each deciding seat saw and did.

    Args:
        pool: The games.
        agents: The run's players.
        ids: Each game's number in the run.
        lineups: [games, players], the position in `agents` of each seat's player.
    """

    def __init__(self, pool: GamePool, agents: Sequence[Any], ids: Ints, lineups: Ints) -> None:
        self._pool, self._agents, self._ids, self._lineups = pool, agents, ids, lineups
        self._moves: list[tuple[NDArray[Any], ...]] = []

    def record(self, indices: Ints, actions: Ints) -> None:
        """Record one agent's moves before they are played."""
        # It observes again, since agents may edit their arrays.
        seen = Decisions(self._pool, indices, self._ids[indices])
        shown = seen.seat.copy(), seen.observation.copy(), seen.action_mask.copy()
        agent = self._agents[self._lineups[indices[0], seen.seat[0]]]
        earned = self._pool.rewards[indices, seen.seat]
        self._moves.append((indices, *shown, actions, earned, _probabilities(agent, seen, actions)))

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


def _probabilities(agent: Any, decisions: Decisions, actions: Ints) -> NDArray[np.float32]:
    """The distribution from which an agent drew its actions, or zeros if it does not say."""
    masks = decisions.action_mask.astype(np.float32)
    if bot := compiled_bot(agent):
        chances = masks / masks.sum(axis=1, keepdims=True) if bot.name == "random" else None
    elif agent.is_greedy:
        chances = np.arange(masks.shape[1]) == actions[:, None]
    else:
        chances = agent.probabilities(decisions)
    return np.zeros_like(masks) if chances is None else np.asarray(chances, np.float32)
