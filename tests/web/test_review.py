"""What the expert makes of a game, and the commands that serve it."""

import multiprocessing
import re

import numpy as np
import pytest
from web.tools import found

from astrozoo import agents, arena, envs
from astrozoo.envs import AstrozooError
from astrozoo.envs.engine import find_game
from astrozoo.web.replay_list import ReplayList
from astrozoo.web.replay_viewer import GONE, ReplayViewer, fingerprint
from astrozoo.web.review import _moves_of
from astrozoo.web.routes import folder_app, replay_app
from astrozoo.web.server import serving
from support import DICE, env_at, every_game, is_over, play_out, quick, recorded


def played_out(replay, step, actions, games):
    """The mover's share of the win and its lead after some actions, in games played by the bot."""
    seat, env = int(replay.seats[step]), env_at(replay.game, replay.state(step), **replay.options)
    batch = envs.make_batch(replay.game, games, autoreset=False, **replay.options)
    batch.reset(seed=1, options={"game_state": env.decisions().resample(games, 987, recall=False)})
    bot, returns = agents.make("scripted", replay.game), 0
    # A world has the other seats' sealed plans undone, and they may be first to make new ones.
    left = np.zeros(games, int)
    while (decisions := batch.decisions()).action_mask.any():
        chosen, forced = bot.act(decisions), (decisions.seat == seat) & (left < len(actions))
        chosen[forced] = np.array(actions)[left[forced]]
        left += forced
        returns += batch.step(chosen).rewards[:, seat]
    rules, players, states = find_game(replay.game), replay.players, batch.game_state.copy()
    ends = (rules.State.over(states, row) for row in range(games))
    scores = np.array([[rules.score(end, each) for each in range(players)] for end in ends])
    lead = scores[:, seat] - np.delete(scores, seat, axis=1).max(axis=1)
    return {"chance": (returns * (players - 1) + 1) / players, "points": lead}


@pytest.mark.long
@every_game
def test_the_gains_agree_with_independent_playouts(game, tmp_path, monkeypatch):
    monkeypatch.setattr("astrozoo.web.review._MAX_MOVES", 10**5)
    monkeypatch.setattr("astrozoo.web.review._MAX_GROUP_MOVES", 10**6)
    rivals = ["scripted"] * (max(2, envs.spec(game).player_counts[0]) - 1)
    replay = recorded(tmp_path, game, [*rivals, "random"], **quick(game))
    seat, chances = len(rivals), np.array(found(replay, None))
    assert chances.shape == (len(replay), replay.players)
    assert chances.sum(axis=1) == pytest.approx(1, abs=0.01)
    assert np.flatnonzero(chances[-1]).tolist() == replay.winners
    mistakes = found(replay, seat)
    assert mistakes
    for mistake in mistakes:
        games, gains = max(600 // len(mistake["moves"]), 40), []
        for move in mistake["moves"]:
            step, played = move["step"], move["played"]["actions"]
            assert (replay.seats[step], played) == (seat, [*replay.actions[step:][: len(played)]])
            better, worse = (
                played_out(replay, step, move[each]["actions"], games)
                for each in ("better", "played")
            )
            gains.append([better[measure] - worse[measure] for measure in ("chance", "points")])
        for measure, sums in zip(("chance", "points"), np.sum(gains, axis=0), strict=True):
            error = np.hypot(mistake[measure]["error"], sums.std() / games**0.5)
            assert mistake[measure]["mean"] == pytest.approx(sums.mean(), abs=4 * error + 1e-6)


@pytest.mark.long
def test_a_habit_of_small_mistakes_is_summed_and_names_its_tiles(tmp_path):
    game = "galaxy_trucker"
    env, bot = envs.make(game, players=2, rounds=1), agents.make("scripted", game)
    env.reset(seed=3)
    put_back = envs.spec(game).action_blocks["RETURN"][0]
    while not is_over(env):
        holds_engine = re.fullmatch(r"player_0 holds the .*engine", env.describe(0).split("\n")[-1])
        env.step(put_back if holds_engine else bot.choose(env))
    env.save_replay(tmp_path / "game.replay")
    mistakes = found(arena.load_replay(tmp_path / "game.replay"), 0)
    habit = max(mistakes, key=lambda mistake: len(mistake["moves"]))
    words = [move["played"]["words"] for move in habit["moves"]]
    assert sum(bool(re.match("return the .*engine", each)) for each in words) >= 8
    assert habit["points"]["clear"]


def test_a_deal_is_one_move_with_all_its_cards(tmp_path):
    replay = recorded(tmp_path, "starfarers", ["random", "scripted", "scripted"], max_turns=9)
    moves = [move for _, move in _moves_of(replay, 0)]
    assert [n for move in moves for n in move.actions] == replay.actions[replay.seats == 0].tolist()
    deals = [re.match("(?:offer|counter with) (.*):", move.words) for move in moves]
    told = [re.match("player_0 (?:offers|counters with) (.*)", line) for line in replay.log()]
    assert [each[1] for each in deals if each] == [each[1] for each in told if each] != []


def test_a_replay_keeps_what_caused_its_forfeit(tmp_path):
    def lawless(observation, mask):
        return mask.argmin()

    def broken(observation, mask):
        raise KeyError("no plan")

    for bot in (lawless, broken):
        folder = tmp_path / bot.__name__
        report = arena.match(DICE, [bot, "scripted"], 4, record=folder, on_error="forfeit")
        for replay in map(report.replay, range(4)):
            env = env_at(DICE, replay.state(-1), **replay.options)
            action = env.decisions().action_mask.argmin()
            attempt = (
                f"It chose action {action} ({env.action_name(action)}), which is not legal there."
            )
            assert replay.fault == (attempt if bot is lawless else "KeyError: 'no plan'")
    env = envs.make(DICE, on_illegal="forfeit")
    env.reset(seed=0)
    action = env.decisions().action_mask.argmin()
    with pytest.warns(UserWarning, match="forfeited"):
        env.step(action)
    env.save_replay(tmp_path / "own.replay")
    assert arena.load_replay(tmp_path / "own.replay").fault.startswith(
        f"It chose action {action} ("
    )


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


def test_a_review_does_not_depend_on_its_parts_or_on_luck_to_come(tmp_path, monkeypatch):
    replay = recorded(tmp_path, DICE, ["scripted", "random"])
    values, mistakes, true_states = found(replay, None), found(replay, 1), replay.state

    def other_luck(step, count=1):
        states = true_states(step, count)
        states["luck"] = true_states(0)["luck"]
        return states

    monkeypatch.setattr("astrozoo.web.review._STEPS_AT_ONCE", 9)
    monkeypatch.setattr("astrozoo.web.review._MOVES_AT_ONCE", 3)
    monkeypatch.setattr(replay, "state", other_luck)
    assert (found(replay, None), found(replay, 1)) == (values, mistakes)
    assert mistakes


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
        expected = {"values": found(replay, None), "mistakes": found(replay, 1), "failure": None}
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
    assert post(address, "games")[1]["games"][0]["game"] == game["game"]
    (tmp_path / "1.replay").replace(tmp_path / "0.replay")
    asked = {"events": {"viewer": 0}, "frame": {"step": 0, "viewer": 0}, "review": {"seat": 0}}
    for site in (address, serve(replay_app(other))):
        for command, body in (asked | {"outline": {}}).items():
            assert post(site, command, body | game) == (409, {"message": GONE})


def test_a_folder_is_read_in_parts_and_a_bookmark_reads_its_own_file_first(tmp_path, monkeypatch):
    monkeypatch.setattr("astrozoo.web.replay_list._READING_SECONDS", 0)
    with pytest.raises(AstrozooError, match=r"holds no \.replay files"):
        ReplayList(tmp_path)
    report = arena.match(DICE, ["random", "scripted"], 30, record=tmp_path, workers=1)
    replays = ReplayList(tmp_path)
    (tmp_path / "0 late.replay").write_text("no game")
    (tmp_path / "notes.txt").touch()
    answers = [replays.games() for _ in range(31)]
    assert [answer["unread"] for answer in answers] == [*range(31)][::-1]
    assert replays.games(answers[-1]["version"])["games"] is None
    damaged, *rows = answers[-1]["games"]
    assert "not an astrozoo replay" in damaged["failure"]
    seats = [(s["holder"], s["score"], s["outcome"] == "won") for r in rows for s in r["seats"]]
    assert seats == [(row.agent, row.score, row.win > 0) for row in report.to_pandas().itertuples()]
    game, file = rows[29]["game"], rows[29]["file"]
    assert (
        ReplayList(tmp_path).find(game, file).actions.tolist() == report.replay(29).actions.tolist()
    )
    site = ReplayViewer(ReplayList(tmp_path).find)
    assert [site.absence(game).get("looking") for _ in range(31)] == [True] * 30 + [None]
    assert (site.absence(game), site.absence("other")) == ({"reason": None}, {"reason": GONE})
