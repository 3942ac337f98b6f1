"""The progress reward: credits, and what this round's flight can be expected to add."""

from ..core import count_bits, lowest_bit, rule
from .cards import Measure
from .components import ARRIVAL, DIRECTIONS, NONE, PILES, SLOTS
from .rules.building import free_numbers, is_building
from .rules.deck import deck
from .rules.payout import takings
from .rules.ship import most_halves
from .state import Figure, Phase, Ship, State

CREDIT = 0.1  # the reward for a credit
# In credits, for the square root of each figure. The proportions are from a regression of a round's
# takings on ships of all qualities.
ENGINES, CANNONS, CREW, ROOM, SPECIAL_ROOM, CHARGES = 1.3, 1.4, 1.6, 0.9, 0.5, 0.2
SHIELDED_SIDE = 0.1
TILE, EXPOSED = 0.2, -0.2  # for each, times the round's number
KEEL = 1.7  # about what the start cabin alone would be worth


@rule
def progress(state: State, seat: int) -> float:
    """Credits, the takings if the flight ended now, and the ship's worth over the cards left."""
    player = state.players[seat]
    if state.phase == Phase.OVER:
        return CREDIT * player.credits
    if is_building(state):
        place = player.number - 1 if player.number else lowest_bit(free_numbers(state))
        due, ahead = int(ARRIVAL[state.round_number - 1, place]), 1.0
        for slot in range(SLOTS):
            due -= player.aside[slot] != NONE
    else:
        arrival, _, sales, losses = takings(state, seat)
        due = arrival + sales - losses
        ahead = player.flying * count_bits(deck(state)) / (PILES * (state.round_number + 1))
    return CREDIT * (player.credits + due + ahead * _worth(player.ship, state.round_number))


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
    return float(worth - KEEL)
