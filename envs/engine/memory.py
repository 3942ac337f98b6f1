"""Refuses games that would not fit in memory, before anything is allocated."""

from ..utils.errors import AstrozooError
from ..utils.machine import memory_size
from .config import EnvConfig
from .entries import EpisodeInfo

_ALWAYS_FITS = 2**26


def require_memory(config: EnvConfig, games: int, states_only: bool = False) -> None:
    """Raise if these games' states, and one step's arrays, are larger than all of memory."""
    compiled = config.compiled
    each = compiled.game.State.dtype.itemsize
    if not states_only:
        each += config.observation_dtype.itemsize * config.observation_size
        each += EpisodeInfo.dtype.itemsize + 2 * compiled.action_count
    if games * each > _ALWAYS_FITS and games * each > (limit := memory_size()):
        raise AstrozooError(
            f"{games:,} games of {compiled.game.NAME} need {games * each / 2**30:,.1f} GiB, and "
            f"this machine has {limit / 2**30:,.1f} GiB. At most {limit // each:,} games fit."
        )
