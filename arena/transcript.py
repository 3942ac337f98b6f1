"""Notes each decision of a chunk's games, for `collect`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..envs.core.contract import Outcome
from ..envs.core.decisions import Decisions
from ..envs.core.inputs import Ints
from ..envs.core.rows import Rows


class Transcript:
    def __init__(self, rows: Rows) -> None:
        self._rows = rows
        self._moves: list[tuple[NDArray[Any], ...]] = []

    def note(self, which: Ints, actions: Ints) -> None:
        """To be called before the move. It looks afresh, as an agent may write on what it got."""
        seen = Decisions(self._rows, which)
        self._moves.append((which, seen.seat, seen.observation, seen.action_mask, actions))

    def arrays(self, ids: Ints, lineups: Ints) -> dict[str, NDArray[Any]]:
        """Once the games are over: game by game, and within a game move by move."""
        columns = [np.concatenate(column) for column in zip(*self._moves, strict=True)]
        self._moves.clear()
        order = columns[0].argsort(kind="stable")
        row, seat, observation, mask, action = (column[order] for column in columns)
        return {
            "observation": observation,
            "action_mask": mask,
            "action": action,
            "outcome": self._rows.rewards[row, seat],
            "game_id": ids[row],
            "seat": seat.astype(np.int8),
            "agent": lineups[row, seat].astype(np.int16),
            "truncated": self._rows.outcomes[row] == Outcome.CUT_OFF,
        }
