"""A person's games in the browser, and the commands of the page."""

import copy
import secrets
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from .. import envs
from ..arena import Replay, load_replay
from ..envs.drawing.guide import Draft, guide_of
from ..envs.engine import REPLAY_SUFFIX, find_game
from ..envs.utils.errors import AstrozooError
from ..envs.utils.files import as_path
from ..envs.utils.text import seat_name
from . import payloads
from .hints import best_moves
from .moments import Moments
from .opponents import AgentFailure, Opponents
from .payloads import Json

# Short enough to type, and too many to try against the dice that have been seen.
_SEEDS = 10**15
_HURRY_SECONDS = 0.5
# How long a request waits for the answer to another request's question.
_PATIENCE_SECONDS = 1


class _Question(NamedTuple):
    """An opponent's decision that is awaited, and the time of the last news before it."""

    seat: int
    since: float


@dataclass
class _CurrentGame:
    """What a session keeps of the game in progress, besides its environment."""

    seed: int
    moments: Moments
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    own_moves: int = 0
    hint: Json | None = None
    question: _Question | None = None
    failure: str | None = None
    saved: Path | None = None
    replay: Replay | None = None


class Session:
    """One person's games against a set of opponents. The public methods are the page's commands.

    `scene` is what the page shows. It changes only at the person's own moves and at public
    events, so neither its content nor its number of changes betrays a sealed plan. Each command
    quotes the scene's `turn`, and is refused if the game has moved on since.

    Args:
        opponents: The other players.
        seed: The seed of the first game only, since the page shows it when that game is over.
        replays: The folder in which `save` writes.
    """

    def __init__(
        self, opponents: Opponents, seed: int | None = None, replays: Path = Path()
    ) -> None:
        self.opponents = opponents
        self.replays = as_path(replays, "The folder for replays").absolute()
        self._env = envs.make(opponents.game, **opponents.options)
        self.spec = envs.spec(opponents.game, **opponents.options)
        self._rules = find_game(opponents.game)
        self._guide, self._you = guide_of(self._rules), seat_name(opponents.seat)
        self._lock = threading.Condition(threading.Lock())
        self._deal(seed)

    def move(self, turn: str, action: int) -> Json:
        """Play the person's move."""
        with self._command(turn, "yours"):
            if action not in self._env.legal_moves():
                raise AstrozooError("That move is not legal now. Nothing has changed.")
            return self._play([action])

    def draft(self, turn: str, picks: list[int]) -> Json:
        """How a move of several actions stands with these in it. Nothing is played."""
        with self._command(turn, "yours"):
            return payloads.draft(self._drafted(picks))

    def send(self, turn: str, picks: list[int]) -> Json:
        """Play a finished draft."""
        with self._command(turn, "yours"):
            if not (draft := self._drafted(picks)).actions:
                raise AstrozooError(f"{draft.words} Nothing has changed.")
            return self._play(draft.actions)

    def advance(self, hurry: bool) -> Json:
        """Let the opponents play up to the next public event, or in a hurry through many."""
        with self._lock:
            if self._current.question:
                self._lock.wait(_PATIENCE_SECONDS)
                return self.scene
            since = time.monotonic()
            until = since + _HURRY_SECONDS * hurry
            while self._status() == "waiting":
                told = len(self._env.log())
                if not self._ask(_Question(self._actor(), since)):
                    return self.scene
                if len(self._env.log()) > told and (since := time.monotonic()) >= until:
                    break
            return self._publish()

    def pulse(self) -> Json:
        """Which game this is, and any opponent whose move is awaited. It never has to wait."""
        current, thinking = self._current, None
        if question := current.question:
            thinking = {"seat": question.seat, "seconds": int(time.monotonic() - question.since)}
        return {"game": current.id, "thinking": thinking}

    def moment(self, game: str, number: int) -> Json:
        """The picture and the caption of one of the scene's `moments`."""
        current = self._current
        if game != current.id:
            raise AstrozooError("A new game has begun since then.")
        return current.moments.show(number)

    def hint(self, turn: str) -> Json:
        """The adviser's move, and any others that it has weighed. It is asked once a decision."""
        with self._command(turn, "yours"):
            if hint := self._current.hint:
                return hint
            twin = copy.deepcopy(self._env)
        moves = best_moves(self.opponents, twin)
        hint = {"moves": moves}
        with self._lock:
            if turn == self.scene["turn"]:
                self._current.hint = hint
        return hint

    def resume(self, turn: str, relieve: bool, seat: int | None = None) -> Json:
        """Ask an opponent again after a failure, or give its seat away.

        Args:
            turn: The scene's.
            relieve: Whether the default bot takes the seat.
            seat: Names an opponent that has not failed, but is still thinking.
        """
        with self._command(turn, "stalled" if seat is None else "waiting"):
            question = self._current.question
            if seat is not None and not (relieve and question and question.seat == seat):
                raise AstrozooError("Only a seat whose move is awaited can be given away.")
            if relieve:
                self.opponents.relieve(self._actor())
            self._current.failure = self._current.question = None
            return self._publish()

    def new_game(self, turn: str) -> Json:
        """Deal a new game, abandoning the current one if it is not over."""
        with self._command(turn):
            if self._status() != "over":
                self.opponents.tell_result(self._env)
            return self._deal(None)

    def save(self, turn: str) -> Json:
        """Write the finished game into the folder for replays, once."""
        with self._command(turn, "over"):
            stamp = f"{time.strftime('%Y%m%d-%H%M')}-{self._current.id[:8]}"
            name = f"{self.opponents.game}-{stamp}{REPLAY_SUFFIX}"
            self._current.saved = self._current.saved or self._write(self.replays / name)
            return self._publish()

    def replay(self) -> Replay:
        """The finished game. One in progress is withheld, since a replay holds every secret."""
        with self._lock:
            if self._status() != "over":
                raise AstrozooError("A game can be replayed only once it is over.")
            if self._current.replay is None:
                with tempfile.TemporaryDirectory() as folder:
                    self._current.replay = load_replay(self._write(Path(folder, "game")))
            return self._current.replay

    def _write(self, path: Path) -> Path:
        self._env.save_replay(path, self.opponents.names)
        return path

    @contextmanager
    def _command(self, turn: str, status: str | None = None) -> Iterator[None]:
        with self._lock:
            if turn != self.scene["turn"]:
                raise AstrozooError("The game had moved on, so that was ignored.")
            if status not in (None, self._status()):
                raise AstrozooError("That cannot be done at this point of the game.")
            yield

    def _deal(self, seed: int | None) -> Json:
        seed = secrets.randbelow(_SEEDS) if seed is None else seed
        self.opponents.reinstate()
        self._env.reset(seed=seed)
        self._current = _CurrentGame(seed, Moments(self._rules, self.opponents.seat))
        return self._publish()

    def _play(self, actions: list[int]) -> Json:
        self._current.own_moves += 1
        self._current.hint = None
        for action in actions:
            self._step(action)
        return self._publish()

    def _ask(self, question: _Question) -> bool:
        """Play an opponent's move, unless it is no longer wanted when it comes.

        Other commands run while the agent thinks, so that one that hangs can be replaced.
        """
        current, decisions, failure = self._current, self._env.decisions(), None
        current.question = question
        self._lock.release()
        try:
            action = self.opponents.choose(decisions)
        except AgentFailure as error:
            failure = str(error)
        finally:
            self._lock.acquire()
            self._lock.notify_all()
            if wanted := self._current.question is question:
                current.question = None
        if wanted and failure:
            current.failure = failure
        elif wanted:
            self._step(action)
        return wanted

    def _step(self, action: int) -> None:
        self._current.moments.step(self._env, action)
        if self._status() == "over":
            self.opponents.tell_result(self._env)

    def _actor(self) -> int:
        return self._env.possible_agents.index(self._env.agent_selection)

    def _state(self) -> Any:
        return payloads.position(self._rules, self._env)

    def _drafted(self, picks: list[int]) -> Draft:
        if (draft := self._guide.draft(self._state(), self.opponents.seat, picks)) is None:
            raise AstrozooError("There is nothing to draft now.")
        most = {part.action: part.most for row in draft.rows.values() for part in row}
        if any(picks.count(action) > most.get(action, 0) for action in picks):
            raise AstrozooError("That is more than the draft can hold.")
        return draft

    def _status(self) -> str:
        if self._env.terminations[self._you] or self._env.truncations[self._you]:
            return "over"
        if self._env.agent_selection == self._you:
            return "yours"
        return "stalled" if self._current.failure else "waiting"

    def _publish(self) -> Json:
        env, opponents, status = self._env, self.opponents, self._status()
        result = None
        if status == "over":
            record = {"seed": str(self._current.seed), "saved": str(self._current.saved or "")}
            result = payloads.result(opponents.game, env, opponents.seat) | record
        state, past = self._state(), env.history(self._you)
        self.scene: Json = {
            "title": self.spec.title,
            "game": self._current.id,
            "turn": f"{self._current.id}.{self._current.own_moves}",
            "status": status,
            "seats": payloads.seats(opponents.names),
            "adviser": opponents.adviser.name,
            "picture": env.draw(self._you),
            "recap": self._guide.recap(state, opponents.seat, past, ""),
            "description": env.describe(self._you),
            **payloads.choices(self._rules, env, opponents.seat, status == "yours"),
            **payloads.history(self.spec, past),
            "moments": self._current.moments.outline(),
            "failure": self._current.failure,
            "result": result,
        }
        return self.scene
