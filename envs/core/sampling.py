"""Uniform picks among the legal actions."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .actions import Mask
from .chance import Stream, below, nth_below
from .compiler import CHUNK, array_of, count_bits, nonzero_bits, rule
from .errors import AstrozooError
from .inputs import Ints
from .tables import table
from .threads import board_for, shared_kernel, thread_count

_WORD = 2 * CHUNK
_NTH_OF_BYTE = table(
    [np.argsort([~byte >> n & 1 for n in range(8)], stable=True) for byte in range(256)], np.int8
)


@rule
def _legal_from(mask: Mask, start: int) -> int:
    """The set of legal actions among `_WORD` of them, or among as many as there are."""
    actions = 0
    if len(mask) < CHUNK:
        for action in range(len(mask)):
            actions |= int(mask[action] != 0) << action
        return actions
    for offset in range(0, _WORD, CHUNK):
        first = min(start + offset, len(mask) - CHUNK)
        actions |= nonzero_bits(mask, first) >> (start + offset - first) << offset
    return actions


@rule
def count_legal(mask: Mask) -> int:
    """The number of legal actions."""
    count = 0
    for start in range(0, len(mask), _WORD):
        count += count_bits(_legal_from(mask, start))
    return count


@rule
def nth_legal(mask: Mask, skip: int) -> int:
    """The legal action that has `skip` others before it, or 0 if there is none.

    No branch depends on the mask, since a random pick would defeat the processor's guesses.
    """
    first, members, within = 0, 1, 0
    for start in range(0, len(mask), _WORD):
        word = _legal_from(mask, start)
        here = (skip >= 0) & (skip < count_bits(word))
        first += start * here
        members += (word - 1) * here
        within += skip * here
        skip -= count_bits(word)
    return first + _nth_of_word(members, within)


@rule
def _nth_of_word(members: int, skip: int) -> int:
    first = 0
    for half in (_WORD // 2, _WORD // 4):
        earlier = count_bits((members >> first) & ((1 << half) - 1))
        first += half * (skip >= earlier)
        skip -= earlier * (skip >= earlier)
    return first + _NTH_OF_BYTE[(members >> first) & 255, skip]


@rule
def pick_legal(stream: Stream, mask: Mask) -> int:
    """A uniform legal action."""
    return nth_legal(mask, below(stream, count_legal(mask)))


@rule
def _sample(first: int, stop: int, masks: Any, key: int, actions: Any) -> int:
    if masks.shape[1] <= _WORD:
        for row in range(first, stop):
            word = max(_legal_from(masks[row], 0), 1)
            actions[row] = _nth_of_word(word, nth_below(key, row, count_bits(word)))
    else:
        for row in range(first, stop):
            actions[row] = nth_legal(masks[row], nth_below(key, row, count_legal(masks[row])))
    return 0


_SAMPLE = shared_kernel(_sample, (array_of(np.int8, 2), int, array_of(np.int64)), "sample_actions")


def sample_actions(action_mask: ArrayLike, rng: np.random.Generator, threads: int = 1) -> Ints:
    """A uniform legal action for each mask; 0 for an empty mask, whose game is over.

    Give the batch's `threads` to share the work in the same way. The picks do not depend on it.
    """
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
    actions, board = np.empty(len(rows), np.int64), board_for(thread_count(threads))
    _SAMPLE.run_trusted(board, len(rows), (rows, int(rng.random() * 2**53), actions))
    return actions if masks.ndim == 2 else actions[0]
