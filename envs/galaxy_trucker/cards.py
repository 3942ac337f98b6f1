"""The adventure cards, each as a script of tasks (GT-47 to GT-59)."""

from enum import IntEnum
from typing import Any

from ..core import table
from .components import DATA, ROUNDS


class Adventure(IntEnum):
    OPEN_SPACE = 0
    PLANETS = 1
    ABANDONED_SHIP = 2
    ABANDONED_STATION = 3
    SMUGGLERS = 4
    SLAVERS = 5
    PIRATES = 6
    METEORS = 7
    COMBAT_ZONE = 8
    STARDUST = 9
    EPIDEMIC = 10
    SABOTAGE = 11


class Measure(IntEnum):
    """What ships compare. Values are held doubled, since cannons count halves (GT-29)."""

    CREW = 0
    ENGINES = 1
    CANNONS = 2


class Task(IntEnum):
    """One pass round the flyers. Those from `LOAD` on visit only the seats marked before."""

    END = 0
    TAKE_ALIENS = 1
    OFFER_TO_QUIT = 2
    SPEED = 3
    LAND = 4  # marks those who land
    SALVAGE = 5
    FIGHT = 6  # marks those who lose
    COMPARE = 7  # marks the weakest by a Measure
    STARDUST = 8
    EPIDEMIC = 9
    LOAD = 10
    LOSE_DAYS = 11
    LOSE_CREW = 12
    LOSE_GOODS = 13
    HIT = 14
    SABOTAGE = 15


class Missile(IntEnum):
    SMALL_METEOR = 0
    LARGE_METEOR = 1
    LIGHT_SHOT = 2
    HEAVY_SHOT = 3


CARD_DATA: list[dict[str, Any]] = DATA["cards"]
CARDS, ADVENTURES, MEASURES, MISSILES = len(CARD_DATA), len(Adventure), len(Measure), len(Missile)
MEASURE_NAMES = ("crew", "engine strength", "cannon strength")
MISSILE_NAMES = tuple(missile.name.lower().replace("_", " ") for missile in Missile)
LEVELS = ROUNDS
PLANETS = 4
# Two more scripts run with no card on the table.
LAUNCH, BETWEEN_CARDS = CARDS, CARDS + 1

ScriptLine = tuple[Task, int, int]  # a task, its amount or Measure or Missile, and a Direction


def _hits(projectiles: list[str], small: Missile) -> list[ScriptLine]:
    return [
        (Task.HIT, small + (size == "b"), "NESW".index(way))
        for size, way in map(tuple, projectiles)
    ]


def _combat_line(measure: str, penalty: str, amount: Any) -> list[ScriptLine]:
    comparison = (Task.COMPARE, Measure[measure.upper()], 0)
    if penalty == "shots":
        return [comparison, *_hits(amount, Missile.LIGHT_SHOT)]
    return [comparison, (Task[f"LOSE_{penalty.upper()}"], amount, 0)]


def _script(card: dict[str, Any]) -> list[ScriptLine]:
    match Adventure[card["type"].upper()]:
        case Adventure.OPEN_SPACE:
            return [(Task.SPEED, Measure.ENGINES, 0)]
        case Adventure.PLANETS:
            return [(Task.LAND, 0, 0), (Task.LOAD, 0, 0), (Task.LOSE_DAYS, card["days"], 0)]
        case Adventure.ABANDONED_SHIP | Adventure.ABANDONED_STATION:
            return [(Task.SALVAGE, 0, 0)]
        case Adventure.SMUGGLERS | Adventure.SLAVERS | Adventure.PIRATES:
            shots = _hits(card.get("shots", []), Missile.LIGHT_SHOT)
            return [(Task.FIGHT, Measure.CANNONS, 0), *shots]
        case Adventure.METEORS:
            return _hits(card["meteors"], Missile.SMALL_METEOR)
        case Adventure.COMBAT_ZONE:
            return [each for line in card["lines"] for each in _combat_line(*line)]
        case Adventure.SABOTAGE:
            return [(Task.COMPARE, Measure.CREW, 0), (Task.SABOTAGE, 0, 0)]
        case other:
            return [(Task[other.name], 0, 0)]


SCRIPTS = (*map(_script, CARD_DATA), [(Task.TAKE_ALIENS, 0, 0)], [(Task.OFFER_TO_QUIT, 0, 0)])
SCRIPT_LINES = max(map(len, SCRIPTS)) + 1
_PADDED = [lines + [(Task.END, 0, 0)] * (SCRIPT_LINES - len(lines)) for lines in SCRIPTS]
TASK, AMOUNT, ORIGIN = (
    table([[line[part] for line in lines] for lines in _PADDED]) for part in range(3)
)


def _offers(card: dict[str, Any]) -> list[list[int]]:
    offers = card.get("planets", [card.get("goods", "")])
    offers = offers + [""] * (PLANETS - len(offers))
    return [[offer.count(good["code"]) for good in DATA["goods"]] for offer in offers]


def _cards_with(key: str, value: object) -> int:
    return sum(1 << card["id"] for card in CARD_DATA if card[key] == value)


ADVENTURE = table([Adventure[card["type"].upper()] for card in CARD_DATA])
DAYS, CREDITS, STRENGTH, CREW_LOST, GOODS_LOST = (
    table([card.get(key, 0) for card in CARD_DATA])
    for key in ("days", "credits", "strength", "lose_crew", "lose_goods")
)
CREW_NEEDED = table([card.get("need_crew", card.get("lose_crew", 0)) for card in CARD_DATA])
PLANET_COUNT = table([len(card.get("planets", ())) for card in CARD_DATA])
OFFER = table([_offers(card) for card in CARD_DATA])  # by card, planet (or 0) and colour
LEVEL_CARDS = table([_cards_with("level", level + 1) for level in range(LEVELS)])
ADVENTURE_CARDS = table([_cards_with("type", kind.name.lower()) for kind in Adventure])
