"""What a run shows of itself: its learning curve, and its progress in the terminal."""

import contextlib
import io
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter
from rich import progress as bars
from rich.console import Console
from stable_baselines3.common.callbacks import BaseCallback

from ...arena.report.stats import Tally, mean_of
from ...envs.utils.errors import FileInUseError
from ...envs.utils.files import unless_in_use, write_whole
from ..ppo.evaluation import Evaluation
from .folder import RunDir

_MAX_PANELS_PER_ROW = 3


def curve_of(history: Sequence[Evaluation]) -> pd.DataFrame:
    """The learning curve, with a row for each evaluation and each set of options."""
    return pd.DataFrame(
        {"steps": each.steps, "stage": each.stage + 1, "seconds": round(each.seconds, 1), **result}
        for each in history
        for result in each.marks
    )


def mean_curve(runs: Sequence[Path]) -> pd.DataFrame:
    """The mean of runs that differ only in their seeds, with 95% intervals over the seeds."""
    curves = [pd.read_csv(_latest(RunDir(run).curve_data)) for run in runs]
    rows = np.stack([curve["mean"] for curve in curves], axis=1)
    estimates = [mean_of(Tally(row, np.ones(len(row)))) for row in rows]
    low, high = np.transpose([each.interval or (each.mean, each.mean) for each in estimates])
    seconds = np.mean([curve["seconds"] for curve in curves], axis=0).round(1)
    return curves[0].assign(seconds=seconds, mean=rows.mean(axis=1), low=low, high=high)


def save_curve(run_dir: RunDir, curve: pd.DataFrame, title: str) -> None:
    """Write a folder's `curve.csv` and `curve.png`."""
    tables = list(curve.groupby("options", sort=False))
    across = min(len(tables), _MAX_PANELS_PER_ROW)
    down = -(-len(tables) // across)
    figure = Figure(figsize=(3.6 * across + 2.8, 2.8 * down + 0.9), layout="constrained")
    figure.suptitle(title, parse_math=False)
    for number, (name, rows) in enumerate(tables, start=1):
        axes = figure.add_subplot(down, across, number)
        draw_curve(axes, rows)
        axes.set_title(name, fontsize="medium", parse_math=False)
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    figures = curve.to_csv(index=False, float_format="%.6g")
    _write_or_set_aside(run_dir.curve_data, figures.encode())
    _write_or_set_aside(run_dir.curve, picture.getvalue())


def _write_or_set_aside(path: Path, data: bytes) -> None:
    """A spreadsheet that holds the file open must not end the run."""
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


class Progress:
    """Prints a line for each evaluation and, in a terminal, shows a bar.

    Args:
        shown: False silences it.
        prefix: Begins each line, for runs that share a terminal.
    """

    def __init__(self, shown: bool, prefix: str = "") -> None:
        self._prefix = prefix
        self._console = Console(stderr=True, quiet=not shown, markup=False, highlight=False)
        self._bar = bars.Progress(
            *bars.Progress.get_default_columns(),
            console=self._console,
            transient=True,
            # Runs that share a terminal cannot each keep a bar on its last line.
            disable=bool(prefix) or not (shown and self._console.is_terminal),
        )

    @contextlib.contextmanager
    def showing(self, done: int, total: int) -> Iterator[None]:
        """Show the bar, which starts at `done` of `total` steps. Other methods work inside this."""
        self._task, self._total = self._bar.add_task("", total=total, completed=done), total
        with contextlib.nullcontext() if self._bar.disable else self._bar:
            yield

    def describe(self, stage: str) -> None:
        """Name the stage beside the bar."""
        self._bar.update(self._task, description=stage)

    def advance(self, done: int) -> None:
        """Move the bar to so many steps."""
        self._bar.update(self._task, completed=done)

    def callback(self) -> BaseCallback:
        """A callback that moves the bar."""
        return _Advance(self)

    def report(self, evaluation: Evaluation, stage: str, is_best: bool) -> None:
        """Print an evaluation's line."""
        marks = evaluation.marks
        results = "; ".join(f"{each.options}: {each}" if marks[1:] else str(each) for each in marks)
        steps = f"{evaluation.steps:>{len(f'{self._total:,}')},} of {self._total:,} steps"
        line = f"{self._prefix}{steps}  {evaluation.seconds:4.0f} s  {stage}  {results}"
        self._console.print(line + ("  (best)" if is_best else ""), soft_wrap=True)


class _Advance(BaseCallback):
    def __init__(self, progress: Progress) -> None:
        super().__init__()
        self._progress = progress

    def _on_step(self) -> bool:
        self._progress.advance(self.num_timesteps)
        return True
