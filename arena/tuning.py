"""Tunes a scripted bot's weights and habits by separable CMA-ES, from whole games alone."""

import math
import warnings
from collections.abc import Collection
from typing import Any

import numpy as np

from .. import agents
from ..agents.kit import kit_of
from ..agents.scripted import (
    CompiledAgent,
    held_out_habits,
    refuse_held_out,
    scripted_agent,
)
from ..agents.scripted.style_file import write_style
from ..agents.user.wrappers import runs_user_code
from ..envs.core.rng import derive_seed
from ..envs.engine import NOBODY, EnvConfig, Failure, GamePool, Runner
from ..envs.utils.errors import AstrozooError
from ..envs.utils.files import as_path, new_file
from ..envs.utils.text import plain, printable, printable_lines
from ..envs.utils.validation import Doubles, flag, unsigned_seed, whole_number
from .config import MAX_GAMES, parse_env_config, stops
from .play.matches import Folder, Progress
from .results import by_seat

POPULATION = 24
# One standard deviation of the first generation scales a weight by e to this power.
_WEIGHT_STEP = 0.2
# A habit is off up to the first number of deviations, and at its strongest from the second.
_HABIT_RANGE = (0.5, 1.5)
_LEAD_WEIGHT = 0.25  # of the lead in score, in standard deviations, beside a win
_DEALS_AT_ONCE = 4096 // POPULATION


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
    on_error: str = "stop",
    overwrite: bool = False,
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
        habits: Whether to search the bot's habits too, but for those that are held out.
        out: A .json file for the result, which "scripted:FILE" then names as an agent.
        progress: Called with the games done and the games in all.
        on_error: What follows when the rival raises: "stop" or "forfeit", as in `match`. A warning
            counts the rival's forfeits, each of which is a win for the candidate.
        overwrite: Whether to replace the file `out`.
        **options: The game's options, `max_steps` and `reward`.

    Returns:
        The bot with the mean of the last generation.
    """
    config, seed = parse_env_config(game, options), unsigned_seed(seed)
    game, games = config.compiled.game.NAME, whole_number(games, "games", 1, MAX_GAMES)
    first, stop = agents.make(start, game), stops(on_error)
    refuse_held_out(first)
    space = SearchSpace(first, flag(habits, "habits"), seed, held_out_habits(game))
    path = None if out is None else as_path(out, "out")
    if path and (path.suffix.lower() != ".json" or path.is_dir()):
        raise AstrozooError(f"out must be the name of a .json file, not {path}.")
    rival = None
    if not (isinstance(against, str) and plain(against) == "self"):
        rival = agents.make(against, game, derive_seed(seed, "tuning rival"))
        rival.vet(config.options)
        refuse_held_out(rival)
    path = path and new_file(path, overwrite, "out")
    tuned, forfeits = search_weights(config, space, rival, games, seed, stop, progress)
    if path:
        write_style(path, game, tuned.bot.weights)
    if forfeits:
        warnings.warn(
            f"The rival forfeited {forfeits:,} games, which counted as wins.", stacklevel=2
        )
    return tuned


def search_weights(
    config: EnvConfig,
    space: "SearchSpace",
    rival: agents.Agent | None,
    games: int,
    seed: int,
    stop: bool,
    progress: Progress | None = None,
) -> tuple[CompiledAgent, int]:
    """Run the search of `tune` against a rival, or against itself for None.

    Returns:
        The bot, and the number of games that the rival forfeited.
    """
    from cmaes import SepCMA

    generations, deals = schedule_of(games)
    origin = np.zeros(max(space.size, 2))  # the library needs two dimensions
    search, forfeits = SepCMA(origin, 1.0, seed=seed % 2**32, population_size=POPULATION), 0
    for generation in range(generations):
        points = [search.ask() for _ in range(POPULATION)]
        players = [*map(space.agent, points), rival or space.agent(search.mean)]
        numbers, step = range(generation * deals, (generation + 1) * deals), _DEALS_AT_ONCE
        parts = [
            _play(config, players, numbers[n : n + step], seed, stop) for n in range(0, deals, step)
        ]
        wins, leads, forfeited = np.concatenate(parts, axis=1)
        fitness = (wins + _LEAD_WEIGHT * leads / max(leads.std(), 1e-9)).mean(axis=0)
        search.tell(list(zip(points, -fitness, strict=True)))
        forfeits += int(forfeited.sum())
        if progress:
            progress(numbers.stop * POPULATION, generations * deals * POPULATION)
    return space.agent(search.mean), forfeits


def schedule_of(games: int) -> tuple[int, int]:
    """The generations that a budget buys, and the deals that each of their candidates plays."""
    generations = max(round(math.sqrt(games / POPULATION)), 1)
    return generations, math.ceil(games / (generations * POPULATION))


class SearchSpace:
    """Maps points, whose origin is the starting bot, to bots. A weight keeps its sign.

    The weights and habits named in `fixed` are not searched.
    """

    def __init__(self, start: Any, habits: bool, seed: int, fixed: Collection[str] = ()) -> None:
        if not isinstance(start, CompiledAgent) or start.bot.name == "random":
            raise AstrozooError(f"Only a scripted bot can be tuned, and {start.name} is not one.")
        kit = kit_of(start.game)
        if habits and not kit.habits:
            raise AstrozooError(f"The scripted bot of {start.game} has no habits.")
        self._game, self._seed = start.game, derive_seed(seed, "tuned bot")
        weights = start.bot.weights
        self._start = {name: weights[name][0] for name in weights.dtype.names or ()}
        declared = kit.habits.Habits if habits else kit.bot.Weights
        fields = declared.fields.items()
        self._fields = {n: each for n, each in fields if each.kind is float and n not in fixed}
        if not self._fields:
            raise AstrozooError(f"The scripted bot of {start.game} has no float weight to tune.")
        self._ends = np.cumsum([math.prod(each.shape) for each in self._fields.values()])
        self.size = int(self._ends[-1])

    def agent(self, point: Doubles) -> CompiledAgent:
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


def _play(
    config: EnvConfig, players: list[agents.Agent], deals: range, seed: int, stop: bool
) -> Doubles:
    """Play the candidates against the rival, which is the last player, on some deals.

    One pool gives a network rival large batches. The candidates share their deals, unless the
    rival could remember them.

    Returns:
        [3, deals, candidates]: the wins, the leads in score, and the rival's forfeits.
    """
    ids, rival = np.arange(deals.start * POPULATION, deals.stop * POPULATION), players[-1]
    deal, candidate = np.divmod(ids, POPULATION)
    pool, first = GamePool(config, len(ids)), derive_seed(seed, "tuning")
    pool.reset([(first + n) % 2**64 for n in (ids if runs_user_code(rival) else deal).tolist()])
    seat = deal % pool.players
    lineups = np.full((len(ids), pool.players), POPULATION)
    lineups[pool.all, seat] = candidate
    failures: list[Failure] = []

    def on_failure(failure: Failure) -> None:
        if stop and not failure.illegal:
            raise AstrozooError(
                f"The search has stopped, because {printable(rival.name)} failed: "
                f"{printable_lines(repr(failure.error))}. To count a failure as a lost game, give "
                'on_error="forfeit".'
            ) from failure.error
        failures.append(failure)

    runner = Runner(pool, players, lineups, on_failure=on_failure, game_ids=ids)
    runner.play(pool.all)
    runner.tell_results(pool.all, pool.returns(pool.all))
    if failures and sum(len(each.indices) for each in failures) >= pool.count:
        raise AstrozooError(f"{rival.name} failed in every game: {failures[0].error!r}")
    winners = by_seat(pool.infos["winners"].astype(np.uint8), pool.players)
    offender = pool.infos["offender"]
    wins = winners[pool.all, seat] / np.maximum(winners.sum(axis=1), 1) * (pool.players > 1)
    wins[forfeited := (offender != NOBODY) & (offender != seat)] = 1
    own = pool.scores[pool.all, seat]
    leads = own - (pool.scores.sum(axis=1) - own) / max(pool.players - 1, 1)
    return np.stack([wins, leads, forfeited]).reshape(3, len(deals), POPULATION)
