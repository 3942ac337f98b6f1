"""What lies beside the map: the decision, the players, the stocks and a key."""

import textwrap
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager

from ...core import count_bits, counted, has, seat_name, total
from ...drawing import DIM, GOLD, INK, LINE, SEAT_COLOURS, SPACE, Canvas
from ..actions import Actions
from ..components import (
    BEAD_NAMES,
    CARD_NAMES,
    CARDS_PER_RACE,
    COST,
    ITEM_NAMES,
    RACE_NAMES,
    RESOURCE_NAMES,
    RESOURCES,
    Item,
)
from ..rules.friendship import cards_held
from ..rules.players import points
from ..rules.trade import bank_rate
from ..state import Phase, State
from .pieces import BEAD_COLOURS, RESOURCE_COLOURS, draw_dock, draw_ship, draw_site
from .text import heading, matters, mothership_words, prompt
from .words import CARD_EFFECTS, ITEM_EFFECTS

_WIDTH, _PLAYER, _PILE = 458, 94, 68
# The friendship cards by what they do, where that can be said in a few letters.
_CARDS = (
    *(f"+1 {name}" for name in RESOURCE_NAMES),
    *(f"2:1 {name}" for name in RESOURCE_NAMES[:-1]),
    "1:1 goods",
    *("hold 12", "buy fame", "buy fame", "Aid", "Relief"),
    *("+2 drives", "+2 cannons", *["+1 of both"] * 3),
)
_NOTES = (
    "A planet pays its settlements when its number is rolled. A dark one's chit is face down, and",
    "its dots show who has looked. A dock's number is the cargo rings that it needs.",
)
_ENDINGS = {
    Phase.FLY: {"found": Actions.FOUND, "stop": Actions.STOP},
    Phase.AIM: {"land": Actions.LAND},
}
_MOTHERSHIP = (
    "Drives add speed. Cannons win fights and clear pirates. Cargo rings open docks and clear ice."
)
_LINES, _BEADS_TOP = 6, 724


def draw_panels(
    canvas: Canvas, state: State, viewer: int | None, caption: str, news: Sequence[str]
) -> None:
    canvas.text(2, 20, heading(state), 13, bold=True)
    _draw_decision(canvas, state, viewer, caption, news)
    for seat in range(state.seats):
        with canvas.at(0, 141 + _PLAYER * seat):
            _draw_player(canvas, state, seat, viewer)
    with canvas.at(0, 520):
        _draw_stocks(canvas, state, viewer)
    with canvas.at(0, 668):
        _draw_costs(canvas)
    with canvas.at(0, _BEADS_TOP):
        _draw_beads(canvas)


def _draw_decision(
    canvas: Canvas, state: State, viewer: int | None, caption: str, news: Sequence[str]
) -> None:
    """Draw the decision, the news and the buttons that end a flight, which no other click ends."""
    canvas.panel(0, 30, _WIDTH, 106)
    speaker = state.active if state.phase == Phase.OVER else state.current
    title = textwrap.wrap(caption or prompt(state), 60)
    is_deciding = viewer == state.current and not caption
    endings = _ENDINGS.get(Phase(state.phase), {}) if is_deciding else {}
    ink = INK if caption else SEAT_COLOURS[speaker]
    lines = [(line, 13, ink) for line in title]
    lines += [
        (line, 12, GOLD)
        for each in matters(state) * (not caption)
        for line in textwrap.wrap(each, 68)
    ]
    room = _LINES - len(lines) - bool(endings)
    recent: list[tuple[str, int, str]] = []
    for item in reversed(news):
        if len(recent) + len(wrapped := textwrap.wrap(item, 72)) > room:
            break
        recent = [(line, 11, INK) for line in wrapped] + recent
    for row, (line, size, fill) in enumerate(lines + recent):
        canvas.text(10, 49 + 15.5 * row, line, size, fill)
    for place, (name, action) in enumerate(reversed(endings.items())):
        with canvas.clickable(action):
            canvas.rect(_WIDTH - 74 - 72 * place, 115, 66, 17, rx=4, fill=SPACE, stroke=LINE)
            canvas.text(_WIDTH - 41 - 72 * place, 128, name, 12, DIM, "middle")


def _draw_piles(canvas: Canvas, y: float, cards: Iterable[int], *blocks: Actions) -> None:
    for resource, count in enumerate(cards):
        x, colour = 104 + (_PILE + 2) * resource, RESOURCE_COLOURS[resource]
        with canvas.clickable(*(block + resource for block in blocks)):
            canvas.rect(x, y, _PILE, 18, rx=4, fill=colour if count else SPACE)
            words = f"{count} {RESOURCE_NAMES[resource]}"
            canvas.text(x + _PILE / 2, y + 13, words, 12, SPACE if count else DIM, "middle")


def _draw_player(canvas: Canvas, state: State, seat: int, viewer: int | None) -> None:
    player, colour = state.players[seat], SEAT_COLOURS[seat]
    offset = 0 if viewer is None else (seat - viewer) % state.seats
    blocks = (Actions.ROB, Actions.AID, Actions.CONFIRM) if offset else ()
    with canvas.clickable(*(block + offset - 1 for block in blocks)):
        canvas.panel(0, 0, _WIDTH, _PLAYER - 4, stroke=colour if seat == state.active else LINE)
        canvas.text(10, 17, seat_name(seat) + " (you)" * (seat == viewer), 13, colour, bold=True)
        canvas.text(124, 17, f"{points(state, seat)} points", 13, GOLD, bold=True)
        with canvas.noted(_MOTHERSHIP):
            canvas.text(_WIDTH - 10, 17, mothership_words(state, seat), 11, anchor="end")
        held = total(player.hand)
        if seat == viewer:
            canvas.text(10, 36, counted(held, "card"), 11, DIM)
            _draw_piles(canvas, 23, player.hand, Actions.PAY, Actions.OFFER)
        else:
            with canvas.noted("The cards in this hand, and those of them that everyone has seen."):
                canvas.text(10, 36, f"{held} held, known:", 11, DIM)
            _draw_piles(canvas, 23, player.known)
        canvas.text(10, 56, _points_words(state, seat), 11, DIM)
        held_cards = [card for card in range(len(_CARDS)) if has(player.cards, card)]
        extras = [f"{counted(player.owed_ships, 'ship')} owed"] * bool(player.owed_ships)
        labels = ", ".join(extras + [_CARDS[card] for card in held_cards])
        with canvas.noted(" ".join(map(_card_note, held_cards)) or None):
            for row, line in enumerate(textwrap.wrap(labels, 72)):
                canvas.text(10, 70 + 13 * row, line, 11)


def _points_words(state: State, seat: int) -> str:
    """Where a player's points come from (SF-61)."""
    player = state.players[seat]
    sources = {
        "colonies": count_bits(player.sites & ~state.spaceports),
        "spaceports": 2 * count_bits(player.sites & state.spaceports),
        "chips": 2 * count_bits(player.chips),
        "hazards": count_bits(player.hazards),
    }
    terms = [f"{name} {value}" for name, value in sources.items() if value]
    fame = f"fame {player.fame // 2} ({counted(player.fame, 'ring')})"
    return f"Points: {' + '.join([*terms, fame])}"


def _card_note(card: int) -> str:
    return f"{CARD_NAMES[card]}: {CARD_EFFECTS[card]}."


def _draw_stocks(canvas: Canvas, state: State, viewer: int | None) -> None:
    canvas.text(2, 13, "Bank", 12, bold=True)
    _draw_piles(canvas, 0, state.bank, Actions.TAKE, Actions.REQUEST)
    if viewer is not None:
        canvas.text(2, 31, "your rates", 11, DIM)
        for resource in range(RESOURCES):
            x = 104 + (_PILE + 2) * resource + _PILE / 2
            canvas.text(x, 31, f"{bank_rate(state, viewer, resource)} for 1", 11, DIM, "middle")
    held = cards_held(state)
    for base, race in enumerate(RACE_NAMES):
        y = 54 + 17 * base
        canvas.text(2, y, race, 11, bold=True)
        for place in range(CARDS_PER_RACE):
            card = base * CARDS_PER_RACE + place
            with canvas.clickable(Actions.BEFRIEND + card), canvas.noted(_card_note(card)):
                canvas.text(82 + 77 * place, y, _CARDS[card], 11, LINE if has(held, card) else INK)
    used = counted(state.discards.bit_count(), "encounter")
    decks = f"Supply deck: {counted(total(state.supply), 'card')}. {used} since the last shuffle."
    canvas.text(2, 125, decks, 11, DIM)


def _draw_beads(canvas: Canvas) -> None:
    """Draw what the beads are worth (SF-34, SF-35)."""
    canvas.text(2, 4, "Beads", 11, bold=True)
    for worth, name in enumerate(BEAD_NAMES):
        x = 62 + 88 * worth
        canvas.circle(x, 0, 6, fill=BEAD_COLOURS[worth], stroke=DIM)
        canvas.text(x + 10, 4, f"{name} {worth}", 11, DIM)
    canvas.text(2, 22, "Speed is two beads plus your drives.", 11, DIM)
    canvas.text(2, 36, "With black, it is 3 plus your drives, after an encounter.", 11, DIM)


def _draw_costs(canvas: Canvas) -> None:
    for item in Item:
        column, row = divmod(item, len(Item) // 2)
        x, y = 2 + 320 * column, 16 * row
        actions = [Actions.UPGRADE + row] if column else [Actions.SHIP + row]
        with (
            canvas.clickable(*actions * (item != Item.SPACEPORT)),
            canvas.noted(f"A {ITEM_NAMES[item]}: {ITEM_EFFECTS[item]}."),
        ):
            canvas.text(x, y + 4, ITEM_NAMES[item], 12)
            x += 78
            for resource in range(RESOURCES):
                if COST[item, resource]:
                    words = f"{COST[item, resource]} {RESOURCE_NAMES[resource]}"
                    canvas.text(x, y + 4, words, 11, RESOURCE_COLOURS[resource])
                    x += 6 * len(words) + 9


def draw_key(canvas: Canvas) -> None:
    """Draw the pieces of the map, and how to read it."""
    for row, line in enumerate(_NOTES):
        canvas.text(0, 26 + 14 * row, line, 11, DIM)

    def entry(x: int, name: str) -> AbstractContextManager[None]:
        canvas.text(x + 17, 4, name, 11, DIM)
        return canvas.at(x, 0)

    for x, name in ((12, "colony, 1 point"), (134, "spaceport, 2")):
        with entry(x, name):
            draw_site(canvas, DIM, name.startswith("spaceport"), "")
    with entry(246, "outpost"):
        draw_dock(canvas, DIM, "")
    for x, kind in ((334, Item.COLONY_SHIP), (440, Item.TRADE_SHIP)):
        with entry(x, ITEM_NAMES[kind]):
            draw_ship(canvas, kind, DIM, "")
