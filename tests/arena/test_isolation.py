"""Other people's bots: kept apart, timed, and unable to end the run."""

import asyncio
import json
import os
import pickle
import sys
import threading
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

from astrozoo import agents, arena
from astrozoo.arena.isolation import players as isolation
from astrozoo.envs import AstrozooError
from support import DICE

BOTH = pytest.mark.parametrize("workers", [1, 2])
BOT = """
import sys, pathlib
sys.path.append(str(pathlib.Path(__file__).parent / "lib"))
import policy

def act(observation, mask):
    from helpers.late import pick
    import vendored
    assert policy.VERSION == vendored.VERSION == pathlib.Path(__file__).parent.name
    return pick(mask)

player = policy.Player()
"""
POLICY = """
class Player:
    def act(self, decisions):
        from helpers.late import pick
        return [pick(mask) for mask in decisions.action_mask]
"""


def first(observation, mask):
    return mask.argmax()


def last(observation, mask):
    return mask.nonzero()[0][-1]


@pytest.fixture
def unruly(bot):
    return lambda name: f"{Path(__file__).with_name('unruly.py')}:{name}"


@pytest.fixture
def versions(tmp_path, monkeypatch):
    """Two folders with the same module names: v1 plays like `first`, and v2 like `last`."""
    for name, place in (("v1", 0), ("v2", -1)):
        files = {
            "bot.py": BOT,
            "policy.py": f"VERSION = {name!r}{POLICY}",
            "helpers/late.py": f"def pick(mask): return mask.nonzero()[0][{place}]",
            "lib/vendored.py": f"VERSION = {name!r}",
            "numpy.py": "1 / 0",
        }
        for file, text in files.items():
            (tmp_path / name / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name / file).write_text(text)
    (tmp_path / "policy.py").write_text("VERSION = 'today'")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield
    sys.modules.pop("policy", None)


def games_of(report):
    return report.to_pandas().drop(columns="agent")


@BOTH
def test_two_versions_of_a_bot_each_run_their_own_helpers(versions, workers):
    report = arena.match(DICE, ["v1/bot.py:act", "v2/bot.py:act"], 40, workers=workers)
    assert games_of(report).equals(games_of(arena.match(DICE, [first, last], 40)))
    assert report[0].win_share > 0.8


@pytest.mark.parametrize("attribute", ["act", "player"])
def test_they_are_apart_in_one_process_too_and_leave_no_trace(versions, attribute):
    import policy

    path = sys.path[:]
    bots = [agents.make(f"{folder}/bot.py:{attribute}", DICE) for folder in ("v1", "v2")]
    expected = games_of(arena.match(DICE, [first, last], 10))
    for pair in (bots, pickle.loads(pickle.dumps(bots))):
        assert games_of(arena.match(DICE, pair, 10)).equals(expected)
    assert (sys.modules["policy"], policy.VERSION, sys.path) == (policy, "today", path)
    assert not {"helpers", "helpers.late", "vendored"} & sys.modules.keys()


@BOTH
def test_a_bot_that_calls_os_exit_is_reported(astrozoo, unruly, workers):
    flags = ["--games", 20, "--workers", workers, "--json", "--on-error", "forfeit"]
    status, out, err = astrozoo("match", DICE, unruly("exiting"), "random", *flags)
    bot = json.loads(out)["agents"][0]
    assert (status, bot["errors"], bot["crashes"], bot["win_share"]) == (0, 20, 20, 0)
    assert "failed. In game 0: Its process exited with status 0." in err


@BOTH
def test_a_tournament_with_a_hanging_a_crashing_and_a_text_bot(unruly, tmp_path, workers):
    names = ["Hanging", "Crashing", "text"]
    settings = {"games": 12, "players": 3, "target_wins": 1, "out": tmp_path / "out"}
    settings |= {"on_error": "forfeit", "fresh_deals": False}
    players = {name: unruly(name) for name in names}
    report = arena.tournament(DICE, players, workers=workers, move_seconds=2, **settings)
    rows, (hanging, crashing, text) = report.to_pandas(), report.agents
    clean = arena.tournament(DICE, dict.fromkeys(names, first), **settings | {"out": None})
    clean = clean.to_pandas()
    hangs = (clean.agent == "Hanging") & (clean.game_id % 3 == 0)
    crashes = (clean.agent == "Crashing") & (clean.game_id % 4 == 1)
    due = (hangs | crashes) & (clean.moves > 1)
    # In game 9 both may be due to fail, and the first to do so ends it.
    assert rows.error[rows.game_id != 9].equals(due[rows.game_id != 9])
    finished = ~rows.game_id.isin(rows.game_id[due])
    assert rows[finished].equals(clean[finished])
    assert (hanging.errors >= 3, crashing.errors >= 1, finished.any()) == (True, True, True)
    assert (hanging.timeouts, hanging.crashes) == (hanging.errors, 0)
    assert (crashing.crashes, crashing.timeouts) == (crashing.errors, 0)
    assert "longer than move_seconds=2" in hanging.first_error
    assert (text.errors, text.illegal) == (0, 0)
    assert text.calls == 2 * text.retries == 2 * text.unreadable > 0
    assert all(word in repr(report) for word in ("timeouts", "crashes", "prompt characters"))
    helper = int((tmp_path / "helper").read_text())
    assert not psutil.pid_exists(helper) or psutil.Process(helper).status() == "zombie"
    if workers == 1:
        again = arena.tournament(DICE, players, move_seconds=2, resume=True, **settings)
        assert again.agents == report.agents


@BOTH
def test_a_passing_error_stops_the_run_and_it_resumes(unruly, tmp_path, workers):
    def run(**more):
        players = [unruly("Offline"), "random"]
        return arena.match(DICE, players, 40, out=tmp_path, resume=True, chunk=3, **more)

    with pytest.raises(AstrozooError, match=r"(?s)has stopped.*ConnectionError: no route.*resumes"):
        run(workers=workers)
    (tmp_path / "up").touch()
    done = []
    report = run(workers=1, progress=lambda count, _: done.append(count))
    assert 0 < done[0] < 40
    assert games_of(report).equals(games_of(arena.match(DICE, [first, "random"], 40)))


def test_a_bot_in_its_own_process_is_shown_the_same_and_told_its_results(tmp_path, monkeypatch):
    (file := tmp_path / "diarist.py").write_text(
        f"""
import numpy as np
diary = open({str(tmp_path / "diary")!r}, "a")

class Diarist:
    def act(self, d):
        shown = [(d.log(i), d.describe(i), d.legal_moves(i)) for i in range(len(d))]
        print(shown, d.game_id, d.deal, d.move, d.observation.sum(), d.resample(seed=1), file=diary)
        return d.action_mask.argmax(axis=1)

    def end(self, *result):
        print(result, file=diary)
"""
    )
    arena.match(DICE, [f"{file}:Diarist", "random"], 6, workers=1, target_wins=6)
    apart = (tmp_path / "diary").read_text()
    monkeypatch.setattr(isolation, "CAN_FORK", False)
    arena.match(DICE, [f"{file}:Diarist", "random"], 6, workers=1, target_wins=6)
    agents.user.importing.import_attribute(f"{file}:diary").close()
    assert (tmp_path / "diary").read_text() == 2 * apart
    assert len(apart) > 10**4
    assert not [
        each for each in psutil.Process().children() if "fork_server" in str(each.cmdline())
    ]


@pytest.mark.parametrize(
    ("code", "said"), [("os._exit(0)", "status 0"), ("sys.exit()", "SystemExit")]
)
def test_a_bot_that_exits_while_loading_is_a_mistake(astrozoo, tmp_path, code, said):
    (file := tmp_path / "bot.py").write_text(f"import os, sys\n{code}")
    status, out, err = astrozoo("match", DICE, f"{file}:act", "random")
    assert (status, out, said in err) == (2, "", True)


def test_a_module_that_the_program_imported_plays_as_it_was_set_up(tmp_path, monkeypatch):
    (tmp_path / "tuned_bot.py").write_text("pids = set()\ndef act(_, mask): return pick(mask)")
    monkeypatch.syspath_prepend(tmp_path)
    import tuned_bot

    tuned_bot.pick = lambda mask: tuned_bot.pids.add(os.getpid()) or mask.argmax()
    assert arena.match(DICE, ["tuned_bot:act", "random"], 2, workers=1)[0].errors == 0
    assert sys.modules.pop("tuned_bot").pids == {os.getpid()}


@pytest.mark.parametrize("how", ["waits", "spins", "awaits", "blocks its loop"])
def test_a_live_bot_that_hangs_forfeits_that_game(how):
    release = threading.Event()

    class Bot:
        def act(self, decisions):
            while 3 in decisions.game_id and not release.is_set():
                release.wait(None if how != "spins" else 0)
            return decisions.action_mask.argmax(axis=1)

    class AsyncBot(Bot):
        async def act(self, decisions):
            await asyncio.sleep(600 * (how == "awaits" and 3 in decisions.game_id))
            return super().act(decisions)

    bot = Bot if how in ("waits", "spins") else AsyncBot
    report = arena.match(
        DICE, [bot, "random"], 6, move_seconds=0.5, target_wins=1, on_error="forfeit"
    )
    release.set()
    rows = report.to_pandas()
    assert (rows[rows.error].game_id.tolist(), report[0].timeouts) == ([3], 1)


def test_the_limit_is_for_each_move_however_many_games_are_played_at_once():
    class Steady:
        def act(self, decisions):
            time.sleep(0.04 * (decisions.move == 0).sum())
            return decisions.action_mask.argmax(axis=1)

    report = arena.match(DICE, [Steady, "random"], 40, move_seconds=0.6, chunk=20, max_rounds=1)
    assert report[0].errors == 0


def test_a_built_in_agent_is_timed_too():
    slow = agents.search.search_agent(DICE, budget=10**6, margin=100)
    report = arena.match(DICE, [slow, "scripted"], 2, move_seconds=0.001, on_error="forfeit")
    assert (report[0].timeouts, report[1].errors) == (2, 0)


def test_async_bots_play_inside_a_running_loop_and_a_cancelled_task_is_their_error():
    turns, ends = asyncio.Lock(), []

    class Bot:
        async def act(self, decisions):
            async def choose(game, mask):
                async with turns:
                    await asyncio.sleep(0)
                if game == 0:
                    asyncio.current_task().cancel()
                    await asyncio.sleep(0)
                return mask.argmax()

            return await asyncio.gather(*map(choose, decisions.game_id, decisions.action_mask))

        async def end(self, game_id, seat, reward):
            ends.append(game_id)

    async def function(observation, mask):
        return mask.argmax()

    async def notebook():
        return arena.match(DICE, [Bot, function], 10, chunk=1, on_error="forfeit")

    report = asyncio.run(notebook())
    assert 1 <= report[0].errors <= 2
    assert "CancelledError" in report[0].first_error
    assert (report[1].errors, report[1].illegal, sorted(ends)) == (0, 0, [*range(10)])


def test_a_run_does_not_resume_under_another_clock(tmp_path):
    arena.match(DICE, ["random"], 2, out=tmp_path, move_seconds=5)
    with pytest.raises(AstrozooError, match=r"move_seconds=5\.0, not None"):
        arena.match(DICE, ["random"], 2, out=tmp_path)


@pytest.mark.parametrize("value", [0, -1, True, "5", float("nan"), float("inf")])
def test_what_is_no_time_limit(value):
    with pytest.raises(AstrozooError, match="move_seconds must be a number from"):
        arena.match(DICE, ["random"], move_seconds=value)


def test_a_users_bot_gets_large_batches_by_default():
    class Counting:
        sizes = []  # noqa: RUF012

        def act(self, decisions):
            self.sizes.append(len(decisions))
            return bot.act(decisions)

    bot = agents.make("scripted", "merchant_prince")
    arena.match("merchant_prince", [Counting, "pretrained"], 120)
    assert np.mean(Counting.sizes) > 25
