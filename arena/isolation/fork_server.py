"""A clean process that forks a child for each bot, so that a child takes milliseconds to start.

The calling process is never forked: it may hold threads, or a GPU.
"""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import NamedTuple

CAN_FORK = hasattr(os, "fork")
# The system's libraries on macOS do not survive a fork, so there a child starts Python afresh.
_FRESH_CHILDREN = sys.platform == "darwin"
_POLL_SECONDS = 0.005


class Child(NamedTuple):
    """A running child, and this process's end of the connection to it."""

    pid: int
    connection: Connection


class ForkServer:
    """Starts and stops children. None of them outlives this process, even if that is killed.

    Args:
        prepare: Called once in the server, to load what all children need. It is pickled.
    """

    def __init__(self, prepare: Callable[[], object]) -> None:
        self._lock = threading.Lock()
        self._socket, theirs = socket.socketpair()
        with theirs:
            # A session of its own leaves Ctrl-C to this process.
            process = subprocess.Popen(
                _command("serve", theirs.fileno()),
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self._control = Connection(os.dup(self._socket.fileno()))
        self.close = weakref.finalize(self, _close, self._socket, self._control, process)
        self._control.send((prepare, sys.argv, _FRESH_CHILDREN))

    def start(self, target: Callable[[Connection], object]) -> Child:
        """Call `target`, which is pickled, in a new child with its end of the connection."""
        ours, theirs = socket.socketpair()
        with ours, theirs, self._lock:
            self._control.send(None)
            socket.send_fds(self._socket, [b"-"], [theirs.fileno()])
            child = Child(self._control.recv(), Connection(ours.detach()))
        child.connection.send(target)
        return child

    def stop(self, child: Child, patience: float) -> int:
        """Hang up, wait a while, and kill a child with all that it started. Returns its status."""
        child.connection.close()
        with self._lock:
            self._control.send((child.pid, patience))
            status: int = self._control.recv()
        return status


def _command(function: str, descriptor: int) -> list[str]:
    code = (
        "import sys; sys.path[:] = sys.argv[1:]; "
        f"from {__name__} import {function}; {function}({descriptor})"
    )
    return [sys.executable, "-u", "-c", code, *map(str, sys.path)]


def _close(end: socket.socket, control: Connection, process: "subprocess.Popen[bytes]") -> None:
    with end, control, contextlib.suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
    process.wait()


def serve(descriptor: int) -> None:
    """The server's main function. It returns only in a child, which then ends as programs do."""
    children: set[int] = set()
    try:
        with Connection(descriptor) as control, socket.socket(fileno=os.dup(descriptor)) as end:
            prepare, sys.argv, fresh = control.recv()
            prepare()
            theirs = _fork_on_request(control, end, children)
    except (EOFError, ConnectionError):
        for pid in children:
            _stop(pid, 0)
        os._exit(0)
    os.setpgid(0, 0)
    if fresh:
        os.set_inheritable(theirs, True)
        os.execv(sys.executable, _command("run_child", theirs))
    run_child(theirs)


def _fork_on_request(control: Connection, end: socket.socket, children: set[int]) -> int:
    """Start and stop children. In a new child, return its end of its connection."""
    while True:
        if request := control.recv():
            children.remove(request[0])
            control.send(_stop(*request))
            continue
        [theirs] = socket.recv_fds(end, 1, 1)[1]
        if not (pid := os.fork()):
            return theirs
        children.add(pid)
        os.close(theirs)
        control.send(pid)


def run_child(descriptor: int) -> None:
    """A child's main function."""
    connection = Connection(descriptor)
    # A death shows as a closed connection, so no process that the bot starts may hold it open.
    os.set_inheritable(descriptor, False)
    os.register_at_fork(after_in_child=connection.close)
    with contextlib.suppress(EOFError, ConnectionError):
        connection.recv()(connection)


def _stop(pid: int, patience: float) -> int:
    deadline = time.monotonic() + patience
    while not (ended := os.waitpid(pid, os.WNOHANG))[0] and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)
    if not ended[0]:
        os.kill(pid, signal.SIGKILL)
        ended = os.waitpid(pid, 0)
    return os.waitstatus_to_exitcode(ended[1])
