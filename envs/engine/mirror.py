"""Carries `Decisions` to another process, which keeps a copy of their pool.

Only the games that are asked about are brought up to date. The copy lasts from call to call, so
that a game's history is read on from where it was left.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.records import as_bytes
from ..utils.validation import Ints
from .decisions import Decisions
from .history import Trajectory
from .pool import GamePool


class PackedDecisions(NamedTuple):
    """Some decisions, ready to be pickled. `pool` is None if it is the one that was last sent."""

    pool: GamePool | None
    indices: Ints
    game_id: Ints
    earlier: Sequence[Trajectory]
    rows: list[Any]


class Mirror:
    """One end of the connection: it either packs or unpacks."""

    def __init__(self) -> None:
        self._pool: GamePool | None = None

    def pack(self, decisions: Decisions) -> PackedDecisions:
        """Pack some decisions, whose games must not have moved on since."""
        pool, indices = decisions._pool, decisions._indices
        steps = int(pool.infos["steps"][indices].max(initial=0))
        rows = pool.update(
            lambda arrays, _: [each[indices] for each in _columns(arrays, steps)], indices, 0
        )
        is_new, self._pool = pool is not self._pool, pool
        return PackedDecisions(
            pool if is_new else None, indices, decisions.game_id, decisions._earlier, rows
        )

    def unpack(self, packed: PackedDecisions) -> Decisions:
        """Rebuild the decisions as the other end had them."""
        pool = self._pool = packed.pool or self._pool
        assert pool is not None
        steps = packed.rows[-1].shape[1]

        def write(arrays: Any, _: Any) -> None:
            for column, rows in zip(_columns(arrays, steps), packed.rows, strict=True):
                column[packed.indices] = rows

        pool.update(write, packed.indices, max(steps - int(np.max(pool.infos["steps"])), 0))
        return Decisions(pool, packed.indices, packed.game_id, packed.earlier)


def _columns(arrays: Any, steps: int) -> list[Any]:
    """List the arrays that change in play. Records go as bytes, which pickle far faster."""
    return [
        arrays.states,
        as_bytes(arrays.infos),
        arrays.masks,
        arrays.scores,
        arrays.history[:, :steps],
    ]
