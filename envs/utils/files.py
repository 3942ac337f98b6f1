"""Paths as people type them, and files that are never left half written."""

import contextlib
import os
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .errors import AstrozooError

DRAFTS = ".*.part"  # what a kill can leave behind


def as_path(given: Any, name: str) -> Path:
    """A path, with `~` expanded."""
    if not isinstance(given, str | os.PathLike) or not os.fspath(given) or "\0" in str(given):
        raise AstrozooError(f"{name} must be a path, not {given!r}.")
    return Path(os.path.expanduser(given))  # noqa: PTH111 - Path's own form raises on "~nobody"


def make_folder(given: Any, name: str) -> Path:
    """A folder to write to, made now so that a bad path is refused before any work is done."""
    folder = as_path(given, name).absolute()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        reason = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise AstrozooError(f"{name} cannot use the folder {folder}: {reason}.") from None
    if not os.access(folder, os.W_OK):
        raise AstrozooError(f"{name} cannot use the folder {folder}: it is read-only.")
    return folder


@contextlib.contextmanager
def writing_whole(path: Path) -> Iterator[Path]:
    """A draft to write to, which replaces the file in one step if all goes well."""
    draft = path.parent / DRAFTS.replace("*", secrets.token_hex(8))
    try:
        yield draft
        draft.replace(path)
    except OSError as error:
        raise AstrozooError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes, durable: bool = False) -> None:
    """Replace a file, or leave it as it was. A `durable` one also survives a power cut."""
    with writing_whole(path) as draft, draft.open("wb") as file:
        file.write(data)
        if durable:
            file.flush()
            os.fsync(file.fileno())
