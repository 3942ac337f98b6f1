"""A collection as a learner reads it: decisions, transitions, sequences and splits."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from multiprocessing.reduction import ForkingPickler
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...envs.utils.errors import AstrozooError
from ...envs.utils.files import as_path, naming
from ...envs.utils.machine import memory_size
from ...envs.utils.text import suggestion
from ...envs.utils.validation import Ints, unsigned_seed, whole_number
from .store import Arrays, Store, episodes_of, open_store

_NONE = -1  # in place of a row: what follows a seat's last decision
_NUMBERS_AT_ONCE = 2**22
_MAX_LENGTH = 2**20


class Samples:
    """Arrays with a row for each sample, which torch's `DataLoader` takes as a data set.

    `samples[name]` is a whole array, which is decoded at its first use. `samples[rows]`, for a
    number, a slice, a list or a boolean mask, is a dict of all arrays, and decodes only those rows.
    As with a pandas frame, `len` counts the rows, and a loop gives the names.
    """

    def __init__(
        self, names: list[str], index: Ints, read: Callable[[str, Ints], NDArray[Any]]
    ) -> None:
        self._names, self._index, self._read = names, index, read
        self._whole: Arrays = {}

    def __len__(self) -> int:
        return len(self._index)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self):,} rows of {', '.join(self)}>"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_whole": {}}

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str):
            if np.ndim(chosen := self._index[key]) == self._index.ndim:
                return {name: self._read(name, chosen) for name in self}
            return {name: self._read(name, chosen[None])[0] for name in self}
        if key not in self._names:
            raise KeyError(f"There is no array {key!r}. {suggestion(key, self)}")
        if key not in self._whole:
            self._whole[key] = self._decoded(key)
        return self._whole[key]

    def __getitems__(self, rows: Sequence[int]) -> list[Arrays]:
        """Give a `DataLoader` the samples of a batch, which are decoded together."""
        batch = self[list(rows)]
        return [{name: batch[name][row, ...] for name in self} for row in range(len(rows))]

    def keys(self) -> list[str]:
        """The arrays' names."""
        return list(self._names)

    def values(self) -> list[NDArray[Any]]:
        """The whole arrays."""
        return [self[name] for name in self]

    def items(self) -> list[tuple[str, NDArray[Any]]]:
        """Each name with its whole array."""
        return [(name, self[name]) for name in self]

    def get(self, name: str, default: Any = None) -> Any:
        """A whole array, or `default` if there is none of that name."""
        return self[name] if name in self._names else default

    def _decoded(self, name: str) -> NDArray[Any]:
        """Decode an array: into memory, or into a temporary file if it would take too much."""
        first = self._read(name, self._index[:1])
        if first.nbytes * len(self) <= memory_size() // 4:
            return self._read(name, self._index)
        step = max(_NUMBERS_AT_ONCE // first.size, 1)
        with naming(Path(tempfile.gettempdir())), tempfile.TemporaryFile() as file:
            for start in range(0, len(self), step):
                file.write(self._read(name, self._index[start : start + step]).tobytes())
            file.flush()
            return np.memmap(file, first.dtype, "r", shape=(len(self), *first.shape[1:]))


class Collection(Samples):
    """Decisions, game by game and move by move. Made by `collect` and `load_collection`.

    Its arrays are `observation`, `action_mask`, `action`, `outcome` (the deciding seat's reward
    over the whole game), `reward` (its reward up to its next decision), `last` (it has no next),
    `probabilities` (of each action under the agent's policy; zeros if the agent gives none),
    `game_id`, `seat`, `agent` (its position in `agents`) and `truncated`. A teacher adds
    `teacher_action`, and one that searches adds `teacher_values`.

    Attributes:
        about: What collection.json says: the game, its options, the agents, the seed and versions.
    """

    def __init__(self, store: Store, rows: Ints | None = None) -> None:
        rows = np.arange(store.about["decisions"]) if rows is None else rows
        super().__init__(store.names, rows, store.read)
        self._store, self.about = store, store.about

    def __reduce__(self) -> tuple[Any, ...]:
        return Collection, (self._store, self._index)

    def _decoded(self, name: str) -> NDArray[Any]:
        stored = self._store.arrays.get(name)
        return stored if stored is not None and len(stored) == len(self) else super()._decoded(name)

    def split(self, share: float, seed: int | None = 0) -> tuple["Collection", "Collection"]:
        """Divide the decisions in two parts that share no deal.

        Args:
            share: The fraction of the deals that go to the second part. Each part gets one or more.
            seed: Decides which deals those are. None picks one at random.

        Returns:
            The parts for training and for testing. They read the same files, and copy nothing.
        """
        if isinstance(share, bool) or not isinstance(share, Real) or not 0 < float(share) < 1:
            raise AstrozooError(f"share must be a number between 0 and 1, not {share!r}.")
        of_row = self["game_id"] // (self.about["games"] // self.about["deals"])
        if len(deals := np.unique(of_row)) < 2:
            raise AstrozooError("All these decisions are of one deal, so they cannot be split.")
        count = min(max(round(share * len(deals)), 1), len(deals) - 1)
        chosen = np.random.default_rng(unsigned_seed(seed)).permutation(deals)[:count]
        held = np.isin(of_row, chosen)
        train, test = (Collection(self._store, self._index[rows]) for rows in (~held, held))
        return train, test

    def transitions(self) -> Samples:
        """Pair each decision with the same seat's next, whatever the other seats did between them.

        Returns:
            The same rows, with `next_observation`, `next_action_mask` and `terminated`. After a
            seat's last decision come what it saw at the end and a mask of ones, so that a masked
            maximum stays finite. That row alone has `terminated`, or else `truncated`.
        """
        order, ends = episodes_of(self["game_id"], self["seat"])
        following = np.empty_like(self._index)
        following[order] = np.where(ends, _NONE, np.roll(self._index[order], -1))
        names = [*self, "next_observation", "next_action_mask", "terminated"]
        pairs = np.stack([self._index, following], axis=1)
        return Samples(names, pairs, partial(_read_transitions, self._store))

    def sequences(self, length: int) -> Samples:
        """Cut each seat's decisions in each game into sequences, which do not overlap.

        Args:
            length: The decisions in each. A seat's last sequence is padded with zeros, and its
                masks with ones.

        Returns:
            Each array as [sequences, length, ...], with `valid`, which is False in the padding, and
            `step`, the number of decisions that the seat had made in the game.
        """
        length = whole_number(length, "length", 1, _MAX_LENGTH)
        order, ends = episodes_of(self["game_id"], self["seat"])
        places = np.arange(len(order))
        steps = places - np.maximum.accumulate(places * np.roll(ends, 1))
        sequence = np.cumsum(steps % length == 0) - 1
        index = np.full((sequence[-1] + 1, length, 2), (_NONE, 0))
        index[sequence, steps % length] = np.stack([self._index[order], steps], axis=1)
        return Samples([*self, "valid", "step"], index, partial(_read_sequences, self._store))


def _read_transitions(store: Store, name: str, pairs: Ints) -> NDArray[Any]:
    rows, following = pairs.T
    last = following == _NONE
    if name in ("terminated", "truncated"):
        ended: NDArray[np.bool_] = last & (store.read("truncated", rows) == (name == "truncated"))
        return ended
    if not name.startswith("next_"):
        return store.read(name, rows)
    array = store.read(name.removeprefix("next_"), following)
    array[last] = store.final_observations(rows[last]) if name == "next_observation" else 1
    return array


def _read_sequences(store: Store, name: str, index: Ints) -> NDArray[Any]:
    rows, steps = index[..., 0], index[..., 1]
    valid: NDArray[np.bool_] = rows != _NONE
    if name in ("valid", "step"):
        return valid if name == "valid" else steps.copy()
    array = store.read(name, rows.ravel())
    array[~valid.ravel()] = name == "action_mask"
    return array.reshape(rows.shape + array.shape[1:])


def load_collection(folder: str | Path) -> Collection:
    """Open the `folder` that `collect` wrote, in this release or an earlier one, memory-mapped."""
    return Collection(open_store(as_path(folder, "folder").absolute()))


def _for_worker(store: Store) -> tuple[Any, ...]:
    """Have a `DataLoader`'s worker map the files too, where a pickle would hold a copy of them."""
    if store.folder is None:
        return Store, (store.about, store.arrays)
    return _reopened, (store.folder, store.about)


def _reopened(folder: Path, about: dict[str, Any]) -> Store:
    if (store := open_store(folder)).about != about:
        raise AstrozooError(f"The collection in {folder} has been replaced since it was opened.")
    return store


ForkingPickler.register(Store, _for_worker)
