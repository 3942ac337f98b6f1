"""What lies beside the map: the decision, the players, the stocks and a key."""

import textwrap
from collections.abc import Iterable
from contextlib import AbstractContextManager

from ...core import counted, has, seat_name, total
from ...drawing import DIM, GOLD, INK, LINE, SEAT_COLOURS, SPACE, Canvas
from ..actions import Actions
from ..components import (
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
from ..state import Phase, State
from .pieces import RESOURCE_COLOURS, draw_dock, draw_ship, draw_site
from .text import heading, matters, mothership_words, prompt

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
    "A dark planet's chit is face down, and its dots show who has looked.",
    "A dock's number is the cargo rings it needs. A chip is worth 2 points.",
)


def draw_panels(canvas: Canvas, state: State, viewer: int | None) -> None:
    canvas.text(2, 20, heading(state), 13, bold=True)
    canvas.panel(0, 30, _WIDTH, 88)
    speaker = state.active if state.phase == Phase.OVER else state.current
    canvas.text(10, 49, prompt(state), 13, SEAT_COLOURS[speaker])
    for row, line in enumerate(matters(state)):
        canvas.text(10, 66 + 15 * row, line, 12, GOLD)
    for seat in range(state.seats):
        with canvas.at(0, 123 + _PLAYER * seat):
            _draw_player(canvas, state, seat, viewer)
    with canvas.at(0, 502):
        _draw_stocks(canvas, state)
    with canvas.at(0, 642):
        _draw_costs(canvas)
    with canvas.at(0, 703):
        _draw_key(canvas)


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
        canvas.text(130, 17, f"{points(state, seat)} points", 13, GOLD, bold=True)
        facts = [f"fame {player.fame}"]
        facts += [counted(player.hazards.bit_count(), "hazard")] * bool(player.hazards)
        facts += [f"{counted(player.owed_ships, 'ship')} owed"] * bool(player.owed_ships)
        canvas.text(_WIDTH - 10, 17, ", ".join(facts), 12, anchor="end")
        held = total(player.hand)
        if seat == viewer:
            canvas.text(10, 36, counted(held, "card"), 11, DIM)
            _draw_piles(canvas, 23, player.hand, Actions.PAY, Actions.OFFER)
        else:
            canvas.text(10, 36, f"{held} held, known:", 11, DIM)
            _draw_piles(canvas, 23, player.known)
        canvas.text(10, 56, mothership_words(state, seat), 12)
        cards = ", ".join(label for card, label in enumerate(_CARDS) if has(player.cards, card))
        for row, line in enumerate(textwrap.wrap(cards, 72)):
            canvas.text(10, 70 + 13 * row, line, 11, DIM)


def _draw_stocks(canvas: Canvas, state: State) -> None:
    canvas.text(2, 13, "Bank", 12, bold=True)
    _draw_piles(canvas, 0, state.bank, Actions.TAKE, Actions.REQUEST)
    held = cards_held(state)
    for base, race in enumerate(RACE_NAMES):
        y = 36 + 16 * base
        canvas.text(2, y, race, 11, bold=True)
        for place in range(CARDS_PER_RACE):
            card = base * CARDS_PER_RACE + place
            with canvas.clickable(Actions.BEFRIEND + card):
                canvas.text(82 + 77 * place, y, _CARDS[card], 11, LINE if has(held, card) else INK)
    used = counted(state.discards.bit_count(), "encounter")
    decks = f"Supply deck: {counted(total(state.supply), 'card')}. {used} since the last shuffle."
    for row, line in enumerate((decks, *_NOTES)):
        canvas.text(2, 101 + 13 * row, line, 11, DIM)


def _draw_costs(canvas: Canvas) -> None:
    for item in Item:
        column, row = divmod(item, len(Item) // 2)
        x, y = 2 + 320 * column, 16 * row
        actions = [Actions.UPGRADE + row] if column else [Actions.SHIP + row]
        with canvas.clickable(*actions * (item != Item.SPACEPORT)):
            canvas.text(x, y + 4, ITEM_NAMES[item], 12)
            x += 78
            for resource in range(RESOURCES):
                if COST[item, resource]:
                    words = f"{COST[item, resource]} {RESOURCE_NAMES[resource]}"
                    canvas.text(x, y + 4, words, 11, RESOURCE_COLOURS[resource])
                    x += 6 * len(words) + 9


def _draw_key(canvas: Canvas) -> None:
    def entry(x: int, name: str) -> AbstractContextManager[None]:
        canvas.text(x + 17, 4, name, 11, DIM)
        return canvas.at(x, 0)

    for x, name in ((12, "colony"), (84, "spaceport")):
        with entry(x, name):
            draw_site(canvas, DIM, name == "spaceport", "")
    with entry(176, "outpost"):
        draw_dock(canvas, DIM, "")
    for x, kind in ((256, Item.COLONY_SHIP), (360, Item.TRADE_SHIP)):
        with entry(x, ITEM_NAMES[kind]):
            draw_ship(canvas, kind, DIM, "")
