"""What a game or a scripted bot is written with."""

from ..utils.text import counted, seat_name
from .actions import ActionBlocks, Mask, block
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
from .entities import GLOBAL, Entity, Reference
from .game import Game, GameState, Outcome
from .helpers import clear, fill, has, mark, seat_after, total
from .log import SEAT, SET, EventKinds, Words, announce, event, numbers, private_event
from .options import GameOptions
from .records import Array, Grid, Record, Table, ViewRecord, bit_set, field, table, weight
from .rng import Stream, below, habit, pick_legal, pick_member, pick_weighted, uniform
from .tally import Played, Stats
from .task import Task, read_tasks

__all__ = [
    "GLOBAL",
    "SEAT",
    "SET",
    "ActionBlocks",
    "Array",
    "Entity",
    "EventKinds",
    "Game",
    "GameOptions",
    "GameState",
    "Grid",
    "Mask",
    "Outcome",
    "Played",
    "Record",
    "Reference",
    "Stats",
    "Stream",
    "Table",
    "Task",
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
    "event",
    "field",
    "fill",
    "habit",
    "has",
    "lowest_bit",
    "mark",
    "multiply_add",
    "numbers",
    "pick_legal",
    "pick_member",
    "pick_weighted",
    "private_event",
    "read_tasks",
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
