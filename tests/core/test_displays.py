"""What a notebook shows of a spec, a task, decisions, a history and an analysis."""

import dataclasses
import html
import pickle
import re

import pytest

from astrozoo import agents, arena, envs
from astrozoo.envs.utils.tables import MAX_ROWS

DICE = "empire_admiral_fleet"
MARKUP = "<script>$x$</script>"


def rows_of(thing):
    rows = re.findall("<tr>(<td>.*?)</tr>", thing._repr_html_())
    return [[html.unescape(cell) for cell in re.findall("<td>(.*?)</td>", row)] for row in rows]


@pytest.fixture
def env():
    env = envs.make(DICE)
    env.reset(seed=0)
    return env


@pytest.mark.parametrize("game", envs.games())
def test_a_spec_shows_its_options_fields_actions_and_tasks(game):
    spec = envs.spec(game)
    names = [*spec.options.keys(), *spec.layout, *spec.action_blocks, *spec.tasks]
    assert [row[0] for row in rows_of(spec)] == names
    spans = {row[0]: row[1] for row in rows_of(spec)}
    for name, ids in spec.action_blocks.items():
        assert spans[name].split(" to ") == [str(each) for each in sorted({ids[0], ids[-1]})]


def test_a_task_shows_its_id_options_and_phases():
    tasks = envs.spec("starfarers").tasks
    assert rows_of(tasks["full"]) == [[tasks["full"].id, "the defaults", "all"]]
    own = envs.Task("a drill", {"players": 3}, ["BUILD", "FLY"], id="an id")
    assert rows_of(own) == [["an id", "players=3", "BUILD, FLY"]]


def test_one_decision_shows_its_moves_and_its_seats_view(env):
    decisions = env.decisions()
    assert repr(decisions) == f"<1 decision of {DICE}>"
    assert rows_of(decisions)[0][3] == ", ".join(map(env.action_name, env.legal_moves()))
    assert html.escape(env.describe(env.agent_selection)) in decisions._repr_html_()


def test_a_large_batch_shows_its_first_decisions():
    batch = envs.make_batch(DICE, 2 * MAX_ROWS)
    batch.reset(seed=0)
    decisions = batch.decisions()
    assert [int(row[2]) for row in rows_of(decisions)] == decisions.seat[:MAX_ROWS].tolist()
    assert f"The first {MAX_ROWS}" in decisions._repr_html_()
    assert rows_of(decisions[:0]) == []


def test_a_history_shows_its_last_events_and_is_stored_as_a_plain_list(env, tmp_path):
    bot = agents.make("scripted", DICE)
    while (action := bot.choose(env)) is not None:
        env.step(action)
    history = env.history("player_0")
    assert len(history) > MAX_ROWS
    assert [row[2] for row in rows_of(history)] == [event.text for event in history[-MAX_ROWS:]]
    env.save_replay(tmp_path / "game.replay")
    assert rows_of(arena.load_replay(tmp_path / "game.replay").history(0)) == rows_of(history)
    stored = pickle.loads(pickle.dumps(history))
    assert (type(stored), stored) == (list, history)


def test_an_analysis_shows_the_move_played_and_then_the_others_by_value(env):
    found = agents.make("search", DICE).analyse(env.decisions())
    played, *others = rows_of(found)
    assert played[1] == f"{env.action_name(found.action[0])} (played)"
    assert others
    values = [float(row[2]) for row in others]
    assert values == sorted(values, reverse=True)
    for _, name, _, visits in others:
        assert int(visits) == found.visits[0, env.action_id(name)]


def test_a_users_text_stays_text(env):
    task = envs.Task(MARKUP, {MARKUP: MARKUP}, [MARKUP], name=MARKUP, id=MARKUP)
    spec = dataclasses.replace(envs.spec(DICE), title=MARKUP, tasks={MARKUP: task})
    found = agents.make("search", DICE).analyse(env.decisions())
    history = env.history()
    history.append(envs.Event(0, None, MARKUP, {}, MARKUP))
    for thing in (task, spec, history, dataclasses.replace(found, names=(MARKUP,) * 100)):
        assert html.escape(MARKUP) in thing._repr_html_()
        assert "<script>" not in thing._repr_html_()
