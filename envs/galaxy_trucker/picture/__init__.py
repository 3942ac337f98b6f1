"""The table as an SVG picture."""

from ...drawing import Canvas
from ..state import State
from ..text import describe


def draw(state: State, viewer: int | None) -> str:
    canvas = Canvas(1000, 700, "Galaxy Trucker")
    for row, line in enumerate(describe(state, viewer).splitlines()):
        canvas.text(12, 20 + 16 * row, line, 11)
    return str(canvas)
