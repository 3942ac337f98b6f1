"""Matches and tournaments, from the user's arguments to a report."""

import contextlib
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ..envs.utils.files import make_folder, unless_in_use, write_whole
from .config import MatchConfig
from .executors import ExecutorConfig, play_chunks
from .journal import identity_of, open_journal, tag_of
from .replay import ReplayFolder
from .report import Report
from .results import Results, stretches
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
    fresh_deals: bool = False,
    move_seconds: float | None = None,
    on_error: str = "forfeit",
    **options: Any,
) -> Report:
    """Play agents at one table, where the last fills the remaining seats.

    Args:
        game: The game's name.
        agents: A list, or a dict by name, of anything that `agents.make` takes.
        games: How many games in all. It is rounded up to whole deals, each of which is played in
            every rotation of the seats.
        seed: Decides the deals and the built-in agents' choices. None picks one at random.
        workers: How many processes play. By default all cores, if the job turns out to be long.
        out: A folder for the results, from which the same call resumes.
        record: A folder for a replay of each game.
        cluster: "local", "auto" or the address of a Ray cluster.
        chunk: How many deals are played at once. By default it is chosen as the run goes.
        progress: Called with the games done and the games in all.
        fresh_deals: Whether each game gets a deal of its own, so that an agent with memory never
            meets one twice. Seats are still rotated.
        move_seconds: The time for one decision. An agent that overruns it forfeits that game.
        on_error: What follows when an agent raises, overruns or kills its process: "forfeit" gives
            up that game, and "stop" ends the run with an error, so that it can resume from `out`.
        **options: The game's options, `max_steps`, `reward` and `observation`.

    Returns:
        Each agent's results, with intervals.
    """
    config = MatchConfig.parse(
        "match", game, agents, games, seed, options, record is not None, fresh_deals
    ).with_failure_rules(move_seconds, on_error)
    executor = ExecutorConfig.parse(config, workers, cluster, chunk)
    with contextlib.closing(MatchWorker(config)) as worker:
        return _run(worker, executor, out, record, progress)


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
    fresh_deals: bool = False,
    move_seconds: float | None = None,
    on_error: str = "forfeit",
    **options: Any,
) -> Report:
    """Play among any number of agents, and rate them.

    Args:
        agents: A list, or a dict by name. Every group of them that fits the table meets in turn.
        games: How many games in all, over all groups.
        game, seed, workers, out, record, cluster, chunk, progress: As for `match`.
        fresh_deals, move_seconds, on_error, **options: As for `match`.

    Returns:
        Each agent's results, with intervals and a rating.
    """
    config = MatchConfig.parse(
        "tournament", game, agents, games, seed, options, record is not None, fresh_deals
    ).with_failure_rules(move_seconds, on_error)
    executor = ExecutorConfig.parse(config, workers, cluster, chunk)
    with contextlib.closing(MatchWorker(config)) as worker:
        return _run(worker, executor, out, record, progress)


def _run(
    worker: MatchWorker,
    executor: ExecutorConfig,
    out: Folder,
    record: Folder,
    progress: Progress | None,
) -> Report:
    config, results = worker.config, Results(worker.config)
    identity = {} if out is None and record is None else identity_of(worker)
    folder = None if out is None else make_folder(out, "out")
    replays = (
        None if record is None else ReplayFolder(make_folder(record, "record"), tag_of(identity))
    )
    on_progress = progress or (lambda done, total: None)
    with contextlib.ExitStack() as stack:
        journal = folder and stack.enter_context(open_journal(folder, config, identity, results))
        on_progress(results.count, config.games)
        if replays and results.count:
            _record_earlier_games(worker, executor, results, replays)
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
            on_progress(results.count, config.games)
        report = Report(config, results, replays, worker.agents)
        if folder:
            with unless_in_use("The results are saved. Close it, and run the same call again."):
                report.save(folder)
    return report


def _record_earlier_games(
    worker: MatchWorker, executor: ExecutorConfig, results: Results, replays: ReplayFolder
) -> None:
    """Play again the saved games that have no replay, and record those that go as they did."""
    config, differing = worker.config, 0
    present = {path.name for path in replays.folder.iterdir()}
    lacking = np.array([replays.path(game).name not in present for game in range(config.games)])
    todo = stretches(results.done & lacking.reshape(config.deals, -1).any(axis=1))
    with contextlib.closing(play_chunks(worker, todo, executor)) as chunks:
        for chunk in chunks:
            games = config.schedule.games(chunk.deals)
            for game, result, replay in zip(games, chunk.games, chunk.replays, strict=True):
                if lacking[game] and result == results.games[game]:
                    write_whole(replays.path(game), replay)
                elif lacking[game]:
                    differing += 1
    if differing:
        warnings.warn(
            f"{differing:,} of the games that were saved without a replay went otherwise when they "
            "were played again, so they still have none. An agent has luck or memory of its own.",
            stacklevel=4,
        )
