"""Measure an agent on a suite, store the result, and rewrite the leaderboard and the README.

python -m benchmarks.leaderboard                           # only rewrite the tables
python -m benchmarks.leaderboard expert starfarers --quick
python -m benchmarks.leaderboard scripted --seed 1         # every game, with a second seed
python -m benchmarks.leaderboard stock-0                   # trains it first, for ten CPU-minutes
"""

import argparse
import json
import shutil
import time
from pathlib import Path
from typing import Any

from astrozoo import agents, arena, envs
from astrozoo.agents.kit import Suite, suite_of, suites
from astrozoo.agents.registry import warm_agent
from astrozoo.arena.report.display import share
from astrozoo.envs.engine import EnvConfig

from .pages import fill_in, markdown_table

ROOT = Path(__file__).resolve().parents[1]
PAGES = ROOT / "docs" / "leaderboard.md", ROOT / "README.md"
RESULTS = ROOT / "benchmarks" / "results"
UNFINISHED = ROOT / "runs" / "leaderboard"
MODELS = ROOT / "runs" / "stock"
# Stock MaskablePPO, by its training seed.
STOCK = {f"stock-{seed}": seed for seed in range(3)}
AGENTS = ("random", "scripted", "search", "pretrained:v0", "pretrained", "expert", *STOCK)
_TIMED_SECONDS = 2.0
Result = dict[str, Any]


def measure(suite: Suite, agent: str, quick: bool, seed: int, workers: int) -> None:
    """An interrupted run resumes. A finished one leaves only its result, so it can be redone."""
    file, game = _file(suite, agent, seed), suite.game
    folder = UNFINISHED / f"{suite.name}-{file.stem}"
    player: Any = agent
    notes: Result = {"agent": agent}
    if agent in STOCK:
        from .stock import stock_model

        player = stock_model(game, STOCK[agent], MODELS / f"{game}-{STOCK[agent]}.zip")
        notes["steps"] = player.num_timesteps
    card = arena.benchmark(game, player, quick, seed, workers=workers, out=folder)
    print(card, flush=True)
    if seed == 0:
        notes["cpu_seconds"] = cpu_seconds(game, player)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(card.to_dict() | notes, indent=1) + "\n", "utf-8")
    shutil.rmtree(folder)


def cpu_seconds(game: str, agent: Any) -> float:
    """The CPU time of one game among scripted bots, in a batch that takes a few seconds."""
    players, games = [agents.make(each, game) for each in (agent, "scripted")], 4
    for player in players:
        warm_agent(player, EnvConfig.parse(game))
    while True:
        started = time.process_time()
        arena.match(game, players, games, chunk=games, fresh_deals=True)
        if (seconds := time.process_time() - started) > _TIMED_SECONDS or games > 10**4:
            return seconds / games
        games *= 4


def refreshed(page: Path) -> str:
    """A page, with its tables made from the stored results."""
    tables = {suite.game: _ranking(suite) for suite in suites().values()}
    tables |= {f"{suite.game}_scenarios": _scenarios(suite) for suite in suites().values()}
    tables |= {"second_seed": _second_seed(), "headline": _headline(), "stock": _stock()}
    return fill_in(page.read_text("utf-8"), tables.__getitem__)


def _file(suite: Suite, agent: str, seed: int) -> Path:
    return RESULTS / suite.name / f"{agent.replace(':', '-')}-seed{seed}.json"


def _stored(suite: Suite, seed: int = 0) -> dict[str, Result]:
    """By agent, from the highest score down."""
    files = [_file(suite, agent, seed) for agent in AGENTS]
    results = [json.loads(file.read_text("utf-8")) for file in files if file.exists()]
    return {each["agent"]: each for each in sorted(results, key=lambda each: -each["score"])}


def _mark(result: Result) -> str:
    return " (quick)" if result["quick"] else ""


def _label(result: Result) -> str:
    return f"`{result['agent']}`{_mark(result)}"


def _score(result: Result) -> str:
    return share(result["score"], result["score_interval"]) + _mark(result)


def _headline() -> str:
    names, rows = ("scripted", "pretrained", "search", "expert"), []
    for suite in suites().values():
        stored = _stored(suite)
        pars = [each.par for each in suite.scenarios if each.role == "visitor"]
        scores = (f"{stored[name]['score']:.0%}" if name in stored else "" for name in names)
        rows.append((envs.spec(suite.game).title, f"{sum(pars) / len(pars):.0%}", *scores))
    return markdown_table(("game", "par", *(f"`{name}`" for name in names)), rows)


def _ranking(suite: Suite) -> str:
    rows = []
    for each in _stored(suite).values():
        attacks = [one for one in each["scenarios"] if one["role"] == "resident"]
        worst = max(attacks, key=lambda one: one["win_share"] - one["par"])
        low, high = (f"{100 * end:+.1f}" for end in each["exploited_interval"])
        gain = share(each["exploited"], each["exploited_interval"], "+")
        figures = (
            share(each["score"], each["score_interval"]),
            share(each["held_out_score"], each["held_out_interval"]),
            f"{low} to {high}" if each["quick"] else gain,
        )
        rows.append((_label(each), *figures, worst["name"], f"{1000 * each['cpu_seconds']:,.2f}"))
    header = "agent", "score, %", "held out, %", "exploited, points", "by", "CPU ms a game"
    return markdown_table(header, rows)


def _scenarios(suite: Suite) -> str:
    results = [result for agent, result in _stored(suite).items() if agent not in STOCK]
    rows = [
        (
            scenario.name + " *" * suite.is_held_out(scenario),
            scenario.role,
            f"{100 * scenario.par:.0f}",
            *(f"{100 * each['scenarios'][row]['win_share']:.0f}" for each in results),
        )
        for row, scenario in enumerate(suite.scenarios)
    ]
    return markdown_table(("rivals", "role", "par", *map(_label, results)), rows)


def _stock() -> str:
    rows = []
    for suite in suites().values():
        stored = _stored(suite)
        if runs := [stored[agent] for agent in STOCK if agent in stored]:
            steps = ", ".join(f"{each['steps'] / 1e6:.1f}" for each in runs)
            scores = ", ".join(f"{100 * each['score']:.1f}" for each in runs)
            mean = 100 * sum(each["score"] for each in runs) / len(runs)
            scripted = f"{100 * stored['scripted']['score']:.1f}"
            rows.append((envs.spec(suite.game).title, steps, scores, f"{mean:.1f}", scripted))
    header = "game", "million steps", "scores, %", "their mean", "`scripted`'s score"
    return markdown_table(header, rows)


def _second_seed() -> str:
    rows = []
    for suite in suites().values():
        firsts = _stored(suite)
        for agent, second in _stored(suite, 1).items():
            if first := firsts.get(agent):
                agree = [_overlap(first, second, key) for key in ("score", "exploited")]
                rows.append((suite.game, f"`{agent}`", _score(first), _score(second), *agree))
    header = "game", "agent", "seed 0", "seed 1", "scores agree", "`exploited` agrees"
    return markdown_table(header, rows)


def _overlap(first: Result, second: Result, key: str) -> str:
    lows, highs = zip(first[f"{key}_interval"], second[f"{key}_interval"], strict=True)
    return "yes" if max(lows) <= min(highs) else "no"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agent", nargs="?", choices=AGENTS)
    parser.add_argument("games", nargs="*", help="by default all")
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--seed", type=int, default=0, choices=(0, 1))
    parser.add_argument("--workers", type=int, default=1)
    given = parser.parse_args()
    for game in given.games or suites() if given.agent else ():
        measure(suite_of(game), given.agent, given.quick, given.seed, given.workers)
    for page in PAGES:
        page.write_text(refreshed(page), "utf-8")


if __name__ == "__main__":
    main()
