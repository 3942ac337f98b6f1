"""Imports users' bots, and keeps the modules of one bot's folder apart from another's."""

import contextlib
import hashlib
import importlib
import importlib.util
import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar

from ..envs.utils.errors import AstrozooError
from ..envs.utils.text import suggestion
from .calls import resolved

_NEVER_HIDDEN = sys.stdlib_module_names | {"__main__", "astrozoo"}
_LIBRARIES = {
    *map(sysconfig.get_path, ("stdlib", "platstdlib", "purelib", "platlib")),
    *site.getsitepackages(),
    site.getusersitepackages(),
}
_folders: dict[Path, "BotFolder"] = {}
_imported_for_bots: set[str] = set()


def is_import_path(name: str) -> bool:
    """Whether a name has the form "module:attribute" or "file.py:attribute"."""
    _, colon, attribute = name.rpartition(":")
    return bool(colon) and attribute.replace(".", "_").isidentifier()


def imported_by_caller(name: str) -> bool:
    """Whether the module of an import path is one that the program has imported for itself."""
    module = name.rpartition(":")[0]
    return module in sys.modules and module not in _imported_for_bots


def import_attribute(name: str) -> Any:
    """The object that an import path points to. A module may lie in the current folder."""
    where, _, attribute = name.rpartition(":")
    try:
        found: Any = _from_file(where) if where.endswith(".py") else _from_module(where)
    except (Exception, SystemExit) as error:
        reason = f"{type(error).__name__}: {error}"
        raise AstrozooError(f"Cannot import {where!r} for the agent {name!r}. {reason}") from error
    for part in attribute.split("."):
        if not hasattr(found, part):
            public = [each for each in dir(found) if not each.startswith("_")]
            raise AstrozooError(f"{where} has no {attribute!r}. {suggestion(part, public)}")
        found = getattr(found, part)
    return found


def folder_of(name: str) -> "BotFolder | None":
    """The folder of "file.py:attribute", or None for "module:attribute"."""
    where = name.rpartition(":")[0]
    return _folder(Path(where).expanduser().resolve()) if where.endswith(".py") else None


class BotFolder:
    """The modules that bots import from their folder, or from paths that they add.

    They are in `sys.modules` only while the folder is active, so that two bots, and the program
    itself, can each have their own `policy`. Installed packages are shared, and are found first.
    """

    _active: ClassVar["BotFolder | None"] = None

    def __init__(self, path: Path) -> None:
        self._paths = [str(path)]
        self._modules: dict[str, ModuleType] = {}
        self._names: set[str] = set()
        self.scan()

    def scan(self) -> None:
        """Note the names in the folder, which hide the program's own modules of those names."""
        with contextlib.suppress(OSError):
            entries = Path(self._paths[0]).iterdir()
            self._names |= {each.name.removesuffix(".py") for each in entries} - _NEVER_HIDDEN

    @contextlib.contextmanager
    def active(self) -> Iterator[None]:
        """Let imports find this folder's modules, and no other bot's."""
        outer = BotFolder.switch_to(self)
        try:
            yield
        finally:
            BotFolder.switch_to(outer)

    @staticmethod
    def switch_to(folder: "BotFolder | None") -> "BotFolder | None":
        """Make a folder the active one, or none, and return the one that was."""
        before = BotFolder._active
        if folder is not before:
            if before:
                before._leave()
            BotFolder._active = folder
            if folder:
                folder._enter()
        return before

    def _enter(self) -> None:
        clashes = {name for name in self._names & sys.modules.keys() if self._is_foreign(name)}
        self._hidden = {name: sys.modules.pop(name) for name in _families(clashes)}
        self._hidden |= {name: sys.modules[name] for name in self._modules if name in sys.modules}
        sys.modules.update(self._modules)
        self._outer_path, self._count = sys.path[:], len(sys.modules)
        sys.path[:0] = [each for each in sys.path if each in _LIBRARIES] + self._paths
        self._inner_path = sys.path[:]

    def _leave(self) -> None:
        if sys.path != self._inner_path:
            self._paths[:0] = [str(each) for each in sys.path if each not in self._inner_path]
        if len(sys.modules) != self._count:
            new = [*self._modules, *list(sys.modules)[self._count :]]
            own = {name for name in new if "." not in name and self._holds(name)}
            self._modules = {name: sys.modules[name] for name in _families(own)}
        for name in self._modules:
            sys.modules.pop(name, None)
        sys.modules.update(self._hidden)
        sys.path[:] = self._outer_path

    def _holds(self, name: str) -> bool:
        """Whether a top-level module was found on one of this folder's paths."""
        roots = {os.path.realpath(each) for each in self._paths if each not in _LIBRARIES}
        return not name.startswith("astrozoo") and _root_of(name, os.path.realpath) in roots

    def _is_foreign(self, name: str) -> bool:
        root = _root_of(name, str)
        return root not in _LIBRARIES and root != self._paths[0]


class InFolder:
    """A bot from a file. Its calls run with its folder active, so that it may import late."""

    def __init__(self, wrapped: Any, name: str) -> None:
        self.__wrapped__, self._name, self._folder = wrapped, name, folder_of(name)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        with activated(self._folder):
            return resolved(self.__wrapped__(*arguments, **keywords))

    def __getattr__(self, name: str) -> Any:
        member = getattr(self.__wrapped__, name)
        if name not in ("act", "end") or not callable(member):
            return member
        method = vars(self)[name] = InFolder(member, self._name)
        return method

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle

        with activated(self._folder):
            return _load_in_folder, (self._name, cloudpickle.dumps(self.__wrapped__))


def activated(folder: BotFolder | None) -> contextlib.AbstractContextManager[None]:
    """The context in which a bot's code runs."""
    return folder.active() if folder else contextlib.nullcontext()


def _load_in_folder(name: str, data: bytes) -> InFolder:
    import cloudpickle

    import_attribute(name)
    with activated(folder_of(name)):
        return InFolder(cloudpickle.loads(data), name)


def _folder(file: Path) -> BotFolder:
    if file.parent not in _folders:
        _folders[file.parent] = BotFolder(file.parent)
    return _folders[file.parent]


def _root_of(name: str, normalized: Any) -> str | None:
    """The entry of `sys.path` in which a top-level module or package lies."""
    members = getattr(sys.modules.get(name), "__dict__", {})
    place = next(iter(members.get("__path__") or ()), None) or members.get("__file__")
    return normalized(os.path.dirname(place)) if place else None  # noqa: PTH120 - on every call


def _families(names: set[str]) -> list[str]:
    """These top-level modules, and all that are loaded below them."""
    packages = any("__path__" in getattr(sys.modules[name], "__dict__", ()) for name in names)
    return [n for n in list(sys.modules) if n.partition(".")[0] in names] if packages else [*names]


def _from_module(module: str) -> ModuleType:
    """The current folder is searched last, so that its files cannot hide an installed package."""
    if module not in sys.modules:
        _imported_for_bots.add(module)
    sys.path.append(folder := str(Path.cwd()))
    importlib.invalidate_caches()
    try:
        return importlib.import_module(module)
    finally:
        del sys.path[max(place for place, each in enumerate(sys.path) if each == folder)]


def _from_file(file: str) -> ModuleType:
    path = Path(file).expanduser().resolve(strict=True)
    # Named after its path, so that two files called bot.py stay apart.
    name = f"astrozoo_bot_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        if spec is None or spec.loader is None:
            raise ImportError("it is not a Python file")
        sys.modules[name] = importlib.util.module_from_spec(spec)
        importlib.invalidate_caches()
        (folder := _folder(path)).scan()
        try:
            with folder.active():
                spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
