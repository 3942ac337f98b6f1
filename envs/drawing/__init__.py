"""SVG pictures in one style for all games, and their conversion to pixels."""

from .canvas import Canvas
from .palette import BAD, DIM, GOLD, GOOD, INK, LINE, PANEL, SEAT_COLOURS, SPACE
from .raster import to_pixels, to_png

__all__ = [
    "BAD",
    "DIM",
    "GOLD",
    "GOOD",
    "INK",
    "LINE",
    "PANEL",
    "SEAT_COLOURS",
    "SPACE",
    "Canvas",
    "to_pixels",
    "to_png",
]
