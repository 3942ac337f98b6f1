"""Names for the things of the game, shared by the log, the text and the picture."""

from collections.abc import Iterable

from ...core import Words, counted
from ..actions import DOUBLE_NAMES
from ..boards import BOARD_NAMES, SQUARE_NAMES
from ..cards import (
    ADVENTURE,
    CARD_DATA,
    CREDITS,
    CREW_LOST,
    CREW_NEEDED,
    DAYS,
    GOODS_LOST,
    OFFER,
    PLANET_COUNT,
    SCRIPTS,
    STRENGTH,
    Adventure,
    Missile,
    ScriptLine,
    Task,
)
from ..components import (
    ALIEN_NAMES,
    DIRECTION_NAMES,
    GOOD_NAMES,
    KIND,
    KIND_NAMES,
    Kind,
    members_of,
)
from ..rules.ship import kind_at
from ..state import Ship

MEASURE_NAMES = ("crew", "engine strength", "cannon strength")
ADVENTURE_NAMES = tuple(
    "Meteoric Swarm" if kind == Adventure.METEORS else kind.name.replace("_", " ").title()
    for kind in Adventure
)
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


def missile_name(missile: int) -> str:
    return Missile(missile).name.lower().replace("_", " ")


def kind_words(tile: int) -> str:
    return KIND_NAMES[KIND[tile]]


def projectile_words(missile: int, origin: int) -> str:
    return f"{missile_name(missile)} from the {DIRECTION_NAMES[origin]}"


def occupant(ship: Ship, square: int) -> str:
    """One of the things in a cabin or a battery."""
    if kind_at(ship, square) == Kind.BATTERY:
        return "a charge"
    aliens = [name for name, at in zip(ALIEN_NAMES, ship.aliens, strict=True) if at == square]
    return f"the {aliens[0]} alien" if aliens else "a human"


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


def card_words(card: int) -> str:
    return f"{card_title(card)}: {'; '.join(card_terms(card)).replace(':;', ':')}"


def _takings_words(takings: tuple[int, int, int, int]) -> str:
    arrival, bonus, sales, losses = takings
    earned = f"{arrival} for arriving, {bonus} for looks and {sales} for goods"
    return f"gets {earned}, owes {losses} for lost tiles"


WORDS: Words = {
    "alien": ALIEN_NAMES,
    "board": BOARD_NAMES,
    "card": card_words,
    "cards": lambda cards: ", ".join(map(card_title, members_of(cards))),
    "days": lambda days: f"{'gains' if days > 0 else 'loses'} {counted(abs(days), 'day')}",
    "double": DOUBLE_NAMES,
    "good": GOOD_NAMES,
    "goods": goods_words,
    "halves": halves_words,
    "measure": MEASURE_NAMES,
    "occupant": lambda place: occupant(*place),
    "projectile": lambda projectile: projectile_words(*projectile),
    "square": SQUARE_NAMES,
    "takings": _takings_words,
    "tile": kind_words,
    "way": DIRECTION_NAMES,
}
