"""The suites, their frozen rivals, and the benchmark's figures."""

import hashlib
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from astrozoo import agents, arena, envs
from astrozoo.agents.kit import kit_of, suites
from astrozoo.agents.scripted import held_out, scripted_agent, styles
from astrozoo.arena.report.stats import Tally, largest_gain
from astrozoo.benchmarks import leaderboard, strength, strong_play
from astrozoo.envs import AstrozooError
from astrozoo.envs.engine import EnvConfig, GamePool, Runner
from astrozoo.envs.starfarers.board import FACE_LAIR
from support import DICE

ROOT = Path(__file__).parents[2]
# Never record these again: a change to a suite or to a rival's play is a new suite.
PINS = json.loads((Path(__file__).parent / "suite_pins.json").read_text())
SUITES = suites()
each_suite = pytest.mark.parametrize("suite", SUITES.values(), ids=SUITES)


def played(game, lineup, games):
    """Finished games, in which the first of the agents holds every other seat."""
    pool = GamePool(EnvConfig.parse(game), games)
    pool.reset(0)
    Runner(pool, lineup, np.tile(np.arange(pool.players) % len(lineup), (games, 1))).play(pool.all)
    assert (pool.infos["offender"] < 0).all()
    return pool


def play_of(game, agent):
    pool = played(game, [agents.make(agent, game), agents.make("scripted", game)], 12)
    moves = np.concatenate([pool.trajectory(index).moves for index in pool.all])
    return hashlib.sha256(moves.astype("<i2").tobytes()).hexdigest()[:16]


def rivals_of(suite):
    return sorted({rival for scenario in suite.scenarios for rival in scenario.rivals})


def pin_of(suite):
    return {
        "games": [*suite.games, *suite.quick_games],
        "scenarios": [f"{each.role} {each.name}" for each in suite.scenarios],
        "play": {rival: play_of(suite.game, rival) for rival in rivals_of(suite)},
    }


@each_suite
def test_a_suite_and_its_rivals_never_change(suite):
    pin = pin_of(suite)
    assert pin == PINS[suite.name]
    assert len(set(pin["play"].values())) == len(pin["play"])


@each_suite
def test_a_suite_is_varied_balanced_and_half_held_out(suite):
    panels = [each for each in suite.scenarios if each.role == "visitor"]
    assert len(panels) >= 5 and len(suite.exploiters) >= 3  # noqa: PT018
    assert len({each.players for each in panels}) > 1
    assert any(len(each.styles) > 1 for each in panels)
    assert 2 * sum(map(suite.is_held_out, panels)) >= len(panels)
    assert 2 * len(held_out(suite.game)) >= len(rivals_of(suite))
    assert {f"scripted:{each}" for each in held_out(suite.game)} <= set(rivals_of(suite))
    assert not set(held_out(suite.game)) & set(styles(suite.game))
    for scenario in suite.scenarios:
        assert [suite.games_of(scenario, quick) % scenario.players for quick in (0, 1)] == [0, 0]


@each_suite
def test_no_recipe_names_a_held_out_rival(suite):
    sources = [*(ROOT / "training").rglob("*.toml"), *(ROOT / "training").rglob("*.py")]
    text = "".join(source.read_text("utf-8") for source in sources)
    assert [style for style in held_out(suite.game) if f"scripted:{style}" in text] == []


@pytest.mark.parametrize("game", SUITES)
def test_with_every_habit_off_the_rival_bot_is_the_scripted_one(game):
    off = dict.fromkeys(
        kit_of(game).habits.Habits.fields.keys()
        - set(scripted_agent(game).bot.weights.dtype.names),
        0,
    )
    assert play_of(game, scripted_agent(game, weights=off)) == play_of(game, "scripted")


def test_the_hunter_clears_lairs():
    lairs = sum(1 << face for face, strength in enumerate(FACE_LAIR) if strength)
    pool = played("starfarers", [agents.make("scripted:hunter", "starfarers")], 10)
    assert np.bitwise_count(pool.states["players"]["hazards"] & lairs).sum() >= 10


def test_the_released_starfarers_weights_fall_to_lopsided_offers():
    report = arena.match("starfarers", ["scripted:haggler", "pretrained:v0"], 24, chunk=6)
    assert report[0].win_share - 0.25 > 0.4


def test_the_command_prints_the_figures_and_resumes(astrozoo, tmp_path):
    command = "benchmark", DICE, "random", "--quick", "--workers", 1, "--out", tmp_path
    status, out, _ = astrozoo(*command, "--json")
    card = json.loads(out)
    assert (status, card["suite"], card["agent"]) == (0, f"{DICE}-suite-v1", "random")
    assert card == json.loads((tmp_path / "benchmark.json").read_text())
    assert (tmp_path / "benchmark.png").read_bytes().startswith(b"\x89PNG")
    visits = [each["win_share"] for each in card["scenarios"] if each["role"] == "visitor"]
    gains = [each["win_share"] - each["par"] for each in card["scenarios"][len(visits) :]]
    assert card["score"] == pytest.approx(np.mean(visits))
    assert card["score_interval"][0] < card["score"] < card["score_interval"][1] < card["par"]
    assert card["exploited"] == pytest.approx(max(gains))
    assert card["exploited_interval"][0] > 0.3
    with pytest.raises(AstrozooError, match="agents="):
        arena.benchmark(DICE, "scripted", quick=True, out=tmp_path)


def test_a_seed_repeats_and_another_agrees():
    ticks = []
    first = arena.benchmark(DICE, "scripted", True, progress=lambda *tick: ticks.append(tick))
    again, other = (arena.benchmark(DICE, "scripted", True, seed) for seed in (0, 1))
    assert first == again
    assert ticks == sorted(ticks)
    assert ticks[-1] == (first.games, first.games)
    assert 0 < abs(first.score - other.score) < np.ptp(first.score_interval)
    assert first.citation in repr(first)


def test_an_agent_cannot_hide_from_exploiters_by_failing():
    class Broken:
        def act(self, decisions):
            raise RuntimeError("<b>no</b>")

    card = arena.benchmark(DICE, Broken(), quick=True, on_error="forfeit")
    assert (card.score, card.exploited) == (0, 0.75)
    assert "RuntimeError: <b>no</b>" in repr(card)
    assert "<b>no" not in card._repr_html_()
    with pytest.raises(AstrozooError, match="<b>no</b>"):
        arena.benchmark(DICE, Broken(), quick=True, on_error="stop")


def test_an_agent_can_ask_for_the_full_observation():
    def tell_size(observation, action_mask):
        raise RuntimeError(f"{len(observation)} numbers")

    game = "merchant_prince"
    size = envs.spec(game, observation="full").observation_space.shape[0]
    assert size > envs.spec(game).observation_space.shape[0]
    with pytest.raises(AstrozooError, match=f"{size} numbers"):
        arena.benchmark(game, tell_size, quick=True, on_error="stop", observation="full")


def test_the_interval_of_the_largest_gain_allows_for_the_choice():
    wins = np.random.default_rng(0).random((400, 4, 60)) < 0.25
    found = [
        largest_gain([Tally(1.0 * row, np.ones(60)) for row in run], [0.25] * 4) for run in wins
    ]
    assert np.mean([gain for gain, _ in found]) > 0.04
    assert np.mean([low <= 0 <= high for _, (low, high) in found]) > 0.95


def test_a_name_and_a_chunk(astrozoo):
    class Counting:
        most = 0

        def act(self, decisions):
            self.most = max(self.most, len(decisions))
            return decisions.action_mask.argmax(axis=1)

    card = arena.benchmark(DICE, bot := Counting(), True, task="solitaire", name="a\nb", chunk=50)
    assert (card.agent, bot.most) == (r"a\nb", 50)
    flags = "--task", "solitaire", "--name", "my method", "--chunk", 100, "--json"
    assert json.loads(astrozoo("benchmark", DICE, "random", *flags)[1])["agent"] == "my method"


def test_a_network_gets_large_batches_from_the_start():
    network, sizes = agents.make("pretrained", DICE), []
    logits = network.logits
    network.logits = lambda shown, mask: sizes.append(len(shown)) or logits(shown, mask)
    ticks = []
    arena.benchmark(DICE, network, True, task="short", progress=lambda done, _: ticks.append(done))
    assert ticks[:2] == [0, 240]
    assert max(sizes) > 100


@each_suite
def test_a_suites_anchors_are_the_leaderboards_scores(suite):
    files = (leaderboard.RESULTS / suite.name / f"{n}-seed0.json" for n in ("random", "scripted"))
    assert suite.anchors == tuple(round(json.loads(f.read_text())["score"], 4) for f in files)


def test_bad_arguments_are_refused():
    with pytest.raises(AstrozooError, match="name must be"):
        arena.benchmark(DICE, "scripted", name=" ")
    with pytest.raises(AstrozooError, match="chunk must be"):
        arena.benchmark(DICE, "scripted", chunk=0)
    with pytest.raises(AstrozooError, match="True or False"):
        arena.benchmark(DICE, "scripted", "no")
    with pytest.raises(AstrozooError, match="solitaire"):
        arena.benchmark(DICE, "optimal")


def test_the_pages_show_the_stored_results():
    assert strength.refreshed() == strength.PAGE.read_text("utf-8")
    for page in leaderboard.PAGES:
        assert leaderboard.refreshed(page) == page.read_text("utf-8")
    for game in strong_play.STUDIES:
        assert strong_play.refreshed(game) == (strong_play.PAGES / f"{game}.md").read_text("utf-8")


def test_a_handicap_bars_its_moves_and_leaves_its_phases_to_the_bot():
    batch = envs.make_batch(DICE, 300)
    batch.reset(seed=0)
    for _ in range(12):
        batch.step(agents.make("scripted", DICE).act(batch.decisions()))

    def moves(**handicap):
        player = strong_play.Handicapped(DICE, 50, strong_play.Handicap(**handicap))
        return player.act(batch.decisions())

    usual, barred, stop = moves(), moves(barred="stop"), envs.spec(DICE).action_names.index("stop")
    assert (usual == agents.make("expert:50", DICE).act(batch.decisions())).all()
    assert stop in usual
    assert stop not in barred
    assert (barred == usual)[usual != stop].all()
    scripted = agents.make("scripted", DICE).act(batch.decisions())
    assert moves(phases="ROLLING,LIIR,HIVER").tolist() == scripted.tolist() != usual.tolist()


@pytest.mark.slow
@pytest.mark.parametrize("flags", [("--workers", "2"), ("--cluster", "local")], ids=" ".join)
def test_workers_and_ray_give_the_same_scorecard(flags):
    command = [sys.executable, "-m", "astrozoo.cli", "benchmark", DICE, "scripted", "--quick"]
    done = subprocess.run([*command, *flags], capture_output=True, text=True)
    assert repr(arena.benchmark(DICE, "scripted", quick=True)) in done.stdout, done.stderr
