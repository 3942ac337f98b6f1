"""What a match or a tournament found."""

from dataclasses import dataclass
from typing import Any

from ..envs.core.errors import AstrozooError
from ..envs.core.inputs import whole_number
from ..envs.core.names import find
from .intervals import Estimate, Interval, difference_of, mean_of, share_interval
from .plan import Plan
from .results import Results
from .seats import Seats

_MATCH_FIELDS = (
    "name", "win_share", "win_interval", "mean_score", "score_interval", "illegal", "errors",
)  # fmt: skip


@dataclass(frozen=True)
class Standing:
    """One agent's results. Shares and means are per seat held, and intervals are 95%."""

    name: str
    label: str
    win_share: float | None
    win_interval: Interval | None
    mean_score: float
    score_interval: Interval | None
    illegal: int
    errors: int
    seats: int
    seconds_per_move: float | None
    first_illegal: str | None
    first_error: str | None


class Report:
    """The results of a run. `agents` has a `Standing` for each agent, in the order named."""

    def __init__(self, plan: Plan, results: Results) -> None:
        self._seats = Seats(plan.schedule, results.games)
        self.kind, self.game = plan.schedule.kind, plan.game
        self.version, self.options = plan.terms.engine.game.VERSION, plan.options
        self.seed, self.players = plan.schedule.seed, plan.schedule.players
        self.games, self.deals = plan.games, plan.deals
        self.truncated = int(results.games["truncated"].sum())
        self.agents = self._standings(plan, results)

    def _standings(self, plan: Plan, results: Results) -> list[Standing]:
        seats, standings = self._seats, []
        illegal, errors = seats.totals(seats.illegal), seats.totals(seats.raised)
        moves, all_wins = seats.totals(results.games["moves"]), seats.wins
        faults = {(f.entrant, f.kind): f"In game {f.game}: {f.text}" for f in results.faults}
        for index, entrant in enumerate(plan.entrants):
            wins, score = seats.tally(all_wins, index), mean_of(seats.tally(seats.scores, index))
            held = int(wins.seats.sum())
            # Seats at one table share one win between them.
            most = wins.deals * self.players / held
            standing = Standing(
                name=entrant.name,
                label=entrant.label,
                win_share=wins.mean if self.players > 1 else None,
                win_interval=share_interval(wins, most) if self.players > 1 else None,
                mean_score=score.mean,
                score_interval=score.interval,
                illegal=int(illegal[index]),
                errors=int(errors[index]),
                seats=held,
                seconds_per_move=float(results.seconds[index] / moves[index])
                if moves[index]
                else None,
                first_illegal=faults.get((index, "illegal")),
                first_error=faults.get((index, "error")),
            )
            standings.append(standing)
        return standings

    def __getitem__(self, agent: str | int) -> Standing:
        """An agent's standing, by its name, its label or its position."""
        return self.agents[self._index(agent)]

    def _index(self, agent: str | int) -> int:
        labels = [each.label for each in self.agents]
        if not isinstance(agent, str):
            return whole_number(agent, "An agent's position", 0, len(labels) - 1)
        if agent in labels:
            return labels.index(agent)
        if namesakes := [repr(each.label) for each in self.agents if each.name == agent]:
            raise AstrozooError(f"Several agents are {agent!r}. Say {' or '.join(namesakes)}.")
        return labels.index(find(agent, labels, "agent"))

    def difference(self, first: str | int, second: str | int, of: str | None = None) -> Estimate:
        """How far the first agent is ahead, paired by deal: `mean, (low, high)`.

        `of` is "win_share", or "mean_score", which is the default in solitaire.
        """
        measures = ["win_share", "mean_score"] if self.players > 1 else ["mean_score"]
        by_wins = find(of or measures[0], measures, "measure") == "win_share"
        values = self._seats.wins if by_wins else self._seats.scores
        return difference_of(*(self._seats.tally(values, self._index(a)) for a in (first, second)))

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        fields = ("game", "version", "options", "seed", "games", "truncated")
        agents = [{name: getattr(each, name) for name in _MATCH_FIELDS} for each in self.agents]
        return {name: getattr(self, name) for name in fields} | {"agents": agents}
