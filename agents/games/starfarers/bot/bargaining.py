"""Offers, replies and counter-offers. Each card of a draft is worked out afresh from the view."""

from .....envs.core import Array, Mask, rule, total
from .....envs.starfarers import Actions, View
from .....envs.starfarers.board import NONE
from .....envs.starfarers.components import RESOURCES, SEATS
from .....envs.starfarers.view import SeatView
from .planning import PRICE, Plan, best_card, card_value
from .weights import Weights

_ACCEPT, _COUNTER, _CLOSE = range(3)
_MAX_GIVEN = 2


@rule
def _gain(view: View, weights: Weights, plan: Plan, gets: Array[int], gives: Array[int]) -> float:
    gain = 0.0
    for resource in range(RESOURCES):
        for card in range(gets[resource]):
            gain += card_value(view, weights, plan, resource, view.hand[resource] + card + 1)
        for card in range(gives[resource]):
            gain -= card_value(view, weights, plan, resource, view.hand[resource] - card)
    return gain


@rule
def _price_of_helping(view: View, weights: Weights, partner: SeatView) -> float:
    if view.target_points - partner.points < weights.embargo:
        return 1e9
    return weights.envy * max(partner.points - view.seats[0].points, 0)


@rule
def _may_hold(rival: SeatView, resource: int) -> bool:
    return rival.known[resource] > 0 or rival.cards > total(rival.known)


@rule
def _sought(view: View, weights: Weights, plan: Plan) -> int:
    """The goal's missing card that has been refused least, among those that rivals should hold."""
    best, best_merit = NONE, -1e9
    for resource in range(RESOURCES):
        if view.hand[resource] < PRICE[plan[0], resource] and view.refused[resource] < _MAX_GIVEN:
            holders = 0.0
            for offset in range(1, view.players):
                rival = view.seats[offset]
                holders += rival.known[resource] + (rival.cards - total(rival.known)) / RESOURCES
            merit = min(holders, 3.0) - 2 * view.refused[resource]
            if holders >= 1 and merit > best_merit:
                best, best_merit = resource, merit
    return best


@rule
def next_offer(view: View, mask: Mask, weights: Weights, plan: Plan) -> int:
    """The next card to give in an offer: one spare for a missing card, or two after a refusal."""
    sought, draft = _sought(view, weights, plan), view.seats[0].gives
    if sought == NONE or total(draft) > view.refused[sought]:
        return NONE
    best, best_cost, spare = NONE, 1e9, 0
    for resource in range(RESOURCES):
        nth = view.hand[resource] - draft[resource]
        if mask[Actions.OFFER + resource] and nth > PRICE[plan[0], resource]:
            spare += nth - PRICE[plan[0], resource]
            cost = card_value(view, weights, plan, resource, nth)
            for offset in range(1, view.players):
                rival = view.seats[offset]
                cost += weights.appeal[0] * rival.income[resource]
                cost += weights.appeal[1] * rival.known[resource]
            if cost < best_cost:
                best, best_cost = Actions.OFFER + resource, cost
    return best if min(spare + total(draft), view.max_trade_cards) > view.refused[sought] else NONE


@rule
def draft_offer(view: View, mask: Mask, weights: Weights, plan: Plan) -> int:
    action, sought = next_offer(view, mask, weights, plan), _sought(view, weights, plan)
    if action == NONE and sought != NONE and mask[Actions.REQUEST + sought]:
        return Actions.REQUEST + sought
    return best_card(view, weights, plan, mask, Actions.REQUEST, True) if action == NONE else action


@rule
def _offerer(view: View) -> SeatView:
    for offset in range(1, view.players):
        if view.seats[offset].active:
            return view.seats[offset]
    return view.seats[0]


@rule
def _counter(view: View, weights: Weights, plan: Plan, given: int) -> tuple[int, float]:
    """The best other card to ask of the offerer in return for one, and the gain."""
    offerer, best, best_value = _offerer(view), NONE, -1e9
    for resource in range(RESOURCES):
        if not (offerer.gives[resource] or offerer.gets[resource] or resource == given):
            value = card_value(view, weights, plan, resource, view.hand[resource] + 1)
            if _may_hold(offerer, resource) and value > best_value:
                best, best_value = resource, value
    return best, best_value - card_value(view, weights, plan, given, view.hand[given])


@rule
def reply(view: View, mask: Mask, weights: Weights, plan: Plan) -> int:
    offerer = _offerer(view)
    price = _price_of_helping(view, weights, offerer)
    gain = _gain(view, weights, plan, offerer.gives, offerer.gets)
    if mask[Actions.ACCEPT] and gain > weights.margin[_ACCEPT] + price:
        return Actions.ACCEPT
    for resource in range(RESOURCES):
        if offerer.gets[resource] and mask[Actions.OFFER + resource]:
            gain = _counter(view, weights, plan, resource)[1]
            if gain > weights.margin[_COUNTER] + price:
                return Actions.OFFER + resource
    return Actions.DECLINE


@rule
def draft_counter(view: View, mask: Mask, weights: Weights, plan: Plan) -> int:
    for given in range(RESOURCES):
        if view.seats[0].gives[given]:
            asked = _counter(view, weights, plan, given)[0]
            if asked != NONE and mask[Actions.REQUEST + asked]:
                return Actions.REQUEST + asked
    return best_card(view, weights, plan, mask, Actions.REQUEST, True)


@rule
def close(view: View, mask: Mask, weights: Weights, plan: Plan) -> int:
    best, best_gain = Actions.DECLINE.value, weights.margin[_CLOSE]
    for offset in range(1, SEATS):
        if mask[Actions.CONFIRM + offset - 1]:
            rival = view.seats[offset]
            gain = _gain(view, weights, plan, rival.gives, rival.gets)
            gain -= weights.envy * max(rival.points - view.seats[0].points, 0)
            if gain > best_gain:
                best, best_gain = Actions.CONFIRM + offset - 1, gain
    return best
