"""A game's past: its moves, and the events and information states that are made from them."""

import bisect
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from ..core.compiler import TAPE_WIDTH
from ..core.game import Game
from ..core.log import KIND, STEP
from ..core.records import States, take
from ..utils.tables import MAX_ROWS, TextTable, html_page
from ..utils.text import counted, seat_name
from .compiled_game import CompiledGame
from .entries import pick_start
from .events import EVERYONE, MOVE, Event, Rows
from .playback import Moves, Playback, Proxies
from .step_kernels import SEAT_BITS

_NO_EVENTS: Rows = np.empty((0, TAPE_WIDTH), np.int64)


@dataclass(frozen=True)
class Trajectory:
    """Where one game began, and the moves since. `dealt` means that `origin` is still blank.

    A resampled game keeps the trajectory of the real one. Only the seat for which it was resampled
    may then be told its private events again, and `witnesses` is the set of such seats.
    """

    origin: States
    dealt: bool
    moves: Moves
    witnesses: int = EVERYONE

    def until(self, steps: int) -> "Trajectory":
        """The trajectory of the first moves alone."""
        return replace(self, moves=self.moves[:steps])

    def witnessed_by(self, seat: int) -> "Trajectory":
        """The trajectory for a game that is resampled for a seat."""
        return replace(self, witnesses=self.witnesses & 1 << seat)

    def continues(self, earlier: "Trajectory") -> bool:
        """Whether this is the same game as `earlier`, at the same move or a later one."""
        return (
            (self.dealt, self.witnesses) == (earlier.dealt, earlier.witnesses)
            and self.origin.tobytes() == earlier.origin.tobytes()
            and self.moves.tobytes().startswith(earlier.moves.tobytes())
        )


class Witness:
    """Follows a growing game for a seat or a spectator, playing each move only once."""

    # Whether `_take` needs the state before each move.
    needs_trail = False

    def __init__(self, compiled: CompiledGame, viewer: int | None) -> None:
        self.compiled, self.viewer, self._codec = compiled, viewer, compiled.recorder.codec
        self._followed: list[Trajectory] = []
        # Where the game stands, and the first position at which the viewer had its own secrets.
        self.state: States
        self.start: States | None = None

    def can_follow(self, trajectories: Sequence[Trajectory]) -> bool:
        """Whether these are the trajectories followed so far, with or without more moves."""
        return len(trajectories) == len(self._followed) and all(
            map(Trajectory.continues, trajectories, self._followed)
        )

    def follow(self, trajectories: Sequence[Trajectory]) -> None:
        """Catch up with a game."""
        if not self._followed:
            for trajectory in trajectories:
                self._play(trajectory.until(0))
                if self.start is None and self._seat_among(trajectory.witnesses) is not None:
                    self.start = self.state
                self._play_on(trajectory, 0)
        else:
            self._play_on(trajectories[-1], len(self._followed[-1].moves))
        self._followed = list(trajectories)

    def _play_on(self, trajectory: Trajectory, done: int) -> None:
        if len(moves := trajectory.moves[done:]):
            self._play(Trajectory(self.state, False, moves, trajectory.witnesses))

    def _play(self, stretch: Trajectory) -> None:
        recorder = self.compiled.recorder
        playback = recorder.play(stretch.origin, stretch.dealt, [stretch.moves], self.needs_trail)
        self.state = playback.states
        self._take(stretch, playback)

    def _seat_among(self, witnesses: int) -> int | None:
        return self.viewer if self.viewer is not None and witnesses >> self.viewer & 1 else None

    def _seen(self, rows: Rows, witnesses: int) -> Rows:
        seat, seats = self._seat_among(witnesses), self._codec.witnesses(rows)
        seen: Rows = rows[seats == EVERYONE if seat is None else seats >> seat & 1 == 1]
        return seen

    def _take(self, stretch: Trajectory, playback: Playback) -> None:
        """Take in what came of some moves."""
        raise NotImplementedError


class _ShownEvents(list[Event]):
    """A list of events that a notebook shows as a table. A copy or a pickle is a plain list."""

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self[:],)

    def _repr_html_(self) -> str:
        rows = [(str(event.step), event.kind, event.text) for event in self[-MAX_ROWS:]]
        part = f"The last {MAX_ROWS}" * (len(self) > MAX_ROWS)
        table = TextTable(part, ("step", "kind", "text"), rows)
        return html_page(counted(len(self), "event"), [table])


class EventList(Witness):
    """The events that a viewer has seen, and their text."""

    def __init__(self, compiled: CompiledGame, viewer: int | None) -> None:
        super().__init__(compiled, viewer)
        self.events: list[Event] = []
        self.lines: list[str] = []
        self._steps = 0

    def add(self, rows: Rows, witnesses: int = EVERYONE) -> None:
        """Add those of some events that the viewer saw."""
        rows = self._seen(rows, witnesses)
        steps = (rows[:, STEP] + self._steps).tolist()
        if self.compiled.game.SIMULTANEOUS:
            # A count of the others' decisions would betray their plans, so until the next public
            # event a seat counts only its own.
            last = self.events[-1].step if self.events else 0
            for number, seats in enumerate(self._codec.witnesses(rows).tolist()):
                own_count = last + int(rows[number, KIND] == MOVE)
                steps[number] = last = steps[number] if seats == EVERYONE else own_count
        contents = self._codec.read(rows)
        self.events += [Event(step, *rest) for step, rest in zip(steps, contents, strict=True)]
        self.lines += [text for *_, text in contents]

    def history(self) -> list[Event]:
        """A copy of the events, for a user."""
        return _ShownEvents(self.events)

    def count_before(self, step: int) -> int:
        """The number of events before a step."""
        return bisect.bisect_left(self.events, step, key=lambda event: event.step)

    def _take(self, stretch: Trajectory, playback: Playback) -> None:
        self.add(playback.rows, stretch.witnesses)
        self._steps += len(stretch.moves)
        if self.compiled.game.SIMULTANEOUS and stretch.witnesses != EVERYONE:
            # Resampling has undone the other seats' moves since the last public event.
            revealed = self._seen(playback.rows, 0)[:, STEP].max(initial=0)
            seats = (stretch.moves[revealed:] % 2**SEAT_BITS).tolist()
            self._steps -= sum(not stretch.witnesses >> seat & 1 for seat in seats)


class InformationState(Witness):
    """A running hash of a seat's events, and of what it saw at each of its decisions.

    The views make recall perfect even in a game that announces no private events.
    """

    needs_trail = True

    def __init__(self, compiled: CompiledGame, viewer: int | None) -> None:
        super().__init__(compiled, viewer)
        self._events, self._views = hashlib.sha256(), hashlib.sha256()

    def key(self) -> str:
        """The hash so far, with what the seat saw at first and what it sees now."""
        assert self.start is not None
        assert self.viewer is not None
        past = self._events.digest() + self._views.digest()
        ends = self._view(self.start) + self._view(self.state)
        return f"{seat_name(self.viewer)}:{hashlib.sha256(past + ends).hexdigest()[:32]}"

    def _view(self, states: States) -> bytes:
        return self.compiled.views(states, np.full(len(states), self.viewer), full=True).tobytes()

    def _take(self, stretch: Trajectory, playback: Playback) -> None:
        rows = self._seen(playback.rows, stretch.witnesses)
        self._events.update(rows[:, KIND:].tobytes())
        if (decisions := rows[rows[:, KIND] == MOVE, STEP] - 1).size:
            self._views.update(self._view(take(playback.trail, decisions)))


class BeliefKeeper(Witness):
    """What a game's rule `witness` has made of a seat's events since its `start`."""

    def __init__(self, compiled: CompiledGame, viewer: int | None) -> None:
        super().__init__(compiled, viewer)
        game: Any = compiled.game
        self._beliefs = np.zeros(1, game.Beliefs.dtype)

    def recall(self, worlds: States, events: Rows = _NO_EVENTS) -> None:
        """Take in any further `events`, and bring resampled states into line with all."""
        if self.start is not None and self.compiled.recall:
            self.compiled.recall.run_trusted(self._beliefs, self.start, self.viewer, events, worlds)

    def _take(self, stretch: Trajectory, playback: Playback) -> None:
        self.recall(self.state[:0], self._seen(playback.rows, stretch.witnesses))


W = TypeVar("W", bound=Witness)


class LogBuilder(dict[tuple[type, int | None], Any]):
    """The witnesses that have been asked about one game. A copy or a pickle starts without any."""

    def __reduce__(self) -> tuple[Any, ...]:
        return LogBuilder, ()


@dataclass(frozen=True)
class History:
    """One game's past, as each seat knows it. A viewer of None is a spectator."""

    compiled: CompiledGame
    trajectories: Sequence[Trajectory]
    witnesses: LogBuilder

    def events(self, viewer: int | None) -> list[Event]:
        """The public events, with those private ones that the viewer witnessed."""
        return self._caught_up(EventList, viewer).history()

    def log(self) -> list[str]:
        """The text of the public events."""
        return list(self._caught_up(EventList, None).lines)

    def information_state(self, seat: int) -> str:
        """A key that is equal for two games just if the seat cannot tell their pasts apart."""
        return self._caught_up(InformationState, seat).key()

    def recall(self, seat: int, worlds: States) -> None:
        """Bring resampled states into line with all that a seat has witnessed."""
        if self.compiled.recall is not None:
            self._caught_up(BeliefKeeper, seat).recall(worlds)

    def _caught_up(self, kind: type[W], viewer: int | None) -> W:
        # It is put back only when it has caught up, so that an interruption leaves none half-way.
        witness: W | None = self.witnesses.pop((kind, viewer), None)
        if witness is None or not witness.can_follow(self.trajectories):
            witness = kind(self.compiled, viewer)
        witness.follow(self.trajectories)
        self.witnesses[kind, viewer] = witness
        return witness


def blank_origins(blank: States, seeds: Any, episode: Any = 0) -> States:
    """The origins of games that are dealt from these seeds."""
    origins = take(blank, np.zeros(len(seeds), np.int64))
    origins["seed"], origins["episode"] = seeds, episode
    return origins


def initial_state(game: Game, state: States, starts: States) -> States:
    """The one of some starting positions from which this seed and episode began."""
    origin = state.copy()
    pick_start(game.State.over(origin), Proxies(game, starts))
    return origin
