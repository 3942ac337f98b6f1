"""What a batch returns, and how it is filled, a block of rows at a time."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .compiler import Kernel, array_of
from .contract import Outcome
from .errors import AstrozooError
from .inputs import Ints
from .ledger import Ledger
from .records import States, as_bytes, from_bytes, take
from .rows import TO_ACT, Rows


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


def reusable(rows: Rows, out: Any) -> Step:
    """`out`, if compiled code can safely write to all its arrays."""
    flat = (rows.count,)
    if not (
        isinstance(out, Step)
        and _fits(out.observation, (rows.count, rows.engine.observation_size), "f")
        and _fits(out.action_mask, rows.masks.shape, "b")
        and _fits(out.seat, flat, rows.all.dtype.char)
        and _fits(out.rewards, rows.rewards.shape, "f")
        and _fits(out.scores, rows.scores.shape, rows.scores.dtype.char)
        and _fits(out.terminated, flat, "?")
        and _fits(out.truncated, flat, "?")
    ):
        raise AstrozooError("out must be a step that this batch returned, with its own arrays.")
    return out


def _fits(array: Any, shape: tuple[int, ...], kind: str) -> bool:
    is_like = type(array) is np.ndarray and array.shape == shape and array.dtype.char == kind
    return is_like and bool(array.flags.carray)


def write_results(rows: Rows, step: Step, block: slice) -> tuple[States, Ints]:
    """Hands over the rewards, and returns the states and the rows of the games that are over."""
    step.scores[block], step.rewards[block] = rows.scores[block], rows.rewards[block]
    rows.rewards[block].fill(0)
    over = np.empty(block.stop - block.start, np.int64)
    over = over[: _FLAG.run(rows.ledgers, block.start, step.terminated, step.truncated, over)]
    return take(rows.states, over), over


def _flag(ledgers: Any, first: int, terminated: Any, truncated: Any, over: Any) -> int:
    count = 0
    for row in range(first, first + len(over)):
        outcome = ledgers[row].outcome
        terminated[row], truncated[row] = outcome == Outcome.ENDED, outcome == Outcome.CUT_OFF
        over[count] = row
        count += outcome != Outcome.PLAYING
    return count


_FLAGS = array_of(np.bool_)
_FLAG = Kernel(
    _flag, (array_of(Ledger.dtype), int, _FLAGS, _FLAGS, array_of(np.int64)), "a step's flags"
)


def write_prompts(rows: Rows, step: Step, block: slice, seat: int) -> None:
    """The observations and masks of a seat, or of `TO_ACT`."""
    rows.observe(rows.all[block], seat, step.observation)
    step.action_mask[block] = rows.masks[block]
    step.seat[block] = rows.seats[block] if seat == TO_ACT else seat
    if seat != TO_ACT:
        step.action_mask[block][rows.seats[block] != seat] = 0


def joined(parts: list[States]) -> States:
    """The blocks' final states as one array."""
    if len(parts) == 1:
        return parts[0]
    return from_bytes(np.concatenate([as_bytes(part) for part in parts]), parts[0].dtype)
