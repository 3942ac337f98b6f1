"""From the ways in which users name an agent to an `Agent`."""

import os
from pathlib import Path
from typing import Any

from .. import envs
from ..envs.core.errors import AstrozooError
from ..envs.core.inputs import seed_bits
from ..envs.core.names import plain, suggestion
from ..envs.core.registry import find_game
from .base import Agent
from .importing import import_attribute
from .scripted import random_agent, script_of, scripted_agent
from .search import search_agent
from .users import FunctionAgent, ObjectAgent

NAMES = ("random", "scripted", "search", "optimal", "pretrained")


def make(agent: Any, game: str, seed: int | None = 0) -> Agent:
    """An agent for a game. The same seed gives the same choices in the same games.

    `agent` is one of:

    - "random", "scripted", "scripted:STYLE", "search", "search:BUDGET", "pretrained", or
      "optimal" for dice solitaire;
    - the path of a training run or of a weights file;
    - "module:attribute" or "path/to/bot.py:attribute", naming any of the following;
    - a function `(observation, action_mask) -> int`;
    - an object, or a class, with `act(decisions)` and perhaps `end(game_id, seat, reward)`;
    - a MaskablePPO model.
    """
    game, seed = find_game(game).NAME, seed_bits(seed) % 2**64
    if isinstance(agent, os.PathLike):
        return _trained(Path(agent), game, seed)
    if isinstance(agent, str):
        return _named(agent.strip(), game, seed)
    return _wrapped(agent, game, seed, getattr(agent, "__name__", type(agent).__name__))


def warm(game: str | None = None) -> None:
    """Compile a game and its bots, or all games, now rather than at first use."""
    for name in envs.games() if game is None else [find_game(game).NAME]:
        envs.warm(name)
        for bot in [random_agent(name)] + ([scripted_agent(name)] if script_of(name) else []):
            bot.bot.warm(name)
        search_agent(name).warm()


def _named(name: str, game: str, seed: int) -> Agent:
    kind, colon, detail = name.partition(":")
    match plain(kind), detail if colon else None:
        case "random", None:
            return random_agent(game, seed)
        case "scripted", style:
            return scripted_agent(game, seed, style)
        case "search", budget:
            return search_agent(game, seed, budget)
        case "optimal", None:
            from .optimal import OptimalAgent

            return OptimalAgent(game)
        case "pretrained", None:
            from .neural import pretrained_agent

            return pretrained_agent(game, seed)
    path = Path(os.path.expanduser(name))  # noqa: PTH111 - Path's own form raises on "~nobody"
    if name and os.path.exists(path):  # noqa: PTH110 - Path's own form raises on a long name
        return _trained(path, game, seed)
    if name.rpartition(":")[2].replace(".", "_").isidentifier() and colon:
        return _wrapped(import_attribute(name), game, seed, name)
    if len(path.parts) > 1 or path.suffix:
        raise AstrozooError(f"Unknown agent {name!r}: there is no such run folder or weights file.")
    raise AstrozooError(
        f"Unknown agent {name!r}. {suggestion(name, NAMES)} An agent can also be the path of a "
        "training run or a weights file, or module:attribute."
    )


def _trained(path: Path, game: str, seed: int) -> Agent:
    if path.suffix == ".py":
        raise AstrozooError(f"Name the bot inside the file too, as in {path}:act.")
    from .neural import load_agent

    return load_agent(path.expanduser(), game, seed)


def _wrapped(thing: Any, game: str, seed: int, name: str) -> Agent:
    if isinstance(thing, Agent):
        if thing.game != game:
            raise AstrozooError(f"The agent {thing.name} is for {thing.game}, not for {game}.")
        return thing
    if isinstance(thing, type):
        try:
            thing = thing()
        except Exception as error:
            raise AstrozooError(f"Cannot make {name}() with no arguments: {error!r}.") from error
    if callable(getattr(thing, "act", None)):
        return ObjectAgent(name, game, thing)
    if hasattr(thing, "predict") and hasattr(thing, "policy"):
        from .neural import model_agent

        return model_agent(thing, game, seed)
    if callable(thing):
        return FunctionAgent(name, game, thing)
    raise AstrozooError(
        f"{name} is not an agent. Give a name, a path, a function (observation, action_mask) -> "
        "int, an object with act(decisions), or a MaskablePPO model."
    )
