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
from typing import Any

import numpy as np

from ...agents import Agent
from ...agents.user.calls import MoveTimeoutError, call_with_alarm
from ...agents.user.importing import BotFolder, folder_of
from ...envs.engine import Bot, Decisions, Mirror
from ...envs.utils.answers import Answer, attempt
from ...envs.utils.errors import AstrozooError, IllegalActionError
from ...envs.utils.validation import Ints
from .fork_server import Child, ForkServer
from .local import LocalPlayer, PlayerConfig, Traits

# How long after its limit a bot that has not heeded the alarm is killed.
_GRACE_SECONDS = 2.0
# How long a bot may take to load in a timed run, and to exit at the end of any run.
_LOAD_SECONDS, _EXIT_SECONDS = 300.0, 5.0


class CrashError(Exception):
    """The bot's process has died."""


class ClosedError(CrashError):
    """The player was closed in the middle of a call, which is no fault of the bot."""


class RemoteError(Exception):
    """An error in the bot's process. The message is its traceback, and `kind` its class's name."""

    kind = ""


class RemotePlayer:
    """A `Player` that passes each call to a `LocalPlayer` in a child process.

    If that process dies, the next call starts another.
    """

    agent: Agent | None = None
    bot: Bot | None = None

    def __init__(self, config: PlayerConfig, server: ForkServer) -> None:
        self._config, self._server = config, server
        self._child: Child | None = None
        self._starts, self._is_busy, self._is_closed = 0, False, False
        self.usage: Counter[str] = Counter()
        self.traits = self._start()._replace(runs_user_code=True)
        self.remembers = self.traits.remembers
        self._entrant = replace(config.entrant, fingerprint=self.traits.fingerprint)

    def warm(self) -> None:
        """Do nothing, since each process warms its agent as it starts."""

    def act_each(self, decisions: Decisions) -> Iterator[Answer]:
        waiting = np.ones(len(decisions), np.bool_)
        while waiting.any():
            first = int(waiting.argmax())
            try:
                self._request("act_each", decisions[first:] if first else decisions)
                while waiting.any():
                    start, stop, answer, usage = self._receive(self._config.move_seconds)
                    waiting[rows := slice(first + start, first + stop)] = False
                    if usage:
                        self.usage += usage
                    yield rows, answer
                self._is_busy = False
            except (CrashError, MoveTimeoutError) as error:
                # The games that the bot had not come to are asked again, of a new process.
                for row in np.flatnonzero(waiting)[: 1 if self.traits.one_at_a_time else None]:
                    waiting[row] = False
                    yield slice(row, row + 1), error

    def end(self, game_id: int, seat: int, reward: float) -> None:
        self._call("end", None, game_id, seat, reward)

    def probabilities(self, decisions: Decisions, actions: Ints) -> Any:
        if not self.traits.has_probabilities:
            return None
        return self._call("probabilities", decisions, actions)

    def analyse(self, decisions: Decisions) -> Any:
        return self._call("analyse", decisions)

    def close(self) -> None:
        """Let the bot's process end as programs do, or kill it if it is in the middle of a call."""
        self._is_closed = True
        self._stop(0 if self._is_busy else _EXIT_SECONDS)

    def _call(self, method: str, decisions: Decisions | None, *arguments: Any) -> Any:
        self._request(method, decisions, *arguments)
        answer = self._receive(self._config.move_seconds)
        self._is_busy = False
        if isinstance(answer, BaseException):
            raise answer
        return answer

    def _start(self) -> Traits:
        self._starts += 1
        seed = _seed_from_globals(self._config.number, self._starts)
        self._child = self._server.start(partial(_serve, self._config, seed))
        self._connection, self._mirror, self._is_busy = self._child.connection, Mirror(), True
        name = self._config.entrant.source
        try:
            traits = self._receive(self._config.move_seconds and _LOAD_SECONDS)
        except CrashError as error:
            raise AstrozooError(f"Cannot load the agent {name!r}. {error}") from None
        except KeyboardInterrupt:
            self._stop(0)
            raise
        except MoveTimeoutError:
            raise AstrozooError(
                f"The agent {name!r} did not load within {_LOAD_SECONDS:.0f} seconds."
            ) from None
        self._is_busy = False
        if not isinstance(traits, Traits):
            self._stop(_EXIT_SECONDS)
            raise traits
        return traits

    def _request(self, method: str, decisions: Decisions | None, *arguments: Any) -> None:
        if self._child is None and not self._is_closed:
            self._restart()
        self._is_busy = True
        message = method, None if decisions is None else self._mirror.pack(decisions), arguments
        try:
            self._connection.send_bytes(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
        except OSError:
            raise self._crash() from None

    def _restart(self) -> None:
        try:
            found = self._start().fingerprint
        except AstrozooError as error:
            raise CrashError(f"It could not be started again. {error}") from None
        try:
            self._entrant.require_unchanged(found)
        except AstrozooError:
            self._stop(_EXIT_SECONDS)
            raise

    def _receive(self, seconds: float | None) -> Any:
        try:
            if seconds is None or self._connection.poll(seconds + _GRACE_SECONDS):
                return self._connection.recv()
        except (EOFError, OSError):
            raise self._crash() from None
        self._stop(0)
        raise MoveTimeoutError(seconds)

    def _crash(self) -> CrashError:
        if (status := self._stop(_GRACE_SECONDS)) is None:
            return ClosedError("Its process was stopped.")
        if status >= 0:
            return CrashError(f"Its process exited with status {status}.")
        return CrashError(
            f"Its process was killed by signal {-status} ({signal.strsignal(-status)})."
        )

    def _stop(self, patience: float) -> int | None:
        """Stop the process and return its status, or None if there is no process."""
        child, self._child = self._child, None
        return None if child is None else self._server.stop(child, patience)


def _seed_from_globals(*keys: int) -> int:
    """Hash Python's and NumPy's global generators, so that seeding them seeds the bots' too."""
    states = pickle.dumps((random.getstate(), np.random.get_state(), keys))
    return int.from_bytes(hashlib.sha256(states).digest()[:4], "little")


def _serve(config: PlayerConfig, seed: int, connection: Connection) -> None:
    """In the bot's process: make the bot, and answer requests until the other end hangs up."""
    random.seed(seed)
    np.random.seed(seed)
    # No other bot is here, so this one's folder stays importable, also from its own threads.
    sys.path.append(str(Path.cwd()))
    try:
        BotFolder.switch_to(folder_of(config.entrant.source.strip()))
        player, mirror = LocalPlayer(config, call_with_alarm), Mirror()
        player.warm()
    except AstrozooError as error:
        if error.__cause__:
            error.add_note("".join(traceback.format_exception(error.__cause__)))
        connection.send(error)
        return
    connection.send(player.traits)
    while True:
        method, packed, arguments = connection.recv()
        if packed:
            arguments = mirror.unpack(packed), *arguments
        if method != "act_each":
            connection.send(_sendable(attempt(getattr(player, method), *arguments)))
            continue
        for rows, answer in player.act_each(*arguments):
            message = rows.start, rows.stop, _sendable(answer), player.usage or None
            connection.send_bytes(pickle.dumps(message))
            player.usage.clear()


def _sendable(answer: Any) -> Any:
    """Put an error in a form that pickles. A bot's own classes may not, and no traceback does."""
    if not isinstance(answer, BaseException) or isinstance(answer, MoveTimeoutError):
        return answer
    if isinstance(answer, IllegalActionError):
        return IllegalActionError(str(answer))
    error = RemoteError("".join(traceback.format_exception(answer)))
    error.kind = type(answer).__name__
    return error
