"""Every decision of some games, as arrays to learn from offline."""

import contextlib
import itertools
import json
import os
import shutil
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from ...agents.scripted import refuse_held_out
from ...envs.utils.errors import AstrozooError, FileInUseError
from ...envs.utils.files import (
    DRAFTS,
    locked,
    make_folder,
    naming,
    rename,
    require_new,
    write_whole,
)
from ...envs.utils.machine import memory_size
from ..config import MatchConfig, read_entrants
from ..data import Collection, load_collection
from ..data.store import FILES, FORMAT, MANIFEST, Arrays, Store
from ..report import describe_run
from ..results import Chunk
from .dispatch import ExecutorConfig, play_chunks
from .matches import Progress
from .worker import MatchWorker


def collect(
    game: str,
    agents: Any,
    games: int = 1000,
    seed: int | None = 0,
    *,
    teacher: Any = None,
    out: str | Path | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    chunk: int | None = None,
    progress: Progress | None = None,
    fresh_deals: bool | None = None,
    overwrite: bool = False,
    **options: Any,
) -> Collection:
    """Play as `match` does, on other deals, and return a row for each decision, in order.

    An agent's failure stops the collection, since its games would teach the wrong thing.

    Args:
        game, agents, games, seed, workers, cluster, chunk, progress, fresh_deals: As for `match`.
        teacher: Anything that `agents.make` takes, if it keeps no memory. It is asked about each
            decision too, and its moves are stored but not played.
        out: A folder to which the collection is written as it grows, for `load_collection`.
        overwrite: Whether to replace a collection, or other files of its names, in that folder.
        **options: The game's options, `max_steps`, `reward` and `observation`.

    Returns:
        The decisions as arrays by name. With `out` they are memory-mapped.
    """
    config = MatchConfig.parse(
        "collection", game, agents, games, seed, options, fresh_deals=fresh_deals
    )
    if teacher is not None:
        config = replace(config, teacher=read_entrants([teacher])[0])
    executor = ExecutorConfig.parse(config, workers, cluster, chunk)
    with contextlib.ExitStack() as stack:
        if folder := None if out is None else make_folder(out, "out"):
            stack.enter_context(locked(folder))
        require_new([folder / name for name in FILES] if folder else (), overwrite)
        worker = stack.enter_context(contextlib.closing(MatchWorker(config)))
        for player in worker.everyone:
            refuse_held_out(player.agent)
        if worker.teacher and worker.teacher.remembers:
            raise AstrozooError(
                "A teacher cannot keep memory, since its moves are not played. This one has `end`."
            )
        chunks = play_chunks(worker, [range(config.deals)], executor)
        parts = _in_order(config, stack.enter_context(contextlib.closing(chunks)), progress)
        scale = {"observation_scale": config.env_config.encoding.scales}
        if folder:
            return load_collection(_write(folder, config, itertools.chain([scale], parts)))
        kept = list(_within_memory(config, parts))
    arrays = {name: np.concatenate([part.pop(name) for part in kept]) for name in list(kept[0])}
    return Collection(Store(_about(config, len(arrays["action"])), arrays | scale))


def _about(config: MatchConfig, decisions: int) -> dict[str, Any]:
    return {
        "format": FORMAT,
        **describe_run(config),
        "reward": config.env_config.reward,
        "decisions": decisions,
        "agents": [entrant.name for entrant in config.entrants],
        "teacher": config.teacher and config.teacher.name,
    }


def _in_order(
    config: MatchConfig, chunks: Iterator[Chunk], progress: Progress | None
) -> Iterator[Arrays]:
    early: dict[int, Chunk] = {}
    due = 0
    for chunk in chunks:
        early[chunk.deals.start] = chunk
        while ready := early.pop(due, None):
            due = ready.deals.stop
            yield ready.decisions
            if progress:
                progress(due * config.schedule.games_per_deal, config.games)


def _within_memory(config: MatchConfig, parts: Iterator[Arrays]) -> Iterator[Arrays]:
    """Pass the parts on, unless at this rate the whole would take over half of the memory."""
    size, room = 0, memory_size() // 2
    for part in parts:
        size += sum(array.nbytes for array in part.values())
        if (whole := size * config.games // (int(part["game_id"][-1]) + 1)) > room:
            raise AstrozooError(
                f"These games come to about {whole / 2**30:,.1f} GiB, too much for this machine's "
                "memory. Give out=FOLDER, or collect fewer games."
            )
        yield part


def _write(folder: Path, config: MatchConfig, parts: Iterator[Arrays]) -> Path:
    """Write a collection, and say where. It is moved in last, so a failed run spoils nothing."""
    drafts = folder / DRAFTS.replace("*", "collection")
    shutil.rmtree(drafts, ignore_errors=True)
    drafts.mkdir()
    try:
        listed = _write_arrays(drafts, parts)
        about = _about(config, listed["action"]["shape"][0]) | {"arrays": listed}
        write_whole(drafts / MANIFEST, json.dumps(about, indent=2).encode())
        try:
            _move_in(drafts, folder)
        except FileInUseError as error:
            spare = (folder / f"collection-{number}" for number in itertools.count(2))
            folder = drafts.rename(next(each for each in spare if not each.exists()))
            warnings.warn(f"{error} So the new collection is in {folder}.", stacklevel=3)
    finally:
        shutil.rmtree(drafts, ignore_errors=True)
    return folder


def _write_arrays(folder: Path, parts: Iterator[Arrays]) -> dict[str, Any]:
    """Append each part to the .npy files, and list the arrays. One of zeros alone gets no file."""
    listed: dict[str, Any] = {}
    for part in parts:
        for name, array in part.items():
            path = folder / f"{name}.npy"
            count = len(array) + (listed[name]["shape"][0] if name in listed else 0)
            if path.exists() or array.any():
                with naming(path), path.open("r+b" if path.exists() else "wb") as file:
                    _extend(file, np.ascontiguousarray(array), count)
            shape = [count, *array.shape[1:]]
            listed[name] = {"dtype": array.dtype.name, "shape": shape, "zeros": not path.exists()}
    return listed


def _move_in(drafts: Path, folder: Path) -> None:
    """Replace all of a collection or none of it. While arrays move, the folder has no manifest."""
    old = [name for name in FILES if (folder / name).exists()]
    new = [name for name in reversed(FILES) if (drafts / name).exists()]
    moves = [(folder / name, drafts / f"old.{name}", name) for name in old]
    moves += [(drafts / name, folder / name, name) for name in new]
    with contextlib.ExitStack() as undo:
        for source, target, name in moves:
            rename(source, target, folder / name)
            undo.callback(target.replace, source)
        undo.pop_all()


def _extend(file: BinaryIO, array: NDArray[Any], count: int) -> None:
    """Write the last of a .npy file's `count` rows. Any that were skipped read as zeros.

    NumPy pads its header so that the count can grow in place.
    """
    header = npy.header_data_from_array_1_0(array) | {"shape": (count, *array.shape[1:])}
    npy.write_array_header_1_0(file, header)
    file.seek((count - len(array)) * array[0].nbytes, os.SEEK_CUR)
    file.write(array.data)
