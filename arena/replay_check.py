"""Plays a replay's moves under today's rules, and names the first thing that differs."""

import numpy as np

from ..envs.adapters.replay_file import begin_again, ending_of, fields_of, move_again, winners_of
from ..envs.core.errors import AstrozooError
from ..envs.core.kernels import FORFEIT
from ..envs.core.names import seat_name
from ..envs.core.rows import Rows
from .replay_reader import Stored, terms_of
from .wording import one_line


def first_difference(stored: Stored) -> str | None:
    try:
        rows = _start(stored)
    except AstrozooError as error:
        return one_line(f"Today's rules refuse the start of this game. {error}")
    if difference := _compare(stored, rows, 0):
        return f"At the start, {difference}."
    numbers = {name: number for number, name in enumerate(rows.engine.action_names)}
    moves = zip(stored.seats.tolist(), stored.actions.tolist(), strict=True)
    for step, (seat, action) in enumerate(moves, 1):
        name = stored.header.action_names[action]
        difference = _move(rows, seat, numbers.get(name, FORFEIT)) or _compare(stored, rows, step)
        if difference:
            return one_line(f"At move {step} ({seat_name(seat)}: {name}), {difference}.")
    return _compare_results(stored, rows)


def _start(stored: Stored) -> Rows:
    header, terms = stored.header, terms_of(stored.header)
    if header.dealt:
        return begin_again(terms, header, terms.blank)
    # The only stored state that compiled code ever sees, and only once it is admitted.
    return begin_again(terms, header, terms.admit(stored.state(terms.engine.game.State, 0)))


def _move(rows: Rows, seat: int, action: int) -> str | None:
    if rows.over().size:
        return "the game is already over today"
    if seat != rows.seats[0] and not rows.engine.game.SIMULTANEOUS:
        return f"it is {seat_name(rows.seats[0])}'s turn today"
    move_again(rows, seat, action)
    return "that move is not legal today" if ending_of(rows.ledgers[0]) == "forfeit" else None


def _compare(stored: Stored, rows: Rows, step: int) -> str | None:
    """Only fields that the file and today's state both have can be compared."""
    found = []
    for name, values in fields_of(rows.states):
        if name in stored.fields:
            then, today = stored.fields[name][step], values[0]
            if then.shape != today.shape:
                return f"{name} has the shape {then.shape} in the file and {today.shape} today"
            if (then != today).any():
                index = tuple(np.argwhere(then != today)[0].tolist())
                where = f"{name}{list(index) if index else ''}"
                found.append(f"{where} is {then[index]} in the file and {today[index]} today")
    # A generator that has drawn differently says less than what it drew.
    return min(found, key=lambda each: each.startswith("luck."), default=None)


def _compare_results(stored: Stored, rows: Rows) -> str | None:
    header, ledger = stored.header, rows.ledgers[0]
    pairs = {
        "game is": (header.ending.replace("forfeit", "unfinished"), ending_of(ledger)),
        "winners are": (header.winners, winners_of(ledger)),
        "scores are": (header.scores, rows.scores[0].tolist()),
    }
    for what, (then, today) in pairs.items():
        if then != today:
            return one_line(
                f"After the last move, the {what} {then} in the file and {today} today."
            )
    return None
