"""Step 5: raiders pick their prey, both ships fire, and the winner plunders (MP-25 to MP-29)."""

from ...core import Array, announce, rule
from ..components import NOBODY, VALUES, Card
from ..events import Events
from ..state import Order, Player, State
from .profit import cargo, worth


@rule
def hits(ship: Array[int], enemy: Array[int], attacking: bool) -> int:
    """MP-27."""
    beams = max(0, ship[Card.LASER] - 2 * enemy[Card.SAND])
    rockets = max(0, ship[Card.MISSILE] - enemy[Card.PILOT]) if attacking else 0
    aimed = min(ship[Card.GUNNER], beams + rockets)
    return max(0, beams + 2 * rockets + aimed - enemy[Card.ARMOR])


@rule
def raid(state: State, seat: int) -> None:
    raider = state.players[seat]
    if raider.report.order != Order.RAID:
        return
    target = _target(state, raider)
    if target == NOBODY:
        announce(Events.NO_PREY, seat)
        return
    victim = state.players[target]
    scored, suffered = hits(raider.ship, victim.ship, True), hits(victim.ship, raider.ship, False)
    _record_fire(raider, target, scored, suffered)
    _record_fire(victim, seat, suffered, scored)
    announce(Events.ATTACK, seat, target, scored, suffered)
    if scored > suffered:
        _plunder(raider, victim, scored - suffered)
        announce(Events.PLUNDER, seat, target, raider.report.loot, raider.hold)


@rule
def _target(state: State, raider: Player) -> int:
    """The richest hold within reach, the earlier in dock order if equal (MP-25, MP-26)."""
    target, richest = NOBODY, 0
    for place in range(state.docked):
        prey = state.players[state.dock[place]]
        if prey.zone != raider.zone or prey.report.order == Order.RAID or prey.report.fought:
            continue
        faster = raider.ship[Card.MANEUVER] > prey.ship[Card.MANEUVER]
        if (faster or prey.report.order != Order.HOME) and worth(prey.hold) > richest:
            target, richest = state.dock[place], worth(prey.hold)
    return target


@rule
def _record_fire(player: Player, enemy: int, scored: int, suffered: int) -> None:
    """MP-28."""
    report = player.report
    report.fought, report.enemy, report.hits = True, enemy, scored
    report.bill += suffered


@rule
def _plunder(raider: Player, victim: Player, margin: int) -> None:
    """MP-29."""
    room = min(margin, raider.ship[Card.CARGO_SPACE] - cargo(raider))
    for value in range(VALUES, 0, -1):
        cards = min(room, victim.hold[value - 1])
        victim.hold[value - 1] -= cards
        raider.hold[value - 1] += cards
        raider.report.loot += cards * value
        room -= cards
