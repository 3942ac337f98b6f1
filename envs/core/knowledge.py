"""The compiled loops over what a seat knows: its view, and the states that it cannot tell apart."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from .cells import cells_of
from .chance import Stream, draw_bits, mix, seed_streams
from .compiler import CHUNK, Kernel, array_of, assign, on_stack, raw, rule, scale_chunk
from .contract import Game
from .ledger import Ledger
from .records import Record


@functools.cache
def scale_rule(game: Game) -> Callable[..., None]:
    """A rule that writes a view as an observation."""
    fields = [cell.field for cell in cells_of(game.View)]
    lows, highs = np.array([(field.low, field.high) for field in fields], np.int16).T.copy()
    scales = np.array([1 / max(field.high - field.low, 1) for field in fields], np.float32)
    size = len(fields)
    chunks, rest = divmod(size, CHUNK)

    @rule
    def scale(view: Record, out: Any) -> None:
        numbers = raw(view, np.int16)
        for chunk in range(chunks):
            scale_chunk(out, numbers, lows, highs, scales, chunk * CHUNK)
        if chunks and rest > 2:
            scale_chunk(out, numbers, lows, highs, scales, size - CHUNK)
            return
        for cell in range(size - rest, size):
            clamped = min(max(numbers[cell], lows[cell]), highs[cell])
            out[cell] = np.float32(clamped - lows[cell]) * scales[cell]

    return scale


def look_kernel(game: Game, checked: bool) -> Kernel:
    """Writes seats' observations, or else their views. A negative seat means the seat to act."""
    observe, scale, view_type = game.observe, scale_rule(game), game.View.dtype

    def look(states: Any, ledgers: Any, rows: Any, seat: int, views: Any, out: Any) -> None:
        for index in range(len(rows)):
            row, view = rows[index], on_stack(view_type)
            observe(states[row], ledgers[row].seat if seat < 0 else seat, view)
            if len(out):
                scale(view, out[row])
            else:
                assign(views[row], view)

    arguments = (
        array_of(game.State.dtype),
        array_of(Ledger.dtype),
        array_of(np.int64),
        int,
        array_of(game.View.dtype),
        array_of(np.float32, 2),
    )
    return Kernel(look, arguments, f"the views of {game.NAME}", checked=checked)


@rule
def view_key(view: Record, key: int) -> int:
    """A hash of a key and all that a seat knows, and so of nothing that it does not."""
    numbers = raw(view, np.int16)
    for cell in range(len(numbers)):
        if numbers[cell]:
            key = mix(key, int(numbers[cell]) << 20 | cell)
    return key


@functools.cache
def redraw_rule(game: Game) -> Callable[..., None]:
    """A rule that turns a state into one that a seat cannot tell from it, with new luck."""
    resample = game.resample

    @rule
    def redraw(state: Any, seat: int, key: int, stream: Stream) -> None:
        stream.key, stream.count = key, 0
        state.seed, state.episode = draw_bits(stream), 0
        seed_streams(state.luck, mix(state.seed, 0))
        resample(state, seat, stream)

    return redraw


def resample_kernel(game: Game, checked: bool) -> Kernel:
    """Fills each row of `worlds` with states that the row's seat cannot tell from the true one."""
    redraw = redraw_rule(game)

    def resample(states: Any, seats: Any, views: Any, seed: int, stream: Any, worlds: Any) -> None:
        for row in range(len(states)):
            key = view_key(views[row], mix(seed, seats[row]))
            for copy in range(worlds.shape[1]):
                assign(worlds[row, copy], states[row])
                redraw(worlds[row, copy], seats[row], mix(key, copy), stream[0])

    arguments = (
        array_of(game.State.dtype),
        array_of(np.int64),
        array_of(game.View.dtype),
        int,
        array_of(Stream.dtype),
        array_of(game.State.dtype, 2),
    )
    return Kernel(resample, arguments, f"resampling for {game.NAME}", checked=checked)
