"""What a match plays: the game and its options, the agents, and the schedule of deals."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

from .. import agents
from ..agents.importing import imported_by_caller
from ..agents.registry import names_user_code
from ..envs.core.rng import derive_seed
from ..envs.engine import GAMES, EnvConfig, find_game
from ..envs.utils.errors import AstrozooError
from ..envs.utils.text import find, printable
from ..envs.utils.validation import unsigned_seed, whole_number
from .schedule import Schedule

MAX_ENTRANTS = 256
MAX_GAMES = 10**8
_MIN_MOVE_SECONDS, _MAX_MOVE_SECONDS = 0.001, 10**6


@dataclass(frozen=True)
class Entrant:
    """An agent as the user gave it.

    `source` is anything that `agents.make` takes. Names may repeat; labels never do.
    """

    name: str
    label: str
    source: Any

    @property
    def portable(self) -> bool:
        """Whether another process can make the same agent from `source`."""
        if isinstance(self.source, str):
            return not self.source.strip().startswith("__main__:")
        return isinstance(self.source, os.PathLike)

    @property
    def can_play_apart(self) -> bool:
        """Whether it is a user's bot that a process of its own can import.

        A module that the program has imported itself may have been set up, or be read afterwards.
        """
        return names_user_code(self.source) and not imported_by_caller(self.source.strip())

    def make(self, game: str, seed: int, index: int) -> agents.Agent:
        """Make the agent, with a seed derived from the match's and its own position."""
        return agents.make(self.source, game, derive_seed(seed, f"entrant {index}"))


def read_entrants(given: Any) -> tuple[Entrant, ...]:
    """The entrants in a list of agents, a dict of them by name, or a single one."""
    if isinstance(given, set | frozenset):
        raise AstrozooError("Give the agents as a list or a dict: a set has no order.")
    if isinstance(given, Mapping):
        names, sources = [str(name) for name in given], list(given.values())
    else:
        sources = list(given) if isinstance(given, list | tuple) else [given]
        names = [_name_of(source) for source in sources]
    if not 1 <= len(sources) <= MAX_ENTRANTS:
        raise AstrozooError(f"Give 1 to {MAX_ENTRANTS} agents, not {len(sources)}.")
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


@dataclass(frozen=True)
class MatchConfig:
    """What a worker needs to play any of the deals. `records` asks for replays too."""

    env_config: EnvConfig
    entrants: tuple[Entrant, ...]
    schedule: Schedule
    deals: int
    records: bool = False
    move_seconds: float | None = None
    stops_on_error: bool = False

    @classmethod
    def parse(
        cls,
        kind: str,
        game: str,
        agents: Any,
        games: Any,
        seed: Any,
        options: Mapping[str, Any],
        records: bool = False,
        fresh_deals: bool = False,
    ) -> "MatchConfig":
        """Check a caller's arguments. `kind` is that of the `Schedule`."""
        env_config, entrants = parse_env_config(game, options), read_entrants(agents)
        players = env_config.options.players
        if kind != "tournament" and 1 < players < len(entrants):
            raise AstrozooError(
                f"{len(entrants)} agents do not fit at a table of {players}. "
                "Raise the option players, or hold a tournament."
            )
        if not isinstance(fresh_deals, bool):
            raise AstrozooError(f"fresh_deals must be True or False, not {fresh_deals!r}.")
        schedule = Schedule(kind, len(entrants), players, unsigned_seed(seed), fresh_deals)
        deals = -(-whole_number(games, "games", 1, MAX_GAMES) // schedule.games_per_deal)
        if deals < (fewest := schedule.fewest_deals()):
            raise AstrozooError(
                f"In {games} games some agents would never play. "
                f"Ask for at least {fewest * schedule.games_per_deal}."
            )
        return cls(env_config, entrants, schedule, deals, records)

    def with_failure_rules(self, move_seconds: Any, on_error: Any) -> "MatchConfig":
        """The same match with a caller's `move_seconds` and `on_error`, once they are checked."""
        if move_seconds is not None:
            is_number = isinstance(move_seconds, Real) and not isinstance(move_seconds, bool)
            if not is_number or not _MIN_MOVE_SECONDS <= move_seconds <= _MAX_MOVE_SECONDS:
                raise AstrozooError(
                    f"move_seconds must be a number from {_MIN_MOVE_SECONDS} to "
                    f"{_MAX_MOVE_SECONDS:,}, not {move_seconds!r}."
                )
            move_seconds = float(move_seconds)
        stops = find(on_error, ("forfeit", "stop"), "on_error") == "stop"
        return replace(self, move_seconds=move_seconds, stops_on_error=stops)

    @property
    def game(self) -> str:
        return self.env_config.compiled.game.NAME

    @property
    def games(self) -> int:
        return self.deals * self.schedule.games_per_deal

    @property
    def options(self) -> dict[str, Any]:
        """The settings with which `envs.make` plays the same game, as JSON has them."""
        max_steps = self.env_config.max_steps
        limit = {} if max_steps is None else {"max_steps": max_steps}
        observation = {"observation": "full"} if self.env_config.full else {}
        return self.env_config.options.model_dump(mode="json") | limit | observation

    def why_not_portable(self) -> str | None:
        """What keeps the run in the calling process, if anything does."""
        if self.game not in GAMES:
            return f"the game {self.game} is registered in this process only"
        live = [entrant.label for entrant in self.entrants if not entrant.portable]
        return f"the agent {live[0]} is a live object of this process" if live else None


def parse_env_config(game: str, options: Mapping[str, Any]) -> EnvConfig:
    """A game's options, with `max_steps`, `reward` and `observation`. Illegal moves forfeit."""
    rules = find_game(game)
    known = [*rules.Options.model_fields, "max_steps", "reward", "observation"]
    settings: dict[str, Any] = {}
    for key, value in options.items():
        if (name := find(key, known, f"{rules.NAME} option")) in settings:
            raise AstrozooError(f"The option {name} is given twice.")
        settings[name] = value
    return EnvConfig.parse(game, on_illegal="forfeit", **settings)
