"""Train from scratch on the tasks, store the results, and rewrite their tables.

python -m benchmarks.learning                            # only rewrite the tables and the curves
python -m benchmarks.learning starfarers navigate        # the seeds that are not stored yet
python -m benchmarks.learning merchant_prince full --seed 1 --without progress
python -m benchmarks.learning starfarers --recipe runs/starfarers   # the scratch recipe, resumably
"""

import argparse
import json
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import torch
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.vec_env import VecEnv, VecNormalize

from astrozoo import agents, arena, envs, training

from .pages import fill_in, markdown_table

ROOT = Path(__file__).resolve().parents[1]
GUIDE, PAGE, CURVES = (
    ROOT / "docs" / name for name in ("learning.md", "results.md", "learning.png")
)
RESULTS = ROOT / "benchmarks" / "results" / "learning"
SEEDS, PARTS = range(3), ("progress", "assist", "network")
_POINTS, _CURVE_GAMES = 6, 240
Result = dict[str, Any]
Point = tuple[int, float]  # the steps so far, and the mean score


class Setting(NamedTuple):
    """What differs from task to task."""

    steps: int
    gamma: float
    gae_lambda: float
    assist: float = 0.0
    policy: str = "GamePolicy"
    learning_rate: float = 0.005
    entropy: float = 0.01
    epochs: int = 2


_DICE = Setting(250_000, 0.97, 0.8)
_PRINCE = Setting(300_000, 0.99, 0.9, learning_rate=0.003, entropy=0.02)
_TRUCKER = Setting(1_500_000, 0.98, 0.75, assist=0.3, learning_rate=0.004, epochs=1)
_STARFARER = Setting(1_200_000, 0.95, 0.7, assist=0.4, epochs=1)
SETTINGS = {
    **{("empire_admiral_fleet", task): _DICE for task in ("solitaire", "plain", "short", "full")},
    ("merchant_prince", "trade"): _PRINCE._replace(steps=700_000, assist=0.5),
    ("merchant_prince", "discard"): _PRINCE,
    ("merchant_prince", "short"): _PRINCE._replace(steps=700_000, assist=0.5),
    ("merchant_prince", "full"): _PRINCE._replace(
        steps=7_000_000, gamma=0.995, assist=0.5, policy="MlpPolicy", entropy=0.01, epochs=1
    ),
    ("galaxy_trucker", "weld"): Setting(800_000, 0.98, 0.8, learning_rate=0.004),
    ("galaxy_trucker", "flight"): Setting(300_000, 0.97, 0.7, learning_rate=0.004),
    ("galaxy_trucker", "short"): _TRUCKER,
    ("galaxy_trucker", "full"): _TRUCKER._replace(steps=1_000_000),
    ("starfarers", "navigate"): Setting(600_000, 0.9, 0.6),
    ("starfarers", "build"): Setting(400_000, 0.98, 0.7),
    ("starfarers", "bargain"): Setting(2_500_000, 0.99, 0.7, learning_rate=0.003, epochs=1),
    ("starfarers", "short"): _STARFARER,
    ("starfarers", "full"): _STARFARER._replace(steps=1_000_000),
}
_GAMES = list(dict.fromkeys(game for game, _ in SETTINGS))


def make_model(game: str, task: str, seed: int, without: str | None) -> MaskablePPO:
    """An untrained model, which may lack one of the `PARTS`."""
    setting = SETTINGS[game, task]
    reward = "win" if without == "progress" else "progress"
    assist = 0.0 if without == "assist" else setting.assist
    env: VecEnv = training.make_vec_env(game, 256, task=task, reward=reward, assist=assist)
    policy: Any = training.GamePolicy
    policy_kwargs: dict[str, Any] = {"game": game, "network": "scratch"}
    if without == "network" or setting.policy == "MlpPolicy":
        env, policy, policy_kwargs = (
            VecNormalize(env, norm_reward=False, epsilon=0.01),
            "MlpPolicy",
            {},
        )
    return MaskablePPO(
        policy,
        env,
        lambda left: setting.learning_rate * left,
        n_steps=16,
        batch_size=512,
        n_epochs=setting.epochs,
        gamma=setting.gamma,
        gae_lambda=setting.gae_lambda,
        ent_coef=setting.entropy,
        policy_kwargs=policy_kwargs,
        seed=seed,
        device="cpu",
    )


class _Curve(BaseCallback):
    """Plays a few games at even intervals, unassisted, and keeps the time that they take."""

    def __init__(self, game: str, task: str) -> None:
        super().__init__()
        self.game, self.task, self.seconds = game, task, 0.0
        self.points: list[Point] = []

    def _on_rollout_start(self) -> None:
        if self.model.num_timesteps * _POINTS >= len(self.points) * self.locals["total_timesteps"]:
            began = time.process_time()
            players = envs.spec(self.game, **envs.spec(self.game).tasks[self.task].options)
            table = [agents.make(self.model, self.game, temperature=0), "scripted"]
            report = arena.match(
                self.game, table[: players.options.players], _CURVE_GAMES, task=self.task
            )
            self.points.append((self.model.num_timesteps, report.agents[0].mean_score))
            self.seconds += time.process_time() - began

    def _on_step(self) -> bool:
        return True


def measure(game: str, task: str, seed: int, without: str | None) -> None:
    """Train one model on one thread, and store its scorecard with its curve and its CPU time."""
    torch.set_num_threads(1)
    model, curve = make_model(game, task, seed, without), _Curve(game, task)
    is_assisted = SETTINGS[game, task].assist and without != "assist"
    began = time.process_time()
    model.learn(
        SETTINGS[game, task].steps, [curve, *[training.AssistSchedule(0.5)] * bool(is_assisted)]
    )
    seconds = time.process_time() - began - curve.seconds
    agent, file = agents.make(model, game, temperature=0), _file(game, task, seed, without)
    _store(
        file,
        arena.benchmark(game, agent, task=task, workers=1),
        seconds,
        curve.points,
        model.num_timesteps,
    )


def measure_recipe(game: str, run: Path) -> None:
    """Train by the scratch recipe on one thread, or finish its run, and store the result."""
    training.train(game, run, recipe="scratch", config={"threads": 1}, resume=run.exists())
    curve = pd.read_csv(run / "curve.csv")
    card = arena.benchmark(game, run, task="full", workers=1, name="scratch")
    *points, (steps, _) = zip(curve["steps"].tolist(), curve["mean"].tolist(), strict=True)
    _store(_recipe_file(game), card, curve["seconds"].max(), points, steps)


def _store(file: Path, card: Any, seconds: float, points: list[Point], steps: int) -> None:
    print(card.citation, f"{seconds:.0f} CPU seconds.", flush=True)
    own = {"cpu_seconds": round(seconds, 1), "curve": [*points, (steps, card.mean_score)]}
    RESULTS.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(card.to_dict() | own) + "\n", "utf-8")


def _file(game: str, task: str, seed: int, without: str | None) -> Path:
    return RESULTS / f"{game}-{task}{f'-without-{without}' * bool(without)}-seed{seed}.json"


def _recipe_file(game: str) -> Path:
    return RESULTS / f"{game}-recipe.json"


def _read(*files: Path) -> list[Result]:
    return [json.loads(file.read_text("utf-8")) for file in files if file.exists()]


def _stored(game: str, task: str, without: str | None = None) -> list[Result]:
    return _read(*(_file(game, task, seed, without) for seed in SEEDS))


def _mean(results: list[Result], key: str) -> float:
    return float(np.mean([each[key] for each in results]))


def _results_table() -> str:
    rows = []
    for (game, task), setting in SETTINGS.items():
        if results := _stored(game, task):
            par = results[0]["par"]
            rows.append(
                (
                    f"`{game} {task}`",
                    setting.policy,
                    f"{setting.steps / 1e6:g}",
                    f"{_mean(results, 'cpu_seconds') / 60:.1f}",
                    ", ".join(f"{each['normalized']:.2f}" for each in results),
                    f"**{_mean(results, 'normalized'):.2f}**",
                    f"{_mean(results, 'win_share'):.0%} ({par:.0%})" if par else "",
                )
            )
    header = "task", "policy", "million steps", "CPU minutes", "seeds", "mean", "wins (par)"
    return markdown_table(header, rows)


def _recipe_table() -> str:
    rows = [
        (
            f"`{each['game']}`",
            f"{each['curve'][-1][0] / 1e6:.0f}",
            f"{each['cpu_seconds'] / 60:.0f}",
            "**{:.2f}** [{:.2f}, {:.2f}]".format(each["normalized"], *each["normalized_interval"]),
            "**{:.1%}** [{:.1%}, {:.1%}]".format(each["win_share"], *each["win_interval"]),
            f"{each['par']:.0%}",
        )
        for each in _read(*map(_recipe_file, _GAMES))
    ]
    return markdown_table(
        ("game", "million steps", "CPU minutes", "normalized", "wins", "par"), rows
    )


def _parts_table() -> str:
    rows = []
    for game, task in SETTINGS:
        runs = [_stored(game, task, without) for without in (None, *PARTS)]
        if any(runs[1:]):
            cells = (", ".join(f"{each['normalized']:.2f}" for each in run) for run in runs)
            rows.append((f"`{game} {task}`", *cells))
    return markdown_table(("task", "with all", *(f"without {each}" for each in PARTS)), rows)


def _task_list() -> str:
    tasks = [(game, task) for game in _GAMES for task in envs.spec(game).tasks.values()]
    rows = [
        (f"`{game}`", f"`{task.name}`", task.doc) for game, task in tasks if task.name != "full"
    ]
    return markdown_table(("game", "task", "what the learner does"), rows)


def refreshed(page: Path) -> str:
    """A page, with its tables made from the tasks and the stored results."""
    tables = {"task_list": _task_list(), "tasks": _results_table()}
    tables |= {"recipe": _recipe_table(), "parts": _parts_table()}
    return fill_in(page.read_text("utf-8"), tables.get)


def draw_curves() -> Figure:
    """A row of panels for each game, with a line for each seed."""
    panels = [
        {task: _stored(game, task) for task in envs.spec(game).tasks}
        | {"full, by the recipe": _read(_recipe_file(game))}
        for game in _GAMES
    ]
    figure = Figure(figsize=(2 * max(map(len, panels)), 2 * len(_GAMES)), layout="constrained")
    grid = figure.add_gridspec(len(_GAMES), max(map(len, panels)))
    for row, game in enumerate(_GAMES):
        for column, task in enumerate(filter(panels[row].get, panels[row])):
            axes = figure.add_subplot(grid[row, column])
            for each in panels[row][task]:
                steps, scores = np.transpose(each["curve"])
                low, high = each["random_score"], each["scripted_score"]
                axes.plot(steps, (scores - low) / (high - low), color="C0", marker=".", alpha=0.7)
            for level in (0, 1):
                axes.axhline(level, color="grey", linestyle=":")
            axes.set_title(f"{game}\n{task}", fontsize="small")
            axes.xaxis.set_major_formatter(EngFormatter(sep=""))
            axes.spines[["top", "right"]].set_visible(False)
    figure.supxlabel("decisions", fontsize="medium")
    figure.supylabel("normalized score: random is 0, and scripted is 1", fontsize="medium")
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?")
    parser.add_argument("tasks", nargs="*", help="by default all")
    parser.add_argument("--seed", type=int, choices=SEEDS, help="train it even if it is stored")
    parser.add_argument("--without", choices=PARTS)
    parser.add_argument("--recipe", type=Path, metavar="RUN", help="the scratch recipe's folder")
    given = parser.parse_args()
    if given.recipe:
        if given.tasks or given.seed is not None or given.without or not given.game:
            parser.error("--recipe takes a game, and nothing else")
        measure_recipe(given.game, given.recipe)
        return
    for game, task in SETTINGS:
        for seed in SEEDS if game == given.game and task in (given.tasks or [task]) else ():
            is_stored = _file(game, task, seed, given.without).exists()
            if seed == given.seed or (given.seed is None and not is_stored):
                measure(game, task, seed, given.without)
    if not given.game:
        for page in GUIDE, PAGE:
            page.write_text(refreshed(page), "utf-8")
        draw_curves().savefig(CURVES, dpi=90)


if __name__ == "__main__":
    main()
