"""Seeded matches and tournaments, and what is pinned of their reports."""

from release import players
from release.pins import DICE, GAMES, PRINCE, STARFARERS, TRUCKER, as_json, digest
from release.scenes import released_weights

from astrozoo import arena

_COLUMNS = "game_id", "deal", "ending", "seat", "agent", "win", "score", "moves", "illegal", "error"


def _match(game, agents, games, **settings):
    return lambda: arena.match(game, agents, games, seed=1, workers=1, **settings)


def _pretrained(game, games, **options):
    """Few decisions, none of them so close that another processor's rounding could tip it."""

    def play():
        agents = {"pretrained": released_weights(game), "scripted": "scripted"}
        return arena.match(game, agents, games, seed=1, workers=1, **options)

    return play


def tournament(**settings):
    """The one whose folders are stored. Its agents cover each kind of fingerprint but code."""
    agents = {name: name for name in ("scripted", "random", "search:20")}
    agents["pretrained"] = released_weights(DICE)
    return arena.tournament(DICE, agents, 48, seed=2, workers=1, target_wins=1, **settings)


def stored_match(games=8, **settings):
    return arena.match(PRINCE, ["scripted:trader", "random"], games, seed=3, workers=1, **settings)


MATCHES = {
    **{game: _match(game, ["random", "scripted"], 8) for game in GAMES},
    "search-dice": _match(DICE, ["search:50", "scripted"], 12, players=3),
    "search-prince": _match(PRINCE, ["search:20", "scripted"], 2),
    "search-trucker": _match(TRUCKER, ["search:60", "scripted"], 2, players=2, rounds=1),
    "search-starfarers": _match(STARFARERS, ["search:80", "scripted"], 3, players=3, fast=True),
    "pretrained-dice": _pretrained(DICE, 6),
    "pretrained-prince": _pretrained(PRINCE, 2, max_steps=60),
    "solitaire": _match(DICE, ["optimal", "scripted", "random"], 30, players=1),
    "truncated": _match(PRINCE, ["scripted:raider", "scripted"], 6, players=3, max_steps=40),
    "function": _match(DICE, {"mine": players.middle, "bot": "scripted"}, 8, fresh_deals=False),
    "tournament": tournament,
    "stored": stored_match,
}


def summary(report):
    """A digest of every game, and the figures but for times, versions and tracebacks."""
    rows, figures = report.to_pandas(), as_json(report.to_dict(full=True))
    del figures["versions"]
    for agent in figures["agents"]:
        del agent["seconds_per_move"], agent["first_error"], agent["first_illegal"]
    seeds = [str(seed) for seed in rows["seed"]]
    return figures | {"rows": digest(seeds, [rows[name].tolist() for name in _COLUMNS])}


def collection():
    data = arena.collect(DICE, ["scripted", "random"], games=6, seed=4)
    return {name: digest(data[name]) for name in data}
