"""The tables of the observation, and the constant tables that go with them."""

import numpy as np

from ..core import GLOBAL, Entity, Reference
from .components import CARD_NAMES, CATEGORIES, COPIES, PROFIT_CARDS, VALUES, WORLDS, ZONES
from .state import Order

# Home is zone 0, and has no row.
_ZONE = Reference("zones", first=1)

ENTITIES = {
    GLOBAL: Entity(references={"bound_for": _ZONE}),
    "cards": Entity(
        ["cards", "ship", "discards"], picks=dict.fromkeys(["DISCARD", "BUY"], range(CATEGORIES))
    ),
    "zones": Entity(["zones", "charters"], picks=dict.fromkeys(["TRADE", "RAID"], range(ZONES))),
    "seats": Entity(
        ["seats", "merchants", "last_turn"],
        counted_by="players",
        references={
            "seats.zone": Reference("zones", first=1, flags=True),
            "merchants.zone": _ZONE,
            "last_turn.zone": _ZONE,
            "last_turn.enemy": Reference("seats", flags=True),
        },
    ),
}

COMPONENTS = {
    "card_names": CARD_NAMES,
    "card_copies": np.full(CATEGORIES, COPIES),
    "order_names": [order.name.lower() for order in Order],
    "profit_values": np.arange(1, VALUES + 1),
    "profit_copies": PROFIT_CARDS,
    "zone_worlds": WORLDS,
    "zone_fee": np.arange(1, ZONES + 1),
    "zone_charter_income": np.arange(2, ZONES + 2),
}
