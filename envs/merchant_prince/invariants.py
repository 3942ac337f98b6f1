"""The invariants of the rules, by their numbers there.

`check_playable` holds those that compiled code relies on. An edited position may break the others.
"""

from ..core import count_bits, require, rule, total
from .components import (
    CATEGORIES,
    COPIES,
    HAND,
    HOMEWORLD,
    MAX_HITS,
    PROFIT_CARDS,
    SEATS,
    SHIP_CARDS,
    VALUES,
    WORLDS,
    ZONES,
    Card,
)
from .rules.bills import has_ended
from .rules.planning import budget, can_draw, phase_of
from .rules.profit import cargo, worth
from .state import WORST_BILL, Order, Phase, State

_ROOM = SEATS * int(max(PROFIT_CARDS))  # in a pile, for the cards of one value


@rule
def check_playable(state: State) -> None:
    require(2 <= state.seats <= SEATS, "there are two to six seats")
    require(state.turn <= state.options.max_turns, "7: a game ends by max_turns")
    require(state.current < state.seats, "the seat to ask is at the table")
    if not state.ended:
        require(phase_of(state, state.current) < Phase.WAITING, "7: the seat to ask can act")
    _check_dock(state)
    for kind in range(VALUES):
        require(
            _profit_cards(state, kind) <= _ROOM, "3: there are at most six decks of profit cards"
        )
    for seat in range(state.seats):
        _check_ship_cards(state, seat)
        _check_public_sizes(state, seat)
        _check_ship(state, seat)
        _check_plan(state, seat)
        require(state.players[seat].report.enemy < state.seats, "6: an enemy is at the table")


@rule
def check(state: State) -> None:
    check_playable(state)
    require(not state.ended or has_ended(state), "a game ends only as MP-34 says")
    for kind in range(VALUES):
        dealt = _profit_decks(state) * PROFIT_CARDS[kind]
        require(_profit_cards(state, kind) == dealt, "3: profit cards are conserved")
    for seat in range(state.seats):
        _check_past(state, seat)
        _check_battle(state, seat)


@rule
def _check_dock(state: State) -> None:
    docked, playing = 0, 0
    for place in range(state.docked):
        docked |= 1 << state.dock[place]
    for seat in range(state.seats):
        ruined_on = state.players[seat].ruined_on
        require(ruined_on < state.turn + state.ended, "ruin comes in a turn that has been played")
        playing |= (not ruined_on or ruined_on == state.turn) << seat
    require(
        docked == playing and count_bits(docked) == state.docked,
        "the dock order holds each of this turn's players once",
    )


@rule
def _profit_decks(state: State) -> int:
    return 1 if state.options.shared_profit_deck else state.seats


@rule
def _profit_cards(state: State, kind: int) -> int:
    cards = 0
    for seat in range(state.seats):
        cards += state.players[seat].pile[kind] + state.players[seat].hold[kind]
    for deck in range(_profit_decks(state)):
        cards += state.profit_decks[deck].cards[kind]
    return cards


@rule
def _check_ship_cards(state: State, seat: int) -> None:
    ship, secrets = state.players[seat].ship, state.secrets[seat]
    for card in range(CATEGORIES):
        loose = secrets.deck[card] + secrets.hand[card] + secrets.discards[card]
        require(loose + secrets.plan.ship[card] == COPIES, "1: a category has four cards")
        require(secrets.plan.ship[card] >= ship[card], "1: installed cards are never lost")
    require(ship[Card.MANEUVER] and ship[Card.CARGO_SPACE], "1: a ship keeps its first two cards")
    hand = total(secrets.hand) - secrets.plan.discarding
    ran_out = hand < HAND and not (secrets.plan.discarding or can_draw(state, seat))
    require(hand == HAND or ran_out, "2: a hand has seven cards while there are any to draw")


@rule
def _check_public_sizes(state: State, seat: int) -> None:
    """`resample` deals by these sizes, so they must describe a legal position by themselves."""
    player, secrets = state.players[seat], state.secrets[seat]
    loose = player.hand_size + player.deck_size + player.discarded
    require(loose + total(player.ship) == SHIP_CARDS, "1: the public sizes add up to a ship deck")
    drawable = player.deck_size + player.discarded * state.options.recycle_discards
    require(player.hand_size == HAND or not drawable, "2: hand_size is 7 while cards can be drawn")
    if not (secrets.plan.swapped or secrets.plan.spent):
        require(
            player.hand_size == total(secrets.hand) and player.deck_size == total(secrets.deck),
            "the public sizes are true until a plan changes them",
        )


@rule
def _check_ship(state: State, seat: int) -> None:
    player = state.players[seat]
    require(cargo(player) <= player.ship[Card.CARGO_SPACE], "4: a hold never exceeds cargo space")
    if player.zone == HOMEWORLD:
        require(not (cargo(player) or player.raider), "4: a ship at home has no cargo and no role")
    require(not (player.ruined_on and player.zone), "a ruined ship has left the zones")


@rule
def _check_past(state: State, seat: int) -> None:
    """What follows from the turns that were played."""
    player, ruin = state.players[seat], state.options.ruin_debt
    require(player.zone <= player.ship[Card.JUMP], "4: a ship's zone never exceeds its jump")
    require(not (player.debt and worth(player.pile)), "5: a player with debt has no cash")
    require((player.debt >= ruin) == (player.ruined_on > 0), "5: ruin_debt means ruin")
    require(player.debt < ruin + WORST_BILL, "5: debt never exceeds ruin_debt + 17")
    require(player.voyages + player.raids < state.turn + state.ended, "a ship jumps once a turn")
    charters = 0 if state.ended or player.ruined_on else 1 + player.ship[Card.NAVIGATOR]
    require(total(state.secrets[seat].charters) == charters, "a player has 1 + navigator charters")


@rule
def _check_plan(state: State, seat: int) -> None:
    player, secrets = state.players[seat], state.secrets[seat]
    plan, idle = secrets.plan, state.ended or player.ruined_on > 0
    for zone in range(ZONES):
        require(secrets.charters[zone] <= WORLDS[zone], "charters come from the planet deck")
    require(not (idle and (plan.swapped or plan.spent or plan.order)), "only players in play plan")
    require(plan.spent == total(plan.ship) - total(player.ship), "each purchase costs 1")
    fee = plan.zone if plan.order == Order.TRADE else 0
    require(fee <= budget(state, seat), "nothing is bought on credit")
    if plan.discarding:
        require(plan.swapped and not (plan.spent or plan.order), "a discard follows its swap")
    if plan.order >= Order.TRADE:
        in_range = 1 <= plan.zone <= plan.ship[Card.JUMP]
        require(in_range and not cargo(player), "a jump needs the range and an empty hold")
    else:
        require(not plan.zone, "only TRADE and RAID name a zone")
        require(plan.order != Order.STAY or not player.raider, "a raider cannot stay")
        require(plan.order != Order.HOME or player.zone, "only a ship that is away comes home")


@rule
def _check_battle(state: State, seat: int) -> None:
    report = state.players[seat].report
    if report.fought:
        other, attacked = state.players[report.enemy].report, report.order == Order.RAID
        require(other.fought and other.enemy == seat, "6: a ship fights at most one battle a turn")
        require(attacked != (other.order == Order.RAID), "6: a battle has one raider")
        require(attacked or report.hits <= MAX_HITS // 2, "6: a defender scores at most 8 hits")
