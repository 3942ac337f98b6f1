"""Answers the requests of the page that lists a folder's games."""

import contextlib
import hashlib
import os
import threading
import time
from pathlib import Path

from .. import envs
from ..arena import Replay, load_replay
from ..envs.engine import REPLAY_SUFFIX
from ..envs.utils.errors import AstrozooError
from ..envs.utils.text import printable
from . import payloads
from .payloads import Json
from .replay_viewer import GONE, StillLookingError, fingerprint

# A file must be unpacked to be listed, so a request reads only for so long.
_READING_SECONDS = 0.4

_File = tuple[str, int, int, int]  # its name, and what changes when it is written or replaced


class ReplayList:
    """The replays that are in a folder now, by name. A file is read again only if it changes."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._rows: dict[_File, Json] = {}
        if not self._files():
            raise AstrozooError(
                f"The folder {folder} holds no {REPLAY_SUFFIX} files. "
                "`astrozoo match --record FOLDER` writes them."
            )

    def games(self, version: str | None = None) -> Json:
        """The page's command: read on, and give all rows so far, unless it has this `version`."""
        rows, unread = self._read()
        now = _digest(repr([self._folder, unread, *rows]))
        return {
            "folder": printable(str(self._folder)),
            "version": now,
            "unread": unread,
            "games": None if now == version else list(rows.values()),
        }

    def find(self, game: str | None, file: str | None = None) -> Replay:
        """The game with this fingerprint, or for None the first. `file` is its row's, if known."""
        rows, unread = self._read(file)
        for (name, *_), row in rows.items():
            if "game" in row and game in (None, row["game"]):
                return load_replay(self._folder / name)
        if unread:
            raise StillLookingError(f"Looking for the game, with {unread:,} files still to read…")
        raise AstrozooError(GONE)

    def _files(self) -> list[_File]:
        files = []
        with contextlib.suppress(FileNotFoundError), os.scandir(self._folder) as entries:
            for entry in (each for each in entries if each.name.endswith(REPLAY_SUFFIX)):
                with contextlib.suppress(OSError):  # it has just been deleted
                    stat = entry.stat()
                    files.append((entry.name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))
        return sorted(files)

    def _read(self, first: str | None = None) -> tuple[dict[_File, Json], int]:
        """Read some more files, beginning with `first`, and give the rows and the number unread."""
        with self._lock:
            files = self._files()
            unread = (each for each in files if each not in self._rows)
            until = time.monotonic() + _READING_SECONDS
            for file in sorted(unread, key=lambda each: _digest(each[0]) != first):
                self._rows[file] = _row(self._folder / file[0])
                if time.monotonic() >= until:
                    break
            self._rows = {each: self._rows[each] for each in files if each in self._rows}
            return dict(self._rows), len(files) - len(self._rows)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:12]


def _row(path: Path) -> Json:
    """A file's row. An address holds its `file`, since no request may name a path."""
    names = {"name": printable(path.stem), "file": _digest(path.name)}
    try:
        return names | _summary(load_replay(path))
    except AstrozooError as error:
        return names | {"failure": printable(str(error))}


def _summary(replay: Replay) -> Json:
    seats = payloads.seats(replay.agents)
    for number, seat in enumerate(seats):
        seat |= {"score": replay.scores[number], "outcome": _outcome(replay, number)}
    return {
        "game": fingerprint(replay),
        "title": envs.spec(replay.game).title,
        "moves": len(replay) - 1,
        "seats": seats,
        "result": replay.result,
    }


def _outcome(replay: Replay, seat: int) -> str | None:
    """Say whether a seat won or lost. In a game that did not end, only a forfeit loses."""
    if seat == replay.offender:
        return "lost"
    if replay.ending != "ended" or replay.players == 1:
        return None
    return "won" if seat in replay.winners else "lost"
