"""What the checks need to know of a game, and what a check is."""

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from .. import envs
from ..envs.core import Game
from ..envs.core.records import States
from ..envs.engine import find_game
from .play import positions

Options = dict[str, Any]
Scramble = Callable[[Any, int, np.random.Generator], None]


class InconclusiveError(Exception):
    """A check found no fault, but had too little to look at. The message says what was missing."""


@dataclass(frozen=True)
class Case:
    """A game under test. `check_game` describes the fields."""

    game: str
    quick: Mapping[str, Any] = field(default_factory=dict)
    variants: Sequence[Mapping[str, Any]] = ()
    scramble: Scramble | None = None
    tallies: Sequence[str] = ()
    derived: Sequence[str] = ()
    golden: Path | None = None

    @property
    def rules(self) -> Game:
        return find_game(self.game)

    @property
    def spec(self) -> envs.GameSpec:
        return envs.spec(self.game)

    @property
    def option_sets(self) -> list[Options]:
        """The options of every player count and every variant."""
        counts = [{"players": players} for players in self.spec.player_counts]
        return [*counts, *map(dict, self.variants)]

    def short(self, **options: Any) -> Options:
        """These options, on top of those that keep games short."""
        return {**self.quick, **options}

    def per_phase(self, least: int) -> int:
        """How many positions to take from each phase: more in a game that has few phases."""
        return max(least, 8 * least // len(self.spec.Phase))

    @functools.cached_property
    def samples(self) -> States:
        """Positions from every phase of short games."""
        return positions(self.game, self.per_phase(3), **self.short())

    def scrambled(
        self, states: States, seat: int, rng: np.random.Generator, options: Options
    ) -> States:
        """Other states that the seat cannot tell from these, which were played under `options`."""
        if self.scramble is None:
            batch = envs.make_batch(self.game, len(states), **options)
            batch.load(states)
            return batch.resample(seat, seed=int(rng.integers(2**40)))
        twins = states.copy()
        for row in range(len(twins)):
            self.scramble(self.rules.State.over(twins, row), seat, rng)
        twins["seed"], twins["episode"] = rng.integers(2**40, size=(2, len(twins)))
        noise = rng.bytes(len(twins) * twins["luck"].dtype.itemsize)
        twins["luck"] = np.frombuffer(noise, twins["luck"].dtype)
        return twins


@dataclass(frozen=True)
class Check:
    """One property of a game. The docstring of `function` states it."""

    function: Callable[..., None]
    each_option_set: bool
    applies_to: Callable[[Case], bool]

    @property
    def group(self) -> str:
        return self.function.__module__.rpartition(".")[2]

    @property
    def name(self) -> str:
        return f"{self.group}.{self.function.__name__}"

    @property
    def claim(self) -> str:
        return " ".join((inspect.getdoc(self.function) or "").split())

    def option_sets(self, case: Case) -> list[Options]:
        """The options to run it under; none if the game lacks what it looks at."""
        if not self.applies_to(case):
            return []
        return case.option_sets if self.each_option_set else [{}]

    def run(self, case: Case, chosen: Options) -> None:
        self.function(case, case.short(**chosen))


CHECKS: list[Check] = []
CheckFunction = Callable[[Case, Options], None]


def check(
    each_option_set: bool = False, applies_to: Callable[[Case], bool] = lambda case: True
) -> Callable[[CheckFunction], CheckFunction]:
    """Add a function of a case and options to `CHECKS`, to run once or for each option set."""

    def add(function: CheckFunction) -> CheckFunction:
        CHECKS.append(Check(function, each_option_set, applies_to))
        return function

    return add
