"""Measure what the expert relies on and how much luck decides, and rewrite each game's page.

python -m benchmarks.strong_play            # only rewrite the pages
python -m benchmarks.strong_play GAME       # a few minutes
"""

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from astrozoo import agents, arena, envs
from astrozoo.agents.expert import expert_agent
from astrozoo.arena.report.display import share
from astrozoo.arena.report.stats import Tally, share_interval
from astrozoo.envs.merchant_prince.components import Card

from .pages import fill_in, markdown_table
from .strength import DICE, RESULTS, SEED, Entry, store, win_shares

PAGES = Path(__file__).parents[1] / "docs" / "games"


class Handicap(NamedTuple):
    """Each is a list with commas: how barred moves' names begin, and phases left to `scripted`."""

    barred: str = ""
    phases: str = ""


class Study(NamedTuple):
    """What is measured in a game. `starts` pick seats, as bool[N, seats], from dealt states."""

    budget: int
    games: int
    stats: tuple[str, ...]
    handicaps: dict[str, Handicap]
    starts: dict[str, Callable[[Any], Any]]


def _goes_first(states: Any) -> Any:
    return states["current"][:, None] == np.arange(states["seats"][0])


def _alone_with_jump(states: Any) -> Any:
    holds = states["secrets"]["hand"][:, : states["seats"][0], Card.JUMP] > 0
    return holds & (holds.sum(axis=1, keepdims=True) == 1)


STUDIES = {
    DICE: Study(
        200,
        20_000,
        ("rolls", "points_rolled", "points_stolen"),
        {
            "lets `scripted` roll and keep": Handicap(phases="ROLLING"),
            "never stops while it may roll": Handicap("stop"),
        },
        {"begins the first round": _goes_first},
    ),
    "merchant_prince": Study(
        40,
        4000,
        ("voyages", "raids", "cost_cards", "times_attacked"),
        {
            "never raids": Handicap("raid"),
            "trades only in zone 1": Handicap("trade 2,trade 3"),
            "buys no cargo space": Handicap("buy cargo"),
            "buys no broker": Handicap("buy broker"),
            "buys no navigator": Handicap("buy navigator"),
            "buys no gunner, laser or missile": Handicap("buy gunner,buy laser,buy missile"),
            "buys no armor or sand": Handicap("buy armor,buy sand"),
            "buys no pilot or maneuver": Handicap("buy pilot,buy maneuver"),
            "buys no engineer or deckhand": Handicap("buy engineer,buy deckhand"),
        },
        {"alone starts with a jump card": _alone_with_jump},
    ),
    "galaxy_trucker": Study(
        100,
        1600,
        ("credits_goods", "credits_arrival", "credits_looks", "credits_cards", "cost_lost_tiles"),
        {
            "lets `scripted` build": Handicap(phases="REACH,WELD"),
            "lets `scripted` fly": Handicap(
                phases="PURPLE_ALIEN,BROWN_ALIEN,FLY_ON,POWER,PAY,LAND,OFFER,STOW,LOSE_GOOD,"
                "LOSE_CHARGE,LOSE_CREW,DEFEND,KEEP_PIECE"
            ),
            "never takes a face-up tile": Handicap("take"),
            "never sets a tile aside": Handicap("set aside"),
            "never peeks": Handicap("peek"),
        },
        {"has the first pick": _goes_first},
    ),
    "starfarers": Study(
        100,
        1000,
        ("cards_won_in_deals", "cards_lost_in_deals", "points_chips", "points_spaceports"),
        {
            "never deals with a rival": Handicap("offer,accept"),
            "lets `scripted` fly": Handicap(phases="LAUNCH,JUMP,AIM,NEXT_SHIP,FLY"),
            "builds no trade ship": Handicap("build trade ship"),
            "builds no colony ship": Handicap("build colony ship"),
            "adds no drive": Handicap("add drive"),
            "adds no cannon": Handicap("add cannon"),
        },
        {"plays first": _goes_first},
    ),
}


class Handicapped:
    """The expert under a handicap. For a barred move it plays `pretrained`'s likeliest other one.

    Its own next best would be any move after which its rollouts still make the barred one.
    """

    def __init__(self, game: str, budget: int, handicap: Handicap) -> None:
        spec, (barred, phases) = envs.spec(game), (each.split(",") for each in handicap)
        self.expert, self.bot = expert_agent(game, SEED, budget), agents.make("scripted", game)
        self.policy: Any = agents.make("pretrained", game)
        self.barred = np.zeros(len(spec.action_names), bool)
        for start in filter(None, barred):
            found = [name.startswith(start) for name in spec.action_names]
            assert any(found), start
            self.barred |= found
        self.phases = [spec.Phase[name] for name in filter(None, phases)]

    def act(self, decisions: envs.Decisions) -> Any:
        actions = self.bot.act(decisions)
        is_own = decisions.view["phase"][:, self.phases].sum(axis=1) == 0
        if is_own.any():
            actions[is_own] = self.expert.act(decisions[is_own])
        allowed = (decisions.action_mask != 0) & ~self.barred
        if (rows := np.flatnonzero(self.barred[actions] & allowed.any(axis=1))).size:
            odds = self.policy.probabilities(decisions[rows])
            actions[rows] = np.where(allowed[rows], odds, -1).argmax(axis=1)
        return actions


def _table_of(game: str, agent: Any, games: int) -> tuple[Any, Any]:
    """The dealt states, and each seat's share of the win with this agent in all seats."""
    batch = envs.make_batch(game, games, autoreset=False)
    step, rewards = batch.reset(seed=SEED), np.zeros((games, batch.players))
    dealt = batch.game_state.copy()
    while step.action_mask.any():
        step = batch.step(agent.act(batch.decisions()), out=step)
        rewards += step.rewards
    return dealt, win_shares(rewards)


def _row(label: str, wins: Any) -> list[Any]:
    return [label, len(wins), wins.mean(), share_interval(Tally(wins, np.ones(len(wins))), 1)]


def measure(game: str) -> Entry:
    study, handicaps, luck = STUDIES[game], list[Any](), []
    for label, handicap in {"as it is": Handicap(), **study.handicaps}.items():
        players = [Handicapped(game, study.budget, handicap), "scripted"]
        report = arena.match(game, players, study.games, SEED, workers=1, chunk=400)
        if not handicaps:
            stats = report.mean_stats().loc[list(study.stats)].round(2)
        handicaps.append([label, report.games, report[0].win_share, report[0].win_interval])
        print(handicaps[-1], flush=True)
    games = study.games // 2
    dealt, wins = _table_of(game, expert_agent(game, SEED, study.budget), games)
    for label, seats in study.starts.items():
        luck.append(_row(label, wins[seats(dealt)]))
    others = _table_of(game, agents.make("scripted", game), games)[1]
    luck.append(_row("wins the same deal among `scripted` bots", (wins * others).sum(axis=1)))
    means = dict(zip(study.stats, stats.to_numpy().tolist(), strict=True))
    return {"handicaps": handicaps, "stats": means, "luck": luck}


def refreshed(game: str) -> str:
    """A game's page, with its tables made from the stored results."""
    stored, study = json.loads(RESULTS.read_text())["strong_play"][game], STUDIES[game]

    def shares(first: str, rows: list[Any]) -> str:
        cells = [(label, f"{games:,}", share(*found)) for label, games, *found in rows]
        return markdown_table((first, "games", "win share, %"), cells)

    means = zip(*(stored["stats"][name] for name in study.stats), strict=True)
    tables = {
        "handicaps": shares(f"`expert:{study.budget}` against `scripted`", stored["handicaps"]),
        "habits": markdown_table(
            ("a seat's mean", *(f"`{name}`" for name in study.stats)),
            [
                (f"`{agent}`", *(f"{each:.1f}" for each in row))
                for agent, row in zip(("expert", "scripted"), means, strict=True)
            ],
        ),
        "luck": shares("among experts, the seat that", stored["luck"]),
    }
    return fill_in((PAGES / f"{game}.md").read_text("utf-8"), tables.get)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", choices=STUDIES)
    if game := parser.parse_args().game:
        store("strong_play", game, measure(game))
    for each in [game] if game else STUDIES:
        (PAGES / f"{each}.md").write_text(refreshed(each), "utf-8")


if __name__ == "__main__":
    main()
