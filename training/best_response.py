"""How much can be won from a frozen agent: several attacks on it, of which the best is measured."""

import dataclasses
import json
import os
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from .. import agents, arena
from ..agents.kit import kit_of, suite_of
from ..agents.neural.weights import shipped
from ..agents.scripted import scripted_agent
from ..agents.scripted.style_file import write_style
from ..agents.search.attack import LookaheadAgent
from ..agents.user.wrappers import runs_user_code
from ..arena.config import MAX_GAMES, parse_env_config, read_entrants, stops
from ..arena.fingerprint import fingerprint_of
from ..arena.report.stats import Interval, pooled_share
from ..arena.tuning import POPULATION, SearchSpace, schedule_of, search_weights
from ..envs.core.rng import derive_seed
from ..envs.engine import EnvConfig
from ..envs.utils.errors import AstrozooError
from ..envs.utils.files import make_folder, require_new, write_whole
from ..envs.utils.text import find, plain
from ..envs.utils.validation import MAX_SEED, whole_number
from .launch import argument_keys, resolve, stored_policy
from .ppo.config import CURRENT, SNAPSHOTS, Config, default_config
from .ppo.trainer import PolicyTrainer
from .run.config import Source
from .run.folder import RunDir
from .run.loop import run

ATTACKS = ("ppo", "exploiters", "cma", "lookahead")
DEFAULT_STEPS = 1_000_000
FORMAT, _RESULT, _STYLE = 1, "exploit.json", "cma.json"
_DEALS_AT_ONCE = 1000
_TRIAL_SHARE, _LEAST_TRIAL = 1 / 8, 24
# Look-ahead asks the target about hundreds of imagined moves for each real one.
_LOOKAHEAD_SHARE = 1 / 10
# A recipe's last stage stays near its teacher, where a responder has to explore.
_RESPONDER = {"imitation": 0, "entropy": (0.01, 0), "epochs": 1}

# The name by which a run's config holds a live target. Stored runs have it, and nothing imports it.
_LIVE = "astrozoo.training.best_response:live.target"


@dataclass(frozen=True)
class Trial:
    """One attack, what it cost to find, and its result on the deals that choose among them.

    Attributes:
        attack, budget, games, win_share, win_interval: As in a `Response`.
    """

    attack: str
    budget: str
    games: int
    win_share: float
    win_interval: Interval


@dataclass(frozen=True)
class Response:
    """The best attack's result against copies of the agent, on deals that did not choose it.

    Attributes:
        game, agent: What was attacked.
        attack, budget: The best attack's name, and what it cost to find.
        games, par, win_share, win_interval: Its result, with a 95% interval.
        gain, gain_interval: Its win share less par, as a fraction. This is a lower bound on what
            the agent can be made to lose.
        start, steps: Those of the PPO responder, or None and 0 without one.
        forfeits: The agent's, which count as the attack's wins.
        trials: Each attack's first result. It is empty if there was only one attack.
    """

    game: str
    agent: str
    start: str | None
    steps: int
    games: int
    par: float
    win_share: float
    win_interval: Interval
    gain: float
    gain_interval: Interval
    attack: str
    budget: str
    forfeits: int
    trials: tuple[Trial, ...]

    def to_dict(self) -> dict[str, Any]:
        """The result as a dict, which is what `--json` prints."""
        return dataclasses.asdict(self) | {"format": FORMAT}


class _Attack(NamedTuple):
    name: str
    budget: str
    agent: Any
    share_of_games: float = 1.0


def exploit(
    game: str,
    agent: Any,
    steps: int | float | None = None,
    seed: int | None = None,
    *,
    games: int = 2000,
    start: Source | None = None,
    out: Source | None = None,
    resume: bool = False,
    progress: bool = True,
    attacks: str | Sequence[str] | None = None,
    search_games: int | None = None,
    on_error: str = "stop",
    overwrite: bool = False,
    **options: Any,
) -> Response:
    """Attack an agent that holds all other seats, pick the best attack, and measure it afresh.

    Args:
        game: The game's name.
        agent: The target: anything that `agents.make` takes.
        steps: The decisions that the PPO responder learns from; by default a million.
        seed: Decides the training, the search and all deals.
        games: The games in which the best attack is measured. An eighth as many choose it, and
            look-ahead plays a tenth of each.
        start: The responder's first weights: by default `pretrained`, or "scratch".
        out: A new folder for the responder's run, `cma.json` and `exploit.json`.
        resume: Whether to continue the responder's run in `out`.
        progress: Whether to report each stage on standard error.
        attacks: Some of "ppo", "exploiters", "cma" and "lookahead"; by default all that apply.
        search_games: The budget of CMA-ES; by default `games`.
        on_error: What follows when the agent raises: "stop", or "forfeit", which the attack wins.
        overwrite: Whether to replace `cma.json` and `exploit.json`. A run is never replaced.
        **options: The game's options, `max_steps` and `reward`.

    Returns:
        Which attack did best, and its gain over par.
    """
    config = parse_env_config(game, options)
    game, par = config.compiled.game.NAME, 1 / config.options.players
    if par == 1:
        raise AstrozooError("There is nobody to exploit in solitaire. Set players to 2 or more.")
    if isinstance(agent, str) and plain(agent) in (CURRENT, SNAPSHOTS):
        raise AstrozooError(f"Give the agent's name, path or module:attribute, not {agent!r}.")
    if resume and out is None:
        raise AstrozooError("--resume needs the folder of the responder's run: give --out.")
    chosen = _chosen(game, attacks, ppo=(steps, start, resume or None), cma=(search_games,))
    games = whole_number(games, "games", 1, MAX_GAMES)
    search_games = whole_number(
        games if search_games is None else search_games, "search_games", 1, MAX_GAMES
    )
    number = 0 if seed is None else whole_number(seed, "seed", 0, MAX_SEED)
    entrant, stop = read_entrants([agent])[0], stops(on_error)
    target, name = agents.make(agent, game), entrant.label
    target.vet(config.options)
    if not entrant.live:
        entrant = dataclasses.replace(entrant, fingerprint=fingerprint_of(agent, target))
    folder = None if out is None else make_folder(out, "out")
    results = [folder / _RESULT, *[folder / _STYLE] * ("cma" in chosen)] if folder else []
    require_new(() if resume else results, overwrite)
    if folder and "ppo" in chosen and not resume:
        RunDir(folder).require_unused(*results)
        for path in results:
            path.unlink(missing_ok=True)

    def say(text: str) -> None:
        if progress:
            print(text, file=sys.stderr, flush=True)

    def play(attack: _Attack, count: float, purpose: str) -> tuple[Trial, int]:
        count = max(round(count * attack.share_of_games), 1)
        say(f"Playing {attack.name} for the {purpose}.")
        how: dict[str, Any] = {"workers": 1, "chunk": _DEALS_AT_ONCE, "fresh_deals": True}
        # The attacks share their deals, unless the agent could remember them.
        deals = derive_seed(number, f"exploit {purpose}" + attack.name * runs_user_code(target))
        players = [attack.agent, agent]
        report = arena.match(game, players, count, deals, on_error=on_error, **how, **options)
        if entrant.fingerprint:
            entrant.require_unchanged(fingerprint_of(agent, agents.make(agent, game)))
        if report[0].errors:
            raise AstrozooError(f"The attack {attack.name} failed. {report[0].first_error}")
        result = pooled_share([report.wins(0, forfeits=True)])
        return Trial(*attack[:2], report.games, *result), report[1].illegal + report[1].errors

    found, trained = [], None
    with tempfile.TemporaryDirectory() as scratch:
        if "ppo" in chosen:
            run_dir = RunDir(folder or scratch)
            trained = _train(game, agent, run_dir, steps, seed, start, resume, progress, options)
            origin = trained.start or "scratch"
            budget = f"a responder trained from {origin} for {trained.steps:,} steps"
            number = trained.seed
            found.append(_Attack("ppo", budget, run_dir.weights))
        if "exploiters" in chosen:
            found += [_Attack(each, "a fixed bot", each) for each in suite_of(game).exploiters]
        if "cma" in chosen:
            say("Searching the scripted bot's weights and habits.")
            found.append(_search(config, target, search_games, number, folder, stop))
        if "lookahead" in chosen:
            ahead = LookaheadAgent(target, number)
            found.append(
                _Attack("lookahead", f"a search of {ahead.worlds} worlds", ahead, _LOOKAHEAD_SHARE)
            )
        count = max(games * _TRIAL_SHARE, _LEAST_TRIAL)
        trials = tuple(play(each, count, "choice")[0] for each in found if len(found) > 1)
        # By the lower end, so that an attack with few games does not get ahead by luck.
        best = max(range(len(trials)), key=lambda n: trials[n].win_interval[0], default=0)
        final, forfeits = play(found[best], games, "measurement")
    low, high = final.win_interval
    response = Response(
        game=game,
        agent=name,
        start=trained.start if trained else None,
        steps=trained.steps if trained else 0,
        par=par,
        gain=final.win_share - par,
        gain_interval=(low - par, high - par),
        forfeits=forfeits,
        trials=trials,
        **vars(final),
    )
    if folder:
        write_whole(folder / _RESULT, json.dumps(response.to_dict(), indent=2).encode())
    return response


def _chosen(game: str, attacks: Any, **arguments: tuple[Any, ...]) -> set[str]:
    """Check which attacks to make, and refuse the `arguments` of one that is left out."""
    lacking = {"exploiters": not kit_of(game).suite, "cma": not kit_of(game).bot}
    possible = [each for each in ATTACKS if not lacking.get(each)]
    names = attacks.replace(",", " ").split() if isinstance(attacks, str) else attacks
    if names is not None and not (isinstance(names, list | tuple | set) and names):
        raise AstrozooError(f"attacks must name some of {', '.join(possible)}, not {attacks!r}.")
    chosen = {find(name, possible, "attack") for name in names or possible}
    for attack, flags in (("ppo", "steps, start and resume are"), ("cma", "search_games is")):
        if attack not in chosen and any(each is not None for each in arguments[attack]):
            raise AstrozooError(f"{flags} for the attack {attack}, which is not among the attacks.")
    return chosen


def _search(
    config: EnvConfig, target: agents.Agent, games: int, seed: int, folder: Path | None, stop: bool
) -> _Attack:
    """Tune the scripted bot against the target. Unlike `tune`, this may use held-out habits."""
    game = target.game
    space = SearchSpace(scripted_agent(game), bool(kit_of(game).habits), seed)
    tuned, _ = search_weights(config, space, target, games, seed, stop)
    if folder:
        write_style(folder / _STYLE, game, tuned.bot.weights)
    generations, deals = schedule_of(games)
    return _Attack("cma", f"a bot tuned for {generations * deals * POPULATION:,} games", tuned)


def _train(
    game: str,
    agent: Any,
    run_dir: RunDir,
    steps: int | float | None,
    seed: int | None,
    start: Source | None,
    resume: bool,
    progress: bool,
    options: Mapping[str, Any],
) -> Config:
    """Train the PPO responder, and return its run's config."""
    start = ("pretrained" if shipped(game) else "scratch") if start is None else start
    start = None if plain(str(start)) == "scratch" else start
    name = os.fspath(agent) if isinstance(agent, str | os.PathLike) else _LIVE
    base = run_dir.stored(Config) if resume else default_config(game)
    if resume and base.eval_opponent != name:
        raise AstrozooError(f"{run_dir.path} was not trained against {name}.")
    keys = {"game": game} if resume else _keys(base, name, start is None)
    keys |= argument_keys(steps, seed, None if resume else start)
    config = resolve(base, keys, options, resume)
    policy = stored_policy(config, run_dir, resume, allow_pickle=False)
    make = partial(PolicyTrainer, policy=policy, live={_LIVE: agent})
    run(make, config, run_dir, resume, progress)
    return config


def _keys(recipe: Config, agent: str, from_scratch: bool) -> dict[str, Any]:
    stages = [stage.model_dump() | {"opponents": {agent: 1}} for stage in recipe.stages]
    if not from_scratch:
        stages = [stages[-1] | _RESPONDER]
    return {"steps": DEFAULT_STEPS, "tables": [{}], "stages": stages, "eval_opponent": agent}
