"""What the conformance suite needs to know of this game."""

import numpy as np

from astrozoo.envs import merchant_prince as game
from astrozoo.envs.merchant_prince.components import CATEGORIES, COPIES, WORLDS, ZONES, Card

QUICK = {}

VARIANTS = [
    {"shared_profit_deck": True, "players": 4},
    {"recycle_discards": True, "target": 90, "max_turns": 60},
    {"local_trade_home_only": True, "players": 3},
    {"target": 12, "ruin_debt": 2, "players": 5},
    {"max_turns": 1},
    {
        "shared_profit_deck": True,
        "recycle_discards": True,
        "local_trade_home_only": True,
        "ruin_debt": 50,
        "players": 6,
    },
]

TALLIES = ("income", "debt", "voyages", "raids")

GOLDEN = {"options": {"players": 3}, "seed": 2, "steps": 260}


def scramble(state, seat, rng):
    """Give the others new cards and charters, and a random part of a plan, up to all of it."""
    others = [other for other in range(state.seats) if other != seat]
    for other in others:
        _shuffle(state, other, rng)
    if state.ended:
        return
    planners = [other for other in others if not state.players[other].ruined_on]
    if state.current != seat:
        state.current = int(rng.choice(planners))
    for other in planners:
        for _ in range(rng.integers(6)):
            mask = np.zeros(len(game.Actions.names()), np.int8)
            game.legal(state, other, mask)
            if other == state.current:  # someone stays unsealed, or the turn would be played
                mask[: game.Actions.SWAP] = 0
            if mask.any():
                game.step(state, other, int(rng.choice(np.flatnonzero(mask))))


def _shuffle(state, seat, rng):
    player, secrets = state.players[seat], state.secrets[seat]
    loose = rng.permutation(np.repeat(range(CATEGORIES), COPIES - np.asarray(player.ship)))
    parts = np.split(loose, [player.hand_size, player.hand_size + player.deck_size])
    for pile, cards in zip((secrets.hand, secrets.deck, secrets.discards), parts, strict=True):
        _fill(pile, cards)
    if secrets.charters.sum():
        worlds = rng.permutation(np.repeat(range(ZONES), WORLDS))
        _fill(secrets.charters, worlds[: 1 + player.ship[Card.NAVIGATOR]])
    secrets.plan = type(secrets.plan)()
    secrets.plan.ship = player.ship


def _fill(counts, cards):
    for kind in range(len(counts)):
        counts[kind] = int((cards == kind).sum())
