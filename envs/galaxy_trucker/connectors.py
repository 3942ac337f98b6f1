"""Which tile fits where, and how neatly (GT-6 to GT-10), as tables.

All that matters about a square is its *surround*: the `Edge` that lies across each of its sides.
"""

import itertools
from enum import IntEnum

import numpy as np

from ..core import rule, table
from .components import DATA, DIRECTIONS, KIND, NONE, TILES, WAREHOUSE, Direction, Kind


class Edge(IntEnum):
    """What lies across one side of a square. The last four are also the sides of tiles."""

    SPACE = 0  # no tile, and none can come
    FREE = 1  # a square that can still be built on
    SMOOTH = 2
    SIMPLE = 3
    DOUBLE = 4
    UNIVERSAL = 5


EDGE_KINDS = len(Edge)
# A surround is a number with one digit for each direction.
EDGES = table(list(itertools.product(Edge, repeat=DIRECTIONS)), np.int8)
DIGIT = table([EDGE_KINDS ** (DIRECTIONS - 1 - direction) for direction in Direction])
SURROUNDS = len(EDGES)
# The directions, as a set, in which a connector faces the square.
JOINS = table((np.asarray(EDGES) > Edge.SMOOTH) @ (1 << np.arange(DIRECTIONS)), np.int8)

_UNTURNED = np.array(
    [[Edge.SMOOTH + int(side) for side in tile["sides"]] for tile in DATA["tiles"]]
)
_SIDES = np.stack([np.roll(_UNTURNED, rotation, axis=1) for rotation in Direction], axis=1)
SIDES = table(_SIDES, np.int8)  # by tile, rotation and direction (GT-7)
CONNECTORS = table((_UNTURNED > Edge.SMOOTH).sum(axis=1))

_ENGINES = np.isin(KIND, (Kind.ENGINE, Kind.DOUBLE_ENGINE))
_CANNONS = np.isin(KIND, (Kind.CANNON, Kind.DOUBLE_CANNON))
_NOZZLES = np.full((TILES, DIRECTIONS), NONE)
_NOZZLES[_ENGINES], _NOZZLES[_CANNONS] = Direction.REAR, list(Direction)
NOZZLE = table(_NOZZLES)  # where a barrel or an exhaust points, by tile and rotation (GT-9)

# A placement's *fit* is 0 if it is illegal. Otherwise it is a grade, made of these terms.
PLAIN_FIT, _JOIN, _EXPOSED_FOR_GOOD, _SHUT, _BLOCKED, _ASKEW, _ILLEGAL = 10, 1, -2, -1, -3, -2, -30
BEST_GRADE = PLAIN_FIT + DIRECTIONS * _JOIN


def _contact(side: Edge | None, edge: Edge) -> int:
    """The term for one side of a tile. None stands for a barrel or an exhaust."""
    if side is None:
        return {Edge.SPACE: 0, Edge.FREE: _BLOCKED}.get(edge, _ILLEGAL)
    if side == Edge.SMOOTH:
        return {Edge.SPACE: 0, Edge.FREE: _SHUT, Edge.SMOOTH: 0}.get(edge, _ILLEGAL)
    if edge <= Edge.SMOOTH:
        return {Edge.SPACE: _EXPOSED_FOR_GOOD, Edge.FREE: 0}.get(edge, _ILLEGAL)
    return _JOIN if side == edge or Edge.UNIVERSAL in (side, edge) else _ILLEGAL


_TERMS = np.array([[_contact(side, edge) for edge in Edge] for side in Edge])[_SIDES]
_TERMS[_NOZZLES[..., None] == list(Direction)] = [_contact(None, edge) for edge in Edge]
_TERMS[:, :, Direction.FRONT] += PLAIN_FIT
_TERMS[_CANNONS, Direction.RIGHT :, Direction.FRONT] += _ASKEW
_TERMS[_ENGINES, Direction.RIGHT :] = _ILLEGAL
_TERM = table(_TERMS, np.int8)  # by tile, rotation, direction and edge


def _all_fits() -> "np.typing.NDArray[np.int8]":
    """`fit` for every surround, warehouse tile and rotation."""
    terms, edges = np.asarray(_TERM)[:WAREHOUSE], np.asarray(EDGES)
    sums = np.sum([terms[:, :, way, edges[:, way]] for way in Direction], axis=0, dtype=np.int8)
    return np.moveaxis(sums.clip(min=0), -1, 0)


_FITS = _all_fits()
# By surround and tile: the best grade of all rotations, and the set of those that are legal.
BEST_FIT = table(_FITS.max(axis=-1), np.int8)
ROTATIONS = table(np.packbits(_FITS > 0, axis=-1, bitorder="little")[..., 0], np.int8)


@rule
def fit(tile: int, rotation: int, surround: int) -> int:
    """The grade of a placement on a square that some connector faces, or 0 if it is illegal."""
    grade = 0
    for direction in range(DIRECTIONS):
        grade += int(_TERM[tile, rotation, direction, EDGES[surround, direction]])
    return max(grade, 0)
