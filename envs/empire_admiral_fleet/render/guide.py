"""What the browser's table says of each decision, and shows between two of them."""

from ...core import has, seat_name
from ...drawing.guide import Guide, Menu, Moment, Past, Weight
from ..actions import Actions
from ..components import DICE, EMPIRE_NAMES, ROLE_NAMES, ROLES, Empire
from ..rules.match import score_round
from ..rules.powers import applying, round_score, steal, turn_score
from ..rules.turn import keepable, loose_dice, roll_limit
from ..state import Phase, State
from .explanations import why_no_loot
from .picture import draw
from .text import next_role, standing
from .words import ROLE_FACES


def lesson(state: State, seat: int) -> str:
    if state.phase == Phase.LIIR:
        return "Your Liir symbol steals the lowest colony die of a player who has had a turn."
    if state.phase == Phase.HIVER:
        return "Your Hiver symbol will steal the lowest colony die of a player who has yet to roll."
    if state.turn.kept < ROLES:
        return f"You need {next_role(state)}. Unless you fill all three roles, you score 0."
    best = max(round_score(state.players[other].result) for other in range(state.seats))
    rival = f" The best score of this round so far is {best}." if state.seats > 1 else ""
    return f"You have qualified. Stop, or roll again and take what comes.{rival}"


def menu(state: State, seat: int) -> Menu:
    return {"": [Actions.ROLL, Actions.STOP], "Keep a die": Actions.KEEP.actions}


def obstacles(state: State, seat: int) -> dict[int, str]:
    turn = state.turn
    if state.phase != Phase.ROLLING:
        return {}
    has_roll = turn.rolls < roll_limit(turn, state.options)
    found: dict[int, str] = {
        Actions.ROLL: "roll: " + ("keep a die that fits first" if has_roll else "no roll is left"),
        Actions.STOP: "stop: not until you qualify, or can neither roll nor keep",
    }
    for die in range(DICE if turn.kept < ROLES else 0):
        why = f"it is not {ROLE_FACES[turn.kept]}" if has(loose_dice(turn), die) else "it is kept"
        found[Actions.KEEP + die] = f"keep {EMPIRE_NAMES[die]}: {why}"
    return found


def warning(state: State, seat: int, action: int) -> str:
    turn = state.turn
    if action == Actions.STOP and turn.rolls < roll_limit(turn, state.options):
        useless = not turn_score(turn, state.options) and not _steals(state)
        return "You would score 0, although you have a roll left." if useless else ""
    if action == Actions.ROLL and (fitting := keepable(turn)) and not _is_only_zuul(state, fitting):
        return f"A die fits as {ROLE_NAMES[turn.kept]}, and would be thrown with the rest."
    return ""


def _steals(state: State) -> bool:
    powers = applying(state.turn, state.options)
    return has(powers, Empire.LIIR) or has(powers, Empire.HIVER)


def _is_only_zuul(state: State, fitting: int) -> bool:
    return state.turn.kept == 0 and fitting & state.options.powers == fitting == 1 << Empire.ZUUL


def moment(state: State, seat: int | None, past: Past) -> Moment | None:
    event = past[-1]
    victim = event.facts.get("victim")
    weight = Weight.MAJOR if seat is not None and seat in (event.seat, victim) else Weight.MINOR
    match event.kind:
        case "roll":
            who = seat_name(state.current)
            return Moment(f"{who} makes roll {state.turn.rolls}", detail=event.text)
        case "stop":
            return Moment(event.text, weight, _why_this_score(state))
        case "theft":
            assert event.seat is not None
            steal(state, event.seat, event.facts["victim"])
            return Moment(event.text, weight)
        case "no_theft":
            why = why_no_loot(state.players[event.facts["victim"]].result)
            return Moment(event.text, weight, f"There is {why}.")
        case "round_won" | "round_drawn":
            score_round(state)
            scores = [f"{seat_name(n)} {standing(state, n)}" for n in range(state.seats)]
            tie = ["The best score is tied, or is 0."] * (event.kind == "round_drawn")
            return Moment(event.text, Weight.MAJOR, "\n".join(tie + scores))
    return None


def _why_this_score(state: State) -> str:
    if state.turn.kept < ROLES:
        return f"No roll is left, and no die shows {next_role(state)}."
    return f"{seat_name(state.current)} {standing(state, state.current)}."


def recap(state: State, seat: int | None, past: Past, caption: str) -> str:
    return draw(state, seat, caption, _last_round(past))


def _last_round(past: Past) -> dict[int, int]:
    """The scores of the round before this one. Doubling comes after thefts (EAF-25)."""
    starts = [number for number, event in enumerate(past) if event.kind == "round"]
    scores, factors = {}, {}
    for event in past[starts[-2] : starts[-1]] if len(starts) > 1 else ():
        seat, facts = event.seat or 0, event.facts
        if event.kind == "stop":
            scores[seat], factors[seat] = facts["points"], 1 + (Empire.MORRIGI in facts["powers"])
        elif event.kind == "theft":
            scores[seat] += facts["points"] * factors[seat]
            scores[facts["victim"]] -= facts["points"] * factors[facts["victim"]]
    return scores


GUIDE = Guide(lesson, menu, obstacles, warning, moment=moment, recap=recap)
