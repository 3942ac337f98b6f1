"""The progress reward: the match's score, and the points of the round in play."""

from ..core import rule, table
from .play import score
from .rules.powers import round_score, turn_score
from .state import Phase, State

# The reward, in hundredths, for a unit of the score and for a point in a round, by Mode.
SCORE, POINT = table([30, 10, 5]), table([2, 2, 5])


@rule
def progress(state: State, seat: int) -> float:
    """The score and the round's points. A turn in play counts its roles and what it would score."""
    result, mode = state.players[seat].result, state.options.mode
    points = 0 if state.phase == Phase.OVER else round_score(result)
    if state.phase == Phase.ROLLING and seat == state.current:
        points = state.turn.kept + turn_score(state.turn, state.options)
    return float(SCORE[mode] * score(state, seat) + POINT[mode] * points) / 100
