"""The progress reward: points, and what a player has built towards more of them."""

from ..core import count_bits, has, lowest_bit, rule, table, total
from .board import (
    BASES,
    DOCKS_PER_BASE,
    HAZARD_FACES,
    LANDMARK_DISTANCE,
    PLANET_SITES,
    SITES,
)
from .components import RESOURCES, TRANSPORTS, UPGRADES, Item, Upgrade
from .rules.exploration import open_sites
from .rules.flight import landmark_of, ship_point
from .rules.players import points
from .state import Phase, Player, State

POINT = 0.2  # the reward for a victory point
# The rest are in hundredths of a point, and near to what a regression of final scores gives. Each
# further card or upgrade of a kind adds less.
CARDS = table([0, 9, 16, 21, 24, 26])
FITTED = table([[0, 28, 52, 68, 78, 84, 88], [0, 8, 16, 24, 32, 32, 32], [0, 10, 18] + [22] * 4])
PIP, OUTPOST, ODD_FAME = 3, 115, 25
SHIP = table([90, 110])  # a colony ship and a trade ship, at their goal
STEP, NEW_SHIP_STEPS, MAX_STEPS, STEPS_A_RING = 5, 7, 18, 4


@rule
def progress(state: State, seat: int) -> float:
    """Points, and while the game lasts the cards, upgrades, income, outposts, fame and ships."""
    player, assets = state.players[seat], 0
    if state.phase == Phase.OVER:
        return POINT * points(state, seat)
    for resource in range(RESOURCES):
        assets += CARDS[min(player.hand[resource], len(CARDS) - 1)]
    for upgrade in range(UPGRADES):
        assets += FITTED[upgrade, player.upgrades[upgrade]]
    assets += PIP * total(player.income) + OUTPOST * count_bits(player.docks)
    assets += ODD_FAME * (player.fame & 1)
    for transport in range(TRANSPORTS):
        if player.ships[transport].launched:
            kind, point = player.ships[transport].kind, ship_point(state, seat, transport)
            if kind == Item.COLONY_SHIP:
                assets += SHIP[kind] - STEP * _steps_to_a_site(state, player, point)
            else:
                assets += SHIP[kind] - STEP * _steps_to_a_dock(state, player, point)
    if state.phase == Phase.LAUNCH and seat == state.active:
        assets += SHIP[state.turn.launching] - STEP * NEW_SHIP_STEPS
    return POINT * (points(state, seat) + assets / 100)


@rule
def _steps_to_a_site(state: State, player: Player, point: int) -> int:
    """The distance to the nearest open site at which the player has seen no hazard."""
    sites, seen = open_sites(state), player.seen & ~state.face_up
    while seen:
        planet = lowest_bit(seen)
        seen &= seen - 1
        if has(HAZARD_FACES, state.chits[planet]):
            sites &= ~(1 << PLANET_SITES[planet, 0] | 1 << PLANET_SITES[planet, 1])
    steps = MAX_STEPS
    for site in range(SITES):
        if has(sites, site):
            steps = min(steps, int(LANDMARK_DISTANCE[point, site]))
    return steps


@rule
def _steps_to_a_dock(state: State, player: Player, point: int) -> int:
    """The distance to the nearest empty dock, with more for each cargo ring that is lacking."""
    steps = MAX_STEPS
    for base in range(BASES):
        if state.docked[base] < DOCKS_PER_BASE:
            lacking = max(state.docked[base] + 1 - player.upgrades[Upgrade.CARGO_RING], 0)
            away = int(LANDMARK_DISTANCE[point, landmark_of(state, SITES + base)])
            steps = min(steps, away + STEPS_A_RING * lacking)
    return steps
