"""Compare designs for the search agent, each against scripted bots on the same deals.

    python benchmarks/search_designs.py merchant_prince --games 400
    python benchmarks/search_designs.py starfarers --designs halving --scales 1 10

A row's gain is its win share less the first row's, in points, paired by deal. Intervals are 95%.

All designs have the same budget, rollouts, horizon and values, unless their names say otherwise.
The tree is single-observer information-set MCTS, given every help against these rivals: it branches
on the searcher's own moves only, has the scripted bot answer for the others, and uses the bot's
move as its prior.
"""

import argparse
import functools
import math
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from astrozoo import arena, envs
from astrozoo.agents.search import Analysis, SearchAgent, search_agent
from astrozoo.agents.search.rollouts import (
    LONGEST_ROLLOUT,
    new_workspace,
    simulator,
    workspace_dtype,
)
from astrozoo.agents.search.settings import Clock, settings_of
from astrozoo.arena.report.stats import Tally, difference_of
from astrozoo.envs.core import Mask, Outcome, Record, assign, field, rule, weight
from astrozoo.envs.core.compiler import Kernel, array_of
from astrozoo.envs.core.rng import mix
from astrozoo.envs.engine import Choose, CompiledGame, Decisions, bot_entry, compiled_game_of

BOTS_PRIOR = 0.5  # the other half is shared by all legal moves


class Edge(Record):
    """A move from a node. The tree is an array of these, indexed by node and action."""

    visits: int = field("simulations that took it", 0, 2**31 - 1)
    child: int = field("the node that it leads to; 0 before its first visit", 0, 2**31 - 1)
    total: float = weight("the sum of their values", 0.0)


@rule
def select(edges: Any, mask: Mask, default_action: int, exploration: float) -> int:
    """PUCT among the moves that are legal in this world. An untried move counts as average."""
    visits, total, moves = 0, 0.0, 0
    for action in range(len(mask)):
        if mask[action]:
            visits, total = visits + edges[action].visits, total + edges[action].total
            moves += 1
    best, best_bound = default_action, -math.inf
    for action in range(len(mask) if visits else 0):
        if mask[action]:
            edge = edges[action]
            mean = edge.total / edge.visits if edge.visits else total / visits
            prior = (1 - BOTS_PRIOR) / moves + BOTS_PRIOR * (action == default_action)
            bound = mean + exploration * prior * math.sqrt(visits) / (1 + edge.visits)
            if bound > best_bound:
                best, best_bound = action, bound
    return best


@functools.cache
def tree_kernel(
    compiled: CompiledGame, choose: Choose, weights: np.dtype[Any], clock: Clock
) -> Kernel:
    """Grows one decision's tree, a node a simulation, and returns the bot's own move."""
    game = compiled.game
    list_moves, ask_bot, roll_out, value = simulator(game, bot_entry(game, choose, weights), clock)
    redraw, step = compiled.entries.resample, compiled.entries.step
    to_act, outcome = game.to_act, game.outcome

    def grow(
        roots: Any, seat: int, tree: Any, path: Any, workspaces: Any, mask: Any, exploration: float
    ) -> int:
        root, workspace = roots[0], workspaces[0]
        state, start = workspace.trial, clock(root)
        list_moves(root, seat, mask)
        default_action = ask_bot(
            root, seat, mask, workspace, workspace.weights, workspace.seed, root.seed
        )
        for new_node in range(1, len(tree)):
            assign(state, root)
            redraw(state, seat, mix(root.seed, new_node), workspace.luck)
            node, depth, actor = 0, 0, seat
            for decision in range(LONGEST_ROLLOUT):
                branches = list_moves(state, actor, mask) > 1 and actor == seat
                habits = workspace.seed if actor == seat else state.seed
                luck = mix(state.seed, decision)
                action = ask_bot(state, actor, mask, workspace, workspace.weights, habits, luck)
                if branches:
                    action = select(
                        tree[node], mask, action if node else default_action, exploration
                    )
                    path[depth, 0], path[depth, 1] = node, action
                    depth += 1
                    if not tree[node, action].child:
                        tree[node, action].child = new_node
                    node = tree[node, action].child
                step(state, actor, action)
                is_late = clock(state) - start >= workspace.horizon
                if node == new_node or is_late or outcome(state) != Outcome.PLAYING:
                    break
                actor = to_act(state)
            roll_out(state, seat, mask, workspace, start)
            result = value(state, seat, workspace)
            for level in range(depth):
                edge = tree[path[level, 0], path[level, 1]]
                edge.visits, edge.total = edge.visits + 1, edge.total + result
        return default_action

    tree = array_of(Edge.dtype, 2), array_of(np.int64, 2)
    tools = array_of(workspace_dtype(game, weights)), array_of(np.int8)
    arguments = (array_of(game.State.dtype), int, *tree, *tools, float)
    return Kernel(grow, arguments, f"{game.NAME} tree search", game=game.NAME)


class TreeAgent(SearchAgent):
    """Plays the most visited move."""

    def __init__(self, game: str, seed: int, budget: int, exploration: float) -> None:
        super().__init__("tree", game, seed, settings_of(game, {"budget": budget}))
        self.exploration = exploration

    def _kernel(self, compiled: CompiledGame) -> Kernel:
        bot = self.rollout_bot
        return tree_kernel(compiled, bot.choose, bot.weights.dtype, self.settings.clock)

    def _search(self, decisions: Decisions, out: Analysis) -> None:
        compiled, (roots, budgets) = compiled_game_of(decisions), self._roots_and_budgets(decisions)
        workspace = new_workspace(compiled.game, self.rollout_bot, self.settings)
        tools = (
            np.zeros((LONGEST_ROLLOUT, 2), int),
            workspace,
            np.zeros(compiled.action_count, np.int8),
        )
        seats, grow = decisions.seat, self._kernel(compiled).run
        for row, budget in enumerate(budgets):
            tree = np.zeros((budget + 1, compiled.action_count), Edge.dtype)
            default_action = grow(roots[row : row + 1], seats[row], tree, *tools, self.exploration)
            visits = tree[0]["visits"]
            out.action[row] = (
                default_action if visits[default_action] == visits.max() else visits.argmax()
            )


DESIGNS: dict[str, Callable[[str, int, int], Any]] = {
    "halving": search_agent,
    "halving-no-margin": functools.partial(search_agent, margin=0, advice_margin=0),
    "halving-no-advisers": functools.partial(search_agent, advisers=0),
    "halving-no-horizon": functools.partial(search_agent, horizon=10**9),
    **{f"tree-{c}": functools.partial(TreeAgent, exploration=c) for c in (0.1, 0.3, 1.0, 3.0)},
}


def measure(game: str, agent: SearchAgent, games: int, seed: int) -> tuple[str, Tally]:
    """A row's cells (games, win share, lead in score, CPU time), and each deal's wins."""
    arena.match(game, ["search:1", "scripted"], games=1, workers=1)
    agent.warm()
    started = time.process_time()
    report = arena.match(game, [agent, "scripted"], games=games, seed=seed, workers=1)
    seconds = (time.process_time() - started) / report.games
    standing, (lead, leads) = report[0], report.difference(0, 1, "mean_score")
    if standing.first_error or not standing.win_interval or not leads:
        raise SystemExit(standing.first_error or "Play more games: intervals need two deals.")
    low, high = standing.win_interval
    share = f"{standing.win_share:.1%} ({low:.1%} to {high:.1%})"
    cells = f"{report.games} | {share} | {lead:+.2f} ± {leads[1] - lead:.2f} | {seconds:.3f}"
    seats = report.to_pandas()
    wins = seats[seats.agent == standing.label].groupby("deal").win
    return cells, Tally(wins.sum().to_numpy(), wins.size().to_numpy())


def paired_gain(wins: Tally, first: Tally) -> str:
    gain, interval = difference_of(wins, first)
    if not interval or np.array_equal(wins.totals, first.totals):
        return ""
    return f"{100 * gain:+.1f} ± {100 * (interval[1] - gain):.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("game", choices=envs.games())
    parser.add_argument("--designs", nargs="+", choices=DESIGNS, default=DESIGNS)
    parser.add_argument("--scales", nargs="+", type=float, default=[1], help="of the usual budget")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    print("| design | budget | games | win share | lead in score | CPU seconds a game | gain |")
    print("| --- " * 7 + "|")
    first: Tally | None = None
    for scale in given.scales:
        budget = round(scale * settings_of(given.game, {}).budget)
        for design in given.designs:
            agent = DESIGNS[design](given.game, given.seed, budget)
            cells, wins = measure(given.game, agent, given.games, given.seed)
            first = first or wins
            print(f"| {design} | {budget} | {cells} | {paired_gain(wins, first)} |", flush=True)


if __name__ == "__main__":
    main()
