"""Events as users get them, read from the rows of numbers that a playback writes."""

import functools
import hashlib
import re
import string
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.game import Game
from ..core.log import ACTOR, FACTS, KIND, SEAT, Facts, line_of
from ..core.log import Event as Event  # the pickles of release 0.2.0 name it here
from ..utils.text import seat_name
from .entries import NOBODY

Rows = NDArray[np.int64]
# Two kinds of row besides a game's own: a decision, and a line from a game that has no `Events`.
MOVE, _LINE = -1, -2
# The witnesses of a public event, as a set of seats.
EVERYONE = -1
_REMEMBERED = 2**15


class EventCodec:
    """Turns one game's events into rows, and rows into what an `Event` holds."""

    def __init__(self, game: Game) -> None:
        self._game, self.action_names = game, game.Actions.names()
        self._kinds = list(game.Events)
        # A row holds a hash of an undeclared line, which is kept here with its kind.
        self._lines: dict[int, tuple[str, str]] = {}
        self._read = functools.lru_cache(_REMEMBERED)(self._read_anew)

    def write(self, row: Rows, event: Any, facts: tuple[Any, ...]) -> None:
        """Fill in a row from what uncompiled rules gave to `announce`."""
        if isinstance(event, str):
            event, facts = _LINE, self._note_line(event, facts)
        numbers = np.hstack([int(event), *(np.asarray(fact, np.int64) for fact in facts)])
        row[KIND : KIND + len(numbers)] = numbers

    def _note_line(self, template: str, facts: tuple[Any, ...]) -> tuple[int, int]:
        """Store an undeclared line, and return its actor, the first seat named, and its key."""
        parts = list(string.Formatter().parse(template))
        text = line_of(self._game.WORDS, template, facts)
        # Its kind is made of the template's own words.
        kind = "_".join(re.findall(r"\w+", " ".join(part[0] for part in parts).lower())) or "line"
        fields = [(name, form) for _, name, form, _ in parts if name is not None]
        seats = (
            facts[int(name or place)]
            for place, (name, form) in enumerate(fields)
            if form == "seat" and (name or "0").isdigit()
        )
        digest = hashlib.sha256(f"{kind} {text}".encode(errors="replace")).digest()
        key = int.from_bytes(digest[:8], "little", signed=True)
        self._lines[key] = kind, text
        return next(seats, NOBODY), key

    def witnesses(self, rows: Rows) -> NDArray[np.int64]:
        """For each row, the set of seats that saw the event, or `EVERYONE` if it is public."""
        kinds = rows[:, KIND]
        seats = np.full(len(rows), EVERYONE)
        for kind, columns in self._witness_columns.items():
            if (chosen := np.flatnonzero(kinds == kind)).size:
                seats[chosen] = np.bitwise_or.reduce(1 << rows[chosen[:, None], columns], axis=1)
        return seats

    @functools.cached_property
    def _witness_columns(self) -> dict[int, list[Any]]:
        return {MOVE: [ACTOR]} | {
            int(kind): [ACTOR, *(kind.columns[n] for n, fact in kind.facts.items() if fact is SEAT)]
            for kind in self._kinds
            if kind.private
        }

    def is_of(self, kind: str, rows: Rows) -> NDArray[np.bool_]:
        """Which of some rows are events of a kind."""
        if not self._kinds:
            return np.array([name == kind for _, name, _, _ in self.read(rows)], np.bool_)
        numbers = {each.name.lower(): int(each) for each in self._kinds} | {"move": MOVE}
        chosen: NDArray[np.bool_] = rows[:, KIND] == numbers[kind]
        return chosen

    def read(self, rows: Rows) -> list[tuple[int | None, str, Facts, str]]:
        """The seat, kind, facts and text of each row."""
        numbers = np.ascontiguousarray(rows[:, KIND:])
        return list(map(self._read, numbers.view(f"V{8 * numbers.shape[1]}").ravel().tolist()))

    def _read_anew(self, numbers: bytes) -> tuple[int | None, str, Facts, str]:
        row = [0] * KIND + np.frombuffer(numbers, np.int64).tolist()
        seat = None if row[ACTOR] == NOBODY else row[ACTOR]
        if row[KIND] == _LINE:
            name, text = self._lines[row[FACTS]]
            return seat, name, Facts(), text
        if row[KIND] == MOVE:
            name = self.action_names[row[FACTS]]
            text = f"{seat_name(row[ACTOR])} chooses: {name}"
            return seat, "move", Facts(action=row[FACTS], name=name), text
        kind = self._kinds[row[KIND]]
        values = {name: row[column] for name, column in kind.columns.items()}
        facts = Facts({name: kind.facts[name].read(value) for name, value in values.items()})
        text = kind.words(self._game.WORDS, row[ACTOR], values.values())
        return seat, kind.name.lower(), facts, text
