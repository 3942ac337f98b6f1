"""What each order should bring the bot, given a guess at the rivals' orders."""

import numpy as np

from .....envs.core import Mask, Stream, rule, uniform
from .....envs.merchant_prince import Actions, View
from .....envs.merchant_prince.components import HOMEWORLD, ZONES, Card
from .....envs.merchant_prince.rules.departure import wear
from .....envs.merchant_prince.rules.homecoming import markup
from .....envs.merchant_prince.state import Order
from .....envs.merchant_prince.view import SeatView
from .weights import Weights

_MEAN_CARD = 5 / 3


@rule
def best_order(view: View, mask: Mask, weights: Weights, luck: Stream) -> int:
    best, most = 0, -np.inf
    for action in range(Actions.SWAP):
        if mask[action]:
            if action >= Actions.RAID:
                value = _raid_value(view, weights, action - Actions.RAID + 1)
            elif action >= Actions.TRADE:
                value = _trade_value(view, weights, action - Actions.TRADE + 1)
            elif action == Actions.HOME:
                value = _home_value(view, weights)
            else:
                value = _stay_value(view, weights)
            value += weights.blur * uniform(luck)
            if value > most:
                best, most = action, value
    return best


@rule
def zone_of(player: SeatView) -> int:
    for zone in range(1, ZONES + 1):
        if player.zone[zone]:
            return zone
    return HOMEWORLD


@rule
def _load(view: View) -> int:
    """The cards that the next loading would bring."""
    return min(1 + view.ship[Card.DECKHAND], view.ship[Card.CARGO_SPACE] - view.seats[0].cargo)


@rule
def _card_value(view: View, zone: int) -> float:
    """What a card taken aboard in this zone should sell for."""
    brokered = min(1.0, view.ship[Card.BROKER] / view.ship[Card.CARGO_SPACE])
    return _MEAN_CARD + zone + brokered if view.turns_left else 0.0


@rule
def _turn_cost(view: View, weights: Weights) -> float:
    load = min(1 + view.ship[Card.DECKHAND], view.ship[Card.CARGO_SPACE])
    return weights.tempo * load * _card_value(view, min(view.ship[Card.JUMP], ZONES))


@rule
def _repairs(view: View, weights: Weights, bill: int, paid: int) -> float:
    """The cost of a bill, with ruin if it comes to that after `paid` in fees."""
    repairs = max(0, bill - view.ship[Card.ENGINEER])
    leeway = min(view.seats[0].leeway, view.ruin_debt + view.budget) - paid
    return repairs + weights.ruin * (repairs >= leeway)


@rule
def _spite(view: View, weights: Weights) -> float:
    return weights.spite / (view.players - 1)


@rule
def _raid_risk(view: View, weights: Weights, rival: SeatView, zone: int, cards: int) -> float:
    """The chance that a rival raids, times the loss if it finds these cards in this zone."""
    if rival.ship[Card.JUMP] < zone or not rival.threat:
        return 0.0
    record = rival.raids / (rival.raids + rival.voyages + 1)
    chance = min(1.0, weights.fear * rival.threat + weights.record * record)
    taken = max(0, min(rival.threat - rival.reply, cards, rival.ship[Card.CARGO_SPACE]))
    spite = _spite(view, weights)
    loss = _repairs(view, weights, rival.threat, 0) - spite * rival.reply
    return chance * (loss + taken * _card_value(view, zone) * (1 + spite))


@rule
def _trade_value(view: View, weights: Weights, zone: int) -> float:
    load, income = _load(view), view.zones[zone - 1].income
    cash = income - zone - _repairs(view, weights, wear(Order.TRADE, zone), zone - income)
    cards = load + weights.spare_room * (view.ship[Card.CARGO_SPACE] - load)
    value = weights.trading + cash + cards * _card_value(view, zone) - _turn_cost(view, weights)
    guessed = weights.ambush[min(view.ship[Card.JUMP], view.budget, ZONES) - zone]
    for offset in range(1, view.players):
        rival = view.seats[offset]
        faster = rival.ship[Card.MANEUVER] > view.ship[Card.MANEUVER]
        exposure = guessed * (not rival.cargo) + weights.pursuit * faster
        value -= exposure * _raid_risk(view, weights, rival, zone, load)
    return value + weights.ruin * (cash >= view.to_go)


@rule
def _stay_value(view: View, weights: Weights) -> float:
    own = view.seats[0]
    zone = zone_of(own)
    value = 1.0 if zone == HOMEWORLD or not view.local_trade_home_only else 0.0
    value += weights.ruin * (value >= view.to_go)
    if zone == HOMEWORLD:
        return value
    load = _load(view)
    value += weights.lingering + load * _card_value(view, zone) - _turn_cost(view, weights)
    value += weights.dodge * own.cargo * (view.zones[zone - 1].sellers > 0)
    for offset in range(1, view.players):
        rival = view.seats[offset]
        if not rival.cargo:
            value -= _raid_risk(view, weights, rival, zone, own.cargo + load)
    return value


@rule
def _home_value(view: View, weights: Weights) -> float:
    """The value of going home. The hold counts only if this may be the last chance to sell it."""
    own = view.seats[0]
    last_chance, value = view.sale >= view.to_go or not view.turns_left, 0.0
    for offset in range(1, view.players):
        rival = view.seats[offset]
        last_chance = last_chance or _sale_would_end_game(view, rival)
        lead = rival.ship[Card.MANEUVER] - view.ship[Card.MANEUVER]
        if own.cargo and not rival.cargo and lead >= 0:
            caught = 1.0 if lead else weights.surprise
            value -= caught * _raid_risk(view, weights, rival, zone_of(own), own.cargo)
    return value + (view.sale + weights.ruin) * (last_chance and own.cargo > 0)


@rule
def _sale_would_end_game(view: View, rival: SeatView) -> bool:
    sale = rival.hold + markup(rival.cargo, zone_of(rival), rival.ship[Card.BROKER])
    return rival.cargo > 0 and rival.cash + sale >= view.target


@rule
def _raid_value(view: View, weights: Weights, zone: int) -> float:
    """The expected spoils of a raid in a zone, less the wear if no rival is met there."""
    value, unmet = weights.raiding, 1.0
    for offset in range(1, view.players):
        rival = view.seats[offset]
        chance = unmet * _chance_to_meet(view, weights, rival, zone)
        if chance:
            value += chance * _spoils(view, weights, rival, zone)
            unmet -= chance
    return value - unmet * _repairs(view, weights, wear(Order.RAID, zone), 0)


@rule
def _chance_to_meet(view: View, weights: Weights, rival: SeatView, zone: int) -> float:
    if not rival.cargo:
        farthest = min(rival.ship[Card.JUMP], rival.cash, ZONES)
        trading = (rival.voyages + 1) / (rival.voyages + rival.raids + 1)
        return trading * weights.sailing[farthest - zone] if zone <= farthest else 0.0
    if not rival.zone[zone]:
        return 0.0
    lead = view.ship[Card.MANEUVER] - rival.ship[Card.MANEUVER]
    if lead > 0:
        return 1.0 - weights.surprise * (lead == 1)
    return weights.loitering * (rival.cargo < rival.ship[Card.CARGO_SPACE] and not rival.raider)


@rule
def _spoils(view: View, weights: Weights, rival: SeatView, zone: int) -> float:
    cards = rival.cargo or min(1 + rival.ship[Card.DECKHAND], rival.ship[Card.CARGO_SPACE])
    taken = max(0, min(rival.raid_hits - rival.raid_damage, cards, view.ship[Card.CARGO_SPACE]))
    damage, spite = max(0, rival.raid_hits - rival.ship[Card.ENGINEER]), _spite(view, weights)
    value = spite * (damage + weights.ruin * (damage >= rival.leeway))
    value -= _repairs(view, weights, wear(Order.RAID, zone) + rival.raid_damage, 0)
    if taken:
        value += taken * _card_value(view, zone) * (1 + spite) - _turn_cost(view, weights)
        value += weights.rescue * _sale_would_end_game(view, rival)
    return value
