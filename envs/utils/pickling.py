"""Pickles of environments and built-in agents that outlive a change to their attributes.

Such a pickle names the object's class, two functions of `astrozoo.envs` and nothing else of ours.
It holds the format's version, the constructor's arguments and the games in plain containers, and
then any attributes that users and other libraries gave the object. Copies take a faster way.
"""

import copy
from typing import Any, ClassVar, Self, SupportsIndex

from .errors import AstrozooError
from .old_pickles import class_of, upgrade

PICKLE_FORMAT = 1
Saved = dict[str, Any]


class Picklable:
    """A base for envs and built-in agents. A subclass's own pickling hooks work as usual."""

    # The attributes that `_restore` sets. All others are pickled as they are.
    _restored: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if cls.__reduce__ is not object.__reduce__:  # then `copy` is to go by that
            for hook in ("__copy__", "__deepcopy__"):
                if getattr(cls, hook) is getattr(Picklable, hook):
                    setattr(cls, hook, None)

    def _save(self) -> Saved:
        """Return what `_restore` needs, under keys that never change. Here, the attributes."""
        return {name: getattr(self, name) for name in self._restored}

    def _restore(self, saved: Saved) -> None:
        """Fill a blank object, by way of its ordinary constructor if that works anything out."""
        vars(self).update(saved)

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        cls, state = type(self), self.__getstate__()
        if cls.__reduce__ is not object.__reduce__ or not isinstance(state, dict):
            return super().__reduce_ex__(protocol)
        attributes = {name: value for name, value in state.items() if name not in self._restored}
        blank = cls, PICKLE_FORMAT
        # The contents come as the state, and not as arguments, since they may refer to the object.
        return unpickle_blank, blank, (self._save(), attributes), None, None, unpickle_state

    def __setstate__(self, state: Any) -> None:
        if isinstance(state, tuple):  # a subclass has slots
            state, slots = state
            for name, value in slots.items():
                setattr(self, name, value)
        if not vars(self) and (upgraded := upgrade(type(self), state)):
            self._restore(upgraded[0])
            state = upgraded[1]
        vars(self).update(state)

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        twin.__setstate__(self.__getstate__())
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = object.__new__(type(self))
        twin.__setstate__(copy.deepcopy(self.__getstate__(), memo))
        return twin


def unpickle_blank(cls: type | str, version: int) -> Any:
    """Make an empty object of a class, which the pickles of release 0.2.0 give by a key."""
    if version > PICKLE_FORMAT:
        raise AstrozooError(
            f"This pickle was made by a newer astrozoo: it has format {version}, and this one "
            f"reads format {PICKLE_FORMAT}. Upgrade astrozoo."
        )
    return object.__new__(class_of(cls) if isinstance(cls, str) else cls)


def unpickle_state(thing: Any, state: tuple[Saved, Saved]) -> None:
    """Fill an object from `unpickle_blank`."""
    saved, attributes = state
    thing._restore(saved)
    if attributes:
        thing.__setstate__(attributes)


unpickle_blank.__module__ = unpickle_state.__module__ = "astrozoo.envs"
