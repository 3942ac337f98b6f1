"""A rival to train against: the scripted bot, with spells of random play."""

import functools
from dataclasses import replace
from typing import Any

from ...envs.core import Mask, Stream, pick_legal, rule
from ...envs.core.rng import mix
from ...envs.engine import Choose, bot_entry, find_game
from . import CompiledAgent, scripted_agent

# It plays at random for one spell in five. A spell is long enough to draft a whole offer.
_SPELL_MOVES, _SPELLS = 8, 5
_DRAWS_A_MOVE = 2**24  # of a bot's generator


def wild_agent(game: str) -> CompiledAgent:
    """The agent that a training config calls `scripted:wild`."""
    bot = scripted_agent(game).bot
    choose = _with_wild_spells(bot_entry(find_game(game), bot.choose, bot.weights.dtype))
    return CompiledAgent("scripted:wild", game, replace(bot, name="wild", choose=choose))


@functools.cache
def _with_wild_spells(choose: Choose) -> Choose:
    @rule
    def choose_wildly(view: Any, mask: Mask, weights: Any, luck: Stream) -> int:
        spell = luck.count // (_DRAWS_A_MOVE * _SPELL_MOVES)
        if mix(luck.key, spell) % _SPELLS == 0:
            return pick_legal(luck, mask)
        return choose(view, mask, weights, luck)

    return choose_wildly
