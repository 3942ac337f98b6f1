"""Compiled kernels on disk: one checksummed file each, named by its digest."""

import contextlib
import hashlib
import os
import pickle
import sys
import tempfile
from pathlib import Path
from typing import Any

import platformdirs
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys

_BUILDS_KEPT = 12
_CHECKSUM_SIZE = 32


def cache_folder() -> Path:
    """`ASTROZOO_CACHE_DIR`, or the user's cache folder."""
    chosen = os.environ.get("ASTROZOO_CACHE_DIR")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("astrozoo")


class KernelCache(NullCache):  # type: ignore[misc]
    """Stands in for a dispatcher's cache. A missing or damaged file means compiling again."""

    def __init__(self, name: str, digest: str, notice: str) -> None:
        self._name = name
        self._path = cache_folder() / f"{name}-{digest}.kernel"
        self._notice = notice

    def load_overload(self, signature: Any, target: Any) -> Any:
        with contextlib.suppress(OSError):
            content = self._path.read_bytes()
            checksum, payload = content[:_CHECKSUM_SIZE], content[_CHECKSUM_SIZE:]
            if checksum == self._checksum(payload):
                # `target.refresh()` would import all that compiling needs, SciPy included.
                rtsys.initialize(target)
                return CompileResult._rebuild(target, *pickle.loads(payload))
        _tell(f"compiling {self._notice} (done once, then cached in {self._path.parent})")
        return None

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
        """Replace the file in one step, so that processes may compile side by side."""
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


def _tell(message: str) -> None:
    if sys.stderr is not None:
        print(f"astrozoo: {message}", file=sys.stderr, flush=True)
