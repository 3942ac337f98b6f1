"""Uniform picks among the legal actions."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .actions import Mask
from .chance import Stream, below
from .compiler import CHUNK, Kernel, array_of, count_bits, nonzero_bits, rule
from .errors import AstrozooError
from .inputs import Ints
from .tables import table

_NTH_OF_BYTE = table(
    [np.argsort([~byte >> n & 1 for n in range(8)], stable=True) for byte in range(256)], np.int8
)


@rule
def _legal_from(mask: Mask, start: int) -> int:
    """The set of legal actions among `CHUNK` of them, or among as many as there are."""
    if len(mask) >= CHUNK:
        first = min(start, len(mask) - CHUNK)
        return nonzero_bits(mask, first) >> (start - first)
    actions = 0
    for action in range(len(mask)):
        actions |= int(mask[action] != 0) << action
    return actions


@rule
def count_legal(mask: Mask) -> int:
    """The number of legal actions."""
    count = 0
    for start in range(0, len(mask), CHUNK):
        count += count_bits(_legal_from(mask, start))
    return count


@rule
def nth_legal(mask: Mask, skip: int) -> int:
    """The legal action that has `skip` others before it, or 0 if there is none.

    No branch depends on the mask, since a random pick would defeat the processor's guesses.
    """
    first, members, within = 0, 1, 0
    for start in range(0, len(mask), CHUNK):
        chunk = _legal_from(mask, start)
        here = (skip >= 0) & (skip < count_bits(chunk))
        first += start * here
        members += (chunk - 1) * here
        within += skip * here
        skip -= count_bits(chunk)
    return first + _nth_of_chunk(members, within)


@rule
def _nth_of_chunk(members: int, skip: int) -> int:
    earlier = count_bits(members & 255)
    half = 8 * (skip >= earlier)
    return half + _NTH_OF_BYTE[(members >> half) & 255, skip - earlier * (skip >= earlier)]


@rule
def pick_legal(stream: Stream, mask: Mask) -> int:
    """A uniform legal action."""
    return nth_legal(mask, below(stream, count_legal(mask)))


def _sample(masks: Any, draws: Any, actions: Any) -> None:
    for row in range(len(masks)):
        actions[row] = nth_legal(masks[row], int(draws[row] * count_legal(masks[row])))


_SAMPLE = Kernel(
    _sample, (array_of(np.int8, 2), array_of(np.float64), array_of(np.int64)), "sample_actions"
)


def sample_actions(action_mask: ArrayLike, rng: np.random.Generator) -> Ints:
    """A uniform legal action for each mask; 0 for an empty mask, whose game is over."""
    masks = np.asarray(action_mask)
    if masks.ndim not in (1, 2) or masks.dtype.kind not in "biuf":
        raise AstrozooError(
            f"action_mask must be numbers of shape [games, actions], not {masks.dtype} "
            f"of shape {masks.shape}."
        )
    if not isinstance(rng, np.random.Generator):
        raise AstrozooError(f"rng must come from numpy.random.default_rng(), not {rng!r}.")
    rows = masks if masks.ndim == 2 else masks[None]
    if rows.dtype != np.int8 or not rows.flags.carray:
        rows = np.ascontiguousarray(rows != 0, np.int8)
    actions = np.empty(len(rows), np.int64)
    _SAMPLE.run(rows, rng.random(len(rows)), actions)
    return actions if masks.ndim == 2 else actions[0]
