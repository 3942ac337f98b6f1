"""The engine, which knows no game. This module exports what a game or a bot is written with."""

from .actions import ActionBlocks, Mask, block
from .chance import Stream, below, habit, pick_member, pick_weighted, uniform
from .compiler import (
    as_word,
    assign,
    count_bits,
    lowest_bit,
    multiply_add,
    require,
    rule,
    scratch,
    set_word,
    spread,
)
from .contract import Game, GameState, Outcome
from .counting import has, mark, seat_after, total
from .kernels import clear
from .log import Words, announce
from .names import counted, seat_name
from .options import GameOptions
from .records import Array, Grid, Record, ViewRecord, bit_set, field, weight
from .sampling import pick_legal
from .tables import Table, table

__all__ = [
    "ActionBlocks",
    "Array",
    "Game",
    "GameOptions",
    "GameState",
    "Grid",
    "Mask",
    "Outcome",
    "Record",
    "Stream",
    "Table",
    "ViewRecord",
    "Words",
    "announce",
    "as_word",
    "assign",
    "below",
    "bit_set",
    "block",
    "clear",
    "count_bits",
    "counted",
    "field",
    "habit",
    "has",
    "lowest_bit",
    "mark",
    "multiply_add",
    "pick_legal",
    "pick_member",
    "pick_weighted",
    "require",
    "rule",
    "scratch",
    "seat_after",
    "seat_name",
    "set_word",
    "spread",
    "table",
    "total",
    "uniform",
    "weight",
]
