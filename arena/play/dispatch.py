"""Splits a match into chunks of deals, and decides where they are played."""

import contextlib
import math
import secrets
import time
from collections import deque
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from ...envs.utils.errors import AstrozooError, require_extra
from ...envs.utils.machine import usable_cores
from ...envs.utils.validation import whole_number
from ..config import MatchConfig
from ..pools import LocalPool, RayPool, WorkerPool, can_have_workers, run_jobs
from ..results import Chunk
from .worker import MatchWorker

# Workers take a second or two to start, so they are for a job that has shown itself to be longer.
_TRIAL_SECONDS, _WORTH_WORKERS_SECONDS, _NO_TRIAL_SECONDS = 1.0, 5.0, 60.0
_SECONDS_PER_WORKER = 2.0
_MAX_WORKERS, _MAX_PER_CORE = 4096, 4
# A chunk aims at the first duration, or at the second while larger chunks are clearly faster.
_AIMED_SECONDS, _PATIENT_SECONDS = 3.0, 40.0
_CLEAR_GAIN = 0.7
_GROWTH = 4
_MAX_GAMES = 4096
_MAX_RECORDED_GAMES = 128
_MAX_COLLECTED_FEATURES = 2**14  # games times the size of an observation
# The games of a chunk with a network or a user's agent that takes batches, and with another.
_BATCHED_GAMES, _UNBATCHED_GAMES = 256, 64
# A text agent's calls are slow and may be paid for, so a chunk only keeps its calls under way.
_GAMES_PER_TEXT_CALL = 4

# In a worker process: the agents of the run that it last played for.
_workers: dict[str, MatchWorker] = {}


@dataclass(frozen=True)
class ExecutorConfig:
    """Where a match is played and in what chunks. The built-in agents' moves never depend on it."""

    workers: int | None
    cluster: str | None
    chunk: int | None

    @classmethod
    def parse(cls, config: MatchConfig, workers: Any, cluster: Any, chunk: Any) -> "ExecutorConfig":
        if cluster is not None:
            if not isinstance(cluster, str):
                raise AstrozooError(f"cluster must be local, auto or HOST:PORT, not {cluster!r}.")
            require_extra("cluster", "Running on Ray", "ray")
            if reason := config.why_not_portable():
                raise AstrozooError(
                    f"This run cannot go to a cluster: {reason}. Workers need a built-in game, "
                    "and each agent as a name, a path or module:attribute."
                )
        return cls(
            None if workers is None else whole_number(workers, "workers", 1, _MAX_WORKERS),
            cluster and cluster.strip(),
            None if chunk is None else whole_number(chunk, "chunk", 1),
        )


class ChunkSizer:
    """Cuts the deals into chunks, of the size `fixed` if that is given.

    With the built-in agents, chunks grow from `least_games` and follow the clock. A user's agent
    may have a generator of its own, so it gets the same chunks in every run: one deal for each
    worker, which shows the pace and any early error, and then `users_games` games at a time.
    """

    def __init__(
        self,
        config: MatchConfig,
        todo: list[range],
        fixed: int | None,
        users_games: int | None,
        least_games: int = 1,
    ) -> None:
        self._todo, self._fixed, self._by_clock = deque(todo), fixed, not users_games
        games = users_games or _MAX_GAMES
        if config.records:
            games = min(games, _MAX_RECORDED_GAMES)
        if config.schedule.kind == "collection":
            games = min(games, _MAX_COLLECTED_FEATURES // config.env_config.observation_size)
        self._most = max(games // config.schedule.games_per_deal, 1)
        self._size = self._least = max(least_games // config.schedule.games_per_deal, 1)
        self._seconds_per_deal, self._best_pace = 0.0, math.inf
        self._probes: int | None = None
        self._shares: dict[int, int] = {}

    @property
    def deals_left(self) -> int:
        return sum(map(len, self._todo))

    @property
    def seconds_left(self) -> float:
        """How long one process would take over the rest, at the pace of the last chunk."""
        return self.deals_left * self._seconds_per_deal

    def take(self, workers: int = 1) -> range:
        """Cut off the next chunk. Near the end they shrink, so that the workers end together."""
        stretch = self._todo.popleft()
        share = math.ceil((len(stretch) + self.deals_left) / workers)
        if self._by_clock:
            size = min(self._size, share)
        elif (probes := workers if self._probes is None else self._probes) > 0:
            size, self._probes = 1, probes - 1
        else:
            # Smaller chunks would cost more than they save, so the first share holds to the end.
            size = self._shares.setdefault(workers, share)
        size = self._fixed or min(size, self._most)
        if len(stretch) > size:
            self._todo.appendleft(stretch[size:])
        return stretch[:size]

    def learn(self, chunk: Chunk) -> None:
        """Size the next chunk by a finished one's pace.

        A network takes as long for one deal as for many, so chunks grow while that pays.
        """
        size, seconds = len(chunk.deals), _AIMED_SECONDS
        self._seconds_per_deal = pace = max(chunk.elapsed, 1e-6) / size
        if pace < _CLEAR_GAIN * self._best_pace:
            self._least, self._best_pace, seconds = max(size, self._least), pace, _PATIENT_SECONDS
        self._size = max(min(int(seconds / pace), size * _GROWTH), self._least)


def play_chunks(
    worker: MatchWorker, todo: list[range], executor: ExecutorConfig
) -> Generator[Chunk, None, None]:
    """Play the deals, and yield each chunk as it ends. Closing the generator stops the workers."""
    config = worker.config
    networks = {player.traits.is_network for player in worker.everyone if not player.bot}
    least = _BATCHED_GAMES if networks == {True} else 1
    sizer = ChunkSizer(config, todo, executor.chunk, _users_games(worker), least)
    count = 1
    if executor.cluster is None and not config.why_not_portable() and can_have_workers():
        cores = usable_cores()
        count = min(executor.workers or cores, _MAX_PER_CORE * cores)
    if executor.cluster is None and (count == 1 or executor.workers is None):
        yield from _play_here(worker, sizer, to_the_end=count == 1)
        count = min(count, max(math.ceil(sizer.seconds_left / _SECONDS_PER_WORKER), 2))
    if not sizer.deals_left:
        return
    workers: WorkerPool[range, Chunk]
    play = partial(_play_in_worker, secrets.token_hex(8), config)
    if executor.cluster is None:
        workers = LocalPool(play, min(count, sizer.deals_left))
    else:
        workers = RayPool(play, executor.cluster, executor.workers)
    with contextlib.closing(workers):
        for chunk in run_jobs(workers, _jobs(sizer, workers), _explain_death):
            sizer.learn(chunk)
            yield chunk


def _users_games(worker: MatchWorker) -> int | None:
    """How many games to play at once, or None if no agent is a user's."""
    if not worker.has_users:
        return None
    asked = [player.traits for player in worker.everyone if not player.bot]
    if concurrency := max((each.concurrency for each in asked), default=0):
        return _GAMES_PER_TEXT_CALL * concurrency
    return _UNBATCHED_GAMES if all(each.one_at_a_time for each in asked) else _BATCHED_GAMES


def _play_here(worker: MatchWorker, sizer: ChunkSizer, to_the_end: bool) -> Iterator[Chunk]:
    trial_ends, users = time.perf_counter() + _TRIAL_SECONDS, worker.has_users
    while sizer.deals_left:
        chunk = worker.play(sizer.take())
        sizer.learn(chunk)
        yield chunk
        tried = time.perf_counter() > trial_ends
        # A user's next chunk is a large one, which one core should not take on in a long job.
        enough = _WORTH_WORKERS_SECONDS if tried else _NO_TRIAL_SECONDS if users else math.inf
        if sizer.seconds_left > enough and not to_the_end:
            return


def _jobs(sizer: ChunkSizer, workers: WorkerPool[range, Chunk]) -> Iterator[range]:
    while sizer.deals_left:
        yield sizer.take(workers.size)


def _explain_death(deals: range) -> str:
    return (
        f"while deal {deals.start} was being played. The machine may be short of memory; "
        "try fewer workers, or a smaller chunk."
    )


def _play_in_worker(run: str, config: MatchConfig, deals: range) -> Chunk:
    """Play a chunk in a worker process, which makes a run's players only once."""
    if run not in _workers:
        while _workers:
            _workers.popitem()[1].close()
        _workers[run] = MatchWorker(config)
    return _workers[run].play(deals)
