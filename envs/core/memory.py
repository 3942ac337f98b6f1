"""Refuses a batch that cannot fit, before the system has to."""

import contextlib
import os
from pathlib import Path

from .engine import Engine
from .errors import AstrozooError
from .ledger import Ledger

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
_ALWAYS_FITS = 2**26


def require_memory(engine: Engine, games: int, states_only: bool = False) -> None:
    """Raise if these games' states, and one step's arrays, are larger than all of memory."""
    each = engine.game.State.dtype.itemsize
    if not states_only:
        each += Ledger.dtype.itemsize + 4 * engine.observation_size + 2 * engine.action_count
    if games * each > _ALWAYS_FITS and games * each > (limit := memory_size()):
        raise AstrozooError(
            f"{games:,} games of {engine.game.NAME} need {games * each / 2**30:,.1f} GiB, and this "
            f"machine has {limit / 2**30:,.1f} GiB. At most {limit // each:,} games fit."
        )


def memory_size() -> int:
    """The bytes that this machine has, or its container allows."""
    sizes = [2**42]  # where the system does not say, as on Windows
    with contextlib.suppress(AttributeError, ValueError, OSError):
        sizes.append(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
    with contextlib.suppress(ValueError, OSError):
        sizes.append(int(_CONTAINER_LIMIT.read_text()))
    return min(sizes)
