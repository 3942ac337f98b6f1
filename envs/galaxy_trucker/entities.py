"""The tables of the observation, and the constant tables that go with them."""

import numpy as np

from ..core import GLOBAL, Entity, Reference
from . import cards
from .actions import PIECES
from .boards import BOARD_NAMES, CELL, CELLS, LABELS, NEIGHBOUR, SIDE, SQUARE_NAMES
from .cards import AMOUNT, CARDS, ORIGIN, PLANETS, TASK, Adventure, Task
from .components import (
    CAPACITY,
    DIRECTIONS,
    GOOD_NAMES,
    KIND,
    KIND_NAMES,
    NONE,
    OPEN_PILES,
    PRICE,
    SEATS,
    SLOTS,
    WAREHOUSE,
)
from .connectors import SIDES, Edge
from .state import DOUBLES

_TILE = Reference("tiles", first=1)
# By cell and Direction, the next cell that some board builds on.
_NEXT = np.full((CELLS, DIRECTIONS), NONE)
_NEXT[np.asarray(CELL)] = np.append(CELL, NONE)[np.asarray(NEIGHBOUR)]
_OWNER, _CELL = np.divmod(np.arange(SEATS * CELLS), CELLS)

ENTITIES = {
    GLOBAL: Entity(references={"hand.tile": _TILE}),
    "ship": Entity(
        ["ship"],
        picks={"SQUARE": CELL, "PLACE": CELL},
        present=["ship"],
        references={"neighbours": Reference("ship", fixed=_NEXT)},
    ),
    "tiles": Entity(["pool", "hidden_tiles"], picks={"TAKE": range(WAREHOUSE)}, present=["pool"]),
    "aside": Entity(
        ["aside"],
        picks={"PICK_ASIDE": range(SLOTS)},
        present=["aside.tile"],
        references={"aside.tile": _TILE},
    ),
    "seats": Entity(
        ["seats", "truckers"],
        counted_by="players",
        references={
            "truckers.hand": _TILE,
            "truckers.aside": _TILE,
            "truckers.peeked": Reference("piles", flags=True),
            "truckers.landed": Reference("planets", flags=True),
        },
    ),
    "piles": Entity(["own.peeked"], picks={"PEEK": range(OPEN_PILES)}),
    "doubles": Entity(["own.doubles", "powered"], picks={"POWER": range(DOUBLES)}),
    "cards": Entity(
        ["foreseen", "deck"],
        present=["foreseen", "deck"],
        references={"deck.pile": Reference("piles", first=1)},
    ),
    "planets": Entity(["planets"], picks={"LAND": range(PLANETS)}, present=["planets.worth"]),
    "pieces": Entity(["pieces"], picks={"KEEP": range(PIECES)}, present=["pieces.tiles"]),
    "cells": Entity(
        ["ships.cells"],
        present=["ships.cells.tile", "ships.cells.free"],
        references={
            "ships.cells.tile": _TILE,
            "seat": Reference("seats", fixed=_OWNER),
            "neighbours": Reference(
                "cells",
                fixed=np.where(_NEXT[_CELL] == NONE, NONE, _NEXT[_CELL] + CELLS * _OWNER[:, None]),
            ),
        },
    ),
    "script": Entity(["script"], present=["script.task"]),
}


def _rolls() -> "np.typing.NDArray[np.int64]":
    """By board, row and column: the rolls that name the cell's row and column, or zeros."""
    rolls = np.zeros((len(LABELS), SIDE, SIDE, 2), np.int64)
    for board, labels in enumerate(LABELS):
        for (row, column), label in labels.items():
            rolls[board, row, column] = label
    return rolls


COMPONENTS = {
    "tile_kind": KIND,
    "tile_capacity": CAPACITY,
    "tile_sides": SIDES,
    "kind_names": KIND_NAMES,
    "edge_names": [edge.name.lower() for edge in Edge],
    "board_names": BOARD_NAMES,
    "board_cells": _rolls().any(axis=-1).astype(int),
    "board_rolls": _rolls(),
    "square_cell": CELL,
    "square_names": SQUARE_NAMES,
    "good_names": GOOD_NAMES,
    "good_price": PRICE,
    "adventure_names": [kind.name.lower().replace("_", " ") for kind in Adventure],
    "card_adventure": cards.ADVENTURE,
    "card_level": [card["level"] for card in cards.CARD_DATA],
    "card_days": cards.DAYS,
    "card_credits": cards.CREDITS,
    "card_strength": cards.STRENGTH,
    "card_crew_needed": cards.CREW_NEEDED,
    "card_crew_lost": cards.CREW_LOST,
    "card_goods_lost": cards.GOODS_LOST,
    "card_goods": cards.OFFER,
    "task_names": [task.name.lower().replace("_", " ") for task in Task],
    "missile_names": cards.MISSILE_NAMES,
    "card_script": np.stack([np.asarray(part)[:CARDS] for part in (TASK, AMOUNT, ORIGIN)], axis=-1),
}
