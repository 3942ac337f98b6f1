"""Builds the JSON that the pages show: seats, legal moves and results."""

from collections.abc import Sequence
from typing import Any

from .. import envs
from ..envs.drawing import SEAT_COLOURS
from ..envs.engine import find_game
from ..envs.utils.text import seat_name

Json = dict[str, Any]

_LONG_GROUP = 8


def seats(holders: Sequence[str]) -> list[Json]:
    """Each seat's name and colour, as the pictures have them, and who holds it."""
    return [
        {"name": seat_name(seat), "holder": holder, "colour": SEAT_COLOURS[seat]}
        for seat, holder in enumerate(holders)
    ]


def move_groups(game: str, env: envs.AECGame) -> list[Json]:
    """The legal moves by block. Blocks of one action share the first group; long ones come last."""
    legal = env.legal_moves()
    groups: dict[str, list[Json]] = {"": []}
    for block in find_game(game).Actions:
        title = block.name.replace("_", " ").capitalize() if len(block.actions) > 1 else ""
        for action in sorted(legal.keys() & block.actions):
            groups.setdefault(title, []).append({"action": action, "words": legal[action]})
    ordered = sorted(groups.items(), key=lambda group: len(group[1]) > _LONG_GROUP)
    return [{"title": title, "moves": moves} for title, moves in ordered if moves]


def result(game: str, env: envs.AECGame, you: int) -> Json:
    """How a finished game went, for the person at seat `you`."""
    rules, scores = find_game(game), list(env.scores.values())
    state, ended = rules.State.over(env.game_state.copy()), any(env.terminations.values())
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
