"""The compiled loop of the search. It works in short spells, between which Ctrl-C is heard."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from ...envs.core import Game, Mask, assign, rule
from ...envs.core.compiler import Kernel, array_of
from ...envs.core.rng import mix
from ...envs.engine import Choose, CompiledGame, resample_rule
from .candidates import nominate_rule
from .halving import SuccessiveHalving, begin, credit, end_world, is_running, verdict
from .rollouts import Simulator, simulator, workspace_dtype
from .settings import Clock


def _play_world_rule(game: Game, rules: Simulator, clock: Clock) -> Callable[..., int]:
    redraw, step = resample_rule(game), game.step
    _, _, roll_out, value = rules

    @rule
    def play_world(
        halving: SuccessiveHalving, root: Any, seat: int, mask: Mask, workspace: Any
    ) -> int:
        """Try every move of the race in one new world. Returns the decisions that it took."""
        assign(workspace.world, root)
        redraw(workspace.world, seat, mix(root.seed, halving.worlds), workspace.luck)
        decisions, par = 0, 0.0
        for index in range(-1, halving.count):
            assign(workspace.trial, workspace.world)
            step(
                workspace.trial,
                seat,
                halving.default_action if index < 0 else halving.candidates[index].action,
            )
            decisions += 1 + roll_out(workspace.trial, seat, mask, workspace, clock(root))
            if index < 0:
                par = value(workspace.trial, seat, workspace)
            else:
                credit(halving.candidates[index], value(workspace.trial, seat, workspace) - par)
        end_world(halving)
        return decisions

    return play_world


@functools.cache
def search_kernel(
    compiled: CompiledGame, choose: Choose, weights: np.dtype[Any], clock: Clock
) -> Kernel:
    """Searches `roots` from a row on, for about `spell` simulated decisions.

    It returns the row to go on from. If that row's race is still running, it is taken up there.
    """
    game = compiled.game
    rules = simulator(game, choose, clock)
    nominate, play_world = nominate_rule(game, rules), _play_world_rule(game, rules, clock)

    def search(
        first: int,
        spell: int,
        roots: Any,
        seats: Any,
        budgets: Any,
        actions: Any,
        advisers: Any,
        halvings: Any,
        workspaces: Any,
        mask: Any,
    ) -> int:
        halving, workspace = halvings[0], workspaces[0]
        for row in range(first, len(roots)):
            if not is_running(halving):
                nominate(halving, roots[row], seats[row], mask, workspace, advisers, budgets[row])
                begin(halving, budgets[row])
            while is_running(halving):
                if spell <= 0:
                    return row
                spell -= play_world(halving, roots[row], seats[row], mask, workspace)
            actions[row] = verdict(halving)
        return len(roots)

    ints, workspaces = array_of(np.int64), array_of(workspace_dtype(game, weights))
    tools = array_of(weights), array_of(SuccessiveHalving.dtype), workspaces, array_of(np.int8)
    arguments = (int, int, array_of(game.State.dtype), ints, ints, ints, *tools)
    return Kernel(search, arguments, f"search for {game.NAME}", checked=compiled.checked)
