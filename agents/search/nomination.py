"""The moves that are worth a race: the bot's own, its advisers', and some drawn at random."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ...envs.core import Game, Mask, below, pick_legal, rule, table
from ...envs.core.bots import Bot
from ...envs.core.records import States
from ...envs.core.sampling import count_legal
from .race import MOST_CHALLENGERS, Race, enter, is_entered
from .rollouts import Simulator

_DISSENT = 0.4  # the standard deviation of the logarithm of an adviser's weight


def advisers_of(bot: Bot, count: int) -> States:
    """The bot's weights, each scaled at random. Where these choose otherwise, the call is close."""
    advisers, rng = np.repeat(bot.weights, count), np.random.default_rng(0)
    for name in advisers.dtype.names or ():
        if advisers[name].dtype.kind == "f":
            advisers[name] *= rng.lognormal(0, _DISSENT, advisers[name].shape)
    return advisers


def nominate_rule(game: Game, rules: Simulator) -> Callable[..., None]:
    """A rule that fills a race, with more challengers for a larger budget."""
    list_moves, ask_bot, _, _ = rules
    blocks = len(game.Actions)
    edges = table([*game.Actions, len(game.Actions.names())])

    @rule
    def nominate(
        race: Race, root: Any, seat: int, mask: Mask, desk: Any, advisers: Any, budget: int
    ) -> None:
        others = min(list_moves(root, seat, mask) - 1, MOST_CHALLENGERS)
        race.count = 0
        race.favourite = ask_bot(root, seat, mask, desk, desk.weights, desk.seed, root.seed)
        for adviser in range(len(advisers)):
            if race.count < min(int(math.sqrt(budget) / 2), others):
                move = ask_bot(root, seat, mask, desk, advisers[adviser], desk.seed, root.seed)
                if not is_entered(race, move):
                    enter(race, move, desk.advice_margin)
        mask[race.favourite] = 0
        for index in range(race.count):
            mask[race.challengers[index].action] = 0
        draw(race, mask, desk, min(race.count + int(desk.breadth * math.sqrt(budget)), others))

    @rule
    def draw(race: Race, mask: Mask, desk: Any, challengers: int) -> None:
        """From each block of actions in turn, so that no kind of move crowds out another."""
        block = below(desk.luck, blocks)
        while race.count < challengers:
            block = (block + 1) % blocks
            moves = mask[edges[block] : edges[block + 1]]
            if count_legal(moves):
                move = pick_legal(desk.luck, moves)
                moves[move] = 0
                enter(race, edges[block] + move, desk.margin)

    return nominate
