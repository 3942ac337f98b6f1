"""Rewrites docs/reference from the docstrings and the commands: `python docs/reference.py`."""

import ast
import enum
import functools
import importlib
import inspect
import json
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import docstring_parser
import pydantic
import typer

from astrozoo import envs
from astrozoo.agents.kit import suites
from astrozoo.agents.neural.architecture import Group, NetworkConfig
from astrozoo.agents.search import SearchSettings
from astrozoo.agents.search.settings import settings_of
from astrozoo.benchmarks.pages import markdown_table
from astrozoo.cli.commands import app
from astrozoo.training.expert.config import ExpertConfig, ExpertStage
from astrozoo.training.ppo.config import Config, Stage

FOLDER = Path(__file__).parent / "reference"
# Each page's title and modules. A module stands for its `__all__`, or for the names after it.
PAGES = {
    "envs": (
        "Environments API",
        "envs",
        "envs.adapters.layout Part EntityTable Target",
        "envs.adapters.spec EventSpec",
        "envs.adapters.base NamedView",
        "agents.single_seat make_env make_vector_env",
        "agents.single_seat.gym SingleSeatEnv VectorGame",
    ),
    "agents": (
        "Agents API",
        "agents",
        "agents.scripted scripted_agent styles held_out script_of",
        "agents.search",
        "agents.expert",
        "agents.neural.agent NeuralAgent",
        "agents.text",
    ),
    "arena": ("Arena API", "arena", "arena.report.scorecard ScenarioResult"),
    "training": ("Training API", "training", "training.best_response Trial"),
    "authoring": ("API for writing a game", "conformance", "envs.core", "envs.drawing"),
}
# Constants and aliases of types, which cannot have a docstring.
VALUES = {
    "SEAT": "The type of an event's fact that is a seat.",
    "SET": "The type of an event's fact that is a bit set.",
    "Mask": "The type of an action mask: an int8 array with an entry for each action.",
    "Stats": "What a game's `stats` returns: arrays of [games, players] or [games, 1], by name.",
    "Words": "The type of `WORDS`: for each format, a name for each value or a function of it.",
}
# The sections of the page of config keys.
CONFIGS: dict[type[pydantic.BaseModel], str] = {
    Config: "A policy's config",
    Stage: "A policy's `[[stages]]`",
    NetworkConfig: "A policy's `[network]`",
    Group: "A policy's `[[network.groups]]`",
    ExpertConfig: "An expert's config",
    ExpertStage: "An expert's `[[stages]]`",
    SearchSettings: "Search settings",
}
_NOTICE = "<!-- Written by docs/reference.py. Edit the docstrings, and run it. -->"


class Entry(NamedTuple):
    """A public name: of a module, or of a class that is then its `owner`."""

    name: str
    thing: Any
    doc: str
    owner: type | None = None

    @property
    def function(self) -> Any:
        """The Python function behind it, or None."""
        for attribute in ("__func__", "fget", "func"):
            if inner := getattr(self.thing, attribute, None):
                return inner
        return self.thing if inspect.isfunction(self.thing) else None

    @property
    def parsed(self) -> docstring_parser.Docstring:
        return docstring_parser.parse(self.doc, docstring_parser.DocstringStyle.GOOGLE)


def exports(line: str) -> list[Entry]:
    """The names of a line of `PAGES`, with the functions first."""
    path, *names = line.split()
    module = importlib.import_module(f"astrozoo.{path}")
    found = [_entry(name, getattr(module, name)) for name in names or module.__all__]
    return sorted(found, key=lambda entry: not inspect.isfunction(entry.thing))


def _entry(name: str, thing: Any) -> Entry:
    if inspect.isfunction(thing) or inspect.isclass(thing):
        return Entry(name, thing, inspect.cleandoc(thing.__doc__ or ""))
    return Entry(name, thing, f"`{thing!r}`" if isinstance(thing, str | tuple) else VALUES[name])


def members(kind: type) -> list[Entry]:
    """The public methods and properties that astrozoo gives a class. An override that has no
    docstring leaves the entry to the base class."""
    found: dict[str, Entry] = {}
    for base in kind.__mro__:
        for name, thing in vars(base).items() if base.__module__.startswith("astrozoo") else ():
            function = Entry(name, thing, "").function
            is_public = function and not name.startswith(("_", "model_"))
            if is_public and not (name in found and found[name].doc):
                found[name] = Entry(name, thing, inspect.cleandoc(function.__doc__ or ""), base)
    return list(found.values())


def _signature(name: str, function: Any, returns: bool = True) -> str:
    """As it is written in the source, so that it reads the same in every version of Python."""
    node: Any = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    node.args.args = [each for each in node.args.args if each.arg not in ("self", "cls")]
    node.args.posonlyargs = [each for each in node.args.posonlyargs if each.arg != "self"]
    result = f" -> {ast.unparse(node.returns)}" if returns and node.returns else ""
    line = f"{name}({ast.unparse(node.args).replace('=', ' = ')}){result}"
    lines = textwrap.wrap(_unbreakable(line), 88, subsequent_indent="    ", break_on_hyphens=False)
    return "```py\n" + "\n".join(lines).replace("\0", " ") + "\n```\n"


def _unbreakable(line: str) -> str:
    """Leave only the spaces between arguments."""
    depth, letters = 0, []
    for before, letter in zip(" " + line, line, strict=False):
        depth += (letter in "([") - (letter in ")]")
        letters.append("\0" if letter == " " and (before, depth) != (",", 1) else letter)
    return "".join(letters)


def _text(entry: Entry) -> Iterator[str]:
    doc = entry.parsed
    yield f"{doc.description.strip()}\n" if doc.description else ""
    for section, heading in (("param", "argument"), ("attribute", "attribute")):
        rows = [
            (", ".join(f"`{name}`" for name in each.arg_name.split(", ")), _line(each.description))
            for each in doc.params
            if each.args[0] == section
        ]
        yield markdown_table((heading, "meaning"), rows) if rows else ""
    if doc.returns:  # read as it stands, since the parser takes a colon for the end of a type
        yield f"**Returns:** {_line(entry.doc.partition('Returns:')[2].partition('Raises:')[0])}\n"
    for each in doc.raises:
        yield f"**Raises** `{each.type_name}`: {_line(each.description)}\n"


def _line(text: str | None) -> str:
    return " ".join((text or "").split())


def _class(entry: Entry, shown: dict[int, str]) -> Iterator[str]:
    kind = entry.thing
    if any(each.args[0] == "param" for each in entry.parsed.params):
        yield _signature(entry.name, kind.__init__, returns=False)
    yield from _text(entry)
    if issubclass(kind, Exception):
        yield f"Extends {' and '.join(f'`{base.__name__}`' for base in kind.__bases__)}.\n"
    elif issubclass(kind, enum.Enum) and kind.__members__:
        yield f"Its members are {', '.join(f'`{name}`' for name in kind.__members__)}.\n"
    elif kind in CONFIGS:
        yield "[Config keys](configs.md) lists its keys.\n"
    inherited: dict[str, list[str]] = {}
    for member in members(kind):
        if (owner := shown.setdefault(id(member.thing), entry.name)) != entry.name:
            inherited.setdefault(owner, []).append(f"`{member.name}`")
            continue
        yield f"#### `{entry.name}.{member.name}`\n"
        if not isinstance(member.thing, property | functools.cached_property):
            yield _signature(member.name, member.function)
        yield from _text(member)
    for owner, names in inherited.items():
        yield f"`{entry.name}` also has these members of `{owner}`: {', '.join(names)}.\n"


def _configs_page() -> Iterator[str]:
    yield "# Config keys\n"
    yield "[Configs](../configs.md) and [Search](../search.md) say how to use these.\n"
    for model, title in CONFIGS.items():
        games = list(suites()) if model is SearchSettings else []
        rows = []
        for key, field in model.model_fields.items():
            is_section = field.description == "see below"
            values = [None if is_section or field.is_required() else field.default]
            values += [settings_of(game, {})[key] for game in games]
            cells = ("" if each is None or callable(each) else _json(each) for each in values)
            rows.append(
                (f"`{key}`", *cells, "its own section" if is_section else field.description)
            )
        header = ("key", "default", *(envs.spec(game).title for game in games), "meaning")
        yield f"## {title}\n\n{inspect.cleandoc(model.__doc__)}\n"
        yield markdown_table(header, rows)


def _json(value: Any) -> str:
    return f"`{json.dumps(value)}`"


def _suites_page() -> Iterator[str]:
    yield "# The benchmark's suites\n"
    yield "[The benchmark](../benchmark.md) explains the roles. A name ends in the table's size.\n"
    for suite in suites().values():
        rows = [
            (
                f"`{each.name}`",
                each.role,
                "yes" * suite.is_held_out(each),
                *(
                    f"{games[each.role == 'resident']:,}"
                    for games in (suite.games, suite.quick_games)
                ),
            )
            for each in suite.scenarios
        ]
        yield f"## `{suite.name}`\n"
        yield f"[The game's page](../games/{suite.game}.md#the-scripted-bot) has the rivals.\n"
        yield markdown_table(("rivals", "role", "held out", "games", "with `--quick`"), rows)


def _python_page(title: str, *lines: str) -> Iterator[str]:
    yield f"# {title}\n"
    shown: dict[int, str] = {}
    for line in lines:
        yield f"## `astrozoo.{line.split()[0]}`\n"
        for entry in exports(line):
            if id(entry.thing) in shown:
                continue
            shown[id(entry.thing)] = entry.name
            yield f"### `{entry.name}`\n"
            if inspect.isclass(entry.thing):
                yield from _class(entry, shown)
                continue
            if inspect.isfunction(entry.thing):
                yield _signature(entry.name, entry.thing)
            yield from _text(entry)


def _games_page() -> Iterator[str]:
    yield "# The games' modules\n"
    yield (
        "Each built-in game is a module with the members of [`Game`](authoring.md#game), and its\n"
        "scripted bot is a module like [`BOT`](../adding_a_game.md#text-a-picture-and-a-bot).\n"
    )
    for game in sorted(page.stem for page in FOLDER.parent.glob("games/*.md")):
        for path in (f"astrozoo.envs.{game}", f"astrozoo.agents.games.{game}.bot"):
            module = importlib.import_module(path)
            if names := getattr(module, "__all__", None):
                calls = ", ".join(_call(name, getattr(module, name)) for name in names)
                yield f"## `{path}`\n\n{calls}\n"


def _call(name: str, thing: Any) -> str:
    if not inspect.isfunction(thing):
        return f"`{name}`"
    return f"`{name}({', '.join(inspect.signature(thing).parameters)})`"


def commands() -> dict[str, Any]:
    root: Any = typer.main.get_command(app)
    return dict(sorted(root.commands.items()))


def _commands_page() -> Iterator[str]:
    yield "# Commands\n"
    yield "`astrozoo --version` prints the version, and `astrozoo COMMAND --help` what is below.\n"
    for name, command in commands().items():
        rows = []
        for each in (each for each in command.params if not each.hidden):
            is_flag = each.param_type_name == "option"
            spellings = [*each.opts, *each.secondary_opts] if is_flag else [each.name.upper()]
            default = "" if str(each.default) in ("None", "False", "") else f"`{each.default}`"
            rows.append((", ".join(f"`{s}`" for s in spellings), default, _line(each.help)))
        yield f"## `astrozoo {name}`\n\n{inspect.cleandoc(command.help)}\n"
        yield markdown_table(("argument", "default", "meaning"), rows)


def pages() -> dict[Path, str]:
    """Every page of the reference, as the code has it now."""
    parts = {name: _python_page(*page) for name, page in PAGES.items()}
    parts |= {"games": _games_page(), "commands": _commands_page()}
    parts |= {"configs": _configs_page(), "suites": _suites_page()}
    return {
        FOLDER / f"{name}.md": "\n".join([*filter(None, each), f"{_NOTICE}\n"])
        for name, each in parts.items()
    }


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for path, page in pages().items():
        path.write_text(page, "utf-8")
