"""Compiled bots: rules `choose(view, mask, weights, luck) -> action`, and the loops that run them.

A bot has no memory and sees only a view. Its generator lies outside the state, keyed by the bot's
seed, the deal and the seat, and it starts each of the seat's decisions at a count of its own.
"""

import functools
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.compiler import Kernel, array_of, on_stack, row_of, rule
from ..core.game import Outcome
from ..core.helpers import has
from ..core.records import States
from ..core.rng import Stream, count_legal, mix, nth_legal
from ..utils.validation import Ints
from .compiled_game import CompiledGame, get_compiled_game
from .decisions import Decisions, narrowed_mask, positions_behind, within_mask
from .pool import GamePool
from .step_kernels import (
    FORFEIT,
    LIMITS_TYPE,
    NOBODY,
    Limits,
    PoolArrays,
    move_rule,
    write_mask_rule,
)

Choose = Callable[[Any, Any, Any, Stream], int]
_MOVES_AT_ONCE = 64
_UNDECIDED = -(2**62)


class _Traits(NamedTuple):
    """What tells two bots with one rule apart."""

    weights: Any
    seed: Any


@dataclass(frozen=True)
class Bot:
    """A `choose` rule with its weights (an array of one record) and its seed."""

    name: str
    choose: Choose
    weights: States
    seed: int

    def act(self, decisions: Decisions) -> Ints:
        """An action for each decision."""
        if (mask := narrowed_mask(decisions)) is not None:
            return within_mask(decisions, mask, self._act_carefully(decisions, mask.copy()))
        actions, positions = np.zeros(len(decisions), np.int64), positions_behind(decisions)
        compiled = positions.compiled
        kernel = _choose_kernel(compiled, self.name, self.choose, self.weights.dtype)
        positions.call(kernel.run, decisions.action_mask, self._traits, actions)
        return actions

    def _act_carefully(self, decisions: Decisions, masks: NDArray[np.int8]) -> Ints:
        """A bot may count on an action that a user has removed, so every index is checked."""
        compiled, positions = get_compiled_game(decisions.game, True), positions_behind(decisions)
        kernel = _choose_kernel(compiled, self.name, self.choose, self.weights.dtype)
        actions = np.where(masks.any(axis=1), _UNDECIDED, 0)
        while (waiting := actions == _UNDECIDED).any():
            masks[~waiting] = 0
            try:
                positions.call(kernel.run, masks, self._traits, actions)
            except IndexError:
                actions[(actions == _UNDECIDED).argmax()] = FORFEIT
        return actions

    def play(self, pool: GamePool, indices: Ints, seats: Ints, forced: bool = False) -> None:
        """Move in some games for as long as the seat to act is in that game's set of `seats`.

        With `forced`, also move for any other seat that has only one legal action.
        """
        kernel = _play_kernel(pool.compiled, self.name, self.choose, self.weights.dtype).run_trusted
        most = _MOVES_AT_ONCE if pool.keeps_log else 2**62
        indices, seats = (
            np.ascontiguousarray(indices, np.int64),
            np.ascontiguousarray(seats, np.int64),
        )
        rest = self._traits, indices, seats, forced, most
        unfinished, forfeits = True, 0
        while unfinished:
            unfinished, more = pool.update(
                lambda *games: kernel(*games, *rest), indices, _MOVES_AT_ONCE
            )
            forfeits += more
        if forfeits:
            warnings.warn(
                f"The {self.name} bot of {pool.compiled.game.NAME} chose an illegal action, and "
                "forfeits. If you changed its weights, they are too extreme for it.",
                stacklevel=2,
            )

    def warm(self, game: str) -> None:
        """Compile the bot for a game, or read it from the cache."""
        for kernel in (_choose_kernel, _play_kernel):
            _ = kernel(get_compiled_game(game), self.name, self.choose, self.weights.dtype).run

    @property
    def _traits(self) -> _Traits:
        return _Traits(self.weights, self.seed)


@functools.cache
def _decide_rule(compiled: CompiledGame, choose: Choose) -> Callable[..., int]:
    observe, view_type, luck_type = compiled.game.observe, compiled.game.View.dtype, Stream.dtype

    @rule
    def decide(state: Any, info: Any, mask: Any, traits: _Traits) -> int:
        view, luck = on_stack(view_type), on_stack(luck_type)
        observe(state, info.seat, view)
        luck.key = mix(mix(traits.seed, info.deal), info.seat)
        luck.count = np.int64(info.moves[info.seat]) << 24
        return choose(view, mask, traits.weights[0], luck)

    return decide


@functools.cache
def _choose_kernel(
    compiled: CompiledGame, name: str, choose: Choose, weights: np.dtype[Any]
) -> Kernel:
    decide, pool = _decide_rule(compiled, choose), PoolArrays.types(compiled.game)

    def choose_all(states: Any, infos: Any, masks: Any, traits: Any, actions: Any) -> None:
        for index in range(len(states)):
            if count_legal(masks[index]):
                actions[index] = decide(states[index], infos[index], masks[index], traits)

    traits = _Traits(array_of(weights), int)
    arguments = (pool.states, pool.infos, pool.masks, traits, array_of(np.int64))
    notice = f"the {name} bot of {compiled.game.NAME}"
    return Kernel(choose_all, arguments, notice, checked=compiled.checked)


@functools.cache
def _play_kernel(
    compiled: CompiledGame, name: str, choose: Choose, weights: np.dtype[Any]
) -> Kernel:
    decide, move = _decide_rule(compiled, choose), move_rule(compiled.game)
    write_mask, size = write_mask_rule(compiled.game), compiled.action_count

    def play_all(
        pool: PoolArrays,
        limits: Limits,
        traits: Any,
        indices: Any,
        seats: Any,
        forced: bool,
        most: int,
    ) -> tuple[bool, int]:
        """Returns whether any game needs more than `most` moves, and how many were forfeited."""
        unfinished, forfeits = False, 0
        for number in range(len(indices)):
            index, moves = indices[number], 0
            state, info = pool.states[index], pool.infos[index]
            mask = row_of(pool.masks, index, size)
            while info.outcome == Outcome.PLAYING:
                if has(seats[number], info.seat):
                    action = decide(state, info, mask, traits)
                elif forced and count_legal(mask) == 1:
                    action = nth_legal(mask, 0)
                else:
                    break
                if moves == most:
                    unfinished = True
                    break
                books = pool.history[index], pool.scores[index], pool.rewards[index]
                move(state, info, mask, *books, action, limits)
                write_mask(state, info, mask)
                moves += 1
                forfeits += info.offender != NOBODY
        return unfinished, forfeits

    ints, traits = array_of(np.int64), _Traits(array_of(weights), int)
    arguments = (PoolArrays.types(compiled.game), LIMITS_TYPE, traits, ints, ints, bool, int)
    notice = f"play by the {name} bot of {compiled.game.NAME}"
    return Kernel(play_all, arguments, notice, checked=compiled.checked)
