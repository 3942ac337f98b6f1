"""The four boards, laid on one grid with the front up and the start square in the middle (GT-4).

A *cell* is any place of the grid. A *square* is a cell that some board builds on. Both are counted
row by row from the front left, and a set of squares fits one integer.
"""

from enum import IntEnum
from typing import Any

from ..core import table
from .components import DATA, NONE

SIDE = 9
CELLS = SIDE * SIDE
MAX_ROLL = 12
_MIDDLE = SIDE // 2
_START_LABEL = 7
STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))  # by Direction, in rows and columns


class Board(IntEnum):
    ONE = 0
    TWO = 1
    THREE = 2
    THREE_A = 3


def _places(board: dict[str, Any]) -> dict[tuple[int, int], tuple[int, int]]:
    """The dice labels of each of a board's squares, by its row and column in the grid."""
    top = _MIDDLE - board["rows"].index(_START_LABEL)
    left = _MIDDLE - board["cols"].index(_START_LABEL)
    return {
        (top + row, left + column): (board["rows"][row], board["cols"][column])
        for row, marks in enumerate(board["grid"])
        for column, mark in enumerate(marks)
        if mark != "."
    }


LABELS = tuple(_places(board) for board in DATA["boards"])
PLACES = tuple(sorted({place for labels in LABELS for place in labels}))
SQUARES = len(PLACES)
_SQUARE_AT = {place: square for square, place in enumerate(PLACES)}
START = _SQUARE_AT[_MIDDLE, _MIDDLE]
CELL = table([row * SIDE + column for row, column in PLACES])

# Rows are lettered, since their dice labels run backwards on IIIA. Columns keep their labels.
ROW_NAMES = "ABCDEFGHI"
COLUMN_NAMES = tuple(str(column - _MIDDLE + _START_LABEL) for column in range(SIDE))
SQUARE_NAMES = tuple(ROW_NAMES[row] + COLUMN_NAMES[column] for row, column in PLACES)
BOARD_NAMES = tuple(board["name"] for board in DATA["boards"])

NEIGHBOUR = table(
    [
        [_SQUARE_AT.get((row + down, column + across), NONE) for down, across in STEPS]
        for row, column in PLACES
    ]
)
BOARD_SQUARES = table([sum(1 << _SQUARE_AT[place] for place in labels) for labels in LABELS])
MAX_TILES = max(len(labels) for labels in LABELS)
NO_CAP = 2 * MAX_TILES
LOSS_CAP = table([board["loss_cap"] or NO_CAP for board in DATA["boards"]])


def _lines(axis: int) -> list[list[int]]:
    return [
        [
            sum(1 << _SQUARE_AT[place] for place, label in labels.items() if label[axis] == roll)
            for roll in range(MAX_ROLL + 2)  # GT-44 looks one row beyond the roll
        ]
        for labels in LABELS
    ]


# The squares that a roll names, by board and roll.
ROW = table(_lines(0))
COLUMN = table(_lines(1))
