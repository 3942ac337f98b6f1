"""The shapes of the pieces, drawn about the origin."""

from ...drawing import DIM, INK, SPACE, Canvas
from ..components import Item

RESOURCE_COLOURS = ("#e58a80", "#ecc064", "#8fb8ee", "#93d18b", "#c5a3ee")
BEAD_COLOURS = ("#000", "#3d8bff", "#ffd93b", "#f0453f")
_HULLS = {Item.COLONY_SHIP: "M0-14 11 9 0 7-11 9Z", Item.TRADE_SHIP: "M0-12 12 0 0 12-12 0Z"}


def draw_ship(canvas: Canvas, kind: int, colour: str, label: object) -> None:
    canvas.path(_HULLS[Item(kind)], fill=colour, stroke=INK, stroke_linejoin="round")
    canvas.text(0, 4.5, label, 11, SPACE, "middle", bold=True)


def draw_site(canvas: Canvas, colour: str | None, is_spaceport: bool, label: object) -> None:
    """Draw a site, which has no colour if it is vacant."""
    if colour and is_spaceport:
        canvas.circle(0, 0, 12.5, fill=SPACE, stroke=colour, stroke_width=2.5)
    edge = {"stroke": SPACE, "stroke_width": 2} if colour else {"stroke": DIM}
    canvas.circle(0, 0, 10, fill=colour or SPACE, **edge)
    canvas.text(0, 4, label, 11, SPACE if colour else INK, "middle", bold=bool(colour))


def draw_dock(canvas: Canvas, colour: str | None, label: object) -> None:
    canvas.rect(-8, -8, 16, 16, rx=2, fill=colour or SPACE, stroke=colour or DIM)
    canvas.text(0, 4, label, 11, SPACE if colour else INK, "middle", bold=bool(colour))
