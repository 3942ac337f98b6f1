"""Tunes a scripted bot's weights and habits by separable CMA-ES, from whole games alone."""

import math
from typing import Any

import numpy as np

from .. import agents
from ..agents.scripted import CompiledAgent, habits_of, script_of, scripted_agent
from ..agents.scripted.style_file import write_style
from ..envs.core.rng import derive_seed
from ..envs.engine import NOBODY, EnvConfig, Failure, GamePool, Runner
from ..envs.utils.errors import AstrozooError
from ..envs.utils.files import as_path, make_folder
from ..envs.utils.text import plain
from ..envs.utils.validation import unsigned_seed, whole_number
from .config import MAX_GAMES, parse_env_config
from .matches import Folder, Progress
from .results import Floats, by_seat

POPULATION = 24
# One standard deviation of the first generation scales a weight by e to this power.
_WEIGHT_STEP = 0.2
# A habit is off up to the first number of deviations, and at its strongest from the second.
_HABIT_RANGE = (0.5, 1.5)
_LEAD_WEIGHT = 0.25  # of the lead in score, in standard deviations, beside a win
_GAMES_AT_ONCE = 4096


def tune(
    game: str,
    against: Any = "scripted",
    games: int = 20_000,
    seed: int | None = 0,
    *,
    start: Any = "scripted",
    habits: bool = False,
    out: Folder = None,
    progress: Progress | None = None,
    **options: Any,
) -> CompiledAgent:
    """Search for the weights with which the scripted bot wins most, as one seat.

    Args:
        game: The game's name.
        against: What holds the other seats: anything that `agents.make` takes, or "self" for the
            best weights so far. Solitaire has none, and is tuned for score.
        games: The budget. It is rounded up to whole generations of 24 candidates.
        seed: Decides the candidates and the deals, which no match shares.
        start: "scripted", or "scripted:STYLE" with a style's name or file.
        habits: Whether to search the bot's habits too.
        out: A .json file for the result, which "scripted:FILE" then names as an agent.
        progress: Called with the games done and the games in all.
        **options: The game's options, `max_steps` and `reward`.

    Returns:
        The bot with the mean of the last generation.
    """
    from cmaes import SepCMA

    config, seed = parse_env_config(game, options), unsigned_seed(seed)
    game, games = config.compiled.game.NAME, whole_number(games, "games", 1, MAX_GAMES)
    space = SearchSpace(agents.make(start, game), habits, derive_seed(seed, "tuned bot"))
    path = None if out is None else as_path(out, "out")
    if path:
        if path.suffix.lower() != ".json" or path.is_dir():
            raise AstrozooError(f"out must be the name of a .json file, not {path}.")
        make_folder(path.parent, "out")
    rival = None
    if not (isinstance(against, str) and plain(against) == "self"):
        rival = agents.make(against, game, derive_seed(seed, "tuning rival"))
        rival.vet(config.options)
    generations, deals = schedule_of(games)
    origin = np.zeros(max(space.size, 2))  # the library needs two dimensions
    search = SepCMA(origin, 1.0, seed=seed % 2**32, population_size=POPULATION)
    for generation in range(generations):
        points = [search.ask() for _ in range(POPULATION)]
        players = [*map(space.agent, points), rival or space.agent(search.mean)]
        numbers = range(generation * deals, (generation + 1) * deals)
        search.tell(list(zip(points, -_fitness(config, players, numbers, seed), strict=True)))
        if progress:
            progress(numbers.stop * POPULATION, generations * deals * POPULATION)
    tuned = space.agent(search.mean)
    if path:
        write_style(path, game, tuned.bot.weights)
    return tuned


def schedule_of(games: int) -> tuple[int, int]:
    """The generations that a budget buys, and the deals that each of their candidates plays."""
    generations = max(round(math.sqrt(games / POPULATION)), 1)
    return generations, math.ceil(games / (generations * POPULATION))


class SearchSpace:
    """Maps points, whose origin is the starting bot, to bots. A weight keeps its sign."""

    def __init__(self, start: Any, habits: bool, seed: int) -> None:
        if not isinstance(start, CompiledAgent) or start.bot.name == "random":
            raise AstrozooError(f"Only a scripted bot can be tuned, and {start.name} is not one.")
        if habits and not habits_of(start.game):
            raise AstrozooError(f"The scripted bot of {start.game} has no habits.")
        self._game, self._seed, weights = start.game, seed, start.bot.weights
        self._start = {name: weights[name][0] for name in weights.dtype.names or ()}
        declared = habits_of(self._game).Habits if habits else script_of(self._game).Weights
        self._fields = {name: each for name, each in declared.fields.items() if each.kind is float}
        if not self._fields:
            raise AstrozooError(f"The scripted bot of {start.game} has no float weight to tune.")
        self._ends = np.cumsum([math.prod(each.shape) for each in self._fields.values()])
        self.size = int(self._ends[-1])

    def agent(self, point: Floats) -> CompiledAgent:
        values, (off, full) = dict(self._start), _HABIT_RANGE
        parts = np.split(point[: self.size], self._ends[:-1])
        for (name, field), part in zip(self._fields.items(), parts, strict=True):
            start, steps = self._start.get(name, 0.0), part.reshape(field.shape)
            if math.isinf(field.high):
                values[name] = start * np.exp(_WEIGHT_STEP * steps)
            else:
                change = field.high * (steps - (0 if start else off)) / (full - off)
                values[name] = np.clip(start + change, 0, field.high)
        agent = scripted_agent(self._game, self._seed, weights=values)
        agent.name = "tuned"
        return agent


def _fitness(config: EnvConfig, players: list[agents.Agent], deals: range, seed: int) -> Floats:
    """Each candidate's wins and lead in the same deals. The last of `players` is their rival."""
    step = _GAMES_AT_ONCE // POPULATION
    parts = [_play(config, players, deals[n : n + step], seed) for n in range(0, len(deals), step)]
    wins, leads = np.concatenate(parts, axis=1)
    fitness: Floats = (wins + _LEAD_WEIGHT * leads / max(leads.std(), 1e-9)).mean(axis=0)
    return fitness


def _play(config: EnvConfig, players: list[agents.Agent], deals: range, seed: int) -> Floats:
    """[2, deals, candidates]: wins, then leads. One pool gives a network rival large batches."""
    ids = np.arange(deals.start * POPULATION, deals.stop * POPULATION)
    deal, candidate = np.divmod(ids, POPULATION)
    pool, first = GamePool(config, len(ids)), derive_seed(seed, "tuning")
    pool.reset([(first + number) % 2**64 for number in deal.tolist()])
    seat = deal % pool.players
    lineups = np.full((len(ids), pool.players), POPULATION)
    lineups[pool.all, seat] = candidate
    failures: list[Failure] = []
    runner = Runner(pool, players, lineups, on_failure=failures.append, game_ids=ids)
    runner.play(pool.all)
    runner.tell_results(pool.all, pool.rewards)
    if failures and sum(len(each.indices) for each in failures) >= pool.count:
        raise AstrozooError(f"{players[-1].name} failed in every game: {failures[0].error!r}")
    winners = by_seat(pool.infos["winners"].astype(np.uint8), pool.players)
    offender = pool.infos["offender"]
    wins = winners[pool.all, seat] / np.maximum(winners.sum(axis=1), 1) * (pool.players > 1)
    wins[(offender != NOBODY) & (offender != seat)] = 1
    own = pool.scores[pool.all, seat]
    leads = own - (pool.scores.sum(axis=1) - own) / max(pool.players - 1, 1)
    return np.stack([wins, leads]).reshape(2, len(deals), POPULATION)
