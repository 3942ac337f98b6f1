"""The order of play: which decision is pending, and what each action does."""

from ..core import Mask, Outcome, announce, count_bits, lowest_bit, mark, rule
from .actions import BLOCK, PIECES, Actions
from .cards import LAUNCH
from .components import NONE
from .events import Events
from .rules.adventures import accept_offer, declare_strength, free_planets, land
from .rules.building import (
    allow_reaching,
    allow_welding,
    call_builder,
    end_building,
    is_building,
    reach,
    set_up_round,
    weld,
)
from .rules.flight import begin_script, fly
from .rules.goods import dearest, holds_with_room, squares_that_can_pay, stow, surrender
from .rules.hits import destroy, keep_piece, piece, target
from .rules.launch import line_up, powerable, spend_charge, take_alien, vacant_berths
from .rules.ship import BATTERIES, loaded
from .state import Phase, State

_DECLINE = 1 << Actions.DECLINE


@rule
def reset(state: State) -> None:
    state.round_number = state.options.first_round
    set_up_round(state)


@rule
def flight_choices(state: State) -> tuple[int, int]:
    """The legal actions in flight: a set of those before `SQUARE`, and a set of squares."""
    phase, ship = state.phase, state.players[state.current].ship
    if phase == Phase.FLY_ON:
        return 1 << Actions.FLY_ON | 1 << Actions.GIVE_UP, 0
    if phase == Phase.POWER:
        return _DECLINE | powerable(state) << Actions.POWER, 0
    if phase == Phase.LAND:
        return _DECLINE | free_planets(state) << Actions.LAND, 0
    if phase == Phase.OFFER:
        return _DECLINE | 1 << Actions.ACCEPT, 0
    if phase == Phase.STOW:
        return _DECLINE, holds_with_room(ship, dearest(state.encounter.tray))
    if phase in (Phase.PAY, Phase.DEFEND):
        return _DECLINE if phase == Phase.DEFEND else 0, loaded(ship, BATTERIES)
    if phase in (Phase.PURPLE_ALIEN, Phase.BROWN_ALIEN):
        return _DECLINE, vacant_berths(ship, phase - Phase.PURPLE_ALIEN)
    if phase == Phase.KEEP_PIECE:
        pieces = 0
        for index in range(PIECES):
            pieces |= (piece(ship, ship.filled, index) != 0) << index
        return pieces << Actions.KEEP, 0
    return 0, squares_that_can_pay(state)


@rule
def legal(state: State, seat: int, mask: Mask) -> None:
    if seat != state.current or state.phase == Phase.OVER:
        return
    if state.phase == Phase.REACH:
        allow_reaching(state, state.players[seat], mask)
    elif state.phase == Phase.WELD:
        allow_welding(state.players[seat], mask)
    else:
        actions, squares = flight_choices(state)
        mark(mask, 0, actions)
        mark(mask, Actions.SQUARE, squares)


@rule
def step(state: State, seat: int, action: int) -> None:
    if not is_building(state):
        carry_on(state, _answer(state, action))
        return
    if state.phase == Phase.REACH:
        reach(state, seat, action)
    else:
        weld(state, seat, action)
    if not state.players[seat].committed and not call_builder(state):
        end_building(state)
        line_up(state)
        begin_script(state, LAUNCH)
        carry_on(state, False)


@rule
def carry_on(state: State, pending: bool) -> None:
    """Fly on to a real choice. Forced moves are made, since all that forces them is public."""
    while True:
        if not pending:
            fly(state)
            if is_building(state) or state.phase == Phase.OVER:
                return
        actions, squares = flight_choices(state)
        if count_bits(actions) + count_bits(squares) > 1:
            return
        pending = _answer(
            state, lowest_bit(actions) if actions else Actions.SQUARE + lowest_bit(squares)
        )


@rule
def _answer(state: State, action: int) -> bool:
    """Play an action in flight, and tell whether the same seat has more to decide."""
    seat, kind = state.current, BLOCK[action]
    if kind in (Actions.SQUARE, Actions.DECLINE):
        return _pick(state, action - kind if kind == Actions.SQUARE else NONE)
    if kind == Actions.ACCEPT:
        return accept_offer(state)
    if kind == Actions.POWER:
        announce(Events.POWER, seat, action - kind)
        state.encounter.powered[action - kind] += 1
        state.phase = Phase.PAY
        return True
    if kind == Actions.LAND:
        land(state, action - kind)
    elif kind == Actions.KEEP:
        keep_piece(state, action - kind)
    elif kind == Actions.GIVE_UP:
        state.players[seat].flying = False
        announce(Events.GIVE_UP, seat)
    return False


@rule
def _pick(state: State, square: int) -> bool:
    """Name a square, or decline with NONE. What that means depends on the phase."""
    phase = state.phase
    if phase == Phase.POWER:
        return declare_strength(state)
    if phase == Phase.PAY:
        spend_charge(state, square)
        state.phase = Phase.POWER
        return True
    if phase == Phase.STOW:
        return stow(state, square)
    if phase in (Phase.PURPLE_ALIEN, Phase.BROWN_ALIEN):
        if square != NONE:
            take_alien(state, square)
        state.phase = Phase.BROWN_ALIEN
        return phase == Phase.PURPLE_ALIEN
    if phase in (Phase.LAND, Phase.OFFER):
        announce(Events.PASS, state.current)
        return False
    if phase != Phase.DEFEND:
        return surrender(state, square)
    if square == NONE:
        return destroy(state, target(state))
    spend_charge(state, square)
    announce(Events.DEFEND, state.current)
    return False


@rule
def to_act(state: State) -> int:
    return state.current


@rule
def outcome(state: State) -> int:
    return Outcome.ENDED if state.phase == Phase.OVER else Outcome.PLAYING


@rule
def wins(state: State, seat: int) -> bool:
    """Everyone with the most credits, even if that is none (GT-64)."""
    for other in range(state.seats):
        if state.players[other].credits > state.players[seat].credits:
            return False
    return True


@rule
def score(state: State, seat: int) -> int:
    return state.players[seat].credits
