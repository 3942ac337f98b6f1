"""Scripted bots with habits that no change of weights can give, and the rivals made from them.

A game's `habits.py` has `Habits`, which extends the scripted bot's `Weights`, and a `choose` that
wraps the scripted bot's. Every habit is off at 0, where the two play alike. So one compiled bot
serves all of a game's rivals and exploiters, and is the space that `arena.tune` searches.

The module also has two tables of named changes to `Habits`. Anyone may train against those in
`OPEN`. Those in `HELD_OUT` are for the benchmark alone: training and tuning
refuse them. The benchmark's suites rest on both, so a rival's play never changes.
"""

from typing import Any

from ...envs.core import weight
from ...envs.engine import Choose, bot_entry, find_game


def leaning(doc: str, most: float = 1.0) -> Any:
    """Declare a habit: a `float` from 0, where it is off, up to `most`."""
    declared = weight(doc, 0.0)
    declared.low, declared.high = 0.0, most
    return declared


def usual_choice(game: str, script: Any) -> Choose:
    """The entry point of a game's scripted bot, for a rival to call without compiling it again."""
    return bot_entry(find_game(game), script.choose, script.Weights.dtype)
