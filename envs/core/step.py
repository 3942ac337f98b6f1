"""What a batch returns, and how it is filled."""

import operator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .compiler import Kernel, array_of
from .errors import AstrozooError
from .inputs import Ints
from .records import States, from_bytes
from .rows import TO_ACT, Rows
from .sweep import NO_RESTART, STEP_ARGUMENTS
from .threads import board_for, gathered


@dataclass(eq=False, slots=True)
class Step:
    """The result of a move in each of B games."""

    observation: NDArray[np.float32]  # [B, F], for `seat`
    action_mask: NDArray[np.int8]  # [B, A], for `seat`
    seat: Ints  # [B], the seat that acts next
    rewards: NDArray[np.float32]  # [B, players], of the move just made
    scores: NDArray[np.int32]  # [B, players], before any restart
    terminated: NDArray[np.bool_]  # [B]
    truncated: NDArray[np.bool_]  # [B]
    final_state: States  # the last states of the rows that are terminated or truncated, in order


def empty_step(rows: Rows) -> Step:
    return Step(
        observation=np.empty((rows.count, rows.engine.observation_size), np.float32),
        action_mask=np.empty_like(rows.masks),
        seat=np.empty(rows.count, np.int64),
        rewards=np.empty_like(rows.rewards),
        scores=np.empty_like(rows.scores),
        terminated=np.empty(rows.count, np.bool_),
        truncated=np.empty(rows.count, np.bool_),
        final_state=rows.states[:0],
    )


_arrays = operator.attrgetter(*Step.__slots__[:-1])


def reusable(rows: Rows, out: Any) -> Step:
    """`out`, if compiled code can safely write to all its arrays."""
    try:
        fits = _FITS.run(*_arrays(out), rows.masks, rows.scores, rows.engine.observation_size)
    except (AttributeError, TypeError, ValueError):  # the kernel refuses other types of array
        fits = False
    if not (fits and isinstance(out, Step)):
        raise AstrozooError("out must be a step that this batch returned, with its own arrays.")
    return out


def _fits(
    observation: Any,
    action_mask: Any,
    seat: Any,
    rewards: Any,
    scores: Any,
    terminated: Any,
    truncated: Any,
    true_masks: Any,
    true_scores: Any,
    features: int,
) -> bool:
    count = len(true_masks)
    return (
        observation.shape == (count, features)
        and action_mask.shape == true_masks.shape
        and rewards.shape == scores.shape == true_scores.shape
        and len(seat) == len(terminated) == len(truncated) == count
    )


_FITS = Kernel(
    _fits,
    (*STEP_ARGUMENTS, array_of(np.int8, 2), array_of(np.int32, 2), int),
    "the check of a step",
)


def fill(
    rows: Rows, step: Step, threads: int, actions: Ints, restarts: bool, seat: int = TO_ACT
) -> Step:
    """Play an action in every row, unless there are none, and write the results for a seat."""
    engine = rows.engine
    order = rows.start_order if restarts else NO_RESTART
    board, finals = board_for(threads), np.empty((rows.count, rows.states.itemsize), np.uint8)
    arguments = *rows.arrays, rows.pool, actions, order, seat, *rows.limits, *_arrays(step), finals
    over = engine.sweep.run_trusted(board, rows.count, arguments)
    step.final_state = from_bytes(gathered(board, finals, over), rows.states.dtype)
    rows.after_change(rows.all)
    if engine.checked:
        engine.check(step.final_state)
    return step
