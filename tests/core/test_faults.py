"""What a game's author is told about a rule that cannot work."""

from enum import IntEnum

import numpy as np
import pytest

from astrozoo.envs.core import Array, Record, assign, field, rule
from astrozoo.envs.core.compiler import Kernel, array_of
from astrozoo.envs.core.compiler.faults import RuleError


class Colour(IntEnum):
    RED = 0
    BLUE = 1


class Piece(Record):
    points: int = field("its points")
    colour: int = field("a Colour", 0, 1)


class Board(Record):
    pieces: Array[Piece] = field("two pieces", shape=2)
    spare: Piece = field("room for a third")


def run(function):
    compiled = rule(function)
    boards = np.zeros(1, Board.dtype)
    boards["pieces"]["points"] = 1, 2
    Kernel(lambda boards: compiled(boards[0]), [array_of(Board.dtype)], "a test").run(boards)
    return boards["pieces"]["points"][0].tolist()


def reads_misspelt(board):
    board.spare.points = 1
    return board.pieces[0].pionts  # here


def writes_misspelt(board):
    board.spare.points = 1
    board.spare.pionts = 2  # here


def makes_list(board):
    board.spare.points = 1
    return sum([board.spare.points, 2])  # here


def makes_array(board):
    board.spare.points = 1
    counts = np.zeros(3)  # here
    return counts[0]


def compares_by_identity(board):
    board.spare.points = 1
    return board.spare.colour is Colour.RED  # here


def swaps_at_once(board):
    board.spare.points = 1
    board.pieces[0], board.pieces[1] = board.pieces[1], board.pieces[0]  # here


def swaps_through_a_name(board):
    first = board.pieces[0]
    board.pieces[0] = board.pieces[1]
    board.pieces[1] = first  # here


def adds_records(board):
    board.spare.points = 1
    return board.spare + 1  # here


@pytest.mark.parametrize(
    ("function", "told"),
    [
        (reads_misspelt, "no field 'pionts'. Did you mean 'points'?"),
        (writes_misspelt, "no field 'pionts'. Did you mean 'points'?"),
        (makes_list, "makes a list"),
        (makes_array, "Use scratch(LENGTH)"),
        (compares_by_identity, "Use == or !="),
        (swaps_at_once, "a swap"),
        (swaps_through_a_name, "a swap"),
        (adds_records, "(record, "),
    ],
)
def test_a_fault_is_told_with_its_line(function, told):
    with pytest.raises(RuleError) as raised:
        run(function)
    message = str(raised.value)
    assert function.__name__ in message
    assert told in message
    assert message.endswith("# here")
    assert "NRT" not in message
    assert "offset" not in message


def test_records_can_be_copied_and_swapped_as_advised():
    def copies(board):
        board.pieces[0] = board.pieces[1]

    def swaps(board):
        assign(board.spare, board.pieces[0])
        assign(board.pieces[0], board.pieces[1])
        assign(board.pieces[1], board.spare)

    assert run(copies) == [2, 2]
    assert run(swaps) == [2, 1]
