"""The result of the benchmark, as figures, tables, a plot and a line to quote."""

import dataclasses
import json
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import ConfigDict, TypeAdapter, ValidationError

from ...envs.utils.files import make_folder, reading, require_new, write_whole
from ...envs.utils.tables import TextTable, html_page
from ...envs.utils.text import printable_lines
from . import display, plots
from .stats import Interval

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMAT = 1
SCORECARD_FILES = ("benchmark.json", "benchmark.png")
_TITLES = {
    "visitor": "As a visitor: the agent's win share among each panel",
    "resident": "As the resident: each exploiter's win share against it",
}


@dataclass(frozen=True)
class ScenarioResult:
    """The result of one scenario of a suite.

    Attributes:
        name, rivals, games: The scenario, the rivals in it, and the games played.
        role: "visitor" if the agent held one seat, and "resident" if it held all but one.
        held_out: Whether its rivals are held out from training.
        par: The win share of each of a table of equal players.
        win_share, win_interval: Those of the lone seat: the agent's as a visitor, and else the
            exploiter's.
        truncated: The games that were cut off.
        illegal, errors, first_fault: The agent's illegal moves and errors, and the first of them.
    """

    name: str
    role: str
    rivals: list[str]
    held_out: bool
    games: int
    par: float
    win_share: float
    win_interval: Interval
    truncated: int
    illegal: int
    errors: int
    first_fault: str | None


class _Card(ABC):
    """What both kinds of scorecard can do."""

    __pydantic_config__ = ConfigDict(allow_inf_nan=False)

    def __repr__(self) -> str:
        return display.text_page(self._heading, self._tables(), [*self.faults, self.citation])

    def _repr_html_(self) -> str:
        return html_page(self._heading, self._tables(), [*self.faults, self.citation])

    def to_dict(self: Any) -> dict[str, Any]:
        """What `--json` prints."""
        figures = {key: each for key, each in dataclasses.asdict(self).items() if key != "reused"}
        return figures | {"citation": self.citation, "format": FORMAT}

    def save(self, folder: str | Path, *, overwrite: bool = False) -> None:
        """Write benchmark.json and benchmark.png into `folder`.

        If one of them is there, both are refused, unless `overwrite`.
        """
        figures, plot = paths = [make_folder(folder, "folder") / name for name in SCORECARD_FILES]
        require_new(paths, overwrite)
        write_whole(figures, json.dumps(self.to_dict(), indent=2).encode())
        write_whole(plot, plots.as_png(self.plot()))

    @property
    @abstractmethod
    def citation(self) -> str: ...

    @property
    @abstractmethod
    def faults(self) -> list[str]: ...

    @property
    @abstractmethod
    def _heading(self) -> str: ...

    @abstractmethod
    def plot(self) -> "Figure": ...

    @abstractmethod
    def _tables(self) -> list[TextTable]: ...


@dataclass(frozen=True, repr=False)
class Scorecard(_Card):
    """An agent's result on a suite. Shares are fractions, and intervals are 95%.

    Attributes:
        suite, game, agent, quick, seed, versions: What was run.
        score, score_interval: The agent's mean win share as a visitor.
        par: What an equal of its rivals would score.
        held_out_score, held_out_interval: The mean over the held-out panels alone.
        exploited, exploited_interval: The largest gain over par by an exploiter, so 0.1 is 10
            points. The largest of few games reads high, so a quick run shows only the interval.
        scenarios: A `ScenarioResult` for each scenario.
        reused: How many of the games were read from the folder `out`, and not played again.
    """

    suite: str
    game: str
    agent: str
    quick: bool
    seed: int
    par: float
    score: float
    score_interval: Interval
    held_out_score: float
    held_out_interval: Interval
    exploited: float
    exploited_interval: Interval
    scenarios: list[ScenarioResult]
    versions: dict[str, str]
    reused: int = dataclasses.field(default=0, compare=False)

    @property
    def games(self) -> int:
        """The number of games in all scenarios."""
        return sum(each.games for each in self.scenarios)

    @property
    def citation(self) -> str:
        """One sentence to quote in a paper."""
        low, high = (f"{100 * end:.1f}" for end in self.score_interval)
        gain = f"{100 * self.exploited:+.1f} points ({self._exploited_range})"
        return (
            f"On {self.suite}{' (quick)' * self.quick}, {self.agent} scores {self.score:.1%} "
            f"(95% CI {low} to {high}; par {self.par:.1%}) and is exploited by "
            f"{f'{self._exploited_range} points' if self.quick else gain}, over {self.games:,} "
            f"games{f', in {self._failures:,} of which it failed,' * bool(self._failures)} "
            f"with seed {self.seed} in astrozoo {self.versions['astrozoo']}."
        )

    @property
    def _exploited_range(self) -> str:
        return " to ".join(f"{100 * end:+.1f}" for end in self.exploited_interval)

    @property
    def _failures(self) -> int:
        return sum(each.illegal + each.errors for each in self.scenarios)

    @property
    def faults(self) -> list[str]:
        """What went wrong, if the agent ever raised or moved illegally."""
        return [
            f"{self.agent} failed {self._failures:,} times, first at {each.name}. "
            + printable_lines(each.first_fault)
            for each in self.scenarios
            if each.first_fault
        ][:1]

    def plot(self) -> "Figure":
        """Each scenario's win share with its interval, beside par."""
        figure = plots.new_figure(8, 5.5, self._heading)
        groups = [self._in_role(role) for role in _TITLES]
        panels = figure.subplots(2, sharex=True, height_ratios=list(map(len, groups)))
        for axes, title, results in zip(panels, _TITLES.values(), groups, strict=True):
            for row, each in enumerate(results):
                colour = "C1" if each.held_out else "C0"
                axes.plot([100 * end for end in each.win_interval], (row, row), "|-", color=colour)
                axes.plot(100 * each.win_share, row, "o", color=colour, markersize=4)
                axes.vlines(100 * each.par, row - 0.4, row + 0.4, "grey", "dotted")
            axes.set_yticks(range(len(results)), [each.name for each in results])
            axes.set(xlim=(-2, 102), ylim=(len(results) - 0.5, -0.5))
            axes.set_title(title, fontsize="medium")
            axes.grid(axis="x", alpha=0.3)
        panels[-1].set_xlabel("Win share, %, with 95% interval. Dotted is par; orange is held out.")
        return figure

    @property
    def _heading(self) -> str:
        size = f"{self.games:,} games{' (quick)' * self.quick}"
        return f"{self.agent} on {self.suite}: {size}, seed {self.seed}{display.reuse(self.reused)}"

    def _in_role(self, role: str) -> list[ScenarioResult]:
        return [each for each in self.scenarios if each.role == role]

    def _tables(self) -> list[TextTable]:
        header = ["rivals", "held out", "games", "par %", "win %", "truncated", "failed"]
        gain = display.share(self.exploited, self.exploited_interval, "+")
        summary = [
            ["score", display.share(self.score, self.score_interval)],
            ["on held-out panels", display.share(self.held_out_score, self.held_out_interval)],
            ["exploited", self._exploited_range if self.quick else gain],
        ]
        return [
            *(
                TextTable(title, header, list(map(_row, self._in_role(role))))
                for role, title in _TITLES.items()
            ),
            TextTable(f"In all (95% intervals; par is {self.par:.1%})", ["", "%"], summary),
        ]


def _row(result: ScenarioResult) -> list[str]:
    return [
        result.name,
        "yes" if result.held_out else "no",
        f"{result.games:,}",
        display.share(result.par, None),
        display.share(result.win_share, result.win_interval),
        f"{result.truncated:,}",
        f"{result.illegal + result.errors:,}",
    ]


@dataclass(frozen=True, repr=False)
class TaskScorecard(_Card):
    """An agent's result on a task, against `scripted`. Intervals are 95%.

    Attributes:
        task: The task's id, which holds its version.
        game, agent, quick, seed, games, versions: What was run.
        normalized, normalized_interval: The mean score, on the scale on which `random` has 0 and
            `scripted` 1. Both played the agent's deals, in its seats.
        mean_score, random_score, scripted_score: The three means, in the game's own unit.
        win_share, win_interval, par: The agent's win share, and that of an equal of its rivals.
            They are None in solitaire.
        truncated, illegal, errors, first_fault, reused: As in `ScenarioResult` and `Scorecard`.
    """

    task: str
    game: str
    agent: str
    quick: bool
    seed: int
    games: int
    normalized: float
    normalized_interval: Interval
    mean_score: float
    random_score: float
    scripted_score: float
    win_share: float | None
    win_interval: Interval | None
    par: float | None
    truncated: int
    illegal: int
    errors: int
    first_fault: str | None
    versions: dict[str, str]
    reused: int = dataclasses.field(default=0, compare=False)

    @property
    def citation(self) -> str:
        """One sentence to quote in a paper."""
        low, high = self.normalized_interval
        wins = (
            "" if self.win_share is None else f" and wins {self.win_share:.1%} (par {self.par:.1%})"
        )
        failures = self.illegal + self.errors
        return (
            f"On {self.task}{' (quick)' * self.quick}, {self.agent} has a normalized score of "
            f"{self.normalized:.2f} (95% CI {low:.2f} to {high:.2f}){wins}, over {self.games:,} "
            f"games{f', in {failures:,} of which it failed,' * bool(failures)} "
            f"with seed {self.seed} in astrozoo {self.versions['astrozoo']}."
        )

    @property
    def faults(self) -> list[str]:
        """What went wrong, if the agent ever raised or moved illegally."""
        count = f"{self.agent} failed {self.illegal + self.errors:,} times. "
        return [count + printable_lines(self.first_fault)] if self.first_fault else []

    def plot(self) -> "Figure":
        """The normalized score with its interval, between `random` and `scripted`."""
        figure = plots.new_figure(8, 2, self._heading)
        axes = figure.subplots()
        for place, name in enumerate(("random", "scripted")):
            axes.axvline(place, color="grey", linestyle="dotted")
            axes.annotate(name, (place, 0.6), (4, 0), textcoords="offset points", color="grey")
        axes.plot(self.normalized_interval, (0, 0), "|-", color="C0")
        axes.plot(self.normalized, 0, "o", color="C0")
        axes.set(ylim=(-1, 1), yticks=[], xlabel="Normalized score, with 95% interval")
        axes.margins(x=0.15)
        return figure

    @property
    def _heading(self) -> str:
        size = f"{self.games:,} games{' (quick)' * self.quick}"
        return f"{self.agent} on {self.task}: {size}, seed {self.seed}{display.reuse(self.reused)}"

    def _tables(self) -> list[TextTable]:
        low, high = self.normalized_interval
        rows = [
            ["normalized score", f"{self.normalized:.2f} [{low:.2f}, {high:.2f}]"],
            ["mean score", f"{self.mean_score:.2f}"],
            ["that of random", f"{self.random_score:.2f}"],
            ["that of scripted", f"{self.scripted_score:.2f}"],
        ]
        if self.win_share is not None:
            rows.append(
                [f"win % (par {self.par:.0%})", display.share(self.win_share, self.win_interval)]
            )
        return [TextTable("Against scripted (95% intervals)", ["", ""], rows)]


def read_scorecard(path: Path) -> Scorecard | TaskScorecard:
    """Read a benchmark.json."""
    with reading(path):
        saved = json.loads(path.read_text("utf-8-sig"))
        if saved["format"] != FORMAT:
            raise ValueError(
                f"it has the format {saved['format']}, and this astrozoo reads {FORMAT}"
            )
        try:
            if "task" in saved:
                return TypeAdapter(TaskScorecard).validate_python(saved)
            return TypeAdapter(Scorecard).validate_python(saved)
        except ValidationError as error:
            first = error.errors()[0]
            raise ValueError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
