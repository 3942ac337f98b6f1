"""What the environment knows about a game besides its state."""

from .contract import MAX_SEATS, Outcome
from .records import INT64_MAX, INT64_MIN, Array, Record, field

NOBODY = -1


class Ledger(Record):
    """Lies outside the state, since a count of decisions would betray a sealed plan."""

    deal: int = field("a hash of seed and episode, to key bots' generators", INT64_MIN, INT64_MAX)
    starts: int = field("games that this row has begun", 0, INT64_MAX)
    steps: int = field("decisions in this game", 0, 2**31 - 1)
    moves: Array[int] = field("decisions in this game, by seat", 0, 2**31 - 1, MAX_SEATS)
    seat: int = field("the seat to act", 0, MAX_SEATS - 1)
    outcome: int = field("an Outcome, counting forfeits and max_steps", 0, max(Outcome))
    offender: int = field("the seat that forfeited", NOBODY, MAX_SEATS - 1)
    winners: int = field("a bit for each seat that won", 0, 2**MAX_SEATS - 1)
