"""The agent that is measured is the one that was named, as it is now."""

import functools
import importlib
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest

from astrozoo import agents, arena, envs
from astrozoo.agents.neural.weights import shipped
from astrozoo.agents.search import search_agent
from astrozoo.envs import AstrozooError
from support import DICE, env_id

BOTH = pytest.mark.parametrize("workers", [1, 2])
BOT = """
import named_settings

class Bot:
    def act(self, decisions):
        return [act(None, mask) for mask in decisions.action_mask]

def act(observation, mask):
    return mask.nonzero()[0][named_settings.PLACE if PLACE is None else PLACE]

PLACE = None
"""
WEIGHED = "import numpy as np\nPLACE = int(np.load('place.npy'))\n"
STYLED = """
from astrozoo.agents.scripted import scripted_agent
bot = scripted_agent("empire_admiral_fleet", weights={"enough": %d})
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    monkeypatch.setattr(arena.Report, "save", lambda *_, **__: None)
    Path("named_bot.py").write_text(BOT)
    set_place(-1)
    yield
    for name in ("named_bot", "named_settings"):
        sys.modules.pop(name, None)


def set_place(place):
    """Both versions of the file have the same size, and are written within a second."""
    Path("named_settings.py").write_text(f"PLACE = {place:+d}")


def at(place, observation, mask):
    return mask.nonzero()[0][place]


def share(agent, games=40, **settings):
    return arena.match(DICE, {"it": agent, "rival": "random"}, games, **settings)[0].win_share


@functools.cache
def share_at(place):
    return share(functools.partial(at, place))


def test_the_two_versions_differ():
    assert share_at(0) > share_at(-1) + 0.3


@BOTH
@pytest.mark.parametrize("module", ["named_bot", "named_settings"])
@pytest.mark.parametrize("made_before", [False, True])
def test_a_module_that_was_set_up_plays_as_it_was_set_up(module, workers, made_before):
    if made_before:
        agents.make("named_bot:Bot", DICE)
    importlib.import_module(module).PLACE = 0
    assert share("named_bot:Bot", workers=workers, chunk=2) == share_at(0)


def test_a_module_that_was_edited_after_its_import_is_refused_until_it_is_reloaded():
    settings = importlib.import_module("named_settings")
    assert share("named_bot:act") == share_at(-1)
    set_place(0)
    with pytest.raises(AstrozooError, match=r"importlib.reload\(named_settings\)"):
        share("named_bot:act")
    importlib.reload(settings)
    assert share("named_bot:act") == share_at(0)


def test_old_code_is_refused_before_it_has_played_and_until_all_its_users_are_reloaded():
    helper = "def act(observation, mask):\n    return mask.nonzero()[0][%+d]"
    Path("named_settings.py").write_text(helper % -1)
    Path("named_bot.py").write_text("from named_settings import act")
    bot = importlib.import_module("named_bot")
    old = bot.act
    Path("named_settings.py").write_text(helper % 0)
    share(old, out="out")
    with pytest.raises(AstrozooError, match=r"reload\(named_settings\), then .*\(named_bot\)"):
        share("named_bot:act")
    importlib.reload(sys.modules["named_settings"])
    with pytest.raises(AstrozooError, match=r"Call importlib.reload\(named_bot\)"):
        share("named_bot:act")
    importlib.reload(bot)
    assert share("named_bot:act") == share_at(0)
    with pytest.raises(AstrozooError, match="have changed since"):
        share(bot.act, out="out", resume=True)


def test_weights_that_a_library_reads_by_itself_are_among_a_bots_files():
    from safetensors.numpy import save_file

    reads = "from safetensors.numpy import load_file\nPLACE = load_file('w.safetensors')['k'][0]"
    Path("named_settings.py").write_text(reads)
    save_file({"k": np.array([-1])}, "w.safetensors")
    share("named_bot.py:act", out="out")
    save_file({"k": np.array([0])}, "w.safetensors")
    with pytest.raises(AstrozooError, match="have changed since"):
        share("named_bot.py:act", out="out", resume=True)
    assert share(agents.make("named_bot.py:act", DICE)) == share_at(0)


def test_a_bot_is_made_afresh_when_its_settings_change():
    Path("named_settings.py").write_text("with open('k.json') as file: PLACE = int(file.read())")
    for place in (-1, 0):
        Path("k.json").write_text(str(place))
        assert share(agents.make("named_bot.py:act", DICE)) == share_at(place)


@pytest.mark.parametrize("name", ["named_bot:act", "named_bot.py:act", "named_bot.py:Bot"])
@pytest.mark.parametrize("edit", ["helper", "bot", "weights"])
def test_an_edited_bot_is_made_afresh_and_the_old_one_plays_on(name, edit):
    if edit == "weights":
        Path("named_settings.py").write_text(WEIGHED)
        np.save("place.npy", -1)
    old = agents.make(name, DICE)
    if edit == "bot":
        Path("named_bot.py").write_text(BOT.replace("PLACE = None", "PLACE = +000"))
    else:
        set_place(0) if edit == "helper" else np.save("place.npy", 0)
    assert (share(agents.make(name, DICE)), share(old)) == (share_at(0), share_at(-1))


def test_an_edited_opponent_is_made_afresh():
    def log(opponent):
        env = gymnasium.make(env_id(DICE), opponents=opponent, seat=1)
        env.reset(seed=0)
        for _ in range(9):
            env.step(env.action_masks().argmax())
        return env.log()

    before = log("named_bot.py:act")
    set_place(0)
    assert log("named_bot.py:act") == log(functools.partial(at, 0)) != before


@BOTH
@pytest.mark.parametrize("name", ["named_bot:bot", "named_bot.py:bot"])
def test_an_edited_scripted_bot_is_made_afresh(name, workers):
    for enough in (1, 9):
        Path("named_bot.py").write_text(STYLED % enough)
        same = agents.scripted.scripted_agent(DICE, weights={"enough": enough})
        expected = arena.match(DICE, [same, "random"], 200, fresh_deals=True)[0].mean_score
        assert arena.match(DICE, [name, "random"], 200, workers=workers)[0].mean_score == expected


@BOTH
@pytest.mark.parametrize("name", ["named_bot:act", "named_bot.py:Bot"])
def test_a_users_games_are_reused_only_on_request_and_never_after_an_edit(name, workers, capfd):
    def run(**settings):
        return arena.match(DICE, [name, "random"], 40, out="out", workers=workers, **settings)

    assert run().reused == 0
    with pytest.raises(AstrozooError, match="resume=True"):
        run()
    again = run(resume=True)
    assert (again.reused, "40 reused" in repr(again)) == (40, True)
    assert "40 of 40 games were reused" in capfd.readouterr().err
    set_place(0)
    for settings in ({}, {"resume": True}, {"resume": True, "overwrite": True}):
        with pytest.raises(AstrozooError, match="have changed since"):
            run(**settings)
    fresh = run(overwrite=True)
    assert (fresh.reused, fresh[0].win_share) == (0, share_at(0))


def test_a_bots_weights_are_among_its_files_and_its_diary_is_not():
    Path("named_settings.py").write_text(WEIGHED + "open('diary.txt', 'a+').write('loaded')")
    np.save("place.npy", -1)
    share("named_bot.py:act", out="out")
    assert share("named_bot.py:act", out="out", resume=True) == share_at(-1)
    np.save("place.npy", 0)
    with pytest.raises(AstrozooError, match="have changed since"):
        share("named_bot.py:act", out="out", resume=True)


def test_a_live_object_is_reused_only_on_request():
    class Holder:
        def act(self, decisions):
            return [at(self.place, None, mask) for mask in decisions.action_mask]

    bot = Holder()
    bot.place = -1
    share(bot, out="out")
    bot.place = 0
    with pytest.raises(AstrozooError, match="resume=True"):
        share(bot, out="out")


def made(name, **settings):
    return agents.make(name, DICE, **settings)


CHANGES = {
    "temperature": lambda n: made("pretrained", temperature=n),
    "seed": lambda n: made("random", seed=n),
    "a trained agent's seed": lambda n: made("pretrained", seed=n, temperature=1),
    "a search's policy": lambda n: search_agent(DICE, 0, 4, policy=made(["random", "scripted"][n])),
    "a search's margin": lambda n: search_agent(DICE, 0, 4, margin=n),
    "an expert's seed": lambda n: made("expert:4", seed=n),
    "a partial's argument": lambda n: functools.partial(at, -n),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_agent_never_gets_the_earlier_ones_games(change):
    make, resume = CHANGES[change], "partial" in change
    share(make(0), 4, out="out")
    players = {"it": make(0), "rival": "random"}
    assert arena.match(DICE, players, 4, out="out", resume=resume).reused == 4
    with pytest.raises(AstrozooError, match="'it' have changed since"):
        share(make(1), 4, out="out", resume=True)


@BOTH
@pytest.mark.parametrize("agent", ["named_bot.py:act", "weights.safetensors"])
def test_a_file_that_is_rewritten_during_a_benchmark_stops_it(agent, workers):
    game = "merchant_prince"
    Path("weights.safetensors").write_bytes(shipped(game, "v0").read_bytes())

    def rewrite(done, total):
        if done:
            set_place(0)
            Path("weights.safetensors").write_bytes(shipped(game, "v1").read_bytes())

    with pytest.raises(AstrozooError, match="changed during the run"):
        arena.benchmark(game, agent, quick=True, workers=workers, progress=rewrite)


def test_workers_refuse_a_bot_that_changed_after_the_run_began():
    with pytest.raises(AstrozooError, match="changed during the run"):
        share("named_bot.py:act", workers=2, progress=lambda *_: set_place(0))


def test_the_keys_of_a_decision_seed_a_generator():
    batch = envs.make_batch(DICE, 64)
    batch.reset(seed=0)
    shown = batch.decisions()
    keys = np.column_stack([shown.deal, shown.seat, shown.move])
    assert len({np.random.default_rng(key).random() for key in keys}) == 64
