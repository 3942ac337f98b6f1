"""The games that astrozoo knows, by name."""

import pkgutil
from typing import NamedTuple

from ..core.game import Game, resolve_game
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
_installed = dict(GAMES)
_games: dict[str, Game] = {}


def add_game(game: Game) -> None:
    """Register a resolved game in this process."""
    _games[game.NAME] = game


def game_names() -> list[str]:
    """The names of all registered games."""
    return list(_installed | _games)


def find_game(name: str) -> Game:
    """The game that `name` spells. An installed one is imported and resolved at its first use."""
    if not (isinstance(name, str) and name in _games):
        name = find(name, game_names(), "game")
    return _games.get(name) or _games.setdefault(name, _load(name, _installed[name]))


def _load(name: str, listing: Listing) -> Game:
    game = resolve_game(pkgutil.resolve_name(listing.module))
    if (name, listing.version) != (game.NAME, game.VERSION):
        raise AstrozooError(
            f"{listing.module} is listed as {name}-v{listing.version}, but its NAME and VERSION "
            f"say {game.NAME}-v{game.VERSION}."
        )
    return game
