"""The compiled loops that move games, and the arrays that they work on. They serve all games."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from ..core.compiler import Kernel, array_of, call, count_bits, rule
from ..core.game import MAX_SEATS, Outcome
from ..core.rng import count_legal, mix, nth_below, nth_legal
from .entries import NOBODY, EpisodeInfo
from .threads import shared_kernel

FORFEIT = -1
SUBSTITUTION_COST = 0.02
SEAT_BITS = 3  # history holds each action with its seat in the low bits


class PoolArrays(NamedTuple):
    """A pool's arrays. All but `starts` have a row for each game, and a state is a row of bytes."""

    states: Any
    infos: Any
    masks: Any
    history: Any
    scores: Any
    rewards: Any
    paid: Any  # the progress that each seat has been paid for; no columns under other rewards
    starts: Any  # the states that episodes begin from: a blank one, or the user's positions


class Rules(NamedTuple):
    """The addresses of the entry points that move a game, and how it is rewarded and cut off."""

    start: Any
    step: Any
    settle: Any
    legal: Any
    pay_progress: Any  # 0 under other rewards
    by_score: Any
    max_steps: Any  # -1 for no limit


BYTES, INTS, INFOS = array_of(np.uint8, 2), array_of(np.int64), array_of(EpisodeInfo.dtype)
MASKS = array_of(np.int8, 2)
POOL = PoolArrays(
    BYTES,
    INFOS,
    MASKS,
    array_of(np.int16, 2),
    array_of(np.int32, 2),
    array_of(np.float32, 2),
    array_of(np.float32, 2),
    BYTES,
)
RULES = Rules(*[int] * len(Rules._fields))


class Command(IntEnum):
    """What `carry_out` does to a game."""

    MOVE = 0  # play an action
    DEAL = 1  # set up the next episode, from the blank state
    POSITION = 2  # start it from one of the user's positions, with fresh luck
    RESUME = 3  # take up a state that was put in from outside
    SELECT_SEAT = 4  # give the turn to the seat named in place of an action
    SUBSTITUTE = 5  # `MOVE`, but with a random legal action in place of an illegal one
    PAY = 6  # add progress to the rewards, up to the bound given in place of an action


@rule
def is_legal(masks: Any, index: int, action: int) -> bool:
    return 0 <= action < masks.shape[1] and masks[index, action] != 0


@rule
def move(pool: PoolArrays, rules: Rules, index: int, action: int) -> None:
    """Play an action in a game that is not over, or forfeit it. Keep its rewards and its mask."""
    state, info, rewards = pool.states[index], pool.infos[index], pool.rewards[index]
    seat = info.seat
    if is_legal(pool.masks, index, action):
        call(rules.step, state, seat, action)
        if info.steps < pool.history.shape[1]:
            pool.history[index, info.steps] = action << SEAT_BITS | seat
        info.steps += 1
        info.moves[seat] += 1
        call(rules.settle, state, info, pool.scores[index], rewards, rules.by_score)
        if info.outcome == Outcome.PLAYING and info.steps == rules.max_steps:
            info.outcome = Outcome.CUT_OFF
        if info.winners and not rules.by_score and len(rewards) > 1:
            _pay_winners(info.winners, rewards, not rules.pay_progress)
    else:
        info.outcome, info.offender = Outcome.ENDED, seat
        rewards[seat] -= 1
    _write_mask(rules.legal, state, info, pool.masks[index])


@rule
def _pay_winners(winners: int, rewards: Any, zero_sum: bool) -> None:
    """Pay each seat its share of the win, and if `zero_sum` less par. A sole winner gets 1.

    Beside progress a loss is free, since a learner that discounts would dawdle to put it off.
    """
    seats = min(len(rewards), MAX_SEATS)  # the bound keeps the loop short
    for seat in range(seats):
        share = ((winners >> seat) & 1) / count_bits(winners)
        rewards[seat] += (share * seats - 1) / (seats - 1) if zero_sum else share


@rule
def _write_mask(legal: int, state: Any, info: EpisodeInfo, mask: Any) -> None:
    """Write the mask of the seat to act, which is empty once the game is over."""
    if info.outcome == Outcome.PLAYING:
        call(legal, state, info.seat, mask)
    else:
        for action in range(len(mask)):
            mask[action] = 0


@rule
def start(pool: PoolArrays, rules: Rules, index: int, command: int) -> None:
    """Deal a game, start it from a position, or resume it."""
    state, info = pool.states[index], pool.infos[index]
    if command != Command.RESUME:
        call(rules.start, state, info, pool.starts, len(pool.starts), command == Command.DEAL)
        info.starts += 1
        for seat in range(len(info.moves)):
            info.moves[seat] = 0
    info.steps, info.offender = 0, NOBODY
    call(rules.settle, state, info, pool.scores[index], pool.rewards[index], False)
    if rules.pay_progress:
        call(rules.pay_progress, state, pool.paid[index], pool.rewards[index], 0)
    _write_mask(rules.legal, state, info, pool.masks[index])


@rule
def pay(pool: PoolArrays, rules: Rules, index: int, most: int) -> None:
    """Add to a game's rewards the progress that is due, until one is `most` away from 0."""
    call(rules.pay_progress, pool.states[index], pool.paid[index], pool.rewards[index], most)


@rule
def _substitute(pool: PoolArrays, index: int) -> int:
    """Charge the seat to act, and pick a legal action by the deal and the count of moves."""
    info, mask = pool.infos[index], pool.masks[index]
    pool.rewards[index, info.seat] -= SUBSTITUTION_COST
    return nth_legal(mask, nth_below(mix(info.deal, FORFEIT), info.steps, count_legal(mask)))


@rule
def carry_out(pool: PoolArrays, rules: Rules, index: int, command: int, action: int) -> None:
    """Carry out a `Command` in one game."""
    info = pool.infos[index]
    if command == Command.MOVE or command == Command.SUBSTITUTE:
        if info.outcome == Outcome.PLAYING:
            is_wrong = action != FORFEIT and not is_legal(pool.masks, index, action)
            if command == Command.SUBSTITUTE and is_wrong:
                action = _substitute(pool, index)
            move(pool, rules, index, action)
    elif command == Command.PAY:
        pay(pool, rules, index, action)
    elif command == Command.SELECT_SEAT:
        info.seat = action
        _write_mask(rules.legal, pool.states[index], info, pool.masks[index])
    else:
        start(pool, rules, index, command)


def _advance(pool: PoolArrays, rules: Rules, indices: Any, actions: Any, command: int) -> int:
    """Carry out a command in some games, and count those of them that are then over."""
    over = 0
    for number in range(len(indices)):
        carry_out(pool, rules, indices[number], command, actions[number])
        over += pool.infos[indices[number]].outcome != Outcome.PLAYING
    return over


@rule
def _count_illegal(
    first: int, stop: int, infos: Any, masks: Any, indices: Any, actions: Any
) -> int:
    faults = 0
    for number in range(first, stop):
        if not is_legal(masks, indices[number], actions[number]):
            faults += infos[indices[number]].outcome == Outcome.PLAYING
    return faults


ADVANCE = Kernel(_advance, (POOL, RULES, INTS, INTS, int), "the loop that moves games")
COUNT_ILLEGAL = shared_kernel(_count_illegal, (INFOS, MASKS, INTS, INTS), "the action check")
