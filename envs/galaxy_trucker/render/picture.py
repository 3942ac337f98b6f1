"""The table as an SVG picture: one ship large, the middle of the table, and the other ships."""

import textwrap

from ...drawing import DIM, INK, SEAT_COLOURS, Canvas
from ..cards import ADVENTURE, CREW_NEEDED, STRENGTH
from ..components import members_of
from ..rules.building import is_building
from ..rules.deck import foreseen
from ..state import Phase, State
from . import middle
from .ships import draw_player
from .text import heading, prompt
from .words import ADVENTURE_NAMES

_WIDTH, _HEIGHT, _TOP, _BOTTOM = 1000, 700, 58, 464
_OWN_WIDTH, _RIVAL_WIDTH, _RIVAL_HEIGHT = 602, 320, 228


def draw(state: State, viewer: int | None) -> str:
    canvas = Canvas(_WIDTH, _HEIGHT, "Galaxy Trucker")
    canvas.text(12, 26, "Galaxy Trucker", 20, bold=True)
    canvas.text(_WIDTH - 12, 26, heading(state), fill=DIM, anchor="end")
    over = state.phase == Phase.OVER
    canvas.text(12, 48, prompt(state), 14, INK if over else SEAT_COLOURS[state.current])
    focus, deciding = viewer or 0, viewer == state.current and not over
    with canvas.at(12, _TOP):
        draw_player(canvas, state, focus, viewer, _OWN_WIDTH, middle.HEIGHT, large=True)
    with canvas.at(_WIDTH - 12 - middle.WIDTH, _TOP):
        canvas.panel(0, 0, middle.WIDTH, middle.HEIGHT)
        if is_building(state):
            middle.draw_warehouse(canvas, state, focus, deciding)
        else:
            middle.draw_flight(canvas, state, deciding)
    if viewer is not None and (cards := members_of(foreseen(state, viewer))):
        seen = f"Seen, and still to come: {', '.join(map(_short_name, cards))}"
        for row, line in enumerate(textwrap.wrap(seen, 160)):
            canvas.text(12, _BOTTOM - 24 + 15 * row, line, 11, DIM)
    for offset in range(1, state.seats):
        with canvas.at(12 + (_RIVAL_WIDTH + 8) * (offset - 1), _BOTTOM):
            seat = (focus + offset) % state.seats
            draw_player(canvas, state, seat, viewer, _RIVAL_WIDTH, _RIVAL_HEIGHT, large=False)
    return str(canvas)


def _short_name(card: int) -> str:
    """With an enemy's strength, or the crew that a wreck asks for."""
    name = ADVENTURE_NAMES[ADVENTURE[card]]
    if STRENGTH[card]:
        return f"{name} (strength {STRENGTH[card]})"
    return f"{name} ({CREW_NEEDED[card]} crew)" if CREW_NEEDED[card] else name
