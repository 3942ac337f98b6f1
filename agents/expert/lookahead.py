"""The look-ahead: try each macro in the same sampled worlds, and ask the network what came of it.

After a macro the rollout bot plays every seat up to the horizon. Macros often lead to the same
position, as when an offer is refused, so a transposition table spares the rest of such rollouts.
"""

import functools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...envs.core import Game, Outcome, Stream, assign, multiply_add, rule, scratch
from ...envs.core.compiler import array_of, compiled_once, raw
from ...envs.core.game import MAX_SEATS
from ...envs.core.records import States
from ...envs.core.rng import count_legal, mix, nth_legal, seed_streams
from ...envs.engine import Choose, bot_entry, entries_of
from ..search.halving import SuccessiveHalving, begin, credit, end_world, enter, stop_if_known
from ..search.rollouts import MAX_ROLLOUT, bot_rules
from .macros import Macro, Macros, add
from .network import Role, layout_of, predict_rule
from .profile import Profile

_NUMBERS = ("least", "margin", "solo_margin", "prior_weight", "spread", "lead_share", "precision")
_TRANSPOSITIONS = 2048
_MAX_PATH = 16  # positions of one rollout that go into the transposition table
_DECISIONS_A_SIMULATION = 10  # roughly
_START, _PLAY_WORLD, _JUDGE = range(3)


class Tools(NamedTuple):
    """What a look-ahead works with. `bots` holds the rollout bot's weights, then its rivals'."""

    workspace: Any
    bots: Any
    network: Any
    cache: Any
    mask: Any


def workspace_dtype(game: Game) -> np.dtype[Any]:
    """A look-ahead's settings and all that it writes on, as one record."""
    return np.dtype(
        [
            *((name, np.int64) for name in ("seed", "horizon", "searches", "samples")),
            *((name, np.float64) for name in _NUMBERS),
            ("chances", np.float64, (MAX_SEATS,)),
            ("keys", np.int64, (_TRANSPOSITIONS,)),
            ("values", np.float64, (_TRANSPOSITIONS,)),
            *(
                (name, np.float64, (len(game.Actions.names()),))
                for name in ("priors", "later_priors")
            ),
            ("luck", Stream.dtype),
            ("macros", Macros.dtype),
            ("sight", game.View.dtype),
            *((name, game.State.dtype) for name in ("world", "trial", "probe")),
        ]
    )


def new_tools(
    game: Game, profile: Profile, bots: States, network: States, **settings: Any
) -> Tools:
    """Allocate a look-ahead's tools, with the profile's numbers but for the `settings` given."""
    workspace = np.zeros(1, workspace_dtype(game))
    usual = {name: getattr(profile, name) for name in ("horizon", *_NUMBERS)}
    for name, value in (usual | settings).items():
        workspace[name] = value
    cache = np.zeros(1, layout_of(profile).cache_dtype)
    return Tools(workspace, bots, network, cache, np.zeros(len(game.Actions.names()), np.int8))


def tool_types(game: Game, profile: Profile, weights: np.dtype[Any]) -> Tools:
    """`Tools` as a kernel's argument types."""
    layout = layout_of(profile)
    kinds = workspace_dtype(game), weights, layout.dtype, layout.cache_dtype, np.dtype(np.int8)
    return Tools(*map(array_of, kinds))


class Lookahead(NamedTuple):
    """The rules from which a game's kernels are built."""

    # (halving, root, seat, budget, tools): choose the macros to try, and begin.
    start: Callable[..., object]
    # (halving, root, seat, tools) -> simulated decisions: try them all in one more world.
    play_world: Callable[..., int]
    # (halving, root, seat, world, tools): play out a world, and leave each seat's chance.
    judge: Callable[..., object]


@rule
def state_hash(state: Any) -> int:
    """A 64-bit hash of all of a state's bytes."""
    words, tail = raw(state, np.int64), raw(state, np.int8)
    key = 0
    for index in range(len(words)):
        word = words[index]
        key = multiply_add(word ^ (word >> 29), multiply_add(index, 2 * 0x2545F4914F6CDD1D, 1), key)
    for index in range(8 * len(words), len(tail)):
        key = multiply_add(key, 257, tail[index])
    return mix(key, 0)


@functools.cache
def result_rule(game: Game) -> Callable[[Any, Any], None]:
    """A rule that writes a finished game's chances. If it was cut off, the top scorers share."""
    outcome, wins, score = game.outcome, game.wins, game.score

    @rule
    def result(state: Any, workspace: Any) -> None:
        best, winners = score(state, 0), 0
        for seat in range(1, state.seats):
            best = max(best, score(state, seat))
        for seat in range(state.seats):
            won = (
                wins(state, seat) if outcome(state) == Outcome.ENDED else score(state, seat) == best
            )
            workspace.chances[seat] = won
            winners += won
        for seat in range(state.seats):
            workspace.chances[seat] /= max(winners, 1)

    return result


@rule
def softmax(values: Any, count: int) -> None:
    """Turn the first `count` logits into chances, in place."""
    most, total = values[0], 0.0
    for index in range(1, count):
        most = max(most, values[index])
    for index in range(count):
        values[index] = math.exp(values[index] - most)
        total += values[index]
    for index in range(count):
        values[index] /= total


@functools.cache
def play_macro_rule(game: Game, profile: Profile) -> Callable[[Any, int, Macro, Any], None]:
    """A rule that plays as much of a macro as stays legal. It writes on a mask."""
    to_act, outcome, step, legal = game.to_act, game.outcome, profile.step, entries_of(game).legal

    @rule
    def play_macro(state: Any, seat: int, macro: Macro, mask: Any) -> None:
        for index in range(macro.length):
            if index:
                if outcome(state) != Outcome.PLAYING or to_act(state) != seat:
                    break
                legal(state, seat, mask)
                if not mask[macro.actions[index]]:
                    break
            step(state, seat, macro.actions[index])

    return play_macro


def _value_rule(game: Game, profile: Profile) -> Callable[..., float]:
    outcome, score, period = game.outcome, game.score, profile.period
    predict, result = predict_rule(profile), result_rule(game)

    @rule
    def value(state: Any, root: Any, seat: int, role: int, is_solo: bool, tools: Tools) -> float:
        """A seat's win chance, mixed with its expected lead. Alone, its expected score."""
        workspace, network, cache = tools.workspace[0], tools.network[0], tools.cache[0]
        is_over, is_alone = outcome(state) != Outcome.PLAYING, is_solo or state.seats == 1
        scale = workspace.spread * (period(state) == period(root) and not is_over)
        own = rivals = 0.0
        for each in range(state.seats):
            if each == seat or not is_alone:
                logit, gain = predict(state, each, role * (each == seat), network, cache)
                workspace.chances[each] = logit
                expected = score(state, each) + scale * gain
                own += expected * (each == seat)
                rivals += expected * (each != seat)
        if is_alone:
            return own if state.seats == 1 else own / workspace.spread
        if is_over:
            result(state, workspace)
        else:
            softmax(workspace.chances, state.seats)
        lead = (own - rivals / (state.seats - 1)) / workspace.spread
        chance = workspace.chances[seat]
        return float(chance + workspace.lead_share * (1 / state.seats + lead - chance))

    return value


def _roll_out_rule(game: Game, profile: Profile, choose: Choose) -> Callable[..., float]:
    list_moves, ask_bot = bot_rules(game, choose)
    to_act, outcome, value = game.to_act, game.outcome, _value_rule(game, profile)
    step, resume, simplify = profile.step, profile.resume, profile.simplify
    is_solo, follow_up, has_clock = profile.is_solo, profile.follow_up, profile.clock is not None
    prior, period = profile.prior, profile.period
    clock, size = profile.clock or period, len(game.Actions.names())

    @rule
    def solo_value(state: Any, root: Any, seat: int, tools: Tools) -> float:
        workspace, mask = tools.workspace[0], tools.mask[:size]
        best, probe, priors = -math.inf, workspace.probe, workspace.later_priors
        mask[:] = 0
        follow_up(state, seat, mask)
        if not count_legal(mask):
            return value(state, root, seat, Role.EXPERT, True, tools)
        prior(state, seat, workspace.sight, tools.bots[0], mask, priors)
        for nth in range(count_legal(mask)):
            action = nth_legal(mask, nth)
            assign(probe, state)
            step(probe, seat, action)
            found = value(probe, root, seat, Role.EXPERT, True, tools)
            best = max(best, found + workspace.prior_weight * priors[action] / workspace.spread)
        return best

    @rule
    def roll_out(state: Any, root: Any, searcher: int, role: int, tools: Tools) -> float:
        """Play on until the clock has ticked to the horizon, and return the searcher's value.

        The bots' luck goes by the world and its clock, so that after two different moves they
        are soon in step again. The searcher keeps its own habits; its rivals' are unknown.
        """
        if is_solo(root):
            if role == Role.EXPERT:
                return solo_value(state, root, searcher, tools)
            return value(state, root, searcher, role, False, tools)
        workspace, mask = tools.workspace[0], tools.mask[:size]
        moves, path = scratch(MAX_SEATS), scratch(_MAX_PATH)
        time, ticks, length, found = clock(root), 0, 0, math.nan
        for _ in range(MAX_ROLLOUT):
            if outcome(state) != Outcome.PLAYING:
                break
            if clock(state) != time if has_clock else to_act(state) == searcher:
                moves[:], time, ticks = 0, clock(state), ticks + 1
                is_settled = period(state) != period(root) and workspace.horizon < MAX_ROLLOUT
                if ticks >= workspace.horizon or is_settled:
                    break
                resume(state)
                if outcome(state) != Outcome.PLAYING:
                    break
            simplify(state)
            if length < _MAX_PATH:
                path[length] = state_hash(state)
                slot = path[length] % _TRANSPOSITIONS
                if workspace.keys[slot] == path[length] ^ workspace.searches:
                    found = workspace.values[slot]
                    break
                length += 1
            seat = to_act(state)
            if list_moves(state, seat, mask) == 1:
                action = nth_legal(mask, 0)
            else:
                habits, bot = workspace.seed, 0
                if seat != searcher:
                    habits, bot = state.seed, 1 + mix(state.seed, seat) % (len(tools.bots) - 1)
                luck = mix(mix(state.seed, time), moves[seat])
                action = ask_bot(state, seat, mask, workspace, tools.bots[bot], habits, luck)
                moves[seat] += 1
            step(state, seat, action)
        if math.isnan(found):
            found = value(state, root, searcher, role, False, tools)
        for index in range(length):
            slot = path[index] % _TRANSPOSITIONS
            workspace.keys[slot], workspace.values[slot] = path[index] ^ workspace.searches, found
        return found

    return roll_out


@functools.cache
def lookahead(game: Game, profile: Profile, bot: Choose, weights: np.dtype[Any]) -> Lookahead:
    """The rules of a game's look-ahead, with this rollout bot. They share one entry point."""
    choose = bot_entry(game, bot, weights)
    list_moves, ask_bot = bot_rules(game, choose)
    resample, roll_out = entries_of(game).resample, _roll_out_rule(game, profile, choose)
    play_macro, effort, list_macros = play_macro_rule(game, profile), profile.effort, profile.macros
    is_solo, prior, size = profile.is_solo, profile.prior, len(game.Actions.names())

    @rule
    def start(halving: SuccessiveHalving, root: Any, seat: int, most: int, tools: Tools) -> None:
        workspace, mask = tools.workspace[0], tools.mask[:size]
        macros, budget = workspace.macros, int(most * effort(root))
        workspace.searches += 1
        workspace.samples = budget
        macros.count = halving.count = halving.default_action = 0
        choices = list_moves(root, seat, mask)
        usual = ask_bot(root, seat, mask, workspace, tools.bots[0], workspace.seed, root.seed)
        add(macros, usual)
        if choices > 1 and budget >= (1 if is_solo(root) else workspace.least):
            if is_solo(root):
                prior(root, seat, workspace.sight, tools.bots[0], mask, workspace.priors)
            list_macros(root, seat, mask, budget, macros)
        for index in range(1, macros.count):
            macro = macros.items[index]
            if macro.length == 1 and macro.actions[0] == usual:
                macros.items[0].is_gamble = macro.is_gamble
            else:
                enter(halving, index, 0.0 if is_solo(root) else workspace.margin)
        # Every macro is tried at least once, and a solo one needs no more.
        begin(halving, max(0 if is_solo(root) else budget, halving.count + 1))

    @rule
    def simulate(macro: Macro, root: Any, seat: int, tools: Tools) -> float:
        workspace, mask = tools.workspace[0], tools.mask[:size]
        trial, total = workspace.trial, 0.0
        samples = workspace.samples if macro.is_gamble and is_solo(root) else 1
        for sample in range(samples):
            assign(trial, workspace.world)
            if sample:
                seed_streams(trial.luck, mix(trial.seed, sample))
            play_macro(trial, seat, macro, mask)
            total += roll_out(trial, root, seat, Role.EXPERT, tools)
        bonus = workspace.priors[macro.actions[0]] * is_solo(root)
        return float(total / samples + workspace.prior_weight * bonus / workspace.spread)

    @rule
    def play_world(halving: SuccessiveHalving, root: Any, seat: int, tools: Tools) -> int:
        workspace, simulations = tools.workspace[0], halving.count + 1
        assign(workspace.world, root)
        resample(workspace.world, seat, mix(root.seed, halving.worlds), workspace.luck)
        usual, handicap = 0.0, workspace.solo_margin / workspace.spread * is_solo(root)
        for index in range(-1, halving.count):
            number = 0 if index < 0 else halving.candidates[index].action
            value = simulate(workspace.macros.items[number], root, seat, tools)
            if index < 0:
                usual = value
            else:
                credit(halving.candidates[index], value - usual - handicap)
        end_world(halving, usual)
        stop_if_known(halving, workspace.precision)
        return simulations * _DECISIONS_A_SIMULATION

    @rule
    def look(task: int, halving: Any, root: Any, seat: int, number: int, tools: Tools) -> int:
        if task == _PLAY_WORLD:
            return play_world(halving, root, seat, tools)
        if task == _START:
            start(halving, root, seat, number, tools)
        else:
            workspace = tools.workspace[0]
            workspace.searches += 1
            assign(workspace.trial, root)
            resample(workspace.trial, seat, mix(root.seed, number), workspace.luck)
            roll_out(workspace.trial, root, seat, Role.BOT, tools)
        return 0

    records = SuccessiveHalving.dtype, game.State.dtype
    kinds = int, *records, int, int, tool_types(game, profile, weights)
    entry = compiled_once(look, kinds, f"{game.NAME} look-ahead", game.NAME)

    def doing(task: int) -> Callable[..., int]:
        def do(halving: Any, root: Any, seat: int, number: int, tools: Tools) -> int:
            return entry(task, halving, root, seat, number, tools)

        return rule(do)

    @rule
    def next_world(halving: Any, root: Any, seat: int, tools: Tools) -> int:
        return entry(_PLAY_WORLD, halving, root, seat, 0, tools)

    return Lookahead(doing(_START), next_world, doing(_JUDGE))
