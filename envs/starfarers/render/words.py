"""Names for places, chits, cards and deals, shared by the log, the text and the picture."""

import math
from collections.abc import Iterable
from typing import Any

from ...core import Words, counted, has
from ..board import (
    DATA,
    DOCK_AT,
    DOCKS_PER_BASE,
    FACE_ICE,
    FACE_LAIR,
    FACE_NAMES,
    LANDMARK_POINT,
    NONE,
    PLANET_RESOURCE,
    PLANET_SITES,
    POINT_XY,
    SITE_AT,
    SITE_PLANETS,
    distance,
)
from ..components import RACE_NAMES, RESOURCE_NAMES
from ..programs import AMOUNT, OP, QUESTIONS, SUBJECT, Op
from ..state import Deal, State

SYSTEM_NAMES = tuple(system["name"].replace("_", " ").title() for system in DATA["systems"])
CARD_EFFECTS = (
    *(f"1 more {name} whenever you produce it" for name in RESOURCE_NAMES),
    *(f"the bank takes 2 {name} for a card" for name in RESOURCE_NAMES[:-1]),
    "once a turn, the bank takes 1 goods for a card",
    "a seven costs you cards only above 12",
    *["once a turn, 1 goods buys a fame ring"] * 2,
    "once a turn, take a card from up to two leaders",
    "take a card whenever a roll brings you none",
    "+2 drives",
    "+2 cannons",
    *["+1 drive and +1 cannon"] * 3,
)
ITEM_EFFECTS = (
    "founds a colony, for 1 point",
    "founds an outpost, for a friendship card",
    "1 more point, and launches ships",
    "+1 speed",
    "for fights, and to clear pirates",
    "for docks and ice",
)
_COMPASS = (
    "east",
    "north-east",
    "north",
    "north-west",
    "west",
    "south-west",
    "south",
    "south-east",
)
# Named as the card names them: two can be one seat, and the name tells two cards apart.
_RIVALS = {
    1: "left neighbour",
    2: "second to the left",
    -1: "right neighbour",
    -2: "second to the right",
}
_LINES = {
    Op.FIGHT: "A fight with the {rival}: beads and cannons",
    Op.RACE: "A race with the {rival}: beads and drives",
    Op.DRIVES: "A chase by the {rival}: drives alone",
    Op.SHAKE: "The beads decide",
    Op.FAME: "Fame changes by {amount:+}{floor}",
    Op.GET: "The reward is {amount} {resource}",
    Op.TAKE: "Take {amount} from the bank",
    Op.PAY: "Pay {amount} to the bank",
    Op.TAKE_OTHER: "Take {amount} of other resources from the bank",
    Op.REFUND: "Any gift comes back",
    Op.CONFISCATE: "The cards just taken are confiscated",
    Op.ROB: "Every opponent who has cards is robbed of one",
    Op.COLLECT: "Every opponent who has cards hands one over",
    Op.UPGRADE: "The reward is an upgrade, if there is room for one",
    Op.SCRAP: "The penalty is an upgrade, if there is one to lose",
    Op.GROUND: "The first ship is grounded for this turn",
    Op.JUMP: "The first ship may jump",
    Op.TRADE_SHIP: "The reward is a trade ship, as soon as one can be launched",
    Op.WEAR: "Wear: whoever has more than {amount} upgrades loses one",
    Op.COUNCIL: "The council honours the most cargo rings, if anyone has some",
    Op.RESHUFFLE: "The encounter deck is shuffled anew",
}


def cards_words(cards: Iterable[int]) -> str:
    named = zip(cards, RESOURCE_NAMES, strict=True)
    return ", ".join(f"{count} {name}" for count, name in named if count) or "nothing"


def deal_words(deal: Deal) -> str:
    return f"{cards_words(deal.gives)} for {cards_words(deal.gets)}"


def face_words(face: int) -> str:
    if FACE_LAIR[face]:
        return f"pirate lair {FACE_LAIR[face]}"
    return f"ice {FACE_ICE[face]}" if FACE_ICE[face] else FACE_NAMES[face]


def hazard_words(face: int) -> str:
    """What it takes to clear a chit, as "ice 3 needs 3 cargo rings"; "" for a number (SF-42)."""
    if FACE_LAIR[face]:
        return f"{face_words(face)} needs {FACE_LAIR[face]} cannons"
    return f"{face_words(face)} needs {FACE_ICE[face]} cargo rings" if FACE_ICE[face] else ""


def planet_words(planet: int) -> str:
    sites = " and ".join(str(PLANET_SITES[planet, side]) for side in range(2))
    return f"the {RESOURCE_NAMES[PLANET_RESOURCE[planet]]} planet at sites {sites}"


def knows_chit(state: State, viewer: int | None, planet: int) -> bool:
    return has(state.face_up | (0 if viewer is None else state.players[viewer].seen), planet)


def visitors(state: State, planet: int) -> list[int]:
    """The seats that have looked at a chit which is still face down."""
    seats = () if has(state.face_up, planet) else range(state.seats)
    return [seat for seat in seats if has(state.players[seat].seen, planet)]


def chit_words(state: State, viewer: int | None, planet: int) -> str:
    """A planet's resource and chit, as "ore 9" or "ore ?"."""
    chit = face_words(state.chits[planet]) if knows_chit(state, viewer, planet) else "?"
    return f"{RESOURCE_NAMES[PLANET_RESOURCE[planet]]} {chit}"


def site_words(state: State, site: int, viewer: int | None = None) -> str:
    chits = ", ".join(chit_words(state, viewer, SITE_PLANETS[site, side]) for side in range(2))
    return f"site {site} ({chits})"


def point_words(point: int) -> str:
    """A site or a dock by name, and any other point by its bearing from the nearest of them."""
    if SITE_AT[point] != NONE:
        return f"site {SITE_AT[point]}"
    if DOCK_AT[point] != NONE:
        base, dock = divmod(DOCK_AT[point], DOCKS_PER_BASE)
        return f"dock {dock + 1} of the {RACE_NAMES[base]}"
    near = min(LANDMARK_POINT, key=lambda landmark: distance(point, landmark))
    east, north = (POINT_XY[point, axis] - POINT_XY[near, axis] for axis in range(2))
    bearing = _COMPASS[round(math.atan2(north * math.sqrt(3), east) / math.tau * 8)]
    return f"{counted(distance(point, near), 'step')} {bearing} of {point_words(near)}"


def line_words(node: int) -> str:
    """What the reader says at a node of an encounter."""
    if OP[node] <= Op.ASK:
        return list(QUESTIONS.values())[SUBJECT[node]]
    resource, rival = RESOURCE_NAMES[SUBJECT[node]], _RIVALS.get(SUBJECT[node])
    floor = ", but not below 0" if AMOUNT[node] < 0 else ""
    line = _LINES[Op(OP[node])]
    return line.format(amount=AMOUNT[node], resource=resource, rival=rival, floor=floor)


def _colony_words(colony: Any) -> str:
    resources = (PLANET_RESOURCE[SITE_PLANETS[colony.site, side]] for side in range(2))
    named = zip(resources, (colony.first_chit, colony.second_chit), strict=True)
    chits = ", ".join(f"{RESOURCE_NAMES[resource]} {face_words(face)}" for resource, face in named)
    return f"site {colony.site} ({chits})"


WORDS: Words = {
    "cards": cards_words,
    "deal": deal_words,
    "face": face_words,
    "line": line_words,
    "planet": planet_words,
    "point": point_words,
    "site": _colony_words,
}
