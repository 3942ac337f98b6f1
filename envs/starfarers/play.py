"""The order of play, and what each action does (SF-14, SF-62, SF-63)."""

from ..core import (
    Mask,
    Outcome,
    announce,
    clear,
    mark,
    rule,
    seat_after,
)
from .actions import BLOCK, Actions
from .board import NONE
from .components import NOBODY
from .events import Events
from .programs import NO_ENCOUNTER
from .rules import building, encounters, flight, friendship, production, setup, trade
from .rules.choices import forced_action, simple_choice, unflown
from .rules.players import as_offsets, ask, fleet, has_won, points, receive, steal
from .state import Next, Phase, State


@rule
def reset(state: State) -> None:
    run_on(state, setup.set_up(state))


@rule
def step(state: State, seat: int, action: int) -> None:
    run_on(state, _play(state, action))


@rule
def run_on(state: State, todo: int) -> None:
    """Play chance and publicly forced moves up to the next decision, watching for a win."""
    while state.phase != Phase.OVER:
        if has_won(state):
            state.winner, state.phase = state.active, Phase.OVER
            announce(Events.WIN, state.active, points(state, state.active))
        elif todo != Next.ASK:
            todo = _carry_on(state, todo)
        else:
            action = forced_action(state)
            if action == NONE:
                return
            todo = _play(state, action)


@rule
def _carry_on(state: State, todo: int) -> int:
    if todo == Next.TURN:
        return production.roll_dice(state)
    if todo == Next.TRIBUTE:
        return production.demand_tribute(state)
    if todo == Next.EARTH:
        production.help_from_earth(state)
        return Next.RESUME
    if todo == Next.SHAKE:
        has_ship = fleet(state.players[state.active])
        return encounters.shake_for_speed(state) if has_ship else _pass_turn(state)
    if state.placements:
        return setup.finish_placement(state)
    if state.encounter.node != NO_ENCOUNTER:
        return encounters.read_on(state)
    if state.turn.base_speed:
        return ask(state, state.active, Phase.NEXT_SHIP) if unflown(state) else _pass_turn(state)
    return Next.ASK if building.claim_owed_ship(state) else ask(state, state.active, Phase.MAIN)


@rule
def _pass_turn(state: State) -> int:
    state.turns += 1
    clear(state.turn)
    if state.turns == state.options.max_turns:
        announce(Events.CUT_OFF, NOBODY, state.turns)
        state.phase = Phase.OVER
    else:
        state.active = state.current = seat_after(state, state.active, 1)
    return Next.TURN


@rule
def _play(state: State, action: int) -> int:
    kind = BLOCK[action]
    index = action - kind
    if state.phase == Phase.PLACE:
        return setup.place(state, index, kind == Actions.SPACEPORT)
    if kind <= Actions.END:
        return _play_building(state, kind, index)
    if kind <= Actions.CONFIRM:
        return _play_talks(state, kind, index)
    if kind <= Actions.ANSWER:
        return _play_cards(state, kind, index)
    return _play_flight(state, kind, index)


@rule
def _play_building(state: State, kind: int, index: int) -> int:
    if kind == Actions.END:
        return Next.SHAKE
    if kind == Actions.BANK:
        trade.trade_with_bank(state, index)
        return Next.RESUME
    if kind == Actions.UPGRADE:
        return building.add_upgrade(state, index)
    if kind == Actions.SHIP:
        return building.build_ship(state, index)
    if kind == Actions.LAUNCH:
        return building.launch(state, index)
    if kind == Actions.SPACEPORT:
        return building.build_spaceport(state, index)
    if kind == Actions.SCRAP:
        return encounters.scrap(state, index)
    if kind == Actions.BUY_FAME:
        return friendship.buy_fame(state)
    return friendship.take_aid(state, seat_after(state, state.active, index + 1))


@rule
def _play_talks(state: State, kind: int, index: int) -> int:
    if kind == Actions.OFFER:
        return trade.offer_card(state, index)
    if kind == Actions.REQUEST:
        return trade.request_card(state, index)
    if kind == Actions.PROPOSE:
        return trade.propose(state)
    if kind == Actions.CONFIRM:
        return trade.confirm(state, seat_after(state, state.active, index + 1))
    if state.phase == Phase.REPLY:
        return trade.reply(state, kind == Actions.ACCEPT)
    return trade.break_off(state) if state.phase == Phase.CLOSE else flight.decline_jump(state)


@rule
def _play_cards(state: State, kind: int, index: int) -> int:
    phase = state.phase
    if kind == Actions.ROB:
        steal(state, seat_after(state, state.active, index + 1))
        return Next.EARTH
    if phase == Phase.RELIEF:
        receive(state, state.current, index, 1)
        return Next.EARTH
    if phase == Phase.DISCARD:
        return production.discard(state, index)
    if phase == Phase.PAY:
        return encounters.pay_card(state, index)
    if phase == Phase.COLLECT:
        return encounters.hand_over(state, index)
    if phase == Phase.TAKE:
        return encounters.take_card(state, index)
    return encounters.answer(state, index)


@rule
def _play_flight(state: State, kind: int, index: int) -> int:
    if kind == Actions.TO_SITE or kind == Actions.TO_BASE:
        goal = kind + index - Actions.TO_SITE
        is_jump = state.phase == Phase.JUMP
        return flight.aim_jump(state, goal) if is_jump else flight.head_for(state, goal)
    if kind == Actions.STEP:
        return flight.fly_step(state, index)
    if kind == Actions.FLY:
        return flight.begin_flight(state, index)
    if kind == Actions.LAND:
        return flight.land(state)
    if kind == Actions.BEFRIEND:
        return friendship.befriend(state, index)
    return flight.end_flight(state, kind == Actions.FOUND)


@rule
def to_act(state: State) -> int:
    return state.current


@rule
def outcome(state: State) -> int:
    if state.phase != Phase.OVER:
        return Outcome.PLAYING
    return Outcome.CUT_OFF if state.winner == NOBODY else Outcome.ENDED


@rule
def wins(state: State, seat: int) -> bool:
    return seat == state.winner


@rule
def score(state: State, seat: int) -> int:
    return points(state, seat)


@rule
def legal(state: State, seat: int, mask: Mask) -> None:
    phase = state.phase
    if seat != state.current:
        return
    if phase == Phase.MAIN:
        trade.allow_trade(state, mask)
        building.allow_building(state, mask)
        mask[Actions.BUY_FAME], mask[Actions.END] = friendship.can_buy_fame(state), 1
        if not state.turn.aided:
            mark(mask, Actions.AID, as_offsets(state, friendship.aid_givers(state)))
    elif phase == Phase.FLY:
        flight.allow_flying(state, mask)
    elif phase == Phase.OFFER or phase == Phase.COUNTER:
        trade.allow_drafting(state, mask)
    elif phase == Phase.REPLY:
        trade.allow_replies(state, mask)
    elif phase == Phase.CLOSE:
        trade.allow_closing(state, mask)
    elif phase == Phase.JUMP or phase == Phase.AIM:
        flight.allow_jumping(state, mask)
    elif phase == Phase.PLACE:
        colonies, spaceports = setup.starting_sites(state)
        mark(mask, Actions.COLONY, colonies)
        mark(mask, Actions.SPACEPORT, spaceports)
    else:
        first, members = simple_choice(state)
        mark(mask, first, members)
