"""Starting and resuming runs."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..envs.engine import find_game
from ..envs.utils.errors import AstrozooError
from ..envs.utils.text import find
from ..envs.utils.validation import MAX_SEED, read_number, whole_number
from .config import Config, default_config, extended, read_config
from .loading import Source, weights_of
from .monitor import Progress
from .multi_seed import run_seeds
from .run_dir import RunDir
from .trainer import run

ConfigSource = Config | Mapping[str, Any] | Source | None


def train(
    game: str,
    out: Source,
    steps: int | float | None = None,
    seed: int | None = None,
    *,
    config: ConfigSource = None,
    start: Source | None = None,
    resume: bool = False,
    seeds: int | None = None,
    cluster: str | None = None,
    progress: bool = True,
    **options: Any,
) -> Path:
    """Train by the game's recipe, and return the run's folder, which also names it as an agent.

    `config` is a file or a dict of keys that replace the recipe's. `start` is "pretrained" or the
    path of weights to fine-tune. `seeds` trains that many runs in subfolders, on Ray if
    `cluster` is given. Further arguments are the game's options.
    """
    run_dir = RunDir(out)
    chosen = _resolve(game, run_dir, steps, seed, config, start, resume, options)
    begun = len(run_dir.seed_runs()) if resume else 0
    if seeds is None and cluster is None and not begun:
        run(chosen, run_dir, resume, Progress(progress))
    else:
        run_seeds(
            chosen, run_dir, resume, progress, max(begun, 1) if seeds is None else seeds, cluster
        )
    return run_dir.path


def _resolve(
    game: str,
    run_dir: RunDir,
    steps: int | float | str | None,
    seed: int | None,
    config: ConfigSource,
    start: Source | None,
    resume: bool,
    options: Mapping[str, Any],
) -> Config:
    """The recipe, or the resumed run's config, then the user's config, then the arguments."""
    game, keys = find_game(game).NAME, _keys(config)
    if steps is not None:
        number = read_number(steps) if isinstance(steps, str) else steps
        keys["steps"] = whole_number(number, "steps", 1)
    if seed is not None:
        keys["seed"] = whole_number(seed, "seed", 0, MAX_SEED)
    if start is not None:
        keys["start"] = os.fspath(start)
    base = run_dir.stored_config() if resume else default_config(game)
    for owner in (base.game, keys.pop("game", None)):
        if owner is not None and game != find_game(owner).NAME:
            raise AstrozooError(f"This run or config is for {owner}, not for {game}.")
    chosen = base.changed(keys).changed({"options": options})
    if resume:
        return _continued(base, chosen)
    return chosen if chosen.start is None else _fine_tuning(game, chosen, chosen.start, keys)


def _keys(config: ConfigSource) -> dict[str, Any]:
    if isinstance(config, Config):
        return config.model_dump()
    given = config if isinstance(config, Mapping) else {} if config is None else read_config(config)
    Config.parse(given, "config key")
    return {find(key, Config.model_fields, "config key"): value for key, value in given.items()}


def _continued(stored: Config, asked: Config) -> Config:
    for name in stored.keys():  # noqa: SIM118
        if name != "steps" and _as_text(asked[name]) != _as_text(stored[name]):
            raise AstrozooError(
                f"--resume keeps a run's config, and this would change its {name}. To train on "
                "with other settings, start a new run with --start RUN."
            )
    if asked.steps < stored.steps:
        raise AstrozooError(f"This run has {stored.steps:,} steps; --resume can only add more.")
    return stored if asked.steps == stored.steps else extended(stored, asked.steps)


def _as_text(value: Any) -> Any:
    """Options as typed, so that 3 and "3" are equal."""
    is_table = isinstance(value, dict)
    return {key: str(each).lower() for key, each in value.items()} if is_table else value


def _fine_tuning(game: str, config: Config, start: str, keys: Mapping[str, Any]) -> Config:
    """The network is that of the weights, and the recipe's earlier stages would undo them."""
    network = weights_of(start, game).label.network
    if "network" in keys and network != config.network:
        raise AstrozooError(f"The config gives a network, and {start} has another. Leave it out.")
    stages = config.stages if "stages" in keys else config.stages[-1:]
    return config.model_copy(update={"network": network, "stages": stages})
