"""Tasks: the graded settings in which a learner can begin with one part of a game."""

import importlib.util
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..utils.errors import AstrozooError
from ..utils.tables import TextTable, html_page
from ..utils.text import plain


@dataclass(frozen=True)
class Task:
    """A named setting of a game, on the game's own spaces, so that weights carry over.

    Attributes:
        doc: What the learner does in it.
        options: The game's options that it sets.
        phases: The phases in which the learner decides, by name. The scripted bot makes the seat's
            other decisions. None means all phases.
        version: The N of its id. It rises when the task or the game's `progress` changes.
        name, id: Its name and its Gymnasium id, which are filled in when the game is registered.
    """

    doc: str
    options: Mapping[str, Any] = field(default_factory=dict)
    phases: Sequence[str] | None = None
    version: int = 0
    name: str = ""
    id: str = ""

    def settings(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Add its options to a user's settings, which may not give them other values."""
        own = dict(self.options)
        for key, value in given.items():
            if (name := plain(key)) not in self.options:
                own[key] = value
            elif str(value).lower() != str(own[name]).lower():  # "0" is typed for 0
                raise AstrozooError(
                    f"The task {self.name} sets {name} to {own[name]!r}, not {value!r}."
                )
        return own

    def _repr_html_(self) -> str:
        options = ", ".join(f"{name}={value}" for name, value in self.options.items())
        row = (self.id, options or "the defaults", ", ".join(self.phases or ["all"]))
        header = ("Gymnasium id", "options", "the learner's phases")
        return html_page(f"Task {self.name}", [TextTable(self.doc, header, [row])])


def with_full_game(tasks: Mapping[str, Task]) -> dict[str, Task]:
    """A game's own tasks, and then `full`, which every game has."""
    return {**tasks, "full": tasks.get("full", Task("the whole game"))}


def task_id(game: str, task: str, version: int) -> str:
    """The Gymnasium id of a task."""
    return f"astrozoo/{game}-{task}-v{version}"


def read_tasks(package: str) -> dict[str, Task]:
    """Read the file tasks.toml of a game's package, if it has one, without importing the game."""
    found = importlib.util.find_spec(package)
    for folder in (found and found.submodule_search_locations) or ():
        if (file := Path(folder, "tasks.toml")).exists():
            tables = tomllib.loads(file.read_text("utf-8-sig"))
            return {name: Task(**keys) for name, keys in tables.items()}
    return {}
