"""The progress reward: credits, and what this round's flight can be expected to add."""

from ..core import count_bits, has, lowest_bit, rule
from .boards import NEIGHBOUR
from .cards import Measure
from .components import ARRIVAL, DIRECTIONS, NONE, PILES, SLOTS
from .connectors import JOINS
from .rules.building import is_building
from .rules.deck import deck
from .rules.payout import takings
from .rules.ship import most_halves
from .state import Figure, Phase, Ship, State

CREDIT = 0.1  # the reward for a credit
# In credits, for the square root of each figure. The proportions are from a regression of a round's
# takings on ships of all qualities.
ENGINES, CANNONS, CREW, ROOM, SPECIAL_ROOM, CHARGES = 1.3, 1.4, 1.6, 0.9, 0.5, 0.2
SHIELDED_SIDE = 0.1
TILE, EXPOSED = 0.4, -0.2  # for each, times the round's number
PLACE = 0.06  # the share that a ship gains for each rival that will launch behind it
SQUARE, LAST_TICKS = 0.15, 20  # a square that is still open counts less in the last ticks
# Credits that are held back until the launch. A flight uses up more of a ship's worth than it pays,
# and a learner that discounts would otherwise put it off for as long as it could.
LAUNCH = 6
TICK = -0.1  # of the player's clock, so that dawdling has a price


@rule
def progress(state: State, seat: int) -> float:
    """Credits, the takings if the flight ended now, and the ship's worth over the cards left."""
    player = state.players[seat]
    if state.phase == Phase.OVER:
        return CREDIT * player.credits
    worth = _worth(player.ship, state.round_number) + TICK * player.clock
    if is_building(state):
        due = int(ARRIVAL[state.round_number - 1, state.seats - 1]) - LAUNCH
        for slot in range(SLOTS):
            due -= player.aside[slot] != NONE
        if player.number:
            worth *= 1 + PLACE * (state.seats - player.number)
        else:
            worth += _room_to_grow(player.ship, state.deadline - player.clock, state.round_number)
    else:
        arrival, _, sales, losses = takings(state, seat)
        due = arrival + sales - losses
        worth *= player.flying * count_bits(deck(state)) / (PILES * (state.round_number + 1))
    return CREDIT * (player.credits + due + worth)


@rule
def _room_to_grow(ship: Ship, ticks_left: int, round_number: int) -> float:
    """The worth of the squares that can still be built on, and of the connectors that face them.

    Without it, the best move for the moment would be to close the ship off.
    """
    reached, waiting, connectors = ship.frontier, ship.frontier, 0
    while waiting:
        square = lowest_bit(waiting)
        waiting &= waiting - 1
        connectors += count_bits(JOINS[ship.surrounds[square]])
        for direction in range(DIRECTIONS):
            beside = NEIGHBOUR[square, direction]
            if beside != NONE and has(ship.free & ~reached, beside):
                reached, waiting = reached | 1 << beside, waiting | 1 << beside
    worth = SQUARE * count_bits(reached) - EXPOSED * connectors
    return round_number * worth * max(0.0, min(ticks_left / LAST_TICKS, 1.0))


@rule
def _worth(ship: Ship, round_number: int) -> float:
    """What a ship can be expected to earn in a whole flight, besides its arrival."""
    special = ship.figures[Figure.SPECIAL_ROOM]
    worth = (
        ENGINES * (most_halves(ship, Measure.ENGINES) / 2) ** 0.5
        + CANNONS * (most_halves(ship, Measure.CANNONS) / 2) ** 0.5
        + CREW * ship.crew**0.5
        + ROOM * (ship.figures[Figure.PLAIN_ROOM] + special) ** 0.5
        + SPECIAL_ROOM * special**0.5
        + CHARGES * ship.charges**0.5
        + round_number * (TILE * count_bits(ship.filled) + EXPOSED * ship.exposed)
    )
    for direction in range(DIRECTIONS if ship.charges else 0):
        worth += SHIELDED_SIDE * (ship.figures[Figure.SHIELDS + direction] > 0)
    return float(worth)
