"""Plays a replay's moves under today's rules, and names the first thing that differs."""

import numpy as np

from ...envs.engine import (
    FORFEIT,
    GamePool,
    ending_of,
    fields_of,
    replay_move,
    replay_start,
    winners_of,
)
from ...envs.utils.errors import AstrozooError
from ...envs.utils.text import one_line, seat_name
from .reader import ReplayFile, env_config_of


def first_difference(stored: ReplayFile) -> str | None:
    try:
        pool = _start(stored)
    except AstrozooError as error:
        return one_line(f"Today's rules refuse the start of this game. {error}")
    if difference := _compare(stored, pool, 0):
        return f"At the start, {difference}."
    numbers = {name: number for number, name in enumerate(pool.compiled.action_names)}
    moves = zip(stored.seats.tolist(), stored.actions.tolist(), strict=True)
    for step, (seat, action) in enumerate(moves, 1):
        name = stored.header.action_names[action]
        difference = _move(pool, seat, numbers.get(name, FORFEIT)) or _compare(stored, pool, step)
        if difference:
            return one_line(f"At move {step} ({seat_name(seat)}: {name}), {difference}.")
    return _compare_results(stored, pool)


def _start(stored: ReplayFile) -> GamePool:
    header, config = stored.header, env_config_of(stored.header)
    # The only stored state that compiled code ever sees, and only once it is admitted.
    kind = config.compiled.game.State
    position = config.blank if header.dealt else config.admit(stored.state(kind, 0))
    return replay_start(config, header, position)


def _move(pool: GamePool, seat: int, action: int) -> str | None:
    if pool.over().size:
        return "the game is already over today"
    if seat != pool.seats[0] and not pool.compiled.game.SIMULTANEOUS:
        return f"it is {seat_name(pool.seats[0])}'s turn today"
    replay_move(pool, seat, action)
    return "that move is not legal today" if ending_of(pool.infos[0]) == "forfeit" else None


def _compare(stored: ReplayFile, pool: GamePool, step: int) -> str | None:
    """Name a field that differs at a step, among those that the file and today's state have."""
    found = []
    for name, values in fields_of(pool.states):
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


def _compare_results(stored: ReplayFile, pool: GamePool) -> str | None:
    header, info = stored.header, pool.infos[0]
    pairs = {
        "game is": (header.ending.replace("forfeit", "unfinished"), ending_of(info)),
        "winners are": (header.winners, winners_of(info)),
        "scores are": (header.scores, pool.scores[0].tolist()),
    }
    for what, (then, today) in pairs.items():
        if then != today:
            return one_line(
                f"After the last move, the {what} {then} in the file and {today} today."
            )
    return None
