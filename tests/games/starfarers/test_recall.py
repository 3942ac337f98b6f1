"""Resampled cards fit all that a seat has witnessed, and nothing that it has not (SF-64)."""

import numpy as np
import pytest

from astrozoo import envs
from astrozoo.envs.engine.playback import Recorder
from games.starfarers.table import Table
from support import env_at

GAME, RESOURCES = "starfarers", list(envs.spec("starfarers").components["resource_names"])


def random_play(games, steps, **settings):
    """Yield a batch after each step of random play, with the actions just taken."""
    batch, rng = envs.make_batch(GAME, games, autoreset=False, **settings), np.random.default_rng(0)
    step = batch.reset(seed=0)
    for _ in range(steps):
        actions = envs.sample_actions(step.action_mask, rng)
        step = batch.step(actions)
        yield batch, actions


@pytest.mark.parametrize("players", [3, 4])
def test_just_after_a_theft_the_victim_knows_that_the_thief_holds_the_card(players):
    robbing, thefts, forgotten = envs.spec(GAME).action_blocks["ROB"], 0, 0
    for batch, actions in random_play(8, 800, players=players):
        for row in np.flatnonzero(np.isin(actions, robbing)).tolist():
            decisions = batch.decisions()
            theft = next(e for e in reversed(decisions.history(row)) if e.kind == "stolen_card")
            resource = RESOURCES.index(theft.facts["resource"])
            held = [
                batch.resample(theft.facts["victim"], seed=0, copies=16, recall=recall).reshape(
                    8, 16
                )[row]["players"]["hand"][:, theft.seat, resource]
                for recall in (True, False)
            ]
            assert held[0].all()
            thefts, forgotten = thefts + 1, forgotten + (not held[1].all())
    assert thefts > 20
    assert forgotten > thefts / 4


def test_the_thief_knows_what_is_left_and_a_bystander_that_the_card_is_in_one_of_two_hands():
    table = Table().deal((0, 0, 0, 0, 0), (1, 1, 0, 0, 0), (0, 0, 1, 0, 0))
    table.state.players[1].known[0] = table.state.players[1].known[1] = 1
    env = env_at(GAME, table.roll(7).state)
    env.step(env.action_id("rob +1"))
    left = env.game_state["players"]["hand"][0, 1].tolist()

    def hands(seat):
        return np.concatenate([env.resample(seat, n).game_state for n in range(24)])["players"][
            "hand"
        ]

    assert hands(0)[:, 1].tolist() == [left] * 24
    assert {tuple(hand) for hand in hands(2)[:, 1].tolist()} == {(1, 0, 0, 0, 0), (0, 1, 0, 0, 0)}
    assert (hands(2)[:, :2, :2].sum(axis=1) >= 1).all()


def test_worlds_are_sound_look_the_same_and_come_as_near_the_truth_as_to_each_other():
    squares = {True: [], False: []}
    for step, (batch, _) in enumerate(random_play(96, 1200), 1):
        if step % 300 == 0:
            decisions, truth = batch.decisions(), batch.game_state["supply"].astype(float)
            for recall, found in squares.items():
                worlds = decisions.resample(copies=4, seed=step, recall=recall)
                seen = batch.observe(
                    decisions.seat.repeat(4), worlds
                )  # which checks the invariants
                assert np.array_equal(seen.observation, decisions.observation.repeat(4, axis=0))
                error = worlds["supply"].reshape(96, 4, 5) - truth[:, None]
                found.append([np.square(each).mean() for each in (error, np.diff(error, axis=1))])
    (error, spread), (forgetful, _) = (np.mean(found, axis=0) for found in squares.values())
    assert error == pytest.approx(spread, rel=0.15)
    assert error < 0.8 * forgetful


def test_games_that_differ_in_secrets_alone_give_the_same_worlds():
    table = Table().deal((2, 0, 0, 0, 0), (1, 1, 1, 0, 0), (0, 0, 1, 2, 0)).roll(7)
    worlds, truths = set(), set()
    for luck in range(8):
        table.state.luck.theft[0].key = table.state.luck.supply[0].key = luck
        env = env_at(GAME, table.state)
        env.step(env.action_id("rob +1"))
        worlds.add(env.resample(2, seed=0).game_state.tobytes())
        truths.add(env.game_state["players"]["hand"].tobytes())
    assert len(worlds) == 1 < len(truths)


def test_repeated_calls_play_only_the_new_moves_and_give_what_one_call_gives(monkeypatch):
    played, play = [], Recorder.play

    def counting(self, origins, deal, moves, *rest):
        played.append(sum(map(len, moves)))
        return play(self, origins, deal, moves, *rest)

    *_, (once, _) = random_play(2, 400)
    expected = once.resample(0, seed=1, copies=4)
    monkeypatch.setattr(Recorder, "play", counting)
    for batch, _ in random_play(2, 400):
        worlds = batch.resample(0, seed=1, copies=4)
    assert worlds.tobytes() == expected.tobytes()
    assert sum(played) == 2 * 400
