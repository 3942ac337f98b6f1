"""The table as an SVG picture: the map on the left, and the players and the stocks on the right."""

from ...drawing import Canvas
from ..state import State
from .chart import draw_chart
from .panels import draw_panels

_WIDTH, _HEIGHT, _PANELS = 1060, 720, 594


def draw(state: State, viewer: int | None) -> str:
    canvas = Canvas(_WIDTH, _HEIGHT, "Starfarers of Catan")
    canvas.text(8, 14, "Starfarers of Catan", 13, bold=True)
    draw_chart(canvas, state, viewer)
    with canvas.at(_PANELS, 0):
        draw_panels(canvas, state, viewer)
    return str(canvas)
