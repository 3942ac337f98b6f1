"""The scripted bot for Merchant Prince: fit out the ship, then give the order that should pay best.

It mixes in two ways, since a fixed strategy can be preyed on: each game gives it a temper, which
sets how eagerly it arms, and each order's value is blurred, so that its zone cannot be foretold.
"""

from .....envs.core import Mask, Stream, habit, rule
from .....envs.merchant_prince import Actions, Phase, View
from .orders import best_order
from .outfitting import best_purchase, worst_card
from .weights import STYLES, Weights

__all__ = ["STYLES", "Weights", "choose"]

_TEMPERS = 3


@rule
def choose(view: View, mask: Mask, weights: Weights, luck: Stream) -> int:
    if mask[Actions.SWAP]:
        return Actions.SWAP
    zeal = 1 + weights.temper * (habit(luck, 0, _TEMPERS) - 1)
    if view.phase[Phase.DISCARDING]:
        return Actions.DISCARD + worst_card(view, weights, zeal)
    card = best_purchase(view, weights, zeal)
    return Actions.BUY + card if card >= 0 else best_order(view, mask, weights, luck)
