"""The progress reward: points, and what a player has built towards more of them."""

from ..core import count_bits, has, lowest_bit, rule, total
from .board import (
    BASES,
    DOCKS_PER_BASE,
    FACE_ICE,
    FACE_LAIR,
    FACE_PIPS,
    HAZARD_FACES,
    LANDMARK_DISTANCE,
    SITE_PLANETS,
    SITE_POINT,
    SITES,
)
from .components import RESOURCES, TRANSPORTS, Card, Item, Upgrade
from .rules.building import can_pay
from .rules.exploration import chip_claim, open_sites, outposts_at
from .rules.flight import landmark_of, ship_point
from .rules.friendship import cards_held, cards_on_offer, race_cards
from .rules.players import points, strength
from .rules.production import hand_limit
from .state import Phase, Player, State

POINT = 0.2  # the reward for a victory point
# The rest are in points. Cards and upgrades count for much less than they are worth: at their true
# worth, a learner hoards the one and buys the other, and seldom gets to fly a ship.
CARDS = (0.0, 0.04, 0.07, 0.09, 0.1)  # by the number held of one resource
CAN_BUY_SHIP, OVERSIZED, ODD_FAME = 0.12, -0.1, 0.25
DRIVE, PIP, UNSEEN_PIPS, OUTPOST, FAME_CARD = 0.12, 0.04, 3, 0.25, 1.0
HORIZON = 6  # the leader's last points, over which those five lose their worth
# A ship counts a share of what it would gain at its best goal, and less if a rival is nearer.
SHARE, CONTESTED, STEP, NO_GOAL = 0.85, 0.6, -0.045, -0.5
CHIP, LACKING_AT_HAZARD, LACKING_AT_DOCK = 2.0, -1.1, -0.35
_BUY_FAME = 1 << Card.BUY_FAME | 1 << Card.BUY_FAME_TOO


@rule
def progress(state: State, seat: int) -> float:
    """Points, and while the game lasts the cards, fame, income, drives, outposts and ships."""
    player, worth, leader = state.players[seat], float(points(state, seat)), 0
    if state.phase == Phase.OVER:
        return POINT * worth
    for other in range(state.seats):
        leader = max(leader, points(state, other))
    ahead = min(max(state.options.target_points - leader, 1) / HORIZON, 1.0)
    worth += _hand(player) + ODD_FAME * (player.fame & 1) + ahead * _lasting(state, seat)
    for transport in range(TRANSPORTS):
        if player.ships[transport].launched:
            kind, point = player.ships[transport].kind, ship_point(state, seat, transport)
            worth += _ship(state, seat, kind, point, ahead)
    if state.phase == Phase.LAUNCH and seat == state.active:
        ports, best = player.sites & state.spaceports, NO_GOAL
        while ports:
            point = SITE_POINT[lowest_bit(ports)]
            best = max(best, _ship(state, seat, state.turn.launching, point, ahead))
            ports &= ports - 1
        worth += best
    return POINT * worth


@rule
def _hand(player: Player) -> float:
    hand = player.hand
    worth = CAN_BUY_SHIP * (can_pay(player, Item.COLONY_SHIP) or can_pay(player, Item.TRADE_SHIP))
    for resource in range(RESOURCES):
        worth += CARDS[min(hand[resource], len(CARDS) - 1)]
    return worth + OVERSIZED * (total(hand) > hand_limit(player))


@rule
def _lasting(state: State, seat: int) -> float:
    """Income, drives, outposts, and a Buy fame card that is held or about to be picked."""
    player = state.players[seat]
    is_picking = state.phase == Phase.BEFRIEND and seat == state.active
    cards = player.cards | (cards_on_offer(state) if is_picking else 0)
    worth = PIP * total(player.income) + DRIVE * strength(player, Upgrade.DRIVE)
    return worth + OUTPOST * count_bits(player.docks) + FAME_CARD * (cards & _BUY_FAME != 0)


@rule
def _ship(state: State, seat: int, kind: int, point: int, ahead: float) -> float:
    """The worth of a ship at a point. Goals are numbered as in the actions: sites, then bases."""
    best, is_colonist, sites = NO_GOAL, kind == Item.COLONY_SHIP, open_sites(state)
    for goal in range(0 if is_colonist else SITES, SITES if is_colonist else SITES + BASES):
        if is_colonist and has(sites, goal):
            gain = _colony(state, state.players[seat], goal, ahead)
        elif not is_colonist and state.docked[goal - SITES] < DOCKS_PER_BASE:
            gain = _outpost(state, seat, goal - SITES, ahead)
        else:
            continue
        landmark = landmark_of(state, goal)
        steps = int(LANDMARK_DISTANCE[point, landmark])
        if SHARE * gain + STEP * steps > best:
            if gain > 0 and _is_contested(state, seat, kind, landmark, steps):
                gain *= CONTESTED
            best = max(best, SHARE * gain + STEP * steps)
    return best


@rule
def _is_contested(state: State, seat: int, kind: int, landmark: int, steps: int) -> bool:
    for rival in range(state.seats):
        for transport in range(TRANSPORTS):
            ship = state.players[rival].ships[transport]
            is_racing = rival != seat and ship.launched and ship.kind == kind
            if is_racing and LANDMARK_DISTANCE[ship.point, landmark] < steps:
                return True
    return False


@rule
def _colony(state: State, player: Player, site: int, ahead: float) -> float:
    """What a colony would gain, as far as the player has seen its planets."""
    gain = 1.0
    for side in range(2):
        planet = SITE_PLANETS[site, side]
        face, pips = state.chits[planet], UNSEEN_PIPS
        if has(state.face_up | player.seen, planet):
            if has(HAZARD_FACES, face):
                cannons = FACE_LAIR[face] - strength(player, Upgrade.CANNON)
                rings = FACE_ICE[face] - player.upgrades[Upgrade.CARGO_RING]
                gain += 1 + LACKING_AT_HAZARD * max(cannons, rings, 0)
            else:
                pips = FACE_PIPS[face]
        gain += ahead * PIP * pips
    return gain


@rule
def _outpost(state: State, seat: int, base: int, ahead: float) -> float:
    """What the base's next outpost would gain."""
    player, docked = state.players[seat], state.docked[base]
    claim, wins = chip_claim(outposts_at(state, seat, base) | 1 << docked), True
    for rival in range(state.seats):
        wins &= claim > chip_claim(outposts_at(state, rival, base))
    gain = CHIP * (wins and not has(player.chips, base))
    lacking = max(docked + 1 - player.upgrades[Upgrade.CARGO_RING], 0)
    left = 0 if player.cards & _BUY_FAME else race_cards(base) & ~cards_held(state)
    return (
        gain + ahead * (OUTPOST + FAME_CARD * (left & _BUY_FAME != 0)) + LACKING_AT_DOCK * lacking
    )
