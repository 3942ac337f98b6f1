"""The table as an SVG picture: the map on the left, and the players and the stocks on the right."""

from collections.abc import Sequence

from ...drawing import Canvas
from ..state import State
from .chart import draw_chart
from .panels import draw_key, draw_panels

_WIDTH, _HEIGHT, _PANELS, _KEY = 1060, 770, 594, 724


def draw(state: State, viewer: int | None, caption: str = "", news: Sequence[str] = ()) -> str:
    """Draw the game. `caption` replaces the pending decision, and `news` goes under either."""
    canvas = Canvas(_WIDTH, _HEIGHT, "Starfarers of Catan")
    canvas.text(8, 14, "Starfarers of Catan", 13, bold=True)
    draw_chart(canvas, state, viewer, not caption)
    with canvas.at(8, _KEY):
        draw_key(canvas)
    with canvas.at(_PANELS, 0):
        draw_panels(canvas, state, viewer, caption, news)
    return str(canvas)
