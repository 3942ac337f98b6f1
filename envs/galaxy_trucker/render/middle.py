"""The middle of the table: the warehouse while building, the track and the card in flight."""

import math

from ...core import count_bits, counted, has, seat_name
from ...drawing import DIM, GOLD, GOOD, INK, LINE, SEAT_COLOURS, SPACE, Canvas
from ..actions import BLOCK, Actions
from ..components import KIND, KIND_NAMES, NONE, OPEN_PILES, TRACK, members_of
from ..play import flight_choices
from ..rules.building import TAKE_TICKS, count_tiles, free_numbers
from ..rules.deck import deck
from ..state import Phase, State
from .cards import WIDTH, draw_card, draw_payouts
from .recap import Recap
from .text import card_on_table, pool
from .tiles import GOOD_COLOURS, draw_tile, outline, scaled

HEIGHT = 366
_DEADLINE = "The lowest clock acts next, until this tick. It may come sooner once someone finishes."
_POOL_TOP, _MARGIN = 168, 10
_DECLINE_WORDS = {Phase.POWER: "announce", Phase.STOW: "discard", Phase.DEFEND: "take the hit"}


def _button(
    canvas: Canvas, x: float, y: float, width: float, words: str, action: int, live: bool
) -> None:
    with canvas.clickable(action):
        is_inviting = live and BLOCK[action] not in (Actions.GIVE_UP, Actions.FINISH)
        canvas.rect(x, y, width, 22, rx=5, fill=SPACE, stroke=GOOD if is_inviting else LINE)
        canvas.text(x + width / 2, y + 15, words, 11, INK if live else DIM, "middle")


def draw_warehouse(canvas: Canvas, state: State, seat: int, deciding: bool) -> None:
    """Draw a seat's hand and slots, what it may reach for, and the face-up pool."""
    player, face_down = state.players[seat], count_tiles(state.face_down)
    reaching = deciding and state.phase == Phase.REACH
    with canvas.noted(_DEADLINE):
        canvas.text(_MARGIN, 20, f"Building ends by tick {state.deadline}", 13, bold=True)
    for index, tile in enumerate([player.hand, *player.aside]):
        x = 42 + 76 * index
        with canvas.clickable(*[Actions.PICK_ASIDE + index - 1] * (index > 0)):
            with scaled(canvas, x, 62, 60):
                outline(canvas, LINE, fill=SPACE)
                if tile != NONE:
                    draw_tile(canvas, tile)
            canvas.text(x, 105, f"slot {index}" if index else "in hand", 11, DIM, "middle")
    if player.hand != NONE:
        canvas.text(WIDTH - _MARGIN, 20, KIND_NAMES[KIND[player.hand]], 12, GOLD, "end")
    putting = deciding and not reaching and not player.committed
    _button(
        canvas, 240, 32, 116, f"draw ({face_down} left)", Actions.DRAW, reaching and face_down > 0
    )
    _button(canvas, 240, 58, 116, "return", Actions.RETURN, putting)
    _button(
        canvas, 240, 84, 116, "set aside", Actions.SET_ASIDE, putting and NONE in list(player.aside)
    )
    canvas.text(_MARGIN, 133, "peek", 11, DIM)
    for pile in range(OPEN_PILES):
        live = reaching and count_bits(player.ship.filled) > 1 and not has(player.peeked, pile)
        _button(canvas, 44 + 32 * pile, 118, 28, str(pile + 1), Actions.PEEK + pile, live)
    canvas.text(226, 133, "finish as", 11, DIM, "end")
    for number in range(state.seats):
        live = reaching and has(free_numbers(state), number)
        _button(canvas, 232 + 32 * number, 118, 28, str(number + 1), Actions.FINISH + number, live)
    _draw_pool(canvas, pool(state))


def _draw_pool(canvas: Canvas, tiles: list[int]) -> None:
    title = f"Face up: {counted(len(tiles), 'tile')}, at {TAKE_TICKS} ticks each"
    canvas.text(_MARGIN, _POOL_TOP - 7, title, 12, DIM)
    width, height, columns = WIDTH - 2 * _MARGIN, HEIGHT - _POOL_TOP - 6, 7
    while math.ceil(len(tiles) / columns) * width / columns > height:
        columns += 1
    pitch = width / columns
    for index, tile in enumerate(tiles):
        row, column = divmod(index, columns)
        x, y = _MARGIN + (column + 0.5) * pitch, _POOL_TOP + (row + 0.5) * pitch
        with canvas.clickable(Actions.TAKE + tile), scaled(canvas, x, y, pitch * 0.9):
            draw_tile(canvas, tile)


def _space(position: int) -> tuple[float, float]:
    """Where a space lies on the track: a clockwise loop of two straights and two half circles."""
    straight, radius = 250, 34
    half, along = divmod(position % TRACK, TRACK // 2)
    distance = along * (straight + math.pi * radius) / (TRACK // 2)
    angle = max(distance - straight, 0) / radius
    x = min(distance, straight) - straight / 2 + radius * math.sin(angle)
    sign = -1 if half else 1
    return WIDTH / 2 + sign * x, 52 - sign * radius * math.cos(angle)


def draw_flight(canvas: Canvas, state: State, recap: Recap, deciding: bool) -> None:
    for position in range(TRACK):
        canvas.circle(*_space(position), 3, fill=LINE if position else DIM)
    for seat in range(state.seats):
        if state.players[seat].flying:
            x, y = _space(state.players[seat].position)
            canvas.circle(x, y, 8, fill=SEAT_COLOURS[seat])
            canvas.text(x, y + 4, seat, 11, SPACE, "middle", bold=True)
    left = f"clockwise; {counted(count_bits(deck(state)), 'card')} to come"
    canvas.text(WIDTH / 2, 47, left, 12, INK, "middle")
    canvas.text(88, 66, "bank", 11, DIM)
    for colour, count in enumerate(state.bank):
        canvas.rect(124 + 40 * colour, 56, 11, 11, rx=2, fill=GOOD_COLOURS[colour])
        canvas.text(139 + 40 * colour, 66, count, 11, DIM)
    canvas.rect(_MARGIN, 102, WIDTH - 2 * _MARGIN, 226, rx=8, fill=SPACE, stroke=LINE)
    card = card_on_table(state) if recap.card is None else recap.card
    if recap.payouts:
        draw_payouts(canvas, recap.payouts)
    elif card is not None:
        draw_card(canvas, state, card, recap)
    elif state.phase == Phase.OVER:
        ranking = sorted(range(state.seats), key=lambda seat: -state.players[seat].credits)
        for row, seat in enumerate(ranking):
            words = f"{seat_name(seat)}: {counted(state.players[seat].credits, 'credit')}"
            canvas.text(WIDTH / 2, 170 + 30 * row, words, 16, SEAT_COLOURS[seat], "middle")
    else:
        words = "Between cards" if state.revealed else "Ready for launch"
        canvas.text(WIDTH / 2, 220, words, 15, DIM, "middle")
    if deciding:
        _draw_answers(canvas, state)


def _draw_answers(canvas: Canvas, state: State) -> None:
    """Draw buttons for the answers that are no planet, piece or square."""
    actions = [each for each in members_of(flight_choices(state)[0]) if each < Actions.LAND]
    names = list(Actions.names())
    names[Actions.DECLINE] = _DECLINE_WORDS.get(Phase(state.phase), "decline")
    for index, action in enumerate(actions):
        width = (WIDTH - 2 * _MARGIN + 6) / max(len(actions), 2)
        words = names[action].removesuffix(" cannon").replace("power ", "+ ")
        _button(canvas, _MARGIN + index * width, 336, width - 6, words, action, True)
