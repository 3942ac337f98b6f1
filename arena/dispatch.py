"""Gets chunks played: in this process, on this machine's cores, or on Ray."""

import contextlib
import math
import secrets
import time
from collections import Counter
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..envs.core.errors import AstrozooError, require_extra
from ..envs.core.inputs import whole_number
from .host import Host
from .pacing import Pacer
from .plan import Plan
from .results import Chunk
from .workers import LocalPool, Pool, can_have_workers, play_in_worker, usable_cores

# Workers take a second or two to start, so they are for a job that has shown itself to be longer.
_TRIAL_SECONDS, _WORTH_WORKERS_SECONDS = 1.0, 5.0
_SECONDS_PER_WORKER = 2.0
_MOST_WORKERS, _MOST_PER_CORE = 4096, 4
_MOST_LOSSES = 3


@dataclass(frozen=True)
class Means:
    """How a plan is carried out, which never changes what our agents do."""

    workers: int | None
    cluster: str | None
    chunk: int | None

    @classmethod
    def parse(cls, plan: Plan, workers: Any, cluster: Any, chunk: Any) -> "Means":
        if cluster is not None:
            if not isinstance(cluster, str):
                raise AstrozooError(f"cluster must be local, auto or HOST:PORT, not {cluster!r}.")
            require_extra("cluster", "Running on Ray", "ray")
            if reason := plan.why_not_portable():
                raise AstrozooError(
                    f"This run cannot go to a cluster: {reason}. Workers need a built-in game, "
                    "and each agent as a name, a path or module:attribute."
                )
        return cls(
            None if workers is None else whole_number(workers, "workers", 1, _MOST_WORKERS),
            cluster and cluster.strip(),
            None if chunk is None else whole_number(chunk, "chunk", 1),
        )


def play_chunks(host: Host, todo: list[range], means: Means) -> Generator[Chunk, None, None]:
    """Each chunk once, as it is finished. Closing the generator stops the workers."""
    plan = host.plan
    pacer = Pacer(plan, todo, means.chunk, host.has_users)
    if means.cluster is None and not plan.why_not_portable() and can_have_workers():
        cores = usable_cores()
        workers = min(means.workers or cores, _MOST_PER_CORE * cores)
    else:
        workers = 1
    if means.cluster is None and (workers == 1 or means.workers is None):
        yield from _play_here(host, pacer, to_the_end=workers == 1)
        workers = min(workers, max(math.ceil(pacer.seconds_left / _SECONDS_PER_WORKER), 2))
    if not pacer.deals_left:
        return
    pool: Pool[range, Chunk]
    play = partial(play_in_worker, secrets.token_hex(8), plan)
    if means.cluster is None:
        pool = LocalPool(play, min(workers, pacer.deals_left))
    else:
        from .cluster import RayPool

        pool = RayPool(play, means.cluster, means.workers)
    with contextlib.closing(pool):
        yield from _play_on(pool, pacer)


def _play_here(host: Host, pacer: Pacer, to_the_end: bool) -> Iterator[Chunk]:
    trial_ends = time.perf_counter() + _TRIAL_SECONDS
    while pacer.deals_left:
        chunk = host.play(pacer.take())
        pacer.learn(chunk)
        yield chunk
        long_job = time.perf_counter() > trial_ends and pacer.seconds_left > _WORTH_WORKERS_SECONDS
        if long_job and not to_the_end:
            return


def _play_on(pool: Pool[range, Chunk], pacer: Pacer) -> Iterator[Chunk]:
    running: dict[Future[Chunk], range] = {}
    losses: Counter[int] = Counter()
    while running or pacer.deals_left:
        size = pool.size
        # One chunk more than there are workers, so that none waits for this loop.
        while pacer.deals_left and len(running) <= size:
            deals = pacer.take(size)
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
                pacer.give_back(deals)
            elif isinstance(chunk := future.result(), AstrozooError):
                raise chunk
            else:
                pacer.learn(chunk)
                yield chunk
