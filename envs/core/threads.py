"""Splits rows between threads. Kernels are serial and release the interpreter lock.

Numba's own `parallel=True` is not used, since it hangs or aborts in forked children.
"""

import functools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait


@functools.cache
def _pool(workers: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(workers, thread_name_prefix="astrozoo")


if hasattr(os, "register_at_fork"):
    # A forked child inherits the pools, but not their threads.
    os.register_at_fork(after_in_child=_pool.cache_clear)


def run_in_slices(work: Callable[[slice], object], count: int, threads: int) -> None:
    """Call `work` on even slices of `range(count)`, one a thread, the first on this thread."""
    if threads == 1:
        work(slice(None))
        return
    parts = [slice(count * n // threads, count * (n + 1) // threads) for n in range(threads)]
    others = [_pool(threads - 1).submit(work, part) for part in parts[1:]]
    try:
        work(parts[0])
    finally:
        wait(others)
    for other in others:
        other.result()
