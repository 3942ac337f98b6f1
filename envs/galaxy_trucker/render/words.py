"""Names for the things of the game, shared by the log, the text and the picture."""

from collections.abc import Iterable
from typing import Any

from ...core import Words, counted
from ..cards import (
    ADVENTURE,
    CARD_DATA,
    CREDITS,
    CREW_LOST,
    CREW_NEEDED,
    DAYS,
    GOODS_LOST,
    MEASURE_NAMES,
    MISSILE_NAMES,
    OFFER,
    PLANET_COUNT,
    SCRIPTS,
    STRENGTH,
    Adventure,
    ScriptLine,
    Task,
)
from ..components import DIRECTION_NAMES, GOOD_NAMES, KIND, KIND_NAMES, PRICE, Kind, members_of

OCCUPANT_WORDS = ("a charge", "a human", "the purple alien", "the brown alien")
ADVENTURE_NAMES = tuple(
    "Meteoric Swarm" if kind == Adventure.METEORS else kind.name.replace("_", " ").title()
    for kind in Adventure
)
KIND_EFFECTS = {
    Kind.CABIN: "holds 2 humans, or 1 alien if it is joined to a life support",
    Kind.START_CABIN: "holds 2 humans",
    Kind.BATTERY: "holds charges for doubles and shields, and is never refilled",
    Kind.HOLD: "carries goods, but no red ones",
    Kind.SPECIAL_HOLD: "carries any goods, red ones too",
    Kind.ENGINE: "gives 1 engine strength, and needs an empty square behind it",
    Kind.DOUBLE_ENGINE: "gives 2 engine strength for a charge, and needs an empty square behind it",
    Kind.CANNON: "gives 1 cannon strength if it points to the front, or else a half",
    Kind.DOUBLE_CANNON: "gives 2 cannon strength for a charge if it points to the front, or else 1",
    Kind.SHIELD: "stops a small meteor or a light shot from two sides, for a charge",
    Kind.SUPPORT_PURPLE: "lets a joined cabin house the purple alien, for +2 cannon strength",
    Kind.SUPPORT_BROWN: "lets a joined cabin house the brown alien, for +2 engine strength",
    Kind.STRUCTURE: "only connects other tiles",
}
PRICES = ", ".join(f"{name} {price}" for name, price in zip(GOOD_NAMES, PRICE, strict=True))
_RULES = {
    Adventure.OPEN_SPACE: "gain a day for each point of engine strength; with none, give up",
    Adventure.STARDUST: "lose a day for each exposed connector",
    Adventure.EPIDEMIC: "each occupied cabin joined to another loses one crew",
    Adventure.SABOTAGE: "the smallest crew loses a random tile",
}


def halves_words(halves: int) -> str:
    return f"{halves / 2:g}"


def goods_words(goods: Iterable[int]) -> str:
    named = [f"{count} {name}" for count, name in zip(goods, GOOD_NAMES, strict=True) if count]
    return ", ".join(named) or "no goods"


def offer_words(card: int, offer: int) -> str:
    return goods_words(OFFER[card, offer, colour] for colour in range(len(GOOD_NAMES)))


def kind_words(tile: int) -> str:
    return KIND_NAMES[KIND[tile]]


def tile_note(tile: int) -> str:
    return f"A {kind_words(tile)} {KIND_EFFECTS[Kind(KIND[tile])]}.".replace("A e", "An e")


def projectile_words(missile: int, origin: int) -> str:
    return f"{MISSILE_NAMES[missile]} from the {DIRECTION_NAMES[origin]}"


def line_words(line: ScriptLine) -> str:
    """A comparison, a penalty or a projectile; empty for any other line of a script."""
    task, amount, origin = line
    if task == Task.COMPARE:
        return f"lowest {MEASURE_NAMES[amount]}:"
    if task == Task.HIT:
        return projectile_words(amount, origin)
    if task in (Task.LOSE_DAYS, Task.LOSE_CREW, Task.LOSE_GOODS):
        return f"lose {amount} {task.name.removeprefix('LOSE_').lower()}"
    return ""


def card_title(card: int) -> str:
    return f"{ADVENTURE_NAMES[ADVENTURE[card]]} (level {CARD_DATA[card]['level']})"


def reward_words(card: int) -> str:
    reward = f"{CREDITS[card]} credits" if CREDITS[card] else offer_words(card, 0)
    return f"{reward} for {counted(DAYS[card], 'day')}"


def bargain_words(card: int) -> str:
    """A reward with all that it costs, which for an abandoned ship is crew too (GT-49)."""
    costs_crew = ADVENTURE[card] == Adventure.ABANDONED_SHIP
    return reward_words(card) + f" and {CREW_LOST[card]} crew" * bool(costs_crew)


def card_terms(card: int) -> list[str]:
    """All that a card says, in short clauses."""
    adventure = Adventure(ADVENTURE[card])
    lines = [words for line in SCRIPTS[card] if (words := line_words(line))]
    if adventure in _RULES:
        return [_RULES[adventure]]
    if adventure == Adventure.PLANETS:
        planets = [f"planet {n + 1}: {offer_words(card, n)}" for n in range(PLANET_COUNT[card])]
        return [*planets, f"landing costs {counted(DAYS[card], 'day')}"]
    if STRENGTH[card]:
        loss = f"{CREW_LOST[card]} crew" if CREW_LOST[card] else f"{GOODS_LOST[card]} goods"
        defeat = ["the defeated face:", *lines] if lines else [f"the defeated lose {loss}"]
        return [f"strength {STRENGTH[card]}", f"reward {reward_words(card)}", *defeat]
    if DAYS[card]:
        terms = "costs" if CREW_LOST[card] else "needs"
        return [f"{terms} {CREW_NEEDED[card]} crew", f"reward {reward_words(card)}"]
    return lines


def marked_words(card: int) -> str:
    """What it means for a seat to be marked while this card runs."""
    if ADVENTURE[card] == Adventure.METEORS:
        return "in the swarm"
    return "landed" if PLANET_COUNT[card] else "defeated" if STRENGTH[card] else "weakest"


def terms_words(card: int) -> str:
    return "; ".join(card_terms(card)).replace(":;", ":")


def card_words(card: int) -> str:
    return f"{card_title(card)}: {terms_words(card)}"


def _net(payout: Any) -> str:
    return f"{payout.arrival + payout.looks + payout.sales - payout.losses:+}"


WORDS: Words = {
    "broke": ("", ", which breaks off"),
    "card": card_words,
    "cards": lambda cards: ", ".join(map(card_title, members_of(cards))),
    "credits": lambda credits: counted(credits, "credit"),
    "days": lambda days: f"{'gains' if days > 0 else 'loses'} {counted(abs(days), 'day')}",
    "full": lambda cards: ". ".join(map(card_words, members_of(cards))),
    "goods": goods_words,
    "halves": halves_words,
    "net": _net,
    "occupant": OCCUPANT_WORDS,
    "tile": kind_words,
}
