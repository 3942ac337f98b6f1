"""The parts of the results' figures. They need no display, and leave pyplot's state alone."""

import io
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ...envs.utils.validation import Doubles
from .stats import Interval

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LONGEST_LABEL = 28
_MAX_NUMBERED = 12
_TALLEST = 40  # inches


def new_figure(width: float, height: float, title: str) -> "Figure":
    """An empty figure, with its size in inches."""
    from matplotlib.figure import Figure

    class NotebookFigure(Figure):
        """Shows as a cell's value even where pyplot was never imported."""

        def _repr_png_(self) -> bytes:
            return as_png(self)

    figure = NotebookFigure((width, min(height, _TALLEST)), dpi=110, layout="constrained")
    figure.suptitle(title, fontsize="medium", parse_math=False)
    return figure


def as_png(figure: "Figure") -> bytes:
    picture = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(picture, format="png")
    return picture.getvalue()


def draw_intervals(
    axes: Any,
    title: str,
    names: Sequence[str],
    figures: Sequence[tuple[Any, Interval | None]],
    marks: Sequence[float] = (),
    colours: Sequence[str] = (),
) -> None:
    """Draw a named row for each value and its interval, and a dotted line at each of `marks`."""
    for mark in marks:
        axes.axvline(mark, color="grey", linestyle="dotted")
    for row, (value, interval) in enumerate(figures):
        colour = colours[row] if colours else "C0"
        axes.plot(interval or (value, value), (row, row), "|-", color=colour)
        axes.plot(value, row, "o", color=colour, markersize=4)
    axes.set_yticks(range(len(names)), names, parse_math=False)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.set_title(title, fontsize="medium")
    axes.grid(axis="x", alpha=0.3)


def draw_shares(axes: Any, title: str, shares: Doubles, first: int, par: float) -> None:
    """Draw a grid of shares, blue above par and red below, with columns numbered from `first`."""
    from matplotlib.colors import TwoSlopeNorm

    norm = TwoSlopeNorm(par, 0, 1)
    axes.imshow(shares, cmap="RdBu", norm=norm, aspect="auto")
    axes.set_title(title, fontsize="medium")
    every = -(-shares.shape[1] // _MAX_NUMBERED)
    columns = range(0, shares.shape[1], every)
    axes.set_xticks(columns, [str(first + column) for column in columns])
    axes.tick_params(length=0)
    for (row, column), share in np.ndenumerate(shares):
        if every == 1 and not np.isnan(share):
            ink = "white" if abs(norm(share) - 0.5) > 0.3 else "black"
            axes.text(column, row, f"{100 * share:.0f}", ha="center", va="center", color=ink)


def short(label: str) -> str:
    """Cut a long name down to its end, since that is where paths differ."""
    return label if len(label) <= _LONGEST_LABEL else "…" + label[1 - _LONGEST_LABEL :]
