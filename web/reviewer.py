"""Has games reviewed in a process of their own, a stretch at a time, while a page asks for more.

A thread would not do: compiling the expert holds both the interpreter and Numba's one compiler.
"""

import threading
from collections import defaultdict
from concurrent.futures import BrokenExecutor, Future, wait
from dataclasses import dataclass, field
from typing import Any

from .. import envs
from ..arena import Replay
from ..arena.pools import LocalPool
from ..envs.utils.errors import AstrozooError
from .payloads import Json
from .review import Stretch, review

_STRETCH = 200  # steps
_PATIENCE_SECONDS = 0.5
_WORST = 5


class Reviewer:
    """The process that all of a site's reviews share. It starts when it is first needed."""

    def __init__(self) -> None:
        self._workers: LocalPool[Stretch, list[Any]] | None = None
        self._lock, self._closed = threading.Lock(), False

    def submit(self, stretch: Stretch) -> Future[list[Any]]:
        """Queue a stretch for `review`."""
        with self._lock:
            if self._closed:
                raise AstrozooError("The server is stopping.")
            self._workers = self._workers or LocalPool(review, 1)
            return self._workers.submit(stretch)

    def close(self) -> None:
        """End the process, whatever it is doing."""
        with self._lock:
            self._closed = True
            if self._workers:
                self._workers.close()


@dataclass
class _Pass:
    """One pass through a game: what was found in its first `steps`, and the stretch under way."""

    steps: int = 0
    found: list[Any] = field(default_factory=list)
    pending: Future[list[Any]] | None = None


class Review:
    """One game's review so far. A first pass finds the values, and one for a seat its mistakes."""

    def __init__(self, replay: Replay, reviewer: Reviewer) -> None:
        self._replay, self._reviewer, self._lock = replay, reviewer, threading.Lock()
        self._passes: defaultdict[int | None, _Pass] = defaultdict(_Pass)

    def advance(self, seat: int | None) -> Json:
        """Work on for a moment, and give all that is known. After a failure, a call tries again."""
        with self._lock:
            passes, failure = {each: self._passes[each] for each in (None, seat)}, None
            steps = len(self._replay)
            try:
                if unfinished := [each for each in passes if passes[each].steps < steps]:
                    self._continue(unfinished[0])
            except AstrozooError as error:
                failure = str(error)
            except BrokenExecutor:
                failure = "The expert's process has died. Reload the page to try again."
            mistakes = [] if seat is None else passes[seat].found
            return {
                "values": list(passes[None].found),
                "mistakes": sorted(mistakes, key=lambda mistake: -mistake["gain"])[:_WORST],
                "progress": sum(each.steps for each in passes.values()) / (steps * len(passes)),
                "failure": failure,
            }

    def _continue(self, seat: int | None) -> None:
        replay, this = self._replay, self._passes[seat]
        if replay.version != envs.spec(replay.game).version:
            raise AstrozooError("The expert knows only today's version of the rules.")
        steps = range(this.steps, len(replay))[:_STRETCH]
        job = this.pending = this.pending or self._reviewer.submit(Stretch.of(replay, steps, seat))
        if wait([job], _PATIENCE_SECONDS).done:
            this.pending = None
            this.found += job.result()
            this.steps = steps.stop
