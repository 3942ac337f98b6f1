import csv
import json

import pytest

from astrozoo import arena
from astrozoo.arena.report import frames
from astrozoo.envs import AstrozooError
from support import DICE

NAMES = ["=1+1", "<script>alert(1)</script>", "[bold]$\\frac$ :smile: 星", 'a,"b"\x1b[2J\n\udcff']


@pytest.fixture(scope="module")
def report():
    players = dict(zip(NAMES, ["scripted", "random", "random", "scripted"], strict=True))
    return arena.tournament(DICE, players, games=120, players=3)


def test_a_tournament_is_anchored_on_random_and_records_how_to_repeat_it(report):
    printed = json.loads(json.dumps(report.to_dict(), allow_nan=False))
    assert [each["name"] for each in printed["agents"]] == NAMES
    assert printed["agents"][1]["rating"] == 0 < printed["agents"][0]["rating_interval"][0]
    assert printed["win_matrix"][0][0] is None
    assert printed["win_matrix"][0][1] == pytest.approx(1 - printed["win_matrix"][1][0])
    assert printed["win_matrix"][0][1] > 0.7
    assert set(printed["versions"]) == {"astrozoo", "python", "numba", "numpy"}


def test_names_stay_text_in_a_terminal_and_a_notebook(report):
    assert NAMES[2] in repr(report)
    assert "\x1b" not in repr(report)
    assert "<script>" not in report._repr_html_()
    assert "<td>&lt;script&gt;alert(1)&lt;/script&gt;</td>" in report._repr_html_()


def test_saved_files_hold_every_game_and_no_formula(report, tmp_path, monkeypatch):
    monkeypatch.setattr(frames, "_GAMES_AT_ONCE", 50)
    report.save(tmp_path)
    with (tmp_path / "games.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    frame = report.to_pandas()
    for column in ("game_id", "seed", "score"):
        assert [int(row[column]) for row in rows] == list(frame[column])
    assert {row["agent"] for row in rows} == {"'=1+1", *report.labels[1:]}
    assert json.loads((tmp_path / "report.json").read_text())["games"] == 120
    assert (tmp_path / "report.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(("agents", "players"), [(1, 1), (2, 1), (1, 2), (2, 2)])
def test_one_deal_still_makes_a_report(agents, players):
    report = arena.tournament(
        DICE, ["random"] * agents, games=1, players=players, fresh_deals=False
    )
    assert json.loads(json.dumps(report.to_dict(), allow_nan=False))["deals"] == 1
    assert report[0].score_interval is None
    assert "1 deal," in repr(report)
    assert report.plot().axes[0].get_title().startswith("Rating")


def test_a_solitaire_tournament_compares_scores_deal_by_deal():
    report = arena.tournament(DICE, ["random", "optimal"], games=200, players=1)
    scores = report.to_pandas().pivot_table("score", "deal", "agent")
    ahead = (scores.optimal > scores.random).mean() + (scores.optimal == scores.random).mean() / 2
    assert report.win_matrix[1, 0] == pytest.approx(ahead)
    with pytest.raises(AstrozooError, match="Choose from: mean_score"):
        report.difference(0, 1, of="win_share")
