"""Every decision of some games, as arrays to learn from offline."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from ..envs.engine import memory_size
from ..envs.utils.errors import AstrozooError
from ..envs.utils.files import make_folder, write_whole
from .config import MatchConfig
from .executors import ExecutorConfig, play_chunks
from .matches import Progress
from .report import describe_run
from .results import Chunk
from .worker import MatchWorker

FORMAT, MANIFEST = 1, "collection.json"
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
    **options: Any,
) -> Arrays:
    """Play as `match` does, on other deals, and return a row for each decision, in order.

    The arrays are `observation`, `action_mask`, `action`, `outcome` (the deciding seat's reward
    over the whole game), `reward` (its reward up to its next decision), `last` (it has no next),
    `probabilities` (of each action under the agent's policy; zeros if the agent gives none),
    `game_id`, `seat`, `agent` (its position in `agents`) and `truncated`. The option
    `observation="full"` gives full observations.
    With `out` they are written to that folder as .npy files, and returned mapped from there.
    An agent's failure stops the collection, since its games would teach the wrong thing.
    """
    config = MatchConfig.parse("collection", game, agents, games, seed, options)
    executor = ExecutorConfig.parse(config, workers, cluster, chunk)
    with (
        contextlib.closing(MatchWorker(config)) as worker,
        contextlib.closing(play_chunks(worker, [range(config.deals)], executor)) as chunks,
    ):
        folder = None if out is None else make_folder(out, "out")
        parts = _in_order(config, chunks, progress)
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
    """Judge the whole by the games so far. Joining the parts takes as much memory again."""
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
    """The files get their names at the end, so a run that is cut short spoils no earlier one."""
    files: dict[str, BinaryIO] = {}
    count = 0
    with contextlib.ExitStack() as stack:
        for part in parts:
            count += len(part["action"])
            for name, array in part.items():
                if name not in files:
                    draft = folder / f".{name}.part"
                    stack.callback(draft.unlink, missing_ok=True)
                    files[name] = stack.enter_context(draft.open("wb"))
                _extend(files[name], array, count)
        for name, file in files.items():
            file.close()
            Path(file.name).replace(folder / f"{name}.npy")
    about = {"format": FORMAT, **describe_run(config), "decisions": count}
    about["agents"] = [entrant.name for entrant in config.entrants]
    write_whole(folder / MANIFEST, json.dumps(about, indent=2).encode())
    return {name: np.load(folder / f"{name}.npy", mmap_mode="r") for name in files}


def _extend(file: BinaryIO, array: NDArray[Any], count: int) -> None:
    """NumPy pads a header so that the first axis can grow in place."""
    header = npy.header_data_from_array_1_0(array) | {"shape": (count, *array.shape[1:])}
    file.seek(0)
    npy.write_array_header_1_0(file, header)
    file.seek(0, 2)
    file.write(array.data)
