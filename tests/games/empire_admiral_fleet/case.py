"""What the conformance suite needs to know of this game."""

# Options for all conformance games, to keep them short. A variant may override them.
QUICK = {}

# Besides each player count. Every option must show an effect in some variant.
VARIANTS = [
    {"target_wins": 1, "max_rounds": 2, "players": 3},
    {"mode": "pot", "start_credits": 5, "ante": 2, "players": 4},
    {"mode": "pot", "ties": "share", "players": 6},
    {"colony_reroll": "any", "forced_keep": True},
    {"powers": ["hiver", "liir"], "players": 5},
    {"players": 1, "max_rounds": 5},
]

# Fields that only count. An edit to the very top of one's range may be played past it.
TALLIES = ("total", "gained", "lost")

# The scripted bot's game, up to so many decisions, makes golden.txt.
GOLDEN = {"options": {"players": 3, "target_wins": 2}, "seed": 2, "steps": 200}


def scramble(state, seat, rng):
    """Change, on a checked proxy, all that the seat cannot know; the result must pass `check`.

    The suite itself scrambles the seed and the generators, which are this game's only secrets.
    """
