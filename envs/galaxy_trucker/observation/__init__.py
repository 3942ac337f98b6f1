"""Writing a seat's view."""

from ...core import count_bits, mark, rule
from ..building import is_building
from ..cards import ADVENTURE_CARDS, ADVENTURES, CARDS, LEVELS
from ..components import COLOURS
from ..deck import deck, foreseen
from ..payout import last_round
from ..secrets import unseen_cards
from ..state import Phase, State
from ..view import FORECAST, View
from .card import observe_card
from .seats import observe_own, observe_seats
from .yard import observe_ship, observe_yard

_PRECISION = 1024


@rule
def observe(state: State, seat: int, view: View) -> None:
    view.phase[state.phase] = view.board[state.board] = 1
    supports = observe_ship(state.players[seat].ship, view)
    observe_own(state, state.players[seat], supports, view.own)
    observe_seats(state, seat, view)
    if state.phase != Phase.OVER:
        _observe_deck(state, seat, view)
    if is_building(state):
        observe_yard(state, state.players[seat], view)
    elif state.phase != Phase.OVER and state.encounter.script < CARDS:
        observe_card(state, state.players[seat].ship, view)
    for colour in range(COLOURS):
        view.bank[colour] = state.bank[colour]
    options = state.options
    view.round_number, view.rounds_left = state.round_number, last_round(state) - state.round_number
    view.players, view.rounds, view.first_round = state.seats, options.rounds, options.first_round
    view.board_iiia, view.timer_ticks = options.board_iiia, options.timer_ticks


@rule
def _observe_deck(state: State, seat: int, view: View) -> None:
    view.cards_left = count_bits(deck(state))
    known = foreseen(state, seat)
    mark(view.foreseen, 0, known)
    for adventure in range(ADVENTURES):
        view.forecast[adventure] = 10 * count_bits(known & ADVENTURE_CARDS[adventure])
    for level in range(min(LEVELS, state.round_number)):
        candidates, count = unseen_cards(state, seat, level)
        chance = 10 * _PRECISION * count // max(count_bits(candidates), 1)
        for adventure in range(ADVENTURES):
            tenths = chance * count_bits(candidates & ADVENTURE_CARDS[adventure])
            tenths = (tenths + _PRECISION // 2) // _PRECISION
            view.forecast[adventure] = min(view.forecast[adventure] + tenths, FORECAST)
