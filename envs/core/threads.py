"""Splits rows between threads. Kernels are serial and release the interpreter lock.

Numba's own `parallel=True` is not used, since it hangs or aborts in forked children.
"""

import functools
import math
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

T = TypeVar("T")
_BLOCK = 4096


@functools.cache
def _pool(workers: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(workers, thread_name_prefix="astrozoo")


if hasattr(os, "register_at_fork"):
    # A forked child inherits the pools, but not their threads.
    os.register_at_fork(after_in_child=_pool.cache_clear)


def run_in_blocks(work: Callable[[range], T], count: int, threads: int) -> list[T]:
    """The results of `work` on consecutive blocks of `range(count)`.

    Threads take the next block as they come free, and this thread is one of them.
    """
    if threads == 1:
        return [work(range(count))]
    total = threads * max(math.ceil(count / (_BLOCK * threads)), 1)
    waiting = iter(range(total))
    results: dict[int, T] = {}

    def serve() -> None:
        for n in waiting:
            results[n] = work(range(count * n // total, count * (n + 1) // total))

    others = [_pool(threads - 1).submit(serve) for _ in range(threads - 1)]
    try:
        serve()
    finally:
        wait(others)
    for other in others:
        other.result()
    return [results[n] for n in range(total)]
