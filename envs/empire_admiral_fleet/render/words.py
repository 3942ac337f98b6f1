"""Names for the things of the game, shared by the log, the text and the picture."""

from typing import Any

from ...core import Words, has
from ...utils.text import seats_words
from ..components import DICE, EMPIRE_NAMES, SYMBOL, Empire
from ..state import Turn

UNITS = ("wins", "credits", "points")
ROLE_FACES = ("a symbol", "a 5", "a 4")
POWERS = (
    "gives you a fourth roll",
    "steals a die from a later player",
    "steals a die from an earlier player",
    "doubles your score",
    "cancels your other symbols, stops thieves",
    "wipes out your score",
)


def dice_words(turn: Turn, dice: int) -> str:
    """Some dice, as "Hiver 3, Zuul symbol"."""
    return ", ".join(
        f"{EMPIRE_NAMES[die]} {'symbol' if turn.faces[die] == SYMBOL else turn.faces[die]}"
        for die in range(DICE)
        if has(dice, die)
    )


def empires(members: int) -> str:
    return ", ".join(name for die, name in enumerate(EMPIRE_NAMES) if has(members, die))


def _why_nothing(stop: Any) -> str:
    if not stop.qualified:
        return ", having failed to qualify"
    return ", wiped out by the Zuul" if has(stop.powers, Empire.ZUUL) else ""


WORDS: Words = {
    "dice": lambda roll: dice_words(roll, roll.dice),
    "seats": seats_words,
    "why": _why_nothing,
}
