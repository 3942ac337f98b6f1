"""The map, with home at the bottom."""

import math
from collections.abc import Sequence

from ...core import has
from ...drawing import BAD, DIM, GOLD, INK, LINE, PANEL, SEAT_COLOURS, SPACE, Canvas
from ..actions import Actions
from ..board import (
    COURSE,
    DATA,
    DIRECTIONS,
    DOCK_POINT,
    DOCKS_PER_BASE,
    FACE_ICE,
    FACE_LAIR,
    FACE_PIPS,
    FACE_ROLLS,
    HOME_SITES,
    NEIGHBOUR,
    NONE,
    PLANET_RESOURCE,
    SITE_POINT,
    SITES,
)
from ..components import NOBODY, RACE_NAMES, RESOURCE_NAMES
from ..rules.building import PORT_SLOTS, port_point, vacant_ports
from ..rules.exploration import chip_holder
from ..rules.flight import GOALS, landmark_of, route_end, ship_point
from ..state import Phase, State
from .pieces import RESOURCE_COLOURS, draw_dock, draw_ship, draw_site
from .text import dock_owner, site_owner
from .words import face_words, hazard_words, knows_chit, visitors

_ICE = "#d8f6ff"


def _pixels(xy: Sequence[int]) -> tuple[float, float]:
    return 20 + 16 * xy[0], 699 - 22.6 * xy[1]


_AT = [_pixels(xy) for xy in DATA["points"]]
_SUNS = {site: system["sun_xy"] for system in DATA["systems"] for site in system["sites"]}


def _outline(points: Sequence[int]) -> str:
    return "M" + " ".join(f"{_AT[point][0]:g},{_AT[point][1]:.1f}" for point in points)


_LANES = "".join(map(_outline, DATA["edges"]))
_STOPS = "".join(f"{_outline([point])}h.1" for point in range(len(_AT)))


def draw_chart(canvas: Canvas, state: State, viewer: int | None, is_pending: bool) -> None:
    canvas.path(_LANES, stroke=LINE, stroke_width=1.2, fill="none")
    canvas.path(_STOPS, stroke="#59689a", stroke_width=5, stroke_linecap="round")
    for system in DATA["systems"]:
        canvas.circle(*_pixels(system["sun_xy"]), 5, fill=GOLD)
    for planet in DATA["planets"]:
        note = _planet_note(state, viewer, planet["id"])
        with canvas.at(*_pixels(planet["xy"])), canvas.noted(note):
            _draw_planet(canvas, state, viewer, planet["id"])
    for base in range(len(RACE_NAMES)):
        with canvas.clickable(Actions.TO_BASE + base):
            _draw_base(canvas, state, base)
    for site in range(SITES):
        _draw_site(canvas, state, site)
    for seat in range(state.seats):
        _draw_fleet(canvas, state, seat, viewer)
    if state.phase == Phase.FLY or state.phase == Phase.AIM:
        _draw_flight(canvas, state, is_pending and viewer == state.current)
    elif state.phase == Phase.LAUNCH and is_pending:
        slots = vacant_ports(state, state.active)
        for slot in (slot for slot in range(PORT_SLOTS) if has(slots, slot)):
            _draw_target(canvas, port_point(state, state.active, slot), Actions.LAUNCH + slot)


def _planet_note(state: State, viewer: int | None, planet: int) -> str:
    face, resource = state.chits[planet], RESOURCE_NAMES[PLANET_RESOURCE[planet]]
    if not knows_chit(state, viewer, planet):
        risk = (
            " A C chit may hide pirates or ice." if DATA["planets"][planet]["group"] == "C" else ""
        )
        return f"A ship that touches this planet sees its chit.{risk}"
    if hazard := hazard_words(face):
        return f"No colony can be founded beside it: {hazard}. Clearing it earns 1 point."
    return f"Pays 1 {resource} on a roll of {face_words(face)}: {FACE_PIPS[face]} rolls in 36."


def _draw_planet(canvas: Canvas, state: State, viewer: int | None, planet: int) -> None:
    """Draw a planet: dark if its chit lies face down, with a dot for each seat that has looked.

    One that produces on this turn's roll has a white rim.
    """
    resource, face = PLANET_RESOURCE[planet], state.chits[planet]
    colour, is_public = RESOURCE_COLOURS[resource], has(state.face_up, planet)
    if is_public and has(FACE_ROLLS[face], state.turn.roll):
        canvas.shape("ellipse", rx=25, ry=21, fill=INK)
    canvas.shape("ellipse", rx=22, ry=18, fill=colour if is_public else PANEL, stroke=colour)
    canvas.text(0, 8, RESOURCE_NAMES[resource], 11, SPACE if is_public else colour, "middle")
    chit, size, ink = face_words(face), 13, SPACE if is_public else INK
    size -= 2 * ("/" in chit)
    if not knows_chit(state, viewer, planet):
        chit, size, ink = f"{DATA['planets'][planet]['group']} ?", 11, DIM
    elif FACE_LAIR[face] or FACE_ICE[face]:
        chit, size, ink = chit.removeprefix("pirate "), 11, BAD if FACE_LAIR[face] else _ICE
    canvas.text(0, -3, chit, 11 if "/" in chit else size, ink, "middle", bold=True)
    seats = visitors(state, planet)
    for place, seat in enumerate(seats):
        canvas.circle(7 * place - 3.5 * (len(seats) - 1), -18, 3, fill=SEAT_COLOURS[seat])


def _number(canvas: Canvas, state: State, point: int, number: int, centre: Sequence[int]) -> str:
    """The label for a site or a dock. If a ship would hide it, it is written just outside."""
    if not any(
        ship.launched and ship_point(state, seat, transport) == point
        for seat in range(state.seats)
        for transport, ship in enumerate(state.players[seat].ships)
    ):
        return str(number)
    (x, y), (centre_x, centre_y) = _AT[point], _pixels(centre)
    outwards = math.atan2(y - centre_y, x - centre_x)
    canvas.text(
        x + 18 * math.cos(outwards), y + 4 + 18 * math.sin(outwards), number, 11, DIM, "middle"
    )
    return ""


def _draw_base(canvas: Canvas, state: State, base: int) -> None:
    x, y = _pixels(DATA["bases"][base]["xy"])
    holder = chip_holder(state, base)
    with canvas.noted("The chip is worth 2 points to whoever has the most outposts at this base."):
        canvas.shape("ellipse", cx=x, cy=y, rx=21, ry=14, fill=PANEL, stroke=DIM)
    if holder != NOBODY:
        canvas.shape("ellipse", cx=x, cy=y, rx=18, ry=11, fill=SEAT_COLOURS[holder])
    canvas.text(x, y + 4, "chip", 11, DIM if holder == NOBODY else SPACE, "middle")
    outwards, anchor = (-1, "end") if x < _AT[-1][0] / 2 else (1, "start")
    canvas.text(x + 28 * outwards, y - 19, RACE_NAMES[base], 11, INK, anchor, bold=True)
    for number in range(DOCKS_PER_BASE):
        dock = base * DOCKS_PER_BASE + number
        owner = dock_owner(state, dock)
        label = _number(canvas, state, DOCK_POINT[dock], number + 1, DATA["bases"][base]["xy"])
        with canvas.at(*_AT[DOCK_POINT[dock]]):
            draw_dock(canvas, None if owner == NOBODY else SEAT_COLOURS[owner], label)


def _draw_site(canvas: Canvas, state: State, site: int) -> None:
    owner, is_spaceport = site_owner(state, site), has(state.spaceports, site)
    neutral = DIM if has(state.settled, site) else None
    colour = neutral if owner == NOBODY else SEAT_COLOURS[owner]
    for port in DATA["sites"][site]["port_points"] * is_spaceport:
        x, y = _AT[port]
        canvas.circle(x, y, 4.5, fill=SPACE, stroke=colour, stroke_width=2)
    actions = [Actions.COLONY + site] * (site < HOME_SITES)
    actions += [Actions.SPACEPORT + site, Actions.TO_SITE + site]
    label = _number(canvas, state, SITE_POINT[site], site, _SUNS[site])
    with canvas.at(*_AT[SITE_POINT[site]]), canvas.clickable(*actions):
        draw_site(canvas, colour, is_spaceport, label)


def _draw_fleet(canvas: Canvas, state: State, seat: int, viewer: int | None) -> None:
    for transport, ship in enumerate(state.players[seat].ships):
        if ship.launched:
            actions = [Actions.FLY + transport] * (seat == viewer)
            with canvas.at(*_AT[ship_point(state, seat, transport)]), canvas.clickable(*actions):
                draw_ship(canvas, ship.kind, SEAT_COLOURS[seat], transport + 1)


def _draw_target(canvas: Canvas, point: int, action: int, radius: float = 8) -> None:
    with canvas.clickable(action):
        canvas.circle(*_AT[point], radius, fill=GOLD, fill_opacity=0.15, stroke=GOLD)


def _draw_flight(canvas: Canvas, state: State, deciding: bool) -> None:
    here = state.flight.point
    # The ring takes any click on the ship, which would otherwise reach a base under it.
    canvas.circle(*_AT[here], 16, fill=GOLD, fill_opacity=0.15, stroke=GOLD, pointer_events="all")
    if not deciding or not state.flight.steps:
        return
    for direction in range(DIRECTIONS):
        if NEIGHBOUR[here, direction] != NONE:
            _draw_target(canvas, NEIGHBOUR[here, direction], Actions.STEP + direction, radius=11)
    for goal in range(GOALS if state.phase == Phase.FLY else 0):
        landmark = landmark_of(state, goal)
        route, end = [here], route_end(state, landmark)
        while route[-1] != end:
            route.append(NEIGHBOUR[route[-1], COURSE[route[-1], landmark]])
        with canvas.preview(Actions.TO_SITE + goal):
            canvas.path(_outline(route), stroke=GOLD, stroke_width=3, fill="none")
            canvas.circle(*_AT[end], 6, fill=GOLD)
