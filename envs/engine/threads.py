"""Shares a kernel's rows between the calling thread and its helpers.

A step of a small batch takes about as long as waking a thread. So a helper that has just worked
waits in compiled code, watching a board, and sleeps only when no job comes.

Each thread has one block of rows, nearly the same at every step, since moving rows to another
core's cache is slow. Cores differ in speed, so the blocks' sizes drift until all finish together.
The caller takes over a block whose helper has not come for it.

Numba's own `parallel=True` is not used, since it hangs or aborts in forked children.
"""

import os
import queue
import threading
import weakref
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.compiler import Kernel, array_of, copy_row, rule
from ..core.compiler.sharing import (
    JOB_WORDS,
    post_job,
    raise_from_job,
    read_shared,
    relax,
    run_job,
    swap_shared,
)
from ..utils.machine import usable_cores
from ..utils.validation import whole_number

Board = NDArray[np.int64]
_PATIENCE = 20_000  # looks at the board before a helper sleeps: about half a millisecond
# A board has a line for each block, which begins with its copy of the job. Lines lie far enough
# apart that no two share a line of the processor's cache.
_FIRST, _STOP, _RESULT, _STAGE = range(JOB_WORDS, JOB_WORDS + 4)
_DONE, _POSTED, _TAKEN = range(3)
_WIDTH = 32
_WEIGHT = _WIDTH // 2  # a block's relative size, kept away from the words that its helper watches
_EVEN, _DRIFT = 1024, 32
_BOARD = array_of(np.int64, 2)
_ALONE: Board = np.empty((0, _WIDTH), np.int64)


def thread_count(threads: Any) -> int:
    """Check a user's `threads`."""
    if type(threads) is int and threads == 1:  # asked at every step
        return 1
    return whole_number(threads, "threads", 1, 1024)


def shared_kernel(
    work: Callable[..., int],
    arguments: Sequence[Any],
    notice: str,
    balances: bool = False,
    game: str | None = None,
) -> Kernel:
    """A kernel `(board, count, arguments)`, from a rule `work(first, stop, *arguments)`.

    It calls the rule on blocks that cover `range(count)`, and returns the sum of the results.
    A kernel that `balances` resizes the blocks of all; a short job would only measure the handover.
    """

    def share(board: Any, count: int, given: Any) -> int:
        if not len(board):
            return work(0, count, *given)
        _cut_blocks(board, count)
        for block in range(len(board)):
            post_job(board[block], work, given)
            swap_shared(board[block], _STAGE, _DONE, _POSTED)
        _take_block(board[0])
        if balances:
            _balance(board)
        for block in range(1, len(board)):
            _take_block(board[block])
        total = 0
        for block in range(len(board)):
            while read_shared(board[block], _STAGE) != _DONE:
                relax()
            total += board[block, _RESULT]
        for block in range(len(board)):
            raise_from_job(board[block])
        return total

    return Kernel(share, (_BOARD, int, tuple(arguments)), notice, game=game)


@rule
def _cut_blocks(board: Any, count: int) -> None:
    whole, so_far, first = 0, 0, 0
    for block in range(len(board)):
        whole += board[block, _WEIGHT]
    for block in range(len(board)):
        so_far += board[block, _WEIGHT]
        stop = (count * so_far + whole // 2) // whole
        board[block, _FIRST], board[block, _STOP] = first, stop
        first = stop


@rule
def _balance(board: Any) -> None:
    """As the caller finishes: more rows for a helper that is done, fewer for one still at work."""
    for block in range(1, len(board)):
        line = board[block]
        stage = read_shared(line, _STAGE)
        if stage == _DONE:
            line[_WEIGHT] = min(line[_WEIGHT] + _DRIFT, _EVEN * 2)
        elif stage == _TAKEN:
            line[_WEIGHT] = max(line[_WEIGHT] - _DRIFT, _EVEN // 2)


@rule
def _take_block(line: Any) -> bool:
    """Work on a block, unless none is posted or another thread has it."""
    posted = read_shared(line, _STAGE) == _POSTED  # cheaper than a swap that fails
    if not posted or swap_shared(line, _STAGE, _POSTED, _TAKEN) != _POSTED:
        return False
    line[_RESULT] = run_job(line, line[_FIRST], line[_STOP])
    swap_shared(line, _STAGE, _TAKEN, _DONE)
    return True


def _serve(line: Any) -> None:
    looks = 0
    while looks < _PATIENCE:
        looks = 0 if _take_block(line) else looks + 1
        relax()


def _gather(board: Any, items: Any, out: Any) -> None:
    kept = 0
    for block in range(len(board)):
        for item in range(board[block, _RESULT]):
            copy_row(out[kept], items[board[block, _FIRST] + item])
            kept += 1


_SERVE = Kernel(_serve, (array_of(np.int64),), "helper threads")
_GATHER = Kernel(_gather, (_BOARD, *[array_of(np.uint8, 2)] * 2), "joining blocks", checked=True)


def gathered(board: Board, items: NDArray[np.uint8], count: int) -> NDArray[np.uint8]:
    """Join the items of the last job, whose blocks each wrote some from their first row on."""
    if board is _ALONE:
        return items[:count].copy()
    out = np.empty_like(items[:count])
    _GATHER.run_trusted(board, items, out)
    return out


def _help(serve: Callable[..., None], line: Board, bell: "queue.SimpleQueue[bool]") -> None:
    while bell.get():
        serve(line)


class _Crew:
    """The helpers of one thread. They end when it does."""

    def __init__(self, threads: int) -> None:
        self.board = np.zeros((threads, _WIDTH), np.int64) if threads > 1 else _ALONE
        self.board[:, _WEIGHT] = _EVEN
        self.bells: list[queue.SimpleQueue[bool]] = []
        for line in self.board[1:]:
            self.bells.append(queue.SimpleQueue())
            tools = _SERVE.run, line, self.bells[-1]
            threading.Thread(target=_help, args=tools, name="astrozoo", daemon=True).start()
            weakref.finalize(self, self.bells[-1].put, False)


_crews = threading.local()
if hasattr(os, "register_at_fork"):
    # A forked child inherits the crews, but not their threads.
    os.register_at_fork(after_in_child=lambda: vars(_crews).clear())


def board_for(threads: int) -> Board:
    """This thread's board for so many threads, but no more than cores, with its helpers woken."""
    if threads == 1:
        return _ALONE
    crews, name = vars(_crews), str(threads)
    if name not in crews:
        crews[name] = _Crew(min(threads, usable_cores()))
    crew: _Crew = crews[name]
    for bell in crew.bells:
        if bell.empty():
            bell.put(True)
    return crew.board
