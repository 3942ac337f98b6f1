"""The table as an SVG picture: the zones with last turn's battles, the mats, and a hand."""

import textwrap

from ..core import Array, seat_name
from ..drawing import BAD, DIM, GOLD, GOOD, INK, LINE, SEAT_COLOURS, SPACE, Canvas
from .actions import Actions
from .components import CARD_NAMES, CATEGORIES, COPIES, HAND, HOMEWORLD, WORLDS, ZONES, Card
from .planning import may_swap, phase_of
from .profit import profit_deck, wealth
from .state import Phase, State
from .text import (
    EFFECTS,
    battle_lines,
    counted,
    heading,
    last_turn,
    profit_words,
    prompt,
    values_of,
    variants,
    whereabouts,
)
from .trade import charter_income

_WIDTH, _HEIGHT, _MARGIN = 1000, 700, 12
_INNER = _WIDTH - 2 * _MARGIN
_ZONES_TOP, _MATS_TOP, _HAND_TOP = 54, 262, 566
_ZONE_WIDTH, _ZONE_HEIGHT, _GAP = 238, 206, 8
_MAT_HEADING, _SHIP_LEFT, _COLUMN, _ROOMY = 22, 282, 53, 60
_CARD = 114
_CREW, _DRIVE, _ARMS = "#8fc1ff", GOOD, "#ffa39e"
_WORLD_COLOURS = ("#7fb2ff", "#62d6d0", "#e8b04a", "#c79bff")
_LABELS = tuple(name.split()[0] for name in CARD_NAMES)
_SHIPS = {False: "M-10-6H4L11 0 4 6H-10L-7 0Z", True: "M-10-8 12 0-10 8-4 0Z"}


def draw(state: State, viewer: int | None) -> str:
    canvas = Canvas(_WIDTH, _HEIGHT, "Merchant Prince")
    canvas.text(20, 34, "Merchant Prince", 20, bold=True)
    rules = ", ".join(variants(state))
    canvas.text(_WIDTH - 20, 25 if rules else 33, heading(state), 14, DIM, "end")
    canvas.text(_WIDTH - 20, 43, rules, 12, DIM, "end")
    for zone in range(ZONES + 1):
        with canvas.at(_MARGIN + (_ZONE_WIDTH + _GAP) * zone, _ZONES_TOP):
            _draw_zone(canvas, state, zone, viewer)
    with canvas.at(_MARGIN, _MATS_TOP):
        _draw_mats(canvas, state, viewer)
    with canvas.at(_MARGIN, _HAND_TOP):
        canvas.panel(0, 0, _INNER, _HEIGHT - _HAND_TOP - 10)
        canvas.text(14, 24, prompt(state, viewer), 15, GOLD)
        if viewer is not None:
            _draw_hand(canvas, state, viewer)
    return str(canvas)


def _colour(card: int) -> str:
    return _CREW if card < Card.MANEUVER else _DRIVE if card < Card.ARMOR else _ARMS


def _draw_zone(canvas: Canvas, state: State, zone: int, viewer: int | None) -> None:
    canvas.panel(0, 0, _ZONE_WIDTH, _ZONE_HEIGHT)
    canvas.text(12, 22, f"Zone {zone}" if zone else "Homeworlds", 15, bold=True)
    for world in range(WORLDS[zone - 1] if zone else 1):
        canvas.circle(_ZONE_WIDTH - 18 - 17 * world, 17, 6.5, fill=_WORLD_COLOURS[zone])
    present = [
        seat
        for seat in range(state.seats)
        if state.players[seat].zone == zone and not state.players[seat].ruined_on
    ]
    for place, seat in enumerate(present):
        with canvas.at(22 + 76 * (place % 3), 42 + 22 * (place // 3)):
            player = state.players[seat]
            canvas.path(_SHIPS[player.raider], fill=SEAT_COLOURS[seat])
            canvas.text(15, 4, f"P{seat}", 12, SEAT_COLOURS[seat], bold=True)
    for line, (who, how) in enumerate(battle_lines(state, zone)):
        canvas.text(12, 92 + 29 * line, who, 12, BAD)
        canvas.text(12, 105 + 29 * line, how, 11, DIM)
    if viewer is not None and phase_of(state, viewer) == Phase.PLANNING:
        _draw_orders(canvas, state, zone, viewer)


def _draw_orders(canvas: Canvas, state: State, zone: int, viewer: int) -> None:
    if zone == HOMEWORLD:
        orders = {"go home": int(Actions.HOME)}
    else:
        orders = {"trade": Actions.TRADE + zone - 1, "raid": Actions.RAID + zone - 1}
        if income := charter_income(state.secrets[viewer], zone):
            canvas.text(74, 21, f"charters +{income}", 12, GOLD)
    if state.players[viewer].zone == zone:
        orders["stay"] = Actions.STAY
    for place, (label, action) in enumerate(orders.items()):
        with canvas.clickable(action):
            canvas.rect(10 + 74 * place, 173, 70, 25, rx=6, fill=SPACE, stroke=LINE)
            canvas.text(45 + 74 * place, 190, label, 13, INK, "middle")


def _draw_mats(canvas: Canvas, state: State, viewer: int | None) -> None:
    for card in range(CATEGORIES):
        x = _SHIP_LEFT + _COLUMN * (card + 0.5)
        canvas.text(x, 14, _LABELS[card], 11, _colour(card), "middle")
    height = min((_HAND_TOP - _MATS_TOP - _MAT_HEADING - 4) / state.seats, 70)
    for seat in range(state.seats):
        with canvas.at(0, _MAT_HEADING + height * seat):
            _draw_mat(canvas, state, seat, viewer, height - 4)


def _draw_mat(canvas: Canvas, state: State, seat: int, viewer: int | None, height: float) -> None:
    player, colour = state.players[seat], SEAT_COLOURS[seat]
    canvas.panel(0, 0, _INNER, height, stroke=colour if seat == viewer else LINE)
    canvas.text(10, 17, seat_name(seat) + " (you)" * (seat == viewer), 13, colour, bold=True)
    canvas.text(272, 17, f"wealth {wealth(player)}", 13, BAD if player.debt else INK, "end", True)
    canvas.text(10, 35, whereabouts(player), 11, BAD if player.ruined_on or player.raider else DIM)
    planned = state.secrets[seat].plan.ship if seat == viewer else player.ship
    _draw_ship(canvas, player.ship, planned)
    if player.ruined_on:
        return
    _draw_hold(canvas, values_of(player.hold), player.ship[Card.CARGO_SPACE])
    if player.report.order:
        bought = counted(player.report.bought.sum(), "card")
        summary = f"Last turn: buys {bought}, {last_turn(player.report)}"
        canvas.text(_SHIP_LEFT + 6, 35, summary, 11, DIM)
    place = list(state.dock).index(seat) + 1
    sizes = f"dock {place}, hand {player.hand_size}, deck {player.deck_size}"
    canvas.text(_INNER - 10, 35, sizes, 11, DIM, "end")
    if height > _ROOMY:
        canvas.text(10, 53, f"pile: {profit_words(player.pile)}", 11, DIM)
        deck = profit_words(profit_deck(state, seat).cards)
        canvas.text(_SHIP_LEFT + 6, 53, f"Profit deck: {deck}", 11, DIM)


def _draw_hold(canvas: Canvas, values: list[int], spaces: int) -> None:
    canvas.text(194, 35, "hold", 11, DIM, "end")
    for space in range(spaces):
        x, full = 199 + 19 * space, space < len(values)
        canvas.rect(x, 23, 16, 16, rx=3, fill=GOLD if full else SPACE, stroke=LINE)
        if full:
            canvas.text(x + 8, 35, values[space], 12, SPACE, "middle", bold=True)


def _draw_ship(canvas: Canvas, ship: Array[int], planned: Array[int]) -> None:
    """A lamp for each installed card, gold while it is only planned."""
    for card in range(CATEGORIES):
        for copy in range(COPIES):
            fill = _colour(card) if copy < ship[card] else GOLD if copy < planned[card] else SPACE
            canvas.rect(_SHIP_LEFT + _COLUMN * card + 6 + 11 * copy, 7, 8, 14, rx=2, fill=fill)


def _draw_hand(canvas: Canvas, state: State, viewer: int) -> None:
    secrets = state.secrets[viewer]
    hand = [card for card in range(CATEGORIES) for _ in range(secrets.hand[card])]
    for place, card in enumerate(hand):
        actions = Actions.BUY + card, Actions.DISCARD + card
        with canvas.at(10 + (_CARD + 6) * place, 34), canvas.clickable(*actions):
            canvas.rect(0, 0, _CARD, 82, rx=6, fill=SPACE, stroke=_colour(card))
            canvas.text(_CARD / 2, 19, CARD_NAMES[card], 13, _colour(card), "middle", bold=True)
            for line, words in enumerate(textwrap.wrap(EFFECTS[card], 17)):
                canvas.text(_CARD / 2, 39 + 14 * line, words, 11, DIM, "middle")
    if phase_of(state, viewer) == Phase.PLANNING and may_swap(state, viewer):
        with canvas.at(10 + (_CARD + 6) * HAND, 34), canvas.clickable(Actions.SWAP):
            canvas.rect(0, 0, _CARD, 82, rx=6, fill=SPACE, stroke=DIM, stroke_dasharray="4 3")
            canvas.text(_CARD / 2, 46, "swap", 14, INK, "middle")
