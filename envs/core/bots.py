"""Compiled bots: rules `choose(view, mask, weights, luck) -> action`, and the loops that run them.

A bot has no memory and sees only a view. Its generator lies outside the state, keyed by the bot's
seed, the deal and the seat, and it starts each of the seat's decisions at a count of its own.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .chance import Stream, mix
from .compiler import Kernel, array_of, row_of, rule
from .contract import Outcome
from .counting import has
from .decisions import Decisions
from .engine import Engine, engine_of
from .inputs import Ints
from .kernels import clear, move_rule, table_arguments, write_mask_rule
from .records import States
from .rows import Rows
from .sampling import count_legal, nth_legal

Choose = Callable[[Any, Any, Any, Stream], int]
_MOVES_AT_ONCE = 64


@dataclass(frozen=True)
class Bot:
    """A `choose` rule with its weights (an array of one record) and its seed."""

    name: str
    choose: Choose
    weights: States
    seed: int

    def act(self, decisions: Decisions) -> Ints:
        """An action for each decision."""
        actions = np.zeros(len(decisions), np.int64)
        rows = decisions._rows
        _choose_kernel(rows.engine, self.name, self.choose, self.weights.dtype).run(
            rows.states, rows.ledgers, decisions.action_mask, *self._tools(rows), actions
        )
        return actions

    def play(self, rows: Rows, which: Ints, seats: Ints, forced: bool = False) -> None:
        """Move in some rows for as long as the seat to act is in that row's set of `seats`.

        With `forced`, also move for any other seat that has only one legal action.
        """
        kernel = _play_kernel(rows.engine, self.name, self.choose, self.weights.dtype)
        most = _MOVES_AT_ONCE if rows.history.size else 2**62
        unfinished = True
        while unfinished:
            rows.make_room(_MOVES_AT_ONCE)
            unfinished = kernel.run(
                *rows.arrays, *self._tools(rows), which, seats, forced, most, *rows.limits
            )
            rows.after_change(which)

    def warm(self, game: str) -> None:
        """Compile the bot for a game, or read it from the cache."""
        for kernel in (_choose_kernel, _play_kernel):
            _ = kernel(engine_of(game), self.name, self.choose, self.weights.dtype).run

    def _tools(self, rows: Rows) -> tuple[Any, ...]:
        view, luck = np.empty(1, rows.engine.game.View.dtype), np.empty(1, Stream.dtype)
        return view, luck, self.weights, self.seed


def _tool_arguments(engine: Engine, weights: np.dtype[Any]) -> tuple[Any, ...]:
    return array_of(engine.game.View.dtype), array_of(Stream.dtype), array_of(weights), int


def _decide_rule(engine: Engine, choose: Choose) -> Callable[..., int]:
    observe = engine.game.observe

    @rule
    def decide(
        state: Any, ledger: Any, mask: Any, view: Any, luck: Stream, weights: Any, seed: int
    ) -> int:
        clear(view)
        observe(state, ledger.seat, view)
        luck.key = mix(mix(seed, ledger.deal), ledger.seat)
        luck.count = np.int64(ledger.moves[ledger.seat]) << 24  # type: ignore[assignment]
        return choose(view, mask, weights, luck)

    return decide


@functools.cache
def _choose_kernel(engine: Engine, name: str, choose: Choose, weights: np.dtype[Any]) -> Kernel:
    decide = _decide_rule(engine, choose)

    def choose_all(
        states: Any,
        ledgers: Any,
        masks: Any,
        view: Any,
        luck: Any,
        weights: Any,
        seed: int,
        actions: Any,
    ) -> None:
        for row in range(len(states)):
            if count_legal(masks[row]):
                tools = view[0], luck[0], weights[0], seed
                actions[row] = decide(states[row], ledgers[row], masks[row], *tools)

    arguments = (*table_arguments(engine.game)[:3], *_tool_arguments(engine, weights))
    notice = f"the {name} bot of {engine.game.NAME}"
    return Kernel(choose_all, (*arguments, array_of(np.int64)), notice, checked=engine.checked)


@functools.cache
def _play_kernel(engine: Engine, name: str, choose: Choose, weights: np.dtype[Any]) -> Kernel:
    decide, move = _decide_rule(engine, choose), move_rule(engine.game)
    write_mask, size = write_mask_rule(engine.game), engine.action_count

    def play_all(
        states: Any,
        ledgers: Any,
        masks: Any,
        history: Any,
        scores: Any,
        rewards: Any,
        view: Any,
        luck: Any,
        weights: Any,
        seed: int,
        rows: Any,
        seats: Any,
        forced: bool,
        most: int,
        by_score: bool,
        max_steps: int,
    ) -> bool:
        unfinished = False
        for index in range(len(rows)):
            row, moves = rows[index], 0
            state, ledger, mask = states[row], ledgers[row], row_of(masks, row, size)
            while ledger.outcome == Outcome.PLAYING:
                if has(seats[index], ledger.seat):
                    action = decide(state, ledger, mask, view[0], luck[0], weights[0], seed)
                elif forced and count_legal(mask) == 1:
                    action = nth_legal(mask, 0)
                else:
                    break
                if moves == most:
                    unfinished = True
                    break
                books = history[row], scores[row], rewards[row]
                move(state, ledger, mask, *books, action, by_score, max_steps)
                write_mask(state, ledger, mask)
                moves += 1
        return unfinished

    ints = array_of(np.int64)
    arguments = (*table_arguments(engine.game), *_tool_arguments(engine, weights))
    notice = f"play by the {name} bot of {engine.game.NAME}"
    return Kernel(
        play_all, (*arguments, ints, ints, bool, int, bool, int), notice, checked=engine.checked
    )
