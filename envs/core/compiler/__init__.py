"""Turns rules, which are plain Python, into cached machine code. Only this package knows Numba."""

from .kernel import Kernel, array_of
from .memory import as_word, assign, copy_row, on_stack, prefetch, raw, row_of, scratch, set_word
from .primitives import count_bits, lowest_bit, multiply_add, require
from .rules import rule
from .tape import TAPE_MARGIN, TAPE_WIDTH, compiled_as_row, start_tape
from .vectors import CHUNK, nonzero_bits, scale_chunk, spread

__all__ = [
    "CHUNK",
    "TAPE_MARGIN",
    "TAPE_WIDTH",
    "Kernel",
    "array_of",
    "as_word",
    "assign",
    "compiled_as_row",
    "copy_row",
    "count_bits",
    "lowest_bit",
    "multiply_add",
    "nonzero_bits",
    "on_stack",
    "prefetch",
    "raw",
    "require",
    "row_of",
    "rule",
    "scale_chunk",
    "scratch",
    "set_word",
    "spread",
    "start_tape",
]
