"""The table as an SVG picture."""

from ...core import has, seat_name
from ...drawing import DIM, GOLD, INK, LINE, SEAT_COLOURS, SPACE, Canvas
from ..actions import Actions
from ..components import DICE, EMPIRE_NAMES, ROLE_NAMES, SYMBOL
from ..rules.turn import in_force, loose_dice
from ..state import Phase, State
from .text import heading, prompt, standing
from .words import UNITS

_WIDTH, _DIE, _COLUMN, _ROW = 800, 72, 128, 44
_COLOURS = ("#7fb2ff", "#e8b04a", "#62d6d0", "#c79bff", "#8fd66a", "#ff7a76")
_POWERS = ("extra roll", "steals later", "steals now", "doubles", "cancels, shields", "wipes out")
_PIPS = {
    1: [(0, 0)],
    2: [(-1, -1), (1, 1)],
    3: [(-1, -1), (0, 0), (1, 1)],
    4: [(-1, -1), (1, -1), (-1, 1), (1, 1)],
    5: [(-1, -1), (1, -1), (0, 0), (-1, 1), (1, 1)],
}
_SYMBOLS = (
    "M0-25 7-8 25-8 10 4 15 22 0 11-15 22-10 4-25-8-7-8Z",  # a star
    "M0-25 22-12 22 12 0 25-22 12-22-12ZM0-12-10-6-10 6 0 12 10 6 10-6Z",  # a honeycomb cell
    "M0-25C14-6 18 2 18 8A18 17 0 0 1-18 8C-18 2-14-6 0-25Z",  # a drop
    "M-26-16 0-4 26-16 14 6 0 24-14 6Z",  # wings
    "M-20-22H20V2Q20 17 0 26Q-20 17-20 2Z",  # a shield
    "M-24-18H24L16 22 8-4 0 24-8-4-16 22Z",  # fangs
)


def draw(state: State, viewer: int | None) -> str:
    canvas = Canvas(_WIDTH, 282 + _ROW * state.seats, "Empire, Admiral, Fleet")
    canvas.text(20, 32, "Empire, Admiral, Fleet", 20, bold=True)
    canvas.text(_WIDTH - 20, 32, heading(state), fill=DIM, anchor="end")
    canvas.panel(12, 48, _WIDTH - 24, 214)
    canvas.text(28, 76, prompt(state), 16, SEAT_COLOURS[state.current])
    for die in range(DICE):
        with canvas.at(80 + _COLUMN * die, 160):
            _draw_die(canvas, state, die)
    for seat in range(state.seats):
        offset = 0 if viewer is None else (seat - viewer) % state.seats
        targets = [Actions.TARGET + offset - 1] if offset else []
        with canvas.at(12, 274 + _ROW * seat), canvas.clickable(*targets):
            _draw_player(canvas, state, seat, viewer)
    return str(canvas)


def _draw_die(canvas: Canvas, state: State, die: int) -> None:
    turn, half = state.turn, _DIE / 2
    kept, face = not has(loose_dice(turn), die), turn.faces[die]
    with canvas.clickable(Actions.KEEP + die):
        edge = GOLD if kept else None
        canvas.rect(
            -half, -half, _DIE, _DIE, rx=12, fill=_COLOURS[die], stroke=edge, stroke_width=5
        )
        if face == SYMBOL:
            canvas.path(_SYMBOLS[die], fill=SPACE)
        for across, down in _PIPS.get(face, []):
            canvas.circle(19 * across, 19 * down, 6.5, fill=SPACE)
    if kept:
        role = list(turn.roles).index(die)
        canvas.text(0, -half - 12, ROLE_NAMES[role], 15, GOLD, "middle", bold=True)
    canvas.text(0, half + 24, EMPIRE_NAMES[die], 14, INK, "middle")
    power = _POWERS[die] if has(state.options.powers, die) else "no power"
    active = has(in_force(turn, state.options), die)
    canvas.text(0, half + 43, power, 12, GOLD if active else DIM, "middle", bold=active)


def _draw_player(canvas: Canvas, state: State, seat: int, viewer: int | None) -> None:
    acting = seat == state.current and state.phase != Phase.OVER
    canvas.panel(0, 0, _WIDTH - 24, _ROW - 6, stroke=SEAT_COLOURS[seat] if acting else LINE)
    name = seat_name(seat) + " (you)" * (seat == viewer)
    canvas.text(14, 24, name, 14, SEAT_COLOURS[seat], bold=True)
    canvas.text(152, 24, f"{UNITS[state.options.mode]} {state.players[seat].total}")
    canvas.text(262, 24, standing(state, seat), 13, DIM)
