"""The table's commands, and what its scenes give away."""

import contextlib
import json
import threading
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
import psutil
import pytest

from astrozoo import agents, arena, envs
from astrozoo.envs import AstrozooError
from astrozoo.web import payloads
from astrozoo.web.opponents import Opponents
from astrozoo.web.session import Session
from support import DICE, every_game, log_of, quick

PRINCE = "merchant_prince"


def scenes_of(session, hurry=False):
    """Every scene of a game in which the person follows the hints."""
    scene = session.scene
    while scene["status"] != "over":
        yield scene
        if scene["status"] == "yours":
            scene = session.move(scene["turn"], session.hint(scene["turn"])["moves"][0]["action"])
        else:
            assert scene["status"] == "waiting"
            scene = session.advance(hurry)
    yield scene


@every_game
def test_a_scene_has_the_seats_own_picture_and_all_its_legal_moves(game, tmp_path):
    options = quick(game) | ({"max_turns": 6} if game == "starfarers" else {})
    session = Session(
        Opponents(game, seat=1, hint="scripted", options=options), seed=3, replays=tmp_path
    )
    *scenes, last = scenes_of(session, hurry=True)
    replay = arena.load_replay(session.save(last["turn"])["result"]["saved"])
    env, mine = envs.make(game, **options), (each for each in scenes if each["status"] == "yours")
    env.reset(seed=3)
    for action in replay.actions.tolist():
        if env.agent_selection == "player_1":
            scene = next(mine)
            moves = [move for group in scene["groups"] for move in group["moves"]]
            words, state = session._guide.words, payloads.position(session._rules, env)
            assert {move["action"]: move["words"] for move in moves} == {
                action: words(state, 1, action, usual)
                for action, usual in env.legal_moves().items()
            }
            assert (scene["picture"], log_of(scene)) == (env.draw("player_1"), env.log())
        env.step(action)
    assert next(mine, None) is None
    assert replay.agents[:2] == ["scripted", "you"]
    standings = last["result"]["standings"]
    assert {each["seat"]: each["score"] for each in standings} == dict(enumerate(replay.scores))
    assert last["result"]["headline"].startswith("You") == (1 in replay.winners)


def test_no_scene_depends_on_a_sealed_plan():
    def planner(seed):
        """Two seats stay at home for three turns, to have cash, and then plan at random."""
        rng, stays = np.random.default_rng(seed), iter([0] * 6)
        return lambda observation, mask: next(stays, rng.choice(np.flatnonzero(mask)))

    def until_the_reveal(seed):
        session = Session(Opponents(PRINCE, [planner(seed)] * 2, seat=2), seed=1)
        told = [session.scene, session.advance(hurry=False)]
        for _ in range(3):
            told += [session.move(told[-1]["turn"], 0), session.advance(hurry=False)]
        assert told[-1]["status"] == "yours"
        return json.dumps(told).replace(told[0]["game"], ""), session._env.game_state.tobytes()

    told, states = zip(*map(until_the_reveal, range(6)), strict=True)
    assert len(set(states)) > 3
    assert len(set(told)) == 1


def test_the_seed_and_the_replay_wait_for_the_end(tmp_path):
    session = Session(Opponents(DICE), seed=987654321987, replays=tmp_path / "my gämes")
    for withheld in (session.replay, lambda: session.save(session.scene["turn"])):
        with pytest.raises(AstrozooError):
            withheld()
    *playing, last = scenes_of(session)
    assert "987654321987" not in json.dumps(playing)
    assert last["result"]["seed"] == "987654321987"
    assert not list(tmp_path.iterdir())
    assert session.save(last["turn"]) == session.save(last["turn"])
    (saved,) = (tmp_path / "my gämes").iterdir()
    assert arena.load_replay(saved).check() is None
    session.new_game(last["turn"])
    with pytest.raises(AstrozooError, match="once it is over"):
        session.replay()


def test_a_seed_repeats_the_first_game_and_tells_nothing_of_the_next():
    def two_games():
        session = Session(Opponents(DICE, ["random"]), seed=5)
        *_, first = scenes_of(session)
        session.new_game(first["turn"])
        *_, second = scenes_of(session)
        return log_of(first), second["result"]["seed"]

    (log, seed), (same_log, other_seed) = two_games(), two_games()
    assert log == same_log
    assert seed != other_seed


def test_a_folder_that_cannot_be_used_loses_nothing(tmp_path):
    (taken := tmp_path / "taken").touch()
    session = Session(Opponents(DICE), seed=0, replays=taken)
    *_, last = scenes_of(session)
    with pytest.raises(AstrozooError, match="it is a file"):
        session.save(last["turn"])
    taken.unlink()
    assert session.save(last["turn"])["result"]["saved"].startswith(str(taken))


def test_the_log_is_new_from_ones_last_move_on():
    session = Session(Opponents(DICE), seed=2)
    at_last_move = 0
    for scene in scenes_of(session):
        assert scene["known"] == at_last_move
        if scene["status"] == "yours":
            at_last_move = len(log_of(scene))
    assert at_last_move > 0


def secretive(observation, mask):
    raise KeyError("my hand is two lasers")


@pytest.mark.parametrize(
    ("opponent", "words"),
    [
        (secretive, "raised KeyError"),
        (lambda observation, mask: mask.argmin(), "illegal move"),
        (lambda observation, mask: "stay", "illegal move"),
        (lambda observation, mask: exit(), "raised SystemExit"),
    ],
)
def test_an_opponent_that_fails_stalls_the_game_until_it_is_relieved(opponent, words, capsys):
    session = Session(Opponents(PRINCE, [opponent], seat=1, options={"max_turns": 2}), seed=0)
    for relieve in (False, True):
        scene = session.advance(hurry=False)
        assert scene["status"] == "stalled"
        assert words in scene["failure"]
        assert "laser" not in scene["failure"]
        assert "Traceback" in capsys.readouterr().err
        session.resume(scene["turn"], relieve)
    assert list(scenes_of(session))[-1]["seats"][0]["holder"].endswith(", then scripted")


def test_a_hint_that_fails_leaves_the_move_to_the_person():
    session = Session(Opponents(DICE, hint=secretive), seed=0)
    while (scene := session.scene)["status"] == "waiting":
        session.advance(hurry=True)
    with pytest.raises(AstrozooError, match=r"The hint \(secretive\) raised KeyError"):
        session.hint(scene["turn"])
    assert session.move(scene["turn"], scene["groups"][0]["moves"][0]["action"]) != scene


def test_a_game_without_a_guide_lists_its_moves_by_block(monkeypatch):
    monkeypatch.setattr(envs.engine.find_game(PRINCE), "GUIDE", None)
    session = Session(Opponents(PRINCE, hint="scripted", options={"max_turns": 3}), seed=0)
    scenes = list(scenes_of(session))
    assert {group["title"] for scene in scenes for group in scene["menu"]} >= {"", "Buy"}
    assert not any(scene["moments"] or scene["obstacles"] or scene["recap"] for scene in scenes)


def test_a_late_answer_is_dropped_and_the_bot_is_back_in_the_next_game():
    asked, woken = threading.Event(), threading.Event()

    def dreamer(observation, mask):
        asked.set()
        woken.wait(60)
        return mask.argmax()

    session = Session(Opponents(PRINCE, [dreamer], seat=1, options={"players": 2}), seed=0)
    turn = session.scene["turn"]
    with ThreadPoolExecutor() as pool:
        pool.submit(session.advance, False)
        assert asked.wait(60)
        assert session.pulse()["thinking"]["seat"] == 0
        with pytest.raises(AstrozooError, match="whose move is awaited"):
            session.resume(turn, True, seat=1)
        assert session.resume(turn, True, seat=0)["seats"][0]["holder"] == "dreamer, then scripted"
        assert session.new_game(turn)["seats"][0]["holder"] == "dreamer"
        before = session._env.game_state.tobytes()
        woken.set()
    assert (session._env.game_state.tobytes(), session.pulse()["thinking"]) == (before, None)


def test_a_hint_names_a_whole_deal_and_a_draft_refuses_what_it_cannot_hold():
    session = Session(Opponents("starfarers", hint="scripted"), seed=1)
    for scene in scenes_of(session, hurry=True):
        turn = scene["turn"]
        if scene["status"] == "yours" and (best := session.hint(turn)["moves"][0])["picks"]:
            break
    picks = best["picks"]
    assert (session.draft(turn, picks[::-1])["words"], best["value"]) == (best["words"], None)
    for wrong, cause in [(picks[:1], "on each side"), (picks * 4, "more than"), ([0], "more than")]:
        with pytest.raises(AstrozooError, match=cause):
            session.send(turn, wrong)
    assert session.scene is scene
    deal = best["words"].partition(":")[0].removeprefix("offer ").removeprefix("counter with ")
    assert log_of(session.send(turn, picks))[len(log_of(scene))].endswith(deal)
    with pytest.raises(AstrozooError, match="new game"):
        session.moment("another", 0)
    with pytest.raises(AstrozooError, match="number must be"):
        session.moment(scene["game"], -1)


def test_an_agent_with_a_memory_hears_of_each_ending():
    class Diarist:
        def __init__(self):
            self.act, self.heard = agents.make("scripted", DICE).act, []

        def end(self, game_id, seat, reward):
            self.heard.append((game_id, seat, reward))

    diarist = Diarist()
    session = Session(Opponents(DICE, [diarist], options={"players": 2}), seed=0)
    *_, last = scenes_of(session)
    session.new_game(session.new_game(last["turn"])["turn"])
    reward = -1 if last["result"]["headline"] == "You win!" else 1
    assert diarist.heard == [(0, 1, reward), (1, 1, 0)]


def test_an_agent_that_hangs_on_the_result_blocks_nothing_and_plays_on(monkeypatch):
    monkeypatch.setattr("astrozoo.web.opponents._PATIENCE_SECONDS", 0.1)
    woken, hung = threading.Event(), threading.Semaphore(0)

    class Brooder:
        act = staticmethod(agents.make("scripted", DICE).act)

        def end(self, game_id, seat, reward):
            hung.release()
            woken.wait()

    session = Session(Opponents(DICE, [Brooder()], hint="scripted", options={"players": 3}), 0)
    try:
        for _ in range(2):
            *_, last = scenes_of(session, hurry=True)
            assert hung.acquire(timeout=60)
            assert [seat["holder"] for seat in last["seats"]] == ["you", "Brooder", "Brooder"]
            session.new_game(last["turn"])
    finally:
        woken.set()


def test_the_last_agent_fills_the_table_and_more_agents_enlarge_it():
    opponents = Opponents(PRINCE, ["scripted", "random"], "player_1", options={"Players": "4"})
    assert opponents.names == ["scripted", "you", "random", "random"]
    assert Opponents(PRINCE, ["random"] * 3).options.players == 4
    assert Opponents(DICE, options={"players": 1}).names == ["you"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"agents": ["random"] * 2, "options": {"players": 2}}, "room for you and 1 more"),
        ({"agents": ["random"] * 6}, "room for you and 5 more"),
        ({"agents": ["scriptd"]}, "Did you mean 'scripted'"),
        ({"seat": 9}, "seat must be"),
        ({"hint": "optimal", "options": {"players": 2}}, "solitaire"),
        ({"options": {"render_mode": "human"}}, "Unknown empire_admiral_fleet option"),
    ],
)
def test_a_table_that_cannot_be_set_is_refused_with_the_cause(arguments, cause):
    with pytest.raises(AstrozooError, match=cause):
        Opponents(DICE, **arguments)


SLEEPER = """
import os, pathlib, time
HERE = pathlib.Path(__file__).parent

def act(observation, mask):
    if not (HERE / "slept").exists():
        (HERE / "pid").write_text(str(os.getpid()))
        (HERE / "slept").touch()
        while not (HERE / "woken").exists():
            time.sleep(0.02)
    return mask.argmax()
"""


@contextlib.contextmanager
def hung_table(folder, live=False):
    """A table whose bot holds seats 0 and 1, and has lost seat 0 by hanging in its first call."""
    (file := folder / "sleeper.py").write_text(SLEEPER)
    bot = agents.make(f"{file}:act", PRINCE) if live else f"{file}:act"
    table = Opponents(PRINCE, [bot], seat=2, hint="scripted", options={"players": 3})
    session = Session(table, seed=0)
    with ThreadPoolExecutor() as threads, contextlib.closing(table):
        try:
            asking = threads.submit(session.advance, False)
            while not (folder / "slept").exists():
                assert not wait([asking], 0.02).done
            session.resume(session.scene["turn"], True, seat=0)
            yield session
        finally:
            (folder / "woken").touch()


@pytest.mark.parametrize("live", [False, True])
def test_a_bot_that_hung_is_replaced_and_plays_its_other_seat_and_the_next_game(tmp_path, live):
    with hung_table(tmp_path, live) as session:
        assert session.advance(hurry=True)["status"] == "yours"
        assert psutil.pid_exists(int((tmp_path / "pid").read_text())) == live
        session.new_game(session.scene["turn"])
        scene = session.advance(hurry=True)
    assert scene["status"] == "yours"
    assert not any("then scripted" in seat["holder"] for seat in scene["seats"])


def test_a_replacement_that_does_not_load_stalls_the_game_until_it_is_mended(tmp_path):
    with hung_table(tmp_path) as session:
        (tmp_path / "sleeper.py").write_text("def act(")
        scene = session.advance(hurry=True)
        assert scene["status"] == "stalled"
        (tmp_path / "sleeper.py").write_text("def act(observation, mask): return mask.argmax()")
        session.resume(scene["turn"], relieve=False)
        assert session.advance(hurry=True)["status"] == "yours"


@pytest.mark.parametrize(
    ("code", "words"), [("os._exit(1)", "lost its process"), ("{}['laser']", "raised KeyError")]
)
def test_a_bot_that_fails_in_its_own_process_can_be_asked_again(tmp_path, code, words):
    (file := tmp_path / "bot.py").write_text(
        "import os\ndef act(_, mask):\n"
        f"    return mask.argmax() if os.path.exists(__file__ + '.ok') else {code}"
    )
    with contextlib.closing(Opponents(PRINCE, [f"{file}:act"], seat=1)) as table:
        session = Session(table, seed=0)
        scene = session.advance(hurry=False)
        assert (words in scene["failure"], "laser" in scene["failure"]) == (True, False)
        (tmp_path / "bot.py.ok").touch()
        session.resume(scene["turn"], relieve=False)
        assert session.advance(hurry=True)["status"] == "yours"


def test_a_bot_in_its_own_process_is_shown_the_same_games_as_a_live_one(tmp_path):
    (file := tmp_path / "diarist.py").write_text(
        """
class Diarist:
    def act(self, d):
        self.end(d.history(0), d.describe(0), d.game_id, d.deal, d.move, d.observation.sum())
        return d.action_mask.argmax(axis=1)

    def end(self, *told):
        with open(__file__ + ".diary", "a", encoding="utf-8") as diary:
            print(told, file=diary)
"""
    )
    diaries = []
    for bot in (f"{file}:Diarist", agents.make(f"{file}:Diarist", DICE)):
        with contextlib.closing(Opponents(DICE, [bot], hint="scripted")) as table:
            session = Session(table, seed=0)
            for seed in (1, 2):
                list(scenes_of(session, hurry=True))
                session._deal(seed)
        diaries.append((diary := tmp_path / "diarist.py.diary").read_text("utf-8"))
        diary.unlink()
    assert diaries[0] == diaries[1] != ""
