"""Records each decision of a chunk's games, for `collect`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...envs.core.game import Outcome
from ...envs.engine import Decisions, GamePool
from ...envs.utils.answers import attempt
from ...envs.utils.errors import AstrozooError
from ...envs.utils.text import printable_lines
from ...envs.utils.validation import Ints
from ..data.store import Arrays, as_bytes, episodes_of
from ..isolation import Player


@dataclass
class DecisionRecorder:
    """Keeps what each deciding seat saw and did.

    Attributes:
        pool: The games.
        players: The run's players.
        teacher: Who is also asked about each decision, if anybody is.
        ids: Each game's number in the run.
        lineups: [games, players], the position in `players` of each seat's player.
    """

    pool: GamePool
    players: Sequence[Player]
    teacher: Player | None
    ids: Ints
    lineups: Ints
    _moves: list[Arrays] = field(default_factory=list)

    def record(self, indices: Ints, actions: Ints) -> None:
        """Record one agent's moves before they are played."""
        pool, seats = self.pool, self.pool.seats[indices]
        move: Arrays = {
            "index": indices,
            "seat": seats.astype(np.int8),
            "action": actions,
            "earned": pool.returns(indices)[np.arange(len(indices)), seats],
            "action_bits": np.packbits(pool.masks[indices], axis=1),
            **self._observed("observation", indices, seats),
        }
        player = self.players[self.lineups[indices[0], seats[0]]]
        if (chances := player.probabilities(self._decisions(indices), actions)) is None:
            chances = np.zeros((len(indices), pool.compiled.action_count), np.float32)
        taught = self._taught(self.teacher, indices) if self.teacher else {}
        self._moves.append(move | {"probabilities": chances} | taught)

    def arrays(self) -> Arrays:
        """The arrays to store, once the games are over: game by game, and then move by move."""
        moves, self._moves = self._moves, []
        order = np.concatenate([move["index"] for move in moves]).argsort(kind="stable")
        rows = {n: np.concatenate([move.pop(n) for move in moves])[order] for n in list(moves[0])}
        index, seat = rows.pop("index"), rows["seat"]
        outcome = self.pool.returns(self.pool.all)[index, seat]
        reward, last = _step_rewards(*episodes_of(index, seat), rows.pop("earned"), outcome)
        return rows | {
            "outcome": outcome,
            "game_id": self.ids[index],
            "agent": self.lineups[index, seat].astype(np.int16),
            "truncated": self.pool.outcomes[index] == Outcome.CUT_OFF,
            "reward": reward,
            "last": last,
            **self._observed("final", index[last], seat[last]),
        }

    def _decisions(self, indices: Ints) -> Decisions:
        return Decisions(self.pool, indices, self.ids[indices])

    def _observed(self, name: str, indices: Ints, seats: Any) -> Arrays:
        config, positions = self.pool.config, self.pool.snapshot(indices)
        narrow = positions.observe(seats.astype(np.int64), config.full, narrow=True)
        return as_bytes(name, narrow, config.encoding.scales)

    def _taught(self, teacher: Player, indices: Ints) -> Arrays:
        """Ask the teacher for its moves, and for the value of each move if it searches."""
        labels = attempt(_ask, teacher, self._decisions(indices))
        if isinstance(labels, BaseException):
            reason = printable_lines(f"{type(labels).__name__}: {labels}")
            raise AstrozooError(f"The teacher {teacher.traits.name} failed. {reason}") from labels
        actions, masks = labels["teacher_action"], self.pool.masks[indices]
        legal = (masks * (np.arange(masks.shape[1]) == actions[:, None])).any(axis=1)
        if not legal.all():
            raise AstrozooError(
                f"The teacher {teacher.traits.name} chose the illegal action {actions[~legal][0]} "
                f"in game {self.ids[indices[~legal][0]]}."
            )
        return dict(labels)


def _ask(teacher: Player, decisions: Decisions) -> Arrays:
    if (found := teacher.analyse(decisions)) is not None:
        return {"teacher_action": found.action, "teacher_values": found.values}
    actions = np.zeros(len(decisions), np.int64)
    for rows, answer in teacher.act_each(decisions):
        if isinstance(answer, BaseException):
            raise answer
        actions[rows] = answer
    return {"teacher_action": actions}


def _step_rewards(order: Ints, ends: Any, earned: Any, outcome: Any) -> tuple[Any, Any]:
    """What each seat earned up to its next decision, and whether it had none.

    A seat's first decision also gets what came before it, so that its rewards sum to its outcome.
    """
    before = np.where(np.roll(ends, 1), 0, earned[order])
    reward, last = np.empty_like(earned), np.empty_like(ends)
    reward[order], last[order] = np.where(ends, outcome[order], np.roll(before, -1)) - before, ends
    return reward, last
