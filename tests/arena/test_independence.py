"""No game is a copy of another, and no agent gains or loses by what another game or seat did."""

import dataclasses
from collections import defaultdict

import numpy as np
import pytest

from astrozoo import agents, arena
from astrozoo.agents.scripted import held_out, held_out_habits, scripted_agent, styles
from astrozoo.envs import AstrozooError
from support import DICE, every_game

BOTH = pytest.mark.parametrize("workers", [1, 2])


def first(observation, mask):
    return mask.argmax()


class Recogniser:
    """Notes the games in which it has met each deal."""

    def __init__(self):
        self.games = defaultdict(set)

    def act(self, decisions):
        for deal, game in zip(decisions.deal.tolist(), decisions.game_id.tolist(), strict=True):
            self.games[deal].add(game)
        return decisions.action_mask.argmax(axis=1)


class Flaky:
    def act(self, decisions):
        if 3 in decisions.game_id:
            raise ConnectionError("no route")
        return decisions.action_mask.argmax(axis=1)


@BOTH
@pytest.mark.parametrize(
    "names", [["scripted"], ["scripted", "Scripted"], ["scripted", "scripted:hunter"] * 2], ids=str
)
def test_a_collection_holds_no_game_twice(names, workers):
    data = arena.collect("starfarers", names, games=20, workers=workers, max_steps=60)
    games = {data["observation"][data["game_id"] == game].tobytes() for game in range(20)}
    assert len(games) == 20


@pytest.mark.parametrize(
    ("contest", "names", "players", "deals"),
    [
        (arena.match, ["scripted"], 2, 24),
        (arena.match, ["scripted", "scripted"], 3, 24),
        (arena.match, [first, "scripted"], 2, 24),
        (arena.match, [first, first], 1, 24),
        (arena.tournament, ["scripted", "scripted", "pretrained"], 2, 24),
        (arena.match, [first, "scripted"], 1, 12),
        (arena.match, ["random", "random"], 2, 12),
        (arena.match, ["pretrained", "scripted"], 4, 6),
        (arena.tournament, ["pretrained", "scripted"], 4, 6),
    ],
)
def test_only_different_built_in_agents_share_deals(contest, names, players, deals):
    rows = contest(DICE, names, 24, players=players).to_pandas()
    assert rows.seed.nunique() == deals
    games = rows.groupby("game_id").agg({"seed": "first", "agent": tuple})
    assert not games.duplicated().any()


@pytest.mark.parametrize(
    "run",
    [
        lambda bot: arena.match(DICE, [bot, "scripted"], 24),
        lambda bot: arena.tournament(DICE, [bot, "scripted"], 24, players=4),
        lambda bot: arena.collect(DICE, [bot, "scripted"], 24),
        lambda bot: arena.tune(DICE, bot, 48),
    ],
    ids=["match", "tournament", "collect", "tune"],
)
def test_an_agent_that_could_remember_meets_no_deal_twice(run):
    run(bot := Recogniser())
    assert len(bot.games) >= 24
    assert {len(games) for games in bot.games.values()} == {1}


@BOTH
@pytest.mark.parametrize(
    ("rival", "seats"), [("pretrained", [12, 12, 24]), ("scripted", [12, 36])], ids=str
)
def test_in_a_tournament_a_users_agent_holds_one_seat(bot, rival, seats, workers):
    report = arena.tournament(DICE, [bot("first"), rival], 12, players=4, workers=workers)
    assert ([each.seats for each in report], report[-1 % len(seats)].name) == (seats, "scripted")
    rows = report.to_pandas()
    assert rows[rows.agent == bot("first")].seat.value_counts().tolist() == [3] * 4


@pytest.mark.parametrize(
    "run",
    [
        lambda bot: arena.match(DICE, [bot, "scripted"], 8),
        lambda bot: arena.tournament(DICE, [bot, "scripted"], 8),
        lambda bot: arena.benchmark(DICE, bot, quick=True),
        lambda bot: arena.collect(DICE, [bot, "scripted"], 8),
        lambda bot: arena.tune(DICE, bot, 48),
    ],
    ids=["match", "tournament", "benchmark", "collect", "tune"],
)
def test_an_error_stops_the_run(run):
    with pytest.raises(AstrozooError, match=r"(?s)has stopped.*ConnectionError"):
        run(Flaky)


def test_the_other_seats_share_a_forfeited_games_win():
    report = arena.match(DICE, [Flaky, "scripted", "random"], 30, players=3, on_error="forfeit")
    rows = report.to_pandas()
    forfeited = rows[rows.ending == "forfeit"]
    assert len(forfeited) > 0
    assert forfeited.win.tolist() == [0 if name == "Flaky" else 0.5 for name in forfeited.agent]
    assert sum(each.win_share for each in report) == pytest.approx(1)


def test_forfeits_are_told_in_a_citation_and_by_tune():
    card = arena.benchmark("merchant_prince", Flaky, quick=True, on_error="forfeit")
    failures = sum(each.errors for each in card.scenarios)
    assert f"360 games, in {failures} of which it failed," in card.citation
    with pytest.warns(UserWarning, match=r"The rival forfeited \d+ games"):
        arena.tune(DICE, Flaky, 200, on_error="forfeit")


def test_a_quick_run_gives_only_the_interval_of_exploited():
    card = arena.benchmark("merchant_prince", "scripted", quick=True)
    figure = f"{100 * card.exploited:+.1f}"
    low, high = (f"{100 * end:+.1f}" for end in card.exploited_interval)
    assert f"exploited by {low} to {high} points" in card.citation
    assert figure not in repr(card) + card._repr_html_()
    assert repr(dataclasses.replace(card, quick=False)).count(figure) == 2


@every_game
def test_nothing_is_tuned_or_collected_against_a_held_out_rival(game):
    for style in held_out(game):
        for call in (
            lambda name: arena.tune(game, name, 24),
            lambda name: arena.tune(game, "random", 24, start=name),
            lambda name: arena.collect(game, ["random", agents.make(name, game)], 1),
        ):
            with pytest.raises(AstrozooError, match=f"style {style}, which is held out"):
                call(f"scripted:{style}")
    for style in styles(game):
        agents.scripted.refuse_held_out(agents.make(f"scripted:{style}", game))


def test_tune_turns_on_no_held_out_habit(monkeypatch):
    game, hidden, tried = "merchant_prince", {"stalk", "shadow", "stay_near"}, []
    assert held_out_habits(game) == hidden

    def noted(*arguments, **settings):
        tried.append(scripted_agent(*arguments, **settings))
        return tried[-1]

    monkeypatch.setattr(arena.tuning, "scripted_agent", noted)
    arena.tune(game, "scripted", 96, habits=True, max_turns=4)
    weights = np.concatenate([each.bot.weights for each in tried])
    assert weights["waylay"].any()
    assert not any(weights[name].any() for name in hidden)
    with pytest.raises(AstrozooError, match="habit stalk, which is held out"):
        arena.tune(game, scripted_agent(game, weights={"stalk": 0.9}), 24)
