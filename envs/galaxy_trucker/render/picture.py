"""The table as an SVG picture: one ship large, the middle of the table, and the other ships."""

from ...drawing import DIM, INK, SEAT_COLOURS, Canvas
from ..cards import ADVENTURE, CREW_NEEDED, STRENGTH
from ..components import members_of
from ..rules.building import is_building
from ..rules.deck import foreseen
from ..state import Phase, State
from . import middle
from .cards import WIDTH as MIDDLE_WIDTH
from .cards import draw_pile
from .recap import Recap
from .ships import draw_player
from .text import heading, prompt
from .words import ADVENTURE_NAMES, PRICES, card_words

_WIDTH, _HEIGHT, _TOP, _BOTTOM = 1000, 716, 58, 464
_OWN_WIDTH, _RIVAL_WIDTH, _RIVAL_HEIGHT = 602, 320, 228
_LETTER = 6.2  # the width of one in the list of cards seen
_KEY = (
    "One prong joins one, two join two, and three join any. An open connector is exposed. "
    f"Goods sell for: {PRICES}. Red needs a special hold."
)


def draw(state: State, viewer: int | None, recap: Recap | None = None) -> str:
    canvas, recap = Canvas(_WIDTH, _HEIGHT, "Galaxy Trucker"), recap or Recap()
    canvas.text(12, 26, "Galaxy Trucker", 20, bold=True)
    canvas.text(_WIDTH - 12, 26, heading(state), fill=DIM, anchor="end")
    pending = state.phase != Phase.OVER and not recap.caption
    ink = SEAT_COLOURS[state.current] if pending else INK
    canvas.text(12, 48, recap.caption or prompt(state), 14, ink)
    focus, deciding = viewer or 0, viewer == state.current and pending
    with canvas.at(12, _TOP):
        draw_player(canvas, state, focus, viewer, recap, _OWN_WIDTH, middle.HEIGHT, large=True)
    with canvas.at(_WIDTH - 12 - MIDDLE_WIDTH, _TOP):
        canvas.panel(0, 0, MIDDLE_WIDTH, middle.HEIGHT)
        if recap.pile:
            draw_pile(canvas, recap.pile)
        elif is_building(state):
            middle.draw_warehouse(canvas, state, focus, deciding)
        else:
            middle.draw_flight(canvas, state, recap, deciding)
    if viewer is not None and (cards := members_of(foreseen(state, viewer))):
        _draw_foreseen(canvas, cards)
    for offset in range(1, state.seats):
        with canvas.at(12 + (_RIVAL_WIDTH + 8) * (offset - 1), _BOTTOM):
            seat = (focus + offset) % state.seats
            draw_player(
                canvas, state, seat, viewer, recap, _RIVAL_WIDTH, _RIVAL_HEIGHT, large=False
            )
    canvas.text(12, _HEIGHT - 7, _KEY, 11, DIM)
    return str(canvas)


def _draw_foreseen(canvas: Canvas, cards: list[int]) -> None:
    x, y = 160.0, _BOTTOM - 24
    canvas.text(12, y, "Seen, and still to come:", 11, DIM)
    for card in cards:
        width = _LETTER * len(name := _short_name(card)) + 14
        if x + width > _WIDTH:
            x, y = 12, y + 15
        with canvas.noted(card_words(card)):
            canvas.text(x, y, name, 11, text_decoration="underline")
        x += width


def _short_name(card: int) -> str:
    """A card's name, with an enemy's strength or the crew that a wreck asks for."""
    name = ADVENTURE_NAMES[ADVENTURE[card]]
    if STRENGTH[card]:
        return f"{name} (strength {STRENGTH[card]})"
    return f"{name} ({CREW_NEEDED[card]} crew)" if CREW_NEEDED[card] else name
