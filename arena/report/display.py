"""A report as tables, for a terminal or a notebook."""

import io
import itertools
import math

from ...envs.engine import find_game
from ...envs.utils.tables import TextTable
from ...envs.utils.text import printable_lines, seat_name
from ..results import FAILURE_COUNTS, TEXT_COUNTS
from .stats import Bound, Interval, Standing, Summary

_WIDEST = 10_000  # a terminal wraps a long line, which is better than a figure cut short


def page_of(report: Summary) -> tuple[str, list[TextTable], list[str]]:
    """A report's title, tables and notes, as `text_page` and `html_page` take them."""
    return heading(report), _tables(report), fault_notes(report)


def text_page(title: str, tables: list[TextTable], notes: list[str]) -> str:
    from rich.console import Console
    from rich.table import Table

    page = io.StringIO()
    console = Console(
        file=page, width=_WIDEST, markup=False, emoji=False, color_system=None, force_jupyter=False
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


def heading(report: Summary) -> str:
    table = "solitaire" if report.players == 1 else f"{report.players} players"
    return (
        f"{find_game(report.game).TITLE}, {table}: {report.games:,} games, "
        f"{report.deals:,} deal{'s' * (report.deals > 1)}, seed {report.seed}, "
        f"{report.truncated:,} truncated{reuse(report.reused)}"
    )


def reuse(games: int) -> str:
    """The end of a heading, if some games were read from a folder."""
    return f", {games:,} reused" if games else ""


def fault_notes(report: Summary) -> list[str]:
    """Each agent's first illegal move and first traceback."""
    return [
        f"{agent.label} {what}. {printable_lines(text)}"
        for agent in report.agents
        for what, text in (
            ("moved illegally", agent.first_illegal),
            ("failed" if agent.timeouts or agent.crashes else "raised", agent.first_error),
        )
        if text
    ]


def ranking(report: Summary) -> list[int]:
    """A tournament's agents from the best down; a match's in the order named."""
    return sorted(range(len(report.agents)), key=lambda i: -(report.agents[i].rating or 0))


def _tables(report: Summary) -> list[TextTable]:
    order = ranking(report)
    agents = [report.agents[index] for index in order]
    rows = [_summary(agent) for agent in agents]
    notes = ["95% intervals"]
    if report.players > 1:
        notes.append(f"par is {1 / report.players:.1%}")
    if report.kind == "tournament":
        zero = "the mean" if report.anchor is None else report.labels[report.anchor]
        notes.append(f"Elo scale, {zero} = 0")
        if any(agent.rating_bound for agent in agents):
            notes.append("inf marks a rating that is only a bound")
    tables = [
        TextTable(f"Results ({'; '.join(notes)})", list(rows[0]), [[*row.values()] for row in rows])
    ]
    tables += _counts("Among the errors", agents, FAILURE_COUNTS)
    tables += _counts("Text agents", agents, TEXT_COUNTS)
    if report.kind != "tournament":
        return tables
    if len(agents) > 1:
        leads = [_lead(report, *pair) for pair in itertools.pairwise(order)]
        tables.append(TextTable("Rating leads (95% intervals)", ["agent", "over", "lead"], leads))
        names = [f"{rank}. {agent.label}" for rank, agent in enumerate(agents, 1)]
        matrix = report.win_matrix[order][:, order].tolist()
        cells = [[name, *map(percent, row)] for name, row in zip(names, matrix, strict=True)]
        header = ["", *(f"vs {rank}" for rank in range(1, len(agents) + 1))]
        tables.append(TextTable("Win matrix (the row's share against the column)", header, cells))
    if report.players > 1:
        cells = [[agent.label, *map(percent, agent.by_seat or ())] for agent in agents]
        tables.append(
            TextTable("Win share by seat", ["", *map(seat_name, range(report.players))], cells)
        )
    return tables


def _counts(title: str, agents: list[Standing], names: tuple[str, ...]) -> list[TextTable]:
    """A table of the agents that have any of these counts, or no table if none has."""
    rows = [
        [agent.label, *(f"{getattr(agent, name):,}" for name in names)]
        for agent in agents
        if any(getattr(agent, name) for name in names)
    ]
    header = ["agent", *(name.replace("_", " ") for name in names)]
    return [TextTable(title, header, rows)] if rows else []


def _summary(agent: Standing) -> dict[str, str]:
    cells = {"agent": agent.label}
    if agent.rating is not None:
        cells["rating"] = figure(
            agent.rating, _opened(agent.rating_interval, agent.rating_bound), "z.0f"
        )
    if agent.win_share is not None:
        cells["win %"] = share(agent.win_share, agent.win_interval)
    cells["score"] = figure(agent.mean_score, agent.score_interval, "z.2f")
    cells["per move"] = _duration(agent.seconds_per_move)
    return cells | {"illegal": f"{agent.illegal:,}", "errors": f"{agent.errors:,}"}


def _lead(report: Summary, first: int, second: int) -> list[str]:
    above, below = report.agents[first], report.agents[second]
    lead, interval = report.difference(first, second, "rating")
    is_bound = above.rating_bound == "lower" or below.rating_bound == "upper"
    interval = _opened(interval, "lower" if is_bound else None)
    return [above.label, below.label, figure(lead, interval, "z.0f")]


def _opened(interval: Interval | None, bound: Bound | None) -> Interval | None:
    """An interval without the end that rests on the prior alone."""
    if interval is None or bound is None:
        return interval
    return (-math.inf, interval[1]) if bound == "upper" else (interval[0], math.inf)


def figure(value: float, interval: Interval | None, style: str) -> str:
    """A number and its interval, in a format such as ".2f"."""
    bounds = f" [{interval[0]:{style}}, {interval[1]:{style}}]" if interval else ""
    return f"{value:{style}}{bounds}"


def share(value: float, interval: Interval | None, sign: str = "") -> str:
    """A share and its interval in percentage points, as in "25.0 [20.1, 30.6]"."""
    return figure(value, interval, f"{sign}.1%").replace("%", "")


def percent(value: float) -> str:
    return "-" if math.isnan(value) else f"{value:.1%}"


def _duration(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    units = (("s", 1), ("ms", 1e-3), ("us", 1e-6))
    unit, size = next((pair for pair in units if seconds >= pair[1]), units[-1])
    return f"{seconds / size:.1f} {unit}"
