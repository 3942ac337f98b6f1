"""The table as an SVG picture."""

from ..drawing import Canvas
from .state import State
from .text import describe


def draw(state: State, viewer: int | None) -> str:
    canvas = Canvas(1000, 700, "Starfarers of Catan")
    for row, line in enumerate(describe(state, viewer).splitlines()):
        canvas.text(10, 16 + 14 * row, line, 11)
    return str(canvas)
