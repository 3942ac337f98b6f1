"""Flying: days against rewards, charges against dangers, and what to keep where."""

from .....envs.core import Mask, rule
from .....envs.galaxy_trucker import Actions, Phase, View
from .....envs.galaxy_trucker.actions import PIECES
from .....envs.galaxy_trucker.boards import CELL, LOSS_CAP, NEIGHBOUR, SQUARES, Board
from .....envs.galaxy_trucker.cards import PLANETS, Adventure, Measure
from .....envs.galaxy_trucker.components import DIRECTIONS, NONE, TRACK, Alien, Kind
from .....envs.galaxy_trucker.connectors import Edge
from .....envs.galaxy_trucker.state import DOUBLES, Figure
from .....envs.galaxy_trucker.view import HALVES, PieceView
from .layout import LINE_ODDS
from .needs import double_cannons, expected, fights_expected
from .weights import Weights

_RUIN = 100.0  # the cost of anything that ends the flight


@rule
def fly(view: View, mask: Mask, weights: Weights) -> int:
    if view.phase[Phase.FLY_ON]:
        return Actions.GIVE_UP if _is_hopeless(view, weights) else Actions.FLY_ON
    if view.phase[Phase.POWER]:
        for double in range(DOUBLES):
            if mask[Actions.POWER + double] and _wants_power(view, weights):
                return Actions.POWER + double
        return Actions.DECLINE
    if view.phase[Phase.LAND]:
        return _choose_planet(view, mask, weights)
    if view.phase[Phase.OFFER]:
        return Actions.ACCEPT if _offer_profit(view, weights) > 0 else Actions.DECLINE
    if view.phase[Phase.KEEP_PIECE]:
        return Actions.KEEP + _best_piece(view)
    if view.phase[Phase.DEFEND] and not _worth_a_charge(view, weights):
        return Actions.DECLINE
    if view.phase[Phase.BROWN_ALIEN] and not view.seats[0].most_engines:
        return Actions.DECLINE
    return _choose_square(view, mask)


@rule
def _is_hopeless(view: View, weights: Weights) -> bool:
    """Whether a ship with no engines, and Open Space ahead, has more to lose than to pick up."""
    if view.seats[0].most_engines or expected(view, Adventure.OPEN_SPACE) < 1:
        return False
    rewards = expected(view, Adventure.ABANDONED_SHIP)
    if view.seats[0].room:
        rewards += expected(view, Adventure.PLANETS)
    return expected(view, Adventure.METEORS) > weights.hopeless * rewards


@rule
def _cost_of_days(view: View, weights: Weights, days: int) -> float:
    cost = days * (weights.day[0] + weights.day[1] * view.cards_left)
    for offset in range(1, view.players):
        rival = view.seats[offset]
        if (
            rival.flying
            and -days <= rival.gap < 0
            and not (rival.marked and view.phase[Phase.LAND])
        ):
            cost += (
                weights.place[0] + weights.place[1] / (view.cards_left + 1)
            ) * view.round_number
        if rival.gap + days >= TRACK - 1:
            cost += _RUIN
    return cost


@rule
def _worth_of_goods(view: View, weights: Weights, gain: int) -> float:
    """What new goods are worth, given that later ones may push them out of the holds."""
    return gain / (
        1 + abs(weights.crowding) * expected(view, Adventure.PLANETS) / max(view.seats[0].room, 1)
    )


@rule
def _choose_planet(view: View, mask: Mask, weights: Weights) -> int:
    best: int = Actions.DECLINE
    bar, behind = _cost_of_days(view, weights, view.card.days), 0
    for offset in range(1, view.players):
        behind += view.seats[offset].waiting
    for planet in range(PLANETS):
        merit = _worth_of_goods(view, weights, view.planets[planet].gain)
        merit += weights.denial[1] * behind * view.planets[planet].worth
        if mask[Actions.LAND + planet] and merit > bar:
            best, bar = Actions.LAND + planet, merit
    return best


@rule
def _offer_profit(view: View, weights: Weights) -> float:
    card = view.card
    profit = card.credits + _worth_of_goods(view, weights, card.gain)
    for offset in range(1, view.players):
        if view.seats[offset].waiting and view.seats[offset].crew >= view.seats[0].crew - 2:
            profit += weights.denial[0]
    if card.adventure[Adventure.ABANDONED_SHIP]:
        left = view.seats[0].crew - card.crew_lost
        profit -= card.crew_lost * weights.hand * view.cards_left
        profit -= _RUIN if left < 1 else weights.skeleton * _threats_to_crew(view) / left
    return profit - _cost_of_days(view, weights, card.days)


@rule
def _threats_to_crew(view: View) -> float:
    raids = expected(view, Adventure.SLAVERS) + expected(view, Adventure.COMBAT_ZONE)
    return raids + expected(view, Adventure.EPIDEMIC)


@rule
def _reserve(view: View, weights: Weights) -> float:
    """The charges that the rest of the flight is likely to need."""
    swarms = expected(view, Adventure.METEORS) * view.seats[0].shielded / DIRECTIONS
    fights = fights_expected(view) * double_cannons(view)
    return weights.reserve[0] * fights + weights.reserve[1] * swarms


@rule
def _wants_power(view: View, weights: Weights) -> bool:
    card, own = view.card, view.seats[0]
    if card.adventure[Adventure.OPEN_SPACE]:
        last_resort = 0 if own.engines else expected(view, Adventure.OPEN_SPACE)
        return not card.strength or own.charges > _reserve(view, weights) + last_resort
    by_engines = card.measure[Measure.ENGINES]
    # The view's ceiling counts only the charges that are left, so add what is already paid for.
    paid = card.strength - (own.engines if by_engines else own.cannons)
    most = (own.most_engines if by_engines else own.most_cannons) + paid
    most = min(most, _all_powered(view, by_engines))
    if not card.adventure[Adventure.COMBAT_ZONE]:
        return card.strength < (card.bar + 1 if most > card.bar else card.bar) <= most
    safe = HALVES + 1
    for offset in range(1, view.players):
        rival = view.seats[offset]
        if rival.marked:
            safe = min(safe, card.bar)
        elif rival.waiting:
            safe = min(safe, (rival.most_engines if by_engines else rival.most_cannons) + 1)
    return card.strength < safe <= most


@rule
def _all_powered(view: View, by_engines: int) -> int:
    """Twice the strength with every double powered."""
    own, doubles = view.seats[0], view.own.doubles
    if by_engines:
        return (own.engines or 4 * view.own.aliens[Alien.BROWN]) + 4 * doubles[
            Figure.DOUBLE_ENGINES
        ]
    powered = 4 * doubles[Figure.FRONT_DOUBLES] + 2 * doubles[Figure.SIDE_DOUBLES]
    return (own.cannons or 4 * view.own.aliens[Alien.PURPLE]) + powered


@rule
def _piece_merit(piece: PieceView) -> float:
    crewed = 30 * (piece.humans > 0) + 8 * (piece.engines > 0)
    return crewed + 1.5 * piece.tiles + piece.worth + 0.3 * (piece.humans + piece.charges)


@rule
def _best_piece(view: View) -> int:
    best = 0
    for index in range(1, PIECES):
        if _piece_merit(view.pieces[index]) > _piece_merit(view.pieces[best]):
            best = index
    return best


@rule
def _worth_a_charge(view: View, weights: Weights) -> bool:
    """Whether to spend a charge. A scarce one is kept if the loss is small and insured (GT-62)."""
    own, left = view.seats[0], view.pieces[_best_piece(view)]
    if own.charges > _reserve(view, weights) or not left.humans or not left.engines:
        return True
    insured = not view.board[Board.THREE_A] and own.lost >= LOSS_CAP[view.round_number - 1]
    return (own.tiles - left.tiles) * (2 - insured) + own.worth - left.worth > weights.stake


@rule
def _peril(view: View, square: int) -> float:
    """Roughly how likely the tile on a square is to be lost."""
    peril, joins = 0.0, 0
    for direction in range(DIRECTIONS):
        beside = NEIGHBOUR[square, direction]
        connector = view.ship[CELL[square]].edges[direction] > Edge.SMOOTH
        if beside == NONE or not view.ship[CELL[beside]].kind:
            peril += LINE_ODDS[square, direction] * (1 + connector)
        else:
            joins += connector
    return peril + 4 / max(joins, 1)


@rule
def _contacts(view: View, square: int) -> int:
    """The occupied cabins joined to a square."""
    count = 0
    for direction in range(DIRECTIONS):
        beside = NEIGHBOUR[square, direction]
        if beside != NONE and view.ship[CELL[square]].edges[direction] > Edge.SMOOTH:
            shown = view.ship[CELL[beside]]
            count += shown.load > 0 and shown.kind - 1 in (Kind.CABIN, Kind.START_CABIN)
    return count


@rule
def _choose_square(view: View, mask: Mask) -> int:
    """Put things in the safest place and take them from the riskiest, sparing aliens if it can."""
    boarding = view.phase[Phase.PURPLE_ALIEN] or view.phase[Phase.BROWN_ALIEN]
    best: int = Actions.DECLINE
    best_merit = -1e9
    for square in range(SQUARES):
        if mask[Actions.SQUARE + square]:
            merit = _peril(view, square)
            if boarding or view.phase[Phase.LOSE_CREW]:
                merit += 8 * _contacts(view, square) * expected(view, Adventure.EPIDEMIC)
            if view.ship[CELL[square]].alien:
                merit += _RUIN if view.own.humans == 1 else -_RUIN
            if boarding or view.phase[Phase.STOW]:
                merit = -merit
            if merit > best_merit:
                best, best_merit = Actions.SQUARE + square, merit
    return best
