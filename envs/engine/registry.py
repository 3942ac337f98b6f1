"""The games that astrozoo knows, by name."""

import importlib.metadata
import pkgutil
import re
import warnings
from typing import NamedTuple

from ..core.game import Game, resolve_game
from ..core.task import Task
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
    return game
