"""Paths as people type them, and files that are never left half written."""

import contextlib
import os
import secrets
import time
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from .errors import AstrozooError, FileInUseError, WriteError
from .text import one_line
from .validation import flag

DRAFTS = ".*.part"  # what a kill can leave behind
LOCK = ".lock"
# The seconds between tries at a file that a reader or a virus scanner may hold for a moment.
_PAUSES = (0.02, 0.1, 0.4)


def as_path(given: Any, name: str) -> Path:
    """Check that an argument is a path, and expand `~` in it."""
    if not isinstance(given, str | os.PathLike) or not os.fspath(given) or "\0" in str(given):
        raise AstrozooError(f"{name} must be a path, not {given!r}.")
    return Path(os.path.expanduser(given))  # noqa: PTH111 - Path's own form raises on "~nobody"


def make_folder(given: Any, name: str) -> Path:
    """Make a folder to write to, so that a bad path is refused before any work is done."""
    folder = as_path(given, name).absolute()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        reason = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise AstrozooError(f"{name} cannot use the folder {folder}: {reason}.") from None
    if not os.access(folder, os.W_OK):
        raise AstrozooError(f"{name} cannot use the folder {folder}: it is read-only.")
    return folder


def require_new(paths: Iterable[Path], overwrite: Any) -> None:
    """Refuse to go on if a file would be replaced, unless the caller's `overwrite` is True."""
    for path in () if flag(overwrite, "overwrite") else paths:
        if os.path.lexists(path):
            raise AstrozooError(
                f"{path} already exists. Choose another place, or replace it with "
                "overwrite=True or --overwrite."
            )


def new_file(given: Any, overwrite: Any, name: str = "path") -> Path:
    """Check the path of a file to write, as `require_new` does, and make its folder."""
    if (path := as_path(given, name)).is_dir():
        raise AstrozooError(f"Cannot write {path}: it is a folder.")
    require_new([path], overwrite)
    make_folder(path.parent, name)
    return path


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other runs out of a folder. The system frees the lock if this process is killed."""
    import filelock

    try:
        lock = filelock.FileLock(folder / LOCK).acquire(blocking=False)
    except filelock.Timeout:
        raise AstrozooError(f"Another run is writing to {folder}.") from None
    with lock:
        yield


@contextlib.contextmanager
def naming(path: Path) -> Iterator[None]:
    """Name the file in any error from writing it, since a full disk's error does not."""
    try:
        yield
    except WriteError:
        raise
    except OSError as error:
        failure = WriteError(f"Cannot write {path}: {error.strerror or error}.")
        failure.errno = error.errno
        raise failure from None


@contextlib.contextmanager
def reading(path: Path) -> Iterator[None]:
    """Name the file in any error from reading it, or from finding it not as it should be."""
    try:
        yield
    except AstrozooError:
        raise
    except (OSError, EOFError, ValueError, LookupError, TypeError, RecursionError) as error:
        reason = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        reason = getattr(error, "strerror", None) or reason
        raise AstrozooError(f"Cannot open {path}: {one_line(reason).rstrip('.')}.") from None


def rename(source: Path, target: Path, shown: Path) -> None:
    """Rename a file, replacing `target`. If that is denied, the error names `shown`."""
    for pause in (*_PAUSES, 0):
        with contextlib.suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    raise FileInUseError(f"Cannot replace {shown}: it is open in a program, or is read-only.")


@contextlib.contextmanager
def unless_in_use(advice: str) -> Iterator[None]:
    """Only warn, with `advice`, if a file cannot be replaced since a program holds it open."""
    try:
        yield
    except FileInUseError as error:
        warnings.warn(f"{error} {advice}", stacklevel=3)


@contextlib.contextmanager
def writing_whole(path: Path) -> Iterator[Path]:
    """Yield a draft to write to, which replaces the file in one step if all goes well."""
    draft = path.parent / DRAFTS.replace("*", secrets.token_hex(8))
    try:
        with naming(path):
            yield draft
            rename(draft, path, path)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes, durable: bool = False) -> None:
    """Replace a file, or leave it as it was. A `durable` one also survives a power cut."""
    with writing_whole(path) as draft, draft.open("wb") as file:
        file.write(data)
        if durable:
            file.flush()
            os.fsync(file.fileno())
