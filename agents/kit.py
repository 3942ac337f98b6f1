"""All that agents and the benchmark know of one game."""

import functools
import importlib.util
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from ..envs.core import Game
from ..envs.engine import GAMES, find_game
from ..envs.utils.errors import AstrozooError
from .base import Agent

Styles = Mapping[str, Mapping[str, Any]]


@dataclass(frozen=True)
class Scenario:
    """One lineup of a suite, under the game's default options but for `players`.

    A visitor holds one seat, and the last of `styles` fills those that the others leave. A resident
    holds all seats but one, which the single style takes. "scripted" is the plain scripted bot.
    """

    role: Literal["visitor", "resident"]
    styles: tuple[str, ...]
    players: int

    @property
    def name(self) -> str:
        return f"{'+'.join(self.styles)}-{self.players}p"

    @property
    def par(self) -> float:
        return 1 / self.players

    @property
    def rivals(self) -> list[str]:
        """The names of its rivals, as `agents.make` takes them."""
        return [each if each == "scripted" else f"scripted:{each}" for each in self.styles]


@dataclass(frozen=True)
class Suite:
    """The scenarios in which the benchmark measures an agent.

    `games` and `quick_games` are for each visitor's scenario, then for each resident's. A published
    suite never changes, and neither does its rivals' play: a change of either is a new version.
    `anchors` are the scores of `random` and `scripted` in a full run with seed 0, which are 0 and 1
    on the normalized scale.
    """

    game: str
    version: int
    games: tuple[int, int]
    quick_games: tuple[int, int]
    anchors: tuple[float, float]
    scenarios: tuple[Scenario, ...]

    @property
    def name(self) -> str:
        return f"{self.game}-suite-v{self.version}"

    @property
    def exploiters(self) -> list[str]:
        """The rivals of the residents' scenarios, as `agents.make` takes them."""
        return [each.rivals[0] for each in self.scenarios if each.role == "resident"]

    def games_of(self, scenario: Scenario, quick: bool) -> int:
        """How many games a scenario has. The quick ones are the first of the full ones."""
        return (self.quick_games if quick else self.games)[scenario.role == "resident"]

    def is_held_out(self, scenario: Scenario) -> bool:
        """Whether all of a scenario's rivals are held out of training."""
        return set(scenario.styles) <= kit_of(self.game).held_out.keys()


def visitor(players: int, *styles: str) -> Scenario:
    """A scenario in which the agent holds one seat."""
    return Scenario("visitor", styles, players)


def resident(players: int, exploiter: str) -> Scenario:
    """A scenario in which the agent holds every seat but the exploiter's."""
    return Scenario("resident", (exploiter,), players)


@dataclass(frozen=True)
class Kit:
    """A game's bot, and its settings for the agents that serve all games. Each is optional.

    Attributes:
        bot: The scripted bot, with `choose`, a `Weights` record and `STYLES`, named changes to it.
        never_negative: The names of the bot's weights that must be at least 0.
        habits: A module that adds habits to the bot, as `scripted/habits.py` describes.
        search: The `SearchSettings` that differ from the defaults.
        expert: The fields of the expert's `Profile` that differ from the defaults.
        optimal: Makes the agent `optimal`.
        suite: The benchmark's suite.
    """

    bot: Any = None
    never_negative: tuple[str, ...] = ()
    habits: Any = None
    search: Mapping[str, Any] = field(default_factory=dict)
    expert: Mapping[str, Any] = field(default_factory=dict)
    optimal: Callable[[], Agent] | None = None
    suite: Suite | None = None

    @property
    def styles(self) -> Styles:
        """The bot's styles that are open for training."""
        return {
            **(self.bot.STYLES if self.bot else {}),
            **(self.habits.OPEN if self.habits else {}),
        }

    @property
    def held_out(self) -> Styles:
        """The bot's styles that are kept for the benchmark."""
        return self.habits.HELD_OUT if self.habits else {}


def kit_of(game: str) -> Kit:
    """The `KIT` of `agents/games/GAME`, or else one of the game's `BOT`, `SEARCH` and `EXPERT`."""
    return _kit(find_game(game))


@functools.cache
def _kit(game: Game) -> Kit:
    if importlib.util.find_spec(module := f"{__package__}.games.{game.NAME}"):
        kit: Kit = importlib.import_module(module).KIT
        return kit
    return Kit(bot=game.BOT, search=game.SEARCH, expert=game.EXPERT)


def suites() -> dict[str, Suite]:
    """The benchmark's suites, by game. Only built-in games have one."""
    return {game: suite for game in GAMES if (suite := kit_of(game).suite)}


def suite_of(game: str) -> Suite:
    """A game's suite, or an error that lists the games that have one."""
    if (suite := kit_of(game).suite) is None:
        raise AstrozooError(f"{game} has no benchmark suite. These do: {', '.join(suites())}.")
    return suite


def default_bot(game: str) -> str:
    """The name of the bot that plays where none is named: "scripted", or else "random"."""
    return "scripted" if kit_of(game).bot else "random"
