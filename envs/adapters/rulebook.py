"""A game's rules as text: the specification, and the shorter rule book for a player."""

import inspect
from pathlib import Path

from ..core.game import Game
from ..core.options import GameOptions

_RULES = Path(__file__).parents[2] / "docs" / "rules"


def rules_of(game: Game) -> str:
    """The numbered rules of a built-in game, or the docstring of a game from outside."""
    path = _RULES / f"{game.NAME}.md"
    return path.read_text("utf-8") if path.is_file() else inspect.getdoc(game) or ""


def rulebook_of(game: Game, options: GameOptions) -> str:
    """The game's own `rulebook(options)`, or else its rules with the options listed."""
    if game.rulebook:
        return str(game.rulebook(options))
    chosen = ", ".join(f"{name}={value}" for name, value in options)
    return f"# {game.TITLE}\n\n{rules_of(game)}\n\nThe options of this game are: {chosen}.\n"
