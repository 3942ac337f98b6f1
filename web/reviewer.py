"""Has games reviewed in a process of their own, a job at a time, while a page asks for more.

A thread would not do: compiling the expert holds both the interpreter and Numba's one compiler.
"""

import threading
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import suppress
from typing import Any

from .. import envs
from ..arena import Replay
from ..arena.pools import LocalPool
from ..envs.utils.errors import AstrozooError
from .payloads import Json
from .review import Findings, Job, find_mistakes, find_values

_PATIENCE_SECONDS = 0.5
# The process that all of a site's reviews share.
Reviewer = LocalPool[Job, Any]


class _Pass:
    """One pass through a game: for a seat's mistakes, or with None for all seats' values."""

    def __init__(self, replay: Replay, seat: int | None) -> None:
        self.findings = found = Findings()
        self._jobs = (
            find_values(replay, found) if seat is None else find_mistakes(replay, seat, found)
        )
        self._pending: Future[Any] | None = None

    def work(self, reviewer: Reviewer) -> None:
        """Wait a moment for the job under way, and start the next if it is done."""
        if not self._pending or wait([self._pending], _PATIENCE_SECONDS).done:
            with suppress(StopIteration):
                job = self._jobs.send(self._pending.result() if self._pending else None)
                self._pending = reviewer.submit(job)


class Review:
    """One game's review so far. A first pass finds the values, and one for a seat its mistakes."""

    def __init__(self, replay: Replay, reviewer: Reviewer) -> None:
        self._replay, self._reviewer, self._lock = replay, reviewer, threading.Lock()
        self._passes: dict[int | None, _Pass] = {}

    def advance(self, seat: int | None) -> Json:
        """Work on for a moment, and give all that is known. After a failure, a call tries again."""
        with self._lock:
            findings = {
                each: self._passes.setdefault(each, _Pass(self._replay, each)).findings
                for each in (None, seat)
            }
            unfinished = [each for each in findings if findings[each].progress < 1]
            failure = self._work(unfinished[0]) if unfinished else None
            return {
                "values": list(findings[None].found),
                "mistakes": [] if seat is None else findings[seat].found,
                "progress": sum(each.progress for each in findings.values()) / len(findings),
                "failure": failure,
            }

    def _work(self, seat: int | None) -> str | None:
        """Go on with a pass. If it fails, drop it and say why."""
        if self._replay.version != envs.spec(self._replay.game).version:
            return "The expert knows only today's version of the rules."
        this = self._passes.pop(seat)
        try:
            this.work(self._reviewer)
        except AstrozooError as error:
            return str(error)
        except BrokenExecutor:
            return "The expert's process has died. Reload the page to try again."
        self._passes[seat] = this
        return None
