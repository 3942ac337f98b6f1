"""Hidden information: the others' cards, charters and plans."""

from ..core import Stream, rule
from .play import next_planner
from .rules.preparation import deal, prepare
from .state import State


@rule
def resample(state: State, seat: int, stream: Stream) -> None:
    """Deal the other seats afresh from public facts alone, which also undoes their plans."""
    for other in range(state.seats):
        if other != seat:
            deal(state.players[other], state.secrets[other], stream)
            prepare(state, other, stream)
    state.current = max(next_planner(state, seat), 0)
