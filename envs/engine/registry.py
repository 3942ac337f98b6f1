"""The games that astrozoo knows, by name, and their ids in PettingZoo and Gymnasium."""

import importlib.metadata
import pkgutil
import re
import warnings
from collections.abc import Mapping
from typing import NamedTuple

import gymnasium
import pettingzoo

from ..core.game import Game, resolve_game
from ..core.task import Task, read_tasks, task_id, with_full_game
from ..utils.errors import AstrozooError
from ..utils.text import find


class Listing(NamedTuple):
    """What is known of an installed game before its module is imported."""

    module: str
    version: int = 0
    simultaneous: bool = False


# The built-in games.
GAMES = {
    "empire_admiral_fleet": Listing("astrozoo.envs.empire_admiral_fleet"),
    "galaxy_trucker": Listing("astrozoo.envs.galaxy_trucker"),
    "merchant_prince": Listing("astrozoo.envs.merchant_prince", simultaneous=True),
    "starfarers": Listing("astrozoo.envs.starfarers"),
}


def _installed_games() -> dict[str, Listing]:
    """The built-in games, and those that packages offer as entry points. None is imported."""
    found = dict(GAMES)
    for point in sorted(importlib.metadata.entry_points(group="astrozoo.games"), key=str):
        match = re.fullmatch(r"([a-z][a-z0-9_]*)-v(\d+)", point.name)
        if match and match[1] not in found:
            # Only its module can say whether it is simultaneous, and `make_parallel` asks that.
            found[match[1]] = Listing(point.value, int(match[2]), simultaneous=True)
        else:
            fault = f"{found[match[1]].module} has that name" if match else "write it as NAME-v0"
            message = f"The game {point.name} of {point.value} is left out: {fault}."
            warnings.warn(message, stacklevel=1)
    return found


INSTALLED = _installed_games()
_games: dict[str, Game] = {}


def add_game(game: Game, by_module: str | None = None) -> None:
    """Register a resolved game in this process.

    It replaces an installed game of its name, unless that game's module is what registers itself.
    """
    if game.NAME in INSTALLED and INSTALLED[game.NAME].module != by_module:
        del INSTALLED[game.NAME]
    _games[game.NAME] = game
    _register_ids(game.NAME, game.VERSION, game.SIMULTANEOUS, game.TASKS)


def is_installed(game: str) -> bool:
    """Whether other processes know this game too, by its name alone."""
    return game in INSTALLED


def game_names() -> list[str]:
    """The names of all registered games."""
    return list(INSTALLED | _games)


def find_game(name: str) -> Game:
    """The game that `name` spells. An installed one is imported and resolved at its first use."""
    if not (isinstance(name, str) and name in _games):
        name = find(name, game_names(), "game")
    return _games.get(name) or _games.setdefault(name, _load(name, INSTALLED[name]))


def find_task(game: str, name: str) -> Task:
    """The task of a game that `name` spells."""
    rules = find_game(game)
    return rules.TASKS[find(name, rules.TASKS, f"{rules.NAME} task")]


def _load(name: str, listing: Listing) -> Game:
    try:
        module = pkgutil.resolve_name(listing.module)
    except (AttributeError, ImportError) as error:
        raise AstrozooError(f"Cannot import {listing.module}, the game {name}: {error}.") from error
    game = resolve_game(module)
    if (name, listing.version) != (game.NAME, game.VERSION):
        raise AstrozooError(
            f"{listing.module} is listed as {name}-v{listing.version}, but its NAME and VERSION "
            f"say {game.NAME}-v{game.VERSION}."
        )
    _register_ids(name, game.VERSION, game.SIMULTANEOUS, game.TASKS)
    return game


def _register_ids(name: str, version: int, simultaneous: bool, tasks: Mapping[str, Task]) -> None:
    """Register a game under the id `astrozoo/NAME-vVERSION`, and its tasks under theirs."""
    env_id, kwargs = f"astrozoo/{name}-v{version}", {"game": name}
    if env_id not in gymnasium.registry:
        pettingzoo.register("aec", env_id, "astrozoo.envs:make", kwargs=kwargs)
        if simultaneous:
            pettingzoo.register("parallel", env_id, "astrozoo.envs:make_parallel", kwargs=kwargs)
    ids = {env_id: kwargs}
    for task, settings in with_full_game(tasks).items():
        ids[task_id(name, task, settings.version)] = kwargs | {"task": task}
    for each in (each for each in ids if each not in gymnasium.registry):
        # The env checks its own input, and without wrappers `action_masks` stays within reach.
        gymnasium.register(
            each,
            entry_point="astrozoo.agents.single_seat:make_env",
            vector_entry_point="astrozoo.agents.single_seat:make_vector_env",
            order_enforce=False,
            disable_env_checker=True,
            kwargs=ids[each],
        )


# The tasks of an outside game are known only once it is loaded.
for _name, (_module, _version, _simultaneous) in INSTALLED.items():
    _register_ids(_name, _version, _simultaneous, read_tasks(_module) if _name in GAMES else {})
