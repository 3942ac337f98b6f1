"""The players of an expert's run, and the games that they play for it."""

from concurrent.futures import Executor, Future
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...agents.expert.agent import rollout_bots
from ...agents.expert.lookahead import new_tools
from ...agents.expert.network import Role, layout_of
from ...agents.expert.profile import profile_of
from ...agents.neural.weights import Arrays
from ...agents.scripted import script_of, scripted_agent
from ...agents.search.candidates import advisers_of
from ...agents.search.halving import SuccessiveHalving
from ...arena.report.stats import Tally, mean_of, share_interval
from ...envs.core.compiler import warm_shared
from ...envs.core.records import States
from ...envs.core.rng import derive_seed
from ...envs.engine import EnvConfig, find_game
from ...envs.utils.validation import Ints
from ..run.curve import Result
from .config import ExpertConfig, ExpertStage
from .games import Lineups, Player, Samples, games_kernel

_SHAKEN_BOTS = 32
_JOBS = 2  # at least, for each round of games
_POSITIONS_A_GAME = 1024  # room that is never touched costs nothing


def warm(game: str) -> None:
    """Compile what training needs besides the game and its agents."""
    bot, _ = rollout_bots(game, 0)
    _ = games_kernel(find_game(game), profile_of(game), bot.choose, bot.weights.dtype).run
    warm_shared()


@dataclass(frozen=True)
class Experience:
    """Some games under one set of options, and their positions with the TD(λ) targets."""

    decisions: int
    levels: NDArray[np.int8]
    targets: NDArray[np.float32]
    wins: NDArray[np.float32]
    scores: NDArray[np.int32]


class ExpertLeague:
    """The expert, its earlier selves, and scripted bots: usual, styled, shaken and erratic."""

    def __init__(self, game: str, config: ExpertConfig) -> None:
        self.game, self.config, self.profile = find_game(game), config, profile_of(game)
        self.layout = layout_of(self.profile)
        options = config.table_options()
        # As `Options`, since the expert learns wins and scores alike and takes no other setting.
        rules = [self.game.Options.parse(each, f"{game} option") for each in options]
        self.env_configs = [EnvConfig.parse(game, **each) for each in rules]
        self.names = [
            ", ".join(f"{k}={v}" for k, v in each.items()) or "default" for each in options
        ]
        bot, self._rollout_bots = rollout_bots(game, 0)
        styles = script.STYLES if (script := script_of(game)) else {}
        styled = [scripted_agent(game, 0, style).bot.weights for style in styles]
        # Each style is drawn as often as four shaken bots.
        self._weights = np.concatenate([bot.weights, *styled * 4, advisers_of(bot, _SHAKEN_BOTS)])
        self._kernel = games_kernel(self.game, self.profile, bot.choose, bot.weights.dtype)

    def play(
        self,
        threads: Executor,
        networks: list[Arrays],
        stage: ExpertStage,
        games: int,
        td_lambda: float,
        rng: np.random.Generator,
    ) -> list[Future[Experience]]:
        """Begin about so many games. `networks` are the learner and then its earlier selves."""
        compiled = np.concatenate([self.layout.compiled(each) for each in networks])
        sets, jobs = list(range(len(self.env_configs))) * -(-_JOBS // len(self.env_configs)), []
        _ = self._kernel.run
        for number in sets:
            shape = (-(-games // len(sets)), self.env_configs[number].options.players)
            players = np.zeros(shape, Player.dtype)
            is_expert, is_odd = rng.random(shape) < stage.experts, rng.random(shape) < stage.styles
            earlier = rng.integers(len(networks), size=shape) * (rng.random(shape) < stage.past)
            styles = rng.integers(1, len(self._weights), size=shape) * is_odd
            players["role"] = np.select([is_expert, is_odd], [Role.EXPERT, Role.OTHER], Role.BOT)
            players["index"] = np.where(is_expert, earlier, styles)
            # The odd bots are the erratic ones too, so that the usual bot's games stay its own.
            players["noise"] = (
                np.where(is_odd & ~is_expert, rng.exponential(4, shape), 1) * stage.noise
            )
            seeds = rng.integers(2**63, size=len(players))
            job = number, players, seeds, compiled, stage, td_lambda, _POSITIONS_A_GAME
            jobs.append(threads.submit(self._run, *job))
        return jobs

    def evaluate(self, threads: Executor, network: Arrays) -> tuple[float, tuple[Result, ...]]:
        """Play one expert among usual bots under the first options, on deals kept from training."""
        seats, compiled = self.env_configs[0].options.players, self.layout.compiled(network)
        deals = max(-(-self.config.eval_games // seats), _JOBS)
        rng = np.random.default_rng(derive_seed(self.config.seed, "selection"))
        jobs, stage = [], ExpertStage(budget=self.config.eval_budget)
        for seeds in np.array_split(rng.integers(2**63, size=deals), _JOBS):
            players = np.zeros((len(seeds) * seats, seats), Player.dtype)
            players["role"] = np.tile(np.eye(seats) * Role.EXPERT, (len(seeds), 1))
            job = 0, players, seeds.repeat(seats), compiled, stage, 0.0, 0
            jobs.append(threads.submit(self._run, *job))
        played = [each.result() for each in jobs]
        results = np.concatenate([each.wins if seats > 1 else each.scores for each in played])
        totals = results.reshape(deals, seats, seats).trace(axis1=1, axis2=2, dtype=float)
        tally = Tally(totals, np.full(deals, float(seats)))
        found = mean_of(tally)
        interval = share_interval(tally, 1) if seats > 1 else found.interval
        low, high = interval or (found.mean, found.mean)
        par = 1 / seats if seats > 1 else None
        mark = Result(options=self.names[0], par=par, mean=found.mean, low=low, high=high)
        return found.mean, (mark,)

    def _run(
        self,
        number: int,
        players: States,
        seeds: Ints,
        networks: States,
        stage: ExpertStage,
        td_lambda: float,
        room: int,
    ) -> Experience:
        games, seats = players.shape
        out = Samples(
            levels=np.empty((games * room, seats, self.layout.width), np.int8),
            targets=np.empty((games * room, seats, 2), np.float32),
            outlooks=np.empty((games * room, seats, 2), np.float32),
            marks=np.empty((games * room, seats + 2), np.int32),
            wins=np.zeros((games, seats), np.float32),
            scores=np.zeros((games, seats), np.int32),
        )
        caches = np.zeros(len(networks), self.layout.cache_dtype)
        tools = new_tools(self.game, self.profile, self._rollout_bots, networks)._replace(
            cache=caches
        )
        blank = self.env_configs[number].blank
        numbers = stage.budget, stage.explore, stage.worlds, td_lambda
        lineups = Lineups(blank, seeds, players, self._weights, networks, caches, *numbers)
        states, halving = np.zeros(4, self.game.State.dtype), np.zeros(1, SuccessiveHalving.dtype)
        kept, decisions = self._kernel.run(states, halving, lineups, tools, out)
        levels, targets = out.levels[:kept].copy(), out.targets[:kept].copy()
        return Experience(decisions, levels, targets, out.wins, out.scores)
