"""A recorded game, to step through, check and animate."""

import contextlib
import html
import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...envs.adapters.base import Viewer
from ...envs.core.records import States
from ...envs.drawing import to_pixels
from ...envs.engine import (
    REPLAY_SUFFIX,
    Event,
    EventList,
    find_game,
    get_compiled_game,
)
from ...envs.utils.errors import AstrozooError
from ...envs.utils.files import as_path, new_file, write_whole
from ...envs.utils.text import one_line, printable, seat_name
from ...envs.utils.validation import seat_number, whole_number
from .check import first_difference
from .events import event_rows
from .reader import ReplayFile, read_replay

_LAST_FRAME_MS = 3000


class Move(NamedTuple):
    """A decision as its own seat knew it, which may be a secret from the others.

    Attributes:
        seat: Who moved.
        action, name: The action's number and its fixed name.
        words: The move in words that fit the position.
    """

    seat: int
    action: int
    name: str
    words: str


class ReplayFolder(NamedTuple):
    """The folder of one run's replays, and the tag that their file names begin with."""

    folder: Path
    tag: str

    def path(self, game_id: int) -> Path:
        return self.folder / f"{self.tag}-{game_id:06d}{REPLAY_SUFFIX}"

    def paths(self) -> list[Path]:
        """The run's replays that are there."""
        return sorted(self.folder.glob(f"{self.tag}-*{REPLAY_SUFFIX}"))


def load_replay(path: str | Path) -> "Replay":
    """Open the file at `path`, as written by `record=FOLDER` or by `env.save_replay`."""
    return Replay(read_replay(as_path(path, "A replay")))


class Replay:
    """A recorded game. Made by `load_replay`.

    A `step` of 0 is the start and step n follows the nth move, so `len` is one more than the moves.
    Negative steps count from the end. A `viewer` is a seat, or None for a spectator.

    Attributes:
        game, version, options, seed, episode, agents: Where the game came from.
        ending: "ended", "truncated", "forfeit" or "unfinished".
        offender: The seat that forfeited, if any.
        fault: The illegal move or the error by which it did, if the file has that.
        winners, scores: How the game ended.
    """

    def __init__(self, stored: ReplayFile) -> None:
        header = stored.header
        self._stored, self._rules = stored, find_game(header.game)
        self.game, self.version, self.options = self._rules.NAME, header.version, header.options
        self.seed, self.episode, self.max_steps = header.seed, header.episode, header.max_steps
        self.agents, self.players = list(map(printable, header.agents)), len(header.agents)
        self.ending, self.offender = header.ending, header.offender
        self.fault = header.fault and one_line(header.fault)
        self.winners, self.scores = header.winners, header.scores
        self.seats, self.actions = stored.seats, stored.actions
        self._lists: dict[int | None, EventList] = {}

    def __len__(self) -> int:
        return len(self.actions) + 1

    def __repr__(self) -> str:
        return f"<Replay of {self.game}, {len(self.actions)} moves. {self.result}>"

    def _repr_html_(self) -> str:
        seats = ", ".join(map(self._who, range(self.players)))
        caption = f"{self._rules.TITLE}: {seats}. {len(self.actions)} moves. {self.result}"
        return f"<figure>{self.draw(-1)}<figcaption>{html.escape(caption)}</figcaption></figure>"

    @property
    def result(self) -> str:
        """How the game ended, in a sentence."""
        if self.offender is not None:
            return f"Forfeited by {self._who(self.offender)}."
        if self.ending != "ended":
            return f"{self.ending.capitalize()}, with no winner."
        if self.players == 1:
            return f"Ended with a score of {self.scores[0]}."
        return f"Won by {' and '.join(map(self._who, self.winners)) or 'nobody'}."

    def state(self, step: int, count: int = 1) -> States:
        """The true state at a step, as `game_state` takes it, or `count` of them from there on."""
        step = self._step(step)
        count = whole_number(count, "count", 1, len(self) - step)
        with self._reading(step):
            return self._stored.state(self._rules.State, step, count)

    def describe(self, step: int, viewer: Viewer = None) -> str:
        """The position as text."""
        position, seat = self._position(step), self._viewer(viewer)
        with self._reading(step):
            return self._rules.describe(position, seat)

    def draw(self, step: int, viewer: Viewer = None) -> str:
        """The position as an SVG picture."""
        position, seat = self._position(step), self._viewer(viewer)
        with self._reading(step):
            return self._rules.draw(position, seat)

    def move(self, step: int) -> Move | None:
        """The move that led to a step; None at the start."""
        if (step := self._step(step)) == 0:
            return None
        seat, action = int(self.seats[step - 1]), int(self.actions[step - 1])
        name = words = printable(self._stored.header.action_names[action])
        with contextlib.suppress(AstrozooError), self._reading(step):
            position, today = self._before(step)
            words = self._rules.explain(position, seat, today)
        return Move(seat, action, name, words)

    def events(self, step: int) -> list[str]:
        """The log's lines that led to a step; none where today's rules play it otherwise."""
        step, log = self._step(step), self._told(None)
        return log.lines[log.count_before(step) : log.count_before(step + 1)]

    def log(self, step: int = -1) -> list[str]:
        """The text of all public events up to a step."""
        step, log = self._step(step), self._told(None)
        return log.lines[: log.count_before(step + 1)]

    def history(self, viewer: Viewer = None) -> list[Event]:
        """The events of the log, and for a seat also its own moves and what only it witnessed."""
        return self._told(self._viewer(viewer)).history()

    def check(self) -> str | None:
        """The first difference from today's rules, in words, or None if there is none."""
        return first_difference(self._stored)

    def to_gif(
        self,
        path: str | Path,
        viewer: Viewer = None,
        fps: int = 2,
        frames: int = 200,
        *,
        overwrite: bool = False,
    ) -> Path:
        """Write an animation.

        Args:
            path: The file to write.
            viewer: The seat whose view is shown, or None for a spectator's.
            fps: Frames a second.
            frames: The most frames. A longer game is sampled evenly.
            overwrite: Whether to replace a file that is there.
        """
        from PIL import Image

        pause = 1000 // whole_number(fps, "fps", 1, 50)
        count = min(whole_number(frames, "frames", 2), len(self))
        steps = np.linspace(0, len(self) - 1, count).round().astype(int).tolist()
        file = new_file(path, overwrite)
        first, *rest = (
            Image.fromarray(to_pixels(self.draw(step, viewer))).quantize(
                method=Image.Quantize.FASTOCTREE
            )
            for step in steps
        )
        gif, pauses = io.BytesIO(), [pause] * len(rest) + [_LAST_FRAME_MS]
        first.save(gif, "GIF", save_all=True, append_images=rest, duration=pauses, loop=0)
        write_whole(file, gif.getvalue())
        return file

    def _told(self, viewer: int | None) -> EventList:
        if viewer not in self._lists:
            compiled = get_compiled_game(self.game)
            told = EventList(compiled, viewer)
            told.add(event_rows(self._stored, compiled))
            self._lists[viewer] = told
        return self._lists[viewer]

    def _before(self, step: int) -> tuple[Any, int]:
        """The position before a move and the move's number today, if today's rules allow both."""
        position, names = self._position(step - 1), self._rules.Actions.names()
        action = names.index(self._stored.header.action_names[int(self.actions[step - 1])])
        mask = np.zeros(len(names), np.int8)
        self._rules.check(position)
        self._rules.legal(position, int(self.seats[step - 1]), mask)
        if not mask[action]:
            raise AstrozooError("The move is not legal.")
        return position, action

    def _position(self, step: int) -> Any:
        return self._rules.State.over(self.state(step))

    def _step(self, step: int) -> int:
        return whole_number(step, "step", -len(self), len(self) - 1) % len(self)

    def _viewer(self, viewer: Viewer) -> int | None:
        return None if viewer is None else seat_number(viewer, self.players)

    def _who(self, seat: int) -> str:
        name = self.agents[seat]
        return name if name == seat_name(seat) else f"{name} ({seat_name(seat)})"

    @contextlib.contextmanager
    def _reading(self, step: int) -> Iterator[None]:
        """Turn any error into one that names the step, whose state may not fit today's code."""
        try:
            yield
        except Exception as error:
            reason = one_line(str(error))
            raise AstrozooError(f"Step {step} does not fit today's rules: {reason}") from error
