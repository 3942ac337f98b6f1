"""The tables of the observation, and the constant tables that go with them."""

import numpy as np

from ..core import Entity, Reference
from . import board
from .board import (
    BASES,
    DOCKS,
    FACE_PIPS,
    HOME_SITES,
    PLANET_GROUP,
    PLANET_SYSTEM,
    PLANETS,
    SITES,
    Group,
)
from .components import (
    CARD_NAMES,
    CARDS,
    CARDS_PER_RACE,
    COST,
    ITEM_NAMES,
    RACE_NAMES,
    RESOURCE_NAMES,
    RESOURCES,
    SEATS,
    TRANSPORTS,
)
from .programs import AMOUNT, OP, SUBJECT, Op
from .rules.building import PORT_SLOTS

_SEATS = Reference("seats", flags=True)

ENTITIES = {
    "seats": Entity(
        ["seats", "holdings"],
        picks=dict.fromkeys(["AID", "CONFIRM", "ROB"], range(1, SEATS)),
        counted_by="players",
        references={
            "holdings.friends": Reference("friendships", flags=True),
            "holdings.chips": Reference("bases", flags=True),
        },
    ),
    "resources": Entity(
        [
            *("hand", "rates", "bank", "refused"),
            *("seats.gives", "seats.gets", "seats.income", "seats.known"),
            *("whole_hand", "whole_bank", "shuffled"),
        ],
        picks=dict.fromkeys(["OFFER", "REQUEST", "PAY", "TAKE"], range(RESOURCES)),
    ),
    "sites": Entity(
        ["sites", "settlements"],
        picks={"COLONY": range(HOME_SITES), "SPACEPORT": range(SITES), "TO_SITE": range(SITES)},
        references={
            "settlements.owner": _SEATS,
            "point": Reference("points", fixed=board.SITE_POINT),
            "planets": Reference("planets", fixed=board.SITE_PLANETS),
        },
    ),
    "bases": Entity(["bases"], picks={"TO_BASE": range(BASES)}),
    "fleet": Entity(
        ["fleet"],
        picks={"FLY": range(TRANSPORTS)},
        present=["fleet.kind"],
        references={"transport": Reference("transports", fixed=range(TRANSPORTS))},
    ),
    "ports": Entity(["ports"], picks={"LAUNCH": range(PORT_SLOTS)}, present=["ports.vacant"]),
    "friendships": Entity(
        ["friends", "gone"],
        picks={"BEFRIEND": range(CARDS)},
        references={"base": Reference("bases", fixed=np.arange(CARDS) // CARDS_PER_RACE)},
    ),
    "transports": Entity(
        ["transports"],
        present=["transports.kind"],
        references={
            "transports.point": Reference("points"),
            "transports.origin": Reference("points"),
            "seat": Reference("seats", fixed=np.arange(SEATS).repeat(TRANSPORTS)),
        },
    ),
    "points": Entity(
        ["points"],
        references={
            "points.ship": Reference("seats", first=1),
            "neighbours": Reference("points", fixed=board.NEIGHBOUR),
        },
    ),
    "planets": Entity(
        ["planets"],
        references={
            "planets.seen_by": _SEATS,
            "resource": Reference("resources", fixed=board.PLANET_RESOURCE),
        },
    ),
    "docks": Entity(
        ["docks"],
        references={
            "docks.owner": _SEATS,
            "point": Reference("points", fixed=board.DOCK_POINT),
            "base": Reference("bases", fixed=np.arange(BASES).repeat(board.DOCKS_PER_BASE)),
        },
    ),
}

COMPONENTS = {
    "point_xy": board.POINT_XY,
    "edges": board.DATA["edges"],
    "point_neighbours": board.NEIGHBOUR,
    "point_distances": board.DISTANCE,
    "direction_names": board.DIRECTION_NAMES,
    "site_point": board.SITE_POINT,
    "site_planets": board.SITE_PLANETS,
    "site_ports": board.SITE_PORTS,
    "planet_resource": board.PLANET_RESOURCE,
    "planet_system": PLANET_SYSTEM,
    "planet_group": PLANET_GROUP,
    "planet_points": np.asarray(board.PLANETS_AT) >> np.arange(PLANETS)[:, None] & 1,
    "dock_point": board.DOCK_POINT,
    "dock_base": np.arange(DOCKS) // board.DOCKS_PER_BASE,
    "base_names": RACE_NAMES,
    "chit_names": board.FACE_NAMES,
    "chit_rolls": np.asarray(board.FACE_ROLLS)[:, None] >> np.arange(13) & 1,
    "chit_pips": FACE_PIPS,
    "group_names": [group.name.lower() for group in Group],
    "group_chits": board.GROUP_CHITS,
    "resource_names": RESOURCE_NAMES,
    "item_names": ITEM_NAMES,
    "item_cost": COST,
    "friendship_names": CARD_NAMES,
    "effect_names": [op.name.lower() for op in Op],
    "node_effect": OP,
    "node_subject": SUBJECT,
    "node_amount": AMOUNT,
}
