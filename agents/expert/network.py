"""The value network. It reads one seat's features, and is run once for each seat.

Each feature is a small integer, its *level*, which picks a row of an embedding table; the rows' sum
is the first layer. Two numbers come out. A softmax of the first over the seats gives their chances
of winning, and the second is the seat's coming gain in score.

As in chess engines' NNUE, the table is held as integers and the sum is updated only for the
features that differ from the last position. The sum is exact, so it does not depend on that order.
"""

import functools
import hashlib
import json
from collections.abc import Callable, Mapping
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...envs.core import clear, lowest_bit, rule, scratch, table
from ...envs.core.compiler import CHUNK, nonzero_bits, raw
from ...envs.core.game import MAX_SEATS
from ...envs.core.records import States, cells_of
from .profile import Profile

WIDE, NARROW = 128, 32  # units in the two hidden layers
_MAX_LEVEL = 127
_FIXED_POINT = 1024
Arrays = Mapping[str, NDArray[np.float32]]


class Role(IntEnum):
    """Who plays a seat. The network is told, so that it can learn from the games of all three."""

    BOT = 0  # the rollout bot, as rollouts assume of every rival
    EXPERT = 1
    OTHER = 2


class ValueLayout:
    """Where each feature's rows lie in the table. Two flags for the `Role` follow the features."""

    def __init__(self, profile: Profile) -> None:
        cells = list(cells_of(profile.Features))
        self.lows = np.array([cell.field.low for cell in cells], np.int16)
        self.highs = np.array([cell.field.high for cell in cells], np.int16)
        spans = (self.highs.astype(np.int64) - self.lows).clip(1)
        # In 1,024ths. A feature with a wide range is read coarsely.
        self.scales = np.minimum(_MAX_LEVEL * 1024 // spans, 1024).clip(1)
        tops = np.array([*spans * self.scales >> 10, 1, 1])
        self.features, self.inputs = len(cells), len(tops)
        self.width = -(-self.inputs // CHUNK) * CHUNK
        # A feature's rows run from `offsets[n]`, which is always zero, up to `offsets[n + 1]`.
        self.offsets = np.concatenate([[0], np.cumsum(tops + 1)])
        self.rows = int(self.offsets[-1])
        outline = [[cell.path, cell.field.low, cell.field.high] for cell in cells]
        self.digest = hashlib.sha256(json.dumps(outline).encode()).hexdigest()[:16]
        self.shapes = {
            "embedding": (self.rows, WIDE),
            "wide_bias": (WIDE,),
            "narrow_weight": (WIDE, NARROW),
            "narrow_bias": (NARROW,),
            "out_weight": (2, NARROW),
            "out_bias": (2,),
        }
        exact = ("embedding", "wide_bias")
        self.dtype = np.dtype(
            [(n, np.int16 if n in exact else np.float32, s) for n, s in self.shapes.items()]
        )
        # What the network remembers between positions: for each seat, its last levels and sum.
        self.cache_dtype = np.dtype(
            [
                ("sums", np.int16, (MAX_SEATS, WIDE)),
                ("last", np.int8, (MAX_SEATS, self.width)),
                ("levels", np.int8, (self.width,)),
                ("features", profile.Features.dtype),
            ]
        )

    def compiled(self, arrays: Arrays) -> States:
        """An array of one network, as compiled code reads it."""
        network = np.zeros(1, self.dtype)
        for name in self.shapes:
            exact = network[name].dtype == np.int16
            network[name] = np.rint(arrays[name] * _FIXED_POINT) if exact else arrays[name]
        network["narrow_weight"] /= _FIXED_POINT
        return network


@functools.cache
def layout_of(profile: Profile) -> ValueLayout:
    """The layout of the network for a game's features."""
    return ValueLayout(profile)


@functools.cache
def encode_rule(profile: Profile) -> Callable[[Any, int, int, Any], None]:
    """A rule that writes a seat's levels into the cache."""
    layout, observe = layout_of(profile), profile.observe
    lows, highs = table(layout.lows, np.int16), table(layout.highs, np.int16)
    scales = table(layout.scales, np.int16)
    count, is_coarse = layout.features, bool(layout.scales.min() < 1024)

    @rule
    def encode(state: Any, seat: int, role: int, cache: Any) -> None:
        clear(cache.features)
        observe(state, seat, cache.features)
        numbers, levels = raw(cache.features, np.int16), cache.levels
        for index in range(count):
            level = min(max(numbers[index], lows[index]), highs[index]) - lows[index]
            levels[index] = level * scales[index] >> 10 if is_coarse else level
        levels[count], levels[count + 1] = role == Role.EXPERT, role == Role.OTHER

    return encode


@functools.cache
def predict_rule(profile: Profile) -> Callable[..., tuple[float, float]]:
    """A rule that gives a seat's logit and its coming gain, and leaves its levels in the cache."""
    layout, encode = layout_of(profile), encode_rule(profile)
    offsets, width = table(layout.offsets, np.int32), layout.width

    @rule
    def update_sum(seat: int, network: Any, cache: Any) -> None:
        changes, sums = scratch(width, np.int8), scratch(WIDE, np.int16)
        for index in range(width):
            changes[index] = cache.levels[index] ^ cache.last[seat, index]
        for start in range(0, width, CHUNK):
            changed = nonzero_bits(changes, start)
            while changed:
                index = start + lowest_bit(changed)
                changed &= changed - 1
                new = offsets[index] + cache.levels[index]
                old = offsets[index] + cache.last[seat, index]
                for unit in range(WIDE):
                    sums[unit] += network.embedding[new, unit] - network.embedding[old, unit]
        for unit in range(WIDE):
            cache.sums[seat, unit] += sums[unit]
        for index in range(width):
            cache.last[seat, index] = cache.levels[index]

    @rule
    def predict(state: Any, seat: int, role: int, network: Any, cache: Any) -> tuple[float, float]:
        encode(state, seat, role, cache)
        update_sum(seat, network, cache)
        return _upper_layers(seat, network, cache)

    return predict


@rule
def _upper_layers(seat: int, network: Any, cache: Any) -> tuple[float, float]:
    wide, is_active = scratch(WIDE, np.float32), scratch(WIDE, np.int8)
    narrow = scratch(NARROW, np.float32)
    for unit in range(WIDE):
        level = np.int16(cache.sums[seat, unit] + network.wide_bias[unit])
        wide[unit], is_active[unit] = level, level > 0
    for half in range(0, WIDE, 4 * CHUNK):
        active = 0
        for start in range(0, 4 * CHUNK, CHUNK):
            active |= nonzero_bits(is_active, half + start) << start
        while active:
            unit = half + lowest_bit(active)
            active ^= 1 << (unit - half)
            for other in range(NARROW):
                narrow[other] += wide[unit] * network.narrow_weight[unit, other]
    logit, gain = network.out_bias[0], network.out_bias[1]
    for other in range(NARROW):
        output = max(narrow[other] + network.narrow_bias[other], np.float32(0))
        logit += output * network.out_weight[0, other]
        gain += output * network.out_weight[1, other]
    return float(logit), float(gain)
