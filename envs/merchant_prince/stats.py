"""What a player would ask about a game. Income and costs are in points."""

import numpy as np

from ..core import Played, Stats
from .events import Events


def stats(played: Played) -> Stats:
    first_dock = played.first(Events.TURN, "dock")[:, : played.players]
    return {
        "turn_order": np.argsort(first_dock, axis=1) + 1,
        "turns": played.states["turn"][:, None],
        "income_local": played.total(Events.LOCAL_TRADE, "points"),
        "income_charters": played.total(Events.CHARTER_TRADE, "points"),
        "income_sales": played.total(Events.SALE, "points"),
        "cost_cards": played.total(Events.BUY, "cards"),
        "cost_fees": played.total(Events.PAY, "fee"),
        "cost_repairs": played.total(Events.REPAIRS, "points"),
        "voyages": played.of_players("voyages"),
        "sales_undercut": played.total(Events.COMPETITION),
        "raids": played.of_players("raids"),
        "raids_without_prey": played.total(Events.NO_PREY),
        "times_attacked": played.total(Events.ATTACK, by="victim"),
        "cargo_plundered": played.total(Events.PLUNDER, "points"),
        "cargo_lost": played.total(Events.PLUNDER, "points", by="victim"),
        "ruined": played.total(Events.RUIN),
    }
