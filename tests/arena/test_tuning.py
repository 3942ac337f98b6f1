"""The weight tuner, its files, and look-ahead against a known target."""

import codecs
import json

import pytest

from astrozoo import agents, arena
from astrozoo.agents.search.attack import LookaheadAgent
from astrozoo.envs import AstrozooError
from support import DICE


def test_tuning_mends_a_weak_style_and_its_file_is_an_agent(astrozoo, tmp_path):
    weak = {"empire": [1, 2, 3, 4, 5, 6], "spare": [6, 5, 4, 3, 2, 2]}
    (start := tmp_path / "weak.json").write_text(
        json.dumps({"format": 1, "game": DICE, "weights": weak})
    )
    file, flags = tmp_path / "bot.json", ("--start", f"scripted:{start}", "--games", "6e4")
    assert astrozoo("tune", DICE, "--out", file, *flags)[0] == 0
    assert (
        arena.match(DICE, [f"scripted:{file}", f"scripted:{start}"], 4000)[0].win_interval[0] > 0.55
    )


@pytest.mark.parametrize("settings", [{"against": "self"}, {"players": 1}, {"habits": True}])
def test_a_seed_repeats_and_the_file_keeps_every_weight(settings, tmp_path):
    file = tmp_path / "bot.json"
    first, other = (arena.tune(DICE, games=200, seed=n, **settings).bot.weights for n in (0, 1))
    arena.tune(DICE, games=200, out=file, **settings)
    assert (
        agents.make(f"scripted:{file}", DICE).bot.weights.tobytes()
        == first.tobytes()
        != other.tobytes()
    )
    assert ("settle" in first.dtype.names) == ("habits" in settings)


def test_bad_tuning_is_refused(tmp_path):
    def broken(observation, mask):
        raise RuntimeError("no move")

    for settings, reason in [
        ({"start": "random"}, "Only a scripted bot"),
        ({"out": tmp_path}, "a .json file"),
        ({"against": broken, "on_error": "forfeit"}, "failed in every game.*no move"),
    ]:
        with pytest.raises(AstrozooError, match=reason):
            arena.tune(DICE, games=24, **settings)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"format": 2}, "format"),
        ({"game": "starfarers"}, "for starfarers"),
        ({"weights": {"enuogh": 1}}, "enough"),
        ({"weights": {"empire": [1, 2]}}, "empire must be .* 6 numbers"),
        ({"weights": {"enough": float("nan")}}, "weights.enough"),
    ],
)
def test_a_bad_file_of_weights_is_refused_with_the_cause(changes, reason, tmp_path):
    file, good = tmp_path / "bot.json", {"format": 1, "game": DICE, "weights": {"enough": 9}}
    file.write_bytes(codecs.BOM_UTF8 + json.dumps(good).encode())
    assert agents.make(f"scripted:{file}", DICE).bot.weights["enough"] == 9
    file.write_text(json.dumps(good | changes))
    with pytest.raises(AstrozooError, match=reason):
        agents.make(f"scripted:{file}", DICE)


def test_a_file_of_weights_in_another_encoding_is_refused(tmp_path):
    file = tmp_path / "bot.json"
    file.write_text(json.dumps({"format": 1, "game": DICE, "weights": {}}), "utf-16")
    with pytest.raises(AstrozooError, match="not UTF-8"):
        agents.make(f"scripted:{file}", DICE)


def test_lookahead_asks_the_target_and_ends_its_imagined_games():
    class Target:
        def __init__(self):
            self.bot, self.open, self.asked = agents.make("scripted", DICE), set(), set()

        def act(self, decisions):
            self.open.update(decisions.game_id.tolist())
            self.asked.update(decisions.game_id.tolist())
            return self.bot.act(decisions)

        def end(self, game_id, seat, reward):
            self.open.discard(game_id)

    target = Target()
    report = arena.match(DICE, [LookaheadAgent(agents.make(target, DICE)), "random"], 20, chunk=10)
    assert (report[0].errors, report[0].illegal, target.open) == (0, 0, set())
    assert max(target.asked) < 0
    assert report[0].win_share > 0.7
