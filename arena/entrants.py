"""The agents of a run, as the user gave them."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .. import agents
from ..agents.users import FunctionAgent, ObjectAgent
from ..envs.core.chance import salted
from ..envs.core.errors import AstrozooError
from .wording import printable

MOST_ENTRANTS = 256


@dataclass(frozen=True)
class Entrant:
    """`source` is anything that `agents.make` takes. Names may repeat; labels never do."""

    name: str
    label: str
    source: Any

    @property
    def portable(self) -> bool:
        """Whether another process can make the same agent from `source`."""
        if isinstance(self.source, str):
            return not self.source.strip().startswith("__main__:")
        return isinstance(self.source, os.PathLike)

    def make(self, game: str, seed: int, index: int) -> agents.Agent:
        """The agent, with luck of its own."""
        return agents.make(self.source, game, salted(seed, f"entrant {index}"))


def is_users(agent: agents.Agent) -> bool:
    """Whether the agent runs a user's code, whose moves may depend on the order of calls."""
    ours = type(agent).__module__.startswith(agents.__name__)
    return not ours or isinstance(agent, FunctionAgent | ObjectAgent)


def read_entrants(given: Any) -> tuple[Entrant, ...]:
    """From a list of agents, a dict of them by name, or a single one."""
    if isinstance(given, set | frozenset):
        raise AstrozooError("Give the agents as a list or a dict: a set has no order.")
    if isinstance(given, Mapping):
        names, sources = [str(name) for name in given], list(given.values())
    else:
        sources = list(given) if isinstance(given, list | tuple) else [given]
        names = [_name_of(source) for source in sources]
    if not 1 <= len(sources) <= MOST_ENTRANTS:
        raise AstrozooError(f"Give 1 to {MOST_ENTRANTS} agents, not {len(sources)}.")
    return tuple(map(Entrant, names, labels_of(list(map(printable, names))), sources))


def labels_of(names: Sequence[str]) -> list[str]:
    """The names, with those that repeat numbered: "random #1", "random #2"."""
    labels: list[str] = []
    for name in names:
        label, number = name, 0
        while names.count(name) > 1 and (label in names or label in labels):
            number += 1
            label = f"{name} #{number}"
        labels.append(label)
    return labels


def _name_of(source: Any) -> str:
    if isinstance(source, str | os.PathLike):
        return os.fsdecode(source).strip()
    if isinstance(source, agents.Agent):
        return source.name
    return str(getattr(source, "__name__", type(source).__name__))
