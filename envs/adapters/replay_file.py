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

from ..core.contract import MAX_SEATS, Outcome
from ..core.errors import AstrozooError
from ..core.files import write_whole
from ..core.kernels import SEAT_BITS
from ..core.ledger import NOBODY
from ..core.names import seat_name
from ..core.records import States, as_bytes
from ..core.rows import Rows
from ..core.terms import Terms

MAGIC, FORMAT, SUFFIX = b"astrozoo replay ", 1, ".replay"
STATE = "state."

Ending = Literal["ended", "truncated", "forfeit", "unfinished"]
_Seat = Annotated[int, Field(ge=0, lt=MAX_SEATS)]


class Header(BaseModel):
    """`dealt` says that the game was set up from its seed, and not from a given position."""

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


def pack_replay(rows: Rows, row: int, agents: Sequence[str] | None = None) -> bytes:
    """A row's game so far, as a replay file. `agents` names who held each seat."""
    import safetensors.numpy

    names = list(map(seat_name, range(rows.players)) if agents is None else map(str, agents))
    if len(names) != rows.players or isinstance(agents, str):
        raise AstrozooError(f"Give a list of {rows.players} names, one a seat, not {agents!r}.")
    story, ledger, game = rows.story(row), rows.ledgers[row], rows.engine.game
    seats, actions = story.moves % 2**SEAT_BITS, story.moves >> SEAT_BITS
    header = Header(
        game=game.NAME,
        version=game.VERSION,
        options=rows.terms.options.model_dump(mode="json"),
        max_steps=rows.terms.max_steps,
        seed=int(story.origin["seed"][0]) % 2**64,
        episode=int(story.origin["episode"][0]),
        dealt=story.dealt,
        agents=[name.encode(errors="replace").decode() for name in names],
        action_names={each: rows.engine.action_names[each] for each in np.unique(actions).tolist()},
        ending=ending_of(ledger),
        offender=None if ledger["offender"] == NOBODY else int(ledger["offender"]),
        winners=winners_of(ledger),
        scores=rows.scores[row].tolist(),
    )
    again = begin_again(rows.terms, header, story.origin)
    states = np.zeros(len(actions) + 1, rows.states.dtype)
    as_bytes(states)[0] = as_bytes(again.states)
    for step, (seat, action) in enumerate(zip(seats.tolist(), actions.tolist(), strict=True), 1):
        move_again(again, seat, action)
        as_bytes(states)[step] = as_bytes(again.states)
    arrays = {
        "header": np.frombuffer(header.model_dump_json().encode(), np.uint8),
        "seats": seats.astype(np.int8),
        "actions": actions,
        **{STATE + name: np.moveaxis(values, 0, -1).copy() for name, values in fields_of(states)},
    }
    return MAGIC + b"%d\n" % FORMAT + zlib.compress(safetensors.numpy.save(arrays))


def record_game(rows: Rows, folder: Path) -> None:
    """Save an environment's finished game under a name that no other file has."""
    state, replay = rows.states[0], pack_replay(rows, 0)
    stem = f"{rows.engine.game.NAME}-{int(state['seed']) % 2**64}-{state['episode']}"
    for copy in itertools.count(1):
        path = folder / (stem + (f"-{copy}" if copy > 1 else "") + SUFFIX)
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            continue
        write_whole(path, replay)
        return


def ending_of(ledger: np.void) -> Ending:
    if ledger["offender"] != NOBODY:
        return "forfeit"
    if ledger["outcome"] == Outcome.PLAYING:
        return "unfinished"
    return "ended" if ledger["outcome"] == Outcome.ENDED else "truncated"


def winners_of(ledger: np.void) -> list[int]:
    return [seat for seat in range(MAX_SEATS) if int(ledger["winners"]) >> seat & 1]


def fields_of(states: NDArray[Any], prefix: str = "") -> Iterator[tuple[str, NDArray[Any]]]:
    """Each plain field of some states, as a view of them under its dotted name."""
    for name in states.dtype.names or ():
        if states[name].dtype.names is None:
            yield prefix + name, states[name]
        else:
            yield from fields_of(states[name], f"{prefix}{name}.")


def begin_again(terms: Terms, header: Header, position: States) -> Rows:
    """A row at a game's start: dealt from its seed, or else at `position`, which is trusted."""
    if not header.dealt:
        return Rows.holding(terms, position)
    rows = Rows(terms, 1, keep_log=False)
    rows.reset(header.seed)
    rows.states["episode"] = header.episode - 1
    rows.restart(rows.all)
    return rows


def move_again(rows: Rows, seat: int, action: int) -> None:
    """Play a move of a simultaneous game's seat, or of the seat to act."""
    if seat != rows.seats[0]:
        rows.ask(rows.all, np.array([seat]))
    rows.move(rows.all, np.array([action]))
