"""Every decision of some games, as arrays to learn from offline."""

import contextlib
import itertools
import json
import shutil
import sys
import warnings
from collections.abc import Iterator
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
from ..config import MatchConfig
from ..report import describe_run
from ..results import Chunk
from .dispatch import ExecutorConfig, play_chunks
from .matches import Progress
from .recorder import ARRAYS
from .worker import MatchWorker

FORMAT, MANIFEST = 1, "collection.json"
_FILES = (MANIFEST, *(f"{name}.npy" for name in ARRAYS))
# Windows cannot replace a file that is mapped, so there a collection up to this size is read in.
_MAPS_FROM = 2**30 if sys.platform == "win32" else 0
Arrays = dict[str, NDArray[Any]]


def collect(
    game: str,
    agents: Any,
    games: int = 1000,
    seed: int | None = 0,
    *,
    out: str | Path | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    chunk: int | None = None,
    progress: Progress | None = None,
    fresh_deals: bool | None = None,
    overwrite: bool = False,
    **options: Any,
) -> Arrays:
    """Play as `match` does, on other deals, and return a row for each decision, in order.

    An agent's failure stops the collection, since its games would teach the wrong thing.

    Args:
        game, agents, games, seed, workers, cluster, chunk, progress, fresh_deals: As for `match`.
        out: A folder to which the arrays are written as .npy files, and from which they are
            returned memory-mapped.
        overwrite: Whether to replace a collection, or other files of its names, in that folder.
        **options: The game's options, `max_steps`, `reward` and `observation`.

    Returns:
        Arrays by name: `observation`, `action_mask`, `action`, `outcome` (the deciding seat's
        reward over the whole game), `reward` (its reward up to its next decision), `last` (it has
        no next), `probabilities` (of each action under the agent's policy; zeros if the agent gives
        none), `game_id`, `seat`, `agent` (its position in `agents`) and `truncated`.
    """
    config = MatchConfig.parse("collection", game, agents, games, seed, options, False, fresh_deals)
    executor = ExecutorConfig.parse(config, workers, cluster, chunk)
    with contextlib.ExitStack() as stack:
        if folder := None if out is None else make_folder(out, "out"):
            stack.enter_context(locked(folder))
        require_new([folder / name for name in _FILES] if folder else (), overwrite)
        worker = stack.enter_context(contextlib.closing(MatchWorker(config)))
        for player in worker.players:
            refuse_held_out(player.agent)
        chunks = play_chunks(worker, [range(config.deals)], executor)
        parts = _in_order(config, stack.enter_context(contextlib.closing(chunks)), progress)
        if folder:
            return _write(folder, config, parts)
        kept = list(_within_memory(config, parts))
    return {name: np.concatenate([part.pop(name) for part in kept]) for name in list(kept[0])}


def _in_order(
    config: MatchConfig, chunks: Iterator[Chunk], progress: Progress | None
) -> Iterator[Arrays]:
    early: dict[int, Chunk] = {}
    due = 0
    for chunk in chunks:
        for fault in chunk.faults:
            who = config.entrants[fault.entrant].label
            raise AstrozooError(f"The agent {who} failed in game {fault.game}: {fault.text}")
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


def _write(folder: Path, config: MatchConfig, parts: Iterator[Arrays]) -> Arrays:
    """Write and open a collection. It is moved in at the end, so a failed run spoils nothing."""
    drafts = folder / DRAFTS.replace("*", "collection")
    shutil.rmtree(drafts, ignore_errors=True)
    drafts.mkdir()
    try:
        names, count = _write_arrays(drafts, parts)
        about = {"format": FORMAT, **describe_run(config), "decisions": count}
        about["agents"] = [entrant.name for entrant in config.entrants]
        write_whole(drafts / MANIFEST, json.dumps(about, indent=2).encode())
        try:
            _move_in(drafts, folder, [f"{name}.npy" for name in names])
        except FileInUseError as error:
            spare = (folder / f"collection-{number}" for number in itertools.count(2))
            folder = drafts.rename(next(each for each in spare if not each.exists()))
            warnings.warn(f"{error} So the new collection is in {folder}.", stacklevel=3)
    finally:
        shutil.rmtree(drafts, ignore_errors=True)
    paths = {name: folder / f"{name}.npy" for name in names}
    mapped = sum(path.stat().st_size for path in paths.values()) >= _MAPS_FROM
    return {name: np.load(path, mmap_mode="r" if mapped else None) for name, path in paths.items()}


def _write_arrays(folder: Path, parts: Iterator[Arrays]) -> tuple[list[str], int]:
    """Append each part to the .npy files, and return the arrays' names and their length."""
    names, count = [], 0
    for part in parts:
        names, count = list(part), count + len(part["action"])
        for name, array in part.items():
            path = folder / f"{name}.npy"
            with naming(path), path.open("r+b" if path.exists() else "wb") as file:
                _extend(file, array, count)
    return names, count


def _move_in(drafts: Path, folder: Path, files: list[str]) -> None:
    """Replace all of a collection or none of it. While arrays move, the folder has no manifest."""
    old = [name for name in (MANIFEST, *files) if (folder / name).exists()]
    moves = [(folder / name, drafts / f"old.{name}", name) for name in old]
    moves += [(drafts / name, folder / name, name) for name in (*files, MANIFEST)]
    with contextlib.ExitStack() as undo:
        for source, target, name in moves:
            rename(source, target, folder / name)
            undo.callback(target.replace, source)
        undo.pop_all()


def _extend(file: BinaryIO, array: NDArray[Any], count: int) -> None:
    """Append rows to a .npy file. NumPy pads its header so that the count can grow in place."""
    header = npy.header_data_from_array_1_0(array) | {"shape": (count, *array.shape[1:])}
    file.seek(0)
    npy.write_array_header_1_0(file, header)
    file.seek(0, 2)
    file.write(array.data)
