"""The table as an SVG picture."""

import textwrap
from collections.abc import Mapping

from ...core import has, seat_name
from ...drawing import BAD, DIM, GOLD, INK, LINE, SEAT_COLOURS, SPACE, Canvas
from ..actions import Actions
from ..components import DICE, EMPIRE_NAMES, ROLE_NAMES, ROLES, SYMBOL, Empire
from ..rules.powers import worth
from ..rules.turn import in_force, loose_dice
from ..state import Phase, State
from .text import canceller, has_power, heading, prompt, standing
from .words import POWERS, UNITS

_WIDTH, _DIE, _COLUMN, _ROW, _PLAYERS_TOP = 860, 72, 138, 46, 330
_COLOURS = ("#7fb2ff", "#e8b04a", "#62d6d0", "#c79bff", "#8fd66a", "#ff7a76")
_KEY = "Keep a symbol, a 5 and a 4, in that order. The other three dice then score, a symbol as 0."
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


def draw(
    state: State, viewer: int | None, caption: str = "", last_round: Mapping[int, int] | None = None
) -> str:
    """Draw the game. `caption` replaces the pending decision; `last_round` has scores by seat."""
    canvas = Canvas(_WIDTH, _PLAYERS_TOP + 8 + _ROW * state.seats, "Empire, Admiral, Fleet")
    canvas.text(20, 32, "Empire, Admiral, Fleet", 20, bold=True)
    canvas.text(_WIDTH - 20, 32, heading(state), fill=DIM, anchor="end")
    canvas.panel(12, 48, _WIDTH - 24, _PLAYERS_TOP - 60)
    canvas.text(
        28, 76, caption or prompt(state), 16, INK if caption else SEAT_COLOURS[state.current]
    )
    canvas.text(_WIDTH / 2, _PLAYERS_TOP - 24, _KEY, 12, DIM, "middle")
    for die in range(DICE):
        with canvas.at(85 + _COLUMN * die, 156):
            _draw_die(canvas, state, die)
            _draw_power(canvas, state, die)
    for seat in range(state.seats):
        offset = 0 if viewer is None else (seat - viewer) % state.seats
        targets = [Actions.TARGET + offset - 1] if offset else []
        with canvas.at(12, _PLAYERS_TOP + _ROW * seat), canvas.clickable(*targets):
            _draw_player(canvas, state, seat, viewer, (last_round or {}).get(seat))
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
    elif turn.kept == ROLES:
        canvas.text(0, -half - 12, f"colony {worth(face)}", 13, INK, "middle")


def _draw_power(canvas: Canvas, state: State, die: int) -> None:
    """Draw what a symbol does, lit while it counts. An earned fourth roll outlasts its symbol."""
    earned = die == Empire.SOLFORCE and state.turn.bonus
    shown = (has(in_force(state.turn, state.options), die) or earned) and has_power(state, die)
    result = state.players[state.current].result
    shown = shown and (result.qualified or not result.finished)  # a failed turn has no powers
    cancelled_by = canceller(state, die) if shown else ""
    with canvas.group(transform="translate(-44 55) scale(.26)"):
        canvas.path(_SYMBOLS[die], fill=_COLOURS[die])
    canvas.text(-33, 60, EMPIRE_NAMES[die], 14)
    power = POWERS[die] if has_power(state, die) else "no power"
    lit, struck = shown and not cancelled_by, "line-through" if cancelled_by else None
    for row, line in enumerate(textwrap.wrap(power, 22)):
        canvas.text(
            0, 79 + 14 * row, line, 11, GOLD if lit else DIM, "middle", text_decoration=struck
        )
    if cancelled_by:
        canvas.text(0, 112, f"cancelled by {cancelled_by}", 11, BAD, "middle", bold=True)
    elif lit:
        canvas.text(0, 112, "in force", 11, GOLD, "middle", bold=True)


def _draw_player(
    canvas: Canvas, state: State, seat: int, viewer: int | None, last_round: int | None
) -> None:
    acting = seat == state.current and state.phase != Phase.OVER
    canvas.panel(0, 0, _WIDTH - 24, _ROW - 6, stroke=SEAT_COLOURS[seat] if acting else LINE)
    name = seat_name(seat) + " (you)" * (seat == viewer)
    canvas.text(14, 25, name, 14, SEAT_COLOURS[seat], bold=True)
    total = f"{UNITS[state.options.mode]} {state.players[seat].total}"
    canvas.text(152, 25 if last_round is None else 19, total)
    before = "" if last_round is None else f"round {state.round_number - 1}: {last_round}"
    canvas.text(152, 34, before, 11, DIM)
    canvas.text(262, 25, standing(state, seat), 13, DIM)
