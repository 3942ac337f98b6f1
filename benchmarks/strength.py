"""Measure agents in matches, and rewrite their tables and plots in docs/results.md.

    python -m benchmarks.strength match GAME AGENT [--games N] [-o KEY=VALUE]
                                                   [--rival AGENT [--resident]]
    python -m benchmarks.strength solitaire
    python -m benchmarks.strength calibration GAME [--games N]
    python -m benchmarks.strength values GAME [--games N]
    python -m benchmarks.strength page

The rival `styles` stands for each style of the scripted bot in turn, the held-out ones too.
Each measurement replaces its own entry of results/strength.json, from which `page` works.
"""

import argparse
import itertools
import json
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import filelock
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from scipy.special import softmax
from scipy.stats import spearmanr

from astrozoo import agents, arena, envs
from astrozoo.agents.expert import expert_agent
from astrozoo.agents.registry import warm_agent
from astrozoo.agents.scripted import held_out, styles
from astrozoo.agents.search.simulate import final_values, simulate
from astrozoo.arena.report.display import share
from astrozoo.envs.engine import EnvConfig, GamePool, Runner

from .pages import fill_in, markdown_table

RESULTS = Path(__file__).with_name("results") / "strength.json"
PAGE = Path(__file__).parents[1] / "docs" / "results.md"
SEED = 0  # tuning uses seed 100, and training's deals come from a hash of its own
ENOUGH_GAMES = 400  # for a tenth of the calibration plot to count
DICE, SOLITAIRE_DEALS = "empire_admiral_fleet", 200_000
_ASKED_A_GAME, _WORLDS = 8, 32
_PLOTTED = {"expert": "o", "search": "s", "pretrained": "D"}
Entry = dict[str, Any]


def play(game: str, name: str, rival: str, games: int, options: list[str], resident: bool) -> Entry:
    """One agent with the rival in all other seats, or as the `resident` the other way round."""
    agent, rules = agents.make(name, game, SEED), dict(each.split("=") for each in options)
    chosen: dict[str, Any] = {"seed": SEED, "workers": 1, **rules}
    for each in (agent, agents.make(rival, game)):
        warm_agent(each, EnvConfig.parse(game))
    started = time.process_time()
    players = [rival, agent] if resident else [agent, rival]
    report = arena.match(game, players, games=games, chunk=250, **chosen)
    own, seconds = report[int(resident)], (time.process_time() - started) / report.games
    if not own.win_interval:
        raise SystemExit("Play more games: intervals need two deals.")
    return {
        "game": game,
        "agent": name,
        "rival": rival,
        "options": options,
        "resident": resident,
        "games": report.games,
        "par": 1 / report.players,
        "win_share": own.win_share,
        "interval": own.win_interval,
        "seconds": seconds,
    }


def solitaire(agent: str) -> Entry:
    """An agent's mean score at dice solitaire, as a share of `optimal`'s on the same deals."""
    players, games = [agent, "optimal"], 2 * SOLITAIRE_DEALS
    report = arena.tournament(DICE, players, games, SEED, players=1, workers=1, chunk=1000)
    gap, best = report.difference(agent, "optimal"), report["optimal"].mean_score
    interval = [1 + each / best for each in gap.interval or ()]
    return {"deals": report.deals, "share": 1 + gap.mean / best, "interval": interval}


def win_shares(rewards: Any) -> Any:
    """Each seat's share of the win, from the total rewards [games, players] of finished games."""
    players = rewards.shape[1]
    return (rewards * (players - 1) + 1) / players


def calibrate(game: str, games: int) -> Entry:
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
    won = win_shares(rewards)[rows[:, None], seats]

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


def move_values(game: str, games: int) -> Entry:
    """Compare the gains that `analyse` claims with those of playing both moves to the end.

    Each scripted game gives one decision. Its pair is two of the moves that the expert tried.
    """
    expert, bot = expert_agent(game, SEED), agents.make("scripted", game)
    batch, rng = envs.make_batch(game, games, autoreset=False), np.random.default_rng(SEED)
    step, states, met = batch.reset(seed=SEED), batch.game_state.copy(), np.zeros(games)
    while (choices := step.action_mask.sum(axis=1)).any():
        met += choices > 1
        is_kept = (choices > 1) & (rng.random(games) * met < 1)  # as in reservoir sampling
        states[is_kept] = batch.game_state[is_kept]
        step = batch.step(bot.act(batch.decisions()), out=step)
    batch.load(states)
    values = expert.analyse(batch.decisions()).values
    rows = np.flatnonzero(np.isfinite(values).sum(axis=1) > 1)
    pairs = np.array([rng.permutation(np.flatnonzero(np.isfinite(values[n])))[:2] for n in rows])

    def play_out(pool: GamePool, seats: Any) -> Any:
        Runner(pool, [bot], np.zeros((pool.count, pool.players), np.int64)).play(pool.all)
        return final_values(pool, seats)

    results = simulate(batch.decisions(rows), pairs, play_out, _WORLDS, SEED + 1, keep_log=False)
    claimed, played = np.diff(values[rows[:, None], pairs])[:, 0], np.diff(results, axis=1)[:, 0]
    gains, squares = played.mean(axis=1), claimed @ claimed
    slope = claimed @ gains / squares
    error = 1.96 * np.linalg.norm(claimed * (gains - slope * claimed)) / squares
    halves = played[:, : _WORLDS // 2].mean(axis=1), played[:, _WORLDS // 2 :].mean(axis=1)
    return {
        "game": game,
        "pairs": len(rows),
        "slope": [float(each) for each in (slope, slope - error, slope + error)],
        "rank": float(spearmanr(claimed, gains).statistic),
        "halves": float(spearmanr(*halves).statistic),
    }


def store(kind: str, key: str, entry: Entry) -> None:
    print(json.dumps(entry))
    with filelock.FileLock(Path(tempfile.gettempdir(), "astrozoo-strength.lock")):
        stored = json.loads(RESULTS.read_text()) if RESULTS.exists() else {}
        stored.setdefault(kind, {})[key] = entry
        RESULTS.write_text(json.dumps(stored, indent=1, sort_keys=True) + "\n")


def refreshed() -> str:
    """The page, with its tables made from the stored results."""
    stored = json.loads(RESULTS.read_text())
    ladder, others = _matches(stored)
    tables = {
        "strength": markdown_table(
            ("game", "agent", "games", "win share, %", "CPU ms a game"),
            _by_game(
                (each, f"`{each['agent']}`", *_figures(each), _rounded(1000 * each["seconds"]))
                for each in ladder
            ),
        ),
        "rivals": markdown_table(
            ("game", "agent", "against", "games", "win share, %"), _by_game(_rival_rows(others))
        ),
        "solitaire": markdown_table(
            ("agent", "mean score, % of `optimal`'s"),
            [
                (f"`{name}`", _percent(each["share"], each["interval"]))
                for name, each in sorted(stored["solitaire"].items(), key=lambda i: i[1]["share"])
            ],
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
                for each in stored["calibration"].values()
            ],
        ),
        "values": markdown_table(
            ("game", "pairs", "slope", "rank agreement", "between halves"),
            [
                (
                    envs.spec(each["game"]).title,
                    f"{each['pairs']:,}",
                    "{:.2f} [{:.2f}, {:.2f}]".format(*each["slope"]),
                    f"{each['rank']:.2f}",
                    f"{each['halves']:.2f}",
                )
                for each in stored["values"].values()
            ],
        ),
    }
    return fill_in(PAGE.read_text("utf-8"), tables.get)


def write_page() -> None:
    stored = json.loads(RESULTS.read_text())
    PAGE.write_text(refreshed(), "utf-8")
    _plot_strength(_matches(stored)[0]).savefig(PAGE.with_name("strength.png"))
    calibrations = list(stored["calibration"].values())
    _plot_calibration(calibrations).savefig(PAGE.with_name("expert_calibration.png"))


def _matches(stored: Entry) -> tuple[list[Entry], list[Entry]]:
    """Those against `scripted` at the default table, from each agent's cheapest, and the others."""
    matches = list(stored["matches"].values())
    ladder = [each for each in matches if each["rival"] == "scripted" and not each["options"]]
    ladder.sort(key=lambda each: (each["game"], _kind(each), each["seconds"]))
    return ladder, [each for each in matches if each not in ladder]


def _kind(each: Entry) -> str:
    return str(each["agent"]).partition(":")[0]


def _rounded(number: float) -> str:
    return f"{float(f'{number:.2g}'):,g}"


def _percent(value: float, interval: list[float]) -> str:
    return f"{100 * value:.2f} [{100 * interval[0]:.2f}, {100 * interval[1]:.2f}]"


def _figures(each: Entry) -> tuple[str, str]:
    return f"{each['games']:,}", share(each["win_share"], each["interval"])


def _by_game(rows: Iterable[tuple[Any, ...]]) -> Iterator[tuple[str, ...]]:
    """Rows that begin with an entry, which becomes its game's title in that game's first row."""
    for game, own in itertools.groupby(rows, lambda row: row[0]["game"]):
        for place, (_, *cells) in enumerate(own):
            yield "" if place else envs.spec(game).title, *cells


def _rival_rows(matches: list[Entry]) -> Iterator[tuple[Any, ...]]:
    """A row for each match, but of an agent's matches against all styles only the hardest."""
    for (game, agent), group in itertools.groupby(matches, lambda e: (e["game"], e["agent"])):
        own = list(group)
        styled = [each for each in own if each["rival"] in _styles(game) and not each["options"]]
        is_all = len(styled) == len(_styles(game))
        hardest = min(styled, key=lambda each: each["interval"][0]) if is_all else None
        for each in (each for each in own if each is hardest or not is_all or each not in styled):
            seats = 1 if each["resident"] else round(1 / each["par"]) - 1
            notes = [f"`{one}`" for one in each["options"] if not one.startswith("players=")]
            notes += [f"the hardest of {len(styled)} styles"] * (each is hardest)
            against = ", ".join([f"{seats} `{each['rival']}`", *notes])
            own_seats = f"{round(1 / each['par']) - 1} " * each["resident"]
            yield each, f"{own_seats}`{agent}`", against, *_figures(each)


def _styles(game: str) -> list[str]:
    return [f"scripted:{each}" for each in (*styles(game), *held_out(game))]


def _plot_strength(ladder: list[Entry]) -> Figure:
    figure = Figure(figsize=(9, 6), layout="constrained")
    games = dict.fromkeys(each["game"] for each in ladder)
    for axes, game in zip(figure.subplots(2, 2).flat, games, strict=True):
        for kind, marker in _PLOTTED.items():
            own = [each for each in ladder if (each["game"], _kind(each)) == (game, kind)]
            seconds, shares = ([each[key] for each in own] for key in ("seconds", "win_share"))
            errors = abs(np.transpose([each["interval"] for each in own]) - shares)
            axes.errorbar(seconds, shares, errors, marker=marker, label=kind)
        axes.axhline(own[0]["par"], color="grey", linestyle="--", label="par")
        axes.set(xscale="log", title=envs.spec(game).title)
        axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_formatter("")
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    figure.supxlabel("CPU seconds a game")
    figure.supylabel("win share against scripted")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=4)
    return figure


def _plot_calibration(calibrations: list[Entry]) -> Figure:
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
    parser.add_argument("job", choices=("match", "solitaire", "calibration", "values", "page"))
    parser.add_argument("game", nargs="?", choices=envs.games())
    parser.add_argument("agent", nargs="?", default="expert", help="such as search or expert:200")
    parser.add_argument("--rival", default="scripted")
    parser.add_argument("--resident", action="store_true", help="the rival gets only one seat")
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("-o", "--option", action="append", default=[])
    given = parser.parse_args()
    if given.job == "page":
        write_page()
    elif given.job == "solitaire":
        for agent in ("random", "scripted", "pretrained"):
            store("solitaire", agent, solitaire(agent))
    elif given.game is None:
        parser.error("name a game")
    elif given.job == "calibration":
        store("calibration", given.game, calibrate(given.game, given.games))
    elif given.job == "values":
        store("values", given.game, move_values(given.game, given.games))
    else:
        for rival in _styles(given.game) if given.rival == "styles" else [given.rival]:
            entry = play(given.game, given.agent, rival, given.games, given.option, given.resident)
            store("matches", " ".join([given.game, given.agent, rival, *given.option]), entry)


if __name__ == "__main__":
    main()
