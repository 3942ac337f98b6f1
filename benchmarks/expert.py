"""Measures `expert`, and writes its tables and plots into docs/expert.md.

    python -m benchmarks.expert match GAME [--budget N] [--games N] [-o KEY=VALUE]
                                           [--rival AGENT [--resident]]
    python -m benchmarks.expert calibration GAME [--games N]
    python -m benchmarks.expert page

The rival `styles` stands for each style of the scripted bot in turn, the held-out ones too.
Each measurement replaces its own entry of expert_results.json, from which `page` works.
"""

import argparse
import json
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import filelock
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from scipy.special import softmax

from astrozoo import agents, arena, envs
from astrozoo.agents.expert import expert_agent
from astrozoo.agents.registry import warm_agent
from astrozoo.agents.scripted import held_out, styles
from astrozoo.envs.engine import EnvConfig

from .pages import fill_in, markdown_table

RESULTS = Path(__file__).with_name("expert_results.json")
PAGE = Path(__file__).parents[1] / "docs" / "expert.md"
SEED = 0  # tuning uses seed 100, and training's deals come from a hash of its own
ENOUGH_GAMES = 400  # for a tenth of the calibration plot to count
_ASKED_A_GAME = 8
# CPU seconds a game and the win share, as docs/agents.md gives them for `search`.
SEARCH = {
    "empire_admiral_fleet": [(0.002, 0.523), (0.008, 0.524)],
    "galaxy_trucker": [(1.0, 0.435), (11, 0.481)],
    "merchant_prince": [(0.45, 0.621), (3.0, 0.685)],
    "starfarers": [(2.0, 0.408), (25, 0.55)],
}


def play(
    game: str, budget: int | None, rival: str, games: int, options: list[str], resident: bool
) -> dict[str, Any]:
    """One expert with the rival in all other seats, or as the `resident` the other way round."""
    expert, rules = expert_agent(game, SEED, budget), dict(each.split("=") for each in options)
    chosen: dict[str, Any] = {"seed": SEED, "workers": 1, **rules}
    for agent in (expert, agents.make(rival, game)):
        warm_agent(agent, EnvConfig.parse(game))
    started = time.process_time()
    players = [rival, expert] if resident else [expert, rival]
    report = arena.match(game, players, games=games, chunk=250, **chosen)
    own, seconds = report[int(resident)], (time.process_time() - started) / report.games
    if own.first_error or not own.win_interval:
        raise SystemExit(own.first_error or "Play more games: intervals need two deals.")
    return {
        "game": game,
        "rival": rival,
        "options": options,
        "resident": resident,
        "budget": expert.budget,
        "is_default": expert.budget == expert_agent(game).budget,
        "games": report.games,
        "par": 1 / report.players,
        "win_share": own.win_share,
        "interval": own.win_interval,
        "seconds": seconds,
    }


def calibrate(game: str, games: int) -> dict[str, Any]:
    """Ask for the win chances at some decisions of scripted games, and see who won."""
    expert, bot = expert_agent(game, SEED), agents.make("scripted", game)
    length = arena.match(game, ["scripted"], games=100, workers=1).to_pandas().moves.mean()
    batch, rng = envs.make_batch(game, games, autoreset=False), np.random.default_rng(SEED)
    step, players, asked = batch.reset(seed=SEED), batch.players, []
    rewards = np.zeros((games, players))
    while (playing := step.action_mask.any(axis=1)).any():
        decisions = batch.decisions()
        rows = np.flatnonzero(playing & (rng.random(games) < _ASKED_A_GAME / (length * players)))
        seats = (decisions.seat[rows, None] + np.arange(players)) % players
        scores = step.scores[rows[:, None], seats]
        asked.append((rows, seats, expert.win_chances(decisions[rows]), scores))
        step = batch.step(bot.act(decisions), out=step)
        rewards += step.rewards
    rows, seats, chances, scores = map(np.concatenate, zip(*asked, strict=True))
    won = (rewards[rows[:, None], seats] * (players - 1) + 1) / players

    def brier(guesses: Any) -> float:
        return float(np.square(guesses - won).sum(axis=1).mean())

    tenths, found = np.minimum(chances * 10, 9).astype(int), []
    for tenth in range(10):
        inside = tenths == tenth
        if (count := len(set(rows[inside.any(axis=1)]))) >= ENOUGH_GAMES:
            found.append([float(chances[inside].mean()), float(won[inside].mean()), count])
    # The softmax gets the temperature that suits these very games best.
    simple = min(brier(softmax(scores / each, axis=1)) for each in np.geomspace(0.1, 100, 61))
    return {
        "game": game,
        "games": games,
        "brier": brier(chances),
        "softmax": simple,
        "tenths": found,
    }


def store(kind: str, key: str, entry: dict[str, Any]) -> None:
    print(json.dumps(entry))
    with filelock.FileLock(Path(tempfile.gettempdir(), "astrozoo-expert-results.lock")):
        stored = json.loads(RESULTS.read_text()) if RESULTS.exists() else {}
        stored.setdefault(kind, {})[key] = entry
        RESULTS.write_text(json.dumps(stored, indent=1, sort_keys=True) + "\n")


def write_page() -> None:
    stored = json.loads(RESULTS.read_text())
    matches = sorted(stored["matches"].values(), key=lambda each: (each["game"], each["budget"]))
    ladder = [each for each in matches if each["rival"] == "scripted" and not each["options"]]
    calibrations = list(stored["calibration"].values())
    tables = {
        "strength": markdown_table(
            ("game", "par", "budget", "games", "win share", "CPU seconds a game"),
            [(*_cells(each), f"{each['seconds']:.2g}") for each in ladder],
        ),
        "rivals": markdown_table(
            ("game", "rivals", "par", "games", "win share"),
            [row for game in SEARCH for row in _rival_rows(game, matches, ladder)],
        ),
        "calibration": markdown_table(
            ("game", "games", "Brier score", "softmax over scores", "worst tenth, in points"),
            [
                (
                    envs.spec(each["game"]).title,
                    f"{each['games']:,}",
                    f"{each['brier']:.3f}",
                    f"{each['softmax']:.3f}",
                    f"{100 * max(abs(said - true) for said, true, _ in each['tenths']):.1f}",
                )
                for each in calibrations
            ],
        ),
    }
    PAGE.write_text(fill_in(PAGE.read_text("utf-8"), tables.get), "utf-8")
    _plot_strength(ladder).savefig(PAGE.with_name("expert_strength.png"))
    _plot_calibration(calibrations).savefig(PAGE.with_name("expert_calibration.png"))


def _rival_rows(game: str, matches: list[Any], ladder: list[Any]) -> Iterator[tuple[str, ...]]:
    """A row for each rival, but only one for all the styles."""
    own = [each for each in matches if each["game"] == game and each not in ladder]
    styled = [each for each in own if each["rival"].startswith("scripted:")]
    named = [(_rivals(each), each) for each in own if each not in styled]
    if hardest := min(styled, key=lambda each: each["interval"][0], default=None):
        named.append((f"{_rivals(hardest)}, the hardest of {len(styled)} styles", hardest))
    for name, each in named:
        title, par, _, games, share = _cells(each)
        yield title, name, par, games, share


def _rivals(each: dict[str, Any]) -> str:
    seats = ["in one seat"] * each["resident"]
    return ", ".join([f"`{each['rival']}`", *seats, *each["options"]])


def _cells(each: dict[str, Any]) -> tuple[str, ...]:
    low, high = each["interval"]
    return (
        envs.spec(each["game"]).title,
        f"{each['par']:.0%}",
        f"**{each['budget']}**" if each["is_default"] else str(each["budget"]),
        f"{each['games']:,}",
        f"{each['win_share']:.1%} ({100 * low:.1f} to {100 * high:.1f})",
    )


def _plot_strength(ladder: list[dict[str, Any]]) -> Figure:
    figure = Figure(figsize=(9, 6), layout="constrained")
    for axes, game in zip(figure.subplots(2, 2).flat, SEARCH, strict=True):
        own = [each for each in ladder if each["game"] == game]
        shares = np.array([each["win_share"] for each in own])
        errors = abs(np.transpose([each["interval"] for each in own]) - shares)
        axes.errorbar([each["seconds"] for each in own], shares, errors, marker="o", label="expert")
        axes.plot(*zip(*SEARCH[game], strict=True), marker="s", label="search")
        axes.axhline(own[0]["par"], color="grey", linestyle="--", label="par")
        axes.set(xscale="log", title=envs.spec(game).title)
        axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_formatter("")
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    figure.supxlabel("CPU seconds a game")
    figure.supylabel("win share against scripted")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return figure


def _plot_calibration(calibrations: list[dict[str, Any]]) -> Figure:
    figure = Figure(figsize=(5.5, 5), layout="constrained")
    axes = figure.subplots()
    axes.fill_between([0, 1], [-0.05, 0.95], [0.05, 1.05], color="0.9", label="within 5 points")
    for each in calibrations:
        said, true, _ = np.transpose(each["tenths"])
        axes.plot(said, true, marker=".", label=envs.spec(each["game"]).title)
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="win_chances", ylabel="share of wins")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    axes.legend(frameon=False)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("job", choices=("match", "calibration", "page"))
    parser.add_argument("game", nargs="?", choices=envs.games())
    parser.add_argument("--budget", type=int)
    parser.add_argument("--rival", default="scripted")
    parser.add_argument("--resident", action="store_true", help="the rival gets only one seat")
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("-o", "--option", action="append", default=[])
    given = parser.parse_args()
    if given.job == "page":
        write_page()
    elif given.game is None:
        parser.error("name a game")
    elif given.job == "calibration":
        store("calibration", given.game, calibrate(given.game, given.games))
    else:
        every_style = [f"scripted:{each}" for each in (*styles(given.game), *held_out(given.game))]
        for rival in every_style if given.rival == "styles" else [given.rival]:
            entry = play(given.game, given.budget, rival, given.games, given.option, given.resident)
            key = [given.game, str(entry["budget"]), rival, *given.option]
            store("matches", " ".join(key), entry)


if __name__ == "__main__":
    main()
