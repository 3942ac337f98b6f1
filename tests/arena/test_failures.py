import sys

import numpy as np
import pytest

from astrozoo import arena
from support import DICE


def first(observation, mask):
    return mask.argmax()


class FailsInGameThree:
    def __init__(self):
        self.call = set()

    def act(self, decisions):
        if 3 in decisions.game_id:
            self.call = set(decisions.game_id.tolist())
            raise RuntimeError("out of ideas")
        return decisions.action_mask.argmax(axis=1)


def test_a_function_that_raises_forfeits_that_game_alone():
    calls = iter(range(10**6))

    def flaky(observation, mask):
        return mask.argmax() if next(calls) != 30 else {}["plan"]

    report = arena.match(DICE, [flaky, "random"], games=20, chunk=10, on_error="forfeit")
    assert [(each.errors, each.illegal) for each in report.agents] == [(1, 0), (0, 0)]
    assert "in flaky" in report["flaky"].first_error
    assert "KeyError: 'plan'" in repr(report)
    frame = report.to_pandas()
    assert frame.groupby("ending").win.sum().to_dict() == {"ended": 19, "forfeit": 1}
    assert sum(each.win_share for each in report.agents) == pytest.approx(1)


def test_a_batched_act_that_raises_forfeits_the_games_of_that_call():
    frame = arena.match(
        DICE, [bot := FailsInGameThree(), "random"], 40, chunk=10, on_error="forfeit"
    ).to_pandas()
    assert set(frame[frame.error].game_id) == bot.call
    assert 1 < len(bot.call) < 20
    assert set(frame[frame.error].agent) == {"FailsInGameThree"}


@pytest.mark.parametrize("answer", [None, -1, 10**30, 1.0, True, "roll", [0]])
def test_an_answer_that_is_no_action_is_illegal(answer):
    bot = arena.match(DICE, {"bot": lambda *_: answer, "other": first}, games=4)["bot"]
    assert (bot.illegal, bot.errors, bot.win_share) == (4, 0, 0)
    assert bot.first_illegal.startswith("In game 0: An action must be an integer")


@pytest.mark.parametrize(
    ("wrong", "message"), [(-1, "not -1"), (2**62, "from 0 to"), (8, "(target +1) is not legal")]
)
def test_one_illegal_action_in_a_batch_forfeits_one_game(wrong, message):
    class Slips:
        def act(self, decisions):
            actions = decisions.action_mask.argmax(axis=1)
            decisions.action_mask[:] = 1
            return np.where(decisions.game_id == 5, wrong, actions)

    bot = arena.match(DICE, [Slips, "random"], games=20, chunk=10)["Slips"]
    assert (bot.illegal, bot.errors) == (1, 0)
    assert bot.first_illegal.startswith("In game 5")
    assert message in bot.first_illegal


def test_a_bot_that_exits_has_failed_but_ctrl_c_is_the_users():
    def interrupted(*_):
        raise KeyboardInterrupt

    assert (
        arena.match(DICE, [lambda *_: sys.exit(), "random"], games=4, on_error="forfeit")[0].errors
        == 4
    )
    with pytest.raises(KeyboardInterrupt):
        arena.match(DICE, [interrupted, "random"], games=4)


def test_an_end_that_raises_is_reported_and_the_result_stands():
    class SoreLoser:
        def act(self, decisions):
            return decisions.action_mask.argmax(axis=1)

        def end(self, game_id, seat, reward):
            assert reward > 0

    sore, calm = (
        arena.match(DICE, [bot, "random"], 20, on_error="forfeit")[0] for bot in (SoreLoser, first)
    )
    assert sore.win_share == calm.win_share
    assert sore.errors == round(20 * (1 - sore.win_share)) > 0


def test_forfeits_are_losses_in_the_ratings():
    report = arena.tournament(DICE, {"broken": lambda *_: None, "random": "random"}, games=40)
    assert report.win_matrix[0, 1] == 0
    assert report["broken"].rating_interval[1] < 0
