"""Builds the JSON that the pages show: seats, choices, the log and results."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from .. import envs
from ..envs.core import Game
from ..envs.drawing import SEAT_COLOURS
from ..envs.drawing.guide import Draft, Menu, Past, guide_of, since
from ..envs.engine import find_game
from ..envs.utils.text import seat_name

Json = dict[str, Any]


class WholeMove(NamedTuple):
    """One action, or all those of a draft, in the table's words."""

    actions: list[int]
    words: str


def seats(holders: Sequence[str]) -> list[Json]:
    """Each seat's name and colour, as the pictures have them, and who holds it."""
    return [
        {"name": seat_name(seat), "holder": holder, "colour": SEAT_COLOURS[seat]}
        for seat, holder in enumerate(holders)
    ]


def position(rules: Game, env: envs.AECGame) -> Any:
    """A copy of the true state, as uncompiled rules and a guide take it."""
    return rules.State.over(env.game_state.copy())


def choices(rules: Game, env: envs.AECGame, seat: int, deciding: bool) -> Json:
    """All that the page offers a seat, which is nothing unless it is deciding.

    `groups` has the legal moves. `menu` lays out the buttons: those moves, less any that are made
    through the `draft`, and the `obstacles` that keep a place.
    """
    if not deciding:
        return {"lesson": "", "groups": [], "menu": [], "obstacles": {}, "draft": None}
    guide, state, legal = guide_of(rules), position(rules, env), env.legal_moves()
    obstacles = {n: why for n, why in guide.obstacles(state, seat).items() if n not in legal}
    places, blank = _places(rules, guide.menu(state, seat)), guide.draft(state, seat, [])
    listed = (legal.keys() | obstacles.keys()) - (parts_of(blank) if blank else set())

    def move(action: int) -> Json:
        words = guide.words(state, seat, action, legal[action])
        return {"action": action, "words": words, "warning": guide.warning(state, seat, action)}

    def among(actions: Collection[int]) -> list[tuple[str, list[int]]]:
        kept = ((title, [n for n in group if n in actions]) for title, group in places.items())
        return [(title, group) for title, group in kept if group]

    return {
        "lesson": guide.lesson(state, seat),
        "groups": [{"title": title, "moves": [*map(move, group)]} for title, group in among(legal)],
        "menu": [{"title": title, "actions": group} for title, group in among(listed)],
        "obstacles": {str(action): why for action, why in obstacles.items()},
        "draft": blank and draft(blank),
    }


def _places(rules: Game, menu: Menu) -> dict[str, list[int]]:
    """A game's own menu, and then all other actions by block. Blocks of one share a group."""
    places = {title: [*map(int, menu.get(title, ()))] for title in ["", *menu]}
    placed = {action for actions in places.values() for action in actions}
    for block in rules.Actions:
        title = block.name.replace("_", " ").capitalize() if len(block.actions) > 1 else ""
        places.setdefault(title, []).extend(n for n in block.actions if n not in placed)
    return places


def parts_of(draft: Draft) -> set[int]:
    """The actions that a draft can hold."""
    return {part.action for row in draft.rows.values() for part in row}


def whole_move(rules: Game, state: Any, seat: int, actions: Iterator[int]) -> WholeMove:
    """Take one move from the actions that follow a position: the first, or all of a draft."""
    guide, taken = guide_of(rules), [next(actions)]
    blank = guide.draft(state, seat, [])
    if blank and taken[0] in (parts := parts_of(blank)):
        for action in actions:
            taken.append(action)
            drafted = guide.draft(state, seat, [each for each in taken if each in parts]) or blank
            if sorted(drafted.actions) == sorted(taken):
                return WholeMove(taken, drafted.words)
    usual = rules.explain(state, seat, taken[0])
    return WholeMove(taken, guide.words(state, seat, taken[0], usual))


def draft(draft: Draft) -> Json:
    """A draft as it stands."""
    rows = [
        {"title": title, "parts": [part._asdict() for part in parts]}
        for title, parts in draft.rows.items()
    ]
    return draft._asdict() | {"rows": rows, "ready": bool(draft.actions)}


def history(spec: envs.GameSpec, past: Past) -> Json:
    """The log with a seat's private events in it, and how many lines precede its last move."""
    private = {kind for kind, declared in spec.events.items() if declared.private}
    lines = [{"text": each.text, "private": each.kind in private} for each in told(past)]
    return {"history": lines, "known": len(lines) - len(told(since(past, "move") or past))}


def told(past: Past) -> Past:
    """The events that get a line on the page: all but the seat's own moves."""
    return [event for event in past if event.kind != "move"]


def result(game: str, env: envs.AECGame, you: int) -> Json:
    """How a finished game went, for the person at seat `you`."""
    rules, scores = find_game(game), list(env.scores.values())
    state, ended = position(rules, env), any(env.terminations.values())
    winners = [seat for seat in range(len(scores)) if ended and rules.wins(state, seat)]
    if len(scores) == 1:
        headline = f"You scored {scores[0]}"
    elif not winners:
        headline = "The game ends with no winner"
    elif you in winners:
        headline = "You win!" if len(winners) == 1 else "You share the win"
    else:
        headline = " and ".join(map(seat_name, winners)) + " won"
    ranking = sorted(range(len(scores)), key=lambda seat: (seat not in winners, -scores[seat]))
    return {
        "headline": headline,
        "standings": [{"seat": seat, "score": scores[seat]} for seat in ranking],
    }
