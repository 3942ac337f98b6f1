"""The progress reward: credits, and what this round's flight can be expected to add."""

from ..core import count_bits, has, lowest_bit, rule
from .boards import NEIGHBOUR
from .cards import Measure
from .components import ARRIVAL, DIRECTIONS, NONE, PILES, SLOTS
from .connectors import JOINS
from .rules.building import is_building
from .rules.deck import deck
from .rules.payout import last_round, takings
from .rules.ship import most_halves
from .state import Figure, Phase, Ship, State

# The reward for a credit, over the number of the game's last round. With more, the bound on a
# step's reward would forgive a part of what it costs to give up the last flight.
CREDIT = 0.05
# A ship's worth in the first round, near to a regression of the takings of ships of all qualities.
# The first six are for the square root of each figure.
ENGINES, SIMPLE_ENGINES, CREW, ROOM, SPECIAL_ROOM, CHARGES = 1.4, 0.8, 2.6, 1.3, 0.7, 0.4
CANNONS, SHIELDED_SIDE, TILE, EXPOSED, HULL = 1.2, 0.25, 0.35, -0.42, -10
PLACE = 0.9  # for each rival that will launch behind it
SQUARE, TICKS_A_SQUARE = 0.35, 2.5  # a square that is still open, if there is time to fill it
# A learner that discounts would put off a flight, which uses up more worth than it pays. So each
# tick of its clock has a price, and a part of the worth is held back until the launch.
TICK, LAUNCH = -0.07, 6
STAKES = (1.0, 1.6, 2.1)  # by round, the factor on all of these
# What each round that is still to come can be expected to pay. Without it, a new round would pay at
# its start, and such a learner would give up each flight to get there sooner.
ROUND = (9, 17, 25)


@rule
def progress(state: State, seat: int) -> float:
    """Credits, the takings if the flight ended now, the ship's worth, and the later rounds."""
    player, row = state.players[seat], state.round_number - 1
    credit = CREDIT / last_round(state)
    if state.phase == Phase.OVER:
        return credit * player.credits
    worth = _worth(player.ship) + TICK * player.clock
    if is_building(state):
        due = int(ARRIVAL[row, state.seats - 1])
        for slot in range(SLOTS):
            due -= player.aside[slot] != NONE
        if player.number:
            worth += PLACE * (state.seats - player.number) - LAUNCH
        else:
            worth += _room_to_grow(player.ship, state.deadline - player.clock) - LAUNCH
    else:
        arrival, _, sales, losses = takings(state, seat)
        due = arrival + sales - losses
        worth *= player.flying * count_bits(deck(state)) / (PILES * (state.round_number + 1))
    for later in range(state.round_number, last_round(state)):
        due += ROUND[later]
    return credit * (player.credits + due + STAKES[row] * worth)


@rule
def _room_to_grow(ship: Ship, ticks_left: int) -> float:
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
    squares = count_bits(reached)
    in_time = min(max(ticks_left, 0) / (TICKS_A_SQUARE * max(squares, 1)), 1.0)
    return in_time * (SQUARE * squares - EXPOSED * connectors)


@rule
def _worth(ship: Ship) -> float:
    """What a ship can be expected to earn in a whole flight, besides its arrival."""
    special = ship.figures[Figure.SPECIAL_ROOM]
    worth = (
        HULL
        + ENGINES * (most_halves(ship, Measure.ENGINES) / 2) ** 0.5
        + SIMPLE_ENGINES * ship.figures[Figure.ENGINES] ** 0.5
        + CANNONS * most_halves(ship, Measure.CANNONS) / 2
        + CREW * ship.crew**0.5
        + ROOM * (ship.figures[Figure.PLAIN_ROOM] + special) ** 0.5
        + SPECIAL_ROOM * special**0.5
        + CHARGES * ship.charges**0.5
        + TILE * count_bits(ship.filled)
        + EXPOSED * ship.exposed
    )
    for direction in range(DIRECTIONS if ship.charges else 0):
        worth += SHIELDED_SIDE * (ship.figures[Figure.SHIELDS + direction] > 0)
    return float(worth)
