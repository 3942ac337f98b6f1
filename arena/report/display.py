"""Results as tables, for a terminal or a notebook, and the figures in their cells."""

import io
import math
from abc import ABC, abstractmethod

from ...envs.utils.tables import TextTable, html_page
from .stats import Interval

_WIDEST = 10_000  # a terminal wraps a long line, which is better than a figure cut short
Page = tuple[str, list[TextTable], list[str]]


class Tabulated(ABC):
    """A result that prints as tables."""

    @abstractmethod
    def _page(self) -> Page:
        """Its heading, its tables and the notes below them."""

    def _repr_html_(self) -> str:
        return html_page(*self._page())

    def __repr__(self) -> str:
        from rich.console import Console
        from rich.table import Table

        page, (title, tables, notes) = io.StringIO(), self._page()
        console = Console(
            file=page,
            width=_WIDEST,
            markup=False,
            emoji=False,
            color_system=None,
            force_jupyter=False,
        )
        console.print(title)
        for table in tables:
            grid = Table(*table.header, box=None, pad_edge=False)
            for column in grid.columns[1:]:
                column.justify = "right"
            for row in table.rows:
                grid.add_row(*row)
            console.print(f"\n{table.title}", grid)
        return "\n\n".join([page.getvalue().rstrip(), *notes])


def reuse(games: int) -> str:
    """The end of a heading, if some games were read from a folder."""
    return f", {games:,} reused" if games else ""


def figure(value: float, interval: Interval | None, style: str) -> str:
    """A number and its interval, in a format such as ".2f"."""
    bounds = f" [{interval[0]:{style}}, {interval[1]:{style}}]" if interval else ""
    return f"{value:{style}}{bounds}"


def share(value: float, interval: Interval | None, sign: str = "") -> str:
    """A share and its interval in percentage points, as in "25.0 [20.1, 30.6]"."""
    return figure(value, interval, f"{sign}.1%").replace("%", "")


def percent(value: float) -> str:
    return "-" if math.isnan(value) else f"{value:.1%}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    units = (("s", 1), ("ms", 1e-3), ("us", 1e-6))
    unit, size = next((pair for pair in units if seconds >= pair[1]), units[-1])
    return f"{seconds / size:.1f} {unit}"
