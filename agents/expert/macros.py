"""Macro-actions: short runs of one seat's actions, such as a whole deal, that are tried as one."""

from ...envs.core import Array, Record, field, rule
from ..search.halving import MAX_CANDIDATES

MAX_MACRO = 8
_ACTIONS = 4096


class Macro(Record):
    """It ends early at an action that is not legal, or when the turn passes to another seat."""

    length: int = field("actions in it", 0, MAX_MACRO)
    actions: Array[int] = field("in order", 0, _ACTIONS, MAX_MACRO)
    is_gamble: bool = field("its result is chance, which a solo decision has to average over")


class Macros(Record):
    """The first is the rollout bot's move. Those past the room that there is are left out."""

    count: int = field("macros so far", 0, MAX_CANDIDATES + 1)
    items: Array[Macro] = field("the last is a spare", shape=MAX_CANDIDATES + 2)


@rule
def add(macros: Macros, action: int) -> Macro:
    """Add a macro that begins with a legal action, and return it."""
    macro = macros.items[macros.count]
    macro.length, macro.actions[0], macro.is_gamble = 1, action, False
    macros.count = min(macros.count + 1, MAX_CANDIDATES + 1)
    return macro


@rule
def extend(macro: Macro, action: int) -> None:
    """Add one more action to a macro."""
    macro.actions[macro.length] = action
    macro.length += 1
