"""What a run learns from: a teacher's move values, wild rivals and exploiters."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from astrozoo import agents, arena, envs, training
from astrozoo.agents.scripted import held_out
from astrozoo.agents.search.agent import AnalysingAgent
from astrozoo.training.ppo.config import Rollouts
from astrozoo.training.ppo.league import League
from astrozoo.training.ppo.teacher_env import TeacherVecEnv
from astrozoo.training.run.config import next_segment
from support import DICE, every_game

TEMPERATURE = 0.1


class LastIsBest(AnalysingAgent):
    """At `TEMPERATURE`, its last legal move has three times the weight of any other."""

    def __init__(self):
        super().__init__("last", DICE)

    def _search(self, decisions, out):
        for row, mask in enumerate(decisions.action_mask):
            legal = np.flatnonzero(mask)
            out.action[row] = legal[-1]
            out.values[row, legal] = 5 - TEMPERATURE * np.log(3) * (legal != legal[-1])


last_is_best = LastIsBest()


def decisions_of(game, moves, count=256, **options):
    batch, bot = envs.make_batch(game, count, **options), agents.make("scripted", game)
    batch.reset(seed=0)
    for _ in range(moves):
        batch.step(bot.act(batch.decisions()))
    return batch.decisions()


def config_of(**keys):
    return training.Config().changed(keys)


@pytest.mark.parametrize(("exponent", "odds"), [(0, 3), (0.5, 9)])
def test_the_policy_learns_the_teachers_values(tmp_path, exponent, odds):
    config = config_of(
        steps=30_000,
        envs=256,
        eval_games=2,
        teacher=f"{__file__}:last_is_best",
        teacher_temperature=TEMPERATURE,
        policy_exponent=exponent,
        stages=[{"kind": "imitation", "rollout": 8, "minibatch": 256}],
    )
    training.train(DICE, tmp_path, config=config, progress=False, players=1)
    decisions = decisions_of(DICE, 0, players=1)
    twofold = decisions[decisions.action_mask.sum(axis=1) == 2]
    chances = agents.make(tmp_path, DICE).probabilities(twofold)[twofold.action_mask > 0]
    assert np.median(chances[1::2] / chances[::2]) == pytest.approx(odds, rel=0.25)


def labels_of(teacher, threads=None):
    keys = {"teacher": [teacher, "expert"], "teacher_temperature": TEMPERATURE, "threads": 3}
    config = config_of(**keys, stages=[{"imitation": 1}])
    env = TeacherVecEnv(League(DICE, config), config, 16, seed=0)
    env.taught, env.threads = True, threads
    env.start_games()
    rng, masks = np.random.default_rng(0), []
    for _ in range(8):
        masks.append(env.action_masks())
        env.step(envs.sample_actions(masks[-1], rng))
    return *env.take_labels(), np.concatenate(masks) > 0


def test_threads_give_the_same_labels_in_the_same_order():
    actions, weights, legal = labels_of("expert:20")
    with ThreadPoolExecutor(3) as threads:
        threaded = labels_of("expert:20", threads)
    assert (threaded[0] == actions).all()
    assert (threaded[1] == weights).all()
    assert (weights[np.arange(len(actions)), actions] == 0).all()
    assert (weights[~legal] == -np.inf).all()
    assert len(np.unique(weights[legal])) > 20


def test_a_teacher_without_values_gives_weight_to_its_own_move_alone():
    actions, weights, _ = labels_of("scripted")
    assert (np.exp(weights) == (actions[:, None] == np.arange(weights.shape[1]))).all()


def test_a_teacher_of_ones_own_inherits_no_temperature_and_may_err(tmp_path):
    (tmp_path / "bad.py").write_text("def act(seen, mask):\n    return 0\n")
    keys = {"teacher": f"{tmp_path / 'bad.py'}:act", "eval_games": 2, "tables": [{}]}
    keys["stages"] = [{"imitation": 1, "opponents": {"bot": 1}}]
    run = training.train(DICE, tmp_path / "run", 64, config=keys, progress=False)
    stored = json.loads((run / "config.json").read_text())
    assert (stored["teacher_temperature"], stored["policy_exponent"]) == (0, 1)
    assert (labels_of(keys["teacher"])[1].max(axis=1) == 0).all()


def test_flights_that_end_on_one_point_share_a_value():
    decisions, expert = decisions_of("starfarers", 150), agents.make("expert:20", "starfarers")
    flying = decisions[decisions.view.phase[:, envs.spec("starfarers").Phase.FLY] > 0]
    tried, shared = expert.analyse(flying), expert.advantages(flying)
    assert (shared.action == tried.action).all()
    assert np.isfinite(shared.values).sum() > 2 * np.isfinite(tried.values).sum()
    assert np.isnan(shared.values[flying.action_mask == 0]).all()
    for values, was_tried in zip(shared.values, tried.visits > 0, strict=True):
        assert set(values[np.isfinite(values)]) <= {0, *values[was_tried]}


def test_the_wild_rival_plays_a_fifth_of_its_moves_at_random():
    league = League(DICE, config_of(stages=[{"opponents": {"scripted:wild": 1}}]))
    decisions = decisions_of(DICE, 20, 4000)
    usual = league.bot.act(decisions)
    wild, random = (
        (agent.act(decisions) != usual).mean()
        for agent in (league.opponents["scripted:wild"], agents.make("random", DICE))
    )
    assert wild / random == pytest.approx(0.2, abs=0.04)


def test_an_exploiter_is_tuned_against_the_policy_within_its_budget(monkeypatch):
    config = config_of(steps=100_000, exploiter_games=500, tables=[{"players": 1}, {"players": 3}])
    calls = []
    monkeypatch.setattr(arena, "tune", lambda *given, **named: calls.append((given[:3], named)))
    League(DICE, config).exploiter("target", Rollouts.of(config, next_segment(config, 0)))
    assert calls == [((DICE, "target", 50), {"habits": True, "players": 3})]


@pytest.mark.long
def test_a_run_with_every_kind_of_rival_and_two_threads_is_repeatable(tiny, tmp_path):
    rivals = dict.fromkeys(("scripted:wild", "scripted:exploiter", "current", "snapshots"), 1)
    keys = {"teacher": "expert:8", "teacher_temperature": 0.1, "threads": 2, "steps": 1024}
    config = tiny | keys | {"stages": [{"opponents": rivals, "imitation": 1}]}
    met = set()

    def note_rivals(seen, _):
        met.update(name for info in seen["infos"] for name in info.get("opponents", ()))
        return True

    first, second = (
        training.train(DICE, tmp_path / name, config=config, progress=False, callback=note_rivals)
        for name in "ab"
    )
    assert met == {"scripted:wild", "tuned", "learner"}
    name = "weights.safetensors"
    assert (first / name).read_bytes() == (second / name).read_bytes()


@every_game
def test_no_recipe_meets_a_held_out_rival(game):
    config = training.default_config(game)
    met = {name for stage in config.stages for name in stage.opponents} | {config.eval_opponent}
    assert not met & {f"scripted:{style}" for style in held_out(game)}
