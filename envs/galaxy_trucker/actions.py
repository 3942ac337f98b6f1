"""The actions. Those of the flight come first, so that all but `SQUARE` fit one small bit set."""

from ..core import ActionBlocks, block
from .boards import SQUARE_NAMES
from .cards import PLANETS
from .components import DIRECTION_NAMES, OPEN_PILES, SEATS, SLOTS, WAREHOUSE, tile_name

PIECES = 4
DOUBLE_NAMES = ("double engine", "front double cannon", "side double cannon")


def _numbered(words: str, count: int) -> list[str]:
    return [f"{words} {number + 1}" for number in range(count)]


class Actions(ActionBlocks):
    FLY_ON = block("face the next card", "fly on")
    GIVE_UP = block("leave the flight", "give up")
    ACCEPT = block("take an abandoned ship or station, or an enemy's reward", "accept")
    DECLINE = block("refuse, stop powering, discard the good, or take the hit", "decline")
    POWER = block("power one more double", *(f"power {name}" for name in DOUBLE_NAMES))
    LAND = block(
        "land on a planet, in the order of `planets`", *_numbered("land on planet", PLANETS)
    )
    KEEP = block("keep a piece, in the order of `pieces`", *_numbered("keep piece", PIECES))
    SQUARE = block(
        "pick the cabin, battery or hold on a square", *(f"pick {name}" for name in SQUARE_NAMES)
    )
    DRAW = block("draw a face-down tile (1 tick)", "draw")
    PICK_ASIDE = block("pick up a tile set aside, to place it", *_numbered("pick up slot", SLOTS))
    PEEK = block("inspect a pile (1 tick a card)", *_numbered("peek at pile", OPEN_PILES))
    FINISH = block("stop building and take a number tile", *_numbered("finish as number", SEATS))
    RETURN = block("put the held tile face up (1 tick)", "return tile")
    SET_ASIDE = block("put the held tile in a slot (1 tick)", "set aside")
    TAKE = block(
        "take a face-up tile, in the order of `pool` (2 ticks)",
        *(f"take {tile_name(tile)}" for tile in range(WAREHOUSE)),
    )
    PLACE = block(
        "place the held tile (1 tick): four rotations for each square",
        *(f"place at {name} facing {way}" for name in SQUARE_NAMES for way in DIRECTION_NAMES),
    )


BLOCK = Actions.starts()
