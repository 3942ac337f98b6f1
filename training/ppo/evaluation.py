"""The evaluations of a run, on deals that serve only to choose its best checkpoint."""

from typing import Any

from pydantic import Field

from ... import arena
from ...agents import Agent
from ...agents.user.wrappers import runs_user_code
from ...envs.core.rng import derive_seed
from ...envs.utils.settings import Section
from .config import Config
from .league import League, OptionSet

_GAMES_AT_ONCE = 4096


class TableResult(Section):
    """The result under one set of options, with its 95% interval.

    It is a win share or, where points are the reward and `par` is None, a mean score.
    """

    options: str
    par: float | None
    mean: float
    low: float
    high: float

    def __str__(self) -> str:
        form, unit = (".3f", "points") if self.par is None else (".1%", "of wins")
        return f"{self.mean:{form}} {unit} (95% interval {self.low:{form}} to {self.high:{form}})"


class Evaluation(Section):
    """A point of the learning curve.

    `marks` has a result for each set of options, and `merit` is the mean reward over them, which
    decides the best policy. `seconds` is the run's CPU time so far. Checkpoints store these names.
    """

    steps: int = Field(ge=0)
    stage: int = Field(ge=0)
    seconds: float = Field(ge=0)
    merit: float
    marks: tuple[TableResult, ...] = Field(min_length=1)


def evaluate(
    agent: Agent, league: League, config: Config, steps: int
) -> tuple[float, tuple[TableResult, ...]]:
    """Play the evaluation games. Returns the mean reward, and each set of options' result.

    All evaluations share their deals, unless the opponent could remember them.
    """
    results = []
    for table in league.tables:
        own = f" {steps} {table.name}" * runs_user_code(league.eval_opponent)
        seed = derive_seed(config.seed, f"selection{own}")
        results.append(_evaluate_table(agent, table, league, config, seed))
    rewards = [
        result.mean * config.score_scale
        if result.par is None
        else (result.mean - result.par) / (1 - result.par)
        for result in results
    ]
    return sum(
        each * table.share for each, table in zip(rewards, league.tables, strict=True)
    ), tuple(results)


def _evaluate_table(
    agent: Agent, table: OptionSet, league: League, config: Config, seed: int
) -> TableResult:
    players = table.env_config.options.players
    games = max(round(config.eval_games * table.share), 2 * players)
    # Left to itself the arena would ask a live policy about a few games at a time.
    execution: dict[str, Any] = {"workers": 1, "chunk": _GAMES_AT_ONCE // players}
    report = arena.match(
        league.game,
        [agent, league.eval_opponent][:players],
        games,
        seed,
        **execution,
        **table.rules,
    )
    own = report.agents[0]
    if table.env_config.by_score or own.win_share is None:
        par, mean, interval = None, own.mean_score, own.score_interval
    else:
        par, mean, interval = 1 / players, own.win_share, own.win_interval
    low, high = interval or (mean, mean)
    return TableResult(options=table.name, par=par, mean=mean, low=low, high=high)
