"""Compiled kernels on disk: one checksummed file each, named by its digest."""

import contextlib
import functools
import hashlib
import os
import pickle
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import platformdirs
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys

_BUILDS_KEPT = 12
_CHECKSUM_SIZE = 32
# What this process has said that it is compiling: a game, or the first kernel that serves all.
_announced: set[str] = set()


def cache_folder() -> Path:
    """`ASTROZOO_CACHE_DIR`, or the user's cache folder."""
    chosen = os.environ.get("ASTROZOO_CACHE_DIR")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("astrozoo")


class KernelCache(NullCache):  # type: ignore[misc]
    """Stands in for a dispatcher's cache. A missing or damaged file means compiling again."""

    def __init__(self, name: str, digest: str, notice: str, game: str | None) -> None:
        self._name, self._notice, self._game = name, notice, game
        self._path = cache_folder() / f"{name}-{digest}.kernel"
        self._payload: bytes | None = None

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        """Read the file, or else keep other processes waiting for it while this one compiles."""
        with contextlib.ExitStack() as stack:
            if not self._read():
                import filelock

                self._announce()
                lock = self._path.with_suffix(".lock")
                with contextlib.suppress(OSError):  # `save_overload` tells of such a folder
                    lock.parent.mkdir(parents=True, exist_ok=True)
                    stack.enter_context(filelock.FileLock(lock))
                    stack.callback(_remove, lock)
                self._read()
            yield

    def _read(self) -> bool:
        with contextlib.suppress(OSError):
            content = self._path.read_bytes()
            checksum, payload = content[:_CHECKSUM_SIZE], content[_CHECKSUM_SIZE:]
            if checksum == self._checksum(payload):
                self._payload = payload
        return self._payload is not None

    def _announce(self) -> None:
        if self._game not in _announced if self._game else not _announced:
            _announced.add(subject := self._game or self._notice)
            _tell(f"compiling {subject} (done once, then cached in {self._path.parent})")

    def load_overload(self, signature: Any, target: Any) -> Any:
        if (payload := self._payload) is None:
            return None
        self._payload = None
        # `target.refresh()` would import all that compiling needs, SciPy included.
        rtsys.initialize(target)
        return CompileResult._rebuild(target, *pickle.loads(payload))

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:
            _tell(f"cannot cache {self._notice}: it reads a table that is over 1 MB or has gaps")
            return
        payload = serialize.dumps(result._reduce())
        try:
            self._write(self._checksum(payload) + payload)
        except OSError as error:
            _tell(
                f"cannot write to {self._path.parent} ({error.strerror}), so the next start will "
                "compile again; set ASTROZOO_CACHE_DIR to a writable folder"
            )

    def _checksum(self, payload: bytes) -> bytes:
        return hashlib.sha256(self._path.name.encode() + payload).digest()

    def _write(self, content: bytes) -> None:
        """Replace the file in one step, so that no process reads half of it."""
        folder = self._path.parent
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as private:
            draft = Path(private, "draft")
            draft.write_bytes(content)
            draft.replace(self._path)
        with contextlib.suppress(OSError):
            builds = sorted(folder.glob(f"{self._name}-*.kernel"), key=os.path.getmtime)
            for outdated in builds[:-_BUILDS_KEPT]:
                outdated.unlink()


def _remove(lock: Path) -> None:
    with contextlib.suppress(OSError):  # Windows removes it when it is released
        lock.unlink()


@functools.cache
def _tell(message: str) -> None:
    if sys.stderr is not None:
        print(f"astrozoo: {message}", file=sys.stderr, flush=True)
