"""`report.stats()`, `report.history()`, and the rewards and probabilities of a collection."""

import base64
import json
import pickle
import zlib

import numpy as np
import pandas as pd
import pytest

from astrozoo import agents, arena, envs
from support import DICE, every_published_game, quick

PRINCE = "merchant_prince"


def added(stats, prefix):
    return stats.filter(regex=f"^{prefix}").sum(axis=1)


@every_published_game
def test_the_history_needs_no_record_and_is_that_of_the_replays(game, tmp_path):
    plain, recorded = (
        arena.match(game, ["scripted", "random"], 4, record=folder, **quick(game))
        for folder in (None, tmp_path)
    )
    history, replay = plain.history(), recorded.replay(3)
    of_game = history[history.game_id == 3].astype({"seat": object}).replace({pd.NA: None})
    assert list(of_game[list(envs.Event._fields)].itertuples(index=False)) == replay.history()
    acted = of_game.dropna()
    assert acted.agent.tolist() == [replay.agents[seat] for seat in acted.seat]
    everything, stats = plain.history(private=True), plain.stats()
    assert everything[~everything.private].text.tolist() == history.text.tolist()
    assert (
        (everything.kind == "move").sum() == stats.moves.sum() == stats.steps.sum() / plain.players
    )
    assert (
        np.sort(stats.turn_order.to_numpy().reshape(4, -1)) == np.arange(plain.players) + 1
    ).all()
    assert pickle.loads(pickle.dumps(plain)).stats().equals(stats)


def test_starfarers_points_add_up_and_cards_that_one_seat_wins_another_loses():
    report = arena.match("starfarers", ["scripted"], 8)
    stats, deals = report.stats(), report.history("deal")
    assert added(stats, "points_").tolist() == stats.score.tolist()
    totals = stats.groupby("game_id").sum(numeric_only=True)
    assert totals.cards_won_in_deals.equals(totals.cards_lost_in_deals)
    assert totals.cards_stolen.equals(totals.cards_lost_to_theft)
    assert stats.cards_won_in_deals.sum() == (deals.gives + deals.gets).map(sum).sum() > 0
    assert stats[stats.turn_order == 1].seat.tolist() == report.history("start").seat.tolist()
    assert 0.5 < stats.cards_produced.sum() / report.history("gain")["count"].sum() < 1


def test_galaxy_truckers_credits_add_up_and_each_lost_tile_has_a_cause():
    report = arena.match("galaxy_trucker", ["scripted"], 8, rounds=1)
    stats, lost = report.stats(), report.history("lose_tile")
    assert (added(stats, "credits_") - stats.cost_lost_tiles).clip(
        0
    ).tolist() == stats.score.tolist()
    assert added(stats, "tiles_lost_to_").sum() == len(lost) > 0
    history = report.history()
    threats = history[history.kind.isin(["projectile", "sabotage"])].facts
    latest = threats.map(lambda facts: facts.get("missile", "sabotage")).reindex(history.index)
    assert latest.ffill()[history.kind == "lose_tile"].tolist() == lost.cause.tolist()


def test_merchant_princes_wealth_is_income_less_costs():
    stats = arena.match(PRINCE, ["scripted:raider", "scripted"], 40).stats()
    assert (added(stats, "income_") - added(stats, "cost_")).tolist() == stats.score.tolist()
    assert stats.cargo_plundered.sum() == stats.cargo_lost.sum() > 0


class Whimsical:
    """It never plays a game the same way twice, and forfeits some."""

    def act(self, decisions):
        actions = envs.sample_actions(decisions.action_mask, self.rng)
        return np.where(decisions.game_id % 5 + decisions.move == 6, -1, actions)

    rng = np.random.default_rng(0)


def test_other_agents_moves_are_kept_also_through_a_resume(tmp_path):
    first = arena.match(DICE, [Whimsical(), "scripted"], 10, out=tmp_path, chunk=2)
    longer = arena.match(DICE, [Whimsical(), "scripted"], 16, out=tmp_path, chunk=2, resume=True)
    assert first[0].illegal
    assert longer.stats()[:20].equals(first.stats())
    assert (
        longer.history("move").groupby(["game_id", "seat"]).size().tolist()
        == longer.stats().query("moves > 0").moves.tolist()
    )


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        (b"", "moves of 4 games were not saved"),
        (b"?", "damaged"),
        (zlib.compress(b"\x7f" * 99), "damaged"),
    ],
)
def test_missing_or_damaged_moves_spoil_only_the_stats(moves, message, tmp_path):
    report = arena.match(DICE, ["pretrained"], 4, out=tmp_path, chunk=2)
    *heading, line = (tmp_path / "results.journal").read_bytes().splitlines(keepends=True)
    text = json.dumps(json.loads(line[9:]) | {"moves": base64.b64encode(moves).decode()}).encode()
    (tmp_path / "results.journal").write_bytes(
        b"".join(heading) + b"%08x %s\n" % (zlib.crc32(text), text)
    )
    resumed = arena.match(DICE, ["pretrained"], 4, out=tmp_path)
    assert resumed.to_pandas().equals(report.to_pandas())
    with pytest.raises(envs.AstrozooError, match=message):
        resumed.stats()


def test_the_command_prints_the_means_side_by_side(astrozoo):
    arguments = "match", DICE, "scripted", "random", "--games", 20, "--stats"
    means = arena.match(DICE, ["scripted", "random"], 20).mean_stats()
    assert means.loc["turns_failed", "random"] > means.loc["turns_failed", "scripted"]
    assert json.loads(astrozoo(*arguments, "--json")[1])["stats"] == means.to_dict()
    row = next(line for line in astrozoo(*arguments)[1].splitlines() if line.startswith("rolls"))
    assert row.split()[1:] == [f"{mean:.2f}" for mean in means.loc["rolls"]]


def test_an_unknown_kind_of_event_is_refused():
    with pytest.raises(envs.AstrozooError, match=r"kind of event 'thefts'.*theft"):
        arena.match(DICE, ["random"], 2).history("thefts")


def test_a_function_in_a_match_is_given_the_full_observation():
    sizes = set()

    def first_legal(observation, action_mask):
        sizes.add(observation.shape)
        return action_mask.argmax()

    players = [first_legal, "pretrained", "scripted"]
    report = arena.match(DICE, players, 3, players=3, observation="full")
    assert sizes == {envs.spec(DICE, observation="full").observation_space.shape}
    assert [agent.errors for agent in report] == [0, 0, 0]
    assert report.options["observation"] == "full"


def test_a_collections_rewards_are_the_steps_of_each_seats_score():
    data = arena.collect(PRINCE, ["scripted"], 2, reward="score", observation="full")
    layout = envs.spec(PRINCE, observation="full").layout["merchants"]
    own = data["observation"][:, layout.slice].reshape(-1, *layout.shape)[:, 0]
    pile, debt = (
        own[:, layout.parts[name].slice] * layout.parts[name].high for name in ("pile", "debt")
    )
    wealth = np.rint(pile @ [1, 2, 3] - debt[:, 0])
    for episode in range(4):
        rows = np.flatnonzero(data["game_id"] * 2 + data["seat"] == episode)
        assert (
            data["reward"][rows].tolist()
            == np.diff(wealth[rows], append=data["outcome"][rows[0]]).tolist()
        )
        assert np.flatnonzero(data["last"][rows]).tolist() == [len(rows) - 1]


def test_a_collection_has_the_probabilities_of_the_agents_that_give_them():
    warm, cold = (agents.make("pretrained", DICE, temperature=each) for each in (1.0, 0))
    data = arena.collect(DICE, [warm, cold, "random", "scripted"], 40, players=4)
    chances, agent = data["probabilities"], data["agent"]
    chosen = chances[np.arange(len(agent)), data["action"]]
    assert not chances[agent == 3].any()
    assert np.allclose((chances * data["action_mask"])[agent < 3].sum(axis=1), 1, atol=1e-5)
    assert np.allclose(chosen[agent == 2], 1 / data["action_mask"][agent == 2].sum(axis=1))
    assert (chosen[agent == 1] == 1).all()
    expected = np.square(chances[agent == 0]).sum(axis=1).mean()
    assert chosen[agent == 0].mean() == pytest.approx(expected, abs=0.02)
    assert expected < 0.99
