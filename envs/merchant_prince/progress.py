"""The progress reward: a player's net worth."""

from ..core import rule, total
from .components import Card
from .rules.homecoming import markup
from .rules.profit import cargo, wealth, worth
from .state import State

POINT = 0.08  # the reward for a point of wealth
CARD = 1.1  # an installed card, in points, until the end is near
LAST_POINTS, LAST_TURNS = 25, 8


@rule
def progress(state: State, seat: int) -> float:
    """Wealth, and while the game lasts the cargo and the ship. It reads no sealed plan."""
    player = state.players[seat]
    if state.ended or player.ruined_on:
        return POINT * wealth(player)
    richest = 0
    for other in range(state.seats):
        richest = max(richest, wealth(state.players[other]))
    points_left = (state.options.target - richest) / LAST_POINTS
    time_left = min(1.0, points_left, (state.options.max_turns - state.turn) / LAST_TURNS)
    sale = worth(player.hold) + markup(cargo(player), player.zone, player.ship[Card.BROKER])
    return POINT * (wealth(player) + 0.7 * sale + CARD * total(player.ship) * time_left)
