"""The benchmark's suites: for each game, the tables at which an agent is measured.

A published suite never changes, and neither does the play of its rivals. A change of either is a
new suite with a new name, so that a score keeps its meaning.
"""

from dataclasses import dataclass
from typing import Literal

from ...agents.scripted import held_out
from ...envs.engine import find_game
from ...envs.utils.errors import AstrozooError

Role = Literal["visitor", "resident"]


@dataclass(frozen=True)
class Scenario:
    """One table, under the game's default options but for `players`.

    A visitor holds one seat, and the last of `styles` fills those that the others leave. A resident
    holds all seats but one, which the single style takes. "scripted" is the plain scripted bot.
    """

    role: Role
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
        """As `agents.make` takes them."""
        return [each if each == "scripted" else f"scripted:{each}" for each in self.styles]


@dataclass(frozen=True)
class Suite:
    """`games` and `quick_games` are for each visitor's scenario, then for each resident's."""

    game: str
    version: int
    games: tuple[int, int]
    quick_games: tuple[int, int]
    scenarios: tuple[Scenario, ...]

    @property
    def name(self) -> str:
        return f"{self.game}-suite-v{self.version}"

    @property
    def exploiters(self) -> list[str]:
        """As `agents.make` takes them."""
        return [each.rivals[0] for each in self.scenarios if each.role == "resident"]

    def games_of(self, scenario: Scenario, quick: bool) -> int:
        """How many games a scenario has. The quick ones are the first of the full ones."""
        return (self.quick_games if quick else self.games)[scenario.role == "resident"]

    def is_held_out(self, scenario: Scenario) -> bool:
        """Whether all of a scenario's rivals are held out of training."""
        return set(scenario.styles) <= set(held_out(self.game))


def _visitor(players: int, *styles: str) -> Scenario:
    return Scenario("visitor", styles, players)


def _resident(players: int, exploiter: str) -> Scenario:
    return Scenario("resident", (exploiter,), players)


_SUITES = (
    Suite(
        "empire_admiral_fleet",
        version=1,
        games=(12_000, 12_000),
        quick_games=(1200, 1200),
        scenarios=(
            _visitor(2, "scripted"),
            _visitor(2, "timid"),
            _visitor(4, "scripted", "timid", "thief"),
            _visitor(2, "gambler"),
            _visitor(3, "doubler"),
            _visitor(4, "gambler", "doubler", "reckless"),
            _resident(3, "thief"),
            _resident(2, "sniper"),
            _resident(4, "turtle"),
        ),
    ),
    Suite(
        "galaxy_trucker",
        version=1,
        games=(1200, 600),
        quick_games=(24, 24),
        scenarios=(
            _visitor(4, "scripted"),
            _visitor(2, "scripted"),
            _visitor(4, "scripted", "careful", "hasty"),
            _visitor(4, "gunner"),
            _visitor(3, "courier"),
            _visitor(4, "gunner", "freighter", "scavenger"),
            _resident(3, "sprinter"),
            _resident(4, "hoarder"),
            _resident(3, "spoiler"),
            _resident(2, "monopolist"),
        ),
    ),
    Suite(
        "merchant_prince",
        version=1,
        games=(2400, 2400),
        quick_games=(36, 36),
        scenarios=(
            _visitor(2, "scripted"),
            _visitor(2, "trader"),
            _visitor(4, "scripted", "trader", "raider"),
            _visitor(2, "privateer"),
            _visitor(3, "ironclad"),
            _visitor(4, "coaster", "hauler", "privateer"),
            _resident(2, "ambusher"),
            _resident(2, "stalker"),
            _resident(3, "undercutter"),
            _resident(2, "wrecker"),
        ),
    ),
    Suite(
        "starfarers",
        version=1,
        games=(1200, 600),
        quick_games=(24, 24),
        scenarios=(
            _visitor(4, "scripted"),
            _visitor(3, "bargainer"),
            _visitor(4, "loner", "diplomat", "hunter"),
            _visitor(4, "racer"),
            _visitor(3, "governor"),
            _visitor(4, "colonist", "pushover", "racer"),
            _resident(4, "haggler"),
            _resident(3, "gouger"),
            _resident(3, "nibbler"),
            _resident(3, "boycotter"),
        ),
    ),
)
SUITES = {suite.game: suite for suite in _SUITES}


def suite_of(game: str) -> Suite:
    """A game's suite. Only the built-in games have one."""
    name = find_game(game).NAME
    if name not in SUITES:
        raise AstrozooError(f"{name} has no benchmark suite. These do: {', '.join(SUITES)}.")
    return SUITES[name]
