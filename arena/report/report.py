"""The report that a match or a tournament returns."""

import dataclasses
import importlib.metadata
import json
import math
import platform
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ... import envs
from ...envs.utils.errors import AstrozooError
from ...envs.utils.files import make_folder, new_file, require_new, write_whole
from ...envs.utils.tables import html_page
from ...envs.utils.text import find, plain
from ...envs.utils.validation import Doubles, whole_number
from ..config import MatchConfig
from ..replay import Replay, ReplayFolder, load_replay
from ..results import FAILURE_COUNTS, TEXT_COUNTS, Results
from . import display, frames, plots
from .moves import RunMoves
from .ratings import Duels
from .stats import Estimate, SeatResults, Standing, Tally, difference_of, standings_of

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


class Report:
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

    def __repr__(self) -> str:
        return display.text_page(*display.page_of(self))

    def _repr_html_(self) -> str:
        return html_page(*display.page_of(self))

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
        return plots.as_figure(self)

    def save(self, folder: str | Path, *, overwrite: bool = False) -> None:
        """Write report.json, games.csv and report.png into `folder`.

        If one of them is there, all are refused, unless `overwrite`.
        """
        figures, games, plot = paths = [make_folder(folder, "folder") / n for n in REPORT_FILES]
        require_new(paths, overwrite)
        write_whole(figures, json.dumps(self.to_dict(True), indent=2).encode())
        self.to_csv(games, overwrite=True)
        write_whole(plot, plots.as_png(self.plot()))
