"""Compiled bots: one for each game, and the uniformly random one that serves them all.

A game's bot is the module of this package that has the game's name, or the `BOT` member of a game
registered from outside. It has `choose`, a `Weights` record and `STYLES`, named changes to them.
"""

import importlib
import importlib.util
from collections.abc import Mapping
from typing import Any

from ...envs.core import Mask, Record, Stream, pick_legal, rule, weight
from ...envs.core.records import States, as_array
from ...envs.engine import Bot, Decisions, find_game
from ...envs.utils.errors import AstrozooError
from ...envs.utils.text import find
from ...envs.utils.validation import Ints, seed_bits
from ..base import Agent


class CompiledAgent(Agent):
    """An agent whose `bot` environments can also run inside their own compiled loops."""

    def __init__(self, name: str, game: str, bot: Bot) -> None:
        super().__init__(name, game)
        self.bot = bot

    def _act(self, decisions: Decisions) -> Ints:
        return self.bot.act(decisions)


def scripted_agent(
    game: str, seed: int = 0, style: str | None = None, weights: Mapping[str, Any] | None = None
) -> CompiledAgent:
    """A game's scripted bot, in a named style or with some weights changed. Neither compiles."""
    game = find_game(game).NAME
    script = script_of(game)
    if script is None:
        raise AstrozooError(f"{game} has no scripted bot. Give the game's module a BOT member.")
    changes = {} if style is None else script.STYLES[find(style, script.STYLES, f"{game} style")]
    values = _weights(script.Weights, {**changes, **(weights or {})})
    name = "scripted" if style is None else f"scripted:{style}"
    return CompiledAgent(name, game, Bot("scripted", script.choose, values, seed_bits(seed)))


def random_agent(game: str, seed: int = 0) -> CompiledAgent:
    """Picks uniformly among the legal actions."""
    bot = Bot("random", _choose_any, _weights(_NoWeights, {}), seed_bits(seed))
    return CompiledAgent("random", find_game(game).NAME, bot)


def script_of(game: str) -> Any:
    """The module of a game's scripted bot, or None."""
    own = getattr(find_game(game), "BOT", None)
    if own is None and importlib.util.find_spec(f"{__name__}.{game}"):
        return importlib.import_module(f"{__name__}.{game}")
    return own


def _weights(declared: type[Record], changes: Mapping[str, Any]) -> States:
    values = as_array(declared())
    for name, field in declared.fields.items():
        values[name] = field.default
    for name, value in changes.items():
        values[find(name, declared.fields, "weight")] = value
    return values


class _NoWeights(Record):
    unused: float = weight("a record needs a field", 0.0)


@rule
def _choose_any(view: Record, mask: Mask, weights: _NoWeights, luck: Stream) -> int:
    return pick_legal(luck, mask)
