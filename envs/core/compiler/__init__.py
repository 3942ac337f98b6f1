"""Turns rules, which are plain Python, into cached machine code. Only this package knows Numba."""

from .entry import address_of, call, compiled_once
from .kernel import Kernel, array_of, type_of, warm_shared
from .memory import (
    as_word,
    assign,
    copy_row,
    fetch,
    on_stack,
    prefetch,
    raw,
    records_at,
    room,
    scratch,
    set_word,
    store,
)
from .primitives import count_bits, lowest_bit, multiply_add, require
from .rules import rule
from .tape import TAPE_MARGIN, TAPE_WIDTH, compiled_as_row, start_tape
from .vectors import CHUNK, nonzero_bits, scale_row, spread

__all__ = [
    "CHUNK",
    "TAPE_MARGIN",
    "TAPE_WIDTH",
    "Kernel",
    "address_of",
    "array_of",
    "as_word",
    "assign",
    "call",
    "compiled_as_row",
    "compiled_once",
    "copy_row",
    "count_bits",
    "fetch",
    "lowest_bit",
    "multiply_add",
    "nonzero_bits",
    "on_stack",
    "prefetch",
    "raw",
    "records_at",
    "require",
    "room",
    "rule",
    "scale_row",
    "scratch",
    "set_word",
    "spread",
    "start_tape",
    "store",
    "type_of",
    "warm_shared",
]
