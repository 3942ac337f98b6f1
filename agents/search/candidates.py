"""The moves that search tries: the bot's own, its advisers', and some drawn at random."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ...envs.core import Game, Mask, below, pick_legal, rule, table
from ...envs.core.records import States
from ...envs.core.rng import count_legal
from ...envs.engine import Bot, Choose
from .halving import MAX_CANDIDATES, SuccessiveHalving, enter, is_entered
from .rollouts import bot_rules

_DISSENT = 0.4  # the standard deviation of the logarithm of an adviser's weight


def advisers_of(bot: Bot, count: int) -> States:
    """Make `count` copies of the bot's weights, each scaled at random, to propose other moves."""
    advisers, rng = np.repeat(bot.weights, count), np.random.default_rng(0)
    for name in advisers.dtype.names or ():
        if advisers[name].dtype.kind == "f":
            advisers[name] *= rng.lognormal(0, _DISSENT, advisers[name].shape)
    return advisers


def nominate_rule(game: Game, choose: Choose) -> Callable[..., None]:
    """A rule that enters the candidates, with more of them for a larger budget."""
    list_moves, ask_bot = bot_rules(game, choose)
    blocks = len(game.Actions)
    edges = table([*game.Actions, len(game.Actions.names())])

    @rule
    def nominate(
        halving: SuccessiveHalving,
        root: Any,
        seat: int,
        mask: Mask,
        workspace: Any,
        advisers: Any,
        budget: int,
    ) -> None:
        others = min(list_moves(root, seat, mask) - 1, MAX_CANDIDATES)
        halving.count = 0
        halving.default_action = ask_bot(
            root, seat, mask, workspace, workspace.weights, workspace.seed, root.seed
        )
        for adviser in range(len(advisers)):
            if halving.count < min(int(math.sqrt(budget) / 2), others):
                move = ask_bot(
                    root, seat, mask, workspace, advisers[adviser], workspace.seed, root.seed
                )
                if not is_entered(halving, move):
                    enter(halving, move, workspace.advice_margin)
        mask[halving.default_action] = 0
        for index in range(halving.count):
            mask[halving.candidates[index].action] = 0
        draw(
            halving,
            mask,
            workspace,
            min(halving.count + int(workspace.breadth * math.sqrt(budget)), others),
        )

    @rule
    def draw(halving: SuccessiveHalving, mask: Mask, workspace: Any, candidates: int) -> None:
        """Enter random moves, from each block in turn, so that no kind crowds out another."""
        block = below(workspace.luck, blocks)
        while halving.count < candidates:
            block = (block + 1) % blocks
            moves = mask[edges[block] : edges[block + 1]]
            if count_legal(moves):
                move = pick_legal(workspace.luck, moves)
                moves[move] = 0
                enter(halving, edges[block] + move, workspace.margin)

    return nominate
