"""The scripted bot for Galaxy Trucker: it prices each placement, and each offer in flight."""

from .....envs.core import Mask, Stream, rule
from .....envs.galaxy_trucker import Phase, View
from .builder import reach, weld
from .chancer import choose_at_random
from .pilot import fly
from .weights import STYLES, Weights

__all__ = ["STYLES", "Weights", "choose"]


@rule
def choose(view: View, mask: Mask, weights: Weights, luck: Stream) -> int:
    if weights.at_random:
        return choose_at_random(mask, weights, luck)
    if view.phase[Phase.REACH]:
        return reach(view, mask, weights)
    if view.phase[Phase.WELD]:
        return weld(view, mask, weights)
    return fly(view, mask, weights)
