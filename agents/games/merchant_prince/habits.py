"""Merchant Prince's habits, which prey on a rival's route, and its rivals."""

from ....envs.core import Mask, Stream, rule, uniform
from ....envs.merchant_prince import Actions, View
from ....envs.merchant_prince.components import ZONES, Card
from ....envs.merchant_prince.view import SeatView
from ...scripted.habits import leaning, usual_choice
from . import bot as scripted
from .bot.orders import zone_of

_usual = usual_choice("merchant_prince", scripted)


class Habits(scripted.Weights):
    waylay: float = leaning("the chance to raid the zone where an outgunned rival should trade")
    guess_nearer: float = leaning("how many zones short of a rival's range it is expected", 2)
    stalk: float = leaning("the chance to raid an outgunned rival that is laden and slower")
    shadow: float = leaning("the chance to trade where a rival should, and spoil its price")
    stay_near: float = leaning("how many of the outer zones it never trades in", 2)


@rule
def choose(view: View, mask: Mask, habits: Habits, luck: Stream) -> int:
    action = _usual(view, mask, habits, luck)
    if action >= Actions.SWAP:
        return action
    rival = _richest_rival(view)
    zone = zone_of(rival) if rival.cargo else _expected_zone(rival, habits)
    if zone and mask[Actions.RAID + zone - 1] and rival.raid_hits > rival.raid_damage:
        is_slower = rival.ship[Card.MANEUVER] < view.ship[Card.MANEUVER]
        if uniform(luck) < (habits.stalk * is_slower if rival.cargo else habits.waylay):
            return Actions.RAID + zone - 1
    if not Actions.TRADE <= action < Actions.RAID:
        return action
    if (
        zone
        and not rival.cargo
        and mask[Actions.TRADE + zone - 1]
        and uniform(luck) < habits.shadow
    ):
        action = Actions.TRADE + zone - 1
    return min(action, Actions.TRADE + ZONES - 1 - int(habits.stay_near + 0.5))


@rule
def _richest_rival(view: View) -> SeatView:
    best, most = 1, -1
    for offset in range(1, view.players):
        rival = view.seats[offset]
        if rival.playing and rival.cash + rival.hold > most:
            best, most = offset, rival.cash + rival.hold
    return view.seats[best]


@rule
def _expected_zone(rival: SeatView, habits: Habits) -> int:
    """Where a rival with an empty hold is expected to trade; 0 if it cannot."""
    farthest = min(rival.ship[Card.JUMP], rival.cash, ZONES)
    return max(farthest - int(habits.guess_nearer + 0.5), min(farthest, 1))


def _keener_on(**more: float) -> list[float]:
    """The scripted bot's `worth`, with more for some categories."""
    worth = scripted.Weights.fields["worth"].default
    return [worth[card] + more.get(card.name.lower(), 0.0) for card in Card]


OPEN: dict[str, dict[str, object]] = {
    "ambusher": {"waylay": 0.8, "worth": _keener_on(missile=4, laser=2)},
}

HELD_OUT: dict[str, dict[str, object]] = {
    "coaster": {"stay_near": 1, "jump": (37.0, 7.5, -20.0), "raiding": -6.0},
    "ironclad": {"worth": _keener_on(armor=7, pilot=4, sand=4), "raiding": -9.0, "fear": 0.0},
    "privateer": {"worth": _keener_on(laser=6, gunner=9), "attack": 1.5, "raiding": 1.0},
    "hauler": {"worth": _keener_on(cargo_space=6, deckhand=-6), "hands": 2.0, "lingering": -1.0},
    "stalker": {"stalk": 1.0, "worth": _keener_on(maneuver=5, missile=3), "pounce": 4.0},
    "undercutter": {"shadow": 1.0, "worth": _keener_on(broker=5), "outbid": 2.0},
    "wrecker": {"spite": 3.0, "ruin": 40.0, "attack": 1.6, "momentum": 0.2, "waylay": 0.3},
}
