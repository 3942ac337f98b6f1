"""Turns rules, which are plain Python, into cached machine code. Only this package knows Numba."""

from .kernel import Kernel, array_of
from .primitives import (
    assign,
    compiled_as_nothing,
    count_bits,
    lowest_bit,
    multiply_add,
    raw,
    require,
    scratch,
)
from .rules import rule

__all__ = [
    "Kernel",
    "array_of",
    "assign",
    "compiled_as_nothing",
    "count_bits",
    "lowest_bit",
    "multiply_add",
    "raw",
    "require",
    "rule",
    "scratch",
]
