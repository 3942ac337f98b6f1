"""The result of the benchmark, as figures, tables, a plot and a line to quote."""

import dataclasses
import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import ConfigDict, TypeAdapter, ValidationError

from ...envs.utils.files import make_folder, reading, require_new, write_whole
from ...envs.utils.tables import TextTable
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


class _Card(display.Tabulated):
    """What both kinds of scorecard share.

    Each has its `_subject`, the `_claim` in its citation, its `_failures`, `_tables` and `plot`.
    """

    __pydantic_config__ = ConfigDict(allow_inf_nan=False)

    @property
    def citation(self: Any) -> str:
        """One sentence to quote in a paper."""
        failed = f", in {self._failures:,} of which it failed," * bool(self._failures)
        return (
            f"On {self._subject}{' (quick)' * self.quick}, {self.agent} {self._claim}, over "
            f"{self.games:,} games{failed} with seed {self.seed} in astrozoo "
            f"{self.versions['astrozoo']}."
        )

    def to_dict(self: Any) -> dict[str, Any]:
        """What `--json` prints."""
        figures = {key: each for key, each in dataclasses.asdict(self).items() if key != "reused"}
        return figures | {"citation": self.citation, "format": FORMAT}

    def save(self: Any, folder: str | Path, *, overwrite: bool = False) -> None:
        """Write benchmark.json and benchmark.png into `folder`.

        If one of them is there, both are refused, unless `overwrite`.
        """
        figures, plot = paths = [make_folder(folder, "folder") / name for name in SCORECARD_FILES]
        require_new(paths, overwrite)
        write_whole(figures, json.dumps(self.to_dict(), indent=2).encode())
        write_whole(plot, plots.as_png(self.plot()))

    @property
    def _heading(self: Any) -> str:
        size = f"{self.games:,} games{' (quick)' * self.quick}, seed {self.seed}"
        return f"{self.agent} on {self._subject}: {size}{display.reuse(self.reused)}"

    def _page(self: Any) -> display.Page:
        return self._heading, self._tables(), [*self.faults, self.citation]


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
    def _subject(self) -> str:
        return self.suite

    @property
    def _claim(self) -> str:
        low, high = (f"{100 * end:.1f}" for end in self.score_interval)
        gain = f"{100 * self.exploited:+.1f} points ({self._exploited_range})"
        return (
            f"scores {self.score:.1%} (95% CI {low} to {high}; par {self.par:.1%}) and is "
            f"exploited by {f'{self._exploited_range} points' if self.quick else gain}"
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
            shares = [(each.win_share, each.win_interval) for each in results]
            colours = ["C1" if each.held_out else "C0" for each in results]
            plots.draw_intervals(axes, title, [each.name for each in results], shares, (), colours)
            for row, each in enumerate(results):
                axes.vlines(each.par, row - 0.4, row + 0.4, "grey", "dotted")
        panels[-1].set_xlim(-0.02, 1.02)
        panels[-1].xaxis.set_major_formatter("{x:.0%}")
        panels[-1].set_xlabel("Win share, with 95% interval. Dotted is par; orange is held out.")
        return figure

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
    def _subject(self) -> str:
        return self.task

    @property
    def _claim(self) -> str:
        low, high = self.normalized_interval
        claim = f"has a normalized score of {self.normalized:.2f} (95% CI {low:.2f} to {high:.2f})"
        if self.win_share is None:
            return claim
        return f"{claim} and wins {self.win_share:.1%} (par {self.par:.1%})"

    @property
    def _failures(self) -> int:
        return self.illegal + self.errors

    @property
    def faults(self) -> list[str]:
        """What went wrong, if the agent ever raised or moved illegally."""
        count = f"{self.agent} failed {self._failures:,} times. "
        return [count + printable_lines(self.first_fault)] if self.first_fault else []

    def plot(self) -> "Figure":
        """The normalized score with its interval, between `random` and `scripted`."""
        figure = plots.new_figure(8, 2, self._heading)
        title = "Normalized score, with 95% interval; random is 0 and scripted is 1"
        score = self.normalized, self.normalized_interval
        plots.draw_intervals(figure.subplots(), title, [plots.short(self.agent)], [score], (0, 1))
        return figure

    def _tables(self) -> list[TextTable]:
        rows = [
            ["normalized score", display.figure(self.normalized, self.normalized_interval, ".2f")],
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
