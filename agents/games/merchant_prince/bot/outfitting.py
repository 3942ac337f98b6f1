"""What each ship card is worth to the bot, and so what it buys and discards."""

import numpy as np

from .....envs.core import rule, scratch
from .....envs.merchant_prince import View
from .....envs.merchant_prince.components import CATEGORIES, COPIES, ZONES, Card
from .....envs.merchant_prince.rules.battles import hits
from .....envs.merchant_prince.view import SeatView
from .orders import zone_of
from .weights import Weights

_NO_CARD = -1
_POINTS_A_TURN = 5


@rule
def best_purchase(view: View, weights: Weights, zeal: float) -> int:
    """The card to buy next, or -1. No purchase may spoil a sale that would reach the target."""
    if not view.budget or view.sale == view.to_go:
        return _NO_CARD
    jump = view.ship[Card.JUMP]
    best, needed = _NO_CARD, weights.price + weights.scarcity / view.budget
    if view.budget <= min(jump, ZONES) and not view.seats[0].cargo:
        needed += weights.reserve[view.budget - 1]
    needed -= weights.dig * (not jump) + weights.turnover * _draw_merit(view, weights)
    for card in range(CATEGORIES):
        if view.cards[card].hand:
            merit = _merit(view, weights, zeal, card)
            if merit > needed:
                best, needed = card, merit
    return best


@rule
def worst_card(view: View, weights: Weights, zeal: float) -> int:
    worst, least = _NO_CARD, np.inf
    for card in range(CATEGORIES):
        copies = view.cards[card].hand
        if copies:
            merit = _merit(view, weights, zeal, card) - weights.decline[card] * (copies - 1)
            if merit < least:
                worst, least = card, merit
    return worst


@rule
def _future(view: View, weights: Weights) -> float:
    """The share of a card's lasting merit that there is still time to enjoy."""
    points = min(view.to_go - view.sale, view.rival_to_go, _POINTS_A_TURN * view.turns_left)
    return max(0.0, min(points / weights.horizon, 1.0))


@rule
def _draw_merit(view: View, weights: Weights) -> float:
    total, cards = 0.0, 0
    for card in range(CATEGORIES):
        total += view.cards[card].deck * max(0.0, _lasting_merit(view, weights, card))
        cards += view.cards[card].deck
    return _future(view, weights) * total / max(cards, 1)


@rule
def _merit(view: View, weights: Weights, zeal: float, card: int) -> float:
    merit = _lasting_merit(view, weights, card) + weights.laden[card] * (view.seats[0].cargo > 0)
    merit *= _future(view, weights)
    if card == Card.BROKER and view.seats[0].cargo:
        contested = view.zones[zone_of(view.seats[0]) - 1].sellers > 0
        if contested and view.ship[card] == view.cards[card].rivals:
            merit += weights.outbid * view.seats[0].cargo
    elif card >= Card.ARMOR or card in (Card.PILOT, Card.GUNNER, Card.MANEUVER):
        total = 0.0
        for offset in range(1, view.players):
            if view.seats[offset].ship[Card.JUMP]:
                total += _battle_merit(view, view.seats[offset], weights, zeal, card)
        merit += total / (view.players - 1)
    return merit


@rule
def _lasting_merit(view: View, weights: Weights, card: int) -> float:
    owned, spaces = view.ship[card], view.ship[Card.CARGO_SPACE]
    if card in (Card.JUMP, Card.DECKHAND) and owned >= COPIES - 1:
        return 0.0
    merit = weights.worth[card] - weights.decline[card] * owned
    if card == Card.JUMP:
        return merit + weights.jump[owned]
    if card == Card.CARGO_SPACE and spaces <= view.ship[Card.DECKHAND]:
        return merit + weights.room
    if card == Card.DECKHAND and owned + 1 < spaces:
        return merit + weights.hands
    if card == Card.BROKER and owned < spaces:
        return merit + weights.brokerage
    return merit


@rule
def _battle_merit(view: View, rival: SeatView, weights: Weights, zeal: float, card: int) -> float:
    """What one more card changes in battles with this rival."""
    lag = rival.ship[Card.MANEUVER] - view.ship[Card.MANEUVER]
    laden = view.seats[0].cargo > 0
    caution = 1 + weights.alarm * (laden and not rival.cargo)
    in_range = rival.cargo > 0 and not laden and zone_of(rival) <= view.ship[Card.JUMP]
    pounce = weights.pounce * (in_range and lag < view.cards[Card.MANEUVER].hand)
    if card == Card.MANEUVER:
        if lag < 0:
            return 0.0
        flight = weights.escape / lag if lag else weights.head_start
        chase = (weights.chase + pounce) / (lag + 1)
        return caution * flight * rival.threat + zeal * chase * rival.raid_hits
    ship = scratch(CATEGORIES, np.int16)
    for each in range(CATEGORIES):
        ship[each] = view.ship[each]
    ship[card] += 1
    merit = caution * weights.guard * (rival.threat - hits(rival.ship, ship, True))
    if rival.threat:
        merit += weights.reply * (hits(ship, rival.ship, False) - rival.reply)
    edge = hits(ship, rival.ship, True) - rival.raid_hits
    if rival.raid_hits:
        edge += rival.raid_damage - hits(rival.ship, ship, False)
    return merit + zeal * edge * (weights.attack + pounce + weights.momentum * rival.raid_hits)
