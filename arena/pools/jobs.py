"""The `WorkerPool` protocol, and the loop that runs jobs on a local pool or on Ray."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Protocol, TypeVar

from ...envs.utils.errors import AstrozooError

_MAX_ATTEMPTS = 3
Job = TypeVar("Job", contravariant=True)
Result = TypeVar("Result")


class WorkerPool(Protocol[Job, Result]):
    """Runs one function on many jobs. `lost` is what a job raises if its worker died."""

    lost: tuple[type[BaseException], ...]

    @property
    def size(self) -> int: ...

    def submit(self, job: Job) -> Future[Result]: ...

    def close(self) -> None: ...


def run_jobs(
    workers: WorkerPool[Job, Result], jobs: Iterable[Job], explain: Callable[[Job], str]
) -> Iterator[Result]:
    """Run jobs, and submit a job again if its worker dies.

    Args:
        workers: Where to run them.
        jobs: What to run. The next one is taken only when there is room for it.
        explain: Completes "A worker died 3 times ..." for the job that is given up.

    Yields:
        Each job's result, in the order in which they finish.
    """
    waiting = iter(jobs)
    running: dict[Future[Result], tuple[Job, int]] = {}
    while True:
        # One job more than there are workers, so that none waits for this loop.
        for _, job in zip(range(workers.size + 1 - len(running)), waiting, strict=False):
            running[workers.submit(job)] = job, 1
        if not running:
            return
        # The timeout lets Ctrl-C through on Windows.
        for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
            job, attempts = running.pop(future)
            if not isinstance(future.exception(), workers.lost):
                if isinstance(result := future.result(), AstrozooError):
                    raise result
                yield result
            elif attempts < _MAX_ATTEMPTS:
                running[workers.submit(job)] = job, attempts + 1
            else:
                raise AstrozooError(f"A worker died {attempts} times {explain(job)}")
