"""The files that a user's code is made of: the modules that it imports and the weights it reads."""

import ast
import contextlib
import functools
import hashlib
import importlib.util
import inspect
import os
import site
import sys
import sysconfig
from abc import ABCMeta
from collections.abc import Iterable, Iterator, Sequence
from contextvars import ContextVar
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

Digests = dict[Path, bytes]
# The folders of installed packages, and the top-level modules that are never a user's.
LIBRARIES = {
    *map(sysconfig.get_path, ("stdlib", "platstdlib", "purelib", "platlib")),
    *site.getsitepackages(),
    site.getusersitepackages(),
    *(each for each in sys.path if Path(each).name == "site-packages"),  # as a .pth file adds
}
NEVER_USERS = sys.stdlib_module_names | {"__main__", "astrozoo"}
# A bot is loaded again when its settings change. Only weights join its fingerprint, since a bot may
# well keep a log or a cache of its own in a text file.
SETTINGS = (".cfg", ".ini", ".json", ".toml", ".yaml", ".yml")
_WEIGHTS = (".ckpt", ".h5", ".npy", ".npz", ".onnx", ".pkl", ".pt", ".pth", ".safetensors", ".zip")
_opened: ContextVar[set[Path] | None] = ContextVar("opened", default=None)


def digests_of(files: Iterable[Path]) -> Digests:
    """A hash of each file's content. One that cannot be read is left out."""
    digests = {}
    for path in files:
        with contextlib.suppress(OSError), path.open("rb") as file:
            digests[path] = hashlib.file_digest(file, "sha256").digest()
    return digests


def modules_of(name: str, file: Path | None, folders: Sequence[str] = ()) -> dict[str, Path]:
    """Find a module and the user's modules that its import statements reach. None is run.

    Args:
        name: The module's name.
        file: Its file, or None to look for that as for the others.
        folders: Where to look before `sys.path` and the current folder.
    """
    roots = [str(each) for each in (*folders, *sys.path, ".") if not _is_installed(Path(each))]
    found = {name: file} if file else {}
    waiting = [*_imports(name, file)] if file else [name]
    package = name.partition(".")[0]
    own = [*roots, *_root_of(package)]
    while waiting:
        each = waiting.pop()
        top, parent = each.partition(".")[0], each.rpartition(".")[0]
        if each and each not in found and top not in NEVER_USERS:
            waiting.append(parent)
            if path := _file_of(each, own if top == package else roots):
                found[each] = path
                waiting += _imports(each, path)
    return found


def _root_of(package: str) -> list[str]:
    """The folder in which an installed package or module lies, if there is one."""
    with contextlib.suppress(ImportError, ValueError):
        if (spec := importlib.util.find_spec(package)) and spec.origin:
            return [str(Path(spec.origin).parents[bool(spec.submodule_search_locations)])]
    return []


def _file_of(name: str, roots: list[str]) -> Path | None:
    stem = name.replace(".", "/")
    paths = (Path(root, stem + end) for root in roots for end in ("/__init__.py", ".py"))
    return next((path.resolve() for path in paths if os.path.isfile(path)), None)  # noqa: PTH113 - Path's own form raises on a long name


def _imports(name: str, file: Path) -> Iterator[str]:
    """The names that a file's import statements may stand for, wherever they are in it."""
    package = name if file.name == "__init__.py" else name.rpartition(".")[0]
    with contextlib.suppress(ImportError, OSError, SyntaxError, ValueError):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (each.name for each in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{base}.{each.name}" for each in node.names)


def weights_named(file: Path) -> Iterator[Path]:
    """The weights that a module's strings name. A library written in C opens them unheard."""
    with contextlib.suppress(OSError, SyntaxError, ValueError):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Constant) and str(node.value).lower().endswith(_WEIGHTS):
                yield from (folder / str(node.value) for folder in (Path.cwd(), file.parent))


def outdated(code: Any) -> Iterator[FunctionType]:
    """The functions of a live module, class or function that their files no longer hold."""
    members = vars(code).values() if inspect.ismodule(code) else [code]
    for member in members:
        for each in vars(member).values() if type(member) in (type, ABCMeta) else [member]:
            if type(each) is FunctionType and _is_users(each.__globals__):
                with contextlib.suppress(OSError, SyntaxError, ValueError):
                    if each.__code__ not in _codes(Path(each.__code__.co_filename).read_bytes()):
                        yield each


def _is_users(members: dict[str, Any]) -> bool:
    """Whether these are the globals of a user's module that Python compiled as it is written."""
    is_plain = type(members.get("__loader__")) is SourceFileLoader
    top = members.get("__name__", "").partition(".")[0]
    return is_plain and top not in NEVER_USERS and not _is_installed(Path(members["__file__"]))


@functools.lru_cache(16)
def _codes(source: bytes) -> list[CodeType]:
    codes = [compile(source, "", "exec", dont_inherit=True)]
    for code in codes:
        codes += filter(inspect.iscode, code.co_consts)
    return codes


def source_of(code: Any) -> Iterator[bytes]:
    """What can be read of a live function, class or object. Installed packages give nothing.

    That is its definition, its module's file and those that this imports. A script's own file is
    left out, since it also holds the call of the match.
    """
    if isinstance(code, functools.partial):
        plain = str | int | float | None
        given = [*enumerate(code.args), *sorted(code.keywords.items())]
        yield repr([(key, value) for key, value in given if isinstance(value, plain)]).encode()
        yield from source_of(code.func)
        return
    if not (inspect.isroutine(code) or inspect.isclass(code) or inspect.ismodule(code)):
        code = type(code)
    name = code.__name__ if inspect.ismodule(code) else getattr(code, "__module__", None) or ""
    file = getattr(code if inspect.ismodule(code) else sys.modules.get(name), "__file__", None)
    if name.startswith("astrozoo.") or (file and _is_installed(Path(file))):
        return
    with contextlib.suppress(OSError, TypeError):
        yield inspect.getsource(code).encode()
    yield from (b"outdated" for _ in outdated(code))  # so that no new process resumes its games
    modules = modules_of(name, Path(file)) if file else {}
    modules.pop("__main__", None)
    yield from sorted(digests_of(modules.values()).values())


def _is_installed(path: Path) -> bool:
    return any(map(path.is_relative_to, LIBRARIES))


@contextlib.contextmanager
def files_opened() -> Iterator[set[Path]]:
    """Collect the weights and settings, known by their suffixes, that are read meanwhile."""
    _listen()
    token = _opened.set(opened := set[Path]())
    try:
        yield opened
    finally:
        _opened.reset(token)


def note_opened(path: str | os.PathLike[str]) -> None:
    """Tell `files_opened` of a file. Those that Python's own `open` reads are told by a hook."""
    if (opened := _opened.get()) is not None:
        file = Path(os.fsdecode(path)).absolute()
        if file.suffix.lower() in _WEIGHTS + SETTINGS and not _is_installed(file):
            opened.add(file)


@functools.cache
def _listen() -> None:
    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            path, _, flags = arguments
            if not flags & (os.O_WRONLY | os.O_RDWR):
                note_opened(path)

    sys.addaudithook(hook)
