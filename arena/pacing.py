"""Cuts the deals into chunks: large enough to be efficient, small enough to be saved often."""

import math
from collections import deque

from .plan import Plan
from .results import Chunk

_AIMED_SECONDS = 3.0
_PATIENT_SECONDS = 40.0
_CLEAR_GAIN = 0.7
_GROWTH = 4
_MOST_GAMES = 4096
_MOST_RECORDED_GAMES = 128
_MOST_COLLECTED_FEATURES = 2**14  # games times the size of an observation
_MOST_USERS_GAMES, _FEWEST_USERS_CHUNKS = 256, 32


class Pacer:
    """Chunks grow from one deal, unless `fixed` gives their size.

    With our agents their size follows the clock. A user's agent may have a generator of its own,
    so it gets the same chunks in every run.
    """

    def __init__(self, plan: Plan, todo: list[range], fixed: int | None, has_users: bool) -> None:
        self._todo, self._fixed, self._by_clock = deque(todo), fixed, not has_users
        games = _MOST_USERS_GAMES if has_users else _MOST_GAMES
        if plan.records:
            games = _MOST_RECORDED_GAMES
        if plan.schedule.kind == "collection":
            games = min(games, _MOST_COLLECTED_FEATURES // plan.terms.engine.observation_size)
        self._most = max(games // plan.schedule.games_per_deal, 1)
        if has_users:
            self._most = min(self._most, math.ceil(plan.deals / _FEWEST_USERS_CHUNKS))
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
