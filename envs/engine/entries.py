"""A game's entry points. Each is compiled once, and every loop calls it there."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..core.compiler import assign, compiled_once, on_stack, records_at, rule
from ..core.game import MAX_SEATS, Game, Outcome
from ..core.helpers import clear
from ..core.records import INT64_MAX, INT64_MIN, Array, Record, field
from ..core.rng import Stream, draw_bits, mix, seed_streams

Choose = Callable[[Any, Any, Any, Stream], int]
NOBODY = -1
_POSITION, _BOTS = -1, -2
_SMALL_VIEW = 1024  # bytes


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


class Entries(NamedTuple):
    """A game's entry points, or in a kernel's arguments their addresses.

    Attributes:
        start: `(state, info, first, count, deal)` begins the next episode from one of `count`
            states, and with `deal` sets the game up.
        step: `(state, seat, action)`, the game's own.
        settle: `(state, info, scores, rewards, pay_score)` notes the seat to act, the outcome, the
            winners and the scores.
        legal: `(state, seat, mask)` writes the whole mask.
        observe, observe_full: `(state, seat, view)` writes the whole view, or full view.
        resample: `(state, seat, key, stream)` makes a state one that the seat cannot tell from it,
            with new luck.
        pay_progress: `(state, paid, rewards, most)` adds to each seat's reward the progress that
            it has not been `paid` for, as far as the sum stays within `most` of 0. The rest stays
            due. If `most` is 0, it only notes that nothing is due.
    """

    start: Any
    step: Any
    settle: Any
    legal: Any
    observe: Any
    observe_full: Any
    resample: Any
    pay_progress: Any


@rule
def pick_start(state: Any, starts: Any) -> None:
    """Become the one of `starts` that the state's seed and episode pick, with their luck."""
    seed, episode = state.seed, state.episode
    key = mix(seed, episode)
    assign(state, starts[(mix(key, _POSITION) & (2**62 - 1)) % len(starts)])
    state.seed, state.episode = seed, episode
    seed_streams(state.luck, key)


@functools.cache
def entries_of(game: Game) -> Entries:
    """A game's entry points, which compile at their first use."""
    own_legal, own_observe, own_resample = game.legal, game.observe, game.resample
    to_act, outcome, wins, score = game.to_act, game.outcome, game.wins, game.score
    reset, progress = game.reset, game.progress or score
    state, info, size = game.State.dtype, EpisodeInfo.dtype, len(game.Actions.names())

    def once(*kinds: Any) -> Callable[[Any], Any]:
        return lambda f: compiled_once(rule(f), kinds, f"{game.NAME} {f.__name__}", game.NAME)

    @once(state, info, state, int, int)
    def start(state: Any, info: EpisodeInfo, first: Any, count: int, deal: int) -> None:
        state.episode += 1
        pick_start(state, records_at(first, count))
        if deal:
            reset(state)
        info.deal = mix(mix(state.seed, state.episode), _BOTS)

    @once(state, info, (np.int32, MAX_SEATS), (np.float32, MAX_SEATS), int)
    def settle(state: Any, info: EpisodeInfo, scores: Any, rewards: Any, pay_score: int) -> None:
        info.seat, info.outcome, info.winners = to_act(state), outcome(state), 0
        for seat in range(min(state.seats, MAX_SEATS)):
            now = score(state, seat)
            if pay_score:
                rewards[seat] += now - scores[seat]
            scores[seat] = now
            if info.outcome == Outcome.ENDED and wins(state, seat):
                info.winners |= 1 << seat

    @once(state, int, (np.int8, size))
    def legal(state: Any, seat: int, mask: Any) -> None:
        for action in range(size):
            mask[action] = 0
        own_legal(state, seat, mask)

    @once(state, int, game.View.dtype)
    def observe(state: Any, seat: int, view: Any) -> None:
        clear(view)
        own_observe(state, seat, view)

    @once(state, int, int, Stream.dtype)
    def resample(state: Any, seat: int, key: int, stream: Stream) -> None:
        stream.key, stream.count = key, 0
        state.seed, state.episode = draw_bits(stream), 0
        seed_streams(state.luck, mix(state.seed, 0))
        own_resample(state, seat, stream)

    @once(state, (np.float32, MAX_SEATS), (np.float32, MAX_SEATS), int)
    def pay_progress(state: Any, paid: Any, rewards: Any, most: int) -> None:
        for seat in range(min(state.seats, MAX_SEATS)):
            now = np.float32(progress(state, seat))
            due = rewards[seat] + (now - paid[seat] if most else 0)
            rewards[seat] = max(-most, min(due, most)) if most else due
            paid[seat] = now - (due - rewards[seat])

    step = compiled_once(game.step, (state, int, int), f"{game.NAME} step", game.NAME)
    if (extend := game.observe_full) is None or game.FullView is game.View:
        return Entries(start, step, settle, legal, observe, observe, resample, pay_progress)

    @once(state, int, game.FullView.dtype)
    def observe_full(state: Any, seat: int, view: Any) -> None:
        clear(view)
        observe(state, seat, view)
        extend(state, seat, view)

    return Entries(start, step, settle, legal, observe, observe_full, resample, pay_progress)


@functools.cache
def bot_entry(game: Game, choose: Choose, weights: np.dtype[Any]) -> Choose:
    """The entry point of a bot's rule `choose(view, mask, weights, luck)`."""
    kinds = game.View.dtype, (np.int8, len(game.Actions.names())), weights, Stream.dtype
    return compiled_once(choose, kinds, f"{game.NAME} bot {choose.__module__}", game.NAME)


def has_small_view(game: Game) -> bool:
    """Whether a bot's move is so short that it pays to copy the rules in place of calling them."""
    return bool(game.View.dtype.itemsize <= _SMALL_VIEW)


@functools.cache
def decide_entry(game: Game, choose: Choose, weights: np.dtype[Any]) -> Callable[..., int]:
    """The entry point `(state, seat, mask, weights, luck)`, which shows a bot its view.

    With a small view it has its own copy of both rules, which spares what the bot never reads.
    """
    kind, observe, own_observe = game.View.dtype, entries_of(game).observe, game.observe
    is_small, ask = has_small_view(game), bot_entry(game, choose, weights)
    show, pick = (own_observe, choose) if is_small else (observe, ask)

    @rule
    def decide(state: Any, seat: int, mask: Any, own: Any, luck: Stream) -> int:
        view = on_stack(kind)
        show(state, seat, view)
        return pick(view, mask, own, luck)

    kinds = game.State.dtype, int, (np.int8, len(game.Actions.names())), weights, Stream.dtype
    return compiled_once(decide, kinds, f"{game.NAME} turn of {choose.__module__}", game.NAME)
