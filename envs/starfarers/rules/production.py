"""The roll: production, the seven, and help from Earth (SF-15 to SF-21, SF-49, SF-52)."""

from ...core import announce, below, has, lowest_bit, pick_weighted, rule, scratch, total
from ..board import FACE_ROLLS, PLANET_RESOURCE, SITE_PLANETS
from ..components import NOBODY, RESOURCES, SEATS, Card
from ..events import Events
from ..state import Next, Phase, Player, State
from .players import ask, call_next, kinds, pay, points, receive, rivals_with_cards

_CLAIMS = SEATS * RESOURCES
_REBUILT_SUPPLY = 6


@rule
def roll_dice(state: State) -> int:
    roll = 2 + below(state.luck.dice, 6) + below(state.luck.dice, 6)
    announce(Events.ROLL, state.active, state.turns + 1, roll)
    return resolve_roll(state, roll)


@rule
def resolve_roll(state: State, roll: int) -> int:
    state.turn.roll = roll
    if roll != 7:
        return _produce(state, roll)
    for seat in range(state.seats):
        if total(state.players[seat].hand) > hand_limit(state.players[seat]):
            state.waiting |= 1 << seat
    return Next.TRIBUTE


@rule
def _produce(state: State, roll: int) -> int:
    """Production, then Harvest bonuses, then Relief (SF-15, SF-16, SF-49, SF-52)."""
    claims, demand = scratch(_CLAIMS), scratch(RESOURCES)
    for seat in range(state.seats):
        sites = state.players[seat].sites
        while sites:
            for side in range(2):
                planet = SITE_PLANETS[lowest_bit(sites), side]
                if has(FACE_ROLLS[state.chits[planet]], roll):
                    claims[seat * RESOURCES + PLANET_RESOURCE[planet]] += 1
                    demand[PLANET_RESOURCE[planet]] += 1
            sites &= sites - 1
    paid = 0
    for resource in range(RESOURCES):
        if demand[resource] > state.bank[resource]:
            announce(Events.SHORTAGE, NOBODY, resource)
        elif demand[resource]:
            harvester = NOBODY
            for seat in range(state.seats):
                if claims[seat * RESOURCES + resource]:
                    receive(state, seat, resource, claims[seat * RESOURCES + resource])
                    paid |= 1 << seat
                    if has(state.players[seat].cards, Card.HARVEST + resource):
                        harvester = seat
            if harvester != NOBODY:
                receive(state, harvester, resource, 1)
    for seat in range(state.seats):
        if has(state.players[seat].cards, Card.RELIEF) and not has(paid, seat):
            return ask(state, seat, Phase.RELIEF) if kinds(state.bank) else Next.EARTH
    return Next.EARTH


@rule
def hand_limit(player: Player) -> int:
    return 12 if has(player.cards, Card.LOW_TRIBUTE) else 7


@rule
def demand_tribute(state: State) -> int:
    """Oversized hands owe half their cards, rounded up; then comes the theft (SF-17, SF-18)."""
    if state.waiting:
        seat = call_next(state)
        state.owed = (total(state.players[seat].hand) + 1) // 2
        return ask(state, seat, Phase.DISCARD)
    return ask(state, state.active, Phase.THEFT) if rivals_with_cards(state) else Next.EARTH


@rule
def discard(state: State, resource: int) -> int:
    pay(state, state.players[state.current], resource, 1)
    announce(Events.DISCARD, state.current, resource)
    state.owed -= 1
    return Next.ASK if state.owed else Next.TRIBUTE


@rule
def help_from_earth(state: State) -> None:
    """SF-19, SF-20."""
    standing = points(state, state.active)
    if standing <= 8:
        draw_supply(state, state.active, 2 if state.options.fast and standing <= 6 else 1)


@rule
def make_supply(state: State, each: int) -> None:
    for resource in range(RESOURCES):
        state.supply[resource] = state.shuffled[resource] = min(each, state.bank[resource])
        state.bank[resource] -= state.supply[resource]
    announce(Events.SUPPLY, NOBODY, state.shuffled)


@rule
def draw_supply(state: State, seat: int, count: int) -> None:
    """An empty deck is rebuilt when a card is needed (SF-21)."""
    for _ in range(count):
        if not total(state.supply):
            make_supply(state, _REBUILT_SUPPLY)
        if total(state.supply):
            resource = pick_weighted(state.luck.supply[seat], state.supply)
            state.supply[resource] -= 1
            state.players[seat].hand[resource] += 1
            announce(Events.DRAW, seat)
            announce(Events.DRAWN_CARD, seat, resource)
