"""One agent's figures in a report."""

from dataclasses import dataclass

from .intervals import Estimate, Interval, mean_of, share_interval
from .plan import Plan
from .results import Results
from .seats import Seats


@dataclass(frozen=True)
class Standing:
    """Shares and means are per seat held, and intervals are 95%.

    `label` is the name made unique. `by_seat` is the win share in each seat. Only a tournament
    gives a `rating`.
    """

    name: str
    win_share: float | None
    win_interval: Interval | None
    mean_score: float
    score_interval: Interval | None
    illegal: int
    errors: int
    label: str
    rating: float | None
    rating_interval: Interval | None
    by_seat: tuple[float, ...] | None
    seats: int
    truncated: int
    seconds_per_move: float | None
    first_illegal: str | None
    first_error: str | None


def standings_of(
    plan: Plan, results: Results, seats: Seats, ratings: list[Estimate] | None
) -> list[Standing]:
    players, all_wins = plan.schedule.players, seats.wins
    illegal, errors = seats.totals(seats.illegal), seats.totals(seats.raised)
    truncated = seats.totals(results.games["truncated"].repeat(players))
    moves = seats.totals(results.games["moves"]).tolist()
    faults = {(f.entrant, f.kind): f"In game {f.game}: {f.text}" for f in results.faults}

    def standing(index: int) -> Standing:
        wins, score = seats.tally(all_wins, index), mean_of(seats.tally(seats.scores, index))
        held, rivals = int(wins.seats.sum()), players > 1
        # An agent's seats at one table have only one win to share between them.
        most = wins.deals * players / held
        by_seat = tuple(seats.tally(all_wins, index, seat).mean for seat in range(players))
        return Standing(
            name=plan.entrants[index].name,
            win_share=wins.mean if rivals else None,
            win_interval=share_interval(wins, most) if rivals else None,
            mean_score=score.mean,
            score_interval=score.interval,
            illegal=int(illegal[index]),
            errors=int(errors[index]),
            label=plan.entrants[index].label,
            rating=ratings[index].mean if ratings else None,
            rating_interval=ratings[index].interval if ratings else None,
            by_seat=by_seat if rivals else None,
            seats=held,
            truncated=int(truncated[index]),
            seconds_per_move=float(results.seconds[index]) / moves[index] if moves[index] else None,
            first_illegal=faults.get((index, "illegal")),
            first_error=faults.get((index, "error")),
        )

    return [standing(index) for index in range(len(plan.entrants))]
