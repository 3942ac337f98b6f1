"""Results saved as they come, so that the same command resumes.

The file has a line of JSON for the run and one for each chunk, each behind its CRC. It is only
appended to. A line that a kill or the disk has damaged fails its CRC, and is played again.
"""

import base64
import contextlib
import hashlib
import json
import os
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, BinaryIO, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from ..envs.engine import NOBODY
from ..envs.utils.errors import AstrozooError
from ..envs.utils.files import locked, naming, write_whole
from ..envs.utils.text import one_line
from .config import MatchConfig
from .results import COUNTS, Chunk, Fault, Results, result_dtype
from .worker import MatchWorker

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


class Journal:
    """An open results file, to which finished chunks are appended."""

    def __init__(self, file: BinaryIO, config: MatchConfig) -> None:
        self._file, self._config = file, config

    def append(self, chunk: Chunk) -> None:
        """Add a chunk, and see it onto the disk."""
        with naming(Path(self._file.name)):
            self._write(chunk)

    def _write(self, chunk: Chunk) -> None:
        per_deal = self._config.schedule.games_per_deal
        step = _GAMES_PER_LINE // per_deal
        fits = len(chunk.deals) <= step and len(chunk.moves) <= LONGEST_LINE // 2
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
            self._file.write(_line(entry.model_dump(exclude_defaults=True)))
        self._file.flush()
        os.fsync(self._file.fileno())


@contextlib.contextmanager
def open_journal(
    folder: Path, config: MatchConfig, identity: dict[str, Any], results: Results
) -> Iterator[Journal]:
    """Take the folder for one run, and add to `results` what it holds of that run already."""
    path = folder / FILE
    with locked(folder):
        if not path.exists():
            write_whole(path, _MAGIC + b"%d\n" % FORMAT + _line(identity))
        file = path.open("r+b")
        try:
            try:
                _read(file, config, identity, results)
            except AstrozooError as error:
                raise AstrozooError(
                    f"Cannot resume from {path}: {one_line(str(error))} Choose another folder."
                ) from None
            yield Journal(file, config)
        finally:
            with naming(path):  # closing tries a failed write again
                file.close()


def _line(value: Any) -> bytes:
    text = json.dumps(value).encode()
    return b"%08x %s\n" % (zlib.crc32(text), text)


def _checked_text(line: bytes) -> bytes | None:
    """A line's JSON, or None if it fails its CRC."""
    if len(line) > LONGEST_LINE:
        raise AstrozooError(f"it has a line of more than {LONGEST_LINE >> 20} MiB.")
    crc, _, text = line.rstrip(b"\r\n").partition(b" ")
    return text if text and crc == b"%08x" % zlib.crc32(text) else None


def _read(file: BinaryIO, config: MatchConfig, identity: dict[str, Any], results: Results) -> None:
    number = (first := file.readline(len(_MAGIC) + 10)).removeprefix(_MAGIC).strip()
    if not first.startswith(_MAGIC) or not number.isdigit():
        raise AstrozooError("it is not a file of astrozoo's results.")
    if int(number) != FORMAT:
        raise AstrozooError(f"it has the format {int(number)}, and this astrozoo reads {FORMAT}.")
    line = file.readline(LONGEST_LINE + 1)
    _require_same_run(_checked_text(line), identity)
    while following := file.readline(LONGEST_LINE + 1):
        if text := _checked_text(line := following):
            chunk = _chunk(text, config)
            if not results.done[chunk.deals.start : chunk.deals.stop].any():
                results.add(chunk)
    if not line.endswith(b"\n"):
        file.write(b"\n")


def _require_same_run(text: bytes | None, identity: dict[str, Any]) -> None:
    try:
        saved = dict(json.loads(text or b""))
    except (ValueError, TypeError, RecursionError):
        raise AstrozooError("its heading is damaged.") from None
    expected: dict[str, Any] = {"move_seconds": None} | identity
    for key, value in expected.items():
        if (theirs := saved.get(key)) == value:
            continue
        if key == "fingerprints" and isinstance(theirs, list):
            for name, now, then in zip(identity["agents"], value, theirs, strict=False):
                if now != then:
                    raise AstrozooError(f"the code or weights of {name!r} have changed since.")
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


def identity_of(worker: MatchWorker) -> dict[str, Any]:
    """What must be equal for one run to resume from another.

    It leaves out the number of games, since a longer run begins with a shorter one.
    """
    config = worker.config
    return {
        "kind": config.schedule.kind + " with fresh deals" * config.schedule.fresh_deals,
        "game": config.game,
        "version": config.env_config.compiled.game.VERSION,
        "options": config.options,
        "seed": config.schedule.seed,
        "agents": [entrant.name for entrant in config.entrants],
        "fingerprints": worker.fingerprints(),
    } | ({} if config.move_seconds is None else {"move_seconds": config.move_seconds})


def tag_of(identity: dict[str, Any]) -> str:
    """A short name for a run, which keeps its replays apart from others in one folder."""
    return hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:8]
