"""The artwork of tiles. Each is drawn about its centre, on a square 40 units wide."""

import contextlib
from collections.abc import Iterator, Sequence

from ...drawing import INK, SPACE, Canvas
from ..components import CAPACITY, DIRECTIONS, KIND, Kind
from ..connectors import SIDES, Edge
from .words import tile_note

UNITS = 40
GOOD_COLOURS = ("#f0453f", "#ffd93b", "#3fcf6a", "#3d8bff")
ALIEN_COLOURS = ("#b57bff", "#c98a4b")
_CHARGE, _SHIELD, _PIPE, _FLAME = "#7dff9c", "#63f0d8", "#d5dbea", "#ffb23e"
_PLATES = {
    Kind.CABIN: "#56648c",
    Kind.START_CABIN: "#56648c",
    Kind.BATTERY: "#27603f",
    Kind.HOLD: "#3a6f8f",
    Kind.SPECIAL_HOLD: "#8c3a44",
    Kind.ENGINE: "#75502d",
    Kind.DOUBLE_ENGINE: "#75502d",
    Kind.CANNON: "#583a85",
    Kind.DOUBLE_CANNON: "#583a85",
    Kind.SHIELD: "#215f60",
}
_PLAIN_PLATE = "#3d465f"
_PRONGS: dict[int, tuple[int, ...]] = {
    Edge.SMOOTH: (),
    Edge.SIMPLE: (0,),
    Edge.DOUBLE: (-7, 7),
    Edge.UNIVERSAL: (-7, 0, 7),
}


@contextlib.contextmanager
def scaled(canvas: Canvas, x: float, y: float, size: float) -> Iterator[None]:
    """Draw in a tile's own units, centred on a point."""
    with canvas.group(transform=f"translate({x:.1f} {y:.1f}) scale({size / UNITS:.3f})"):
        yield


def outline(canvas: Canvas, colour: str, **style: object) -> None:
    """Draw a frame round a tile's square."""
    canvas.rect(-19, -19, 38, 38, **{"rx": 5, "fill": "none", "stroke": colour, **style})


def draw_tile(
    canvas: Canvas,
    tile: int,
    rotation: int = 0,
    contents: Sequence[str] | None = None,
    plate: str | None = None,
) -> None:
    """Draw a tile. `contents` are the colours of its crew, charges or goods; None is as new."""
    kind = Kind(KIND[tile])
    with canvas.noted(tile_note(tile)):
        canvas.rect(-20, -20, UNITS, UNITS, fill=SPACE, fill_opacity=0)  # so that gaps take clicks
    canvas.rect(-16, -16, 32, 32, rx=5, fill=plate or _PLATES.get(kind, _PLAIN_PLATE))
    prongs = "".join(
        _prong(direction, offset)
        for direction in range(DIRECTIONS)
        for offset in _PRONGS[SIDES[tile, rotation, direction]]
    )
    canvas.path(prongs, stroke=_PIPE, stroke_width=3.6)
    if CAPACITY[tile]:
        _draw_contents(canvas, kind, CAPACITY[tile], contents)
    else:
        with canvas.group(transform=f"rotate({90 * rotation})"):
            _draw_machine(canvas, kind)


def contents_colour(kind: int) -> str:
    """The colour of a charge or of a human."""
    return _CHARGE if kind == Kind.BATTERY else INK


def _prong(direction: int, offset: int) -> str:
    return (f"M{offset} -20v6", f"M14 {offset}h6", f"M{offset} 14v6", f"M-20 {offset}h6")[direction]


def _draw_contents(
    canvas: Canvas, kind: Kind, capacity: int, colours: Sequence[str] | None
) -> None:
    is_hold = kind in (Kind.HOLD, Kind.SPECIAL_HOLD)
    if colours is None:
        colours = [] if is_hold else [contents_colour(kind)] * capacity
    if kind in (Kind.CABIN, Kind.START_CABIN):
        canvas.circle(0, 0, 12, fill=SPACE)
        for index, colour in enumerate(colours):
            x = 10 * index - 5 * (len(colours) - 1)
            canvas.circle(x, -3.5, 3 if colour == INK else 5, fill=colour)
            canvas.path(f"M{x - 4} 7a4 6.5 0 0 1 8 0Z", fill=colour)
        return
    for index in range(capacity):
        fill = colours[index] if index < len(colours) else SPACE
        if is_hold:
            x, y = ((0, 0), (-6, 0), (6, 0), (-6, 6), (6, 6), (0, -6))[sum(range(capacity)) + index]
            canvas.rect(x - 5, y - 5, 10, 10, rx=1.5, fill=fill, stroke=_PIPE, stroke_width=0.8)
        else:
            x = 8 * index - 4 * (capacity - 1)
            canvas.rect(x - 3, -9, 6, 18, rx=3, fill=fill, stroke=_CHARGE, stroke_width=0.8)


def _draw_machine(canvas: Canvas, kind: Kind) -> None:
    columns = (-6, 6) if kind in (Kind.DOUBLE_ENGINE, Kind.DOUBLE_CANNON) else (0,)
    if kind in (Kind.ENGINE, Kind.DOUBLE_ENGINE):
        for x in columns:
            canvas.path(f"M{x - 3} -9h6l2.5 16h-11Z", fill=_PIPE)
            canvas.path(f"M{x - 4.5} 8h9l-4.5 12Z", fill=_FLAME)
    elif kind in (Kind.CANNON, Kind.DOUBLE_CANNON):
        for x in columns:
            canvas.path(f"M{x} -20l3.5 7v14h-7v-14Z", fill="#f3b9ff")
        canvas.rect(-10, 0, 20, 9, rx=4, fill=_PIPE)
    elif kind == Kind.SHIELD:
        canvas.path("M-10 -10H0A10 10 0 0 1 10 0V10", fill="none", stroke=_SHIELD, stroke_width=4)
        canvas.circle(-3, 3, 4, fill=_SHIELD)
    elif kind == Kind.STRUCTURE:
        canvas.path("M-9-9 9 9M9-9-9 9M-9-9H9V9H-9Z", fill="none", stroke="#8f9ab8", stroke_width=2)
    else:
        colour = ALIEN_COLOURS[kind - Kind.SUPPORT_PURPLE]
        canvas.circle(0, 0, 11, fill=colour)
        canvas.path("M-6 0H6M0-6V6", stroke=SPACE, stroke_width=3.5)
