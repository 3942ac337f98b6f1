"""What each kind of tile is worth to the ship as it stands, wherever it goes."""

from .....envs.core import Array, rule, table
from .....envs.galaxy_trucker import View
from .....envs.galaxy_trucker.cards import CARDS, CREW_NEEDED, STRENGTH, Adventure
from .....envs.galaxy_trucker.components import CAPACITY, DIRECTIONS, KIND, Kind
from .....envs.galaxy_trucker.state import Figure
from .weights import NEEDS, Need, Weights

_THRESHOLD_CARDS = table([card for card in range(CARDS) if STRENGTH[card] or CREW_NEEDED[card]])


@rule
def expected(view: View, adventure: int) -> float:
    """The cards of a kind that are expected to come."""
    return view.forecast[adventure] / 10


@rule
def fights_expected(view: View) -> float:
    enemies = expected(view, Adventure.SMUGGLERS) + expected(view, Adventure.SLAVERS)
    return enemies + expected(view, Adventure.PIRATES) + expected(view, Adventure.COMBAT_ZONE)


@rule
def double_cannons(view: View) -> int:
    return view.own.doubles[Figure.FRONT_DOUBLES] + view.own.doubles[Figure.SIDE_DOUBLES]


@rule
def _consumers(view: View) -> float:
    """The things aboard that use charges."""
    return (
        view.own.doubles[Figure.DOUBLE_ENGINES] + double_cannons(view) + view.seats[0].shielded / 2
    )


@rule
def _supply_and_demand(view: View, need: int) -> tuple[float, float]:
    """The units aboard, and the cards expected to call for them."""
    own = view.seats[0]
    if need == Need.CREW:
        wrecks = expected(view, Adventure.ABANDONED_SHIP) + expected(
            view, Adventure.ABANDONED_STATION
        )
        return float(own.crew), wrecks + expected(view, Adventure.COMBAT_ZONE)
    if need in (Need.ROOM, Need.RED_ROOM):
        room = own.room if need == Need.ROOM else own.special_room
        return float(room), expected(view, Adventure.PLANETS)
    if need == Need.ENGINES:
        engines = own.engines / 2 + 1.5 * view.own.doubles[Figure.DOUBLE_ENGINES]
        return engines, expected(view, Adventure.OPEN_SPACE)
    if need == Need.CANNONS:
        return own.cannons / 2 + 1.5 * double_cannons(view), fights_expected(view)
    if need == Need.SHIELDS:
        return float(own.shielded), expected(view, Adventure.METEORS)
    if need == Need.CHARGES:
        return float(own.charges), fights_expected(view) + expected(view, Adventure.METEORS)
    return float(view.own.aliens[0] + view.own.aliens[1]), fights_expected(view)


@rule
def price_needs(view: View, weights: Weights, prices: Array[float]) -> None:
    """Fill in the merit of one more unit of each Need."""
    scale, per_card = 2 / (view.round_number + 1), 1 / max(view.cards_left, 1)
    for need in range(NEEDS):
        supply, demand = _supply_and_demand(view, need)
        price = weights.first[need] + weights.growth[need] * (view.round_number - 2)
        price += weights.foresight[need] * demand * per_card - weights.sated[need] * supply * scale
        prices[need] = max(price, 0.0)
    prices[Need.CHARGES] += weights.thirst * max(_consumers(view) - view.seats[0].charges / 3, 0.0)
    if view.seats[0].piles_seen:
        _price_foreseen(view, weights, prices)
    if view.seats[0].crew <= 2:
        prices[Need.CREW] += weights.first_cabin
    if not view.seats[0].most_engines:
        prices[Need.ENGINES] += weights.first_engine


@rule
def _price_foreseen(view: View, weights: Weights, prices: Array[float]) -> None:
    """Build towards an enemy or a wreck that is known to come, and is not yet within our means."""
    own = view.seats[0]
    for card in _THRESHOLD_CARDS:
        if view.foreseen[card]:
            if STRENGTH[card]:
                short = STRENGTH[card] + 0.5 - own.most_cannons / 2
                if 0 < short < weights.within_reach * view.own.free:
                    prices[Need.CANNONS] += weights.thresholds[0] / (short + 1)
            elif 0 < CREW_NEEDED[card] + 1 - own.crew < weights.within_reach * view.own.free:
                prices[Need.CREW] += weights.thresholds[1] / (CREW_NEEDED[card] + 2 - own.crew)


@rule
def usefulness(view: View, weights: Weights, prices: Array[float], tile: int) -> float:
    """A tile's merit at its best rotation. Housing an alien depends on the square, and is extra."""
    kind, capacity = KIND[tile], CAPACITY[tile]
    if kind == Kind.CABIN:
        return capacity * prices[Need.CREW]
    if kind == Kind.BATTERY:
        return capacity * prices[Need.CHARGES]
    if kind in (Kind.HOLD, Kind.SPECIAL_HOLD):
        return capacity * (prices[Need.ROOM] + (kind == Kind.SPECIAL_HOLD) * prices[Need.RED_ROOM])
    if kind in (Kind.ENGINE, Kind.CANNON):
        return prices[Need.ENGINES] if kind == Kind.ENGINE else prices[Need.CANNONS]
    if kind in (Kind.SUPPORT_PURPLE, Kind.SUPPORT_BROWN):
        wanted = not view.own.supports[kind - Kind.SUPPORT_PURPLE]
        return wanted * weights.promise * prices[Need.ALIENS]
    if kind == Kind.STRUCTURE:
        return 0.0
    unpowered = weights.unpowered * max(_consumers(view) + 1 - view.seats[0].charges, 0.0)
    if kind == Kind.DOUBLE_ENGINE:
        return weights.doubles[0] * prices[Need.ENGINES] - unpowered
    if kind == Kind.DOUBLE_CANNON:
        return weights.doubles[1] * prices[Need.CANNONS] - unpowered
    return min(DIRECTIONS - view.seats[0].shielded, 2) * prices[Need.SHIELDS] - unpowered
