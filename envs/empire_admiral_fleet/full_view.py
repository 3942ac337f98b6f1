"""All that a seat can see, beyond the default view."""

from ..core import Array, ViewRecord, field, mark, rule, seat_after
from .components import COLONY_DICE, DICE, ROLES, SEATS, SYMBOL
from .state import ALL_CREDITS, ALL_POINTS, State
from .view import View


class DieView(ViewRecord):
    face: int = field("what it shows, kept or not; 6 is its symbol", 1, SYMBOL)
    role: Array[int] = field("the role that it is kept for, one-hot", shape=ROLES)
    in_force: int = field("its symbol is in force")


class ResultView(ViewRecord):
    playing: int = field("is in this round")
    began: int = field("began this round")
    finished: int = field("has had its turn")
    qualified: int = field("filled all three roles")
    powers: Array[int] = field("the powers that apply to it", shape=DICE)
    colonies: Array[int] = field("each colony die's worth; 0 once stolen", 0, 5, COLONY_DICE)
    gained: int = field("points stolen from others", 0, 10)
    lost: int = field("points stolen by others", 0, 15)
    total: int = field("round wins, credits or solitaire points", 0, ALL_POINTS)


class FullView(View):
    seat: int = field("the viewer's seat", 0, SEATS - 1)
    dice: Array[DieView] = field("by die", shape=DICE)
    results: Array[ResultView] = field("the viewer, then leftwards; zeros if absent", shape=SEATS)
    whole_pot: int = field("credits in the pot", 0, ALL_CREDITS)


@rule
def observe_full(state: State, seat: int, view: FullView) -> None:
    view.seat, view.whole_pot = seat, state.pot
    for die in range(DICE):
        view.dice[die].face, view.dice[die].in_force = state.turn.faces[die], view.in_force[die]
    for role in range(state.turn.kept):
        view.dice[state.turn.roles[role]].role[role] = 1
    for offset in range(state.seats):
        other, shown = seat_after(state, seat, offset), view.results[offset]
        result = state.players[other].result
        shown.playing, shown.began = result.playing, other == state.starter
        shown.finished, shown.qualified = result.finished, result.qualified
        shown.gained, shown.lost = result.gained, result.lost
        shown.total = state.players[other].total
        mark(shown.powers, 0, result.powers)
        for slot in range(COLONY_DICE):
            shown.colonies[slot] = result.colonies[slot]
