"""Answers the requests of the page that lists a folder's games."""

import threading
from pathlib import Path

from .. import envs
from ..arena import Replay, load_replay
from ..envs.engine import REPLAY_SUFFIX
from ..envs.utils.errors import AstrozooError
from ..envs.utils.text import printable
from ..envs.utils.validation import whole_number
from . import payloads
from .payloads import Json
from .replay_viewer import GONE, fingerprint

# A file must be unpacked to be listed, so a large folder's list is sent in parts.
_FILES_AT_ONCE = 25


class ReplayList:
    """The replays in a folder, by name. Any that are written later join the end."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._paths: list[Path] = []
        self._rows: dict[Path, Json] = {}
        self._look_for_files()
        if not self._paths:
            raise AstrozooError(
                f"The folder {folder} holds no {REPLAY_SUFFIX} files. "
                "`astrozoo match --record FOLDER` writes them."
            )

    def games(self, first: int) -> Json:
        """The page's command: a row for each of some files, from `first` on."""
        if whole_number(first, "first", 0) == 0:
            self._look_for_files()
        return {
            "folder": printable(str(self._folder)),
            "count": len(self._paths),
            "games": [self._row(path) for path in self._paths[first : first + _FILES_AT_ONCE]],
        }

    def find(self, game: str | None) -> Replay:
        """The game with this fingerprint, or for None the first."""
        for path in self._paths:
            if "game" in (row := self._row(path)) and game in (None, row["game"]):
                return load_replay(path)
        raise AstrozooError(GONE)

    def _look_for_files(self) -> None:
        with self._lock:
            present = {path for path in self._folder.iterdir() if path.suffix == REPLAY_SUFFIX}
            self._paths += sorted(present.difference(self._paths))

    def _row(self, path: Path) -> Json:
        if path not in self._rows:
            name = {"name": printable(path.stem)}
            try:
                self._rows[path] = name | _summary(load_replay(path))
            except AstrozooError as error:
                return name | {"failure": printable(str(error))}
        return self._rows[path]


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
