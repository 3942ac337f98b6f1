"""Plays whole games in compiled code, and turns their positions into TD(λ) targets."""

import functools
from typing import Any, NamedTuple

import numpy as np

from ...agents.expert.lookahead import (
    Tools,
    lookahead,
    play_macro_rule,
    result_rule,
    softmax,
    tool_types,
)
from ...agents.expert.network import Role, encode_rule, predict_rule
from ...agents.expert.profile import Profile
from ...agents.search.halving import SuccessiveHalving, is_running, verdict
from ...agents.search.rollouts import bot_rules
from ...envs.core import (
    Game,
    Outcome,
    Record,
    assign,
    field,
    pick_legal,
    rule,
    scratch,
    uniform,
    weight,
)
from ...envs.core.compiler import Kernel, array_of, copy_row, on_stack
from ...envs.core.game import MAX_SEATS
from ...envs.core.rng import mix
from ...envs.engine import Choose, EpisodeInfo, bot_entry, entries_of

_LONGEST_GAME = 20_000  # decisions, since wild play can stall
_INFO = EpisodeInfo.dtype


class Player(Record):
    """Who holds one seat of one game."""

    role: int = field("a Role", 0, max(Role))
    index: int = field("which network an expert uses, or which weights a bot does", 0, 2**15 - 1)
    noise: float = weight("its chance of a random move", 0.0)


class Lineups(NamedTuple):
    """The games to play. `players` is [games, seats], and `networks` begins with the learner."""

    blank: Any
    seeds: Any
    players: Any
    weights: Any
    networks: Any
    caches: Any
    budget: Any
    explore: Any
    worlds: Any
    td_lambda: Any


class Samples(NamedTuple):
    """The arrays that the kernel fills: the games' positions, and their results."""

    levels: Any  # int8[positions, seats, features]
    targets: Any  # float32[positions, seats, 2]: the win chance, and the gain in spreads
    outlooks: Any  # float32[positions, seats, 2]: the other worlds played, and their gains in all
    marks: Any  # int32[positions, seats + 2]: the scores, the period, and whether a seat explored
    wins: Any  # float32[games, seats]
    scores: Any  # int32[games, seats]


@functools.cache
def games_kernel(game: Game, profile: Profile, choose: Choose, weights: np.dtype[Any]) -> Kernel:
    """Build the kernel that plays `Lineups` into `Samples`, and counts positions and decisions."""
    list_moves, ask_bot = bot_rules(game, bot_entry(game, choose, weights))
    start, play_world, _ = lookahead(game, profile, choose, weights)
    predict, result, resample = predict_rule(profile), result_rule(game), entries_of(game).resample
    deal, to_act, outcome, score = entries_of(game).start, game.to_act, game.outcome, game.score
    step, resume, period = profile.step, profile.resume, profile.period
    has_clock, clock = profile.clock is not None, profile.clock or period
    play_macro, encode = play_macro_rule(game, profile), encode_rule(profile)
    is_solo = profile.is_solo

    @rule
    def explore(state: Any, luck: int, halving: Any, lineups: Lineups, tools: Tools) -> bool:
        """Now and then, play a random one of the macros that a look-ahead would try."""
        workspace, seat = tools.workspace[0], to_act(state)
        workspace.luck.key, workspace.luck.count = mix(luck, 1), 0
        if uniform(workspace.luck) >= lineups.explore:
            return False
        start(halving, state, seat, lineups.budget, tools)
        if not halving.count:
            return False
        number = halving.candidates[mix(luck, 2) % halving.count].action
        play_macro(state, seat, workspace.macros.items[number], tools.mask)
        return True

    @rule
    def decide(
        states: Any, player: Any, luck: int, halving: Any, lineups: Lineups, tools: Tools
    ) -> int:
        state, root, workspace = states[0], states[1], tools.workspace[0]
        seat = to_act(state)
        choices = list_moves(state, seat, tools.mask)
        workspace.luck.key, workspace.luck.count = luck, 0
        if choices == 1 or uniform(workspace.luck) < player.noise:
            return pick_legal(workspace.luck, tools.mask)
        if player.role != Role.EXPERT:
            bot = lineups.weights[player.index]
            return ask_bot(state, seat, tools.mask, workspace, bot, state.seed, luck)
        network, cache = lineups.networks[player.index :], lineups.caches[player.index :]
        own = Tools(tools.workspace, tools.bots, network, cache, tools.mask)
        assign(root, state)
        resample(root, seat, luck, workspace.luck)
        start(halving, root, seat, lineups.budget, own)
        while is_running(halving):
            play_world(halving, root, seat, own)
        return int(workspace.macros.items[verdict(halving)].actions[0])

    @rule
    def look_around(
        states: Any,
        players: Any,
        row: int,
        halving: Any,
        lineups: Lineups,
        tools: Tools,
        out: Samples,
    ) -> None:
        """Play on to the next position in other worlds, and add up each seat's gains by them.

        A world counts only for the seats whose features it keeps, since a seat may know better.
        """
        state, trial, workspace = states[0], states[2], tools.workspace[0]
        network, cache, counts = tools.network[0], tools.cache[0], scratch(MAX_SEATS, np.int8)
        for world in range(0 if is_solo(state) else lineups.worlds):
            assign(trial, state)
            key = mix(mix(state.seed, row), world)
            resample(trial, (row + world) % state.seats, key, workspace.luck)
            for seat in range(state.seats):
                encode(trial, seat, players[seat].role, cache)
                differs = False
                for index in range(len(cache.levels)):
                    differs |= cache.levels[index] != out.levels[row, seat, index]
                counts[seat] = not differs
            resume(trial)
            for move in range(_LONGEST_GAME if has_clock else 1):
                if outcome(trial) != Outcome.PLAYING or clock(trial) != clock(state):
                    break
                seat, luck = to_act(trial), mix(key, move)
                step(trial, seat, decide(states[2:], players[seat], luck, halving, lineups, tools))
            goes_on = outcome(trial) == Outcome.PLAYING and period(trial) == period(state)
            for seat in range(state.seats):
                if counts[seat]:
                    gain = (score(trial, seat) - score(state, seat)) / workspace.spread
                    if goes_on:
                        gain += predict(trial, seat, players[seat].role, network, cache)[1]
                    out.outlooks[row, seat, 0] += 1
                    out.outlooks[row, seat, 1] += gain

    @rule
    def note(state: Any, players: Any, row: int, tools: Tools, out: Samples) -> None:
        """Record a position, with the network's predictions as its targets until `back_up`."""
        chances, cache = tools.workspace[0].chances, tools.cache[0]
        for seat in range(state.seats):
            chances[seat], gain = predict(state, seat, players[seat].role, tools.network[0], cache)
            copy_row(out.levels[row, seat], cache.levels)
            out.targets[row, seat, 1], out.marks[row, seat] = gain, score(state, seat)
            out.outlooks[row, seat, 0] = out.outlooks[row, seat, 1] = 0
        softmax(chances, state.seats)
        for seat in range(state.seats):
            out.targets[row, seat, 0] = chances[seat]
        out.marks[row, state.seats], out.marks[row, state.seats + 1] = period(state), False

    @rule
    def back_up(
        state: Any, first: int, stop: int, td_lambda: float, workspace: Any, out: Samples
    ) -> None:
        """Replace a game's predictions by their λ-returns, from the end backwards.

        As in Watkins's Q(λ), a return is cut where a seat explored. So what follows a bad move is
        learnt, and is not held against the positions before it.

        Where other worlds were played, a step's luck is what its next position gains on theirs.
        It is 0 on average, so to take it out lessens the returns' noise and keeps their mean.
        """
        for seat in range(state.seats):
            chance, gain, later = workspace.chances[seat], 0.0, score(state, seat)
            guessed_gain = 0.0
            for row in range(stop - 1, first - 1, -1):
                if (
                    row + 1 < stop
                    and out.marks[row + 1, state.seats] != out.marks[row, state.seats]
                ):
                    gain = guessed_gain = 0.0
                reward = (later - out.marks[row, seat]) / workspace.spread
                worlds, total = out.outlooks[row, seat, 0], out.outlooks[row, seat, 1]
                gain += reward - (worlds * (reward + guessed_gain) - total) / (worlds + 1)
                guessed_chance, guessed_gain = out.targets[row, seat, 0], out.targets[row, seat, 1]
                if out.marks[row, state.seats + 1]:
                    chance, gain = guessed_chance, guessed_gain
                out.targets[row, seat, 0], out.targets[row, seat, 1] = chance, gain
                chance += (1 - td_lambda) * (guessed_chance - chance)
                gain += (1 - td_lambda) * (guessed_gain - gain)
                later = out.marks[row, seat]

    def play(
        states: Any, halvings: Any, lineups: Lineups, tools: Tools, out: Samples
    ) -> tuple[int, int]:
        state, workspace, kept, decisions = states[0], tools.workspace[0], 0, 0
        info = on_stack(_INFO)
        for number in range(len(lineups.seeds)):
            seed = lineups.seeds[number]
            state.seed, state.episode = seed, -1
            deal(state, info, lineups.blank[0], 1, True)
            players, first, time = lineups.players[number], kept, clock(state) - 1
            for move in range(_LONGEST_GAME):
                if outcome(state) != Outcome.PLAYING:
                    break
                if clock(state) != time or not has_clock:
                    time = clock(state)
                    if kept < len(out.levels):
                        note(state, players, kept, tools, out)
                        look_around(states, players, kept, halvings[0], lineups, tools, out)
                        kept += 1
                    resume(state)
                    if outcome(state) != Outcome.PLAYING:
                        break
                seat, luck = to_act(state), mix(seed, move + 1)
                if kept > first and explore(state, luck, halvings[0], lineups, tools):
                    out.marks[kept - 1, state.seats + 1] = True
                else:
                    action = decide(states, players[seat], luck, halvings[0], lineups, tools)
                    step(state, seat, action)
                decisions += 1
            result(state, workspace)
            for seat in range(state.seats):
                out.wins[number, seat] = workspace.chances[seat]
                out.scores[number, seat] = score(state, seat)
            if kept == len(out.levels):  # the room ran out, so this game's positions are not whole
                kept = first
            back_up(state, first, kept, lineups.td_lambda, workspace, out)
        return kept, decisions

    tools, states = tool_types(game, profile, weights), array_of(game.State.dtype)
    seats = array_of(Player.dtype, 2)
    arrays = states, array_of(np.int64), seats, tools.bots, tools.network, tools.cache
    lineups = Lineups(*arrays, budget=int, explore=float, worlds=int, td_lambda=float)
    cube, counts = array_of(np.float32, 3), array_of(np.int32, 2)
    samples = Samples(array_of(np.int8, 3), cube, cube, counts, array_of(np.float32, 2), counts)
    arguments = states, array_of(SuccessiveHalving.dtype), lineups, tools, samples
    return Kernel(play, arguments, f"{game.NAME} expert training", game=game.NAME)
