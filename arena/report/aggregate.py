"""Methods compared over benchmarks and seeds, as figures, tables and a plot."""

import itertools
import math
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...envs.utils.errors import AstrozooError
from ...envs.utils.files import make_folder, new_file, require_new, write_whole
from ...envs.utils.tables import TextTable
from ...envs.utils.text import as_cell, counted, suggestion
from ...envs.utils.validation import Doubles
from . import display, plots
from .runs import chance_of_improvement, interquartile_mean
from .stats import Estimate, Tally, mean_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FILES = ("aggregate.tex", "aggregate.csv", "aggregate.png")
_SCALE = "random is 0 and scripted is 1"
_LATEX = {each: f"\\{each}" for each in "#$%&_{}"} | {each: f"{{{each}}}" for each in "[]*"}
_LATEX |= {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
}


class Run(NamedTuple):
    """One scorecard's normalized score, and whether its agent ever failed."""

    method: str
    benchmark: str
    seed: int
    score: float
    failed: bool


class Aggregate(display.Tabulated):
    """Methods compared on normalized scores. Made by `aggregate`, it prints as a table.

    Intervals are 95%, over runs. A mean has none where a benchmark has only one run.

    Attributes:
        methods, benchmarks: The names of the methods, and of the suites and tasks.
        runs: For each scorecard, its `method`, `benchmark`, `seed`, normalized `score`, and whether
            its agent ever `failed`. `pandas.DataFrame` takes this list.
        quick: Whether the runs were quick ones.
    """

    def __init__(self, runs: list[Run], quick: bool) -> None:
        self.runs, self.quick = runs, quick
        self.methods = list(dict.fromkeys(run.method for run in runs))
        self.benchmarks = sorted({run.benchmark for run in runs})

    def iqm(self, method: str) -> Estimate:
        """A method's interquartile mean: the mean of the middle half of all its runs' scores."""
        return interquartile_mean(self._scores(method))

    def improvement(self, method: str, over: str) -> Estimate:
        """The probability that a run of `method` beats a run of `over`, on a random benchmark."""
        return chance_of_improvement(self._scores(method), self._scores(over))

    def table(self) -> Any:
        """All figures as a pandas frame, with a row for each method and measure.

        Its columns are `method`, `measure`, `value`, `low` and `high`. A measure is a benchmark,
        for the mean of its runs, or "IQM", or "P(beats OTHER)".
        """
        import pandas

        rows = [
            (method, measure, found.mean, *(found.interval or (math.nan, math.nan)))
            for method in self.methods
            for measure, found in self._measures(method).items()
        ]
        return pandas.DataFrame(rows, columns=["method", "measure", "value", "low", "high"])

    def to_csv(self, path: str | Path | None = None, *, overwrite: bool = False) -> str:
        """Return `table()` as CSV, and write it to `path` if one is given."""
        table = self.table()
        table[["method", "measure"]] = table[["method", "measure"]].map(as_cell)
        return _written(table.to_csv(index=False, lineterminator="\n"), path, overwrite)

    def to_latex(self, path: str | Path | None = None, *, overwrite: bool = False) -> str:
        """Return a `tabular` for the booktabs package, and write it to `path` if one is given."""
        title, (table,), notes = self._page()
        header = " & ".join(map(_as_latex, table.header))
        rows = [
            " & ".join([_as_latex(name), *(re.sub(r"-(?=\d)", "$-$", cell) for cell in cells)])
            + r" \\"
            for name, *cells in table.rows
        ]
        rows.insert(len(self.benchmarks), r"\midrule")
        lines = [
            *(f"% {line}" for line in (title, table.title, *notes)),
            rf"\begin{{tabular}}{{l{'r' * len(self.methods)}}}",
            *(r"\toprule", rf"{header} \\", r"\midrule", *rows, r"\bottomrule", r"\end{tabular}"),
        ]
        return _written("\n".join(lines) + "\n", path, overwrite)

    def plot(self) -> "Figure":
        """Each method's interquartile mean and runs, and each pair's chance of improvement."""
        means = {method: self.iqm(method) for method in self.methods}
        ranked = sorted(means, key=lambda method: -means[method].mean)
        pairs = list(itertools.combinations(ranked, 2))
        heights = [0.9 + 0.3 * len(rows) for rows in (ranked, pairs) if rows]
        figure = plots.new_figure(8, 0.5 + sum(heights), self._heading)
        grid = figure.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0]
        for row, method in enumerate(ranked):
            scores = np.concatenate(self._scores(method))
            grid[0].plot(scores, np.full(len(scores), row + 0.25), ".", color="grey", alpha=0.5)
        title, names = f"IQM with 95% interval, and each run; {_SCALE}", [*map(plots.short, ranked)]
        plots.draw_intervals(grid[0], title, names, [means[each] for each in ranked], (0, 1))
        if pairs:
            names = [f"{plots.short(a)} over {plots.short(b)}" for a, b in pairs]
            title = "Probability of improvement, with 95% interval"
            chances = [self.improvement(*pair) for pair in pairs]
            plots.draw_intervals(grid[1], title, names, chances, [0.5])
            grid[1].set_xlim(-0.02, 1.02)
        return figure

    def save(self, folder: str | Path, *, overwrite: bool = False) -> None:
        """Write aggregate.tex, aggregate.csv and aggregate.png into `folder`.

        If one of them is there, all are refused, unless `overwrite`.
        """
        latex, csv, plot = paths = [make_folder(folder, "folder") / name for name in _FILES]
        require_new(paths, overwrite)
        self.to_latex(latex, overwrite=True)
        self.to_csv(csv, overwrite=True)
        write_whole(plot, plots.as_png(self.plot()))

    def _scores(self, method: str) -> list[Doubles]:
        if method not in self.methods:
            raise AstrozooError(f"Unknown method {method!r}. {suggestion(method, self.methods)}")
        own = [run for run in self.runs if run.method == method]
        return [np.sort([r.score for r in own if r.benchmark == name]) for name in self.benchmarks]

    def _measures(self, method: str) -> dict[str, Estimate]:
        means = (mean_of(Tally(each, np.ones(len(each)))) for each in self._scores(method))
        others = (other for other in self.methods if other != method)
        return {
            **dict(zip(self.benchmarks, means, strict=True)),
            "IQM": self.iqm(method),
            **{f"P(beats {other})": self.improvement(method, other) for other in others},
        }

    @property
    def _heading(self) -> str:
        return (
            f"{counted(len(self.methods), 'method')} on "
            f"{counted(len(self.benchmarks), 'benchmark')}: "
            f"{counted(len(self.runs), 'quick run' if self.quick else 'run')}"
        )

    def _page(self) -> display.Page:
        columns = [self._measures(method) for method in self.methods]
        beats = [f"P(beats {method})" for method in self.methods if len(self.methods) > 1]
        rows = [
            [name, *(display.figure(*own[name], "z.2f") if name in own else "-" for own in columns)]
            for name in (*self.benchmarks, "IQM", *beats)
        ]
        counts = [sorted(set(map(len, self._scores(method)))) for method in self.methods]
        rows.append(["runs on each", *(" or ".join(map(str, each)) for each in counts)])
        title = f"Normalized scores ({_SCALE}; 95% intervals over runs)"
        notes = [
            f"{method} failed in some games of {counted(failed, 'run')}."
            for method in self.methods
            if (failed := sum(run.failed for run in self.runs if run.method == method))
        ]
        return self._heading, [TextTable(title, ["", *self.methods], rows)], notes


def _as_latex(text: str) -> str:
    """Escape a text so that LaTeX prints it as it is. Two hyphens would become a dash."""
    return re.sub("-(?=-)", "-{}", text.translate(str.maketrans(_LATEX)))


def _written(text: str, path: str | Path | None, overwrite: bool) -> str:
    if path is not None:
        write_whole(new_file(path, overwrite), text.encode())
    return text
