"""What a match plays: the game and its options, the agents, and the schedule of deals."""

import math
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

from .. import agents
from ..agents.kit import default_bot
from ..agents.registry import is_user_code, names_user_code
from ..agents.user.importing import is_imported
from ..envs.core import Task
from ..envs.engine import GAMES, EnvConfig, find_game, find_task, is_installed
from ..envs.utils.errors import AstrozooError
from ..envs.utils.text import find, plain, printable
from ..envs.utils.validation import flag, unsigned_seed, whole_number
from .fingerprint import Fingerprint
from .schedule import ASYMMETRIC, FILLED, FRESH, Schedule

MAX_ENTRANTS = 256
MAX_GAMES = 10**8
_MIN_MOVE_SECONDS, _MAX_MOVE_SECONDS = 0.001, 10**6
# What a run takes beside the game's own options.
ENV_SETTINGS = ("max_steps", "reward", "observation")


@dataclass(frozen=True)
class Entrant:
    """An agent as the user gave it.

    Attributes:
        name, label: Names may repeat; labels never do.
        source: Anything that `agents.make` takes.
        live: Whether only the calling process has it: an object, or a module that is imported.
        fingerprint: What it was when the run began, once that is known.
    """

    name: str
    label: str
    source: Any
    live: bool
    fingerprint: Fingerprint | None = None

    @property
    def can_play_apart(self) -> bool:
        """Whether it is a user's bot that a process of its own can import."""
        return names_user_code(self.source) and not self.live

    def require_unchanged(self, found: Fingerprint | None) -> None:
        """Refuse an agent that was made again from `source`, and is not the one that began."""
        if self.fingerprint not in (None, found):
            raise AstrozooError(
                f"The code or weights of {self.label} changed during the run, whose results would "
                "be of two agents. Measure a copy that nothing writes to."
            )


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
    return _entrants(names, sources)


def _entrants(names: list[str], sources: list[Any]) -> tuple[Entrant, ...]:
    labels = labels_of(list(map(printable, names)))
    return tuple(map(Entrant, names, labels, sources, map(_is_live, sources)))


def _is_live(source: Any) -> bool:
    if names_user_code(source):
        return is_imported(source.strip())
    return not isinstance(source, str | os.PathLike)


def _identity(source: Any) -> object:
    """Return a key that is equal for two mentions of one agent."""
    return plain(os.fsdecode(source)) if isinstance(source, str | os.PathLike) else id(source)


def _with_filler(game: str, entrants: tuple[Entrant, ...]) -> tuple[tuple[Entrant, ...], int]:
    """The entrants with the game's default bot among them, and its position."""
    bot, named = default_bot(game), [_identity(each.source) for each in entrants]
    if bot in named:
        return entrants, named.index(bot)
    names, sources = [each.name for each in entrants], [each.source for each in entrants]
    return _entrants([*names, bot], [*sources, bot]), len(entrants)


def _needs_fresh_deals(kind: str, entrants: tuple[Entrant, ...], players: int) -> bool:
    """Whether a shared deal would meet an agent that could remember twice, or repeat a game."""
    named = [_identity(each.source) for each in entrants]
    # Each `random` has luck of its own.
    named = [place if each == "random" else each for place, each in enumerate(named)]
    if any(is_user_code(each.source) for each in entrants):
        return players > 1 or len(set(named)) < len(named)
    if players == 1:
        return kind == "collection" and len(set(named)) < len(named)
    if kind == "tournament":
        return len(named) == 1 or len(set(named)) < len(named)
    return math.gcd(*Counter(named + named[-1:] * (players - len(named))).values()) > 1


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
    records: bool
    move_seconds: float | None
    stops_on_error: bool
    # The task that the first entrant plays. The default bot makes its decisions in other phases.
    task: Task | None
    # In a collection, who is asked about each decision without playing.
    teacher: Entrant | None = None

    @classmethod
    def parse(
        cls,
        kind: str,
        game: str,
        agents: Any,
        games: Any,
        seed: Any,
        options: Mapping[str, Any],
        *,
        records: bool = False,
        fresh_deals: bool | None = None,
        begun: str | None = None,
        task: str | None = None,
        move_seconds: Any = None,
        on_error: Any = "stop",
    ) -> "MatchConfig":
        """Check a caller's arguments. `kind` is that of the `Schedule`.

        `begun` is the schedule's name in a journal that is resumed. Its run keeps the deals and the
        seating with which it began, even if they are no longer the default.
        """

        def allows(feature: str) -> bool:
            return begun is None or feature in begun

        found = None if task is None else find_task(game, task)
        options = found.settings(options) if found else options
        env_config, entrants = parse_env_config(game, options), read_entrants(agents)
        players = env_config.options.players
        if kind != "tournament" and 1 < players < len(entrants):
            raise AstrozooError(
                f"{len(entrants)} agents do not fit at a table of {players}. "
                "Raise the option players, or hold a tournament."
            )
        if fresh_deals is None:
            fresh_deals = allows(FRESH) and _needs_fresh_deals(kind, entrants, players)
        fresh_deals, filler, asymmetric = flag(fresh_deals, "fresh_deals"), None, False
        if kind == "tournament" and len(entrants) < players:
            # Two seats of one user's agent could help each other.
            if allows(FILLED) and any(is_user_code(each.source) for each in entrants):
                entrants, filler = _with_filler(env_config.compiled.game.NAME, entrants)
            elif allows(ASYMMETRIC) and not fresh_deals:
                asymmetric = players % len(entrants) == 0
        seed = unsigned_seed(seed)
        schedule = Schedule(kind, len(entrants), players, seed, fresh_deals, filler, asymmetric)
        deals = -(-whole_number(games, "games", 1, MAX_GAMES) // schedule.games_per_deal)
        if deals < (fewest := schedule.fewest_deals()):
            raise AstrozooError(
                f"In {games} games some agents would never play. "
                f"Ask for at least {fewest * schedule.games_per_deal}."
            )
        seconds = None if move_seconds is None else _time_limit(move_seconds)
        return cls(env_config, entrants, schedule, deals, records, seconds, stops(on_error), found)

    @property
    def user_code(self) -> str | None:
        """The first agent that runs a user's code, or else the game if it is a user's."""
        agents = (f"the agent {each.label}" for each in self.entrants if is_user_code(each.source))
        return next(agents, None if self.game in GAMES else f"the game {self.game}")

    @property
    def everyone(self) -> tuple[Entrant, ...]:
        """The entrants, and then the teacher if there is one."""
        return (*self.entrants, self.teacher) if self.teacher else self.entrants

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
        """Say why the run cannot leave the calling process, or return None if it can."""
        if not is_installed(self.game):
            return f"the game {self.game} is registered in this process only"
        live = [entrant.label for entrant in self.everyone if entrant.live]
        return f"the agent {live[0]} is a live object or module of this process" if live else None


def _time_limit(seconds: Any) -> float:
    is_number = isinstance(seconds, Real) and not isinstance(seconds, bool)
    if not is_number or not _MIN_MOVE_SECONDS <= seconds <= _MAX_MOVE_SECONDS:
        raise AstrozooError(
            f"move_seconds must be a number from {_MIN_MOVE_SECONDS} to "
            f"{_MAX_MOVE_SECONDS:,}, not {seconds!r}."
        )
    return float(seconds)


def stops(on_error: Any) -> bool:
    """Whether a caller's `on_error` asks to stop at an agent's error, and not to forfeit."""
    return find(on_error, ("forfeit", "stop"), "on_error") == "stop"


def named_options(
    game: str, pairs: Iterable[tuple[str, Any]], others: Sequence[str] = ENV_SETTINGS
) -> dict[str, Any]:
    """Put values under the proper names of a game's options and `others`, each of them once."""
    rules, options = find_game(game), dict[str, Any]()
    for key, value in pairs:
        name = find(key, [*rules.Options.model_fields, *others], f"{rules.NAME} option")
        if name in options:
            raise AstrozooError(f"The option {name} is given twice.")
        options[name] = value
    return options


def parse_env_config(game: str, options: Mapping[str, Any]) -> EnvConfig:
    """Check a game's options and `ENV_SETTINGS`. Illegal moves forfeit."""
    return EnvConfig.parse(game, on_illegal="forfeit", **named_options(game, options.items()))
