"""Every public name is in the reference, with its arguments."""

import inspect
import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest
from release import interface

from astrozoo.envs.core.compiler import rules

reference = SimpleNamespace(**runpy.run_path(Path(__file__).parents[1] / "docs" / "reference.py"))
LINES = [line for _, *lines in reference.PAGES.values() for line in lines]


def undescribed(entry, names, owner_doc=""):
    """The names that are in no section of the docstring, nor in backticks there or in its class."""
    listed = " ".join(each.arg_name for each in entry.parsed.params)
    described = re.findall(r"\w+", listed) + re.findall(r"`(\w+)`", entry.doc + owner_doc)
    return [name for name in names if name not in (*described, "self", "cls")]


def is_compiled(function):
    """An edit to these docstrings would compile every game again, so their signatures must do."""
    source = inspect.getsource(function)
    is_of_the_compiler = Path(inspect.getfile(function)).parent == Path(rules.__file__).parent
    return is_of_the_compiler or source.startswith(("@rule", "@compiled_as"))


def gaps(entry, owner=None):
    name = f"{owner.__name__}.{entry.name}" if owner else entry.name
    if not entry.doc:
        yield f"{name} has no docstring"
    if inspect.isclass(kind := entry.thing):
        names = reference.fields(kind)
        is_ours = getattr(kind.__init__, "__module__", "").startswith("astrozoo")
        if is_ours and not names and "Made by" not in entry.doc:
            made_in = next(base for base in kind.__mro__ if "__init__" in vars(base))
            if made_in is kind:
                names = inspect.signature(kind.__init__).parameters
        yield from (f"{name}: {each}" for each in undescribed(entry, names))
        for member in reference.members(kind):
            yield from gaps(member, kind)
    elif entry.function and not is_compiled(entry.function):
        names = inspect.signature(entry.function).parameters
        missing = undescribed(entry, names, owner.__doc__ if owner else "")
        yield from (f"{name}: {each}" for each in missing)


@pytest.mark.parametrize("line", LINES, ids=lambda line: line.split()[0])
def test_every_name_and_argument_is_described(line):
    assert [gap for entry in reference.exports(line) for gap in gaps(entry)] == []


def test_a_missing_argument_is_noticed():
    def sow(field, seed, depth):
        """Sow a `field`.

        Args:
            seed: What to sow.
        """

    assert list(gaps(reference.Entry("sow", sow, inspect.getdoc(sow)))) == ["sow: depth"]


def test_every_flag_has_help():
    commands = reference.commands().items()
    assert [f"{name} {p.name}" for name, each in commands for p in each.params if not p.help] == []


def test_every_export_is_on_a_page():
    text = "".join(reference.pages().values())
    for package, names in interface.exports().items():
        assert f"## `astrozoo.{package}`" in text
        assert [name for name in names if not re.search(rf"`{name}[`(]", text)] == []


def test_the_pages_match_the_code():
    written = {path: path.read_text("utf-8") for path in reference.FOLDER.iterdir()}
    assert written == reference.pages(), "run: python docs/reference.py"
