"""The games that astrozoo knows, by name."""

import importlib
from typing import cast

from ..core.game import Game
from ..utils.text import find

_games: dict[str, Game | str] = {}


def add_game(name: str, game: Game | str) -> None:
    """Register a game, or the path of a module to import when it is first used."""
    _games[name] = game


def game_names() -> list[str]:
    """The names of all registered games."""
    return list(_games)


def find_game(name: str) -> Game:
    """The game that `name` spells."""
    game = _games[find(name, _games, "game")]
    return cast(Game, importlib.import_module(game)) if isinstance(game, str) else game


# The built-in games, with the versions that their environment ids carry.
GAMES = {
    "empire_admiral_fleet": 0,
    "galaxy_trucker": 0,
    "merchant_prince": 0,
    "starfarers": 0,
}

SIMULTANEOUS = {"merchant_prince"}
