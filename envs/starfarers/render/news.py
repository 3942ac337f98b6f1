"""What has just happened to a seat, told to that seat, and the moments that show it."""

from ...core import seat_name
from ...core.log import Event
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


def _tell(event: Event, seat: int) -> str:
    """An event that matters to a seat in words for that seat, or ""."""
    facts = event.facts
    if seat not in (event.seat, facts.get("victim"), facts.get("partner")):
        return ""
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
            return f"Encounter: {event.text}"
        case "shake":
            beads = [f"{bead} ({BEAD_NAMES.index(bead)})" for bead in facts.values()]
            return f"You shake {' and '.join(beads)}"
    return event.text * (event.kind in _TOLD_AS_LOGGED)


def moment(state: State, seat: int, past: Past) -> Moment | None:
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
            return Moment(_tell(event, seat), Weight(bool(hazard)), rule * bool(hazard))
        case "clear":
            return Moment(event.text, Weight(event.seat == seat), "That earns 1 point.")
        case "encounter_line" if event.seat == seat and event.facts["effect"] not in _ASKING:
            detail = _in_vain(state, seat, event.facts["effect"])
            return Moment(_tell(event, seat), Weight.MAJOR, detail)
        case "drawn_card" | "shake" | "stolen_card" | "contest" if told := _tell(event, seat):
            return Moment(told, Weight(event.kind in ("stolen_card", "contest")))
    return None


def _in_vain(state: State, seat: int, effect: str) -> str:
    """Why a penalty that has been read out will do nothing, if so."""
    has_none = effect == "scrap" and not state.players[seat].upgrades.sum()
    return "You have no upgrade, so you lose nothing." if has_none else ""


def recap(state: State, seat: int, past: Past, caption: str) -> str | None:
    """The picture, with the seat's news since its last move."""
    news = [told for event in since(past, "move") or past if (told := _tell(event, seat))]
    shown = [caption] if caption else matters(state)
    news = [each for each in news if each not in shown]
    return draw(state, seat, caption, news) if caption or news else None
