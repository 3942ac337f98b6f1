"""Meteors and shots, and ships that fall apart (GT-41 to GT-46).

A rule that returns a bool tells whether the acting seat has more to decide.
"""

from ...core import announce, below, lowest_bit, rule
from ..boards import COLUMN, ROW
from ..cards import AMOUNT, ORIGIN, TASK, Missile, Task
from ..components import ALIENS, NONE, Direction, Kind
from ..connectors import Edge
from ..events import CAUSE_NAMES, Events
from ..state import Figure, Phase, Ship, State
from .goods import unload
from .ship import add_load, edge_shown, first_piece, is_supported, remove_tile, squares_of

_FACES = 6
_SABOTAGE = CAUSE_NAMES.index("sabotage")


@rule
def roll(state: State) -> int:
    pips = below(state.luck.dice, _FACES * _FACES)
    return pips // _FACES + pips % _FACES + 2


@rule
def projectile(state: State) -> tuple[int, int]:
    """The Missile in the air, and the Direction that it comes from."""
    script, line = state.encounter.script, state.encounter.line
    return AMOUNT[script, line], ORIGIN[script, line]


@rule
def _line(state: State, origin: int, label: int) -> int:
    lengthwise = origin in (Direction.FRONT, Direction.REAR)
    return COLUMN[state.board, label] if lengthwise else ROW[state.board, label]


@rule
def target(state: State) -> int:
    """The first tile of the acting seat's ship in the projectile's path, or NONE (GT-41)."""
    origin = projectile(state)[1]
    squares = state.players[state.current].ship.filled & _line(state, origin, state.encounter.roll)
    if origin in (Direction.RIGHT, Direction.REAR):
        while squares & (squares - 1):
            squares &= squares - 1
    return lowest_bit(squares) if squares else NONE


@rule
def _can_shoot(state: State, kind: int) -> bool:
    """Whether a cannon of this kind bears on the large meteor (GT-44)."""
    ship, origin, label = (
        state.players[state.current].ship,
        projectile(state)[1],
        state.encounter.roll,
    )
    reach = _line(state, origin, label)
    if origin != Direction.FRONT:
        reach |= _line(state, origin, label - 1) | _line(state, origin, label + 1)
    cannons = squares_of(ship, 1 << kind, ship.filled & reach)
    while cannons:
        if ship.rotations[lowest_bit(cannons)] == origin:
            return True
        cannons &= cannons - 1
    return False


@rule
def _can_defend(state: State, ship: Ship) -> bool:
    """Whether a charge would stop the projectile (GT-42 to GT-44)."""
    missile, origin = projectile(state)
    if not ship.charges or missile == Missile.HEAVY_SHOT:
        return False
    if missile == Missile.LARGE_METEOR:
        return _can_shoot(state, Kind.DOUBLE_CANNON)
    return ship.figures[Figure.SHIELDS + origin] > 0


@rule
def face_projectile(state: State) -> bool:
    seat, square = state.current, target(state)
    ship = state.players[seat].ship
    missile, origin = projectile(state)
    if square == NONE:
        announce(Events.MISS, seat)
    elif missile == Missile.SMALL_METEOR and edge_shown(ship, square, origin) == Edge.SMOOTH:
        announce(Events.BOUNCE, seat, square)
    elif missile == Missile.LARGE_METEOR and _can_shoot(state, Kind.CANNON):
        announce(Events.SHOOT_DOWN, seat)
    elif _can_defend(state, ship):
        state.phase = Phase.DEFEND
        return True
    else:
        return destroy(state, square)
    return False


@rule
def destroy(state: State, square: int) -> bool:
    """If the ship falls apart, its owner has a piece to choose (GT-45)."""
    ship = state.players[state.current].ship
    _lose_tiles(state, 1 << square, False)
    if first_piece(ship, ship.filled) != ship.filled:
        state.phase = Phase.KEEP_PIECE
        return True
    _lose_unsupported_aliens(state, ship)
    return False


@rule
def piece(ship: Ship, among: int, index: int) -> int:
    """One of the pieces that a set of squares forms, counted from the front left; or 0."""
    for _ in range(index):
        among &= ~first_piece(ship, among)
    return first_piece(ship, among)


@rule
def keep_piece(state: State, index: int) -> None:
    ship = state.players[state.current].ship
    _lose_tiles(state, ship.filled & ~piece(ship, ship.filled, index), True)
    _lose_unsupported_aliens(state, ship)


@rule
def _lose_tiles(state: State, squares: int, broke_off: bool) -> None:
    """Tiles go to the lost pile, and their goods to the bank (GT-46)."""
    player = state.players[state.current]
    ship = player.ship
    script, line = state.encounter.script, state.encounter.line
    cause = AMOUNT[script, line] if TASK[script, line] == Task.HIT else _SABOTAGE
    unload(state, ship, squares, state.bank)
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        announce(Events.LOSE_TILE, state.current, ship.tiles[square], square, cause, broke_off)
        remove_tile(ship, square)
        player.lost += 1


@rule
def _lose_unsupported_aliens(state: State, ship: Ship) -> None:
    for alien in range(ALIENS):
        square = ship.aliens[alien]
        if square != NONE and not is_supported(ship, square, alien):
            add_load(ship, square, -1)
            announce(Events.ALIEN_LEAVES, state.current, alien)
