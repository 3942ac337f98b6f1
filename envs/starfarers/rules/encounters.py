"""The shake, and the one interpreter for all encounter cards (SF-33 to SF-35, SF-53 to SF-58)."""

from ...core import Stream, announce, below, clear, lowest_bit, pick_member, rule, seat_after, total
from ..components import BEADS, BLACK, MAX_OWED_SHIPS, RESOURCES, Upgrade
from ..events import Events
from ..programs import AMOUNT, ENCOUNTERS, FOLLOWING, NO_ENCOUNTER, OP, SUBJECT, WEAR_CARDS, Op
from ..state import Next, Phase, State
from .building import claim_owed_ship
from .flight import offer_jump
from .players import (
    add_fame,
    ask,
    call_next,
    fleet,
    has_won,
    kinds,
    pass_secretly,
    pay,
    receive,
    rivals_with_cards,
    room_for_upgrades,
    steal,
    strength,
)

ALL_ENCOUNTERS = (1 << ENCOUNTERS) - 1
_ENCOUNTER_SPEED = 3
_WIN, _LOSE = 0, 1


@rule
def shake(state: State, seat: int, luck: Stream) -> tuple[int, bool]:
    """The sum of two beads, and whether one is black (SF-34)."""
    one, other = below(luck, state.options.beads), below(luck, state.options.beads - 1)
    first, second = BEADS[one], BEADS[other + (other >= one)]
    announce(Events.SHAKE, seat, first, second)
    return first + second, min(first, second) == BLACK


@rule
def shake_for_speed(state: State) -> int:
    """SF-35."""
    beads, is_black = shake(state, state.active, state.luck.speed[state.active])
    state.turn.base_speed = _ENCOUNTER_SPEED if is_black else beads
    if is_black:
        _draw_card(state)
        return read_on(state)
    return Next.RESUME


@rule
def _draw_card(state: State) -> None:
    luck = state.luck.encounter[state.active]
    state.encounter.card = pick_member(luck, ALL_ENCOUNTERS & ~state.discards)
    announce(Events.ENCOUNTER, state.active)


@rule
def _put_card_away(state: State) -> None:
    """Only now does the table learn which card it was (SF-64)."""
    announce(Events.ENCOUNTER_END, state.active, state.encounter.card + 1)
    state.discards |= (1 << state.encounter.card) & ~WEAR_CARDS
    clear(state.encounter)


@rule
def read_on(state: State) -> int:
    """Run the card's next operation."""
    encounter = state.encounter
    node = int(FOLLOWING[encounter.node, encounter.branch, encounter.card])
    if OP[node] == Op.REDRAW and node != NO_ENCOUNTER:
        _put_card_away(state)
        _draw_card(state)
        node = int(FOLLOWING[NO_ENCOUNTER, 0, encounter.card])
    if node == NO_ENCOUNTER:
        _put_card_away(state)
        return Next.RESUME
    encounter.node, encounter.branch = node, 0
    op = OP[node]
    announce(Events.ENCOUNTER_LINE, state.active, node, op)
    if op <= Op.ASK:
        return ask(state, state.active, Phase.GIFT if op == Op.GIFT else Phase.QUESTION)
    if op <= Op.SHAKE:
        encounter.branch = _compare(state, op, seat_after(state, state.active, SUBJECT[node]))
        return Next.RESUME
    return _apply(state, op, SUBJECT[node], AMOUNT[node])


@rule
def _compare(state: State, op: int, rival: int) -> int:
    """The active player wins ties, and alone counts the Scientists' bonuses (SF-55)."""
    luck, seat = state.luck.contest[state.active], state.active
    if op == Op.SHAKE:
        return min(max(shake(state, seat, luck)[0] - 2, 0), 2)
    upgrade = int(op == Op.FIGHT) * Upgrade.CANNON
    own, theirs = strength(state.players[seat], upgrade), state.players[rival].upgrades[upgrade]
    if op != Op.DRIVES:
        own += shake(state, seat, luck)[0]
        theirs += shake(state, rival, luck)[0]
    result = _WIN if own >= theirs else _LOSE
    announce(Events.CONTEST, seat, rival, result, own, theirs)
    return result


@rule
def _apply(state: State, op: int, subject: int, amount: int) -> int:
    """An effect is carried out as far as possible (SF-54)."""
    seat, player = state.active, state.players[state.active]
    if op == Op.PAY:
        return _ask_for_payment(state, amount)
    if op == Op.TAKE or op == Op.TAKE_OTHER:
        state.owed = amount
        return _ask_to_take(state)
    if op == Op.COLLECT:
        state.waiting = rivals_with_cards(state)
        return _ask_around(state, Phase.COLLECT)
    if op == Op.SCRAP or op == Op.WEAR:
        for each in range(state.seats):
            if state.players[each].upgrades.sum() > amount and (op == Op.WEAR or each == seat):
                state.waiting |= 1 << each
        return _ask_around(state, Phase.SCRAP)
    if op == Op.UPGRADE and room_for_upgrades(player):
        return ask(state, seat, Phase.UPGRADE)
    if op == Op.JUMP and fleet(player):
        return offer_jump(state, lowest_bit(fleet(player)))
    if op == Op.TRADE_SHIP:
        player.owed_ships = min(player.owed_ships + 1, MAX_OWED_SHIPS)
        return Next.ASK if claim_owed_ship(state) else Next.RESUME
    _apply_at_once(state, op, subject, amount)
    return Next.RESUME


@rule
def _apply_at_once(state: State, op: int, subject: int, amount: int) -> None:
    seat, player, encounter = state.active, state.players[state.active], state.encounter
    if op == Op.FAME:
        add_fame(state, seat, amount)
    elif op == Op.GET:
        receive(state, seat, subject, amount)
    elif op == Op.REFUND:
        for resource in range(RESOURCES):
            receive(state, seat, resource, encounter.paid[resource])
    elif op == Op.CONFISCATE:
        for resource in range(RESOURCES):
            pay(state, player, resource, encounter.taken[resource])
    elif op == Op.ROB:
        state.waiting = rivals_with_cards(state)
        while state.waiting:
            steal(state, call_next(state))
    elif op == Op.GROUND:
        state.turn.flown |= fleet(player) & -fleet(player)
    elif op == Op.COUNCIL:
        _honour_cargo_rings(state)
    elif op == Op.RESHUFFLE:
        state.discards = 0


@rule
def _honour_cargo_rings(state: State) -> None:
    most = 1
    for seat in range(state.seats):
        most = max(most, state.players[seat].upgrades[Upgrade.CARGO_RING])
    for offset in range(state.seats):
        seat = seat_after(state, state.active, offset)
        if state.players[seat].upgrades[Upgrade.CARGO_RING] == most and not has_won(state):
            add_fame(state, seat, 1)


@rule
def answers(state: State) -> int:
    """Gifts up to the size of the hand; yes only with the cards that the question asks for."""
    cards = total(state.players[state.active].hand)
    if state.phase == Phase.GIFT:
        return (2 << min(cards, 3)) - 1
    return 0b11 if cards >= AMOUNT[state.encounter.node] else 0b10


@rule
def answer(state: State, branch: int) -> int:
    state.encounter.branch = branch
    if state.phase == Phase.GIFT:
        announce(Events.GIFT, state.active, branch)
        return _ask_for_payment(state, branch)
    announce(Events.ANSWER, state.active, branch)
    return Next.RESUME


@rule
def _ask_for_payment(state: State, cards: int) -> int:
    state.owed = min(cards, total(state.players[state.active].hand))
    return ask(state, state.active, Phase.PAY) if state.owed else Next.RESUME


@rule
def pay_card(state: State, resource: int) -> int:
    pay(state, state.players[state.active], resource, 1)
    state.encounter.paid[resource] += 1
    announce(Events.PAY, state.active, resource)
    return _ask_for_payment(state, state.owed - 1)


@rule
def takeable(state: State) -> int:
    barred = kinds(state.encounter.paid) if OP[state.encounter.node] == Op.TAKE_OTHER else 0
    return kinds(state.bank) & ~barred


@rule
def _ask_to_take(state: State) -> int:
    if state.owed and takeable(state):
        return ask(state, state.active, Phase.TAKE)
    state.owed = 0
    return Next.RESUME


@rule
def take_card(state: State, resource: int) -> int:
    receive(state, state.active, resource, 1)
    state.encounter.taken[resource] += 1
    state.owed -= 1
    return _ask_to_take(state)


@rule
def _ask_around(state: State, phase: int) -> int:
    return ask(state, call_next(state), phase) if state.waiting else Next.RESUME


@rule
def hand_over(state: State, resource: int) -> int:
    pass_secretly(state, state.current, resource)
    return _ask_around(state, Phase.COLLECT)


@rule
def scrap(state: State, upgrade: int) -> int:
    state.players[state.current].upgrades[upgrade] -= 1
    announce(Events.SCRAP, state.current, upgrade)
    return _ask_around(state, Phase.SCRAP)
