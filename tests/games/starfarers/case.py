"""What the conformance suite needs to know of this game."""

from astrozoo.envs.starfarers import board
from astrozoo.envs.starfarers.programs import CARDS_AT

QUICK = {"max_turns": 48}

VARIANTS = [
    {"setup": "experienced", "fast": True, "max_offers": 1},
    {"setup": "experienced", "players": 3, "beads": 5, "max_trade_cards": 1},
    {"target_points": 7, "max_trade_cards": 2},
    {"max_offers": 0, "max_turns": 120},
]

TALLIES = ("income", "paid")

GOLDEN = {"options": {"players": 3, "setup": "experienced"}, "seed": 1, "steps": 300}


def scramble(state, seat, rng):
    """Swap pairs of cards and of chits that the seat cannot see, and change the encounter."""
    _swap_cards(state, seat, rng)
    _swap_chits(state, seat, rng)
    if state.encounter.node:
        alike = CARDS_AT[state.encounter.node] & ~state.discards
        state.encounter.card = int(rng.choice([card for card in range(32) if alike >> card & 1]))


def _swap_cards(state, seat, rng):
    rivals = [state.players[other] for other in range(state.seats) if other != seat]
    piles = [(rival.hand, rival.known, [20] * 5) for rival in rivals]
    piles.append((state.supply, [0] * 5, state.shuffled))
    for _ in range(40):
        (one, one_least, one_most), (other, other_least, other_most) = (
            piles[index] for index in rng.choice(len(piles), 2, replace=False)
        )
        out, back = rng.choice(5, 2, replace=False)
        can_leave = one[out] > one_least[out] and other[back] > other_least[back]
        if can_leave and one[back] < one_most[back] and other[out] < other_most[out]:
            one[out], other[out] = one[out] - 1, other[out] + 1
            one[back], other[back] = one[back] + 1, other[back] - 1


def _swap_chits(state, seat, rng):
    def survives(face, planet):
        name, system = board.FACE_NAMES[face], board.PLANET_SYSTEM[planet]
        tried = {"P": state.withstood_cannons[system], "I": state.withstood_rings[system]}
        return name[0] not in tried or int(name[1]) > tried[name[0]]

    visible = state.face_up | state.players[seat].seen
    for group in (board.Group.A, board.Group.B, board.Group.C):
        hidden = [p for p in range(33) if board.PLANET_GROUP[p] == group and not visible >> p & 1]
        for _ in range(8 * (len(hidden) > 1)):
            one, other = rng.choice(hidden, 2, replace=False)
            if survives(state.chits[one], other) and survives(state.chits[other], one):
                state.chits[one], state.chits[other] = state.chits[other], state.chits[one]
