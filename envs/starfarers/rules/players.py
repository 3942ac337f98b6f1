"""Seats, hands, motherships and points: what every chapter of the rules draws on."""

from ...core import Array, announce, count_bits, has, lowest_bit, pick_weighted, rule, total
from ..components import FAME_RINGS, RESOURCES, TRANSPORTS, UPGRADE_LIMIT, UPGRADES, Card, Upgrade
from ..events import Events
from ..state import Next, Player, State


@rule
def ask(state: State, seat: int, phase: int) -> int:
    state.current, state.phase = seat, phase
    return Next.ASK


@rule
def call_next(state: State) -> int:
    """Take the first waiting seat, in turn order, off the list (SF-1)."""
    later = state.waiting >> state.active << state.active
    seat = lowest_bit(later if later else state.waiting)
    state.waiting &= ~(1 << seat)
    return seat


@rule
def kinds(cards: Array[int]) -> int:
    """The set of resources of which there is a card."""
    present = 0
    for resource in range(RESOURCES):
        present |= (cards[resource] > 0) << resource
    return present


@rule
def covers(held: Array[int], cards: Array[int]) -> bool:
    for resource in range(RESOURCES):
        if held[resource] < cards[resource]:
            return False
    return True


@rule
def rivals_with_cards(state: State) -> int:
    """The active player's opponents who hold a card, as a set of seats."""
    seats = 0
    for seat in range(state.seats):
        if seat != state.active and total(state.players[seat].hand):
            seats |= 1 << seat
    return seats


@rule
def as_offsets(state: State, seats: int) -> int:
    """A set of the active player's opponents, renumbered with L1 as 0."""
    return ((seats | seats << state.seats) >> (state.active + 1)) & ((1 << (state.seats - 1)) - 1)


@rule
def change_openly(player: Player, resource: int, count: int) -> None:
    """Add cards to a hand, or remove them, in view of the table (SF-64)."""
    player.hand[resource] += count
    player.known[resource] = max(player.known[resource] + count, 0)


@rule
def pay(state: State, player: Player, resource: int, count: int) -> None:
    change_openly(player, resource, -count)
    state.bank[resource] += count


@rule
def receive(state: State, seat: int, resource: int, count: int) -> None:
    """Nobody takes a card that the bank does not hold (SF-5)."""
    count = min(count, state.bank[resource])
    if count:
        state.bank[resource] -= count
        change_openly(state.players[seat], resource, count)
        announce(Events.GAIN, seat, resource, count)


@rule
def pass_secretly(state: State, seat: int, resource: int) -> None:
    """A card goes to the active player. For all the table knows, it could be any (SF-64)."""
    giver = state.players[seat]
    giver.hand[resource] -= 1
    state.players[state.active].hand[resource] += 1
    for each in range(RESOURCES):
        giver.known[each] = max(giver.known[each] - 1, 0)
    announce(Events.THEFT, state.active, seat)
    announce(Events.STOLEN_CARD, state.active, seat, resource)


@rule
def steal(state: State, victim: int) -> None:
    luck = state.luck.theft[state.active]
    pass_secretly(state, victim, pick_weighted(luck, state.players[victim].hand))


@rule
def strength(player: Player, upgrade: int) -> int:
    """Upgrades of a kind, with the Scientists' bonuses (SF-32)."""
    if upgrade == Upgrade.CARGO_RING:
        return player.upgrades[upgrade]
    bonus = 2 * has(player.cards, Card.DRIVES + upgrade) + count_bits(player.cards >> Card.BOTH)
    return player.upgrades[upgrade] + bonus


@rule
def room_for_upgrades(player: Player) -> int:
    room = 0
    for upgrade in range(UPGRADES):
        room |= (player.upgrades[upgrade] < UPGRADE_LIMIT[upgrade]) << upgrade
    return room


@rule
def fitted_upgrades(player: Player) -> int:
    fitted = 0
    for upgrade in range(UPGRADES):
        fitted |= (player.upgrades[upgrade] > 0) << upgrade
    return fitted


@rule
def fleet(player: Player) -> int:
    """The set of transports that are on the board."""
    transports = 0
    for transport in range(TRANSPORTS):
        transports |= player.ships[transport].launched << transport
    return transports


@rule
def fame_left(state: State) -> int:
    rings = FAME_RINGS
    for seat in range(state.seats):
        rings -= state.players[seat].fame
    return rings


@rule
def add_fame(state: State, seat: int, rings: int) -> None:
    """Fame cannot fall below nothing, or outgrow the stock (SF-60)."""
    player = state.players[seat]
    player.fame += max(-player.fame, min(rings, fame_left(state)))
    announce(Events.FAME, seat, player.fame)


@rule
def points(state: State, seat: int) -> int:
    """Victory points (SF-61)."""
    player = state.players[seat]
    settlements = count_bits(player.sites) + count_bits(player.sites & state.spaceports)
    return (
        settlements + 2 * count_bits(player.chips) + count_bits(player.hazards) + player.fame // 2
    )


@rule
def has_won(state: State) -> bool:
    """Only the active player can win (SF-62)."""
    return points(state, state.active) >= state.options.target_points
