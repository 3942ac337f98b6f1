"""The compiled loops that move and check games, and the arrays that they work on."""

import functools
import sys
from collections.abc import Callable
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from ..core.compiler import Kernel, array_of, assign, count_bits, rule
from ..core.game import MAX_SEATS, Game, Outcome
from ..core.records import INT64_MAX, INT64_MIN, Array, Record, field
from ..core.rng import mix, seed_streams
from .threads import shared_kernel

NOBODY = -1
FORFEIT = -1
SEAT_BITS = 3  # history holds each action with its seat in the low bits
_POSITION, _BOTS = -1, -2


class EpisodeInfo(Record):
    """What the environment knows about a game besides its state.

    It lies outside the state, since a count of decisions would betray a sealed plan.
    """

    deal: int = field("a hash of seed and episode, to key bots' generators", INT64_MIN, INT64_MAX)
    starts: int = field("games begun at this env index", 0, INT64_MAX)
    steps: int = field("decisions in this game", 0, 2**31 - 1)
    moves: Array[int] = field("decisions in this game, by seat", 0, 2**31 - 1, MAX_SEATS)
    seat: int = field("the seat to act", 0, MAX_SEATS - 1)
    outcome: int = field("an Outcome, counting forfeits and max_steps", 0, max(Outcome))
    offender: int = field("the seat that forfeited", NOBODY, MAX_SEATS - 1)
    winners: int = field("a bit for each seat that won", 0, 2**MAX_SEATS - 1)


class PoolArrays(NamedTuple):
    """A pool's arrays. All but `starts` have a row for each game."""

    states: Any
    infos: Any
    masks: Any
    history: Any
    scores: Any
    rewards: Any
    starts: Any  # the states that episodes begin from: a blank one, or the user's positions

    @classmethod
    def types(cls, game: Game) -> "PoolArrays":
        """The same group as a kernel's argument types."""
        return cls(
            states=array_of(game.State.dtype),
            infos=array_of(EpisodeInfo.dtype),
            masks=array_of(np.int8, 2),
            history=array_of(np.int16, 2),
            scores=array_of(np.int32, 2),
            rewards=array_of(np.float32, 2),
            starts=array_of(game.State.dtype),
        )


class Limits(NamedTuple):
    """How moves are rewarded and cut off. `max_steps` is -1 for no limit."""

    by_score: Any
    max_steps: Any


LIMITS_TYPE = Limits(by_score=bool, max_steps=int)


class Command(IntEnum):
    """What `advance` does to each game before it writes the game's mask."""

    MOVE = 0  # play an action
    DEAL = 1  # set up the next episode, from the blank state
    POSITION = 2  # start it from one of the user's positions, with fresh luck
    RESUME = 3  # take up a state that was put in from outside
    SELECT_SEAT = 4  # give the turn to the seat named in place of an action


@functools.cache
def move_rule(game: Game) -> Callable[..., None]:
    """A rule that plays one action, or forfeits, and keeps the episode's info and rewards."""
    step, update_status = game.step, _update_status_rule(game)

    @rule
    def move(
        state: Any,
        info: EpisodeInfo,
        mask: Any,
        history: Any,
        scores: Any,
        rewards: Any,
        action: int,
        limits: Limits,
    ) -> None:
        seat = info.seat
        if not 0 <= action < len(mask) or not mask[action]:
            info.outcome, info.offender = Outcome.ENDED, seat
            rewards[seat] -= 1
            return
        step(state, seat, action)
        if info.steps < len(history):
            history[info.steps] = action << SEAT_BITS | seat
        info.steps += 1
        info.moves[seat] += 1
        update_status(state, info, scores, rewards, limits.by_score)
        if info.outcome == Outcome.PLAYING and info.steps == limits.max_steps:
            info.outcome = Outcome.CUT_OFF
        if info.winners and not limits.by_score:
            _pay_winners(info.winners, rewards)

    return move


@rule
def _pay_winners(winners: int, rewards: Any) -> None:
    """A share of the win less par, scaled so that a sole winner gets 1."""
    seats = len(rewards)
    for seat in range(seats):
        share = ((winners >> seat) & 1) / count_bits(winners)
        rewards[seat] += (share * seats - 1) / (seats - 1)


@functools.cache
def _update_status_rule(game: Game) -> Callable[..., None]:
    to_act, outcome, wins, score = game.to_act, game.outcome, game.wins, game.score

    @rule
    def update_status(
        state: Any, info: EpisodeInfo, scores: Any, rewards: Any, pay_score: bool
    ) -> None:
        info.seat, info.outcome, info.winners = to_act(state), outcome(state), 0
        for seat in range(len(scores)):
            now = score(state, seat)
            if pay_score:
                rewards[seat] += now - scores[seat]
            scores[seat] = now
            if info.outcome == Outcome.ENDED and wins(state, seat):
                info.winners |= 1 << seat

    return update_status


@functools.cache
def write_mask_rule(game: Game) -> Callable[..., None]:
    """A rule that writes the mask of the seat to act, which is empty once the game is over."""
    legal, size = game.legal, len(game.Actions.names())

    @rule
    def write_mask(state: Any, info: EpisodeInfo, mask: Any) -> None:
        for action in range(size):
            mask[action] = 0
        if info.outcome == Outcome.PLAYING:
            legal(state, info.seat, mask)

    return write_mask


@rule
def pick_start(state: Any, starts: Any) -> None:
    """Become the one of `starts` that the state's seed and episode pick, with their luck."""
    seed, episode = state.seed, state.episode
    key = mix(seed, episode)
    assign(state, starts[(mix(key, _POSITION) & (2**62 - 1)) % len(starts)])
    state.seed, state.episode = seed, episode
    seed_streams(state.luck, key)


@functools.cache
def start_rule(game: Game) -> Callable[..., None]:
    """A rule that carries out a command to deal, to start from a position, or to resume."""
    reset, update_status = game.reset, _update_status_rule(game)

    @rule
    def start(
        state: Any, info: EpisodeInfo, scores: Any, rewards: Any, starts: Any, command: int
    ) -> None:
        if command != Command.RESUME:
            state.episode += 1
            pick_start(state, starts)
            if command == Command.DEAL:
                reset(state)
            info.deal = mix(mix(state.seed, state.episode), _BOTS)
            info.starts += 1
            info.moves[:] = 0
        info.steps, info.offender = 0, NOBODY
        update_status(state, info, scores, rewards, False)

    return start


def advance_kernel(game: Game, checked: bool) -> Kernel:
    """Carries out a `Command` in some games, and counts those of them that are then over."""
    move, start, write_mask = move_rule(game), start_rule(game), write_mask_rule(game)

    def advance(pool: PoolArrays, limits: Limits, indices: Any, actions: Any, command: int) -> int:
        over = 0
        for number in range(len(indices)):
            index = indices[number]
            state, info, mask = pool.states[index], pool.infos[index], pool.masks[index]
            scores, rewards = pool.scores[index], pool.rewards[index]
            if command == Command.MOVE:
                if info.outcome == Outcome.PLAYING:
                    history = pool.history[index]
                    move(state, info, mask, history, scores, rewards, actions[number], limits)
            elif command == Command.SELECT_SEAT:
                info.seat = actions[number]
            else:
                start(state, info, scores, rewards, pool.starts, command)
            write_mask(state, info, mask)
            over += info.outcome != Outcome.PLAYING
        return over

    arguments = (PoolArrays.types(game), LIMITS_TYPE, array_of(np.int64), array_of(np.int64), int)
    return Kernel(advance, arguments, f"the rules of {game.NAME}", checked=checked)


def check_kernel(game: Game) -> Kernel:
    """Raises at the first state that breaks an invariant, leaving its index in `progress`.

    Unless it is `strict`, only the invariants that compiled code relies on count: the rule
    `check_playable`, if the module of the game's `check` has one.
    """
    check = game.check
    check_playable = getattr(sys.modules[check.__module__], "check_playable", check)

    def check_all(states: Any, strict: bool, progress: Any) -> None:
        for index in range(len(states)):
            progress[0] = index
            if strict:
                check(states[index])
            else:
                check_playable(states[index])

    arguments = (array_of(game.State.dtype), bool, array_of(np.int64))
    return Kernel(check_all, arguments, f"the invariants of {game.NAME}", checked=True)


@rule
def _count_illegal(
    first: int, stop: int, infos: Any, masks: Any, indices: Any, actions: Any
) -> int:
    faults = 0
    for number in range(first, stop):
        index, action = indices[number], actions[number]
        if not (0 <= action < masks.shape[1] and masks[index, action]):
            faults += infos[index].outcome == Outcome.PLAYING
    return faults


COUNT_ILLEGAL = shared_kernel(
    _count_illegal,
    (array_of(EpisodeInfo.dtype), array_of(np.int8, 2), array_of(np.int64), array_of(np.int64)),
    "the action check",
)
