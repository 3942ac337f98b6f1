"""Histories and information states are the same however they are read, copied or stored."""

import collections
import pickle

import pytest

from astrozoo import arena, envs
from astrozoo.conformance.history import knowledge
from astrozoo.conformance.play import played
from support import DICE, Mixed, every_game, is_over, play_on, quick


@every_game
def test_a_history_only_grows_and_is_the_same_however_it_is_read(game):
    env, player = envs.make(game, **quick(game)), Mixed(game)
    env.reset(seed=1)
    seats, keys, moves = range(env.options.players), set(), collections.defaultdict(list)
    before = [[] for _ in seats]
    for _ in range(150):
        if is_over(env):
            break
        decisions = env.decisions()
        seat, key = int(decisions.seat[0]), decisions.information_state(0)
        assert (decisions.history(0), key) == knowledge(env, seat)
        assert key not in keys
        keys.add(key)
        moves[seat].append(player.choose(env))
        env.step(moves[seat][-1])
        now = [env.history(seat) for seat in seats]
        assert [new[: len(old)] for old, new in zip(before, now, strict=True)] == before
        before = now
    for seat in seats:
        assert knowledge(pickle.loads(pickle.dumps(env)), seat) == knowledge(env, seat)
        own = [event.facts["action"] for event in env.history(seat) if event.kind == "move"]
        assert own == moves[seat]


@every_game
def test_a_resampled_game_keeps_its_seats_history_and_forgets_the_others(game):
    env = played(game, 45, **quick(game))
    seat = int(env.decisions().seat[0])
    other, twin = (seat + 1) % env.options.players, env.resample(seat, seed=0)
    for each in (twin, twin.resample(seat, seed=1), pickle.loads(pickle.dumps(twin))):
        assert knowledge(each, seat) == knowledge(env, seat)
        assert each.history(other) == each.history() == env.history() != env.history(other)
        assert each.decisions().information_state(0) == env.information_state(seat)
    assert twin.resample(other, seed=0).history(seat) == env.history()


@every_game
def test_a_replay_has_the_same_histories(game, tmp_path):
    env = played(game, 300, **quick(game))
    env.save_replay(tmp_path / "game.replay")
    replay = arena.load_replay(tmp_path / "game.replay")
    for viewer in (None, *range(env.options.players)):
        assert replay.history(viewer) == env.history(viewer)
    for step in (0, len(replay) // 2):
        assert replay.log(step) == [event.text for event in env.history() if event.step <= step]


def test_a_rivals_sealed_plan_does_not_show_in_the_steps():
    seen = []
    for purchases in range(3):
        env = envs.make("merchant_prince")
        env.reset(seed=0)
        for _ in range(8):
            env.step(env.action_id("stay"))
        for _ in range(purchases):
            env.step(max(env.legal_moves()))
        env.step(env.action_id("stay"))
        env.step(env.action_id("swap"))
        twin = env.resample("player_1", seed=0)
        play_on(twin, Mixed("merchant_prince"), 8)
        seen.append((knowledge(env, 1), knowledge(twin, 1)))
    assert seen[0] == seen[1] == seen[2]
    assert [(event.step, event.kind) for event in env.history(1)[-2:]] == [(9, "move"), (9, "draw")]


def test_private_events_name_the_card_and_the_chit_for_their_witnesses_alone():
    env = played("starfarers", max_turns=80)
    public = env.history()
    for seat in range(4):
        count = collections.Counter(event.kind for event in env.history(seat))
        own = collections.Counter(event.kind for event in public if event.seat == seat)
        robbed = sum(event.kind == "theft" and event.facts["victim"] == seat for event in public)
        assert count["stolen_card"] == own["theft"] + robbed > 0
        assert count["drawn_card"] == own["draw"] > 0
        assert count["seen_chit"] == own["look"] > 0


def test_facts_cannot_be_changed_for_later_readers():
    with pytest.raises(TypeError, match="cannot be changed"):
        played(DICE, 0).history()[0].facts["round"] = 7


def test_a_decision_has_no_history_of_the_game_that_was_loaded_over_it():
    batch = envs.make_batch(DICE, 1)
    batch.reset(seed=0)
    earlier = batch.decisions()
    batch.load(played(DICE, 5).game_state)
    with pytest.raises(envs.AstrozooError, match="replaced"):
        earlier.history(0)
