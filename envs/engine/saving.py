"""A pool's games in plain containers, as pickles hold them."""

import copy

import numpy as np

from ..core.records import as_bytes, converted, from_bytes
from ..utils.errors import AstrozooError
from ..utils.pickling import Saved
from .config import EnvConfig
from .entries import EpisodeInfo
from .pool import GamePool
from .step_kernels import Command, PoolArrays

_PLAIN_ARRAYS = ("masks", "history", "scores", "rewards", "paid")


def save_pool(pool: GamePool) -> Saved:
    """A copy of the settings and the games."""
    with pool.lock:
        pool.sync()
        arrays, dtype = PoolArrays(*copy.deepcopy(tuple(pool.arrays))), pool.states.dtype
        return {
            "settings": pool.config.settings(),
            "narrow": pool.config.narrow,
            "version": pool.compiled.game.VERSION,
            "keep_log": pool.keeps_log,
            "started": pool.started,
            "warned": pool.warned,
            "states": from_bytes(arrays.states, dtype),
            "infos": arrays.infos,
            "positions": from_bytes(arrays.starts, dtype) if pool.has_positions else None,
            "loaded": copy.copy(pool.loaded),
            "loaded_in": pool.loaded_in.copy(),
            **{name: getattr(arrays, name) for name in _PLAIN_ARRAYS},
        }


def saved_config(saved: Saved) -> EnvConfig:
    """The config of a pool that was saved. Release 0.1.0 had no narrow observations."""
    return EnvConfig.parse(**saved["settings"]).narrowed(saved.get("narrow", False))


def restore_pool(pool: GamePool, saved: Saved) -> None:
    """Put the games from `save_pool` into a new pool of the same settings and size."""
    game = pool.compiled.game
    if saved["version"] != game.VERSION:
        raise AstrozooError(
            f"This pickle holds version {saved['version']} of {game.NAME}, and this astrozoo "
            f"plays version {game.VERSION}."
        )
    positions, pool.loaded = (
        None if saved[name] is None else converted(saved[name], game.State.dtype)
        for name in ("positions", "loaded")
    )
    pool.start_command = int(Command.DEAL if positions is None else Command.POSITION)
    pool.loaded_in = np.array(saved["loaded_in"])
    pool.started, pool.warned = saved["started"], saved["warned"]
    pool.adopt(
        pool.arrays._replace(
            states=as_bytes(converted(saved["states"], game.State.dtype)),
            infos=converted(saved["infos"], EpisodeInfo.dtype),
            starts=as_bytes(pool.config.blank if positions is None else positions),
            **{name: np.array(saved[name]) for name in _PLAIN_ARRAYS if name in saved},
        )
    )
