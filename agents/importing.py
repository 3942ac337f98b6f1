"""Finds `module:attribute` and `path/to/bot.py:attribute`."""

import contextlib
import hashlib
import importlib
import importlib.util
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from ..envs.core.errors import AstrozooError
from ..envs.core.names import suggestion


def import_attribute(name: str) -> Any:
    """The object that `name` points to. A module may lie in the current folder."""
    where, _, attribute = name.rpartition(":")
    try:
        found: Any = _from_file(where) if where.endswith(".py") else _from_module(where)
    except Exception as error:
        reason = f"{type(error).__name__}: {error}"
        raise AstrozooError(f"Cannot import {where!r} for the agent {name!r}. {reason}") from error
    for part in attribute.split("."):
        if not hasattr(found, part):
            public = [each for each in dir(found) if not each.startswith("_")]
            raise AstrozooError(f"{where} has no {attribute!r}. {suggestion(part, public)}")
        found = getattr(found, part)
    return found


def _from_module(module: str) -> ModuleType:
    with _searching(Path.cwd()):
        return importlib.import_module(module)


def _from_file(file: str) -> ModuleType:
    path = Path(file).expanduser().resolve(strict=True)
    # Named after its path, so that two files called bot.py stay apart.
    name = f"astrozoo_bot_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        if spec is None or spec.loader is None:
            raise ImportError("it is not a Python file")
        sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            with _searching(path.parent):
                spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


@contextlib.contextmanager
def _searching(folder: Path) -> Iterator[None]:
    """Search a folder last, so that a user's files cannot hide an installed package."""
    sys.path.append(str(folder))
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.path.reverse()
        sys.path.remove(str(folder))
        sys.path.reverse()
