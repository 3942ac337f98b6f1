"""What a seat sees: its own secrets, and every player as they stood before planning."""

from ..core import Array, ViewRecord, field
from .components import (
    CATEGORIES,
    COPIES,
    HAND,
    MAX_HITS,
    PROFIT_CARDS,
    SEATS,
    SHIP_CARDS,
    VALUES,
    ZONES,
)
from .options import MAX_RUIN_DEBT, MAX_TARGET, MAX_TURNS
from .rules.homecoming import markup
from .state import Order, Phase

_PHASES, _ORDERS = len(Phase), len(Order)
ONES = int(PROFIT_CARDS[0])
_BEST_HOLD = COPIES * VALUES
_BEST_SALE = _BEST_HOLD + markup(COPIES, ZONES, COPIES)
_RETURN_FIRE = MAX_HITS // 2
# Figures are clamped at these bounds, past which more makes little difference.
FEW, MANY = 8, 20


class CardView(ViewRecord):
    hand: int = field("copies in the viewer's hand", 0, COPIES)
    deck: int = field("copies in the viewer's ship deck", 0, COPIES)
    rivals: int = field("the most that a rival in play has installed", 0, COPIES)


class ZoneView(ViewRecord):
    income: int = field("what the viewer's charters pay on TRADE here", 0, 9)
    prey: int = field("the worth of the richest rival hold here", 0, _BEST_HOLD)
    sellers: int = field("rivals here with cargo and at least the viewer's brokers, up to 2", 0, 2)
    threat: int = field("the most hits from a rival able to raid here now", 0, MAX_HITS)


class SeatView(ViewRecord):
    playing: int = field("is at the table and not ruined")
    ship: Array[int] = field("installed cards before planning", 0, COPIES, CATEGORIES)
    zone: Array[int] = field("home, then zones 1 to 3, one-hot", shape=ZONES + 1)
    raider: int = field("is there as a raider")
    cash: int = field("the pile's worth, up to 90", 0, MAX_TARGET)
    debt: int = field("points owed, up to 20", 0, MANY)
    leeway: int = field("the repairs that would ruin it, up to 20", 0, MANY)
    cargo: int = field("cards in the hold", 0, COPIES)
    hold: int = field("their worth", 0, _BEST_HOLD)
    dock: int = field("its place in the dock order, from 0", 0, SEATS - 1)
    deck_size: int = field("cards in its ship deck", 0, SHIP_CARDS - HAND)
    voyages: int = field("its TRADE orders so far, up to 20", 0, MANY)
    raids: int = field("its RAID orders so far, up to 20", 0, MANY)
    raid_hits: int = field("the viewer's hits in attacking it", 0, MAX_HITS)
    raid_damage: int = field("its hits in reply", 0, _RETURN_FIRE)
    threat: int = field("its hits in attacking the viewer", 0, MAX_HITS)
    reply: int = field("the viewer's hits in reply", 0, _RETURN_FIRE)


class View(ViewRecord):
    phase: Array[int] = field("the viewer's own Phase, one-hot", shape=_PHASES)
    turn: int = field("counted from 1", 1, MAX_TURNS)
    turns_left: int = field("turns that may follow this one, up to 20", 0, MANY)
    may_swap: int = field("the plan may still begin with a swap")
    order: Array[int] = field("the viewer's sealed Order, one-hot", shape=_ORDERS)
    bound_for: int = field("the zone of a sealed TRADE or RAID", 0, ZONES)
    spent: int = field("cards bought this turn, up to 20", 0, MANY)
    budget: int = field("cash less those purchases, up to 8", 0, FEW)
    to_go: int = field("the target less the viewer's wealth after them", 0, MAX_TARGET)
    rival_to_go: int = field("the target less the richest rival's wealth", 0, MAX_TARGET)
    sale: int = field("what the hold would sell for without competition", 0, _BEST_SALE)
    profit_deck: Array[int] = field("its cards worth 1, 2 and 3, up to 27", 0, ONES, VALUES)
    ship: Array[int] = field("the viewer's ship with this turn's purchases", 0, COPIES, CATEGORIES)
    cards: Array[CardView] = field("by category", shape=CATEGORIES)
    zones: Array[ZoneView] = field("zones 1 to 3", shape=ZONES)
    seats: Array[SeatView] = field("the viewer, then leftwards; zeros if out", shape=SEATS)
    players: int = field("the option", 2, SEATS)
    shared_profit_deck: int = field("the option")
    recycle_discards: int = field("the option")
    local_trade_home_only: int = field("the option")
    target: int = field("the option", 1, MAX_TARGET)
    max_turns: int = field("the option", 1, MAX_TURNS)
    ruin_debt: int = field("the option", 1, MAX_RUIN_DEBT)
