"""The compiled loop of the search. It works in short spells, between which Ctrl-C is heard."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from ...envs.core import Game, Mask, assign, rule
from ...envs.core.bots import Choose
from ...envs.core.chance import mix
from ...envs.core.compiler import Kernel, array_of
from ...envs.core.engine import Engine
from ...envs.core.knowledge import redraw_rule
from .nomination import nominate_rule
from .race import Race, begin, credit, end_world, is_running, verdict
from .rollouts import Simulator, desk_dtype, simulator
from .settings import Clock


def _play_world_rule(game: Game, rules: Simulator, clock: Clock) -> Callable[..., int]:
    redraw, step = redraw_rule(game), game.step
    _, _, roll_out, value = rules

    @rule
    def play_world(race: Race, root: Any, seat: int, mask: Mask, desk: Any) -> int:
        """Try every move of the race in one new world. Returns the decisions that it took."""
        assign(desk.world, root)
        redraw(desk.world, seat, mix(root.seed, race.worlds), desk.luck)
        decisions, par = 0, 0.0
        for index in range(-1, race.count):
            assign(desk.trial, desk.world)
            step(desk.trial, seat, race.favourite if index < 0 else race.challengers[index].action)
            decisions += 1 + roll_out(desk.trial, seat, mask, desk, clock(root))
            if index < 0:
                par = value(desk.trial, seat, desk)
            else:
                credit(race.challengers[index], value(desk.trial, seat, desk) - par)
        end_world(race)
        return decisions

    return play_world


@functools.cache
def search_kernel(engine: Engine, choose: Choose, weights: np.dtype[Any], clock: Clock) -> Kernel:
    """Searches `roots` from a row on, for about `spell` simulated decisions.

    It returns the row to go on from. If that row's race is still running, it is taken up there.
    """
    game = engine.game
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
        races: Any,
        desks: Any,
        mask: Any,
    ) -> int:
        race, desk = races[0], desks[0]
        for row in range(first, len(roots)):
            if not is_running(race):
                nominate(race, roots[row], seats[row], mask, desk, advisers, budgets[row])
                begin(race, budgets[row])
            while is_running(race):
                if spell <= 0:
                    return row
                spell -= play_world(race, roots[row], seats[row], mask, desk)
            actions[row] = verdict(race)
        return len(roots)

    ints, desks = array_of(np.int64), array_of(desk_dtype(game, weights))
    tools = array_of(weights), array_of(Race.dtype), desks, array_of(np.int8)
    arguments = (int, int, array_of(game.State.dtype), ints, ints, ints, *tools)
    return Kernel(search, arguments, f"search for {game.NAME}", checked=engine.checked)
