"""What a game's author does next. Each part asserts, and prints its name once it has held."""

import claim_jump
import numpy as np

from astrozoo import agents, arena, envs, training

GAME = claim_jump.NAME


def aec_and_batch():
    env, bot = envs.make(GAME, players=3), agents.make("scripted", GAME)
    env.reset(seed=5)
    for _ in env.agent_iter():
        env.step(None if any(env.last()[2:4]) else bot.choose(env))
    assert sum("sends" in line for line in env.log()) == 12
    assert [event.seat for event in env.history() if event.kind == "sends"] == [0, 1, 2] * 4

    batch = envs.make_batch(GAME, 64, players=3)
    batch.reset(seed=0)
    for _ in range(12):
        step = batch.step(bot.act(batch.decisions()))
    assert step.terminated.all()
    assert step.scores[5].tolist() == list(env.scores.values())
    assert np.allclose(step.rewards.sum(axis=1), 0, atol=1e-6)


def search():
    report = arena.match(GAME, ["search", "scripted"], games=400)
    assert report["search"].win_interval[0] > 0.5, report


def expert():
    run = training.train(GAME, "expert_run", steps=100_000, recipe="expert", progress=False)
    for agent in ("expert", run):
        report = arena.match(GAME, [agent, "scripted"], games=400)
        assert report[0].win_interval[0] > 0.5, report


def matches():
    names = ["scripted", "scripted:rash", "random"]
    reports = [
        arena.tournament(GAME, names, games=3000, **workers)
        for workers in ({}, {"workers": 1}, {"workers": 2})
    ]
    assert all(report.to_pandas().equals(reports[0].to_pandas()) for report in reports)
    few = arena.match(GAME, names[:2], games=4)
    assert len(few.history("sends")) == few.stats().moves.sum()
    assert reports[0].difference("scripted", "random")[1][0] > 0, reports[0]
    assert arena.tune(GAME, games=48).bot.weights["thrift"] != 1


def a_training_run():
    run = training.train(GAME, "run", steps=100_000, seed=0, progress=False)
    trained = arena.match(GAME, [run, "random"], games=1000)[0]
    assert (trained.illegal, trained.errors) == (0, 0)
    assert trained.win_interval[0] > 0.5, trained


for part in (aec_and_batch, search, expert, matches, a_training_run):
    part()
    print(part.__name__, flush=True)
