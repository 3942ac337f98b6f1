"""Reads a replay file from anyone: it loads within stated limits, or is refused with the reason."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import ValidationError

from ...envs.core.records import Field, Record, States
from ...envs.engine import (
    REPLAY_FORMAT,
    REPLAY_MAGIC,
    STATE_PREFIX,
    EnvConfig,
    ReplayHeader,
    fields_of,
    find_game,
)
from ...envs.utils.errors import AstrozooError
from ...envs.utils.text import one_line
from ..config import parse_env_config

LARGEST_FILE, LARGEST_UNPACKED, LARGEST_HEADER = 2**24, 2**28, 2**20
MAX_MOVES = 10**6


@dataclass(frozen=True)
class ReplayFile:
    """A file's contents. `fields` has time first, and is not yet checked against any bounds."""

    header: ReplayHeader
    seats: NDArray[Any]
    actions: NDArray[Any]
    fields: dict[str, NDArray[Any]]

    def state(self, declared: type[Record], step: int, count: int = 1) -> States:
        """The states from a step on, in today's layout and within today's bounds.

        A field that is new since the file was written takes the value nearest to zero.
        """
        state = np.zeros(count, declared.dtype)
        for (name, target), field in zip(fields_of(state), _plain_fields(declared), strict=True):
            target[...] = min(max(0, field.low), field.high)
            if name in self.fields and self.fields[name].ndim == target.ndim:
                values = self.fields[name][step : step + count]
                shared = tuple(map(slice, map(min, values.shape, target.shape)))
                numbers = values[shared].astype(np.int64)
                if (outside := numbers[(numbers < field.low) | (numbers > field.high)]).size:
                    raise AstrozooError(
                        f"{name} must be {field.low} to {field.high}, not {outside[0]}."
                    )
                target[shared] = numbers
        return state


def env_config_of(header: ReplayHeader) -> EnvConfig:
    """The settings that the game was played with, if today's rules still offer them."""
    return parse_env_config(header.game, header.options | {"max_steps": header.max_steps})


def read_replay(path: Path) -> ReplayFile:
    try:
        return _stored(_arrays(_unpacked(path)))
    except AstrozooError as error:
        raise AstrozooError(f"Cannot open the replay {path}: {one_line(str(error))}") from None


def _unpacked(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise AstrozooError("it is not a file." if path.exists() else "there is no such file.")
        with path.open("rb") as file:
            first_line = file.readline(len(REPLAY_MAGIC) + 10)
            _check_format(first_line)
            packed = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise AstrozooError(f"{error.strerror}.") from None
    if len(packed) > LARGEST_FILE:
        raise AstrozooError(f"it is larger than {LARGEST_FILE >> 20} MiB.")
    stream = zlib.decompressobj()
    try:
        body = stream.decompress(packed, LARGEST_UNPACKED + 1)
    except zlib.error:
        raise AstrozooError("it is damaged.") from None
    if len(body) > LARGEST_UNPACKED:
        raise AstrozooError(f"it would unpack to more than {LARGEST_UNPACKED >> 20} MiB.")
    if not stream.eof:
        raise AstrozooError("it is truncated.")
    return body


def _check_format(line: bytes) -> None:
    if (REPLAY_MAGIC + b"%d" % REPLAY_FORMAT).startswith(line):
        raise AstrozooError("it is truncated.")
    number = line.removeprefix(REPLAY_MAGIC).strip()
    if not line.startswith(REPLAY_MAGIC) or not number.isdigit() or int(number) < 1:
        raise AstrozooError("it is not an astrozoo replay.")
    if int(number) > REPLAY_FORMAT:
        raise AstrozooError(
            f"it has the newer format {int(number)}, and this astrozoo reads "
            f"{REPLAY_FORMAT}. Upgrade it."
        )


def _arrays(body: bytes) -> dict[str, NDArray[Any]]:
    import safetensors.numpy

    if int.from_bytes(body[:8], "little") > LARGEST_HEADER:
        raise AstrozooError("its list of arrays is damaged.")
    try:
        arrays: dict[str, NDArray[Any]] = safetensors.numpy.load(body)
    except Exception as error:
        raise AstrozooError(f"its arrays are damaged ({error}).") from None
    for name in ("header", "seats", "actions", STATE_PREFIX + "seats"):
        if name not in arrays or arrays[name].ndim != 1:
            raise AstrozooError(f"it has no list `{name}`.")
    if any(array.dtype.kind not in "bi" for name, array in arrays.items() if name != "header"):
        raise AstrozooError("it holds numbers that are not signed integers.")
    return arrays


def _stored(arrays: dict[str, NDArray[Any]]) -> ReplayFile:
    if arrays["header"].nbytes > LARGEST_HEADER:
        raise AstrozooError(f"its header is larger than {LARGEST_HEADER >> 20} MiB.")
    try:
        header = ReplayHeader.model_validate_json(arrays["header"].tobytes())
    except ValidationError as error:
        fault = error.errors()[0]
        raise AstrozooError(f"its header is damaged ({fault['loc']}: {fault['msg']}).") from None
    find_game(header.game)
    seats, actions, players = arrays["seats"], arrays["actions"], len(header.agents)
    fields = {
        name[len(STATE_PREFIX) :]: each
        for name, each in arrays.items()
        if name.startswith(STATE_PREFIX)
    }
    if len(actions) > MAX_MOVES:
        raise AstrozooError(f"it has more than {MAX_MOVES:,} moves.")
    named_seats = [*header.winners, header.offender or 0, int(seats.max(initial=0))]
    demands = {
        "a seat for each move": len(seats) == len(actions),
        "a name for each action": np.isin(actions, list(header.action_names)).all(),
        "a state for each step": all(a.shape[-1:] == (len(actions) + 1,) for a in fields.values()),
        "a name and a score for each seat": header.options.get("players") == players
        and len(header.scores) == players
        and (fields["seats"] == players).all(),
        "only its table's seats": max(named_seats) < players and seats.min(initial=0) >= 0,
        "an offender for a forfeit": (header.ending == "forfeit") == (header.offender is not None),
    }
    for demand, met in demands.items():
        if not met:
            raise AstrozooError(f"it is damaged: it does not have {demand}.")
    by_step = {name: np.moveaxis(values, -1, 0) for name, values in fields.items()}
    return ReplayFile(header, seats, actions, by_step)


def _plain_fields(record: type[Record]) -> Iterator[Field]:
    for field in record.fields.values():
        yield from _plain_fields(field.record) if field.record else [field]
