"""Gets chunks played: in this process, on this machine's cores, or on Ray."""

import contextlib
import math
import secrets
import time
from collections import Counter, deque
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from functools import partial
from typing import Any

from ...envs.utils.errors import AstrozooError, require_extra
from ...envs.utils.validation import whole_number
from ..config import MatchConfig
from ..results import Chunk
from ..worker import MatchWorker
from .local import LocalPool, Pool, can_have_workers, play_in_worker, usable_cores

# Workers take a second or two to start, so they are for a job that has shown itself to be longer.
_TRIAL_SECONDS, _WORTH_WORKERS_SECONDS = 1.0, 5.0
_SECONDS_PER_WORKER = 2.0
_MOST_WORKERS, _MOST_PER_CORE = 4096, 4
_MOST_LOSSES = 3


@dataclass(frozen=True)
class ExecutorConfig:
    """How a plan is carried out, which never changes what our agents do."""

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
            None if workers is None else whole_number(workers, "workers", 1, _MOST_WORKERS),
            cluster and cluster.strip(),
            None if chunk is None else whole_number(chunk, "chunk", 1),
        )


_AIMED_SECONDS = 3.0
_PATIENT_SECONDS = 40.0
_CLEAR_GAIN = 0.7
_GROWTH = 4
_MOST_GAMES = 4096
_MOST_RECORDED_GAMES = 128
_MOST_COLLECTED_FEATURES = 2**14  # games times the size of an observation
_MOST_USERS_GAMES, _FEWEST_USERS_CHUNKS = 256, 32


class ChunkSizer:
    """Chunks grow from one deal, unless `fixed` gives their size.

    With our agents their size follows the clock. A user's agent may have a generator of its own,
    so it gets the same chunks in every run.
    """

    def __init__(
        self, config: MatchConfig, todo: list[range], fixed: int | None, has_users: bool
    ) -> None:
        self._todo, self._fixed, self._by_clock = deque(todo), fixed, not has_users
        games = _MOST_USERS_GAMES if has_users else _MOST_GAMES
        if config.records:
            games = _MOST_RECORDED_GAMES
        if config.schedule.kind == "collection":
            games = min(
                games, _MOST_COLLECTED_FEATURES // config.env_config.compiled.observation_size
            )
        self._most = max(games // config.schedule.games_per_deal, 1)
        if has_users:
            self._most = min(self._most, math.ceil(config.deals / _FEWEST_USERS_CHUNKS))
        self._size, self._seconds_per_deal = 1, 0.0
        self._least, self._best_pace = 1, math.inf

    @property
    def deals_left(self) -> int:
        return sum(map(len, self._todo))

    @property
    def seconds_left(self) -> float:
        """For one process, at the pace of the last chunk."""
        return self.deals_left * self._seconds_per_deal

    def take(self, workers: int = 1) -> range:
        """The next chunk. Near the end they shrink, so that the workers finish together."""
        stretch = self._todo.popleft()
        if self._by_clock:
            size = min(self._size, math.ceil((len(stretch) + self.deals_left) / workers))
        else:
            size = stretch.start * (_GROWTH - 1) + 1
        size = self._fixed or min(size, self._most)
        if len(stretch) > size:
            self._todo.appendleft(stretch[size:])
        return stretch[:size]

    def give_back(self, deals: range) -> None:
        self._todo.appendleft(deals)

    def learn(self, chunk: Chunk) -> None:
        """A network takes as long for one deal as for many, so chunks grow while that pays."""
        size, seconds = len(chunk.deals), _AIMED_SECONDS
        self._seconds_per_deal = pace = max(chunk.elapsed, 1e-6) / size
        if pace < _CLEAR_GAIN * self._best_pace:
            self._least, self._best_pace, seconds = size, pace, _PATIENT_SECONDS
        self._size = max(min(int(seconds / pace), size * _GROWTH), self._least)


def play_chunks(
    worker: MatchWorker, todo: list[range], executor: ExecutorConfig
) -> Generator[Chunk, None, None]:
    """Each chunk once, as it is finished. Closing the generator stops the workers."""
    config = worker.config
    sizer = ChunkSizer(config, todo, executor.chunk, worker.has_users)
    if executor.cluster is None and not config.why_not_portable() and can_have_workers():
        cores = usable_cores()
        workers = min(executor.workers or cores, _MOST_PER_CORE * cores)
    else:
        workers = 1
    if executor.cluster is None and (workers == 1 or executor.workers is None):
        yield from _play_here(worker, sizer, to_the_end=workers == 1)
        workers = min(workers, max(math.ceil(sizer.seconds_left / _SECONDS_PER_WORKER), 2))
    if not sizer.deals_left:
        return
    pool: Pool[range, Chunk]
    play = partial(play_in_worker, secrets.token_hex(8), config)
    if executor.cluster is None:
        pool = LocalPool(play, min(workers, sizer.deals_left))
    else:
        from .ray import RayPool

        pool = RayPool(play, executor.cluster, executor.workers)
    with contextlib.closing(pool):
        yield from _play_on(pool, sizer)


def _play_here(worker: MatchWorker, sizer: ChunkSizer, to_the_end: bool) -> Iterator[Chunk]:
    trial_ends = time.perf_counter() + _TRIAL_SECONDS
    while sizer.deals_left:
        chunk = worker.play(sizer.take())
        sizer.learn(chunk)
        yield chunk
        long_job = time.perf_counter() > trial_ends and sizer.seconds_left > _WORTH_WORKERS_SECONDS
        if long_job and not to_the_end:
            return


def _play_on(pool: Pool[range, Chunk], sizer: ChunkSizer) -> Iterator[Chunk]:
    running: dict[Future[Chunk], range] = {}
    losses: Counter[int] = Counter()
    while running or sizer.deals_left:
        size = pool.size
        # One chunk more than there are workers, so that none waits for this loop.
        while sizer.deals_left and len(running) <= size:
            deals = sizer.take(size)
            running[pool.submit(deals)] = deals
        # The timeout lets Ctrl-C through on Windows.
        for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
            deals = running.pop(future)
            if isinstance(future.exception(), pool.lost):
                losses[deals.start] += 1
                if losses[deals.start] == _MOST_LOSSES:
                    raise AstrozooError(
                        f"A worker died {_MOST_LOSSES} times while deal {deals.start} was being "
                        "played. An agent may be crashing or using up the memory; with one worker "
                        "it plays in this process, where that can be seen."
                    )
                sizer.give_back(deals)
            elif isinstance(chunk := future.result(), AstrozooError):
                raise chunk
            else:
                sizer.learn(chunk)
                yield chunk
