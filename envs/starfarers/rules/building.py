"""Building ships, spaceports and upgrades (SF-28 to SF-32, SF-58)."""

from ...core import Mask, announce, count_bits, has, lowest_bit, mark, rule
from ..actions import Actions
from ..board import SITE_PORTS
from ..components import COLONIES, COST, OUTPOSTS, RESOURCES, SPACEPORTS, TRANSPORTS, UPGRADES, Item
from ..events import Events
from ..state import Next, Phase, Player, State
from .players import ask, fleet, pay, room_for_upgrades

PORT_SLOTS = 2 * SPACEPORTS


@rule
def can_pay(player: Player, item: int) -> bool:
    for resource in range(RESOURCES):
        if player.hand[resource] < COST[item, resource]:
            return False
    return True


@rule
def _pay_for(state: State, item: int) -> None:
    for resource in range(RESOURCES):
        pay(state, state.players[state.active], resource, COST[item, resource])
    announce(Events.BUY, state.active, item)


@rule
def in_stock(player: Player, kind: int) -> int:
    """The colonies or outposts left for ships of a kind (SF-3)."""
    if kind == Item.COLONY_SHIP:
        left = COLONIES - count_bits(player.sites)
    else:
        left = OUTPOSTS - count_bits(player.docks)
    for transport in range(TRANSPORTS):
        left -= player.ships[transport].launched and player.ships[transport].kind == kind
    return left


@rule
def has_ship_on(state: State, point: int) -> bool:
    for seat in range(state.seats):
        for transport in range(TRANSPORTS):
            ship = state.players[seat].ships[transport]
            if ship.point == point and ship.launched:
                return True
    return False


@rule
def port_point(state: State, seat: int, slot: int) -> int:
    """A player's port points are numbered two for each spaceport, in site order."""
    ports = state.players[seat].sites & state.spaceports
    for _ in range(slot // 2):
        ports &= ports - 1
    return SITE_PORTS[lowest_bit(ports), slot % 2]


@rule
def vacant_ports(state: State, seat: int) -> int:
    slots = 0
    for slot in range(2 * count_bits(state.players[seat].sites & state.spaceports)):
        if not has_ship_on(state, port_point(state, seat, slot)):
            slots |= 1 << slot
    return slots


@rule
def can_launch(state: State, seat: int, kind: int) -> bool:
    """SF-29."""
    player = state.players[seat]
    if count_bits(fleet(player)) == TRANSPORTS or in_stock(player, kind) <= 0:
        return False
    return vacant_ports(state, seat) != 0


@rule
def allow_building(state: State, mask: Mask) -> None:
    player = state.players[state.active]
    for kind in range(Item.SPACEPORT):
        mask[Actions.SHIP + kind] = can_pay(player, kind) and can_launch(state, state.active, kind)
    if can_pay(player, Item.SPACEPORT) and count_bits(player.sites & state.spaceports) < SPACEPORTS:
        mark(mask, Actions.SPACEPORT, player.sites & ~state.spaceports)
    room = room_for_upgrades(player)
    for upgrade in range(UPGRADES):
        mask[Actions.UPGRADE + upgrade] = has(room, upgrade) and can_pay(
            player, Item.DRIVE + upgrade
        )


@rule
def build_ship(state: State, kind: int) -> int:
    """The ship of the set-up is free (SF-12)."""
    if state.phase == Phase.MAIN:
        _pay_for(state, kind)
    state.turn.launching = kind
    return ask(state, state.active, Phase.LAUNCH)


@rule
def claim_owed_ship(state: State) -> bool:
    """Ask where an owed trade ship goes, if one can be placed (SF-58)."""
    player = state.players[state.active]
    if not player.owed_ships or not can_launch(state, state.active, Item.TRADE_SHIP):
        return False
    player.owed_ships -= 1
    state.turn.launching = Item.TRADE_SHIP
    ask(state, state.active, Phase.LAUNCH)
    return True


@rule
def put_ship(player: Player, kind: int, point: int) -> None:
    """A new ship takes the lowest free transport (SF-29)."""
    ship = player.ships[lowest_bit(~fleet(player))]
    ship.launched, ship.kind, ship.point = True, kind, point


@rule
def launch(state: State, slot: int) -> int:
    point = port_point(state, state.active, slot)
    put_ship(state.players[state.active], state.turn.launching, point)
    announce(Events.LAUNCH, state.active, state.turn.launching, point)
    state.turn.launching = 0
    return Next.RESUME


@rule
def build_spaceport(state: State, site: int) -> int:
    _pay_for(state, Item.SPACEPORT)
    state.spaceports |= 1 << site
    announce(Events.SPACEPORT, state.active, site)
    return Next.RESUME


@rule
def add_upgrade(state: State, upgrade: int) -> int:
    """An upgrade won in an encounter is free."""
    if state.phase == Phase.MAIN:
        _pay_for(state, Item.DRIVE + upgrade)
    state.players[state.active].upgrades[upgrade] += 1
    announce(Events.UPGRADE, state.active, upgrade)
    return Next.RESUME
