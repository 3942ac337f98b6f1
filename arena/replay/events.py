"""A replay's events. Each move is played from the stored state before it, under today's rules."""

import numpy as np

from ...envs.core.compiler import TAPE_WIDTH
from ...envs.core.log import GAME, STEP
from ...envs.core.records import States, as_bytes
from ...envs.engine import (
    FORFEIT,
    SEAT_BITS,
    CompiledGame,
    Moves,
    Playback,
    Rows,
    blank_origins,
)
from ...envs.utils.errors import AstrozooError
from ...envs.utils.validation import seed_bits
from .reader import ReplayFile, env_config_of

_MOVES_AT_ONCE = 4096
_NO_ROWS = np.empty((0, TAPE_WIDTH), np.int64)


def event_rows(stored: ReplayFile, compiled: CompiledGame) -> Rows:
    """All events, but for those of any step that today's rules do not play as the file has it."""
    today = {name: number for number, name in enumerate(compiled.action_names)}
    numbers = {then: today.get(name, FORFEIT) for then, name in stored.header.action_names.items()}
    actions = np.array([numbers[action] for action in stored.actions.tolist()], np.int16)
    moves = actions << SEAT_BITS | stored.seats.astype(np.int16)
    parts = [_deal(stored, compiled)]
    for first in range(0, len(moves), _MOVES_AT_ONCE):
        parts += _moves(stored, compiled, moves[first : first + _MOVES_AT_ONCE], first)
    return np.concatenate(parts)


def _deal(stored: ReplayFile, compiled: CompiledGame) -> Rows:
    header = stored.header
    try:
        blank, first = env_config_of(header).blank, stored.state(compiled.game.State, 0)
    except AstrozooError:
        return _NO_ROWS
    origin = blank_origins(blank, [seed_bits(header.seed)], header.episode)
    playback = compiled.recorder.play(origin, True, [np.empty(0, np.int16)])
    return _agreeing(playback, first) if header.dealt else _NO_ROWS


def _moves(stored: ReplayFile, compiled: CompiledGame, moves: Moves, first: int) -> list[Rows]:
    """Play each move from its stored state. Halving finds the unsound states, to skip them."""
    try:
        states = stored.state(compiled.game.State, first, len(moves) + 1)
        compiled.check(states[:-1])
    except AstrozooError:
        if (half := len(moves) // 2) == 0:
            return []
        earlier = _moves(stored, compiled, moves[:half], first)
        return earlier + _moves(stored, compiled, moves[half:], first + half)
    rows = _agreeing(compiled.recorder.play(states[:-1], False, list(moves[:, None])), states[1:])
    rows[:, STEP] = first + 1 + rows[:, GAME]
    return [rows]


def _agreeing(playback: Playback, expected: States) -> Rows:
    agrees = (as_bytes(playback.states) == as_bytes(expected)).all(axis=1)
    rows: Rows = playback.rows[agrees[playback.rows[:, GAME]]]
    return rows
