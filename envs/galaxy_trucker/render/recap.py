"""What a seat's history adds to the picture: the state forgets a card as soon as it is over."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from ...core import counted
from ...drawing.guide import Past, since
from ..boards import SQUARE_NAMES
from ..components import DIRECTION_NAMES

_FATES = {
    "miss": "misses you",
    "bounce": "bounces off",
    "shoot_down": "shot down",
    "defend": "stopped",
}


class Wreck(NamedTuple):
    """A tile that has been lost."""

    seat: int
    square: int
    tile: int
    rotation: int
    broke_off: bool


class Shot(NamedTuple):
    """A projectile, and what it did to the viewer's ship, if it has come to that."""

    origin: int
    roll: int
    fate: str = ""


class Payout(NamedTuple):
    """A seat's credits before and after a payout, and its four parts."""

    before: int
    arrival: int
    looks: int
    sales: int
    losses: int
    after: int


@dataclass
class Recap:
    """The latest card of this round with all that it did, and a payout or a pile just seen."""

    caption: str = ""
    card: int | None = None
    shots: list[Shot] = field(default_factory=list)
    wrecks: list[Wreck] = field(default_factory=list)
    outcome: str = ""
    payouts: list[Payout] = field(default_factory=list)
    pile: tuple[int, ...] = ()


def recap_of(past: Past, viewer: int | None, caption: str) -> Recap:
    this_round = since(past, "round")
    this_card, recap = since(this_round, "card"), Recap(caption)
    if caption and past[-1].kind == "seen_pile":
        recap.pile = past[-1].facts["cards"]
    if past and past[-1].kind == "payout":
        recap.payouts = _payouts(past)
    if this_card:
        recap.card, recap.outcome = this_card[0].facts["card"], _outcome(this_card, viewer)
        recap.shots, recap.wrecks = _shots(this_card, viewer), _wrecks(this_round, this_card)
    return recap


def _shots(this_card: Past, viewer: int | None) -> list[Shot]:
    shots = []
    for event in this_card:
        if event.kind == "projectile":
            shots.append(Shot(DIRECTION_NAMES.index(event.facts["origin"]), event.facts["roll"]))
        elif shots and event.seat == viewer and not shots[-1].fate:
            hit = f"destroys {event.facts['square']}" if event.kind == "lose_tile" else ""
            shots[-1] = shots[-1]._replace(fate=_FATES.get(event.kind, hit))
    return shots


def _wrecks(this_round: Past, this_card: Past) -> list[Wreck]:
    facing = {
        (event.seat, event.facts["square"]): DIRECTION_NAMES.index(event.facts["facing"])
        for event in this_round
        if event.kind == "place"
    }
    return [
        Wreck(
            event.seat or 0,
            SQUARE_NAMES.index(event.facts["square"]),
            event.facts["tile"],
            facing.get((event.seat, event.facts["square"]), 0),
            event.facts["broke_off"],
        )
        for event in this_card
        if event.kind == "lose_tile"
    ]


def _outcome(this_card: Past, viewer: int | None) -> str:
    """What the card did to the viewer, or else who put an end to it."""
    endings = (event.text for event in this_card if event.kind in ("victory", "accept"))
    return f"You: {toll}" if (toll := _toll(this_card, viewer)) else next(endings, "")


def _toll(this_card: Past, viewer: int | None) -> str:
    """What the card has brought and cost the viewer, as "-2 days, +4 credits"."""
    changes: Counter[str] = Counter()
    for event in (each for each in this_card if each.seat == viewer):
        match event.kind:
            case "days":
                changes["day"] += event.facts["days"]
            case "reward":
                changes["credit"] += event.facts["credits"]
            case "goods":
                changes["good"] += sum(event.facts["goods"])
            case "lose_good" | "discard":
                changes["good"] -= 1
            case "lose_tile":
                changes["tile"] -= 1
            case "spend_charge":
                changes["charge"] -= 1
            case "lose_occupant":
                changes[event.facts["occupant"].split()[-1]] -= 1
    return ", ".join(
        f"{'+' if change > 0 else '-'}{counted(abs(change), noun)}"
        for noun, change in changes.items()
        if change
    )


def _payouts(past: Past) -> list[Payout]:
    """Each seat's latest payout."""
    credits: Counter[int | None] = Counter()
    latest = {}
    for event in past:
        if event.kind == "reward":
            credits[event.seat] += event.facts["credits"]
        elif event.kind == "payout":
            latest[event.seat] = Payout(credits[event.seat], *event.facts.values())
            credits[event.seat] = event.facts["credits"]
    return list(latest.values())
