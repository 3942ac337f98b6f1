"""How much can be won from a frozen agent by training against it."""

import os
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .. import arena
from ..agents.neural.weights import shipped
from ..arena.report.stats import Interval
from ..envs.engine import EnvConfig
from ..envs.utils.errors import AstrozooError
from ..envs.utils.text import plain
from ..envs.utils.validation import whole_number
from .config import CURRENT, SNAPSHOTS, Config, default_config
from .loading import Source
from .run_dir import RunDir
from .runs import train

DEFAULT_STEPS = 1_000_000
_DEALS_AT_ONCE = 1000


@dataclass(frozen=True)
class Response:
    """A responder's result against copies of the agent, on deals that played no part in training.

    Its gain over par is a lower bound on what the agent can be made to lose.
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


def exploit(
    game: str,
    agent: Source,
    steps: int | float | None = None,
    seed: int | None = None,
    *,
    games: int = 2000,
    start: Source | None = None,
    out: Source | None = None,
    resume: bool = False,
    progress: bool = True,
    **options: Any,
) -> Response:
    """Train a responder against a named agent, which holds all other seats, and measure it.

    The responder starts from `start`: by default `pretrained`, or "scratch". `out` keeps its run.
    """
    env_config = EnvConfig.parse(game, **options)
    game, players = env_config.compiled.game.NAME, env_config.options.players
    if players == 1:
        raise AstrozooError("There is nobody to exploit in solitaire. Set players to 2 or more.")
    if not isinstance(agent, str | os.PathLike) or plain(str(agent)) in (CURRENT, SNAPSHOTS):
        raise AstrozooError(f"Give the agent's name, path or module:attribute, not {agent!r}.")
    if resume and out is None:
        raise AstrozooError("--resume needs the folder of the responder's run: give --out.")
    name, games = os.fspath(agent), whole_number(games, "games", 1)
    start = ("pretrained" if shipped(game) else "scratch") if start is None else start
    start = None if plain(str(start)) == "scratch" else start
    keys = {} if resume else _keys(default_config(game), name, start is None)
    with tempfile.TemporaryDirectory() as scratch:
        folder = RunDir(scratch if out is None else out)
        if resume and folder.stored_config().eval_opponent != name:
            raise AstrozooError(f"{folder.path} was not trained against {name}.")
        how: dict[str, Any] = {"config": keys, "resume": resume, "progress": progress}
        train(game, folder.path, steps, seed, start=None if resume else start, **how, **options)
        config = folder.stored_config()
        report = arena.match(
            game,
            [folder.weights, name],
            games,
            config.seed,
            workers=1,
            chunk=_DEALS_AT_ONCE,
            **options,
        )
    share, (low, high) = report.agents[0].win_share or 0.0, report.agents[0].win_interval or (0, 1)
    par = 1 / players
    result = share, (low, high), share - par, (low - par, high - par)
    return Response(game, name, config.start, config.steps, report.games, par, *result)


def _keys(recipe: Config, agent: str, from_scratch: bool) -> Mapping[str, Any]:
    stages = [stage.model_dump() | {"opponents": {agent: 1}} for stage in recipe.stages]
    if not from_scratch:
        stages = [stages[-1] | {"imitation": 0}]
    return {"steps": DEFAULT_STEPS, "tables": [{}], "stages": stages, "eval_opponent": agent}
