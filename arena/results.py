"""The raw results of games: of one chunk of deals, and of a whole run."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..envs.core.records import States
from ..envs.utils.validation import Doubles
from .config import MatchConfig

# What is counted for each entrant: two kinds of error, and what a text agent has used.
FAILURE_COUNTS = ("timeouts", "crashes")
TEXT_COUNTS = ("calls", "prompt_characters", "reply_characters", "retries", "unreadable")
COUNTS = FAILURE_COUNTS + TEXT_COUNTS
# By an entrant's position and one of those names.
Counts = Counter[tuple[int, str]]


def result_dtype(players: int) -> np.dtype[np.void]:
    """One game's result. `winners` and `raised` have a bit for each seat."""
    return np.dtype(
        [
            ("scores", "<i4", (players,)),
            ("moves", "<i4", (players,)),
            ("winners", "u1"),
            ("raised", "u1"),
            ("offender", "i1"),
            ("illegal", "?"),
            ("truncated", "?"),
        ]
    )


def by_seat(bits: NDArray[Any], players: int) -> NDArray[np.uint8]:
    """[games, players], from a set of seats for each game."""
    return np.unpackbits(bits[:, None], axis=1, count=players, bitorder="little")


class Fault(NamedTuple):
    """An agent's failure in one game. `kind` is "illegal", or "error" with a traceback."""

    game: int
    entrant: int
    kind: str
    text: str


def first_faults(faults: list[Fault]) -> list[Fault]:
    """Each entrant's earliest fault of each kind."""
    latest_first = sorted(faults, reverse=True)
    return sorted({(fault.entrant, fault.kind): fault for fault in latest_first}.values())


@dataclass
class Chunk:
    """Some deals, played. `seconds` is each entrant's time to move, `elapsed` the whole."""

    deals: range
    games: States
    seconds: Doubles
    faults: list[Fault] = field(default_factory=list)
    counts: Counts = field(default_factory=Counter)
    elapsed: float = 0.0
    replays: dict[int, bytes] = field(default_factory=dict)  # by the game's number
    decisions: dict[str, NDArray[Any]] = field(default_factory=dict)
    moves: bytes = b""  # from `pack_moves`, unless compiled bots held all seats


class Results:
    """A run's results so far, in the order of its games however they arrive."""

    def __init__(self, config: MatchConfig) -> None:
        self._schedule = config.schedule
        self.games: States = np.zeros(config.games, result_dtype(config.schedule.players))
        self.done = np.zeros(config.deals, np.bool_)
        self.seconds = np.zeros(len(config.entrants))
        self.faults: list[Fault] = []
        self.counts: Counts = Counter()
        self.moves: dict[range, bytes] = {}
        self.count = 0

    def add(self, chunk: Chunk) -> None:
        self.games[self._schedule.games(chunk.deals)] = chunk.games
        self.done[chunk.deals.start : chunk.deals.stop] = True
        self.count += len(chunk.games)
        self.seconds += chunk.seconds
        if chunk.moves:
            self.moves[chunk.deals] = chunk.moves
        self.counts += chunk.counts
        self.faults = first_faults(self.faults + chunk.faults)


def stretches(flags: NDArray[np.bool_]) -> list[range]:
    """The unbroken runs of true flags."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return [range(*pair) for pair in edges.reshape(-1, 2).tolist()]
