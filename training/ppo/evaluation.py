"""The evaluations of a run, on deals that serve only to choose its best checkpoint."""

from typing import Any

from ... import arena
from ...agents import Agent
from ...agents.user.wrappers import runs_user_code
from ...envs.core.rng import derive_seed
from ..run.curve import Result
from .config import Config
from .league import League, OptionSet

_GAMES_AT_ONCE = 4096


def evaluate(
    agent: Agent, league: League, config: Config, steps: int
) -> tuple[float, tuple[Result, ...]]:
    """Play the evaluation games. Returns the mean reward, and each set of options' result.

    All evaluations share their deals, unless the opponent could remember them.
    """
    rewards, results = [], []
    for each in league.option_sets:
        own = f" {steps} {each.name}" * runs_user_code(league.eval_opponent)
        result = _result(agent, each, league, config, derive_seed(config.seed, f"selection{own}"))
        mean, par = result.mean, result.par
        reward = mean * config.score_scale if par is None else (mean - par) / (1 - par)
        rewards.append(reward * each.share)
        results.append(result)
    return sum(rewards), tuple(results)


def _result(
    agent: Agent, option_set: OptionSet, league: League, config: Config, seed: int
) -> Result:
    players = option_set.env_config.options.players
    games = max(round(config.eval_games * option_set.share), 2 * players)
    # Left to itself the arena would ask a live policy about a few games at a time.
    execution: dict[str, Any] = {"workers": 1, "chunk": _GAMES_AT_ONCE // players}
    report = arena.match(
        league.game,
        [agent, league.eval_opponent][:players],
        games,
        seed,
        task=config.task,
        **execution,
        **option_set.rules,
    )
    own = report.agents[0]
    if option_set.env_config.reward != "win" or own.win_share is None:
        par, mean, interval = None, own.mean_score, own.score_interval
    else:
        par, mean, interval = 1 / players, own.win_share, own.win_interval
    low, high = interval or (mean, mean)
    return Result(options=option_set.name, par=par, mean=mean, low=low, high=high)
