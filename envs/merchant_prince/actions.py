"""The actions, numbered as the rules suggest."""

from ..core import ActionBlocks, block
from .components import CARD_NAMES, ZONES

_ZONES = range(1, ZONES + 1)


class Actions(ActionBlocks):
    STAY = block("order: remain, trade locally and, as a trader, load more cargo", "stay")
    HOME = block("order: return and sell the hold", "home")
    TRADE = block(
        "order: pay the fee and go to a zone as a trader", *(f"trade {k}" for k in _ZONES)
    )
    RAID = block("order: go to a zone as a raider", *(f"raid {k}" for k in _ZONES))
    SWAP = block("draw a ship card, as the first action of a plan", "swap")
    DISCARD = block("end a swap", *(f"discard {card}" for card in CARD_NAMES))
    BUY = block("install a card from hand for 1 point", *(f"buy {card}" for card in CARD_NAMES))
    WAIT = block(
        "do nothing; only in the Parallel form, for a seat that is sealed or ruined", "wait"
    )


BLOCK = Actions.starts()
