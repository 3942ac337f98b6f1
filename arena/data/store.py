"""A collection's format: a manifest, and .npy files that are decoded as their rows are read.

Format 2 keeps a narrow observation as two arrays of bytes: the low byte of each number, and the
high byte of those that can exceed 255. It keeps masks as bits, and no file for an array of zeros.
Format 1 kept each array as it is read.
"""

import json
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...envs.utils.files import reading
from ...envs.utils.validation import Floats, Ints

Arrays = dict[str, NDArray[Any]]

FORMAT, MANIFEST = 2, "collection.json"
_DECODED = ("observation", "action_mask")
_PLAIN = ("action", "outcome", "game_id", "seat", "agent", "truncated")
_FIRST = _DECODED + _PLAIN
_SINCE_0_2 = ("reward", "last", "probabilities")
_TAUGHT = ("teacher_action", "teacher_values")
_ENCODED = (
    *("observation_low", "observation_high", "observation_scale", "action_bits"),
    *("final_low", "final_high"),  # a row for each seat's last decision: what it saw at the end
)
FILES = (MANIFEST, *(f"{name}.npy" for name in (*_FIRST, *_SINCE_0_2, *_TAUGHT, *_ENCODED)))
# Windows cannot replace a file that is mapped, so there a collection up to this size is read in.
_MAPS_FROM = 2**30 if sys.platform == "win32" else 0


def as_bytes(name: str, narrow: NDArray[Any], scale: Floats) -> Arrays:
    """Split narrow observations into the arrays NAME_low and NAME_high."""
    high = narrow.compress(_is_wide(scale), axis=1) >> 8
    return {f"{name}_low": narrow.astype(np.uint8), f"{name}_high": high.astype(np.uint8)}


def _is_wide(scale: Floats) -> NDArray[np.bool_]:
    return scale < 1 / 255.5


@dataclass(frozen=True)
class Store:
    """A collection's manifest and arrays, as they are stored, and the folder that has them."""

    about: dict[str, Any]
    arrays: Arrays
    folder: Path | None = None

    @property
    def names(self) -> list[str]:
        """The arrays that `read` gives."""
        return [*_FIRST, *_SINCE_0_2, *(name for name in _TAUGHT if name in self.arrays)]

    def read(self, name: str, rows: Ints) -> NDArray[Any]:
        """Decode some rows of an array, into memory of their own."""
        if name in self.arrays:
            return np.asarray(self.arrays[name][rows])
        if name == "observation":
            return self._widened(name, rows)
        actions = self.arrays["probabilities"].shape[1]
        return np.unpackbits(self.arrays["action_bits"][rows], axis=1, count=actions).view(np.int8)

    def final_observations(self, rows: Ints) -> NDArray[Any]:
        """What the seats of some last decisions saw at the end. Format 1 did not keep that."""
        if "final_low" not in self.arrays:
            return self.read("observation", rows)
        return self._widened("final", self._lasts.searchsorted(rows))

    @cached_property
    def _lasts(self) -> Ints:
        return np.flatnonzero(self.arrays["last"])

    def _widened(self, name: str, rows: Ints) -> Floats:
        scale = self.arrays["observation_scale"]
        numbers = np.asarray(self.arrays[f"{name}_low"][rows], np.float32)
        numbers[:, _is_wide(scale)] += self.arrays[f"{name}_high"][rows] * np.float32(256)
        numbers *= scale
        return numbers


def episodes_of(game_id: Ints, seat: NDArray[Any]) -> tuple[Ints, NDArray[np.bool_]]:
    """Sort rows into episodes, each one seat's decisions in one game, and mark each one's end."""
    order = np.lexsort((seat, game_id))
    ends = (np.diff(game_id[order], append=-1) != 0) | (np.diff(seat[order], append=-1) != 0)
    return order, ends


def open_store(folder: Path) -> Store:
    """Open a folder of either format. Its arrays are memory-mapped."""
    with reading(folder / MANIFEST):
        about = json.loads((folder / MANIFEST).read_text("utf-8-sig"))
        if about["format"] not in (1, FORMAT):
            raise ValueError(
                f"it has the format {about['format']}, and this astrozoo reads 1 and 2"
            )
        if not 1 <= about["deals"] <= about["games"]:
            raise ValueError("its counts of deals and games do not agree")
        paths = [folder / name for name in FILES]
        mapped = sum(path.stat().st_size for path in paths if path.exists()) >= _MAPS_FROM
        arrays = (_format_1 if about["format"] == 1 else _format_2)(folder, about, mapped)
    return Store(about, arrays, folder)


def _format_2(folder: Path, about: dict[str, Any], mapped: bool) -> Arrays:
    arrays: Arrays = {}
    listed = about["arrays"]
    for name in (*_ENCODED, *_PLAIN, *_SINCE_0_2, *(each for each in _TAUGHT if each in listed)):
        shape = tuple(listed[name]["shape"])
        if listed[name]["zeros"]:
            arrays[name] = np.broadcast_to(np.zeros((), listed[name]["dtype"]), shape)
        else:
            arrays[name] = _load(folder / f"{name}.npy", shape[0], mapped)
    return arrays


def _format_1(folder: Path, about: dict[str, Any], mapped: bool) -> Arrays:
    is_first = about["versions"]["astrozoo"] == "0.1.0"
    names = _FIRST if is_first else _FIRST + _SINCE_0_2
    arrays = {name: _load(folder / f"{name}.npy", about["decisions"], mapped) for name in names}
    if is_first:
        order, ends = episodes_of(arrays["game_id"], arrays["seat"])
        arrays["last"] = ends[order.argsort()]
        arrays["reward"] = np.where(arrays["last"], arrays["outcome"], 0)
        arrays["probabilities"] = np.broadcast_to(np.float32(0), arrays["action_mask"].shape)
    return arrays


def _load(path: Path, rows: int, mapped: bool) -> NDArray[Any]:
    with reading(path):
        array: NDArray[Any] = np.load(path, mmap_mode="r" if mapped else None)
        if len(array) != rows:
            raise ValueError(f"it has {len(array):,} rows, and {MANIFEST} says {rows:,}")
    return array
