"""The track, and giving up (GT-30 to GT-37)."""

from ...core import announce, rule
from ..components import TRACK
from ..events import Events
from ..state import State
from .ship import humans


@rule
def flyers(state: State) -> int:
    seats = 0
    for seat in range(state.seats):
        seats |= state.players[seat].flying << seat
    return seats


@rule
def flyers_ahead(state: State, seat: int) -> int:
    """A flyer's place in flight order, counted from 0 (GT-30)."""
    count = 0
    for other in range(state.seats):
        rival = state.players[other]
        count += rival.flying and rival.position > state.players[seat].position
    return count


@rule
def is_occupied(state: State, position: int, mover: int) -> bool:
    """Whether another marker is on this space, on whatever lap (GT-31)."""
    for seat in range(state.seats):
        player = state.players[seat]
        if seat != mover and player.flying and (player.position - position) % TRACK == 0:
            return True
    return False


@rule
def move(state: State, seat: int, days: int) -> None:
    """Gain days, or lose them if negative, counting only empty spaces (GT-31)."""
    player, way = state.players[seat], 1 if days > 0 else -1
    for _ in range(abs(days)):
        player.position += way
        while is_occupied(state, player.position, seat):
            player.position += way
    if days:
        announce(Events.DAYS, seat, days, player.position)


@rule
def leader_position(state: State) -> int:
    lead, found = 0, False
    for seat in range(state.seats):
        player = state.players[seat]
        if player.flying and (not found or player.position > lead):
            lead, found = player.position, True
    return lead


@rule
def drop_the_stranded(state: State) -> None:
    """After a card: first those with no humans or no engines, then the lapped (GT-33, GT-34)."""
    for seat in range(state.seats):
        player = state.players[seat]
        if player.flying and not humans(player.ship):
            player.flying = False
            announce(Events.NO_HUMANS, seat)
        elif player.stalled:
            player.flying = False
            announce(Events.NO_ENGINES, seat)
        player.stalled = False
    lead = leader_position(state)
    for seat in range(state.seats):
        player = state.players[seat]
        if player.flying and lead - player.position > TRACK:
            player.flying = False
            announce(Events.LAPPED, seat)
