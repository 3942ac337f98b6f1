"""Measure `search` against scripted bots, at several budgets on the same deals.

    python benchmarks/search.py starfarers --scales 1 10 --games 400

A row's gain is its win share less the first row's, in points, paired by deal. Intervals are 95%.
"""

import argparse
import time

import numpy as np

from astrozoo import arena, envs
from astrozoo.agents.search import SearchAgent
from astrozoo.agents.search.settings import settings_of
from astrozoo.arena.report.stats import Tally, difference_of


def measure(game: str, agent: SearchAgent, games: int, seed: int) -> tuple[str, Tally]:
    """A row's cells (games, win share, lead in score, CPU time), and each deal's wins."""
    arena.match(game, ["search:1", "scripted"], games=1, workers=1)
    agent.warm()
    started = time.process_time()
    report = arena.match(game, [agent, "scripted"], games=games, seed=seed, workers=1)
    seconds = (time.process_time() - started) / report.games
    standing, (lead, leads) = report[0], report.difference(0, 1, "mean_score")
    if standing.first_error or not standing.win_interval or not leads:
        raise SystemExit(standing.first_error or "Play more games: intervals need two deals.")
    low, high = standing.win_interval
    share = f"{standing.win_share:.1%} ({low:.1%} to {high:.1%})"
    cells = f"{report.games} | {share} | {lead:+.2f} ± {leads[1] - lead:.2f} | {seconds:.3f}"
    seats = report.to_pandas()
    wins = seats[seats.agent == standing.label].groupby("deal").win
    return cells, Tally(wins.sum().to_numpy(), wins.size().to_numpy())


def paired_gain(wins: Tally, first: Tally) -> str:
    gain, interval = difference_of(wins, first)
    if not interval or np.array_equal(wins.totals, first.totals):
        return ""
    return f"{100 * gain:+.1f} ± {100 * (interval[1] - gain):.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("game", choices=envs.games())
    parser.add_argument("--scales", nargs="+", type=float, default=[1], help="of the usual budget")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    print("| budget | games | win share | lead in score | CPU seconds a game | gain |")
    print("| --- " * 6 + "|")
    first: Tally | None = None
    for scale in given.scales:
        budget = round(scale * settings_of(given.game, {}).budget)
        settings = settings_of(given.game, {"budget": budget})
        agent = SearchAgent(f"search:{budget}", given.game, given.seed, settings)
        cells, wins = measure(given.game, agent, given.games, given.seed)
        first = first or wins
        print(f"| {budget} | {cells} | {paired_gain(wins, first)} |", flush=True)


if __name__ == "__main__":
    main()
