"""Arguments from callers, checked before they reach compiled code."""

import operator
import secrets
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import AstrozooError, IllegalActionError
from .text import find, seat_name

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
MAX_SEED = 2**64
_USUAL_INTEGERS = {int, np.int64}


def as_integer(value: Any) -> int | None:
    """`value` as an int if it is one (NumPy scalars, 0-d arrays and tensors too), else None."""
    if isinstance(value, bool) or "bool" in str(getattr(value, "dtype", "")):
        return None
    try:
        return operator.index(value)
    except TypeError:
        return None


def flag(value: Any, name: str) -> bool:
    """Check that a value is True or False, since "no" would count as true."""
    if not isinstance(value, bool | np.bool_):
        raise AstrozooError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def passed_on(arguments: dict[str, Any], *own: str) -> dict[str, Any]:
    """A function's `arguments`, but for its `own`, as keywords for the one that does its work."""
    return {name: value for name, value in arguments.items() if name not in own}


def read_number(text: str) -> int | float | str:
    """The number that `text` spells, such as 1_000 or 1e6, or else the text."""
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return text


def whole_number(value: Any, name: str, low: int, high: int | None = None) -> int:
    """Check that a value is an integer within bounds. A float such as 1e6 is one too."""
    number = int(value) if isinstance(value, float) and value.is_integer() else as_integer(value)
    if number is None or number < low or (high is not None and number > high):
        bounds = f"of at least {low}" if high is None else f"from {low} to {high}"
        raise AstrozooError(f"{name} must be an integer {bounds}, not {value!r}.")
    return number


def unsigned_seed(seed: Any) -> int:
    """Check a seed from 0 to 2**64, and return it as 64 unsigned bits; random for None."""
    number = secrets.randbits(64) if seed is None else whole_number(seed, "seed", 0, MAX_SEED)
    return number % 2**64


def seed_bits(seed: Any) -> int:
    """Check a seed, and return it as the signed 64 bits that a state stores; random for None."""
    return (unsigned_seed(seed) + 2**63) % 2**64 - 2**63


def env_seeds(seed: Any, rows: int) -> Ints:
    """Give each row a seed: `seed + row`, or its own from a list."""
    if not isinstance(seed, list | tuple | range) and np.ndim(seed) == 0:
        return np.arange(rows, dtype=np.int64) + np.int64(seed_bits(seed))
    if len(seed) != rows:
        raise AstrozooError(f"Give one seed, or one for each of the {rows} rows, not {len(seed)}.")
    if set(map(type, seed)) == {int} and 0 <= min(seed) <= max(seed) < MAX_SEED:
        return np.array(seed, np.uint64).view(np.int64)
    return np.array([seed_bits(each) for each in seed], np.int64)


def seat_number(seat: Any, players: int) -> int:
    """An absolute seat, from its number or its agent name."""
    if isinstance(seat, str):
        names = [seat_name(each) for each in range(players)]
        return names.index(find(seat, names, "agent"))
    return whole_number(seat, "seat", 0, players - 1)


def seat_numbers(seat: Any, players: int, count: int) -> Ints:
    """A seat for each of `count` games, from one seat for all or a list of them."""
    if not isinstance(seat, list | tuple | range) and np.ndim(seat) == 0:
        return np.full(count, seat_number(seat, players), np.int64)
    if len(seat) != count:
        raise AstrozooError(f"Give one seat, or one for each of the {count} rows, not {len(seat)}.")
    if isinstance(seat, np.ndarray) and seat.ndim == 1 and seat.dtype.kind in "iu":
        for extreme in (seat.min(initial=0), seat.max(initial=0)):
            seat_number(int(extreme), players)
        return seat.astype(np.int64)
    return np.array([seat_number(each, players) for each in seat], np.int64)


def one_action(action: Any, size: int) -> int:
    """Check that an action is an integer of the action space."""
    number = operator.index(action) if type(action) in _USUAL_INTEGERS else as_integer(action)
    if number is None or not 0 <= number < size:
        raise IllegalActionError(
            f"An action must be an integer from 0 to {size - 1}, not {action!r}."
        )
    return number


def action_array(actions: Any) -> Ints:
    """Convert actions to a flat array of integers, whose range is still to be checked."""
    if type(actions) is np.ndarray and actions.dtype == np.int64 and actions.flags.carray:
        if actions.ndim == 1:
            return actions
    elif isinstance(actions, list | tuple) and bool in map(type, actions):
        raise IllegalActionError("Actions must be integers, not True or False.")
    try:
        array = np.asarray(actions)
    except (TypeError, ValueError, RuntimeError) as error:
        raise IllegalActionError(f"Actions must be a flat list of integers: {error}") from None
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise IllegalActionError(
            "Actions must be a flat array or list of integers, one a game, "
            f"not {array.dtype} values of shape {array.shape}."
        )
    return np.require(array, np.int64, ["C", "A", "W"])


def env_indices(rows: Any, count: int, name: str) -> Ints:
    """Distinct row numbers, from row numbers, a slice or a boolean mask."""
    if isinstance(rows, slice):
        return np.arange(count, dtype=np.int64)[rows].copy()
    array = np.atleast_1d(np.asarray(rows))
    if array.dtype == np.bool_ and array.shape == (count,):
        return np.flatnonzero(array)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise AstrozooError(
            f"{name} must be row numbers or a boolean mask of length {count}, "
            f"not {array.dtype} values of shape {array.shape}."
        )
    indices = array.astype(np.int64)
    outside = indices[(indices < 0) | (indices >= count)]
    if outside.size:
        raise AstrozooError(f"{name} names row {outside[0]}, but rows run from 0 to {count - 1}.")
    if indices.size and np.bincount(indices).max() > 1:
        raise AstrozooError(f"{name} names row {np.bincount(indices).argmax()} more than once.")
    return indices


def selected(rows: Any, count: int) -> Ints:
    """The row numbers that NumPy's indexing picks. One that is out of range is an `IndexError`."""
    chosen = np.atleast_1d(np.arange(count, dtype=np.int64)[rows])
    if chosen.ndim != 1:
        raise IndexError(f"Rows must be picked by a flat list, not one of shape {chosen.shape}.")
    return np.ascontiguousarray(chosen)
