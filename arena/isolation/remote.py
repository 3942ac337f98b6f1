"""A user's bot in a process of its own, where it can neither end the run nor meet another bot."""

import hashlib
import pickle
import random
import signal
import sys
import traceback
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...agents.registry import warm_agent
from ...agents.user.calls import MoveTimeoutError, call_with_alarm
from ...agents.user.importing import BotFolder, folder_of
from ...envs.engine import Decisions, GamePool, compiled_bot
from ...envs.utils.answers import Answer, attempt
from ...envs.utils.errors import AstrozooError, IllegalActionError
from ..config import MatchConfig
from ..fingerprint import Fingerprint, fingerprint_of
from .fork_server import Child, ForkServer
from .mirror import Mirror
from .timing import TimedAgent

# How long after its limit a bot that has not heeded the alarm is killed.
_GRACE_SECONDS = 2.0
# How long a bot may take to load in a timed run, and to exit at the end of any run.
_LOAD_SECONDS, _EXIT_SECONDS = 300.0, 5.0


class CrashError(Exception):
    """The bot's process has died."""


class RemoteError(Exception):
    """An error in the bot's process. The message is its traceback."""


class Traits(NamedTuple):
    """What a bot's process finds out once it has made the bot."""

    fingerprint: Fingerprint
    remembers: bool
    one_at_a_time: bool
    is_compiled: bool
    concurrency: int
    has_probabilities: bool
    is_greedy: bool


class RemoteAgent:
    """Stands in for an entrant. If the bot's process dies, the next call starts another."""

    def __init__(self, server: ForkServer, config: MatchConfig, index: int) -> None:
        self._server, self._index = server, index
        # The other entrants may be live objects, which cannot be sent.
        self._config = replace(config, entrants=config.entrants[index : index + 1])
        self._child: Child | None = None
        self._starts, self._is_busy = 0, False
        self.usage: Counter[str] = Counter()
        self.traits = self._start()
        self._entrant = replace(config.entrants[index], fingerprint=self.traits.fingerprint)
        self.remembers, self.one_at_a_time = self.traits.remembers, self.traits.one_at_a_time
        self.concurrency, self.is_greedy = self.traits.concurrency, self.traits.is_greedy

    def follow(self, pool: GamePool, first_game: int) -> None:
        """Name the pool that the next decisions come from, and the `game_id` of its first game."""
        self._source = pool, first_game

    def act_each(self, decisions: Decisions) -> Iterator[Answer]:
        waiting = np.ones(len(decisions), np.bool_)
        while waiting.any():
            first = int(waiting.argmax())
            try:
                self._request("act", decisions[first:] if first else decisions)
                while waiting.any():
                    start, stop, answer, usage = self._receive(self._config.move_seconds)
                    waiting[rows := slice(first + start, first + stop)] = False
                    if usage:
                        self.usage += usage
                    yield rows, answer
                self._is_busy = False
            except (CrashError, MoveTimeoutError) as error:
                # The games that the bot had not come to are asked again, of a new process.
                for row in np.flatnonzero(waiting)[: 1 if self.one_at_a_time else None]:
                    waiting[row] = False
                    yield slice(row, row + 1), error

    def end(self, game_id: int, seat: int, reward: float) -> None:
        self._call("end", (game_id, seat, reward))

    def probabilities(self, decisions: Decisions) -> Any:
        """As `TimedAgent.probabilities`."""
        return self._call("probabilities", decisions) if self.traits.has_probabilities else None

    def _call(self, kind: str, content: Any) -> Any:
        self._request(kind, content)
        answer = self._receive(self._config.move_seconds)
        self._is_busy = False
        if isinstance(answer, BaseException):
            raise answer
        return answer

    def close(self) -> None:
        """Let the bot's process end as programs do, unless it is in the middle of a call."""
        if self._child:
            self._stop(0 if self._is_busy else _EXIT_SECONDS)

    def _start(self) -> Traits:
        self._starts += 1
        seed = _seed_from_globals(self._index, self._starts)
        self._child = self._server.start(partial(_serve, self._config, self._index, seed))
        self._mirror, self._is_busy = Mirror(), True
        name = self._config.entrants[0].source
        try:
            traits = self._receive(self._config.move_seconds and _LOAD_SECONDS)
        except CrashError as error:
            raise AstrozooError(f"Cannot load the agent {name!r}. {error}") from None
        except KeyboardInterrupt:
            self.close()
            raise
        except MoveTimeoutError:
            raise AstrozooError(
                f"The agent {name!r} did not load within {_LOAD_SECONDS:.0f} seconds."
            ) from None
        self._is_busy = False
        if not isinstance(traits, Traits):
            self.close()
            raise traits
        return traits

    def _request(self, kind: str, content: Any) -> None:
        if self._child is None:
            try:
                traits = self._start()
            except AstrozooError as error:
                raise CrashError(f"It could not be started again. {error}") from None
            try:
                self._entrant.require_unchanged(traits.fingerprint)
            except AstrozooError:
                self.close()
                raise
        assert self._child is not None
        self._is_busy = True
        try:
            message = kind, content if kind == "end" else self._mirror.pack(content, *self._source)
            self._child.connection.send_bytes(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
        except ConnectionError:
            raise self._crash() from None

    def _receive(self, seconds: float | None) -> Any:
        assert self._child is not None
        connection = self._child.connection
        try:
            if seconds is None or connection.poll(seconds + _GRACE_SECONDS):
                return connection.recv()
        except (EOFError, OSError):
            raise self._crash() from None
        self._stop(0)
        raise MoveTimeoutError(seconds)

    def _crash(self) -> CrashError:
        status = self._stop(_GRACE_SECONDS)
        if status >= 0:
            return CrashError(f"Its process exited with status {status}.")
        return CrashError(
            f"Its process was killed by signal {-status} ({signal.strsignal(-status)})."
        )

    def _stop(self, patience: float) -> int:
        child, self._child = self._child, None
        assert child is not None
        return self._server.stop(child, patience)


def _seed_from_globals(*keys: int) -> int:
    """A program that seeds Python's and NumPy's global generators has seeded its bots' too."""
    states = pickle.dumps((random.getstate(), np.random.get_state(), keys))
    return int.from_bytes(hashlib.sha256(states).digest()[:4], "little")


def _serve(config: MatchConfig, index: int, seed: int, connection: Connection) -> None:
    """In the bot's process: make the bot, and answer requests until the other end hangs up."""
    random.seed(seed)
    np.random.seed(seed)
    entrant, mirror = config.entrants[0], Mirror()
    # No other bot is here, so this one's folder stays importable, also from its own threads.
    sys.path.append(str(Path.cwd()))
    try:
        BotFolder.switch_to(folder_of(entrant.source.strip()))
        agent = entrant.make(config.game, config.schedule.seed, index)
        fingerprint = fingerprint_of(entrant.source, agent)
        agent.vet(config.env_config.options)
        warm_agent(agent, config.env_config)
    except AstrozooError as error:
        if error.__cause__:
            error.add_note("".join(traceback.format_exception(error.__cause__)))
        connection.send(error)
        return
    timed = TimedAgent(agent, config.move_seconds, call_with_alarm)
    connection.send(
        Traits(
            fingerprint,
            agent.remembers,
            timed.one_at_a_time,
            compiled_bot(agent) is not None,
            timed.concurrency,
            timed.has_probabilities,
            timed.is_greedy,
        )
    )
    while True:
        kind, content = connection.recv()
        if kind == "end":
            connection.send(_sendable(attempt(timed.end, *content)))
        elif kind == "probabilities":
            connection.send(_sendable(attempt(timed.probabilities, mirror.unpack(content))))
        else:
            for rows, answer in timed.act_each(mirror.unpack(content)):
                message = rows.start, rows.stop, _sendable(answer), timed.usage or None
                connection.send_bytes(pickle.dumps(message))
                timed.usage.clear()


def _sendable(answer: Any) -> Any:
    """A bot's own kinds of error may not pickle, and no traceback does."""
    if not isinstance(answer, BaseException):
        return answer
    if isinstance(answer, IllegalActionError):
        return IllegalActionError(str(answer))
    if isinstance(answer, MoveTimeoutError):
        return answer
    return RemoteError("".join(traceback.format_exception(answer)))
