"""Turns rules, which are plain Python, into cached machine code. Only this package knows Numba."""

from .kernel import Kernel, array_of
from .primitives import (
    CHUNK,
    assign,
    compiled_as_nothing,
    count_bits,
    lowest_bit,
    multiply_add,
    nonzero_bits,
    raw,
    require,
    scratch,
)
from .rules import rule

__all__ = [
    "CHUNK",
    "Kernel",
    "array_of",
    "assign",
    "compiled_as_nothing",
    "count_bits",
    "lowest_bit",
    "multiply_add",
    "nonzero_bits",
    "raw",
    "require",
    "rule",
    "scratch",
]
