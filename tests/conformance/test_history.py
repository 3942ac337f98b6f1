"""Events and information states: the same compiled or not, complete, and free of secrets."""

import collections
import copy
import json
import pickle

import numpy as np
import pytest

from astrozoo import arena, envs
from astrozoo.envs.core.log import overhearing
from astrozoo.envs.engine import find_game, get_compiled_game
from conformance.test_secrets import samples, scrambled
from support import DICE, Mixed, env_at, every_game, is_over, play_on, quick


def played(game, steps=10**6, seed=0, **options):
    env = envs.make(game, **quick(game, **options))
    env.reset(seed=seed)
    play_on(env, Mixed(game, seed), steps)
    return env


def knowledge(env, seat):
    return env.history(seat), env.information_state(seat)


@every_game
def test_the_log_is_the_text_of_the_public_events(game):
    env, kinds = played(game), envs.spec(game).events
    public = env.history()
    assert [event.text for event in public] == env.log() != []
    for seat in range(env.options.players):
        seen = env.history(f"player_{seat}")
        is_private = [event.kind in kinds and kinds[event.kind].private for event in seen]
        assert [e for e, private in zip(seen, is_private, strict=True) if not private] == public
        assert all(
            seat in (event.seat, *event.facts.values())
            for event, private in zip(seen, is_private, strict=True)
            if private
        )
        assert [event.step for event in seen] == sorted(event.step for event in seen)
        assert pickle.loads(pickle.dumps(seen)) == seen
        assert json.dumps(seen)


@every_game
def test_compiled_events_are_the_uncompiled_ones(game):
    env, recorder = played(game, 400), get_compiled_game(game).recorder
    trajectory, plain = env._pool.trajectory(0), copy.copy(recorder)
    plain.kernel = None
    one, other = (
        each.play(trajectory.origin, True, [trajectory.moves]) for each in (recorder, plain)
    )
    assert np.array_equal(one.rows, other.rows)
    assert one.states.tobytes() == other.states.tobytes() == env.game_state.tobytes()


@every_game
def test_each_announcement_has_the_facts_that_its_kind_declares(game):
    rules = find_game(game)

    def compare(event, facts):
        if not isinstance(event, str):
            lengths = [len(fact) if hasattr(fact, "__len__") else None for fact in facts[1:]]
            assert lengths == [fact.length for fact in event.facts.values()], event

    for state in samples(game)[:, None]:
        batch = envs.make_batch(game, 1, **quick(game))
        step = batch.load(state)
        for action in np.flatnonzero(step.action_mask[0])[:8].tolist():
            with overhearing(compare):
                rules.step(rules.State.over(state.copy()), int(step.seat[0]), action)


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
def test_the_same_events_mean_the_same_view_and_the_same_earlier_information_states(game):
    """Perfect recall, over many short games from one position that often meet."""
    batch = envs.make_batch(game, 96, autoreset=False, **quick(game))
    batch.reset(seed=0)
    start = batch.game_state[:1].copy()
    batch.reset(seed=[row % 6 for row in range(96)], options={"game_state": start})
    rng, pasts, known, met = np.random.default_rng(0), collections.defaultdict(tuple), {}, 0
    for _ in range(12):
        decisions = batch.decisions()
        masks = decisions.action_mask * (decisions.action_mask.cumsum(axis=1) <= 2)
        actions = envs.sample_actions(masks, rng)
        for row in np.flatnonzero(masks.any(axis=1)).tolist():
            seat, key = int(decisions.seat[row]), decisions.information_state(row)
            seen = pasts[row, seat], decisions.history(row), decisions.full_view[row].tobytes()
            met += key in known and bool(pasts[row, seat])
            assert known.setdefault(key, seen) == seen
            pasts[row, seat] += ((key, int(actions[row])),)
        batch.step(actions)
    assert met


@every_game
def test_secrets_change_no_history_in_any_phase(game):
    """Two games that differ in secrets alone, for as long as the seat sees the same in both."""
    rng, compared = np.random.default_rng(0), 0
    for row, state in enumerate(np.resize(samples(game), (max(len(samples(game)), 31), 1))):
        seat = row // 3 % int(state["seats"][0])
        twin = scrambled(game, state, seat, rng)
        one, other = (env_at(game, each, **quick(game)) for each in (state, twin))
        assert knowledge(one, seat) == knowledge(other, seat)
        twin["luck"] = state["luck"]
        other, player = env_at(game, twin, **quick(game)), Mixed(game, row)
        for _ in range(6):
            if is_over(one) or one.agent_selection != other.agent_selection:
                break
            if (action := player.choose(one)) not in other.decisions().action_mask[0].nonzero()[0]:
                break
            one.step(action)
            other.step(action)
            if one.full_view(seat) != other.full_view(seat) or one.log() != other.log():
                break
            assert knowledge(one, seat) == knowledge(other, seat)
            compared += 1
    assert compared > 20


@every_game
def test_a_resampled_game_keeps_its_seats_history_and_forgets_the_others(game):
    env = played(game, 45)
    seat = int(env.decisions().seat[0])
    other, twin = (seat + 1) % env.options.players, env.resample(seat, seed=0)
    for each in (twin, twin.resample(seat, seed=1), pickle.loads(pickle.dumps(twin))):
        assert knowledge(each, seat) == knowledge(env, seat)
        assert each.history(other) == each.history() == env.history() != env.history(other)
        assert each.decisions().information_state(0) == env.information_state(seat)
    assert twin.resample(other, seed=0).history(seat) == env.history()


@every_game
def test_a_replay_has_the_same_histories(game, tmp_path):
    env = played(game, 300)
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
