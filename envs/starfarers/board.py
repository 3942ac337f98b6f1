"""The map and its chits, read once into constant tables (SF-6 to SF-8)."""

import json
from collections.abc import Iterable
from enum import IntEnum
from importlib import resources
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core import rule, table
from .components import RESOURCE_NAMES

DATA = json.loads(resources.files(__package__).joinpath("board.json").read_text("utf-8"))
_PLANETS, _SITES = DATA["planets"], DATA["sites"]

NONE = -1
POINTS, PLANETS, SITES = len(DATA["points"]), len(_PLANETS), len(_SITES)
SYSTEMS, BASES, DOCKS_PER_BASE = len(DATA["systems"]), len(DATA["bases"]), 5
DOCKS = BASES * DOCKS_PER_BASE


def _set_of(members: Iterable[int]) -> int:
    return sum(1 << member for member in members)


def _by_point(owners: Iterable[tuple[int, int]]) -> list[int]:
    found = dict(owners)
    return [found.get(point, NONE) for point in range(POINTS)]


# Chits. A planet holds a face, so that two chits with the same print are the same.
_PLAIN = [str(number) for number in range(2, 13) if number != 7]
FACE_NAMES = (*_PLAIN, "2/11", "3/12", "P4", "P5", "P6", "I3", "I4")
FACES = len(FACE_NAMES)
_NUMBERS = [[int(n) for n in name.split("/") if n.isdigit()] for name in FACE_NAMES]
FACE_ROLLS = table([_set_of(numbers) for numbers in _NUMBERS])
# Pips are the throws, out of 36, on which a chit produces.
FACE_PIPS = table([sum(6 - abs(7 - number) for number in numbers) for numbers in _NUMBERS])
FACE_LAIR = table([int(name[1]) if name[0] == "P" else 0 for name in FACE_NAMES])
FACE_ICE = table([int(name[1]) if name[0] == "I" else 0 for name in FACE_NAMES])
HAZARD_FACES = _set_of(face for face, numbers in enumerate(_NUMBERS) if not numbers)


class Group(IntEnum):
    ALPHA = 0
    BETA = 1
    GAMMA = 2
    DELTA = 3
    A = 4
    B = 5
    C = 6
    RESERVE = 7


GROUPS = len(Group)
_CHITS = {Group[name.upper()]: chits for name, chits in DATA["chits"].items()}
GROUP_CHITS = table([[_CHITS[group].count(face) for face in FACE_NAMES] for group in Group])

PLANET_GROUP = table([Group[planet["group"].upper()] for planet in _PLANETS])
PLANET_SYSTEM = table([planet["system"] for planet in _PLANETS])
PLANET_RESOURCE = table([RESOURCE_NAMES.index(planet["resource"]) for planet in _PLANETS])
GROUP_PLANETS = table([_set_of(p for p in range(PLANETS) if PLANET_GROUP[p] == g) for g in Group])
BEGINNER_CHIT = table(
    [FACE_NAMES.index(planet["beginner_chit"]) for planet in _PLANETS if "beginner_chit" in planet]
)
# The home systems come first, so their planets and sites have the lowest numbers.
HOME_PLANETS = len(BEGINNER_CHIT)
HOME_SITES = sum(len(system["sites"]) for system in DATA["systems"] if system["home"])
HOME_PLANET_SET, HOME_SITE_SET = _set_of(range(HOME_PLANETS)), _set_of(range(HOME_SITES))

SITE_POINT = table([site["point"] for site in _SITES])
SITE_PLANETS = table([site["planets"] for site in _SITES])
PLANET_SITES = table([[s["id"] for s in _SITES if p in s["planets"]] for p in range(PLANETS)])
SITE_PORTS = table([site["port_points"] for site in _SITES])
SYSTEM_MATES = table([_set_of(DATA["systems"][site["system"]]["sites"]) for site in _SITES])
DOCK_POINT = table([point for base in DATA["bases"] for point in base["docks"]])

POINT_XY = table(DATA["points"])
SITE_AT = table(_by_point((site["point"], site["id"]) for site in _SITES))
PORT_OF = table(_by_point((port, site["id"]) for site in _SITES for port in site["port_points"]))
DOCK_AT = table(_by_point((point, dock) for dock, point in enumerate(DOCK_POINT)))
PLANETS_AT = table(
    [_set_of(p["id"] for p in _PLANETS if point in p["points"]) for point in range(POINTS)]
)

_STARTS = DATA["beginner_start"]
START_COLONIES = table([[SITE_AT[point] for point in start["colonies"]] for start in _STARTS])
START_SPACEPORT = table([SITE_AT[start["spaceport"]] for start in _STARTS])
START_SHIP = table([start["ship"] for start in _STARTS])

DIRECTION_NAMES = ("east", "north-east", "north-west", "west", "south-west", "south-east")
DIRECTIONS = len(DIRECTION_NAMES)
_OFFSETS = ((2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1), (1, -1))


def _neighbours() -> NDArray[np.int64]:
    neighbours = np.full((POINTS, DIRECTIONS), NONE)
    for edge in DATA["edges"]:
        for here, there in (edge, edge[::-1]):
            (x, y), (to_x, to_y) = DATA["points"][here], DATA["points"][there]
            neighbours[here, _OFFSETS.index((to_x - x, to_y - y))] = there
    return neighbours


_NEIGHBOURS = _neighbours()
# The same, but where there is no edge a point leads to itself.
_ONWARD = np.where(_NEIGHBOURS == NONE, np.arange(POINTS)[:, None], _NEIGHBOURS)


def _distances() -> NDArray[np.int8]:
    steps = np.where(np.eye(POINTS), 0, 100).astype(np.int8)
    while not np.array_equal(steps, shorter := np.minimum(steps, steps[_ONWARD].min(axis=1) + 1)):
        steps = shorter
    return steps


def _courses(goals: NDArray[Any]) -> NDArray[np.int64]:
    """The first direction from each point to each goal. Ties go to the path past most C planets."""
    away = _DISTANCES[:, goals]
    nearer = away[_ONWARD] < away[:, None]
    sights = (np.asarray(PLANETS_AT) & GROUP_PLANETS[Group.C] != 0)[:, None]
    passed = np.zeros(away.shape, np.int8)
    for _ in range(away.max()):
        onward = np.where(nearer, passed[_ONWARD], np.int8(-1))
        passed = sights + onward.max(axis=1).clip(0)
    return np.asarray(onward.argmax(axis=1))


_DISTANCES = _distances()
NEIGHBOUR = table(_NEIGHBOURS)
DISTANCE = table(_DISTANCES, np.int8)
NEAREST_FIRST = table(np.argsort(_DISTANCES, axis=1, kind="stable"), np.int16)

# A ship can head for a landmark: a site, or `SITES` plus a dock.
LANDMARK_POINT = table([*SITE_POINT, *DOCK_POINT])
COURSE = table(_courses(np.asarray(LANDMARK_POINT)), np.int8)
LANDMARK_DISTANCE = table(_DISTANCES[:, np.asarray(LANDMARK_POINT)], np.int16)
# No point is further than this from a site, so a jump's aim can reach them all (SF-57).
AIM_STEPS = int(_DISTANCES[:, np.asarray(SITE_POINT)].min(axis=1).max())


@rule
def distance(point: int, other: int) -> int:
    return int(DISTANCE[point, other])
