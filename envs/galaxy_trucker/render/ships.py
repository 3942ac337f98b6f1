"""A player's panel: the ship on its board, and the figures beside it."""

from dataclasses import dataclass

from ...core import counted, has, seat_name
from ...drawing import BAD, DIM, GOLD, GOOD, INK, LINE, SEAT_COLOURS, SPACE, Canvas
from ..actions import Actions
from ..boards import COLUMN, LABELS, PLACES, ROW, ROW_NAMES, STEPS
from ..components import DIRECTIONS, HOLD_NUMBER, KIND, NONE, Kind, members_of
from ..connectors import fit
from ..play import flight_choices
from ..rules.hits import projectile, target
from ..state import Phase, Ship, State
from .recap import Recap, Shot, Wreck
from .text import figures, goods_in, pieces, standing
from .tiles import ALIEN_COLOURS, GOOD_COLOURS, contents_colour, draw_tile, outline, scaled

_TOP, _FIGURES_WIDTH, _LARGEST = 30, 116, 58
_PIECE_COLOURS = (GOLD, GOOD, BAD, "#7fb2ff")
_BROKEN = "#ffb23e"
_FIGURE_NOTES = {
    "crew": "Humans and aliens. With no human left, you must give up.",
    "charges": "Each powers a double engine, a double cannon or a shield, once.",
    "engines": "Engine strength. In a range, the higher figure costs charges.",
    "cannons": "Cannon strength. In a range, the higher figure costs charges.",
    "goods": "Goods on board, and the room in all holds.",
    "worth": "What the goods on board sell for, if the ship arrives.",
    "exposed": "Open connectors. Small meteors break them, and the fewest win the bonus for looks.",
    "lost": "Lost tiles. Each costs 1 credit at the payout, up to the round's cap.",
}


@dataclass(frozen=True)
class _Frame:
    """Where a board's squares lie in a panel."""

    left: float
    top: float
    size: float

    def centre(self, row: int, column: int) -> tuple[float, float]:
        return self.left + (column + 0.5) * self.size, self.top + (row + 0.5) * self.size


def _fit_board(board: int, x: float, y: float, width: float, height: float) -> _Frame:
    rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*LABELS[board], strict=True))
    size = min(width / len(columns), height / len(rows), _LARGEST)
    left = x + (width - size * len(columns)) / 2 - size * columns.start
    return _Frame(left, y + (height - size * len(rows)) / 2 - size * rows.start, size)


def draw_player(
    canvas: Canvas,
    state: State,
    seat: int,
    viewer: int | None,
    recap: Recap,
    width: int,
    height: int,
    large: bool,
) -> None:
    player, colour = state.players[seat], SEAT_COLOURS[seat]
    acting = seat == state.current and state.phase != Phase.OVER and not recap.caption
    canvas.panel(0, 0, width, height, stroke=colour if acting else LINE, stroke_width=1 + acting)
    canvas.text(10, 20, seat_name(seat) + " (you)" * (seat == viewer), 13, colour, bold=True)
    canvas.text(width - 10, 20, standing(state, seat), 12, DIM, "end")
    x, pitch, size = width - _FIGURES_WIDTH - 14 * large, 24 if large else 17, 13 if large else 11
    canvas.text(x + 4, _TOP + pitch, counted(player.credits, "credit"), size, GOLD, bold=True)
    for row, (name, value) in enumerate(figures(player).items(), 2):
        with canvas.noted(_FIGURE_NOTES[name]):
            canvas.text(x + 4, _TOP + pitch * row, name, size - large, DIM)
            canvas.text(width - 8, _TOP + pitch * row, value, size - large, INK, "end")
    if not large:
        for index, tile in enumerate([player.hand, *player.aside]):
            if tile != NONE:
                with scaled(canvas, x + 20 + 31 * index, height - 22, 28):
                    draw_tile(canvas, tile)
                    outline(canvas, LINE if index else GOLD)
    left, top = (46, _TOP + 16) if large else (6, _TOP)
    frame = _fit_board(state.board, left, top, x - left - 4, height - top - 8)
    if large:
        _draw_labels(canvas, state.board, frame)
    _draw_ship(canvas, state, seat, frame, acting and seat == viewer)
    wrecks = [wreck for wreck in recap.wrecks if wreck.seat == seat]
    for wreck in wrecks:
        _draw_wreck(canvas, frame, wreck)
    if large and wrecks:
        canvas.text(x + 4, height - 30, "crossed: hit", 12, BAD)
        canvas.text(x + 4, height - 12, "dashed: broke off", 12, _BROKEN)
    if large and recap.shots and recap.shots[-1].fate:
        _draw_path(canvas, state, frame, recap.shots[-1])
    if acting:
        _draw_damage(canvas, state, frame, seat == viewer)


def _draw_labels(canvas: Canvas, board: int, frame: _Frame) -> None:
    """Draw each row's letter and dice label, and each column's."""
    rows = {row: label for (row, _), (label, _) in LABELS[board].items()}
    columns = {column: label for (_, column), (_, label) in LABELS[board].items()}
    left, top = frame.left + min(columns) * frame.size, frame.top + min(rows) * frame.size
    for row, label in rows.items():
        y = frame.centre(row, 0)[1] + 4
        canvas.text(left - 36, y, ROW_NAMES[row], 12, INK, bold=True)
        canvas.text(left - 6, y, label, 11, DIM, "end")
    for column, label in columns.items():
        canvas.text(frame.centre(0, column)[0], top - 5, label, 12, INK, "middle", bold=True)


def _contents(state: State, seat: int, square: int) -> list[str]:
    ship = state.players[seat].ship
    tile = ship.tiles[square]
    if HOLD_NUMBER[tile] != NONE:
        goods = zip(GOOD_COLOURS, goods_in(state, tile), strict=True)
        return [colour for colour, count in goods for _ in range(count)]
    aliens = [colour for colour, at in zip(ALIEN_COLOURS, ship.aliens, strict=True) if at == square]
    return aliens or [contents_colour(KIND[tile])] * ship.loads[square]


def _draw_ship(canvas: Canvas, state: State, seat: int, frame: _Frame, deciding: bool) -> None:
    ship = state.players[seat].ship
    choices = flight_choices(state)[1] if deciding and state.phase > Phase.WELD else 0
    for place in LABELS[state.board]:
        square = PLACES.index(place)
        with scaled(canvas, *frame.centre(*place), frame.size):
            if has(ship.filled, square):
                tile, chosen = ship.tiles[square], has(choices, square)
                plate = SEAT_COLOURS[seat] if KIND[tile] == Kind.START_CABIN else None
                with canvas.clickable(*[Actions.SQUARE + square] * int(chosen)):
                    contents = _contents(state, seat, square)
                    draw_tile(canvas, tile, ship.rotations[square], contents, plate)
                    if chosen:
                        outline(canvas, GOOD, stroke_width=2)
            else:
                outline(canvas, LINE, fill=SPACE, fill_opacity=0.5)
                if deciding and state.phase == Phase.WELD:
                    _draw_placements(canvas, ship, state.players[seat].hand, square)


def _draw_placements(canvas: Canvas, ship: Ship, tile: int, square: int) -> None:
    first = Actions.PLACE + square * DIRECTIONS
    joinable = range(DIRECTIONS * has(ship.frontier, square))
    rotations = [rotation for rotation in joinable if fit(tile, rotation, ship.surrounds[square])]
    if rotations:
        with canvas.clickable(*(first + rotation for rotation in rotations)):
            outline(canvas, GOOD, fill=GOOD, fill_opacity=0.15, stroke_dasharray="4 3")
    else:
        with canvas.noted(f"The tile cannot go here: {_why_no_fit(ship, tile, square)}."):
            outline(canvas, "none")
    for rotation in rotations:
        with canvas.preview(first + rotation):
            draw_tile(canvas, tile, rotation)


def _why_no_fit(ship: Ship, tile: int, square: int) -> str:
    """Why a tile cannot be placed on a square (GT-8, GT-9)."""
    if not has(ship.free, square):
        return "a cannon or an engine points at this square"
    if not has(ship.frontier, square):
        return "no connector of your ship faces this square"
    if KIND[tile] in (Kind.ENGINE, Kind.DOUBLE_ENGINE):
        return "an engine cannot be turned, its sides must match, and no tile may be behind it"
    aimed = ", or it points at a tile" if KIND[tile] in (Kind.CANNON, Kind.DOUBLE_CANNON) else ""
    return f"however it is turned, a side does not match its neighbour{aimed}"


def _draw_wreck(canvas: Canvas, frame: _Frame, wreck: Wreck) -> None:
    """Draw the ghost of a tile that the latest card has cost."""
    with scaled(canvas, *frame.centre(*PLACES[wreck.square]), frame.size):
        with canvas.group(opacity=0.35):
            draw_tile(canvas, wreck.tile, wreck.rotation, [])
        if wreck.broke_off:
            outline(canvas, _BROKEN, stroke_width=2, stroke_dasharray="4 3", data_mark="broke off")
        else:
            canvas.path("M-14-14 14 14M14-14-14 14", stroke=BAD, stroke_width=4, data_mark="hit")


def _draw_path(canvas: Canvas, state: State, frame: _Frame, shot: Shot) -> None:
    """Draw the line of the latest projectile, if it crosses the board, and where it came in."""
    down, across = STEPS[shot.origin]
    squares = members_of((COLUMN if down else ROW)[state.board, shot.roll])
    if squares:
        far, near = (PLACES[squares[end]] for end in (0, -1)[:: down + across])
        (x1, y1), (x2, y2) = frame.centre(*near), frame.centre(*far)
        canvas.line(x1, y1, x2, y2, stroke=BAD, stroke_width=2, stroke_dasharray="2 6", opacity=0.7)
        with scaled(canvas, x1, y1, frame.size):
            _draw_arrow(canvas, shot.origin)


def _draw_arrow(canvas: Canvas, origin: int) -> None:
    down, across = STEPS[origin]
    base = [(23 * across + side * down, 23 * down + side * across) for side in (-7, 7)]
    canvas.polygon([(13 * across, 13 * down), *base], fill=BAD)


def _draw_damage(canvas: Canvas, state: State, frame: _Frame, deciding: bool) -> None:
    """Mark the tile under threat, or the pieces to choose from."""
    if state.phase == Phase.DEFEND:
        with scaled(canvas, *frame.centre(*PLACES[target(state)]), frame.size):
            outline(canvas, BAD, stroke_width=3, pointer_events="none")
            _draw_arrow(canvas, projectile(state)[1])
    for index, squares in enumerate(pieces(state)):
        colour, places = _PIECE_COLOURS[index], [PLACES[square] for square in members_of(squares)]
        with canvas.clickable(*[Actions.KEEP + index] * deciding):
            for place in places:
                with scaled(canvas, *frame.centre(*place), frame.size):
                    outline(canvas, colour, fill=colour, fill_opacity=0.12, stroke_width=2)
            x, y = (at - frame.size * 0.28 for at in frame.centre(*places[0]))
            canvas.circle(x, y, 8, fill=colour)
            canvas.text(x, y + 4, index + 1, 11, SPACE, "middle", bold=True)
