"""The game in words."""

from ...core import counted, has, seat_after, seat_name, total
from ..board import BASES, DATA, DOCKS_PER_BASE, FACES, LANDMARK_POINT, SITE_POINT, SITES, distance
from ..components import CARD_NAMES, CARDS, ITEM_NAMES, NOBODY, RACE_NAMES, UPGRADE_NAMES
from ..programs import ENCOUNTERS, NO_ENCOUNTER
from ..rules.flight import flying_ship, landmark_of, ship_point
from ..rules.friendship import cards_held, race_cards
from ..rules.players import points, strength
from ..state import Phase, State
from .words import (
    SYSTEM_NAMES,
    cards_words,
    chit_words,
    deal_words,
    face_words,
    line_words,
    point_words,
    site_words,
    visitors,
)

_TASKS = {
    Phase.PLACE: "places a colony or a spaceport",
    Phase.FIRST_SHIP: "picks a free first ship",
    Phase.LAUNCH: "picks a port point for a {launching}",
    Phase.DISCARD: "discards {owed}",
    Phase.THEFT: "picks an opponent to rob",
    Phase.RELIEF: "takes a card as Relief",
    Phase.MAIN: "trades and builds, with {offers} left",
    Phase.AID: "picks a second opponent for Aid",
    Phase.OFFER: "makes up an offer",
    Phase.REPLY: "replies to the offer",
    Phase.COUNTER: "makes up a counter-offer",
    Phase.CLOSE: "confirms a reply or declines them all",
    Phase.GIFT: "names a gift",
    Phase.QUESTION: "answers yes or no",
    Phase.PAY: "pays {owed}",
    Phase.TAKE: "takes {owed} from the bank",
    Phase.COLLECT: "hands over a card",
    Phase.UPGRADE: "picks a free upgrade",
    Phase.SCRAP: "gives up an upgrade",
    Phase.JUMP: "aims a jump of {ship}, or declines",
    Phase.AIM: "lands {ship} or moves the aim, {steps} left",
    Phase.NEXT_SHIP: "picks the next ship to fly",
    Phase.FLY: "flies {ship}, with {steps} left",
    Phase.BEFRIEND: "picks a friendship card",
}


def heading(state: State) -> str:
    turn = state.turn
    facts = [
        "Set-up" if state.placements else f"Turn {min(state.turns + 1, state.options.max_turns)}"
    ]
    facts += [f"{seat_name(state.active)} rolled {turn.roll}"] * bool(turn.roll)
    facts += [f"base speed {turn.base_speed}"] * bool(turn.base_speed)
    return f"{', '.join(facts)}; first to {state.options.target_points}"


def prompt(state: State) -> str:
    """The pending decision, or the result."""
    if state.phase == Phase.OVER:
        if state.winner == NOBODY:
            return "The game is cut off at the turn limit"
        return f"{seat_name(state.winner)} has won"
    task = _TASKS[Phase(state.phase)].format(
        launching=ITEM_NAMES[state.turn.launching],
        owed=counted(state.owed, "card"),
        offers=counted(state.options.max_offers - state.turn.offers, "offer"),
        ship=f"{ITEM_NAMES[flying_ship(state).kind]} {state.flight.transport + 1}",
        steps=counted(state.flight.steps, "step"),
    )
    return f"{seat_name(state.current)} {task}"


def matters(state: State) -> list[str]:
    """The encounter or the negotiation that is under way."""
    if state.phase == Phase.OVER:
        return []
    if state.encounter.node != NO_ENCOUNTER:
        return [f"Encounter: {line_words(state.encounter.node)}"]
    seats = (seat_after(state, state.active, offset) for offset in range(state.seats))
    return [
        f"{seat_name(seat)} would give {deal_words(state.talks.deals[seat])}".replace(
            "nothing", "…"
        )
        for seat in seats
        if total(state.talks.deals[seat].gives)
    ]


def site_owner(state: State, site: int) -> int:
    owners = (seat for seat in range(state.seats) if has(state.players[seat].sites, site))
    return next(owners, NOBODY)


def dock_owner(state: State, dock: int) -> int:
    owners = (seat for seat in range(state.seats) if has(state.players[seat].docks, dock))
    return next(owners, NOBODY)


def card_names(cards: int) -> list[str]:
    return [CARD_NAMES[card] for card in range(CARDS) if has(cards, card)]


def mothership_words(state: State, seat: int) -> str:
    """The upgrades with their bonuses, as "drives 3+1"."""
    player, parts = state.players[seat], []
    for upgrade, fitted in enumerate(player.upgrades):
        bonus = strength(player, upgrade) - fitted
        parts.append(f"{UPGRADE_NAMES[upgrade]}s {fitted}{f'+{bonus}' if bonus else ''}")
    return ", ".join(parts)


def used_encounters(state: State) -> str:
    used = (str(card + 1) for card in range(ENCOUNTERS) if has(state.discards, card))
    return " ".join(used) or "none"


def _player_lines(state: State, seat: int, viewer: int | None) -> list[str]:
    player = state.players[seat]
    hand = f"{counted(total(player.hand), 'card')}, known to include {cards_words(player.known)}"
    honours = [
        f"chip of the {RACE_NAMES[base]}" for base in range(BASES) if has(player.chips, base)
    ]
    honours += [f"cleared {face_words(face)}" for face in range(FACES) if has(player.hazards, face)]
    honours += [f"is owed {counted(player.owed_ships, 'trade ship')}"] * bool(player.owed_ships)
    lines = [
        f"{seat_name(seat)}{' (you)' * (seat == viewer)}: {points(state, seat)} points; "
        f"fame {player.fame}; {mothership_words(state, seat)}",
        f"  hand: {cards_words(player.hand) if seat == viewer else hand}",
        *[f"  {', '.join(honours + card_names(player.cards))}"] * bool(honours or player.cards),
    ]
    for transport, ship in enumerate(player.ships):
        if ship.launched:
            place = point_words(ship_point(state, seat, transport))
            done = seat == state.active and has(state.turn.flown, transport)
            lines.append(f"  {ITEM_NAMES[ship.kind]} {transport + 1}: {place}{', done' * done}")
    return lines


def _steps_away(state: State, point: int) -> str:
    return f", {distance(state.flight.point, point)} away" if state.phase == Phase.FLY else ""


def _site_line(state: State, site: int, viewer: int | None) -> str:
    owner, words = site_owner(state, site), site_words(state, site, viewer)
    if owner != NOBODY:
        piece = "spaceport" if has(state.spaceports, site) else "colony"
        return f"{words} {seat_name(owner)} {piece}"
    if has(state.settled, site):
        return f"{words} neutral"
    return f"{words} vacant{_steps_away(state, SITE_POINT[site])}"


def _base_line(state: State, base: int) -> str:
    docks = range(base * DOCKS_PER_BASE, base * DOCKS_PER_BASE + state.docked[base])
    owners = ", ".join(seat_name(dock_owner(state, dock)) for dock in docks) or "none"
    left = ", ".join(card_names(race_cards(base) & ~cards_held(state))) or "none"
    away = _steps_away(state, LANDMARK_POINT[landmark_of(state, SITES + base)])
    return f"{RACE_NAMES[base]}{away}: outposts {owners}; cards left {left}"


def describe(state: State, viewer: int | None) -> str:
    lines = [heading(state)]
    for seat in range(state.seats):
        lines += _player_lines(state, seat, viewer)
    for name, system in zip(SYSTEM_NAMES, DATA["systems"], strict=True):
        sites = "; ".join(_site_line(state, site, viewer) for site in system["sites"])
        lines.append(f"{name}: {sites}")
        for planet in system["planets"]:
            if seats := ", ".join(map(seat_name, visitors(state, planet))):
                lines.append(f"  {chit_words(state, viewer, planet)} was seen by {seats}")
    lines += [_base_line(state, base) for base in range(BASES)]
    lines.append(f"Bank: {cards_words(state.bank)}. Supply deck: {total(state.supply)}")
    lines.append(f"Encounter cards used: {used_encounters(state)}")
    if state.phase == Phase.AIM:
        lines.append(f"The jump is aimed at {point_words(state.flight.point)}")
    return "\n".join([*lines, *matters(state), prompt(state)])
