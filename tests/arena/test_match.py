import json

import numpy as np
import pytest

from astrozoo import agents, arena, envs
from astrozoo.envs import AstrozooError
from support import DICE, every_game, play_on, quick


def test_a_match_reports_the_promised_fields():
    report = arena.match(DICE, ["scripted", "random"], games=100, seed=3, players=3)
    printed = json.loads(json.dumps(report.to_dict()))
    assert list(printed) == ["game", "version", "options", "seed", "games", "truncated", "agents"]
    assert (printed["game"], printed["seed"], printed["games"]) == (DICE, 3, 102)
    assert printed["options"]["players"] == 3
    keys = "name win_share win_interval mean_score score_interval illegal errors"
    assert [list(agent) for agent in printed["agents"]] == [keys.split()] * 2
    scripted, random = report.agents
    assert printed["agents"][0]["win_share"] == scripted.win_share
    assert scripted.win_interval[0] > 1 / 3 > random.win_interval[1]
    assert scripted.win_share + 2 * random.win_share == pytest.approx(1)


def test_each_row_is_the_game_that_an_env_plays_from_its_seed():
    players = {name: agents.make(name, DICE, seed=5) for name in ("scripted", "random")}
    for _, rows in arena.match(DICE, players, games=6, players=3).to_pandas().groupby("game_id"):
        env, moves = envs.make(DICE, players=3), [0, 0, 0]
        env.reset(seed=int(rows.seed.iloc[0]))
        while not env.terminations["player_0"]:
            seat = env.possible_agents.index(env.agent_selection)
            play_on(env, players[rows.agent.iloc[seat]], steps=1)
            moves[seat] += 1
        assert (list(env.scores.values()), moves) == (list(rows.score), list(rows.moves))
        assert [(2 * reward + 1) / 3 for reward in env.rewards.values()] == list(rows.win)


def test_figures_are_those_of_the_rows():
    report = arena.tournament(DICE, ["scripted", "random"], games=90, players=3, ties="share")
    frame = report.to_pandas()
    assert len(frame) == 270
    for agent in report.agents:
        rows = frame[frame.agent == agent.label]
        assert (agent.win_share, agent.mean_score) == pytest.approx(rows[["win", "score"]].mean())
        assert agent.by_seat == pytest.approx(rows.groupby("seat").win.mean())
        assert agent.seats == len(rows)
        assert agent.seconds_per_move > 0


@every_game
def test_a_bot_plays_alike_in_compiled_runs_and_through_act(game):
    bot = agents.make("scripted", game)

    class Asked:
        act = staticmethod(bot.act)

    settings = quick(game, fresh_deals=False)
    reports = [arena.match(game, {"a": a, "b": "random"}, 4, **settings) for a in (bot, Asked)]
    assert reports[0].to_pandas().equals(reports[1].to_pandas())
    assert reports[1]["a"].illegal == reports[1]["a"].errors == 0


def test_in_solitaire_all_play_the_same_deals_and_nobody_wins():
    report = arena.match(DICE, ["optimal", "random", "optimal"], games=300, players=1)
    assert [(each.win_share, each.win_interval) for each in report.agents] == [(None, None)] * 3
    assert report.difference(0, 2) == (0, (0, 0))
    assert report.difference(0, "random").interval[0] > 0


def test_truncated_games_count_with_no_winner():
    report = arena.match(DICE, ["scripted", "random"], games=200, max_steps=30)
    assert 0 < report.truncated < 200
    assert sum(each.win_share for each in report.agents) == pytest.approx(
        1 - report.truncated / 200
    )
    assert report.options["max_steps"] == 30


def test_namesakes_stay_apart():
    report = arena.match(DICE, ["random", "random"], games=50)
    assert [each.name for each in report.agents] == ["random", "random"]
    assert set(report.to_pandas().agent) == {"random #1", "random #2"}
    assert report["random #1"].mean_score != report["random #2"].mean_score
    with pytest.raises(AstrozooError, match="Say 'random #1' or 'random #2'"):
        report.difference("random", 1)


def test_an_agent_with_memory_is_told_once_of_each_seat_that_it_held():
    class Diarist:
        def __init__(self):
            self.seen, self.told, self.logs = set(), [], []

        def act(self, decisions):
            self.seen |= set(zip(decisions.game_id.tolist(), decisions.seat.tolist(), strict=True))
            self.logs = self.logs or decisions.log(0)
            return decisions.action_mask.argmax(axis=1)

        def end(self, game_id, seat, reward):
            self.told.append((game_id, seat, reward))

    frame = arena.match(DICE, ["random", diarist := Diarist()], 30, players=3).to_pandas()
    rows = frame[frame.agent == "Diarist"]
    held = list(zip(rows.game_id, rows.seat, (3 * rows.win - 1) / 2, strict=True))
    assert sorted(diarist.told) == held
    assert diarist.seen == {(game, seat) for game, seat, _ in held}
    assert diarist.logs[0].startswith("Round 1")


def test_a_seed_repeats_a_run_even_for_a_bot_with_its_own_generator():
    def run(seed):
        rng = np.random.default_rng(0)
        return arena.match(
            DICE, [lambda _, mask: rng.choice(mask.nonzero()[0])], 40, seed
        ).to_dict()

    assert run(1) == run(1)
    assert run(1)["agents"] != run(2)["agents"]


def test_input_as_people_type_it():
    typed = arena.match("Empire-Admiral-Fleet", ("SCRIPTED",), 2e1, np.uint64(7), Forced_Keep="yes")
    clean = arena.match(DICE, "scripted", 20, 7, forced_keep=True)
    assert typed.options == clean.options
    assert typed["scripted"].score_interval == clean["scripted"].score_interval


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"agents": []}, "Give 1 to 256 agents"),
        ({"agents": {"random"}}, "a set has no order"),
        ({"agents": ["scriptd"]}, "Did you mean 'scripted'"),
        ({"agents": ["random"] * 3}, "3 agents do not fit at a table of 2"),
        ({"agents": ["optimal"]}, "Set the option players=1"),
        ({"games": 0}, "games must be an integer from 1"),
        ({"games": 10**12}, "games must be an integer from 1"),
        ({"seed": -1}, "seed must be"),
        ({"workers": 0}, "workers must be"),
        ({"chunk": 1.5}, "chunk must be"),
        ({"player": 3}, "Did you mean 'players'"),
        ({"on_illegal": "raise"}, "Unknown empire_admiral_fleet option"),
        ({"out": __file__}, "it is a file"),
        ({"record": True}, "record must be a path"),
        ({"agents": [len], "cluster": "local"}, "the agent len is a live object"),
    ],
)
def test_a_mistake_is_named(arguments, message):
    with pytest.raises(AstrozooError, match=message):
        arena.match(DICE, **{"agents": ["random"]} | arguments)


def test_a_tournament_too_short_for_everyone_is_refused():
    with pytest.raises(AstrozooError, match="some agents would never play"):
        arena.tournament(DICE, ["random"] * 5, games=2)
