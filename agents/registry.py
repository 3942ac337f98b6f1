"""Makes an `Agent` from a name, a path, an import path, a function, an object or a model."""

import os
from pathlib import Path
from typing import Any

from .. import envs
from ..envs.engine import GAMES, Decisions, EnvConfig, GamePool, compiled_bot, find_game
from ..envs.utils.errors import AstrozooError
from ..envs.utils.text import listing, plain, suggestion
from ..envs.utils.validation import unsigned_seed
from .base import Agent
from .expert import expert_agent, holds_expert
from .kit import default_bot, kit_of
from .neural import model_agent, trained_agent
from .neural.weights import Weights, pretrained_weights, shipped
from .scripted import held_out, random_agent, scripted_agent
from .scripted.wild import wild_agent
from .search import search_agent
from .user.importing import (
    InFolder,
    activated,
    folder_of,
    import_attribute,
    is_import_path,
    loading,
)
from .user.wrappers import FunctionAgent, ObjectAgent, runs_user_code

NAMES = ("random", "scripted", "search", "expert", "optimal", "pretrained")
_NAMES_WITH_DETAIL = {*NAMES} - {"random", "optimal"}  # as in "search:100"


def make(agent: Any, game: str, seed: int | None = 0, temperature: float | None = None) -> Agent:
    """An agent for a game. The same seed gives the same choices in the same games.

    `agent` is one of:

    - "random", "scripted", "scripted:STYLE", "search", "search:BUDGET", "expert",
      "expert:BUDGET", "pretrained", "pretrained:VERSION", or "optimal" for dice solitaire;
    - the path of a training run or of a weights file;
    - "module:attribute" or "path/to/bot.py:attribute", naming any of the following;
    - a function `(observation, action_mask) -> int`;
    - an object, or a class, with `act(decisions)` and perhaps `end(game_id, seat, reward)`;
    - a MaskablePPO model.

    Args:
        agent: Any of the above.
        game: A name from `envs.games()`.
        seed: Fixes the agent's luck. None picks one at random.
        temperature: Replaces that of a trained agent or a model: at 0 it takes its top action, and
            at 1 it samples from its policy. Other agents refuse it.
    """
    if temperature is not None:
        return _at_temperature(make(agent, game, seed), temperature)
    game, seed = find_game(game).NAME, unsigned_seed(seed)
    if isinstance(agent, os.PathLike):
        return _from_path(Path(agent), game, seed)
    if isinstance(agent, str):
        return _from_name(agent.strip(), game, seed)
    return _from_object(agent, game, seed, getattr(agent, "__name__", type(agent).__name__))


def warm(game: str | None = None) -> None:
    """Compile a game and its bots, or all games, now rather than at first use.

    Args:
        game: A name from `envs.games()`, or None for all.
    """
    for name in envs.games() if game is None else [find_game(game).NAME]:
        envs.warm(name)
        config = EnvConfig.parse(name)
        for agent in ("random", "search", default_bot(name), *["pretrained"] * bool(shipped(name))):
            warm_agent(make(agent, name), config)
        expert_agent(name).warm()
        if kit_of(name).bot:
            wild_agent(name).bot.warm(name)
        for rival in held_out(name):  # those that have a habit share a second compiled bot
            scripted_agent(name, style=rival).bot.warm(name)


def warm_up_pool(config: EnvConfig) -> GamePool:
    """One game at its first decision, on which kernels are run so that they compile."""
    pool = GamePool(config, 1)
    pool.reset(0)
    return pool


def warm_agent(agent: Agent, config: EnvConfig) -> None:
    """Compile all that an agent needs to play under these settings. No user's code is called."""
    pool = warm_up_pool(config)
    if runs_user_code(agent) or agent.remembers:
        pool.observe()
        return
    if bot := compiled_bot(agent):
        bot.warm(agent.game)
    getattr(agent, "warm", lambda: None)()
    agent.act(Decisions(pool, pool.all))


def names_user_code(agent: Any) -> bool:
    """Whether `make` would import a user's module or file for this agent."""
    if not isinstance(agent, str) or not is_import_path(name := agent.strip()):
        return False
    is_path = os.path.exists(os.path.expanduser(name))  # noqa: PTH110, PTH111 - as in `_from_name`
    return not is_path and plain(name.partition(":")[0]) not in _NAMES_WITH_DETAIL


def is_user_code(agent: Any) -> bool:
    """Whether an agent, as `make` takes it, runs a user's code, and so could remember its games."""
    if isinstance(agent, Agent):
        return runs_user_code(agent)
    if isinstance(agent, str | os.PathLike):
        return names_user_code(agent)
    return not _is_model(agent)


def _is_model(thing: Any) -> bool:
    has_act = callable(getattr(thing, "act", None))
    return not has_act and hasattr(thing, "predict") and hasattr(thing, "policy")


def _from_name(name: str, game: str, seed: int) -> Agent:
    kind, colon, detail = name.partition(":")
    match plain(kind), detail if colon else None:
        case "random", None:
            return random_agent(game, seed)
        case "scripted", style:
            return scripted_agent(game, seed, style)
        case "search", budget:
            return search_agent(game, seed, budget)
        case "expert", budget:
            return expert_agent(game, seed, budget)
        case "optimal", None:
            if (optimal := kit_of(game).optimal) is None:
                solved = listing(each for each in GAMES if kit_of(each).optimal)
                raise AstrozooError(f"optimal solves only {solved}, not {game}.")
            return optimal()
        case "pretrained", version:
            weights = pretrained_weights(game, version)
            return trained_agent(f"pretrained{colon}{detail}", weights, seed)
    path = Path(os.path.expanduser(name))  # noqa: PTH111 - Path's own form raises on "~nobody"
    if name and os.path.exists(path):  # noqa: PTH110 - Path's own form raises on a long name
        return _from_path(path, game, seed)
    if is_import_path(name):
        return _imported(name, game, seed)
    if len(path.parts) > 1 or path.suffix:
        raise AstrozooError(f"Unknown agent {name!r}: there is no such run folder or weights file.")
    raise AstrozooError(
        f"Unknown agent {name!r}. {suggestion(name, NAMES)} An agent can also be the path of a "
        "training run or a weights file, or module:attribute."
    )


def _at_temperature(agent: Any, temperature: float) -> Agent:
    if not hasattr(agent, "with_temperature"):
        raise AstrozooError(
            f"The agent {agent.name} has no temperature. Only trained policies and models have one."
        )
    tempered: Agent = agent.with_temperature(temperature)
    return tempered


def _from_path(path: Path, game: str, seed: int) -> Agent:
    if path.suffix == ".py":
        raise AstrozooError(f"Name the bot inside the file too, as in {path}:act.")
    if holds_expert(path.expanduser()):
        return expert_agent(game, seed, weights=path)
    return trained_agent(str(path.expanduser()), Weights.read(path.expanduser(), game), seed)


def _imported(name: str, game: str, seed: int) -> Agent:
    with loading(name):
        thing, folder = import_attribute(name), folder_of(name)
        with activated(folder):
            agent = _from_object(thing, game, seed, name)
    if folder and isinstance(agent, FunctionAgent):
        return FunctionAgent(name, game, InFolder(agent.function, name, folder))
    if folder and isinstance(agent, ObjectAgent):
        return ObjectAgent(name, game, InFolder(agent.player, name, folder))
    return agent


def _from_object(thing: Any, game: str, seed: int, name: str) -> Agent:
    if isinstance(thing, Agent):
        if thing.game != game:
            raise AstrozooError(f"The agent {thing.name} is for {thing.game}, not for {game}.")
        return thing
    if isinstance(thing, type):
        try:
            thing = thing()
        except (Exception, SystemExit) as error:
            raise AstrozooError(f"Cannot make {name}() with no arguments: {error!r}.") from error
    if callable(getattr(thing, "act", None)):
        return ObjectAgent(name, game, thing)
    if _is_model(thing):
        return model_agent(thing, game, seed)
    if hasattr(thing, "obs_to_tensor"):
        raise AstrozooError(f"{name} is a model's policy. Give the model itself.")
    if callable(thing):
        return FunctionAgent(name, game, thing)
    raise AstrozooError(
        f"{name} is not an agent. Give a name, a path, a function (observation, action_mask) -> "
        "int, an object with act(decisions), or a MaskablePPO model."
    )
