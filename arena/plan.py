"""All that decides a run's results, checked before a game is played."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..envs.builtin import GAMES
from ..envs.core.errors import AstrozooError
from ..envs.core.inputs import seed_bits, whole_number
from ..envs.core.names import find
from ..envs.core.registry import find_game
from ..envs.core.terms import Terms
from .entrants import Entrant, read_entrants
from .schedule import Schedule

MOST_GAMES = 10**8


@dataclass(frozen=True)
class Plan:
    """What a worker needs to play any of the deals. `records` asks for replays too."""

    terms: Terms
    entrants: tuple[Entrant, ...]
    schedule: Schedule
    deals: int
    records: bool = False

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
    ) -> "Plan":
        terms, entrants = read_terms(game, options), read_entrants(agents)
        players = terms.options.players
        if kind != "tournament" and 1 < players < len(entrants):
            raise AstrozooError(
                f"{len(entrants)} agents do not fit at a table of {players}. "
                "Raise the option players, or hold a tournament."
            )
        schedule = Schedule(kind, len(entrants), players, seed_bits(seed) % 2**64)
        deals = -(-whole_number(games, "games", 1, MOST_GAMES) // schedule.games_per_deal)
        if deals < (fewest := schedule.fewest_deals()):
            raise AstrozooError(
                f"In {games} games some agents would never play. "
                f"Ask for at least {fewest * schedule.games_per_deal}."
            )
        return cls(terms, entrants, schedule, deals, records)

    @property
    def game(self) -> str:
        return self.terms.engine.game.NAME

    @property
    def games(self) -> int:
        return self.deals * self.schedule.games_per_deal

    @property
    def options(self) -> dict[str, Any]:
        """The settings with which `envs.make` plays the same game, as JSON has them."""
        limit = {} if self.terms.max_steps is None else {"max_steps": self.terms.max_steps}
        return self.terms.options.model_dump(mode="json") | limit

    def why_not_portable(self) -> str | None:
        """What keeps the run in the calling process, if anything does."""
        if self.game not in GAMES:
            return f"the game {self.game} is registered in this process only"
        live = [entrant.label for entrant in self.entrants if not entrant.portable]
        return f"the agent {live[0]} is a live object of this process" if live else None


def read_terms(game: str, options: Mapping[str, Any]) -> Terms:
    """A game's options, with `max_steps` and `reward`. Illegal moves always forfeit."""
    rules = find_game(game)
    known = [*rules.Options.model_fields, "max_steps", "reward"]
    settings: dict[str, Any] = {}
    for key, value in options.items():
        if (name := find(key, known, f"{rules.NAME} option")) in settings:
            raise AstrozooError(f"The option {name} is given twice.")
        settings[name] = value
    return Terms.parse(game, on_illegal="forfeit", **settings)
