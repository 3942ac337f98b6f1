"""What the conformance suite needs to know of this game."""

QUICK = {}
VARIANTS = [{"ties": "all"}]
TALLIES = ("claims", "worth")
GOLDEN = {"options": {"players": 3}, "seed": 0, "steps": 100}


def scramble(state, seat, rng):
    """Give the others new contracts, and seal some of their bids."""
    others = [other for other in range(state.seats) if other != seat]
    probes = len(state.players[seat].spent)
    if state.current != seat and state.rounds < probes:
        state.current = int(rng.choice(others))
    for other in others:
        player = state.players[other]
        player.contract = int(rng.integers(3))
        unspent = [probe + 1 for probe in range(probes) if not player.spent[probe]]
        player.bid = 0 if other == state.current else int(rng.choice([0, *unspent]))
