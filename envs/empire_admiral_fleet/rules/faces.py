"""The faces of all six dice at once, as the bytes of one number."""

from ...core import as_word, has, multiply_add, rule, set_word, table
from ..components import ALL_DICE, DICE, SYMBOL
from ..state import Turn

THROWS = SYMBOL**DICE
_HALF = DICE // 2
_HALF_THROWS = SYMBOL**_HALF
_ONES = sum(1 << 8 * die for die in range(DICE))
# By set of dice: their bytes.
_BYTES = table(
    [sum(has(dice, die) * 0xFF << 8 * die for die in range(DICE)) for dice in range(ALL_DICE + 1)]
)
# By number of a throw of three dice: their faces.
_FACES = table(
    [
        sum(throw // SYMBOL**die % SYMBOL + 1 << 8 * die for die in range(_HALF))
        for throw in range(_HALF_THROWS)
    ]
)
# Multiplying by this brings the top bits of the six bytes together, from bit `_GATHERED` on.
_GATHER, _GATHERED = sum(1 << 7 * die for die in range(DICE)), 7 * DICE


@rule
def showing(turn: Turn, face: int) -> int:
    """The dice, loose or kept, that show a face."""
    differences, tops = as_word(turn.faces) ^ face * _ONES, 0x80 * _ONES
    return multiply_add((tops - differences) & tops, _GATHER, 0) >> _GATHERED & ALL_DICE


@rule
def pips_on(turn: Turn, dice: int) -> int:
    """The sum of the faces of some dice."""
    return multiply_add(as_word(turn.faces) & _BYTES[dice], _ONES, 0) >> 8 * (DICE - 1) & 0xFF


@rule
def land(turn: Turn, dice: int, throw: int) -> None:
    """Turn some dice to a numbered throw: its digits in base six, the first die's lowest."""
    throw &= 0xFFFF  # tells the compiler that the division is short
    faces = _FACES[throw % _HALF_THROWS] | _FACES[throw // _HALF_THROWS] << 8 * _HALF
    set_word(turn.faces, as_word(turn.faces) & ~_BYTES[dice] | faces & _BYTES[dice])
