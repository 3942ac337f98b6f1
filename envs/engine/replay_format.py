"""Writes replays: a line that names the format, then a zlib stream that holds a safetensors file.

Its arrays are `header` (JSON), `seats`, `actions`, and `state.FIELD` for each field of the state.
Fields go by name so that a file outlives a change of the rules, and have time as their last axis
so that they compress well.
"""

import itertools
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

from ..core.game import MAX_SEATS, Outcome
from ..core.records import States, as_bytes
from ..utils.errors import AstrozooError
from ..utils.files import write_whole
from ..utils.text import seat_name
from .config import EnvConfig
from .entries import NOBODY
from .pool import GamePool
from .step_kernels import SEAT_BITS

REPLAY_MAGIC, REPLAY_FORMAT, REPLAY_SUFFIX = b"astrozoo replay ", 1, ".replay"
STATE_PREFIX = "state."

Ending = Literal["ended", "truncated", "forfeit", "unfinished"]
_Seat = Annotated[int, Field(ge=0, lt=MAX_SEATS)]


class ReplayHeader(BaseModel):
    """A replay's settings and result. A `dealt` game began from its seed, not from a position."""

    model_config = ConfigDict(frozen=True, strict=True)

    game: str
    version: int
    options: dict[str, Any]
    max_steps: Annotated[int, Field(ge=1, lt=2**31)] | None
    seed: int = Field(ge=0, lt=2**64)
    episode: int = Field(ge=0, le=2**62)
    dealt: bool
    agents: list[str] = Field(min_length=1, max_length=MAX_SEATS)
    action_names: dict[int, str]
    ending: Ending
    offender: _Seat | None
    winners: list[_Seat]
    scores: list[int]
    fault: str | None = None  # what caused a forfeit; older files have none


def pack_replay(
    pool: GamePool, index: int, agents: Sequence[str] | None = None, error: str | None = None
) -> bytes:
    """A game so far, as a replay file. `agents` names who held each seat, and `error` a failure."""
    import safetensors.numpy

    names = list(map(seat_name, range(pool.players)) if agents is None else map(str, agents))
    if len(names) != pool.players or isinstance(agents, str):
        raise AstrozooError(f"Give a list of {pool.players} names, one a seat, not {agents!r}.")
    trajectory, info, game = pool.trajectory(index), pool.infos[index], pool.compiled.game
    seats, actions = trajectory.moves % 2**SEAT_BITS, trajectory.moves >> SEAT_BITS
    header = ReplayHeader(
        game=game.NAME,
        version=game.VERSION,
        options=pool.config.options.model_dump(mode="json"),
        max_steps=pool.config.max_steps,
        seed=int(trajectory.origin["seed"][0]) % 2**64,
        episode=int(trajectory.origin["episode"][0]),
        dealt=trajectory.dealt,
        agents=[name.encode(errors="replace").decode() for name in names],
        action_names={
            each: pool.compiled.action_names[each] for each in np.unique(actions).tolist()
        },
        ending=ending_of(info),
        offender=None if info["offender"] == NOBODY else int(info["offender"]),
        winners=winners_of(info),
        scores=pool.scores[index].tolist(),
        fault=None if info["offender"] == NOBODY else _attempt(pool, index) or error,
    )
    again = replay_start(pool.config, header, trajectory.origin)
    states = np.zeros(len(actions) + 1, pool.states.dtype)
    as_bytes(states)[0] = as_bytes(again.states)
    for step, (seat, action) in enumerate(zip(seats.tolist(), actions.tolist(), strict=True), 1):
        replay_move(again, seat, action)
        as_bytes(states)[step] = as_bytes(again.states)
    arrays = {
        "header": np.frombuffer(header.model_dump_json().encode(), np.uint8),
        "seats": seats.astype(np.int8),
        "actions": actions,
        **{
            STATE_PREFIX + name: np.moveaxis(values, 0, -1).copy()
            for name, values in fields_of(states)
        },
    }
    return REPLAY_MAGIC + b"%d\n" % REPLAY_FORMAT + zlib.compress(safetensors.numpy.save(arrays))


def _attempt(pool: GamePool, index: int) -> str | None:
    if (action := pool.attempts.get(index)) is None:
        return None
    names = pool.compiled.action_names
    name = f" ({names[action]})" if 0 <= action < len(names) else ""
    return f"It chose action {action}{name}, which is not legal there."


def record_game(pool: GamePool, folder: Path) -> None:
    """Save an environment's finished game under a name that no other file has."""
    state, replay = pool.states[0], pack_replay(pool, 0)
    stem = f"{pool.compiled.game.NAME}-{int(state['seed']) % 2**64}-{state['episode']}"
    for copy in itertools.count(1):
        path = folder / (stem + (f"-{copy}" if copy > 1 else "") + REPLAY_SUFFIX)
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            continue
        write_whole(path, replay)
        return


def ending_of(info: np.void) -> Ending:
    if info["offender"] != NOBODY:
        return "forfeit"
    if info["outcome"] == Outcome.PLAYING:
        return "unfinished"
    return "ended" if info["outcome"] == Outcome.ENDED else "truncated"


def winners_of(info: np.void) -> list[int]:
    return [seat for seat in range(MAX_SEATS) if int(info["winners"]) >> seat & 1]


def fields_of(states: NDArray[Any], prefix: str = "") -> Iterator[tuple[str, NDArray[Any]]]:
    """Each plain field of some states, as a view of them under its dotted name."""
    for name in states.dtype.names or ():
        if states[name].dtype.names is None:
            yield prefix + name, states[name]
        else:
            yield from fields_of(states[name], f"{prefix}{name}.")


def replay_start(config: EnvConfig, header: ReplayHeader, position: States) -> GamePool:
    """One game at its start: dealt from its seed, or else at `position`, which is trusted."""
    if not header.dealt:
        return GamePool.holding(config, position)
    pool = GamePool(config, 1, keep_log=False)
    pool.reset(header.seed, episode=header.episode)
    return pool


def replay_move(pool: GamePool, seat: int, action: int) -> None:
    """Play a move of a simultaneous game's seat, or of the seat to act."""
    if seat != pool.seats[0]:
        pool.select_seats(pool.all, np.array([seat]))
    pool.move(pool.all, np.array([action]))
