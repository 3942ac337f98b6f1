"""The report that a match or a tournament returns."""

import dataclasses
import importlib.metadata
import itertools
import json
import math
import platform
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ... import envs
from ...envs.engine import find_game
from ...envs.utils.errors import AstrozooError
from ...envs.utils.files import make_folder, new_file, require_new, write_whole
from ...envs.utils.tables import TextTable
from ...envs.utils.text import find, plain, printable_lines, seat_name
from ...envs.utils.validation import Doubles, whole_number
from ..config import MatchConfig
from ..replay import Replay, ReplayFolder, load_replay
from ..results import FAILURE_COUNTS, TEXT_COUNTS, Results
from . import display, frames, plots
from .moves import RunMoves
from .ratings import Duels
from .stats import (
    Bound,
    Estimate,
    Interval,
    SeatResults,
    Standing,
    Tally,
    difference_of,
    standings_of,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMAT = 1
REPORT_FILES = ("report.json", "games.csv", "report.png")
_MATCH_KEYS = ("game", "version", "options", "task", "seed", "games", "truncated")
_MATCH_AGENT_KEYS = ("name", "win_share", "win_interval", "mean_score", "score_interval")
# The columns of `to_pandas` that are no figure of how a seat played.
_LABELS = ["game_id", "deal", "seed", "seat", "illegal", "error"]


def describe_run(config: MatchConfig) -> dict[str, Any]:
    """List the settings and the versions that it takes to repeat a run."""
    libraries = {name: importlib.metadata.version(name) for name in ("numba", "numpy")}
    return {
        "game": config.game,
        "version": config.env_config.compiled.game.VERSION,
        "options": config.options,
        **({"task": config.task.id} if config.task else {}),
        "seed": config.schedule.seed,
        "games": config.games,
        "deals": config.games // config.schedule.games_per_seed,
        "fresh_deals": config.schedule.fresh_deals,
        "versions": {
            "astrozoo": envs.__version__,
            "python": platform.python_version(),
            **libraries,
        },
    }


class Report(display.Tabulated):
    """The results of a match or a tournament. Made by `match` and `tournament`.

    It prints as tables, also in a notebook. An `agent` is given by its name or its position, and
    `report[agent]` is its `Standing`.

    Attributes:
        agents: A `Standing` for each agent, in the order named.
        game, version, options, players, seed: What was played.
        games, deals, truncated: The numbers of games, of deals and of truncated games.
        reused: How many of the games were read from the folder `out`, and not played again.
        versions: Those of astrozoo, Python, NumPy and Numba.
    """

    def __init__(
        self,
        config: MatchConfig,
        results: Results,
        replays: ReplayFolder | None,
        agents: Sequence[Any],
        reused: int,
    ) -> None:
        self.reused = reused
        self._moves = RunMoves(config, results.games, results.moves, agents)
        self._seats, self._replays = SeatResults(config.schedule, results.games), replays
        self._run = run = describe_run(config)
        self.kind, self.players = config.schedule.kind, config.schedule.players
        self.game = config.game
        self.version, self.versions, self.options = run["version"], run["versions"], config.options
        self.seed, self.games, self.deals = config.schedule.seed, config.games, run["deals"]
        self.truncated = int(results.games["truncated"].sum())
        sources = [
            plain(each.source) if isinstance(each.source, str) else None for each in config.entrants
        ]
        self.anchor = sources.index("random") if "random" in sources else None
        rated = self.kind == "tournament"
        ratings = self._duels.ratings(self.anchor) if rated else None
        bounds = self._duels.bounds() if rated else None
        self.agents = standings_of(config, results, self._seats, ratings, bounds)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Release 0.1.0 pickled `_replays` under another name, and older pickles lack `reused`.
        vars(self).update({"_replays": state.pop("_shelf", None), "reused": 0} | state)

    def _page(self) -> display.Page:
        return self._heading, _tables(self), fault_notes(self)

    @property
    def _heading(self) -> str:
        table = "solitaire" if self.players == 1 else f"{self.players} players"
        return (
            f"{self._run.get('task') or find_game(self.game).TITLE}, {table}: "
            f"{self.games:,} games, {self.deals:,} deal{'s' * (self.deals > 1)}, seed {self.seed}, "
            f"{self.truncated:,} truncated{display.reuse(self.reused)}"
        )

    def __getitem__(self, agent: str | int) -> Standing:
        return self.agents[self._index(agent)]

    def __iter__(self) -> Iterator[Standing]:
        return iter(self.agents)

    @property
    def labels(self) -> list[str]:
        """The agents' names, made unique."""
        return [each.label for each in self.agents]

    @cached_property
    def _duels(self) -> Duels:
        return Duels(self._seats)

    @property
    def win_matrix(self) -> Doubles:
        """[i, j]: i's share of the games that i or j won against the other; NaN if none."""
        return self._duels.matrix()

    def _index(self, agent: str | int) -> int:
        if not isinstance(agent, str):
            return whole_number(agent, "An agent's position", 0, len(self.agents) - 1)
        if agent in self.labels:
            return self.labels.index(agent)
        found = [
            index for index, each in enumerate(self.agents) if plain(each.name) == plain(agent)
        ]
        if len(found) > 1:
            choices = " or ".join(repr(self.labels[index]) for index in found)
            raise AstrozooError(f"Several agents are called {agent!r}. Say {choices}.")
        return found[0] if found else self.labels.index(find(agent, self.labels, "agent"))

    def difference(self, first: str | int, second: str | int, of: str | None = None) -> Estimate:
        """How far one agent is ahead of another, paired by deal: `mean, (low, high)`.

        Args:
            first, second: The agents, by name or position.
            of: "win_share", "mean_score", which is the default in solitaire, or "rating".
        """
        measures = ["win_share", "mean_score"] if self.players > 1 else ["mean_score"]
        measure = find(of or measures[0], [*measures, "rating"], "measure")
        if measure == "rating":
            return self._duels.difference(self._index(first), self._index(second))
        values = self._seats.wins if measure == "win_share" else self._seats.scores
        return difference_of(*(self._seats.tally(values, self._index(a)) for a in (first, second)))

    def wins(self, agent: str | int, forfeits: bool = False) -> Tally:
        """An agent's wins, deal by deal. With `forfeits`, another's forfeit is a whole win."""
        failed = self._seats.forfeited
        by_default = forfeits & failed.any(axis=1, keepdims=True) & ~failed
        return self._seats.tally(np.maximum(self._seats.wins, by_default), self._index(agent))

    def scores(self, agent: str | int) -> Tally:
        """An agent's scores, deal by deal."""
        return self._seats.tally(self._seats.scores, self._index(agent))

    def replay(self, game_id: int) -> Replay:
        """The game with the number `game_id`, if the run recorded its games."""
        if self._replays is None:
            raise AstrozooError("This run kept no replays. Give it record=FOLDER.")
        return load_replay(self._replays.path(whole_number(game_id, "game_id", 0, self.games - 1)))

    def to_dict(self, full: bool | None = None) -> dict[str, Any]:
        """What `--json` prints: for a match the main figures, unless `full`; else all of them."""
        agents = [dataclasses.asdict(each) for each in self.agents]
        whole = self._run | {"truncated": self.truncated, "agents": agents}
        if self.kind == "tournament" if full is None else full:
            matrix = [
                [None if math.isnan(x) else x for x in row] for row in self.win_matrix.tolist()
            ]
            return whole | {"win_matrix": matrix, "kind": self.kind, "format": FORMAT}
        keys: tuple[str, ...] = (*_MATCH_AGENT_KEYS, "illegal", "errors")
        for counts in (FAILURE_COUNTS, TEXT_COUNTS):
            keys += counts if any(agent[key] for agent in agents for key in counts) else ()
        brief = [{key: agent[key] for key in keys} for agent in agents]
        return {key: whole[key] for key in _MATCH_KEYS if key in whole} | {"agents": brief}

    def to_pandas(self) -> Any:
        """A frame with a row for each game and seat.

        Its columns are `game_id`, `deal`, `seed` (as `reset` takes it), `ending`, `seat`, `agent`,
        `win`, `score`, `moves`, `illegal`, `error`, and `replay` if the games were recorded.
        """
        return frames.as_frame(self._seats, self.labels, self._replays)

    def stats(self) -> Any:
        """The frame of `to_pandas`, with the turn order, the length and the game's own figures."""
        return frames.stats_frame(self._run_moves(), self.to_pandas())

    def mean_stats(self) -> Any:
        """Each agent's means of `stats` side by side, with a row for each figure."""
        means = self.stats().drop(columns=_LABELS).groupby("agent").mean(numeric_only=True)
        return means.loc[self.labels].dropna(axis=1, how="all").T

    def history(self, kind: str | None = None, private: bool = False) -> Any:
        """A frame with a row for each event of each game.

        Args:
            kind: Keep only this kind of event, and give each of its facts a column.
            private: Whether to include all seats' moves and private events.
        """
        agents = np.array(self.labels, object)[self._seats.lineups]
        return frames.history_frame(self._run_moves(), agents, kind, private)

    def _run_moves(self) -> RunMoves:
        if not hasattr(self, "_moves"):
            raise AstrozooError("This report is from astrozoo 0.1.0, which kept no moves.")
        return self._moves

    def to_csv(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write the rows of `to_pandas` to `path`, with names that a spreadsheet takes as text.

        A file that is there is refused, unless `overwrite`.
        """
        frames.write_csv(new_file(path, overwrite), self._seats, self.labels, self._replays)

    def plot(self) -> "Figure":
        """Ratings or win shares with their intervals, the win matrix, and results by seat."""
        order, players = _ranking(self), self.players
        agents, panels = [self.agents[n] for n in order], 1 + (len(order) > 1) + (players > 1)
        figure = plots.new_figure(2.5 + 3.6 * panels, 1.9 + 0.42 * len(agents), self._heading)
        first, *others = figure.subplots(1, panels, sharey=True, squeeze=False)[0]
        if len(agents) > 1:
            matrix = self.win_matrix[order][:, order]
            plots.draw_shares(others[0], "Wins against each agent, %", matrix, 1, 0.5)
        if players > 1:
            shares = np.array([agent.by_seat for agent in agents])
            plots.draw_shares(others[-1], "Win share in each seat, %", shares, 0, 1 / players)
        _draw_standings(first, self, agents)
        return figure

    def save(self, folder: str | Path, *, overwrite: bool = False) -> None:
        """Write report.json, games.csv and report.png into `folder`.

        If one of them is there, all are refused, unless `overwrite`.
        """
        figures, games, plot = paths = [make_folder(folder, "folder") / n for n in REPORT_FILES]
        require_new(paths, overwrite)
        write_whole(figures, json.dumps(self.to_dict(True), indent=2).encode())
        self.to_csv(games, overwrite=True)
        write_whole(plot, plots.as_png(self.plot()))


def fault_notes(report: Report) -> list[str]:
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


def _ranking(report: Report) -> list[int]:
    """A tournament's agents from the best down; a match's in the order named."""
    return sorted(range(len(report.agents)), key=lambda i: -(report.agents[i].rating or 0))


def _tables(report: Report) -> list[TextTable]:
    order = _ranking(report)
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
        cells = [
            [name, *map(display.percent, row)] for name, row in zip(names, matrix, strict=True)
        ]
        header = ["", *(f"vs {rank}" for rank in range(1, len(agents) + 1))]
        tables.append(TextTable("Win matrix (the row's share against the column)", header, cells))
    if report.players > 1:
        cells = [[agent.label, *map(display.percent, agent.by_seat or ())] for agent in agents]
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
        cells["rating"] = display.figure(
            agent.rating, _opened(agent.rating_interval, agent.rating_bound), "z.0f"
        )
    if agent.win_share is not None:
        cells["win %"] = display.share(agent.win_share, agent.win_interval)
    cells["score"] = display.figure(agent.mean_score, agent.score_interval, "z.2f")
    cells["per move"] = display.duration(agent.seconds_per_move)
    return cells | {"illegal": f"{agent.illegal:,}", "errors": f"{agent.errors:,}"}


def _lead(report: Report, first: int, second: int) -> list[str]:
    above, below = report.agents[first], report.agents[second]
    lead, interval = report.difference(first, second, "rating")
    is_bound = above.rating_bound == "lower" or below.rating_bound == "upper"
    interval = _opened(interval, "lower" if is_bound else None)
    return [above.label, below.label, display.figure(lead, interval, "z.0f")]


def _opened(interval: Interval | None, bound: Bound | None) -> Interval | None:
    """An interval without the end that rests on the prior alone."""
    if interval is None or bound is None:
        return interval
    return (-math.inf, interval[1]) if bound == "upper" else (interval[0], math.inf)


def _draw_standings(axes: Any, report: Report, agents: list[Standing]) -> None:
    """Draw the main figure of each agent, and an arrow at the open end of a rating."""
    marks = []
    if report.kind == "tournament":
        title, figures = "Rating", [(a.rating, a.rating_interval) for a in agents]
    elif report.players > 1:
        title, figures = "Win share", [(a.win_share, a.win_interval) for a in agents]
        marks = [1 / report.players]
    else:
        title, figures = "Mean score", [(a.mean_score, a.score_interval) for a in agents]
    names = [f"{rank}. {plots.short(agent.label)}" for rank, agent in enumerate(agents, 1)]
    plots.draw_intervals(axes, f"{title}, with 95% interval", names, figures, marks)
    for row, agent in enumerate(agents):
        if (interval := agent.rating_interval) and (bound := agent.rating_bound):
            open_end = (interval[0], row, "<") if bound == "upper" else (interval[1], row, ">")
            axes.plot(*open_end, color="C0", markersize=9)
