"""Results saved as they come, so that a run can resume.

The file has a line of JSON for the run and one for each chunk, each behind its CRC. It is only
appended to. A line that a kill or the disk has damaged fails its CRC, and is played again.
"""

import base64
import contextlib
import hashlib
import itertools
import json
import os
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, Any, BinaryIO, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from ...agents.sources import source_of
from ...envs.engine import GAMES, NOBODY
from ...envs.utils.errors import AstrozooError
from ...envs.utils.files import naming, write_whole
from ...envs.utils.text import one_line
from ..config import MatchConfig
from ..results import COUNTS, Chunk, Fault, Results, result_dtype

FILE, FORMAT = "results.journal", 1
LONGEST_LINE = 2**26
_MAGIC = b"astrozoo results "
_GAMES_PER_LINE = 2**16


class _Entry(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)

    first: int = Field(ge=0)
    deals: int = Field(ge=1, le=_GAMES_PER_LINE)
    games: str
    seconds: list[Annotated[float, Field(ge=0, le=1e12)]]
    faults: list[tuple[int, int, Literal["illegal", "error"], str]]
    counts: list[tuple[int, str, Annotated[int, Field(ge=0, lt=2**63)]]] = []
    moves: str = ""


def _append(file: BinaryIO, per_deal: int, chunk: Chunk) -> None:
    """Add a chunk, and flush it to the disk."""
    step = _GAMES_PER_LINE // per_deal
    fits = len(chunk.deals) <= step and len(chunk.moves) <= LONGEST_LINE // 2
    with naming(Path(file.name)):
        for start in range(0, len(chunk.deals), step):
            deals = chunk.deals[start : start + step]
            games = chunk.games[start * per_deal : (start + step) * per_deal]
            entry = _Entry(
                first=deals.start,
                deals=len(deals),
                games=base64.b64encode(zlib.compress(games.tobytes())).decode(),
                moves=base64.b64encode(chunk.moves).decode() if fits else "",
                seconds=(chunk.seconds * len(deals) / len(chunk.deals)).tolist(),
                faults=[(*f,) for f in chunk.faults if f.game // per_deal in deals],  # type: ignore[misc]
                counts=[] if start else [(*key, count) for key, count in chunk.counts.items()],
            )
            file.write(_line(entry.model_dump(exclude_defaults=True)))
        file.flush()
        os.fsync(file.fileno())


def stored_heading(folder: Path) -> dict[str, Any] | None:
    """What a folder's journal says of its run, or None if it has no journal with games in it."""
    if not (path := folder / FILE).exists():
        return None
    with _resuming(path), path.open("rb") as file:
        heading = _read_heading(file)
        return heading if file.read(1) else None


@contextlib.contextmanager
def open_journal(
    folder: Path, config: MatchConfig, stored: dict[str, Any] | None, results: Results
) -> Iterator[Callable[[Chunk], None]]:
    """Begin a journal, or add to `results` the games of the one with the `stored` heading.

    It yields the function that appends a finished chunk.
    """
    path = folder / FILE
    if stored is None:
        write_whole(path, _MAGIC + b"%d\n" % FORMAT + _line(heading_of(config)))
    file = path.open("r+b")
    try:
        with _resuming(path):
            _read(file, config, results)
        yield partial(_append, file, config.schedule.games_per_deal)
    finally:
        with naming(path):  # closing tries a failed write again
            file.close()


@contextlib.contextmanager
def _resuming(path: Path) -> Iterator[None]:
    try:
        yield
    except AstrozooError as error:
        raise AstrozooError(
            f"Cannot resume from {path}: {one_line(str(error))} Choose another folder, or start "
            "afresh with overwrite=True or --overwrite, and without resume."
        ) from None


def _line(value: Any) -> bytes:
    text = json.dumps(value).encode()
    return b"%08x %s\n" % (zlib.crc32(text), text)


def _checked_text(line: bytes) -> bytes | None:
    """A line's JSON, or None if it fails its CRC."""
    if len(line) > LONGEST_LINE:
        raise AstrozooError(f"it has a line of more than {LONGEST_LINE >> 20} MiB.")
    crc, _, text = line.rstrip(b"\r\n").partition(b" ")
    return text if text and crc == b"%08x" % zlib.crc32(text) else None


def _read_heading(file: BinaryIO) -> dict[str, Any]:
    number = (first := file.readline(len(_MAGIC) + 10)).removeprefix(_MAGIC).strip()
    if not first.startswith(_MAGIC) or not number.isdigit():
        raise AstrozooError("it is not a file of astrozoo's results.")
    if int(number) != FORMAT:
        raise AstrozooError(f"it has the format {int(number)}, and this astrozoo reads {FORMAT}.")
    text = _checked_text(line := file.readline(LONGEST_LINE + 1))
    with contextlib.suppress(ValueError, TypeError, RecursionError):
        if line.endswith(b"\n"):
            return dict(json.loads(text or b""))
    raise AstrozooError("its heading is damaged.")


def _read(file: BinaryIO, config: MatchConfig, results: Results) -> None:
    _read_heading(file)
    line = b"\n"
    while following := file.readline(LONGEST_LINE + 1):
        if text := _checked_text(line := following):
            chunk = _chunk(text, config)
            if not results.done[chunk.deals.start : chunk.deals.stop].any():
                results.add(chunk)
    if not line.endswith(b"\n"):
        file.write(b"\n")


def require_same_run(
    folder: Path, stored: dict[str, Any], config: MatchConfig, resume: bool
) -> None:
    """Refuse to reuse a folder's games, unless they are known or said to be this run's."""
    with _resuming(folder / FILE):
        _require_same_heading(stored, config, resume)
    if config.user_code and not resume:
        raise AstrozooError(
            f"{folder} holds games of this run. But {config.user_code} is your own code, and "
            "astrozoo cannot see all that it depends on. If it still plays the same, reuse them "
            "with resume=True or --resume. To start afresh, give overwrite=True or --overwrite."
        )


def _require_same_heading(saved: dict[str, Any], config: MatchConfig, resume: bool) -> None:
    expected: dict[str, Any] = {"move_seconds": None, "task": None} | heading_of(config)
    for key, value in expected.items():
        if (theirs := saved.get(key)) == value or (key == "rules" and theirs is None):
            continue
        if key == "rules":
            raise AstrozooError(f"the code of {config.game} has changed since.")
        if key == "fingerprints" and isinstance(theirs, list):
            for entrant, then in itertools.zip_longest(config.entrants, theirs[: len(value)]):
                whole, coarse = entrant.fingerprint or ("", "")
                # An older journal's hash says enough only of an agent that was given by its name.
                if then != whole and not (then == coarse and (resume or not entrant.live)):
                    raise AstrozooError(
                        f"the code, weights or settings of {entrant.name!r} have changed since."
                    )
            continue
        if key == "options" and isinstance(theirs, dict):
            key = next((k for k in value | theirs if theirs.get(k) != value.get(k)), key)
            theirs, value = theirs.get(key), value.get(key)
        raise AstrozooError(f"it holds a run with {key}={theirs!r}, not {value!r}.")


def _chunk(text: bytes, config: MatchConfig) -> Chunk:
    schedule, dtype = config.schedule, result_dtype(config.schedule.players)
    damaged = AstrozooError("it holds results that no run could have had.")
    try:
        entry = _Entry.model_validate_json(text)
        count = entry.deals * schedule.games_per_deal
        size = min(count, _GAMES_PER_LINE) * dtype.itemsize
        data = zlib.decompressobj().decompress(base64.b64decode(entry.games), size + 1)
        games, moves = np.frombuffer(data, dtype), base64.b64decode(entry.moves)
    except (ValueError, zlib.error):
        raise damaged from None
    deals = range(entry.first, entry.first + entry.deals)
    if not (
        len(games) == count
        and len(entry.seconds) == schedule.entrants
        and games["moves"].min() >= 0
        and int((games["winners"] | games["raised"]).max()) < 2**schedule.players
        and NOBODY <= games["offender"].min() <= games["offender"].max() < schedule.players
        and all(games[flag].view(np.uint8).max() <= 1 for flag in ("illegal", "truncated"))
        and all(0 <= entrant < schedule.entrants for _, entrant, _, _ in entry.faults)
        and all(0 <= who < schedule.entrants and name in COUNTS for who, name, _ in entry.counts)
    ):
        raise damaged
    if deals.stop > config.deals:
        raise AstrozooError(f"it holds more than the {config.games} games asked for.")
    faults = [Fault(*each) for each in entry.faults]
    counts = Counter({(entrant, name): count for entrant, name, count in entry.counts})
    return Chunk(deals, games, np.array(entry.seconds), faults, counts, moves=moves)


def heading_of(config: MatchConfig) -> dict[str, Any]:
    """Describe a run by all that must be equal for it to resume from another.

    It leaves out the number of games, since a longer run begins with a shorter one.
    """
    game = config.env_config.compiled.game
    heading = {
        "kind": config.schedule.name,
        "game": config.game,
        "version": game.VERSION,
        "options": config.options,
        "seed": config.schedule.seed,
        "agents": [entrant.name for entrant in config.entrants],
        "fingerprints": [each.fingerprint and each.fingerprint.whole for each in config.entrants],
    }
    if config.task:
        heading["task"] = config.task.id
    if config.game not in GAMES:
        heading["rules"] = hashlib.sha256(b"".join(source_of(game))).hexdigest()[:16]
    return heading | ({} if config.move_seconds is None else {"move_seconds": config.move_seconds})


def tag_of(heading: dict[str, Any]) -> str:
    """A short name for a run, which keeps its replays apart from others in one folder."""
    return hashlib.sha256(json.dumps(heading).encode()).hexdigest()[:8]
