"""Matches and tournaments, from the user's arguments to a report."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..envs.utils.files import make_folder, write_whole
from .config import MatchConfig
from .executors.dispatch import ExecutorConfig, play_chunks
from .journal import identity_of, open_journal, tag_of
from .replay.replay import ReplayFolder
from .report.report import Report
from .results import Results
from .worker import MatchWorker

Progress = Callable[[int, int], object]
Folder = str | Path | None


def match(
    game: str,
    agents: Any,
    games: int = 1000,
    seed: int | None = 0,
    *,
    workers: int | None = None,
    out: Folder = None,
    record: Folder = None,
    cluster: str | None = None,
    chunk: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Report:
    """Play agents at one table, where the last fills the remaining seats.

    - `agents`: a list, or a dict by name, of anything that `agents.make` takes;
    - `games`: rounded up to whole deals, each of which is played in every rotation;
    - `workers`: by default all cores, once the job has shown that it is worth starting them;
    - `out`: a folder for the results, from which the same call resumes;
    - `record`: a folder for a replay of each game;
    - `cluster`: "local", "auto" or the address of a Ray cluster;
    - `chunk`: the deals that are played at once, by default chosen as the run goes;
    - `progress`: called with the games done and the games in all;
    - the game's options, `max_steps` and `reward`.
    """
    config = MatchConfig.parse("match", game, agents, games, seed, options, record is not None)
    return _run(
        config, ExecutorConfig.parse(config, workers, cluster, chunk), out, record, progress
    )


def tournament(
    game: str,
    agents: Any,
    games: int = 1000,
    seed: int | None = 0,
    *,
    workers: int | None = None,
    out: Folder = None,
    record: Folder = None,
    cluster: str | None = None,
    chunk: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Report:
    """Play `games` in all among any number of agents, and rate them. See `match` for the rest."""
    config = MatchConfig.parse("tournament", game, agents, games, seed, options, record is not None)
    return _run(
        config, ExecutorConfig.parse(config, workers, cluster, chunk), out, record, progress
    )


def _run(
    config: MatchConfig,
    executor: ExecutorConfig,
    out: Folder,
    record: Folder,
    progress: Progress | None,
) -> Report:
    worker, results = MatchWorker(config), Results(config)
    identity = {} if out is None and record is None else identity_of(worker)
    folder = None if out is None else make_folder(out, "out")
    replays = (
        None if record is None else ReplayFolder(make_folder(record, "record"), tag_of(identity))
    )
    tell = progress or (lambda done, total: None)
    with contextlib.ExitStack() as stack:
        journal = folder and stack.enter_context(open_journal(folder, config, identity, results))
        tell(results.count, config.games)
        chunks = play_chunks(worker, results.missing(), executor)
        for chunk in stack.enter_context(contextlib.closing(chunks)):
            # Replays come first, so that every game in the journal has one.
            if replays:
                for number, replay in zip(
                    config.schedule.games(chunk.deals), chunk.replays, strict=True
                ):
                    write_whole(replays.path(number), replay)
            if journal:
                journal.append(chunk)
            results.add(chunk)
            tell(results.count, config.games)
        report = Report(config, results, replays)
        if folder:
            report.save(folder)
    return report
