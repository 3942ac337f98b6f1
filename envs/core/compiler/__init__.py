"""Turns rules, which are plain Python, into cached machine code. Only this package knows Numba."""

from .kernel import Kernel, array_of
from .primitives import (
    assign,
    compiled_as_nothing,
    count_bits,
    lowest_bit,
    multiply_add,
    on_stack,
    prefetch,
    raw,
    require,
    scratch,
)
from .rules import rule
from .vectors import CHUNK, nonzero_bits, scale_chunk, spread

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
    "on_stack",
    "prefetch",
    "raw",
    "require",
    "rule",
    "scale_chunk",
    "scratch",
    "spread",
]
