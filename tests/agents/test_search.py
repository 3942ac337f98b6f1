"""The search agent: fair, repeatable, and right where the best move is known."""

import pickle
import tracemalloc
import types
from enum import IntEnum

import numpy as np
import pytest
from pydantic import Field

from astrozoo import agents, arena, envs
from astrozoo.agents import search
from astrozoo.agents.search import halving, search_agent
from astrozoo.agents.search.candidates import advisers_of
from astrozoo.envs import core
from astrozoo.envs.core.game import resolve_game
from astrozoo.envs.engine import registry
from support import DICE, decisions_at, every_game, quick, samples, scrambled


def everywhere(views):
    return 1


RESTLESS = {"margin": 0, "advice_margin": 0, "breadth": 1, "least": 0, "effort": everywhere}


def restless(game, seed=0):
    """Few worlds and no margin, so that a change in any world is likely to change the move."""
    return search_agent(game, seed, budget=12, **RESTLESS)


@every_game
def test_scrambling_all_that_the_seat_cannot_know_changes_no_move(game):
    states, rng = samples(game), np.random.default_rng(0)
    truth = decisions_at(game, states)
    twins = [scrambled(game, states[[row]], seat, rng) for row, seat in enumerate(truth.seat)]
    other = decisions_at(game, np.concatenate(twins), seed=1000, seats=truth.seat)
    assert (other.deal != truth.deal).all()
    moves = [restless(game, seed).act(truth).tolist() for seed in range(4)]
    assert [restless(game, seed).act(other).tolist() for seed in range(4)] == moves
    assert moves[1:] != moves[:-1], "these moves do not depend on luck, so they prove nothing"


@every_game
def test_a_move_is_legal_and_the_same_in_any_batch(game):
    states, agent = samples(game), restless(game)
    decisions = decisions_at(game, states)
    moves = agent.act(decisions)
    assert decisions.action_mask[np.arange(len(moves)), moves].all()
    assert agent.act(decisions_at(game, states[::-1])).tolist() == moves[::-1].tolist()
    assert agent.act(decisions_at(game, states[[3]])).tolist() == [moves[3]]
    assert pickle.loads(pickle.dumps(agent)).act(decisions).tolist() == moves.tolist()


@every_game
def test_pausing_after_every_world_changes_no_move(game, monkeypatch):
    decisions = decisions_at(game, samples(game))
    moves = restless(game).act(decisions)
    monkeypatch.setattr(search.kernel, "_SPELL", 1)
    assert restless(game).act(decisions).tolist() == moves.tolist()


@every_game
def test_without_evidence_the_move_is_the_bots(game):
    decisions = decisions_at(game, samples(game))
    bots = search_agent(game, budget=1).act(decisions).tolist()
    for timid in ({"margin": 4, "advice_margin": 4}, {"effort": lambda views: 0}, {"least": 13}):
        assert search_agent(game, budget=12, **RESTLESS | timid).act(decisions).tolist() == bots
    assert restless(game).act(decisions).tolist() != bots


@pytest.mark.parametrize("game", ["galaxy_trucker", "starfarers"])
def test_advisers_moves_are_tried_under_their_own_margin(game):
    decisions = decisions_at(game, samples(game))

    def moves(**changes):
        return search_agent(game, budget=12, **RESTLESS | {"breadth": 0} | changes).act(decisions)

    bots = moves(advisers=0)
    assert bots.tolist() == search_agent(game, budget=1).act(decisions).tolist()
    assert moves(margin=4).tolist() == moves().tolist() != bots.tolist()
    assert moves(advice_margin=4).tolist() == bots.tolist()


def test_advisers_leave_the_bots_weights_and_its_switches_alone():
    bot = agents.make("scripted", "galaxy_trucker").bot
    before = bot.weights.tobytes()
    advisers = advisers_of(bot, 5)
    assert bot.weights.tobytes() == before
    assert not advisers["at_random"].any()
    assert len({*advisers["join"], *bot.weights["join"]}) == 6


@every_game
def test_whole_games_at_the_smallest_and_largest_table(game):
    counts = envs.spec(game).player_counts
    for players in (min(counts), max(counts)):
        names, options = [restless(game), "scripted"][:players], quick(game, players=players)
        report = arena.match(game, names, games=1, workers=1, **options)
        assert (report[0].illegal, report[0].errors, report.truncated) == (0, 0, 0)


def test_a_budget_of_one_plays_as_the_scripted_bot():
    decisions = decisions_at(DICE, samples(DICE))
    moves = agents.make("search:1", DICE).act(decisions)
    assert moves.tolist() == agents.make("scripted", DICE).act(decisions).tolist()


def test_games_that_are_over_are_passed_by():
    batch, agent = envs.make_batch(DICE, 8, autoreset=False, target_wins=1), restless(DICE)
    step, partly_over = batch.reset(seed=0), 0
    while not step.terminated.all():
        partly_over += step.terminated.any()
        step = batch.step(agent.act(batch.decisions()))
    assert partly_over
    assert len(agent.act(batch.decisions())) == 8


def test_memory_does_not_grow_with_the_budget():
    decisions = decisions_at(DICE, samples(DICE))

    def peak(budget):
        agent = search_agent(DICE, budget=budget)
        tracemalloc.start()
        agent.act(decisions)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(10)
    assert peak(50_000) < peak(10) + 4096


@pytest.mark.parametrize("text", ["1000", "1e3", "1_000", " 1000", "1000.0"])
def test_spellings_of_a_budget(text):
    agent = agents.make(f"search:{text}", DICE)
    assert (agent.name, agent.settings.budget) == ("search:1000", 1000)


@pytest.mark.parametrize("text", ["", "0", "-5", "2.5", "lots", "10s", "nan", "inf", "1e30", "1:2"])
def test_a_bad_budget_is_refused(text):
    with pytest.raises(envs.AstrozooError, match=r"budget.*an integer from 1 to 1000000000"):
        agents.make(f"search:{text}", DICE)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"margins": 1}, "Did you mean 'margin'"),
        ({"spread": 0}, "spread=0"),
        ({"clock": "turn"}, "clock='turn'.*callable"),
    ],
)
def test_a_bad_setting_is_refused(changes, message):
    with pytest.raises(envs.AstrozooError, match=message):
        search_agent(DICE, **changes)


def run_race(gains, budget, margin=1.0, precision=0.0):
    """The verdict and the tries of each move; move 0 is the bot's and `gains[move](world)`."""
    table, tries = halving.SuccessiveHalving(), dict.fromkeys([0, *gains], 0)
    for move in gains:
        halving.enter(table, move, margin[move] if isinstance(margin, dict) else margin)
    halving.begin(table, budget)
    while halving.is_running(table):
        tries[0] += 1
        for candidate in list(table.candidates)[: table.count]:
            tries[candidate.action] += 1
            halving.credit(candidate, gains[candidate.action](table.worlds))
        halving.end_world(table, 0.0)
        halving.stop_if_known(table, precision)
    return halving.verdict(table), tries


@pytest.mark.parametrize("budget", [1, 9, 40, 333, 1000])
def test_halving_keeps_to_the_budget_and_spends_most_on_the_best(budget):
    winner, tries = run_race({move: lambda _, gain=move: gain for move in range(1, 9)}, budget)
    assert sum(tries.values()) <= budget
    assert winner == (8 if budget >= 40 else 0)
    assert tries[0] == tries[8] >= 4 * tries[1] or budget < 40


def test_a_gain_within_the_noise_does_not_overrule_the_bot():
    noisy = {1: lambda world: 1.1 if world % 2 == 0 else -0.9}
    assert [run_race(noisy, budget, margin=2)[0] for budget in (200, 2000)] == [0, 1]


@pytest.mark.parametrize(("precision", "worlds"), [(0, 500), (0.099, 103), (1, 32)])
def test_a_race_stops_once_its_gains_are_known_to_the_precision(precision, worlds):
    even = {1: lambda world: 1.001 if world % 2 == 0 else -0.999}  # its error is 1 / √worlds
    assert run_race(even, 1000, precision=precision)[1][1] == worlds


def test_worse_and_equal_moves_cost_little():
    winner, tries = run_race({1: lambda _: -1.0, 2: lambda _: 0.0}, 1000)
    assert winner == 0
    assert sum(tries.values()) < 100


def test_a_clear_winner_ends_the_race_and_a_close_one_uses_the_budget():
    winner, tries = run_race({1: lambda _: 1.0}, 1000)
    assert winner == 1
    assert sum(tries.values()) < 100
    close = {1: lambda world: 1.1 if world % 2 == 0 else -0.9}
    assert run_race(close, 1000) == (1, {0: 500, 1: 500})


def test_of_two_close_challengers_the_one_with_the_lower_margin_wins():
    gains = {move: lambda world, edge=move / 100: (-1) ** world + 0.1 + edge for move in (1, 2)}
    assert run_race(gains, 1000, margin={1: 0.5, 2: 1.5})[0] == 1
    assert run_race(gains, 1000, margin=0.5)[0] == 2


# A fifth game, with no bot: take 1 to 3 stones, and whoever takes the last one wins.


class Options(core.GameOptions):
    players: int = Field(default=2, ge=2, le=2)
    stones: int = Field(default=7, ge=1, le=20)


class StoredOptions(core.Record):
    stones: int = core.field("the first heap", 1, 20)


class Luck(core.Record):
    unused: core.Stream = core.field("the game has no chance")


class State(core.GameState):
    options: StoredOptions = core.field("the options")
    luck: Luck = core.field("the generators")
    stones: int = core.field("the heap", 0, 20)
    current: int = core.field("the seat to act")


class View(core.ViewRecord):
    phase: core.Array[int] = core.field("one-hot", shape=1)
    stones: int = core.field("the heap", 0, 20)


class Actions(core.ActionBlocks):
    TAKE = core.block("take stones", "take 1", "take 2", "take 3")


def reset(state):
    state.stones = state.options.stones


def legal(state, seat, mask):
    mask[: state.stones] = 1


def step(state, seat, action):
    state.stones, state.current = state.stones - action - 1, 1 - seat


def observe(state, seat, view):
    view.phase[0], view.stones = 1, state.stones


@pytest.fixture(scope="module")
def nim():
    game = types.ModuleType("nim")
    rules = {
        **{each.__name__: each for each in (reset, legal, step, observe)},
        "to_act": lambda state: state.current,
        "outcome": lambda state: core.Outcome.PLAYING if state.stones else core.Outcome.ENDED,
        "wins": lambda state, seat: seat != state.current,
        "score": lambda state, seat: 0,
        "resample": lambda state, seat, stream: None,
        "check": lambda state: None,
    }
    vars(game).update(
        {name: core.rule(function) for name, function in rules.items()},
        **dict.fromkeys(["WORDS", "draw", "describe", "explain"]),
        **{each.__name__: each for each in (Options, State, View, Actions)},
        NAME="nim",
        TITLE="Nim",
        VERSION=0,
        SIMULTANEOUS=False,
        Phase=IntEnum("Phase", ["TAKING"], start=0),
    )
    game = resolve_game(game)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(registry._games, "nim", game)
        yield game


@pytest.mark.parametrize("stones", [2, 3, 5, 6, 7])
def test_a_game_from_outside_gets_search_for_free(nim, stones):
    env = envs.make("nim", stones=stones)
    env.reset(seed=0)
    moves = {agents.make("search", "nim", seed).choose(env) for seed in range(5)}
    assert {env.action_name(move) for move in moves} == {f"take {stones % 4}"}


def test_a_game_from_outside_may_bring_its_own_settings(nim, monkeypatch):
    changed = resolve_game(
        types.SimpleNamespace(**vars(nim) | {"SEARCH": {"budget": 77, "margin": 3}})
    )
    monkeypatch.setitem(registry._games, "nim", changed)
    assert agents.make("search", "nim").settings.budget == 77
    assert agents.make("search:5", "nim").settings.margin == 3
