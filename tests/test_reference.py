"""Every public name is in the reference."""

import inspect
import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest
from release import interface

reference = SimpleNamespace(**runpy.run_path(Path(__file__).parents[1] / "docs" / "reference.py"))
LINES = [line for _, *lines in reference.PAGES.values() for line in lines]


def undocumented(entry, owner=""):
    if not entry.doc:
        yield owner + entry.name
    for member in reference.members(entry.thing) if inspect.isclass(entry.thing) else ():
        yield from undocumented(member, f"{entry.name}.")


@pytest.mark.parametrize("line", LINES, ids=lambda line: line.split()[0])
def test_every_name_has_a_docstring(line):
    assert [name for entry in reference.exports(line) for name in undocumented(entry)] == []


def test_every_flag_has_help():
    commands = reference.commands().items()
    shown = [(name, p) for name, each in commands for p in each.params if not p.hidden]
    assert [f"{name} {p.name}" for name, p in shown if not p.help] == []


def test_every_export_is_on_a_page():
    text = "".join(reference.pages().values())
    for package, names in interface.exports().items():
        # The reference shows a bot where it lies now. test_interface.py imports its older path.
        path = re.sub(r"scripted\.(\w+)", r"games.\1.bot", package)
        assert f"## `astrozoo.{path}`" in text
        assert [name for name in names if not re.search(rf"`{name}[`(]", text)] == []


def test_the_pages_match_the_code():
    written = {path: path.read_text("utf-8") for path in reference.FOLDER.iterdir()}
    assert written == reference.pages(), "run: python docs/reference.py"
