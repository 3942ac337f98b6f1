"""Matches and tournaments, from the user's arguments to a report."""

import contextlib
import sys
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...envs.utils.errors import AstrozooError
from ...envs.utils.files import (
    as_path,
    locked,
    make_folder,
    require_new,
    unless_in_use,
    write_whole,
)
from ...envs.utils.validation import flag
from ..config import MatchConfig
from ..replay import ReplayFolder
from ..report import REPORT_FILES, Report
from ..results import Results, stretches
from . import journal
from .dispatch import ExecutorConfig, play_chunks
from .worker import MatchWorker

Progress = Callable[[int, int], object]
Folder = str | Path | None


@dataclass(frozen=True)
class Storage:
    """Where a run keeps its results and its replays, and what it may do with those it finds."""

    out: Path | None
    record: Path | None
    resume: bool
    overwrite: bool

    @classmethod
    def parse(cls, out: Folder, record: Folder, resume: Any, overwrite: Any) -> "Storage":
        """Check a caller's arguments."""
        if flag(resume, "resume") and out is None:
            raise AstrozooError("resume needs the folder to resume from: give out, or --out.")
        return cls(
            None if out is None else as_path(out, "out"),
            None if record is None else as_path(record, "record"),
            bool(resume),
            flag(overwrite, "overwrite"),
        )

    def stored(self) -> dict[str, Any] | None:
        """The heading of the journal to carry on, if any. Files that no run made are refused."""
        if self.out is None or (self.overwrite and not self.resume):
            return None
        if (heading := journal.stored_heading(self.out)) is None:
            require_new([self.out / name for name in REPORT_FILES], self.overwrite)
        return heading

    def clear(self, names: Sequence[str] = (*REPORT_FILES, journal.FILE)) -> None:
        """Remove the results of the run that is replaced, if there is to be one."""
        if self.out and self.overwrite and not self.resume:
            for name in names:
                (self.out / name).unlink(missing_ok=True)


def match(
    game: str,
    agents: Any,
    games: int = 1000,
    seed: int | None = 0,
    *,
    task: str | None = None,
    workers: int | None = None,
    out: Folder = None,
    record: Folder = None,
    cluster: str | None = None,
    chunk: int | None = None,
    progress: Progress | None = None,
    fresh_deals: bool | None = None,
    move_seconds: float | None = None,
    on_error: str = "stop",
    resume: bool = False,
    overwrite: bool = False,
    **options: Any,
) -> Report:
    """Play agents at one table, where the last fills the remaining seats.

    Args:
        game: The game's name.
        agents: A list, or a dict by name, of anything that `agents.make` takes.
        games: How many games in all. It is rounded up to whole rotations of the seats.
        seed: Decides the deals and the built-in agents' choices. None picks one at random.
        task: One of `envs.spec(game).tasks`. It sets its options, and the first agent decides only
            in its phases.
        workers: The most processes that play. By default all cores, if the job is a long one.
        out: A folder for the results. Among built-in kinds of agent, the same call resumes.
        record: A folder for a replay of each game.
        cluster: "local", "auto" or the address of a Ray cluster.
        chunk: How many deals are played at once. By default it is chosen as the run goes.
        progress: Called with the games done and the games in all.
        fresh_deals: Whether each game gets a deal of its own, or all rotations of a seating share
            one. By default they share it only among built-in kinds of agent.
        move_seconds: The time for one decision. To overrun it is an error of the agent.
        on_error: What follows when an agent raises, overruns or kills its process: "stop" ends the
            run with an error, and "forfeit" gives up that game.
        resume: Whether to reuse the games in `out` although an agent or the game is your own code.
        overwrite: Whether to replace what is in `out` and `record`. Without `resume`, the run
            then starts afresh.
        **options: The game's options, `max_steps`, `reward` and `observation`.

    Returns:
        Each agent's results, with intervals.
    """
    return _run("match", **locals())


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
    fresh_deals: bool | None = None,
    move_seconds: float | None = None,
    on_error: str = "stop",
    resume: bool = False,
    overwrite: bool = False,
    **options: Any,
) -> Report:
    """Play among any number of agents, and rate them.

    Args:
        agents: A list, or a dict by name. Every group of them that fits the table meets in turn.
            An agent of yours holds one seat, and the game's default bot fills any that are left.
        games: How many games in all, over all groups.
        game, seed, workers, out, record, cluster, chunk, progress: As for `match`.
        fresh_deals, move_seconds, on_error, resume, overwrite, **options: As for `match`.

    Returns:
        Each agent's results, with intervals and a rating.
    """
    return _run("tournament", **locals())


def _run(
    kind: str,
    out: Folder,
    record: Folder,
    resume: bool,
    overwrite: bool,
    workers: int | None,
    cluster: str | None,
    chunk: int | None,
    progress: Progress | None,
    **rules: Any,
) -> Report:
    """Check the arguments of `match` or `tournament`, and play."""
    storage = Storage.parse(out, record, resume, overwrite)
    begun = None if (stored := storage.stored()) is None else str(stored.get("kind"))
    config = MatchConfig.parse(kind, records=record is not None, begun=begun, **rules)
    executor = ExecutorConfig.parse(config, workers, cluster, chunk)
    with contextlib.closing(MatchWorker(config, bool(storage.out or storage.record))) as worker:
        report = play_match(worker, executor, storage, progress)
    tell_reused(report.reused, report.games, storage.out)
    return report


def tell_reused(reused: int, games: int, out: Path | None) -> None:
    """Say on standard error that some of a result's games were not played just now."""
    if reused:
        print(f"astrozoo: {reused:,} of {games:,} games were reused from {out}", file=sys.stderr)


def play_match(
    worker: MatchWorker, executor: ExecutorConfig, storage: Storage, progress: Progress | None
) -> Report:
    """Play the games that `storage` lacks, keep them there, and report on all."""
    config, results = worker.config, Results(worker.config)
    folder = storage.out and make_folder(storage.out, "out")
    on_progress = progress or (lambda done, total: None)
    with contextlib.ExitStack() as stack:
        if folder:
            stack.enter_context(locked(folder))
        if (stored := storage.stored()) is not None and folder:
            journal.require_same_run(folder, stored, config, storage.resume)
        replays = _replay_folder(config, storage, stored)
        storage.clear()
        save = folder and stack.enter_context(journal.open_journal(folder, config, stored, results))
        on_progress(reused := results.count, config.games)
        if replays and results.count:
            _record_earlier_games(worker, executor, results, replays)
        chunks = play_chunks(worker, stretches(~results.done), executor)
        for chunk in stack.enter_context(contextlib.closing(chunks)):
            # Replays come first, so that every game in the journal has one.
            if replays:
                for game, replay in chunk.replays.items():
                    write_whole(replays.path(game), replay)
            if save:
                save(chunk)
            results.add(chunk)
            on_progress(results.count, config.games)
        agents = [player.agent for player in worker.players]
        report = Report(config, results, replays, agents, reused)
        if folder:
            with unless_in_use("The results are saved. Close it, and resume the run."):
                report.save(folder, overwrite=True)
    return report


def _replay_folder(
    config: MatchConfig, storage: Storage, stored: dict[str, Any] | None
) -> ReplayFolder | None:
    """Make the folder for the replays, if they are wanted.

    Those with this run's tag are kept, unless a user's code may have played them otherwise.
    """
    if storage.record is None:
        return None
    tag = journal.tag_of(stored or journal.heading_of(config))
    replays = ReplayFolder(make_folder(storage.record, "record"), tag)
    resumes = storage.resume and storage.out and (storage.out / journal.FILE).exists()
    if config.user_code and not resumes:
        require_new(earlier := replays.paths(), storage.overwrite)
        for path in earlier:
            path.unlink()
    return replays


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
            for (game, replay), result in zip(chunk.replays.items(), chunk.games, strict=True):
                if lacking[game] and result == results.games[game]:
                    write_whole(replays.path(game), replay)
                elif lacking[game]:
                    differing += 1
    if differing:
        warnings.warn(
            f"{differing:,} of the games that were saved without a replay went otherwise when they "
            "were played again, so they still have none. An agent has luck or memory of its own.",
            stacklevel=5,
        )
