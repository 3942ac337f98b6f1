"""The scripted bot for Empire, Admiral, Fleet: rules of thumb for keeping, stopping and theft."""

from ....envs.core import Array, Mask, Record, Stream, rule, weight
from ....envs.empire_admiral_fleet import Actions, Phase, View
from ....envs.empire_admiral_fleet.components import COLONY_DICE, DICE, ROLES, SYMBOL, Empire
from ....envs.empire_admiral_fleet.options import Mode
from ....envs.empire_admiral_fleet.view import SeatView


class Weights(Record):
    empire: Array[float] = weight(
        "each die's merit as Empire; one below 0 is refused while a roll remains",
        (6.6, 5.5, 5.5, 8.7, 4.5, -1.0),
    )
    spare: Array[float] = weight(
        "each die's merit as Admiral or Fleet, where it cannot show its symbol",
        (2.0, 3.0, 3.0, 1.0, 4.0, 5.0),
    )
    enough: float = weight("the colonies worth stopping on with one roll left", 7.0)
    per_roll: float = weight("more colonies wanted for each further roll left", 1.5)
    per_rival: float = weight("more colonies wanted for each rival yet to roll", 0.6)
    reroll_below: float = weight("throw a single colony die that is worth less than this", 3.0)
    lead: float = weight("the merit of robbing a rival, for each win or credit of lead", 0.5)


STYLES: dict[str, dict[str, float]] = {}


@rule
def choose(view: View, mask: Mask, weights: Weights, luck: Stream) -> int:
    if not view.phase[Phase.ROLLING]:
        return _choose_victim(view, mask, weights)
    if not view.kept[ROLES]:
        return _fill_role(view, mask, weights)
    if not mask[Actions.ROLL]:
        return Actions.STOP
    poor = _poor_dice(view, weights) if view.colony_reroll else 0
    if _has_enough(view, weights, poor != 0):
        return Actions.STOP
    return Actions.ROLL_SOME + poor - 1 if 0 < poor < (1 << COLONY_DICE) - 1 else Actions.ROLL


@rule
def _fill_role(view: View, mask: Mask, weights: Weights) -> int:
    best: int = Actions.ROLL if mask[Actions.ROLL] else Actions.STOP
    best_merit = 0.0 if mask[Actions.ROLL] else -1e9
    for die in range(DICE):
        merit = weights.empire[die] if view.kept[0] else weights.spare[die]
        if not view.powers[die]:
            merit = weights.empire[Empire.TARKA] if view.kept[0] else weights.spare[Empire.HIVER]
        if mask[Actions.KEEP + die] and merit > best_merit:
            best, best_merit = Actions.KEEP + die, merit
    return best


@rule
def _has_enough(view: View, weights: Weights, can_improve: bool) -> bool:
    """Whether the turn leads the round by enough for the rolls and the rivals still to come."""
    doubling = 2 if view.empire[Empire.MORRIGI] and view.powers[Empire.MORRIGI] else 1
    wanted = weights.enough + weights.per_roll * (view.rolls_left - 1)
    if view.mode[Mode.SOLITAIRE]:
        return view.turn_score >= wanted * doubling and not can_improve
    waiting, claims = 0, 0
    for offset in range(1, view.players):
        waiting += view.seats[offset].waiting
        claims += view.seats[offset].claim == 1
    if view.turn_score + _theft_swing(view, claims) <= view.to_beat:
        return False
    wanted += weights.per_rival * (waiting - 1)
    return not waiting or (view.turn_score >= wanted * doubling and not can_improve)


@rule
def _theft_swing(view: View, claims: int) -> int:
    """Roughly how far thefts will move the viewer against the leader."""
    if view.in_force[Empire.TARKA] or view.in_force[Empire.ZUUL]:
        return 0
    swing = 0
    for offset in range(1, view.players):
        if view.in_force[Empire.LIIR] and view.seats[offset].score == view.to_beat:
            swing = _loot(view.seats[offset]) * (2 + view.seats[offset].doubled)
    lowest = SYMBOL
    for die in range(DICE):
        if 0 < _face(view, die) < lowest:
            lowest = _face(view, die)
    return swing - claims * (lowest % SYMBOL) * (2 + view.in_force[Empire.MORRIGI])


@rule
def _face(view: View, die: int) -> int:
    """What a loose die shows; 0 for a kept one."""
    for face in range(SYMBOL):
        if view.faces[die, face]:
            return face + 1
    return 0


@rule
def _loot(rival: SeatView) -> int:
    lowest = SYMBOL
    for slot in range(COLONY_DICE):
        if rival.loot[slot]:
            lowest = min(lowest, rival.loot[slot])
    return lowest % SYMBOL


@rule
def _poor_dice(view: View, weights: Weights) -> int:
    """The colony dice worth throwing: low numbers, and any symbol but a Morrigi that doubles."""
    chosen, position = 0, 0
    for die in range(DICE):
        face = _face(view, die)
        if face:
            doubles = die == Empire.MORRIGI and view.in_force[die]
            if (face == SYMBOL and not doubles) or face < weights.reroll_below:
                chosen |= 1 << position
            position += 1
    return chosen


@rule
def _choose_victim(view: View, mask: Mask, weights: Weights) -> int:
    """Rob the rival who leads the round, or failing that the match."""
    best, best_merit = 0, -1e9
    for offset in range(1, view.players):
        rival = view.seats[offset]
        merit = weights.lead * rival.lead + _loot(rival) * (1 + (rival.score == view.to_beat))
        if mask[Actions.TARGET + offset - 1] and merit > best_merit:
            best, best_merit = Actions.TARGET + offset - 1, merit
    return best
