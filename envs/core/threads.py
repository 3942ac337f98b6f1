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


def run_in_blocks(work: Callable[[slice], T], count: int, threads: int | None) -> list[T]:
    """The results of `work` on consecutive blocks of `range(count)`; one block for None.

    A block is small enough for its states to stay in the processor's cache from move to view.
    Threads take the next block as they come free, and this thread is one of them.
    """
    if threads is None or (threads == 1 and count <= _BLOCK):
        return [work(slice(0, count))]
    total = threads * max(math.ceil(count / (_BLOCK * threads)), 1)
    waiting = iter(range(total))
    results: dict[int, T] = {}

    def serve() -> None:
        for n in waiting:
            results[n] = work(slice(count * n // total, count * (n + 1) // total))

    others = [_pool(threads - 1).submit(serve) for _ in range(threads - 1)]
    try:
        serve()
    finally:
        wait(others)
    for other in others:
        other.result()
    return [results[n] for n in range(total)]
