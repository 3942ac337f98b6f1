"""Writing a seat's view."""

from ..core import has, rule, seat_after, spread
from .components import COLONY_DICE, DICE, NOBODY, Empire
from .options import Mode
from .rules.powers import is_exposed, round_score, turn_score
from .rules.turn import in_force, loose_dice, roll_limit
from .state import ALL_CREDITS, State
from .view import LEAD, View


@rule
def observe(state: State, seat: int, view: View) -> None:
    view.phase[state.phase] = 1
    _observe_dice(state, view)
    _observe_seats(state, seat, view)
    options = state.options
    view.round_number, view.pot = state.round_number, min(state.pot, 60)
    view.rounds_left = min(options.max_rounds - state.round_number, 10)
    if options.mode == Mode.ROUNDS:
        view.wins_needed = options.target_wins - state.players[seat].total
    view.players, view.mode[options.mode] = state.seats, 1
    view.target_wins, view.max_rounds = options.target_wins, options.max_rounds
    view.start_credits, view.ante = options.start_credits, options.ante
    view.ties, view.colony_reroll = options.ties, options.colony_reroll
    view.forced_keep = options.forced_keep
    spread(view.powers, 0, DICE, options.powers)


@rule
def _observe_dice(state: State, view: View) -> None:
    turn = state.turn
    loose, symbols = loose_dice(turn), in_force(turn, state.options)
    for die in range(DICE):
        view.faces[die, turn.faces[die] - 1] = has(loose, die)
    spread(view.in_force, 0, DICE, symbols)
    view.empire[turn.roles[0]] = turn.kept > 0
    view.kept[turn.kept] = view.rolls[turn.rolls - 1] = 1
    view.rolls_left = max(roll_limit(turn, state.options) - turn.rolls, 0)
    view.bonus, view.turn_score = turn.bonus, turn_score(turn, state.options)


@rule
def _observe_seats(state: State, viewer: int, view: View) -> None:
    for offset in range(state.seats):
        seat = seat_after(state, viewer, offset)
        player, shown = state.players[seat], view.seats[offset]
        result = player.result
        shown.waiting, shown.to_act = result.playing > result.finished, seat == state.current
        shown.total = min(player.total, ALL_CREDITS)
        shown.lead = max(-LEAD, min(player.total - state.players[viewer].total, LEAD))
        if not result.qualified:
            continue
        shown.score, shown.doubled = round_score(result), has(result.powers, Empire.MORRIGI)
        for slot in range(COLONY_DICE):
            shown.loot[slot] = result.colonies[slot] * is_exposed(result)
        if result.claim != NOBODY:
            shown.claim = seat_after(state, result.claim, state.seats - viewer) + 1
        if offset:
            view.to_beat = max(view.to_beat, shown.score)
