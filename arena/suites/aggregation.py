"""Puts scorecards of several games, tasks, seeds and methods on one scale."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ...agents.kit import suite_of
from ...envs.utils.errors import AstrozooError
from ...envs.utils.files import as_path
from ...envs.utils.text import listing, printable
from ..report import SCORECARD_FILES, Aggregate, Run, Scorecard, TaskScorecard, read_scorecard

Card = Scorecard | TaskScorecard


def aggregate(cards: Any) -> Aggregate:
    """Sum up scorecards over games, tasks and seeds, and compare the methods that they are of.

    Each scorecard is one run, and its score is put on the scale on which `random` has 0 and
    `scripted` 1. All methods need the same suites and tasks, each in one version, and either all
    runs are quick or none is.

    Args:
        cards: A dict with each method's scorecards, or a list in which a scorecard's `agent` names
            its method. A scorecard is what `benchmark` returns, or its benchmark.json. A folder
            stands for all such files at any depth in it.

    Returns:
        Each method's interquartile mean, and its chance to beat each other method.
    """
    groups = cards.items() if isinstance(cards, Mapping) else [(None, cards)]
    found: dict[object, tuple[str, Card]] = {}
    for method, given in groups:
        before = len(found)
        for source in _sources(given):
            card = read_scorecard(source) if isinstance(source, Path) else source
            if (key := source if isinstance(source, Path) else id(source)) in found:
                name = source if isinstance(source, Path) else f"A scorecard of {card.agent}"
                raise AstrozooError(f"{name} is given twice, but it is only one run.")
            found[key] = printable(card.agent if method is None else str(method)), card
        if len(found) == before and method is not None:
            raise AstrozooError(f"There are no scorecards for {method!r}.")
    if not found:
        raise AstrozooError("There are no scorecards to aggregate.")
    _require_comparable(list(found.values()))
    runs = [
        Run(method, _benchmark(card), card.seed, _normalized(card), bool(card.faults))
        for method, card in found.values()
    ]
    return Aggregate(runs, quick=any(card.quick for _, card in found.values()))


def _sources(given: Any) -> Iterator[Card | Path]:
    if isinstance(given, Card):
        yield given
    elif isinstance(given, str | os.PathLike):
        path, name = as_path(given, "A scorecard's folder"), SCORECARD_FILES[0]
        if not (files := [path] if path.is_file() else sorted(path.rglob(name))):
            raise AstrozooError(f"There is no {name} in {path}.")
        yield from (file.resolve() for file in files)
    elif isinstance(given, Iterable) and not isinstance(given, Mapping):
        for each in given:
            yield from _sources(each)
    else:
        raise AstrozooError(f"Give scorecards or their folders, not a {type(given).__name__}.")


def _benchmark(card: Card) -> str:
    """Name a scorecard's suite or task, with its version."""
    return printable(card.suite if isinstance(card, Scorecard) else card.task.split("/")[-1])


def _require_comparable(cards: list[tuple[str, Card]]) -> None:
    runs = {card.quick: f"{method} on {_benchmark(card)}" for method, card in cards}
    if len(runs) > 1:
        raise AstrozooError(
            f"Quick and full runs cannot be mixed: a run of {runs[True]} is quick, and one of "
            f"{runs[False]} is full."
        )
    played: dict[str, set[str]] = defaultdict(set)
    for method, card in cards:
        played[method].add(_benchmark(card))
    every, versions = set[str]().union(*played.values()), dict[str, str]()
    for name in sorted(every):
        if (other := versions.setdefault(name.rpartition("-v")[0], name)) != name:
            raise AstrozooError(f"Two versions cannot be mixed: {other} and {name}.")
    for method, names in played.items():
        if names != every:
            raise AstrozooError(
                f"All methods need the same suites and tasks, but {method} has no run on "
                f"{listing(sorted(every - names))}."
            )


def _normalized(card: Card) -> float:
    if isinstance(card, TaskScorecard):
        return card.normalized
    if (suite := suite_of(card.game)).name != card.suite:
        raise AstrozooError(f"This astrozoo has the scale of {suite.name}, not {_benchmark(card)}.")
    low, high = suite.anchors
    return (card.score - low) / (high - low)
