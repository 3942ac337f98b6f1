"""The compiled loops that move and check games. They restart one only on an order."""

import functools
from collections.abc import Callable
from enum import IntEnum
from typing import Any

import numpy as np

from .chance import mix, seed_streams
from .compiler import Kernel, array_of, assign, count_bits, raw, rule
from .contract import Game, Outcome
from .ledger import NOBODY, Ledger
from .records import Record

FORFEIT = -1
SEAT_BITS = 3  # history holds each action with its seat in the low bits
_POSITION, _BOTS = -1, -2


class Order(IntEnum):
    """What `advance` does to each row before it writes the row's mask."""

    MOVE = 0  # play an action
    DEAL = 1  # set up the next episode, from the blank state in the pool
    POSITION = 2  # start it from a position in the pool, with fresh luck
    RESUME = 3  # take up a state that was put in from outside
    ASK = 4  # give the turn to the seat named in place of an action, in a simultaneous game


@functools.cache
def move_rule(game: Game) -> Callable[..., None]:
    """A rule that plays one action, or forfeits, and keeps the ledger, scores and rewards."""
    step, settle = game.step, _settle_rule(game)

    @rule
    def move(
        state: Any,
        ledger: Ledger,
        mask: Any,
        history: Any,
        scores: Any,
        rewards: Any,
        action: int,
        by_score: bool,
        max_steps: int,
    ) -> None:
        seat = ledger.seat
        if not 0 <= action < len(mask) or not mask[action]:
            ledger.outcome, ledger.offender = Outcome.ENDED, seat
            rewards[seat] -= 1
            return
        step(state, seat, action)
        if ledger.steps < len(history):
            history[ledger.steps] = action << SEAT_BITS | seat
        ledger.steps += 1
        ledger.moves[seat] += 1
        settle(state, ledger, scores, rewards, by_score)
        if ledger.outcome == Outcome.PLAYING and ledger.steps == max_steps:
            ledger.outcome = Outcome.CUT_OFF
        if ledger.winners and not by_score:
            _pay_winners(ledger.winners, rewards)

    return move


@rule
def _pay_winners(winners: int, rewards: Any) -> None:
    """A share of the win less par, scaled so that a sole winner gets 1."""
    seats = len(rewards)
    for seat in range(seats):
        share = ((winners >> seat) & 1) / count_bits(winners)
        rewards[seat] += (share * seats - 1) / (seats - 1)


@functools.cache
def _settle_rule(game: Game) -> Callable[..., None]:
    to_act, outcome, wins, score = game.to_act, game.outcome, game.wins, game.score

    @rule
    def settle(state: Any, ledger: Ledger, scores: Any, rewards: Any, pay_score: bool) -> None:
        ledger.seat, ledger.outcome, ledger.winners = to_act(state), outcome(state), 0
        for seat in range(len(scores)):
            now = score(state, seat)
            if pay_score:
                rewards[seat] += now - scores[seat]
            scores[seat] = now
            if ledger.outcome == Outcome.ENDED and wins(state, seat):
                ledger.winners |= 1 << seat

    return settle


@functools.cache
def write_mask_rule(game: Game) -> Callable[..., None]:
    """A rule that writes the mask of the seat to act, which is empty once the game is over."""
    legal, size = game.legal, len(game.Actions.names())

    @rule
    def write_mask(state: Any, ledger: Ledger, mask: Any) -> None:
        for action in range(size):
            mask[action] = 0
        if ledger.outcome == Outcome.PLAYING:
            legal(state, ledger.seat, mask)

    return write_mask


@rule
def take_from_pool(state: Any, pool: Any) -> None:
    """Become the member of the pool that the state's seed and episode pick, with their luck."""
    seed, episode = state.seed, state.episode
    key = mix(seed, episode)
    assign(state, pool[(mix(key, _POSITION) & (2**62 - 1)) % len(pool)])
    state.seed, state.episode = seed, episode
    seed_streams(state.luck, key)


@functools.cache
def start_rule(game: Game) -> Callable[..., None]:
    """A rule that carries out an order to deal, to start from a position, or to resume."""
    reset, settle = game.reset, _settle_rule(game)

    @rule
    def start(state: Any, ledger: Ledger, scores: Any, rewards: Any, pool: Any, order: int) -> None:
        if order != Order.RESUME:
            state.episode += 1
            take_from_pool(state, pool)
            if order == Order.DEAL:
                reset(state)
            ledger.deal = mix(mix(state.seed, state.episode), _BOTS)
            ledger.starts += 1
            ledger.moves[:] = 0
        ledger.steps, ledger.offender = 0, NOBODY
        settle(state, ledger, scores, rewards, False)

    return start


def advance_kernel(game: Game, checked: bool) -> Kernel:
    """Carries out an `Order` on some rows, and leaves their ledgers, scores and masks current."""
    move, start, write_mask = move_rule(game), start_rule(game), write_mask_rule(game)

    def advance(
        states: Any,
        ledgers: Any,
        masks: Any,
        history: Any,
        scores: Any,
        rewards: Any,
        pool: Any,
        rows: Any,
        actions: Any,
        order: int,
        by_score: bool,
        max_steps: int,
    ) -> int:
        over = 0
        for index in range(len(rows)):
            row = rows[index]
            state, ledger, mask = states[row], ledgers[row], masks[row]
            if order == Order.MOVE:
                if ledger.outcome == Outcome.PLAYING:
                    books = history[row], scores[row], rewards[row]
                    move(state, ledger, mask, *books, actions[index], by_score, max_steps)
            elif order == Order.ASK:
                ledger.seat = actions[index]
            else:
                start(state, ledger, scores[row], rewards[row], pool, order)
            write_mask(state, ledger, mask)
            over += ledger.outcome != Outcome.PLAYING
        return over

    states, ints = array_of(game.State.dtype), array_of(np.int64)
    arguments = (*table_arguments(game), states, ints, ints, int, bool, int)
    return Kernel(advance, arguments, f"the rules of {game.NAME}", checked=checked)


def table_arguments(game: Game) -> tuple[Any, ...]:
    """The types of states, ledgers, masks, history, scores and rewards."""
    return (
        array_of(game.State.dtype),
        array_of(Ledger.dtype),
        array_of(np.int8, 2),
        array_of(np.int16, 2),
        array_of(np.int32, 2),
        array_of(np.float32, 2),
    )


@rule
def clear(record: Record) -> None:
    """Set every field of a record to zero."""
    memory = raw(record, np.int8)
    for byte in range(len(memory)):
        memory[byte] = 0


def check_kernel(game: Game) -> Kernel:
    """Raises at the first state that breaks an invariant, leaving its row in `progress`."""
    check = game.check

    def check_all(states: Any, progress: Any) -> None:
        for row in range(len(states)):
            progress[0] = row
            check(states[row])

    arguments = (array_of(game.State.dtype), array_of(np.int64))
    return Kernel(check_all, arguments, f"the invariants of {game.NAME}", checked=True)
