"""Measure an agent on a suite, store the result, and rewrite the results page and the README.

python -m benchmarks.leaderboard                           # only rewrite the tables
python -m benchmarks.leaderboard expert starfarers --quick
python -m benchmarks.leaderboard scripted                  # every game
python -m benchmarks.leaderboard stock-0                   # trains it first, for ten CPU-minutes
"""

import argparse
import json
import shutil
from pathlib import Path
from typing import Any

from astrozoo import arena, envs
from astrozoo.agents.kit import Suite, suite_of, suites
from astrozoo.arena.report.display import share

from .pages import fill_in, markdown_table

ROOT = Path(__file__).resolve().parents[1]
PAGES = ROOT / "docs" / "results.md", ROOT / "README.md"
RESULTS = ROOT / "benchmarks" / "results"
UNFINISHED = ROOT / "runs" / "leaderboard"
MODELS = ROOT / "runs" / "stock"
# Stock MaskablePPO, by its training seed.
STOCK = {f"stock-{seed}": seed for seed in range(3)}
AGENTS = ("random", "scripted", "search", "pretrained", "expert", *STOCK)
Result = dict[str, Any]


def measure(suite: Suite, agent: str, quick: bool, workers: int) -> None:
    """An interrupted run resumes. A finished one leaves only its result, so it can be redone."""
    file, game = _file(suite, agent), suite.game
    folder = UNFINISHED / f"{suite.name}-{file.stem}"
    player: Any = agent
    notes: Result = {"agent": agent}
    if agent in STOCK:
        from .stock import stock_model

        player = stock_model(game, STOCK[agent], MODELS / f"{game}-{STOCK[agent]}.zip")
        notes["steps"] = player.num_timesteps
    card = arena.benchmark(game, player, quick, workers=workers, out=folder)
    print(card, flush=True)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(card.to_dict() | notes, indent=1) + "\n", "utf-8")
    shutil.rmtree(folder)


def refreshed(page: Path) -> str:
    """A page, with its tables made from the stored results."""
    tables = {"suites": _rankings(), "headline": _headline(), "stock": _stock()}
    return fill_in(page.read_text("utf-8"), tables.get)


def _file(suite: Suite, agent: str) -> Path:
    return RESULTS / suite.name / f"{agent}-seed0.json"


def _stored(suite: Suite) -> dict[str, Result]:
    """By agent, from the highest score down."""
    files = [_file(suite, agent) for agent in AGENTS]
    results = [json.loads(file.read_text("utf-8")) for file in files if file.exists()]
    return {each["agent"]: each for each in sorted(results, key=lambda each: -each["score"])}


def _par(suite: Suite) -> float:
    pars = [each.par for each in suite.scenarios if each.role == "visitor"]
    return sum(pars) / len(pars)


def _headline() -> str:
    names, rows = ("scripted", "pretrained", "expert"), []
    for suite in suites().values():
        stored = _stored(suite)
        full = {name: each["score"] for name, each in stored.items() if not each["quick"]}
        scores = (f"{full[name]:.0%}" if name in full else "" for name in names)
        rows.append((envs.spec(suite.game).title, f"{_par(suite):.0%}", *scores))
    return markdown_table(("game", "par", *(f"`{name}`" for name in names)), rows)


def _rankings() -> str:
    rows = []
    for suite in suites().values():
        title = f"{envs.spec(suite.game).title}, par {100 * _par(suite):.1f}"
        for each in (each for agent, each in _stored(suite).items() if agent not in STOCK):
            low, high = (f"{100 * end:+.1f}" for end in each["exploited_interval"])
            gain = share(each["exploited"], each["exploited_interval"], "+")
            figures = (
                share(each["score"], each["score_interval"]),
                share(each["held_out_score"], each["held_out_interval"]),
                f"[{low}, {high}]" if each["quick"] else gain,
            )
            rows.append((title, f"`{each['agent']}`" + " (quick)" * each["quick"], *figures))
            title = ""
    return markdown_table(("game", "agent", "score, %", "held out, %", "exploited, points"), rows)


def _stock() -> str:
    rows = []
    for suite in suites().values():
        stored = _stored(suite)
        if runs := [stored[agent] for agent in STOCK if agent in stored]:
            steps = ", ".join(f"{each['steps'] / 1e6:.1f}" for each in runs)
            scores = ", ".join(f"{100 * each['score']:.1f}" for each in runs)
            rows.append((envs.spec(suite.game).title, steps, scores))
    return markdown_table(("game", "million steps", "suite scores, %"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agent", nargs="?", choices=AGENTS)
    parser.add_argument("games", nargs="*", help="by default all")
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--workers", type=int, default=1)
    given = parser.parse_args()
    for game in given.games or suites() if given.agent else ():
        measure(suite_of(game), given.agent, given.quick, given.workers)
    for page in PAGES:
        page.write_text(refreshed(page), "utf-8")


if __name__ == "__main__":
    main()
