"""With `fresh_deals`, memory of one game says nothing about another."""

import json

import pytest

from astrozoo import agents, arena
from astrozoo.envs import AstrozooError
from support import DICE


class Recogniser:
    """Plays as `scripted`, and counts the games whose deal it has met before."""

    def __init__(self):
        self.bot, self.games = agents.make("scripted", DICE), {}

    def act(self, decisions):
        self.games.update(zip(decisions.game_id.tolist(), decisions.deal.tolist(), strict=True))
        return self.bot.act(decisions)


@pytest.mark.parametrize("contest", [arena.match, arena.tournament])
@pytest.mark.parametrize(("fresh", "deals"), [(False, 20), (True, 60)])
def test_no_deal_is_met_twice_and_seats_stay_balanced(contest, fresh, deals):
    bot = Recogniser()
    report = contest(
        DICE, {"bot": bot, "a": "random", "b": "random"}, 60, fresh_deals=fresh, players=3
    )
    rows = report.to_pandas()
    assert len(set(bot.games.values())) == report.deals == deals
    assert rows.seed.nunique() == rows.deal.nunique() == deals
    assert rows[rows.agent == "bot"].seat.value_counts().tolist() == [20, 20, 20]


def test_intervals_over_games_cover_par():
    reports = [
        arena.match(DICE, ["random"] * 2, 120, n, fresh_deals=True, chunk=60, players=3)
        for n in range(200)
    ]
    covered = [
        low <= 1 / 3 <= high for report in reports for low, high in (a.win_interval for a in report)
    ]
    assert sum(covered) / len(covered) == pytest.approx(0.95, abs=0.04)


def test_a_folder_of_rotated_deals_does_not_resume_as_fresh_ones(astrozoo, tmp_path):
    command = "match", DICE, "scripted", "random", "--games", 4, "--fresh-deals", "--out", tmp_path
    assert astrozoo(*command)[0] == 0
    assert json.loads((tmp_path / "report.json").read_text())["fresh_deals"] is True
    with pytest.raises(AstrozooError, match="with fresh deals"):
        arena.match(DICE, ["scripted", "random"], 4, out=tmp_path)
    with pytest.raises(AstrozooError, match="True or False"):
        arena.match(DICE, ["scripted", "random"], 4, fresh_deals="no")
