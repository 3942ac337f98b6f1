"""The turn (MP-11). Seats may plan in any interleaving; the last order sets the rest going."""

from ..core import Mask, Outcome, announce, clear, rule, seat_after
from .actions import BLOCK, Actions
from .components import NOBODY
from .events import Events
from .rules.battles import raid
from .rules.bills import has_ended, settle
from .rules.departure import depart
from .rules.homecoming import come_home
from .rules.planning import (
    budget,
    buy,
    discard,
    may_swap,
    offer_cards,
    offer_orders,
    phase_of,
    seal,
    swap,
)
from .rules.preparation import begin_turn, prepare, set_up
from .rules.profit import wealth
from .rules.trade import trade
from .state import Phase, State


@rule
def reset(state: State) -> None:
    set_up(state)
    begin_turn(state)


@rule
def legal(state: State, seat: int, mask: Mask) -> None:
    phase = phase_of(state, seat)
    if phase == Phase.DISCARDING:
        offer_cards(state, seat, Actions.DISCARD, mask)
    elif phase == Phase.PLANNING:
        offer_orders(state, seat, mask)
        mask[Actions.SWAP] = may_swap(state, seat)
        if budget(state, seat) > 0:
            offer_cards(state, seat, Actions.BUY, mask)


@rule
def step(state: State, seat: int, action: int) -> None:
    """Even a lone legal action is asked for, so every seat acts in every turn that it plays."""
    kind = BLOCK[action]
    if kind == Actions.BUY:
        buy(state, seat, action - kind)
    elif kind == Actions.DISCARD:
        discard(state, seat, action - kind)
    elif kind == Actions.SWAP:
        swap(state, seat)
    else:
        seal(state, seat, action)
        planner = next_planner(state, state.current)
        if planner == NOBODY:
            _resolve(state)
            planner = next_planner(state, 0)
        state.current = max(planner, 0)


@rule
def next_planner(state: State, first: int) -> int:
    """Going round the table from a seat, the first that has a plan to finish."""
    for offset in range(state.seats):
        seat = seat_after(state, first, offset)
        if phase_of(state, seat) < Phase.WAITING:
            return seat
    return NOBODY


@rule
def _resolve(state: State) -> None:
    """Steps 3 to 8, and step 1 of the next turn."""
    for seat in range(state.seats):
        clear(state.players[seat].report)
    for place in range(state.docked):
        depart(state, state.dock[place])
    for place in range(state.docked):
        trade(state, state.dock[place])
    for place in range(state.docked):
        raid(state, state.dock[place])
    come_home(state)
    for place in range(state.docked):
        settle(state, state.dock[place])
    state.ended = has_ended(state)
    if state.ended:
        announce(Events.END, NOBODY, winners(state))
        for seat in range(state.seats):
            prepare(state, seat, state.luck.charters[seat])
    else:
        begin_turn(state)


@rule
def to_act(state: State) -> int:
    return state.current


@rule
def outcome(state: State) -> int:
    return Outcome.ENDED if state.ended else Outcome.PLAYING


@rule
def score(state: State, seat: int) -> int:
    """Wealth as everyone knows it: a plan costs nothing until it is revealed."""
    return wealth(state.players[seat])


@rule
def wins(state: State, seat: int) -> bool:
    """The richest who are not ruined, or else all who were ruined last (MP-35)."""
    player = state.players[seat]
    for other in range(state.seats):
        rival = state.players[other]
        if not rival.ruined_on and (player.ruined_on or wealth(rival) > wealth(player)):
            return False
    return not player.ruined_on or player.ruined_on == state.turn


@rule
def winners(state: State) -> int:
    """The set of seats that win."""
    seats = 0
    for seat in range(state.seats):
        seats |= wins(state, seat) << seat
    return seats
