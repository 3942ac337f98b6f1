"""Calls into users' code: awaiting what is async, and giving up on what takes too long."""

import asyncio
import contextlib
import contextvars
import ctypes
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, wait
from types import FrameType
from typing import Any

# A thread notices an interrupt only between waits, so it waits in slices of this length.
_SLICE_SECONDS = 0.02
# How long an event loop has to answer, and an interrupted thread to end, before it is left behind.
_LOOP_PATIENCE, _THREAD_PATIENCE = 0.1, 0.25
_FRAMES_SHOWN = 3


class MoveTimeoutError(Exception):
    """A call that took longer than `move_seconds`. The message says where it was, if known."""

    def __init__(self, seconds: float, where: str = "") -> None:
        super().__init__(seconds, where)

    def __str__(self) -> str:
        seconds, where = self.args
        message = f"It took longer than move_seconds={seconds:g}."
        return f"{message} It was stopped at:\n{where}" if where else message


class _Interrupt(BaseException):
    """Raised inside a call that is out of time. A bot's `except Exception` lets it through."""


def resolved(result: Any) -> Any:
    """A call's result, awaited if the function was async."""
    return _EVENT_LOOP.run(result) if hasattr(result, "__await__") else result


class ThreadCall:
    """A call in a thread of its own, which never keeps the program from ending."""

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self.future: Future[Any] = Future()
        self.ended = float("inf")
        run = contextvars.copy_context().run
        self._thread = threading.Thread(
            target=run, args=(self._run, function, arguments), daemon=True
        )
        self._thread.start()

    def _run(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        with contextlib.suppress(_Interrupt):
            try:
                result = function(*arguments)
            except BaseException as error:
                self.ended = time.monotonic()
                self.future.set_exception(error)
            else:
                self.ended = time.monotonic()
                self.future.set_result(result)

    def abandon(self, patience: float = _THREAD_PATIENCE) -> str:
        """Interrupt the call as soon as it runs Python code, and return where it was."""
        if self.future.done():
            return ""
        where = _where(sys._current_frames().get(self._thread.ident or 0))
        _interrupt(self._thread)
        self._thread.join(patience)
        return where


def call_in_thread(seconds: float, function: Callable[..., Any], *arguments: Any) -> Any:
    """Return a call's result, or leave it behind and raise `MoveTimeoutError`."""
    deadline, call = time.monotonic() + seconds, ThreadCall(function, *arguments)
    try:
        wait([call.future], seconds)
        late = call.ended > deadline
    except KeyboardInterrupt:
        call.abandon()
        raise
    if late:
        raise MoveTimeoutError(seconds, call.abandon())
    return call.future.result()


def call_with_alarm(seconds: float, function: Callable[..., Any], *arguments: Any) -> Any:
    """Do as `call_in_thread` in the main thread, by a signal, which also ends a sleep or a read."""
    where, deadline = "", time.monotonic() + seconds

    def ring(_: int, frame: FrameType | None) -> None:
        nonlocal where
        where = _where(frame)
        raise _Interrupt

    signal.signal(signal.SIGALRM, ring)
    with contextlib.suppress(_Interrupt):
        try:
            signal.setitimer(signal.ITIMER_REAL, seconds)
            result = function(*arguments)
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
        if time.monotonic() <= deadline:
            return result
    raise MoveTimeoutError(seconds, where)


def _where(frame: FrameType | None) -> str:
    return "".join(traceback.format_stack(frame, _FRAMES_SHOWN)) if frame else ""


def _interrupt(thread: threading.Thread) -> None:
    ident, error = ctypes.c_ulong(thread.ident or 0), ctypes.py_object(_Interrupt)
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, error)


class _EventLoop:
    """One loop in a thread of its own, for all async bots.

    So a client or a semaphore outlives a call, and the caller may be inside a loop already, as in
    a notebook.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: tuple[asyncio.AbstractEventLoop, threading.Thread] | None = None

    def run(self, awaitable: Awaitable[Any]) -> Any:
        with self._lock:
            if self._running is None:
                loop = asyncio.new_event_loop()
                self._running = loop, threading.Thread(target=self._turn, args=[loop], daemon=True)
                self._running[1].start()
            running = self._running
        task = asyncio.run_coroutine_threadsafe(_outcome(awaitable), running[0])
        try:
            while not wait([task], _SLICE_SECONDS).done and not task.cancelled():
                pass
        except BaseException:
            task.cancel()
            self._leave_if_blocked(running)
            raise
        result, error = task.result()
        if error is not None:
            raise error
        return result

    def _turn(self, loop: asyncio.AbstractEventLoop) -> None:
        while True:
            # A task's sys.exit() also ends run_forever.
            with contextlib.suppress(BaseException):
                loop.run_forever()

    def _leave_if_blocked(
        self, running: tuple[asyncio.AbstractEventLoop, threading.Thread]
    ) -> None:
        """Abandon the loop if it is held by a coroutine that never awaits, and so never stops."""
        answered = threading.Event()
        running[0].call_soon_threadsafe(answered.set)
        if not answered.wait(_LOOP_PATIENCE) and self._running is running:
            self._running = None
            _interrupt(running[1])


async def _outcome(awaitable: Awaitable[Any]) -> tuple[Any, BaseException | None]:
    """The result or the error. A future would drop the traceback of a cancellation."""
    try:
        return await awaitable, None
    except BaseException as error:
        return None, error


_EVENT_LOOP = _EventLoop()
if hasattr(os, "register_at_fork"):
    # A forked child has none of its parent's threads.
    os.register_at_fork(after_in_child=lambda: _EventLoop.__init__(_EVENT_LOOP))
