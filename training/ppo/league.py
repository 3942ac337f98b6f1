"""The opponents and teachers of a run, the game options that it trains on, and its evaluation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from ... import agents, arena, envs
from ...agents.kit import default_bot, kit_of
from ...agents.scripted import refuse_held_out, scripted_agent
from ...agents.scripted.wild import wild_agent
from ...agents.search.agent import AnalysingAgent
from ...agents.user.wrappers import runs_user_code
from ...arena.tuning import SearchSpace
from ...envs.core.rng import derive_seed
from ...envs.engine import EnvConfig, find_task
from ...envs.utils.errors import AstrozooError
from ...envs.utils.text import find, plain
from ..run.curve import Result
from .config import BOT, CURRENT, EXPLOITER, SNAPSHOTS, WILD, Config, Rollouts

_NOT_RULES = ("reward", "on_illegal", "observation")
_GAMES_AT_ONCE = 4096


@dataclass(frozen=True)
class OptionSet:
    """Game options to train on, with their share of the parallel envs and their teacher."""

    name: str
    settings: dict[str, Any]
    env_config: EnvConfig
    share: float
    teacher: agents.Agent | None

    @property
    def rules(self) -> dict[str, Any]:
        """The settings that a match takes."""
        return {key: value for key, value in self.settings.items() if key not in _NOT_RULES}


class League:
    """Makes every agent that a config names, so that a mistake shows before the run starts.

    `live` holds agents that the config names and that `agents.make` could not find by that name.

    Attributes:
        bot: The game's scripted bot, or `random` if it has none.
        eval_opponent: The agent that evaluations are played against.
        opponents: The stages' opponents by name, but for the learner's copies and exploiter.
        option_sets: The distinct sets of options, which are evaluated.
        by_stage: Those that each stage trains on.
    """

    def __init__(self, game: str, config: Config, live: Mapping[str, Any] | None = None) -> None:
        self.game, self._config, self._live = game, config, live or {}
        self.bot, self.eval_opponent = self._make(BOT), self._make(config.eval_opponent)
        names = dict.fromkeys(name for stage in config.stages for name in stage.opponents)
        self.opponents = {
            name: self._make(name)
            for name in names
            if plain(name) not in (CURRENT, SNAPSHOTS, EXPLOITER)
        }
        if EXPLOITER in map(plain, names):
            SearchSpace(scripted_agent(game), habits=False, seed=0)  # refuses a bot with no weights
        if config.teacher_temperature:
            if not any(isinstance(self._make(each), AnalysingAgent) for each in config.teacher):
                raise AstrozooError(
                    "teacher_temperature needs a teacher that searches, as expert does."
                )
        elif config.policy_exponent != 1:
            raise AstrozooError("policy_exponent needs a teacher_temperature above 0.")
        self.option_sets = self._option_sets({})
        self.by_stage = [
            self._option_sets(stage.options) if stage.options else self.option_sets
            for stage in config.stages
        ]
        if len({each.env_config.full for each in chain(self.option_sets, *self.by_stage)}) > 1:
            raise AstrozooError("One policy reads one kind of observation. Set it in options.")
        spec = envs.spec(game)
        self.phase_columns, self._phases = spec.layout["phase"].slice, spec.Phase.__members__
        for stage in config.stages:
            self.by_phase(stage.copied)

    def by_phase(self, named: Mapping[str, float]) -> list[float]:
        """A number for each of the game's phases, which is 0 for those that are not named."""
        found = {find(name, self._phases, "phase"): number for name, number in named.items()}
        return [found.get(name, 0.0) for name in self._phases]

    def exploiter(self, target: agents.Agent, rollouts: Rollouts) -> agents.Agent:
        """Tune the scripted bot's weights and habits against `target`, by CMA-ES."""
        contested = [each for each in self.option_sets if each.env_config.options.players > 1]
        if not contested:
            return self.bot
        rules = max(contested, key=lambda each: each.share).rules
        games = max(self._config.exploiter_games * rollouts.steps // 10**6, 1)
        habits = bool(kit_of(self.game).habits)
        return arena.tune(self.game, target, games, rollouts.seed, habits=habits, **rules)

    def evaluate(self, agent: agents.Agent, steps: int) -> tuple[float, tuple[Result, ...]]:
        """Play on deals kept from training. Returns the mean reward, and each option set's result.

        All evaluations share their deals, unless the opponent could remember them.
        """
        config, rewards, results = self._config, [], []
        for each in self.option_sets:
            own = f" {steps} {each.name}" * runs_user_code(self.eval_opponent)
            result = self._result(agent, each, derive_seed(config.seed, f"selection{own}"))
            mean, par = result.mean, result.par
            reward = mean * config.score_scale if par is None else (mean - par) / (1 - par)
            rewards.append(reward * each.share)
            results.append(result)
        return sum(rewards), tuple(results)

    def _result(self, agent: agents.Agent, option_set: OptionSet, seed: int) -> Result:
        players = option_set.env_config.options.players
        games = max(round(self._config.eval_games * option_set.share), 2 * players)
        lineup, task = [agent, self.eval_opponent][:players], self._config.task
        # Left to itself the arena would ask a live policy about a few games at a time.
        how: dict[str, Any] = {"workers": 1, "chunk": _GAMES_AT_ONCE // players}
        own = arena.match(self.game, lineup, games, seed, task=task, **how, **option_set.rules)[0]
        if option_set.env_config.reward != "win" or own.win_share is None:
            par, mean, interval = None, own.mean_score, own.score_interval
        else:
            par, mean, interval = 1 / players, own.win_share, own.win_interval
        low, high = interval or (mean, mean)
        return Result(options=option_set.name, par=par, mean=mean, low=low, high=high)

    def _make(self, name: str) -> agents.Agent:
        if plain(name) == WILD:
            return wild_agent(self.game)
        if plain(name) == BOT:
            name = default_bot(self.game)
        refuse_held_out(agent := agents.make(self._live.get(name, name), self.game))
        return agent

    def _option_sets(self, changes: Mapping[str, Any]) -> list[OptionSet]:
        listed = self._config.table_options(changes)
        distinct = [each for index, each in enumerate(listed) if each not in listed[:index]]
        return [self._option_set(each, listed.count(each) / len(listed)) for each in distinct]

    def _option_set(self, settings: dict[str, Any], share: float) -> OptionSet:
        task = self._config.task and find_task(self.game, self._config.task)
        own = task.settings({"reward": "progress"} | settings) if task else settings
        env_config = EnvConfig.parse(self.game, **own)
        if env_config.options.players > 1:
            for agent in (self.eval_opponent, *self.opponents.values()):
                agent.vet(env_config.options)
        taught = any(stage.needs_teacher for stage in self._config.stages)
        teacher = self._teacher(self._config.teacher, env_config) if taught else None
        words = [f"task {task.name}"] if task else []
        words += [f"{key}={value}" for key, value in settings.items()]
        return OptionSet(", ".join(words) or "default options", own, env_config, share, teacher)

    def _teacher(self, names: Sequence[str], env_config: EnvConfig) -> agents.Agent:
        teacher = self._make(names[0])
        try:
            teacher.vet(env_config.options)
        except AstrozooError:
            if len(names) == 1:
                raise
            return self._teacher(names[1:], env_config)
        return teacher
