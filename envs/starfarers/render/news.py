"""What has just happened to a seat, told to that seat, and the moments that show it."""

from ...core import seat_name
from ...drawing.guide import Moment, Past, Weight, since
from ..board import FACE_NAMES
from ..components import BEAD_NAMES
from ..state import Phase, State
from .picture import draw
from .text import matters
from .words import face_words, hazard_words, planet_words

# These lines of an encounter are in view while their decision is pending.
_ASKING = ("gift", "ask", "pay", "take", "take_other", "upgrade", "jump")
_TOLD_AS_LOGGED = ("contest", "clear", "scrap", "fame", "chip", "deal", "no_deal")
# After these, a card that is put away has had no result to read out.
_UNDECIDED = ("shake", "contest", "answer")


def _tell(past: Past, seat: int | None) -> str:
    """The last event of a history in words for a seat, or "" if it does not matter to that seat."""
    event, before = past[-1], past[-2].kind if len(past) > 1 else ""
    facts = event.facts
    if seat is None:
        return event.text * (event.kind in ("contest", "clear", "deal", "encounter_line"))
    if event.kind == "contest" and facts["rival"] == seat:
        return f"{event.text}. You only stood in, and neither gain nor lose"
    if seat not in (event.seat, facts.get("victim"), facts.get("partner")):
        return _refusal(past, seat) if event.kind in ("deal", "no_deal") else ""
    match event.kind:
        case "gain":
            return f"You get {facts['count']} {facts['resource']}"
        case "drawn_card":
            return f"You draw 1 {facts['resource']} from the supply deck"
        case "stolen_card" if event.seat == seat:
            return f"You take 1 {facts['resource']} from {seat_name(facts['victim'])}"
        case "stolen_card":
            return f"You lose 1 {facts['resource']} to {seat_name(event.seat or 0)}"
        case "seen_chit":
            face = FACE_NAMES.index(facts["chit"])
            chit = face_words(face) if hazard_words(face) else f"the number {face_words(face)}"
            return f"Your ship finds {chit} on {planet_words(facts['planet'])}"
        case "encounter_line":
            return f"{'The beads say' if before == 'shake' else 'Encounter'}: {event.text}"
        case "encounter_end" if before in _UNDECIDED:
            return f"{'The beads say' if before == 'shake' else 'Encounter'}: Nothing more happens"
        case "shake":
            beads = " and ".join(f"{bead} ({BEAD_NAMES.index(bead)})" for bead in facts.values())
            if before == "shake":  # the second of a contest
                who = seat_name(past[-2].seat or 0)
                return f"In {who}'s encounter, you shake {beads} for the other side"
            return f"You shake {beads}"
    return event.text * (event.kind in _TOLD_AS_LOGGED)


def _refusal(past: Past, seat: int) -> str:
    """What became of a seat's reply to an offer, when the talks have ended without it."""
    event, own = past[-1], [each.kind for each in since(past, "offer") if each.seat == seat]
    if not {"counter", "accept"} & set(own):
        return ""
    reply = "counter-offer" if "counter" in own else "acceptance"
    other = f", and deals with {seat_name(event.facts['partner'])}" if event.kind == "deal" else ""
    return f"{seat_name(event.seat or 0)} turns down your {reply}{other}"


def moment(state: State, seat: int | None, past: Past) -> Moment | None:
    event = past[-1]
    # The phase is still that of the last decision, and only a flight goes on through a moment.
    state.phase = Phase.FLY if event.kind in ("seen_chit", "clear") else Phase.MAIN
    match event.kind:
        case "roll":
            state.turn.roll = event.facts["roll"]
            seven = "Nothing is produced. Large hands are halved, and the roller steals a card."
            rims = "The planets with a white rim produce."
            return Moment(event.text, detail=seven if state.turn.roll == 7 else rims)
        case "seen_chit":
            hazard = hazard_words(FACE_NAMES.index(event.facts["chit"]))
            rule = f"To be cleared, {hazard}. Until then, no colony can be founded beside it."
            return Moment(_tell(past, seat), Weight(bool(hazard)), rule * bool(hazard))
        case "clear":
            return Moment(event.text, Weight(event.seat == seat), "That earns 1 point.")
        case "encounter_line" if (
            seat in (None, event.seat) and event.facts["effect"] not in _ASKING
        ):
            detail = "" if seat is None else _in_vain(state, seat, event.facts["effect"])
            return Moment(_tell(past, seat), Weight.MAJOR, detail)
        case "deal" | "no_deal" if seat not in (None, event.seat, event.facts.get("partner")):
            return Moment(told, Weight.MAJOR) if (told := _tell(past, seat)) else None
        case "drawn_card" | "shake" if told := _tell(past, seat):
            return Moment(told)
        case "stolen_card" | "contest" | "encounter_end" if told := _tell(past, seat):
            return Moment(told, Weight.MAJOR)
    return None


def _in_vain(state: State, seat: int, effect: str) -> str:
    """Why a penalty that has been read out will do nothing, if so."""
    has_none = effect == "scrap" and not state.players[seat].upgrades.sum()
    return "You have no upgrade, so you lose nothing." if has_none else ""


def recap(state: State, seat: int | None, past: Past, caption: str) -> str | None:
    """The picture, with the seat's news since its last move."""
    recent = since(past, "roll" if seat is None else "move") or past
    ends = range(len(past) - len(recent) + 1, len(past) + 1)
    news = [told for end in ends if (told := _tell(past[:end], seat))]
    shown = [caption] if caption else matters(state)
    news = [each for each in news if each not in shown]
    return draw(state, seat, caption, news) if caption or news else None
