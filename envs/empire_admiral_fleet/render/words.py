"""Names for the things of the game, shared by the log, the text and the picture."""

from ...core import Words, has, seat_name
from ..components import DICE, EMPIRE_NAMES, SEATS, SYMBOL
from ..state import Turn

UNITS = ("wins", "credits", "points")


def dice_words(turn: Turn, dice: int) -> str:
    """Some dice, as "Hiver 3, Zuul symbol"."""
    return ", ".join(
        f"{EMPIRE_NAMES[die]} {'symbol' if turn.faces[die] == SYMBOL else turn.faces[die]}"
        for die in range(DICE)
        if has(dice, die)
    )


def empires(members: int) -> str:
    return ", ".join(name for die, name in enumerate(EMPIRE_NAMES) if has(members, die))


def seats_words(seats: int) -> str:
    return " and ".join(seat_name(seat) for seat in range(SEATS) if has(seats, seat))


WORDS: Words = {"dice": lambda roll: dice_words(roll, roll.dice), "seats": seats_words}
