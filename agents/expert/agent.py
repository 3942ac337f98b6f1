"""The agent that plays by look-ahead and a value network, and its kernels."""

import functools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...envs.core import assign, rule, scratch, seat_after
from ...envs.core.compiler import Kernel, array_of, on_stack
from ...envs.core.records import States
from ...envs.engine import (
    Choose,
    CompiledGame,
    Decisions,
    compiled_game_of,
    find_game,
    get_compiled_game,
)
from ...envs.utils.pickling import Picklable, Saved
from ..neural import trained_agent
from ..neural.agent import NeuralAgent
from ..neural.weights import pretrained_weights
from ..scripted import default_agent, scripted_agent
from ..search.agent import AnalysingAgent
from ..search.halving import SuccessiveHalving
from ..search.kernel import Analysis, run_search, search_kernel
from ..search.rollouts import MAX_ROLLOUT
from .lookahead import Tools, lookahead, new_tools, state_hash, tool_types
from .network import Arrays, layout_of
from .profile import Profile, profile_of

_ARGUMENTS = ("name", "game", "seed", "budget", "arrays")
_CHANCE_WORLDS = 16
_UNLIKELY = 1e-3  # the policy's say in a move stops at about this probability
_LEAST_WORTH = 0.01  # of a spread, in win chance, so that a decided game's moves keep their order
_ROWS_AT_ONCE = 256  # between two chances for Ctrl-C


class ExpertAgent(Picklable, AnalysingAgent):
    """Looks ahead in sampled worlds, and asks a value network how things then stand.

    Made by `expert_agent`. With no network, its rollouts run to the end of the game.
    """

    def __init__(self, name: str, game: str, seed: int, budget: int, arrays: Arrays | None) -> None:
        super().__init__(name, game)
        self.seed, self.budget, self.arrays = seed, budget, arrays
        self._profile = profile_of(game)
        self._bot, self._bots = rollout_bots(game, seed)
        layout = layout_of(self._profile)
        self._network = np.zeros(1, layout.dtype) if arrays is None else layout.compiled(arrays)

    _restored = (*_ARGUMENTS, "_profile", "_bot", "_bots", "_network")

    def _save(self) -> Saved:
        return {name: getattr(self, name) for name in _ARGUMENTS}

    def _restore(self, saved: Saved) -> None:
        ExpertAgent.__init__(self, **saved)

    def _contents(self) -> Iterator[object]:
        yield self.budget
        if self._profile.policy_weight:
            yield self._profile.policy_weight
        yield from (array for _, array in sorted((self.arrays or {}).items()))

    def warm(self) -> None:
        """Compile the look-ahead, or read it from the cache."""
        compiled = get_compiled_game(self.game)
        _ = self._kernel(_search_kernel, compiled).run, self._kernel(_chances_kernel, compiled).run
        _ = _transpositions_kernel(compiled).run

    def win_chances(self, decisions: Decisions) -> NDArray[np.float32]:
        """Each seat's chance of winning, from what the deciding seat knows.

        It takes all seats to be equally skilled, and averages over 16 sampled worlds.

        Args:
            decisions: N decisions. Those of finished games get their actual result.

        Returns:
            float32[N, players], with the deciding seat first and the others leftwards from it.
            Each row sums to 1.
        """
        self._check(decisions)
        return self._judge(decisions)[0]

    def analyse(self, decisions: Decisions) -> Analysis:
        """Search as `act` does.

        Args:
            decisions: N pending decisions, from `batch.decisions()` or `env.decisions()`.

        Returns:
            The moves that `act` gives, with the value and the visits of each move that was tried.
            The move that it plays is given the seat's win chance, and another move that chance
            plus what it gains on it. In solitaire, values are expected scores.
        """
        found = super().analyse(decisions)
        if decisions.options.players > 1:
            # Where nothing was searched, the rollouts behind the win chance are the move's visits.
            rows = np.flatnonzero(~found.visits.any(axis=1) & decisions.action_mask.any(axis=1))
            found.values[rows, found.action[rows]] = 0
            found.visits[rows, found.action[rows]] = _CHANCE_WORLDS
            chances, shares = self._judge(decisions)
            gains = found.values - np.take_along_axis(found.values, found.action[:, None], axis=1)
            # The search's values are in part a lead in score, which is worth less to a seat that
            # is far ahead or behind. A lead of one spread makes its odds ten times as high.
            chance, share = chances[:, :1], shares[:, None]
            worth = math.log(10) * chance * (1 - chance) + _LEAST_WORTH
            gains *= worth / (worth + share * (1 - worth))
            np.clip(chance + gains, 0, 1, out=found.values)
        return found

    def advantages(self, decisions: Decisions) -> Analysis:
        """As `analyse`, with each move's value less that of the move played, which has 0.

        Args:
            decisions: N pending decisions.

        Returns:
            The analysis. An untried move has the value of a tried one with the same result.
        """
        found = super().advantages(decisions)
        roots = self._roots(decisions)
        kernel = _transpositions_kernel(compiled_game_of(decisions))
        kernel.run(roots, decisions.seat, decisions.action_mask, roots[:1].copy(), found.values)
        return found

    def _judge(self, decisions: Decisions) -> tuple[NDArray[np.float32], NDArray[np.float64]]:
        """The win chances, and for each decision the share of its values that is a lead."""
        chances = np.zeros((len(decisions), decisions.options.players))
        roots, tools, shares = self._roots(decisions), self._tools(1), np.zeros(len(decisions))
        kernel = self._kernel(_chances_kernel, compiled_game_of(decisions))
        for first in range(0, len(roots), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            kernel.run(roots[rows], decisions.seat[rows], tools, chances[rows], shares[rows])
        return np.asarray(chances / chances.sum(axis=1, keepdims=True), np.float32), shares

    def _search(self, decisions: Decisions, out: Analysis) -> None:
        roots = self._roots(decisions)
        kernel = self._kernel(_search_kernel, compiled_game_of(decisions))
        budgets = np.full(len(roots), self.budget, np.int64)
        bonuses = None
        if weight := self._profile.policy_weight:
            bonuses = weight * np.log(_policy(self.game).probabilities(decisions) + _UNLIKELY)
        tools = self._tools(self._profile.horizon)
        run_search(kernel, roots, decisions.seat, budgets, tools, out, bonuses)

    def _kernel(self, make: Any, compiled: CompiledGame) -> Kernel:
        kernel: Kernel = make(compiled, self._profile, self._bot.choose, self._bots.dtype)
        return kernel

    def _tools(self, horizon: int) -> Tools:
        horizon = MAX_ROLLOUT if self.arrays is None else horizon
        game, seed = find_game(self.game), self._bot.seed
        return new_tools(game, self._profile, self._bots, self._network, seed=seed, horizon=horizon)


@functools.cache
def _policy(game: str) -> NeuralAgent:
    return trained_agent("pretrained", pretrained_weights(game, "v1"), 0)


def rollout_bots(game: str, seed: int) -> tuple[Any, States]:
    """The rollout bot, and an array of its weights followed by those of its models of rivals."""
    bot, styles = default_agent(game, seed).bot, profile_of(game).rivals
    rivals = [bot if each is None else scripted_agent(game, seed, each).bot for each in styles]
    return bot, np.concatenate([each.weights for each in (bot, *rivals)])


@rule
def _first_action(macro: int, tools: Tools) -> int:
    return int(tools.workspace[0].macros.items[macro].actions[0])


@functools.cache
def _search_kernel(
    compiled: CompiledGame, profile: Profile, choose: Choose, weights: np.dtype[Any]
) -> Kernel:
    start, play_world, _ = lookahead(compiled.game, profile, choose, weights)
    tools = tool_types(compiled.game, profile, weights)
    return search_kernel(compiled, start, play_world, _first_action, tools, "expert")


@functools.cache
def _chances_kernel(
    compiled: CompiledGame, profile: Profile, choose: Choose, weights: np.dtype[Any]
) -> Kernel:
    game, is_solo = compiled.game, profile.is_solo
    judge, kind = lookahead(game, profile, choose, weights).judge, SuccessiveHalving.dtype

    def add_up(roots: Any, seats: Any, tools: Tools, chances: Any, shares: Any) -> None:
        workspace, unused = tools.workspace[0], on_stack(kind)
        for row in range(len(roots)):
            root, seat = roots[row], seats[row]
            shares[row] = 1.0 if is_solo(root) else workspace.lead_share
            for world in range(_CHANCE_WORLDS):
                judge(unused, root, seat, world, tools)
                for offset in range(root.seats):
                    share = workspace.chances[seat_after(root, seat, offset)]
                    chances[row, offset] += share if root.seats > 1 else 1.0

    arguments = array_of(game.State.dtype), array_of(np.int64), tool_types(game, profile, weights)
    how: dict[str, Any] = {"checked": compiled.checked, "game": game.NAME}
    found = array_of(np.float64, 2), array_of(np.float64)
    return Kernel(add_up, (*arguments, *found), f"{game.NAME} chances", **how)


@functools.cache
def _transpositions_kernel(compiled: CompiledGame) -> Kernel:
    step, size = compiled.entries.step, compiled.action_count

    def share_values(roots: Any, seats: Any, masks: Any, trials: Any, values: Any) -> None:
        results, trial = scratch(size), trials[0]
        for row in range(len(roots)):
            mask, known, untried = masks[row], values[row], False
            for action in range(size):
                untried |= mask[action] != 0 and math.isnan(known[action])
            for action in range(size if untried else 0):
                if mask[action]:
                    assign(trial, roots[row])
                    step(trial, seats[row], action)
                    results[action] = state_hash(trial)
            for action in range(size if untried else 0):
                for other in range(size if mask[action] and math.isnan(known[action]) else 0):
                    if results[other] == results[action] and not math.isnan(known[other]):
                        known[action] = known[other]

    states = array_of(compiled.game.State.dtype)
    arguments = states, array_of(np.int64), array_of(np.int8, 2), states, array_of(np.float32, 2)
    game = compiled.game.NAME
    return Kernel(
        share_values, arguments, f"{game} transpositions", checked=compiled.checked, game=game
    )
