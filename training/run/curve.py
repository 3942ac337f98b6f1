"""A run's evaluations, and the learning curve that they make."""

import contextlib
import io
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter
from pydantic import Field

from ...arena.report.stats import Tally, mean_of
from ...envs.utils.errors import FileInUseError
from ...envs.utils.files import unless_in_use, write_whole
from ...envs.utils.settings import Settings
from .folder import RunDir

_MAX_PANELS_PER_ROW = 3


class Result(Settings):
    """The result under one set of options, with its 95% interval.

    It is a win share or, where the win is not the whole reward and `par` is None, a mean score.
    """

    options: str
    par: float | None
    mean: float
    low: float
    high: float

    def __str__(self) -> str:
        form, unit = (".3f", "points") if self.par is None else (".1%", "of wins")
        return f"{self.mean:{form}} {unit} (95% interval {self.low:{form}} to {self.high:{form}})"


class Evaluation(Settings):
    """A point of the learning curve.

    `marks` has a result for each set of options, and `merit` is the one number over them that
    decides the best weights. `seconds` is the run's CPU time so far. Checkpoints store these names.
    """

    steps: int = Field(ge=0)
    stage: int = Field(ge=0)
    seconds: float = Field(ge=0)
    merit: float
    marks: tuple[Result, ...] = Field(min_length=1)


def curve_of(history: Sequence[Evaluation]) -> pd.DataFrame:
    """The learning curve, with a row for each evaluation and each set of options."""
    return pd.DataFrame(
        {"steps": each.steps, "stage": each.stage + 1, "seconds": round(each.seconds, 1), **result}
        for each in history
        for result in each.marks
    )


def mean_curve(runs: Sequence[Path]) -> pd.DataFrame:
    """The mean of runs that differ only in their seeds, with 95% intervals over the seeds.

    An expert's segments end with a game, so each curve is interpolated at the first one's steps.
    """
    curves = [pd.read_csv(_latest(RunDir(run).curve_data)) for run in runs]
    rows, seconds = np.empty((2, len(curves[0]), len(curves)))
    for options, first in curves[0].groupby("options"):
        for number, curve in enumerate(curves):
            own = curve[curve["options"] == options]
            rows[first.index, number] = np.interp(first["steps"], own["steps"], own["mean"])
            seconds[first.index, number] = np.interp(first["steps"], own["steps"], own["seconds"])
    estimates = [mean_of(Tally(row, np.ones(len(row)))) for row in rows]
    low, high = np.transpose([each.interval or (each.mean, each.mean) for each in estimates])
    return curves[0].assign(seconds=seconds.mean(1).round(1), mean=rows.mean(1), low=low, high=high)


def save_curve(run_dir: RunDir, curve: pd.DataFrame, title: str) -> None:
    """Write a folder's `curve.csv` and `curve.png`."""
    panels = list(curve.groupby("options", sort=False))
    across = min(len(panels), _MAX_PANELS_PER_ROW)
    down = -(-len(panels) // across)
    figure = Figure(figsize=(3.6 * across + 2.8, 2.8 * down + 0.9), layout="constrained")
    figure.suptitle(title, parse_math=False)
    for number, (name, rows) in enumerate(panels, start=1):
        axes = figure.add_subplot(down, across, number)
        draw_curve(axes, rows)
        axes.set_title(name, fontsize="medium", parse_math=False)
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    figures = curve.to_csv(index=False, float_format="%.6g")
    _write_or_set_aside(run_dir.curve_data, figures.encode())
    _write_or_set_aside(run_dir.curve, picture.getvalue())


def _write_or_set_aside(path: Path, data: bytes) -> None:
    """Write a file or, if a spreadsheet holds it open, a spare one beside it."""
    spare = _spare(path)
    try:
        write_whole(path, data, durable=True)
    except FileInUseError as error:
        with unless_in_use("Close it to see the latest figures."):
            write_whole(spare, data, durable=True)
            warnings.warn(
                f"{error} Until it is closed, {spare.name} is kept current.", stacklevel=2
            )
    else:
        with contextlib.suppress(OSError):
            spare.unlink()


def _spare(path: Path) -> Path:
    return path.with_suffix(f".new{path.suffix}")


def _latest(path: Path) -> Path:
    return max(filter(Path.exists, (_spare(path), path)), key=lambda each: each.stat().st_mtime)


def draw_curve(axes: Any, rows: pd.DataFrame) -> None:
    """Draw one curve with its interval, a dashed line at par and a dotted one between stages."""
    axes.plot(rows["steps"], rows["mean"], marker=".")
    axes.fill_between(rows["steps"], rows["low"], rows["high"], alpha=0.2, linewidth=0)
    for end in rows.groupby("stage")["steps"].max().iloc[:-1]:
        axes.axvline(end, color="grey", linestyle=":")
    par = rows["par"].iloc[0]
    if pd.notna(par):
        axes.axhline(par, color="grey", linestyle="--", label="par")
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.legend(loc="lower right", frameon=False)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.set_xlim(left=0)
    axes.set(xlabel="decisions", ylabel="win share" if pd.notna(par) else "mean score")
    axes.spines[["top", "right"]].set_visible(False)
