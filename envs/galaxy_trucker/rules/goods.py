"""Loading goods, and losing goods, charges and crew (GT-38 to GT-40).

A rule that returns a bool tells whether the acting seat has more to decide.
"""

from ...core import Array, announce, lowest_bit, rule
from ..cards import OFFER
from ..components import CAPACITY, COLOURS, HOLD_NUMBER, NONE, PRICE, Good, Kind
from ..events import Events
from ..state import Figure, Phase, Ship, State
from .ship import BATTERIES, CABINS, HOLD_KINDS, add_load, loaded, occupant, squares_of


@rule
def dearest(goods: Array[int]) -> int:
    """The most valuable colour among some goods, or NONE."""
    for colour in range(COLOURS):
        if goods[colour]:
            return colour
    return NONE


@rule
def worth(goods: Array[int]) -> int:
    total = 0
    for colour in range(COLOURS):
        total += goods[colour] * PRICE[colour]
    return total


@rule
def gain_from(state: State, ship: Ship, card: int, offer: int) -> int:
    """The most by which one of a card's offers could raise the worth of a ship's goods."""
    room, total = ship.figures[Figure.PLAIN_ROOM] + ship.figures[Figure.SPECIAL_ROOM], 0
    for colour in range(COLOURS):
        supply = ship.goods[colour] + min(OFFER[card, offer, colour], state.bank[colour])
        kept = min(supply, ship.figures[Figure.SPECIAL_ROOM] if colour == Good.RED else room)
        room -= kept
        total += kept * PRICE[colour]
    return total - worth(ship.goods)


@rule
def _add_goods(state: State, ship: Ship, square: int, colour: int, amount: int) -> None:
    state.cargo[HOLD_NUMBER[ship.tiles[square]], colour] += amount
    ship.goods[colour] += amount
    ship.loads[square] += amount


@rule
def unload(state: State, ship: Ship, squares: int, heap: Array[int]) -> None:
    """Move all goods on a set of squares to the tray or the bank."""
    holds = squares_of(ship, HOLD_KINDS, squares)
    while holds:
        square = lowest_bit(holds)
        holds &= holds - 1
        for colour in range(COLOURS):
            count = state.cargo[HOLD_NUMBER[ship.tiles[square]], colour]
            heap[colour] += count
            _add_goods(state, ship, square, colour, -count)


@rule
def begin_loading(state: State, offer: int) -> bool:
    """Lift all cargo into the tray, with as much of an offer as the bank has (GT-38)."""
    ship, tray = state.players[state.current].ship, state.encounter.tray
    for colour in range(COLOURS):
        tray[colour] = min(OFFER[state.encounter.script, offer, colour], state.bank[colour])
        state.bank[colour] -= tray[colour]
    announce(Events.GOODS, state.current, tray)
    unload(state, ship, ship.filled, tray)
    state.phase = Phase.STOW
    return dearest(tray) != NONE


@rule
def holds_with_room(ship: Ship, colour: int) -> int:
    kinds = 1 << Kind.SPECIAL_HOLD if colour == Good.RED else HOLD_KINDS
    found = holds = squares_of(ship, kinds, ship.filled)
    while holds:
        square = lowest_bit(holds)
        holds &= holds - 1
        if ship.loads[square] == CAPACITY[ship.tiles[square]]:
            found &= ~(1 << square)
    return found


@rule
def stow(state: State, square: int) -> bool:
    """Put the tray's most valuable good in a hold, or with NONE in the bank."""
    tray = state.encounter.tray
    colour = dearest(tray)
    tray[colour] -= 1
    if square == NONE:
        state.bank[colour] += 1
        announce(Events.DISCARD, state.current, colour)
    else:
        _add_goods(state, state.players[state.current].ship, square, colour, 1)
        announce(Events.STOW, state.current, colour, square)
    return dearest(tray) != NONE


@rule
def demand(state: State, phase: int, amount: int) -> bool:
    """Ask for crew, or for goods and then charges. A shortfall is ignored (GT-39, GT-40)."""
    ship = state.players[state.current].ship
    if phase != Phase.LOSE_CREW:
        phase = Phase.LOSE_CHARGE if dearest(ship.goods) == NONE else Phase.LOSE_GOOD
    state.phase = phase
    state.encounter.owed = amount if _stock(ship, phase) else 0
    return state.encounter.owed > 0


@rule
def _stock(ship: Ship, phase: int) -> int:
    """How many things the ship has, among which the owner would choose the next to lose."""
    if phase == Phase.LOSE_GOOD:
        return ship.goods[dearest(ship.goods)]
    return ship.crew if phase == Phase.LOSE_CREW else ship.charges


@rule
def squares_that_can_pay(state: State) -> int:
    """Where the next loss may fall. If all must go the order is no choice, so one is offered."""
    ship = state.players[state.current].ship
    if state.phase == Phase.LOSE_GOOD:
        squares = holds = squares_of(ship, HOLD_KINDS, ship.filled)
        while holds:
            square = lowest_bit(holds)
            holds &= holds - 1
            if not state.cargo[HOLD_NUMBER[ship.tiles[square]], dearest(ship.goods)]:
                squares &= ~(1 << square)
    else:
        squares = loaded(ship, CABINS if state.phase == Phase.LOSE_CREW else BATTERIES)
    return squares & -squares if state.encounter.owed >= _stock(ship, state.phase) else squares


@rule
def surrender(state: State, square: int) -> bool:
    """Lose one good, charge or member of the crew from a square."""
    seat = state.current
    ship = state.players[seat].ship
    if state.phase == Phase.LOSE_GOOD:
        colour = dearest(ship.goods)
        _add_goods(state, ship, square, colour, -1)
        state.bank[colour] += 1
        announce(Events.LOSE_GOOD, seat, colour, square)
    else:
        announce(Events.LOSE_OCCUPANT, seat, occupant(ship, square), square)
        add_load(ship, square, -1)
    return demand(state, state.phase, state.encounter.owed - 1)
