"""The actions, numbered as the rules suggest but with targets counted from the actor."""

from ..core import ActionBlocks, block
from .components import COLONY_DICE, EMPIRE_NAMES, SEATS

_ORDINALS = ("first", "second", "third")


def _subset(bits: int) -> str:
    return " and ".join(_ORDINALS[n] for n in range(COLONY_DICE) if bits >> n & 1)


class Actions(ActionBlocks):
    KEEP = block("keep a die for the next open role", *(f"keep {die}" for die in EMPIRE_NAMES))
    ROLL = block("throw all loose dice", "roll")
    STOP = block("end the turn", "stop")
    TARGET = block(
        "name a victim for Liir or Hiver, by seats to the left",
        *(f"target +{offset}" for offset in range(1, SEATS)),
    )
    ROLL_SOME = block(
        "throw one or two colony dice, counted in die order (`colony_reroll=any`)",
        *(f"roll {_subset(bits)}" for bits in range(1, 2**COLONY_DICE - 1)),
    )


BLOCK = Actions.starts()
ACTION_COUNT = len(BLOCK)
