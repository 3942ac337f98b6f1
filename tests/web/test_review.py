"""What the expert makes of a game, and the commands that serve it."""

import dataclasses
import multiprocessing

import numpy as np
import pytest

from astrozoo import agents, arena, envs
from astrozoo.envs import AstrozooError
from astrozoo.web.replay_list import ReplayList
from astrozoo.web.replay_viewer import GONE, fingerprint
from astrozoo.web.review import Stretch, review
from astrozoo.web.routes import folder_app, replay_app
from astrozoo.web.server import serving
from support import DICE, env_at, every_game, play_out, quick, recorded


def found(replay, seat, steps=None):
    return review(Stretch.of(replay, steps or range(len(replay)), seat))


@every_game
def test_random_play_is_marked_and_its_chances_end_at_the_result(game, tmp_path):
    rivals = ["scripted"] * (max(2, envs.spec(game).player_counts[0]) - 1)
    replay = recorded(tmp_path, game, [*rivals, "random"], **quick(game))
    seat, chances = len(rivals), np.array(found(replay, None))
    assert chances.shape == (len(replay), replay.players)
    assert chances.sum(axis=1) == pytest.approx(1, abs=0.01)
    assert np.flatnonzero(chances[-1]).tolist() == replay.winners
    mistakes = found(replay, seat)
    assert mistakes
    for mistake in mistakes:
        move = replay.move(mistake["step"] + 1)
        assert (move.seat, move.words) == (seat, mistake["played"])
        assert mistake["better"] != mistake["played"]
        assert max(0.02, 3 * mistake["error"]) <= mistake["gain"] <= 1


def test_optimal_play_is_not_marked_on_noise(tmp_path):
    def marks(name):
        return sum(len(found(recorded(tmp_path, DICE, [name], seed), 0)) for seed in range(8))

    assert marks("optimal") == 0
    assert marks("random") >= 5


def test_solitaire_plots_the_expected_score_even_before_a_forced_roll(tmp_path):
    games = (recorded(tmp_path, DICE, ["optimal"], seed) for seed in range(100))
    replay = next(game for game in games if len(game) > 2 and is_forced(game.state(0)))
    batch = envs.make_batch(DICE, 2000, players=1, autoreset=False)
    batch.reset(seed=0, options={"game_state": replay.state(0)})
    scores = sum(step.rewards for step in play_out(batch, agents.make("optimal", DICE)))
    values = found(replay, None)
    assert values[0][0] == pytest.approx(scores.mean(), abs=1)
    assert scores.mean() > 2
    assert values[-1] == replay.scores


def is_forced(state):
    return len(env_at(DICE, state, players=1).legal_moves()) == 1


def test_a_review_does_not_depend_on_its_stretches_or_on_luck_to_come(tmp_path):
    replay = recorded(tmp_path, DICE, ["scripted", "random"])
    stretches = range(9), range(9, len(replay) - 1), range(len(replay) - 1, len(replay))
    for seat in (None, 1):
        assert [x for steps in stretches for x in found(replay, seat, steps)] == found(replay, seat)
    stretch = Stretch.of(replay, range(len(replay)), 1)
    states = stretch.states.copy()
    states["luck"] = states["luck"][0]
    assert review(dataclasses.replace(stretch, states=states)) == review(stretch) != []


def test_a_dead_worker_is_reported_and_replaced_and_none_is_left(tmp_path, post, monkeypatch):
    monkeypatch.setattr("astrozoo.web.reviewer._PATIENCE_SECONDS", 0.02)
    replay, others = recorded(tmp_path, DICE, ["scripted", "random"]), active_children()
    with serving(replay_app(replay)) as address:

        def finish(seat):
            while True:
                answer = post(address, "review", {"seat": seat})[1]
                if answer["progress"] == 1 or answer["failure"]:
                    return answer

        assert post(address, "review", {"seat": 2})[0] == 409
        assert post(address, "review", {"seat": 1})[1]["progress"] < 1
        (worker,) = active_children() - others
        worker.terminate()
        assert "has died" in finish(1)["failure"]
        worst = sorted(found(replay, 1), key=lambda mistake: -mistake["gain"])[:5]
        expected = {"values": found(replay, None), "mistakes": worst, "failure": None}
        assert finish(1) == expected | {"progress": 1}
    assert active_children() == others


def active_children():
    return set(multiprocessing.active_children())


def test_a_game_of_other_rules_is_shown_but_not_reviewed(tmp_path, serve, post):
    replay = recorded(tmp_path, DICE, ["scripted", "random"])
    replay.version += 1
    address = serve(replay_app(replay))
    assert post(address, "frame", {"step": 1, "viewer": None})[0] == 200
    assert "version of the rules" in post(address, "review", {"seat": 0})[1]["failure"]


def test_a_command_is_never_answered_from_another_game(tmp_path, serve, post):
    one, other = (recorded(tmp_path, DICE, ["scripted", "random"], seed) for seed in (0, 1))
    address, game = serve(folder_app(tmp_path)), {"game": fingerprint(one)}
    assert post(address, "games", {"first": 0})[1]["games"][0]["game"] == game["game"]
    (tmp_path / "1.replay").replace(tmp_path / "0.replay")
    asked = {"events": {"first": 0}, "frame": {"step": 0, "viewer": 0}, "review": {"seat": 0}}
    for site in (address, serve(replay_app(other))):
        for command, body in (asked | {"outline": {}}).items():
            assert post(site, command, body | game) == (409, {"message": GONE})


def test_a_folder_is_listed_in_parts_with_its_damaged_and_late_files(tmp_path):
    with pytest.raises(AstrozooError, match=r"holds no \.replay files"):
        ReplayList(tmp_path)
    report = arena.match(DICE, ["random", "scripted"], 30, record=tmp_path, workers=1)
    replays = ReplayList(tmp_path)
    (tmp_path / "0 late.replay").write_text("no game")
    (tmp_path / "notes.txt").touch()
    first = replays.games(0)
    *rows, damaged = first["games"] + replays.games(len(first["games"]))["games"]
    assert len(first["games"]) < first["count"] == 31
    assert "not an astrozoo replay" in damaged["failure"]
    seats = [(s["holder"], s["score"], s["outcome"] == "won") for r in rows for s in r["seats"]]
    assert seats == [(row.agent, row.score, row.win > 0) for row in report.to_pandas().itertuples()]
    assert replays.find(rows[29]["game"]).actions.tolist() == report.replay(29).actions.tolist()
