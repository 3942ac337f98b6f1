"""Random play that builds a ship and flies it. Uniform play would finish at once and give up."""

from .....envs.core import Mask, Stream, below, rule, table, uniform
from .....envs.galaxy_trucker import Actions
from .weights import Weights

_BLOCKS = len(Actions)
_STARTS = table([*Actions, len(Actions.names())])


@rule
def choose_at_random(mask: Mask, weights: Weights, luck: Stream) -> int:
    """A block by its odds, then one of its legal actions uniformly."""
    chosen, skip, total = 0, 0, 0.0
    for block in range(_BLOCKS):
        count = 0
        for action in range(_STARTS[block], _STARTS[block + 1]):
            count += mask[action] != 0
        if count:
            total += max(weights.odds[block], 0.0)
            if total == 0 or uniform(luck) * total < weights.odds[block]:
                chosen, skip = _STARTS[block], below(luck, count)
    while skip or not mask[chosen]:
        skip -= mask[chosen] != 0
        chosen += 1
    return chosen
