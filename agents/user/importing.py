"""Imports users' bots as their files now stand, and keeps one bot's folder apart from another's."""

import contextlib
import hashlib
import importlib
import importlib.util
import os
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar, NamedTuple

from ...envs.utils.errors import AstrozooError
from ...envs.utils.text import suggestion
from ..sources import (
    LIBRARIES,
    NEVER_USERS,
    SETTINGS,
    Digests,
    digests_of,
    files_opened,
    modules_of,
    outdated,
    weights_named,
)
from .calls import resolved


class _Import(NamedTuple):
    """A module that a bot uses. A reload gives it another `spec`."""

    spec: object
    digests: Digests
    by_program: bool


_folders: dict[Path, "BotFolder"] = {}
_imports: dict[str, _Import] = {}
# By the name of a bot's module, its files as they were when it was loaded.
_files: defaultdict[str, Digests] = defaultdict(dict)


def is_import_path(name: str) -> bool:
    """Whether a name has the form "module:attribute" or "file.py:attribute"."""
    _, colon, attribute = name.rpartition(":")
    return bool(colon) and attribute.replace(".", "_").isidentifier()


def is_imported(name: str) -> bool:
    """Whether "module:attribute" uses a module that is already imported, and so may be set up."""
    where = name.rpartition(":")[0]
    if where.endswith(".py"):
        return False
    return where in sys.modules or not sys.modules.keys().isdisjoint(modules_of(where, None))


def files_of(name: str) -> Digests:
    """The files from which the bot with this import path was last made."""
    files = _files[_module_name(name.rpartition(":")[0])]
    return {path: digest for path, digest in files.items() if path.suffix.lower() not in SETTINGS}


@contextlib.contextmanager
def loading(name: str) -> Iterator[None]:
    """The context in which a bot is made. Modules whose files have changed are imported afresh."""
    where = name.rpartition(":")[0]
    key, modules = _module_name(where), _modules(where)
    for file in modules.values():
        _drop_old_bytecode(file)
    if where.endswith(".py"):
        _folder(_path(where)).refresh()
    else:
        _forget_edited(modules)
    programs = modules.keys() & sys.modules.keys()
    if key not in sys.modules:
        _files.pop(key, None)
    with files_opened() as opened:
        yield
    modules = _modules(where)  # a bot may add to the path
    named = [path for file in modules.values() for path in weights_named(file)]
    _files[key] = digests_of([*modules.values(), *opened, *named]) | _files[key]
    if folder := folder_of(name):
        folder.bots.add(key)
        return
    for each in modules.keys() & sys.modules.keys():
        if not _is_noted(each):
            files = digests_of([modules[each]]) if each in programs else _files[key]
            _imports[each] = _Import(sys.modules[each].__spec__, files, each in programs)


def _forget_edited(modules: dict[str, Path]) -> None:
    """Drop a bot's modules if any has changed. One that the program imported is its to reload."""
    noted = {name: _imports[name] for name in modules if _is_noted(name)}
    edited = [
        name
        for name, (_, files, by_program) in noted.items()
        if files != digests_of(files) or not (by_program or modules[name] in files)
    ]
    programs = [name for name in modules if name not in noted or noted[name].by_program]
    stale = [name for name in programs if name in edited or any(outdated(sys.modules.get(name)))]
    if stale:
        calls = ", then ".join(f"importlib.reload({name})" for name in reversed(stale))
        raise AstrozooError(
            f"{modules[stale[0]]}, or a module that it uses, has changed since this program "
            f"imported it, so its old code would play. Call {calls}, or start Python again."
        )
    for name in noted if edited else ():
        if not noted[name].by_program:
            del sys.modules[name]


def _is_noted(name: str) -> bool:
    spec = getattr(sys.modules.get(name), "__spec__", False)
    return name in _imports and _imports[name].spec is spec


def _drop_old_bytecode(file: Path) -> None:
    """Delete a file's stale bytecode. Python misses an edit of the same second and size."""
    with contextlib.suppress(OSError):
        cached = Path(importlib.util.cache_from_source(file))
        if cached.stat().st_mtime_ns <= file.stat().st_mtime_ns:
            cached.unlink()


def _modules(where: str) -> dict[str, Path]:
    if not where.endswith(".py"):
        return modules_of(where, None)
    return modules_of(_module_name(where), _path(where), _folder(_path(where)).paths)


def _path(file: str) -> Path:
    return Path(os.path.realpath(os.path.expanduser(file)))  # noqa: PTH111 - Path's own forms raise


def _module_name(where: str) -> str:
    """The name of a bot's module. A file's comes from its path, so two bot.py stay apart."""
    if not where.endswith(".py"):
        return where
    return f"astrozoo_bot_{hashlib.sha256(bytes(_path(where))).hexdigest()[:12]}"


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
    return _folder(_path(where)) if where.endswith(".py") else None


class BotFolder:
    """The modules that bots import from their folder, or from paths that they add.

    They are in `sys.modules` only while the folder is active, so that two bots, and the program
    itself, can each have their own `policy`. Installed packages are shared, and are found first.
    """

    _active: ClassVar["BotFolder | None"] = None

    def __init__(self, path: Path) -> None:
        self.paths = [str(path)]
        self.bots: set[str] = set()  # the modules of the files that were named as bots
        self._modules: dict[str, ModuleType] = {}
        self._names: set[str] = set()
        self.scan()

    def refresh(self) -> None:
        """Forget this folder if one of its files has changed. Bots that are in use keep it."""
        if any(_files[bot] != digests_of(_files[bot]) for bot in self.bots):
            for bot in self.bots:
                sys.modules.pop(bot, None)
            del _folders[next(path for path in _folders if _folders[path] is self)]

    def scan(self) -> None:
        """Note the names in the folder, which hide the program's own modules of those names."""
        with contextlib.suppress(OSError):
            entries = Path(self.paths[0]).iterdir()
            self._names |= {each.name.removesuffix(".py") for each in entries} - NEVER_USERS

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
        sys.path[:0] = [each for each in sys.path if each in LIBRARIES] + self.paths
        self._inner_path = sys.path[:]

    def _leave(self) -> None:
        if sys.path != self._inner_path:
            self.paths[:0] = [str(each) for each in sys.path if each not in self._inner_path]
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
        roots = {os.path.realpath(each) for each in self.paths if each not in LIBRARIES}
        return not name.startswith("astrozoo") and _root_of(name, os.path.realpath) in roots

    def _is_foreign(self, name: str) -> bool:
        root = _root_of(name, str)
        return root not in LIBRARIES and root != self.paths[0]


class InFolder:
    """A bot from a file. Its calls run with its folder active, so that it may import late."""

    def __init__(self, wrapped: Any, name: str, folder: BotFolder | None) -> None:
        self.__wrapped__, self._name, self._folder = wrapped, name, folder
        self.files = dict(files_of(name))

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        with activated(self._folder):
            return resolved(self.__wrapped__(*arguments, **keywords))

    def __getattr__(self, name: str) -> Any:
        member = getattr(self.__wrapped__, name)
        if name not in ("act", "end", "probabilities") or not callable(member):
            return member
        method = vars(self)[name] = InFolder(member, self._name, self._folder)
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

    with loading(name):
        import_attribute(name)
    with activated(folder := folder_of(name)):
        return InFolder(cloudpickle.loads(data), name, folder)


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
    """Import a module. The current folder is searched last, so that it hides no package."""
    sys.path.append(folder := str(Path.cwd()))
    importlib.invalidate_caches()
    try:
        return importlib.import_module(module)
    finally:
        del sys.path[max(place for place, each in enumerate(sys.path) if each == folder)]


def _from_file(file: str) -> ModuleType:
    path, name = _path(file).resolve(strict=True), _module_name(file)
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
