"""What the conformance suite needs to know of this game."""

from astrozoo.envs.galaxy_trucker import Phase
from astrozoo.envs.galaxy_trucker.cards import CARD_DATA

# One round on the middle board has aliens, every kind of loss and most kinds of card.
QUICK = {"first_round": 2, "rounds": 1, "timer_ticks": 12}

VARIANTS = [
    {"first_round": 1, "rounds": 2, "timer_ticks": 10, "players": 3},
    {"first_round": 3, "rounds": 1, "board_iiia": True, "players": 2},
    {"first_round": 2, "rounds": 2, "timer_ticks": 1},
]

TALLIES = ("credits", "clock", "position", "lost")

# Fields that only cache what follows from a ship's tiles, and so cannot change alone.
DERIVED = ("surrounds", "frontier")

GOLDEN = {"options": {"players": 2, "rounds": 1}, "seed": 3, "steps": 400}


def scramble(state, seat, rng):
    """Swap cards of one level among the piles that the seat has not seen, and the undealt cards."""
    if state.phase == Phase.OVER:
        return
    unseen = [pile for pile in range(4) if not state.players[seat].peeked >> pile & 1]
    seen = sum(state.piles[pile] for pile in range(4) if pile not in unseen)
    hidden = [card for card in range(60) if not (seen | state.used) >> card & 1]
    for one, other in rng.choice(hidden, (60, 2)).tolist():
        pair, dealt = 1 << one | 1 << other, sum(state.piles)
        stays_dealt = dealt & pair == pair or not state.revealed & pair
        if one != other and CARD_DATA[one]["level"] == CARD_DATA[other]["level"] and stays_dealt:
            for pile in unseen:
                if (state.piles[pile] & pair).bit_count() == 1:
                    state.piles[pile] ^= pair
