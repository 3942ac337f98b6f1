"""A report as one figure. It needs no display, and leaves pyplot's state alone."""

import io
import warnings
from typing import TYPE_CHECKING, Any

import numpy as np

from ...envs.utils.validation import Doubles
from .display import heading, ranking
from .stats import Standing, Summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LONGEST_LABEL = 28
_MAX_NUMBERED = 12
TALLEST = 40  # inches


def new_figure(width: float, height: float, title: str) -> "Figure":
    """An empty figure, with its size in inches."""
    from matplotlib.figure import Figure

    class NotebookFigure(Figure):
        """Shows as a cell's value even where pyplot was never imported."""

        def _repr_png_(self) -> bytes:
            return as_png(self)

    figure = NotebookFigure((width, height), dpi=110, layout="constrained")
    figure.suptitle(title, fontsize="medium", parse_math=False)
    return figure


def as_figure(report: Summary) -> "Figure":
    order = ranking(report)
    agents = [report.agents[index] for index in order]
    panels = 1 + (len(agents) > 1) + (report.players > 1)
    height = min(1.9 + 0.42 * len(agents), TALLEST)
    figure = new_figure(2.5 + 3.6 * panels, height, heading(report))
    first, *others = figure.subplots(1, panels, sharey=True, squeeze=False)[0]
    _intervals(first, report, agents)
    ranks = [str(rank) for rank in range(1, len(agents) + 1)]
    if len(agents) > 1:
        matrix = report.win_matrix[order][:, order]
        _shares(others[0], "Wins against each agent, %", matrix, ranks, 0.5)
    if report.players > 1:
        shares, seats = np.array([a.by_seat for a in agents]), list(map(str, range(report.players)))
        _shares(others[-1], "Win share in each seat, %", shares, seats, 1 / report.players)
    labels = [f"{rank}. {short(agent.label)}" for rank, agent in zip(ranks, agents, strict=True)]
    first.set_yticks(range(len(agents)), labels, parse_math=False)
    first.set_ylim(len(agents) - 0.5, -0.5)
    return figure


def as_png(figure: "Figure") -> bytes:
    picture = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(picture, format="png")
    return picture.getvalue()


def _intervals(axes: Any, report: Summary, agents: list[Standing]) -> None:
    if report.kind == "tournament":
        title, figures = "Rating", [(a.rating, a.rating_interval) for a in agents]
    elif report.players > 1:
        title, figures = "Win share", [(a.win_share, a.win_interval) for a in agents]
        axes.axvline(1 / report.players, color="grey", linestyle=":")
    else:
        title, figures = "Mean score", [(a.mean_score, a.score_interval) for a in agents]
    for row, (value, interval) in enumerate(figures):
        axes.plot(interval or (value, value), (row, row), "|-", color="C0")
        axes.plot(value, row, "o", color="C0", markersize=4)
        if interval and (bound := agents[row].rating_bound):
            open_end = (interval[0], row, "<") if bound == "upper" else (interval[1], row, ">")
            axes.plot(*open_end, color="C0", markersize=9)
    axes.set_title(f"{title}, with 95% interval", fontsize="medium")
    axes.grid(axis="x", alpha=0.3)


def _shares(axes: Any, title: str, shares: Doubles, columns: list[str], par: float) -> None:
    """Draw a grid of shares, blue above par and red below."""
    from matplotlib.colors import TwoSlopeNorm

    norm = TwoSlopeNorm(par, 0, 1)
    axes.imshow(shares, cmap="RdBu", norm=norm, aspect="auto")
    axes.set_title(title, fontsize="medium")
    every = -(-len(columns) // _MAX_NUMBERED)
    axes.set_xticks(range(len(columns))[::every], columns[::every])
    axes.tick_params(length=0)
    for (row, column), share in np.ndenumerate(shares):
        if every == 1 and not np.isnan(share):
            ink = "white" if abs(norm(share) - 0.5) > 0.3 else "black"
            axes.text(column, row, f"{100 * share:.0f}", ha="center", va="center", color=ink)


def short(label: str) -> str:
    """Cut a long name down to its end, since that is where paths differ."""
    return label if len(label) <= _LONGEST_LABEL else "…" + label[1 - _LONGEST_LABEL :]
