"""The progress reward: a player's net worth."""

from ..core import rule, total
from .components import Card
from .rules.homecoming import markup
from .rules.profit import cargo, wealth, worth
from .state import State

POINT = 0.04  # the reward for a point of wealth. With more, a learner grows rich and loses the race
# In points: an installed card, and each point that the cargo would sell for.
CARD, CARGO = 0.5, 0.7


@rule
def progress(state: State, seat: int) -> float:
    """Wealth, and while the game lasts the cargo and the ship. It reads no sealed plan."""
    player = state.players[seat]
    if state.ended or player.ruined_on:
        return POINT * wealth(player)
    sale = worth(player.hold) + markup(cargo(player), player.zone, player.ship[Card.BROKER])
    return POINT * (wealth(player) + CARGO * sale + CARD * total(player.ship))
