"""Pickles of environments and built-in agents that outlive a move or a renaming of the code.

Such a pickle names two functions of `astrozoo.envs` and nothing else of ours. It holds the format's
version, the constructor's arguments and the games in plain containers, and then any attributes that
users and other libraries gave the object. Copies take the ordinary, faster way.
"""

import copy
import pkgutil
from typing import Any, ClassVar, Self, SupportsIndex

from .errors import AstrozooError
from .old_pickles import upgrade

PICKLE_FORMAT = 1
Saved = dict[str, Any]

# Pickles hold the keys. When a class moves or is renamed, change its path and keep its key.
_KINDS = {
    "aec": "astrozoo.envs.adapters.aec:AECGame",
    "parallel": "astrozoo.envs.adapters.parallel:ParallelGame",
    "batch": "astrozoo.envs.engine.batch:Batch",
    "gymnasium": "astrozoo.envs.adapters.gym:SingleSeatEnv",
    "vector": "astrozoo.envs.adapters.gym:VectorGame",
    "sb3": "astrozoo.training.vec_env:GameVecEnv",
    "sb3 self-play": "astrozoo.training.vec_env:SelfPlayVecEnv",
    "compiled agent": "astrozoo.agents.scripted:CompiledAgent",
    "search agent": "astrozoo.agents.search.agent:SearchAgent",
    "expert agent": "astrozoo.agents.expert.agent:ExpertAgent",
    "neural agent": "astrozoo.agents.neural.agent:NeuralAgent",
    "optimal agent": "astrozoo.agents.games.empire_admiral_fleet.optimal:OptimalAgent",
    "function agent": "astrozoo.agents.user.wrappers:FunctionAgent",
    "object agent": "astrozoo.agents.user.wrappers:ObjectAgent",
}
_KIND_AT = {path: kind for kind, path in _KINDS.items()}


class Picklable:
    """A base for the classes above. A subclass's own pickling hooks work as usual."""

    # The attributes that `_restore` sets. All others are pickled as they are.
    _restored: ClassVar[tuple[str, ...]] = ()

    def _save(self) -> Saved:
        """What `_restore` needs, under keys that never change."""
        raise NotImplementedError

    def _restore(self, saved: Saved) -> None:
        """Fill a blank object, by way of its ordinary constructor."""
        raise NotImplementedError

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        cls, state = type(self), self.__getstate__()
        if cls.__reduce__ is not object.__reduce__ or not isinstance(state, dict):
            return super().__reduce_ex__(protocol)
        attributes = {name: value for name, value in state.items() if name not in self._restored}
        blank = _kind_of(cls) or cls, PICKLE_FORMAT
        # The contents come as the state, and not as arguments, since they may refer to the object.
        return unpickle_blank, blank, (self._save(), attributes), None, None, unpickle_state

    def __setstate__(self, state: Any) -> None:
        if isinstance(state, tuple):  # a subclass has slots
            state, slots = state
            for name, value in slots.items():
                setattr(self, name, value)
        kind = next(filter(None, map(_kind_of, type(self).__mro__)))
        if not vars(self) and (upgraded := upgrade(kind, state)):
            self._restore(upgraded[0])
            state = upgraded[1]
        vars(self).update(state)

    def __copy__(self) -> Self:
        return _copied(self, None)  # type: ignore[no-any-return]

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return _copied(self, memo)  # type: ignore[no-any-return]


def _copied(thing: Any, memo: dict[int, Any] | None) -> Any:
    """The copy that Python makes of an object that has no `__reduce_ex__` of its own."""
    return copy._reconstruct(thing, memo, *object.__reduce_ex__(thing, 4))  # type: ignore[attr-defined]


def _kind_of(cls: type) -> str | None:
    return _KIND_AT.get(f"{cls.__module__}:{cls.__qualname__}")


def unpickle_blank(kind: str | type, version: int) -> Any:
    """An empty object of one of our kinds, or of a user's subclass."""
    if version > PICKLE_FORMAT or (isinstance(kind, str) and kind not in _KINDS):
        raise AstrozooError(
            f"This pickle was made by a newer astrozoo: it holds {kind!r} in format {version}, and "
            f"this one reads format {PICKLE_FORMAT}. Upgrade astrozoo."
        )
    return object.__new__(pkgutil.resolve_name(_KINDS[kind]) if isinstance(kind, str) else kind)


def unpickle_state(thing: Any, state: tuple[Saved, Saved]) -> None:
    """Fill an object from `unpickle_blank`."""
    saved, attributes = state
    thing._restore(saved)
    if attributes:
        thing.__setstate__(attributes)


unpickle_blank.__module__ = unpickle_state.__module__ = "astrozoo.envs"
