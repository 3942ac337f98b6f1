"""What a player would ask about a game. `turns` counts player turns."""

import numpy as np

from ..core import Played, Stats
from .components import Item
from .events import Events


def stats(played: Played) -> Stats:
    states, total, sites = played.states, played.total, played.of_players("sites")
    spaceports = np.bitwise_count(sites & states["spaceports"][:, None])
    return {
        "turn_order": (np.arange(played.players) - states["starter"][:, None]) % played.players + 1,
        "turns": total(Events.ROLL).sum(axis=1, keepdims=True),
        # These five add up to the score (SF-61).
        "points_colonies": np.bitwise_count(sites) - spaceports,
        "points_spaceports": 2 * spaceports,
        "points_chips": 2 * np.bitwise_count(played.of_players("chips")),
        "points_hazards": np.bitwise_count(played.of_players("hazards")),
        "points_fame": played.of_players("fame") // 2,
        "cards_produced": total(Events.GAIN, "count", after=(Events.ROLL, Events.SHORTAGE)),
        "cards_from_supply": total(Events.DRAW),
        "cards_won_in_deals": total(Events.DEAL, "gets")
        + total(Events.DEAL, "gives", by="partner"),
        "cards_lost_in_deals": total(Events.DEAL, "gives")
        + total(Events.DEAL, "gets", by="partner"),
        "cards_lost_in_bank_trades": total(Events.BANK, "count") - total(Events.BANK),
        "cards_stolen": total(Events.THEFT),
        "cards_lost_to_theft": total(Events.THEFT, by="victim"),
        "cards_discarded": total(Events.DISCARD),
        "offers": total(Events.OFFER),
        "deals": total(Events.DEAL) + total(Events.DEAL, by="partner"),
        "colony_ships_built": total(Events.BUY, item=Item.COLONY_SHIP),
        "trade_ships_built": total(Events.BUY, item=Item.TRADE_SHIP),
        "outposts": total(Events.OUTPOST),
        "upgrades_fitted": total(Events.UPGRADE),
        "upgrades_lost": total(Events.SCRAP),
        "encounters": total(Events.ENCOUNTER),
    }
