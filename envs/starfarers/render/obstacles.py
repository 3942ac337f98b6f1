"""Why a move that a player would look for is not legal, from what that player knows."""

from collections.abc import Iterable

from ...core import count_bits, counted, has, lowest_bit, seat_after, seat_name, total
from ..actions import Actions
from ..board import DOCK_AT, DOCKS_PER_BASE, NONE, PORT_OF, SITE_AT, SITE_PLANETS
from ..components import (
    COST,
    ITEM_NAMES,
    RESOURCE_NAMES,
    RESOURCES,
    SPACEPORTS,
    TRANSPORTS,
    UPGRADE_LIMIT,
    Item,
    Upgrade,
)
from ..programs import AMOUNT
from ..rules.building import has_ship_on, in_stock, vacant_ports
from ..rules.exploration import open_sites
from ..rules.flight import flying_ship
from ..rules.players import fleet
from ..state import Phase, Player, State
from .deals import draft
from .words import cards_words, hazard_words, knows_chit


def obstacles(state: State, seat: int) -> dict[int, str]:
    player, deals, point = state.players[seat], state.talks.deals, state.flight.point
    match state.phase:
        case Phase.MAIN:
            return _building(state, seat)
        case Phase.FLY:
            return {
                Actions.FOUND: f"found: {why_not_found(state, seat, point)}",
                Actions.STOP: f"stop: {_why_not_stop(state, seat, point)}",
            }
        case Phase.AIM:
            return {Actions.LAND: f"land: {_why_not_stop(state, seat, point)}"}
        case Phase.REPLY:
            return {Actions.ACCEPT: f"accept: {_lack(player, deals[state.active].gets)}"}
        case Phase.CLOSE:
            rivals = (seat_after(state, seat, offset) for offset in range(1, state.seats))
            return {
                Actions.CONFIRM
                + n: f"deal with {seat_name(rival)}: {_lack(player, deals[rival].gets)}"
                for n, rival in enumerate(rivals)
                if total(deals[rival].gives)
            }
        case Phase.DISCARD | Phase.PAY | Phase.COLLECT:
            return {
                Actions.PAY + n: f"{name}: you have none" for n, name in enumerate(RESOURCE_NAMES)
            }
        case Phase.TAKE | Phase.RELIEF:
            return {
                Actions.TAKE
                + n: f"{name}: {'you paid with it' if state.bank[n] else 'none is left'}"
                for n, name in enumerate(RESOURCE_NAMES)
            }
        case Phase.QUESTION:
            return {Actions.ANSWER: f"yes: needs {counted(AMOUNT[state.encounter.node], 'card')}"}
        case Phase.GIFT:
            gifts = enumerate(Actions.GIFT.actions)
            return {action: f"give {counted(n, 'card')}: you have too few" for n, action in gifts}
    return {}


def missing(player: Player, cards: Iterable[int]) -> list[int]:
    """Those of some cards that a hand lacks."""
    return [max(count - held, 0) for count, held in zip(cards, player.hand, strict=True)]


def cost_of(item: int) -> list[int]:
    return [COST[item, resource] for resource in range(RESOURCES)]


def _lack(player: Player, cards: Iterable[int]) -> str:
    return f"you lack {cards_words(missing(player, cards))}"


def _building(state: State, seat: int) -> dict[int, str]:
    player = state.players[seat]

    def why(item: Item) -> str:
        return limit_on(state, seat, item) or _lack(player, cost_of(item))

    found = {
        Actions.SHIP + item: f"build a {ITEM_NAMES[item]}: {why(item)}"
        for item in (Item.COLONY_SHIP, Item.TRADE_SHIP)
    }
    for upgrade in Upgrade:
        item = Item(Item.DRIVE + upgrade)
        found[Actions.UPGRADE + upgrade] = f"add a {ITEM_NAMES[item]}: {why(item)}"
    if colonies := player.sites & ~state.spaceports:
        found[Actions.SPACEPORT + lowest_bit(colonies)] = (
            f"build a spaceport: {why(Item.SPACEPORT)}"
        )
    if most := state.options.max_offers:
        reason = f"only {most} a turn" if total(player.hand) else "you have no cards"
        found |= {} if draft(state, seat, []) else {Actions.PROPOSE: f"offer a deal: {reason}"}
    return found


def limit_on(state: State, seat: int, item: int) -> str:
    """What, other than its cost, stops a player from building something (SF-29 to SF-31)."""
    player = state.players[seat]
    if item >= Item.DRIVE:
        upgrade = item - Item.DRIVE
        is_full = player.upgrades[upgrade] == UPGRADE_LIMIT[upgrade]
        return "you have the most allowed" if is_full else ""
    if item == Item.SPACEPORT:
        built = count_bits(player.sites & state.spaceports)
        return f"you have all {SPACEPORTS}" if built == SPACEPORTS else ""
    if count_bits(fleet(player)) == TRANSPORTS:
        return f"all {TRANSPORTS} of your ships are out"
    if in_stock(player, item) <= 0:
        return "you have no piece left for it to carry"
    return "" if vacant_ports(state, seat) else "ships stand on all your port points"


def why_not_found(state: State, seat: int, point: int) -> str:
    """What the seat knows to stop its ship from founding on a point, or "" (SF-43 to SF-45)."""
    ship, site, dock = flying_ship(state), SITE_AT[point], DOCK_AT[point]
    if ship.kind == Item.COLONY_SHIP and site == NONE:
        return "a colony ship founds only on a site"
    if ship.kind == Item.TRADE_SHIP and dock == NONE:
        return "a trade ship founds only on a dock"
    if point != ship.point and has_ship_on(state, point):
        return "another ship is there"
    if site == NONE:
        base, number = divmod(dock, DOCKS_PER_BASE)
        if number != state.docked[base]:
            return "the dock is taken" if number < state.docked[base] else "lower docks fill first"
        is_short = state.players[seat].upgrades[Upgrade.CARGO_RING] <= number
        return f"dock {number + 1} needs {counted(number + 1, 'cargo ring')}" if is_short else ""
    if has(state.settled, site):
        return "the site is taken"
    if not has(open_sites(state), site):
        return "with three players, a system takes only two colonies"
    planets = (SITE_PLANETS[site, side] for side in range(2))
    hazards = (hazard_words(state.chits[each]) for each in planets if knows_chit(state, seat, each))
    return " and ".join(filter(None, hazards))


def _why_not_stop(state: State, seat: int, point: int) -> str:
    """Why the ship in flight cannot stop on a point (SF-38, SF-39, SF-57)."""
    ship = flying_ship(state)
    if point == ship.point:
        is_jump = state.phase == Phase.AIM
        return "a jump must go somewhere else" if is_jump else "a ship cannot wait on a site twice"
    if has_ship_on(state, point):
        return "another ship is there"
    if SITE_AT[point] != NONE:
        may_settle = ship.kind == Item.COLONY_SHIP
        return "the site is taken" if may_settle else "no trade ship may stop on a site"
    if DOCK_AT[point] != NONE:
        return "a ship stops on a dock only to found an outpost"
    return "not beside a rival's spaceport" if PORT_OF[point] != NONE else ""
