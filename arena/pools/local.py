"""A pool of worker processes on this machine."""

import contextlib
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from typing import Any, Generic

from ...envs.utils.errors import AstrozooError
from .jobs import Job, Result

# Each worker has one core, so libraries must not start a thread for every core.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def can_have_workers() -> bool:
    """Whether this process may start others, which a `multiprocessing.Pool`'s worker may not."""
    return not multiprocessing.current_process().daemon


class LocalPool(Generic[Job, Result]):
    """A `WorkerPool` of new interpreters, which start with the first job. Threads may share it.

    They never import `__main__`, so it needs no guard.
    """

    lost: tuple[type[BaseException], ...] = (BrokenExecutor,)

    def __init__(self, work: Callable[[Job], Result], size: int) -> None:
        self._work, self.size = work, size
        self._executor: Any = None
        self._lock, self._is_closed = threading.Lock(), False

    def submit(self, job: Job) -> Future[Result]:
        import loky

        with self._lock:
            if self._is_closed:
                raise AstrozooError("The workers have been stopped.")
            if self._executor:
                with contextlib.suppress(BrokenExecutor):
                    return self._submit(job)
                self._executor.shutdown(kill_workers=True)
            self._executor = loky.ProcessPoolExecutor(
                self.size, initializer=_init_worker, initargs=(os.getpid(),), env=ONE_THREAD
            )
            return self._submit(job)

    def _submit(self, job: Job) -> Future[Result]:
        with _interrupts_blocked():
            future: Future[Result] = self._executor.submit(self._work, job)
        return future

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            if self._executor:
                self._executor.shutdown(kill_workers=True)


@contextlib.contextmanager
def _interrupts_blocked() -> Iterator[None]:
    """Block Ctrl-C. A new worker inherits that, so it cannot be struck while it starts."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _init_worker(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive a parent that is killed."""

    def watch() -> None:
        # Windows never changes a process's parent id, but loky hands over a handle to wait on.
        if (known := multiprocessing.parent_process()) and known.sentinel is not None:
            known.join()
        else:
            while os.getppid() == parent:
                time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
