"""The table as an SVG picture: the zones with last turn's battles, the mats, and a hand."""

import textwrap

import numpy as np

from ...core import Array, seat_name
from ...drawing import BAD, DIM, GOLD, GOOD, INK, LINE, SEAT_COLOURS, SPACE, Canvas
from ..actions import BLOCK, Actions
from ..components import CARD_NAMES, CATEGORIES, COPIES, HAND, HOMEWORLD, WORLDS, ZONES, Card
from ..play import legal
from ..rules.planning import may_swap, phase_of
from ..rules.profit import profit_deck, wealth
from ..rules.trade import charter_income
from ..state import Phase, State
from .text import battle_lines, heading, last_turn, prompt, variants, whereabouts
from .words import EFFECTS, profit_words, values_of

_WIDTH, _HEIGHT, _MARGIN = 1000, 700, 12
_INNER = _WIDTH - 2 * _MARGIN
_ZONES_TOP, _HAND_TOP = 54, 566
_ZONE_WIDTH, _GAP, _CARD = 238, 8, 114
_MAT_HEADING, _ALL_MATS, _ROOMY_MAT = 22, 276, 66
_SHIP_LEFT, _COLUMN, _CREW_GAP = 280, 52, 14
_CREW, _DRIVE, _ARMS = "#8fc1ff", GOOD, "#ffa39e"
_WORLD_COLOURS = ("#3f6bb0", "#2f8f8b", "#a87a2a", "#7b57b5")
_LABELS = tuple(name.split()[0] for name in CARD_NAMES)
_LAMPS = "A lamp is an installed card, gold if planned:"
_WEALTH = "Wealth is cash less debt. Cargo counts only once it is sold at home."
_HOLD = "Cargo cards with their worth, one for each cargo space. A raider can take them."
_DOCK = "The dock order settles who goes first in each step of this turn."
_PROFIT_DECK = "Cash and cargo are drawn from these cards. What they cannot pay is lost."
_SHIPS = {False: "M-10-6H4L11 0 4 6H-10L-7 0Z", True: "M-10-8 12 0-10 8-4 0Z"}


def draw(state: State, viewer: int | None, caption: str = "") -> str:
    """Draw the game. With a caption, the turn is being played out, and nobody is planning."""
    canvas = Canvas(_WIDTH, _HEIGHT, "Merchant Prince")
    canvas.text(20, 34, "Merchant Prince", 20, bold=True)
    rules = ", ".join(variants(state))
    canvas.text(_WIDTH - 20, 25 if rules else 33, heading(state), 14, DIM, "end")
    canvas.text(_WIDTH - 20, 43, rules, 12, DIM, "end")
    mat = min(_ALL_MATS // state.seats, _ROOMY_MAT)
    mats_top = _HAND_TOP - 4 - mat * state.seats
    for zone in range(ZONES + 1):
        with canvas.at(_MARGIN + (_ZONE_WIDTH + _GAP) * zone, _ZONES_TOP):
            _draw_zone(canvas, state, zone, viewer, mats_top - _MAT_HEADING - _ZONES_TOP - 2)
    for card in range(CATEGORIES):
        x = _MARGIN + _column(card) + _COLUMN / 2
        with canvas.noted(f"Each {CARD_NAMES[card]} installed: {EFFECTS[card]}."):
            canvas.text(x, mats_top - 7, _LABELS[card], 11, _colour(card), "middle")
    canvas.text(_MARGIN + _SHIP_LEFT - 8, mats_top - 7, _LAMPS, 11, DIM, "end")
    for seat in range(state.seats):
        with canvas.at(_MARGIN, mats_top + mat * seat):
            _draw_mat(canvas, state, seat, viewer, mat, "This" if caption else "Last")
    with canvas.at(_MARGIN, _HAND_TOP):
        canvas.panel(0, 0, _INNER, _HEIGHT - _HAND_TOP - 10)
        canvas.text(14, 24, caption or prompt(state, viewer), 15, GOLD)
        if viewer is not None:
            _draw_hand(canvas, state, viewer)
    return str(canvas)


def _colour(card: int) -> str:
    return _CREW if card < Card.MANEUVER else _DRIVE if card < Card.ARMOR else _ARMS


def _column(card: int) -> int:
    return _SHIP_LEFT + _COLUMN * card + _CREW_GAP * (card >= Card.MANEUVER)


def _draw_zone(canvas: Canvas, state: State, zone: int, viewer: int | None, height: int) -> None:
    canvas.panel(0, 0, _ZONE_WIDTH, height)
    canvas.text(12, 22, f"Zone {zone}" if zone else "Homeworlds", 15, bold=True)
    terms = (
        f"jump {zone}; cargo sells for +{zone} a card" if zone else "safe; cargo is sold on arrival"
    )
    canvas.text(12, 38, terms, 11, DIM)
    present = [
        seat
        for seat in range(state.seats)
        if state.players[seat].zone == zone and not state.players[seat].ruined_on
    ]
    for place, seat in enumerate(present):
        with canvas.at(22 + 76 * (place % 3), 54 + 20 * (place // 3)):
            with canvas.noted(f"{seat_name(seat)}, {whereabouts(state.players[seat])}"):
                canvas.path(_SHIPS[state.players[seat].raider], fill=SEAT_COLOURS[seat])
            canvas.text(15, 4, f"P{seat}", 12, SEAT_COLOURS[seat], bold=True)
    battles = battle_lines(state, zone)
    for line, (who, how) in enumerate(battles):
        canvas.text(12, 96 + 28 * line, who, 12, BAD)
        canvas.text(12, 109 + 28 * line, how, 11, DIM)
    _draw_worlds(canvas, zone, 88 + 28 * len(battles), height - 40)
    if viewer is not None:
        _draw_orders(canvas, state, zone, viewer, height - 33)


def _draw_worlds(canvas: Canvas, zone: int, top: int, bottom: int) -> None:
    """Draw the zone's planet cards, in whatever room the battles leave."""
    worlds = int(WORLDS[zone - 1]) if zone else 1
    radius = min((bottom - top) / 3, 80 / worlds, 44)
    for world in range(worlds * (radius > 8)):
        x = _ZONE_WIDTH * (world + 0.5) / worlds
        y = (top + bottom) / 2 + radius / 2 * (-1) ** world * (worlds > 1)
        canvas.circle(x, y, radius, fill=_WORLD_COLOURS[zone])
        canvas.circle(x - radius / 4, y - radius / 4, radius * 0.6, fill=INK, opacity=0.1)


def _draw_orders(canvas: Canvas, state: State, zone: int, viewer: int, top: int) -> None:
    """Draw the viewer's charters for a zone, and a button for each legal order to go there."""
    if zone == HOMEWORLD:
        orders = {"go home": int(Actions.HOME)}
    else:
        orders = {"trade": Actions.TRADE + zone - 1, "raid": Actions.RAID + zone - 1}
        if income := charter_income(state.secrets[viewer], zone):
            with canvas.noted("Your secret charters pay only if you trade here this turn."):
                canvas.text(_ZONE_WIDTH - 12, 21, f"your charters pay {income}", 12, GOLD, "end")
    if state.players[viewer].zone == zone:
        orders["stay"] = Actions.STAY
    mask = np.zeros(len(BLOCK), np.int8)
    legal(state, viewer, mask)
    for place, label in enumerate(label for label in orders if mask[orders[label]]):
        with canvas.clickable(orders[label]):
            canvas.rect(10 + 74 * place, top, 70, 25, rx=6, fill=SPACE, stroke=DIM)
            canvas.text(45 + 74 * place, top + 17, label, 13, INK, "middle")


def _draw_mat(
    canvas: Canvas, state: State, seat: int, viewer: int | None, height: int, which: str
) -> None:
    player, colour = state.players[seat], SEAT_COLOURS[seat]
    canvas.panel(0, 0, _INNER, height - 4, stroke=colour if seat == viewer else LINE)
    canvas.text(10, 17, seat_name(seat) + " (you)" * (seat == viewer), 13, colour, bold=True)
    with canvas.noted(_WEALTH):
        ink = BAD if player.debt else INK
        canvas.text(272, 17, f"wealth {wealth(player)}", 13, ink, "end", True)
    canvas.text(10, 35, whereabouts(player), 11, BAD if player.ruined_on or player.raider else DIM)
    planned = state.secrets[seat].plan.ship if seat == viewer else player.ship
    _draw_ship(canvas, player.ship, planned)
    if player.ruined_on:
        return
    with canvas.noted(_HOLD):
        _draw_hold(canvas, values_of(player.hold), player.ship[Card.CARGO_SPACE])
    if player.report.order:
        canvas.text(_SHIP_LEFT + 6, 35, f"{which} turn: {last_turn(player)}", 11, DIM)
    place = list(state.dock).index(seat) + 1
    sizes = f"dock {place}, hand {player.hand_size}, deck {player.deck_size}"
    with canvas.noted(_DOCK):
        canvas.text(_INNER - 10, 35, sizes, 11, DIM, "end")
    if height == _ROOMY_MAT:
        funds = f"debt {player.debt}" if player.debt else f"cash: {profit_words(player.pile)}"
        canvas.text(10, 53, funds, 11, DIM)
        deck = profit_words(profit_deck(state, seat).cards)
        with canvas.noted(_PROFIT_DECK):
            canvas.text(_SHIP_LEFT + 6, 53, f"Profit deck: {deck}", 11, DIM)


def _draw_hold(canvas: Canvas, values: list[int], spaces: int) -> None:
    canvas.text(194, 35, "hold", 11, DIM, "end")
    for space in range(spaces):
        x, full = 199 + 19 * space, space < len(values)
        canvas.rect(x, 23, 16, 16, rx=3, fill=GOLD if full else SPACE, stroke=LINE)
        if full:
            canvas.text(x + 8, 35, values[space], 12, SPACE, "middle", bold=True)


def _draw_ship(canvas: Canvas, ship: Array[int], planned: Array[int]) -> None:
    """Draw a lamp for each installed card, gold while it is only planned."""
    for card in range(CATEGORIES):
        for copy in range(COPIES):
            fill = _colour(card) if copy < ship[card] else GOLD if copy < planned[card] else SPACE
            canvas.rect(_column(card) + 6 + 11 * copy, 7, 8, 14, rx=2, fill=fill)


def _draw_hand(canvas: Canvas, state: State, viewer: int) -> None:
    secrets, deck = state.secrets[viewer], profit_words(profit_deck(state, viewer).cards)
    if not state.ended:  # the list of winners may need the whole line
        with canvas.noted(_PROFIT_DECK):
            canvas.text(_INNER - 12, 23, f"Your profit deck: {deck}", 12, DIM, "end")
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
