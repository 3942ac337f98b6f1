"""What lies on the flight board: an adventure card or the payout. Also a pile that is peeked at."""

import textwrap
from collections.abc import Iterable, Sequence

from ...core import seat_name
from ...drawing import BAD, DIM, GOLD, GOOD, INK, LINE, SEAT_COLOURS, SPACE, Canvas
from ..actions import Actions
from ..cards import OFFER, PLANET_COUNT, SCRIPTS, Task
from ..components import members_of
from ..state import Phase, State
from .recap import Payout, Recap
from .tiles import GOOD_COLOURS
from .words import card_terms, card_title, line_words, marked_words, terms_words

WIDTH = 366
_FOOT = 318
_MAX_GOODS = 20  # that there is room to draw in a row


def draw_card(canvas: Canvas, state: State, card: int, recap: Recap) -> None:
    """Draw a card that is being played, or the last one, which is over."""
    encounter, is_live = state.encounter, state.encounter.script == card
    canvas.text(22, 124, card_title(card), 15, GOLD if is_live else DIM, bold=True)
    canvas.text(WIDTH - 22, 124, "" if is_live else "over", 11, DIM, "end")
    terms = [line for term in card_terms(card) for line in textwrap.wrap(term, 46)]
    # The clauses of comparisons and volleys come last, one for each such line of the script.
    lines = [index for index, line in enumerate(SCRIPTS[card]) if line_words(line)]
    line_at = dict(enumerate(lines, len(terms) - len(lines)))
    hits = [index for index in lines if SCRIPTS[card][index][0] == Task.HIT]
    shots, pitch = dict(zip(hits, recap.shots, strict=False)), min(24, 176 // len(terms))
    for row, term in enumerate(terms):
        y, line = 128 + pitch * (row + 1), line_at.get(row, -1)
        if row < PLANET_COUNT[card]:
            _draw_planet(canvas, state, card, row, y)
            continue
        is_now, shot = is_live and line == encounter.line, shots.get(line)
        roll = shot.roll if shot else encounter.roll * (is_now and line in hits)
        follows = not term.endswith(":") and any(each.endswith(":") for each in terms[:row])
        words = term + f", roll {roll}" * bool(roll)
        canvas.text(22 + 14 * follows, y, words, 12, GOLD if is_now else INK)
        if shot:
            ink = BAD if shot.fate.startswith("destroys") else GOOD
            canvas.text(WIDTH - 16, y, shot.fate, 11, ink, "end")
    _draw_foot(canvas, state, card, recap.outcome)


def _draw_foot(canvas: Canvas, state: State, card: int, outcome: str) -> None:
    encounter = state.encounter
    if state.phase == Phase.STOW:
        canvas.text(22, _FOOT, "to stow", 11, DIM)
        _draw_goods(canvas, 70, _FOOT, encounter.tray)
    elif encounter.marked and not PLANET_COUNT[card]:
        for index, seat in enumerate(members_of(encounter.marked)):
            canvas.circle(WIDTH - 24 - 19 * index, _FOOT - 4, 8, fill=SEAT_COLOURS[seat])
            canvas.text(WIDTH - 24 - 19 * index, _FOOT, seat, 11, SPACE, "middle", bold=True)
        canvas.text(WIDTH - 36 - 19 * index, _FOOT, marked_words(card), 11, DIM, "end")
    elif outcome:
        canvas.text(22, _FOOT, outcome, 11, GOLD)


def _draw_goods(canvas: Canvas, x: float, y: float, goods: Iterable[int]) -> None:
    blocks = [
        colour for colour, count in zip(GOOD_COLOURS, goods, strict=True) for _ in range(count)
    ]
    for index, colour in enumerate(blocks[:_MAX_GOODS]):
        canvas.rect(x + 14 * index, y - 10, 11, 11, rx=2, fill=colour)


def _draw_planet(canvas: Canvas, state: State, card: int, planet: int, y: float) -> None:
    encounter = state.encounter
    with canvas.clickable(Actions.LAND + planet):
        canvas.rect(16, y - 15, WIDTH - 32, 21, rx=5, fill=LINE, fill_opacity=0.35)
        canvas.text(22, y, f"planet {planet + 1}", 12)
        goods = [OFFER[card, planet, colour] for colour in range(len(GOOD_COLOURS))]
        _draw_goods(canvas, 96, y, goods)
        for seat in members_of(encounter.marked):
            if encounter.landed[seat] == planet:
                canvas.text(WIDTH - 24, y, seat_name(seat), 12, SEAT_COLOURS[seat], "end")


def draw_pile(canvas: Canvas, cards: Sequence[int]) -> None:
    """Draw each card of a pile, with all that it says."""
    y = 4
    for card in cards:
        y += 20
        canvas.text(12, y, card_title(card), 13, GOLD, bold=True)
        for line in textwrap.wrap(terms_words(card), 58):
            y += 14
            canvas.text(12, y, line, 11)


def draw_payouts(canvas: Canvas, payouts: Sequence[Payout]) -> None:
    """Draw each seat's payout as a column that adds up. What it cannot pay is waived (GT-62)."""
    rows = {
        "credits before": [each.before for each in payouts],
        "arriving": [each.arrival for each in payouts],
        "looks": [each.looks for each in payouts],
        "goods sold": [each.sales for each in payouts],
        "lost tiles": [-each.losses for each in payouts],
    }
    waived = [
        each.after - sum(column) for each, *column in zip(payouts, *rows.values(), strict=True)
    ]
    rows |= {"debt waived": waived} if any(waived) else {}
    rows["credits now"] = [each.after for each in payouts]
    for seat in range(len(payouts)):
        canvas.text(176 + 56 * seat, 126, seat_name(seat), 11, SEAT_COLOURS[seat], "end")
    for row, (name, figures) in enumerate(rows.items()):
        y, is_total = 152 + 26 * row, name.startswith("credits")
        canvas.text(22, y, name, 12, INK if is_total else DIM)
        for seat, figure in enumerate(figures):
            words, ink = (figure, GOLD) if is_total else (f"{figure:+}", INK if figure else DIM)
            canvas.text(176 + 56 * seat, y, words, 13, ink, "end", bold=is_total)
    canvas.line(22, y - 18, WIDTH - 22, y - 18)
