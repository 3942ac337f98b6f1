"""Launch, aliens, and the powering of doubles (GT-22 to GT-29)."""

from ...core import announce, rule
from ..cards import AMOUNT, Measure
from ..components import NONE, START_GAP, Alien
from ..events import Events
from ..state import DOUBLES, Figure, Phase, Ship, State
from .ship import add_load, berths, powered_halves


@rule
def line_up(state: State) -> None:
    """Put the markers on the track in the order of the number tiles (GT-22)."""
    for seat in range(state.seats):
        player = state.players[seat]
        player.flying = True
        player.position = (1 - player.number) * START_GAP[state.round_number - 1]


@rule
def vacant_berths(ship: Ship, alien: int) -> int:
    """The cabins that may take this alien: the purple one has had its pick first (GT-24)."""
    taken = ship.aliens[Alien.PURPLE]
    return berths(ship, alien) & ~(0 if taken == NONE else 1 << taken)


@rule
def take_alien(state: State, square: int) -> None:
    """One alien takes the place of two humans."""
    ship, alien = state.players[state.current].ship, state.phase - Phase.PURPLE_ALIEN
    ship.aliens[alien] = square
    add_load(ship, square, -1)
    announce(Events.ALIEN, state.current, alien, square)


@rule
def measure_counted(state: State) -> int:
    """The Measure of the strength count in hand."""
    return AMOUNT[state.encounter.script, state.encounter.line]


@rule
def halves_so_far(state: State) -> int:
    """Twice what the acting seat would announce if it powered nothing more."""
    ship = state.players[state.current].ship
    return powered_halves(ship, measure_counted(state), state.encounter.powered)


@rule
def powerable(state: State) -> int:
    """The kinds of double, by Figure, of which one more can be powered for this count (GT-27)."""
    ship, measure = state.players[state.current].ship, measure_counted(state)
    doubles = 0
    for double in range(DOUBLES):
        counts_for = Measure.ENGINES if double == Figure.DOUBLE_ENGINES else Measure.CANNONS
        if counts_for == measure and state.encounter.powered[double] < ship.figures[double]:
            doubles |= 1 << double
    return doubles if ship.charges else 0


@rule
def spend_charge(state: State, square: int) -> None:
    add_load(state.players[state.current].ship, square, -1)
    announce(Events.SPEND_CHARGE, state.current, square)
