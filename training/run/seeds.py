"""Several runs that differ only in their seeds, on this machine's cores or on Ray."""

import contextlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch

from ...arena.pools import LocalPool, RayPool, WorkerPool, can_have_workers, run_jobs
from ...envs.engine import find_game, is_installed
from ...envs.utils.errors import AstrozooError, require_extra
from ...envs.utils.machine import usable_cores
from ...envs.utils.validation import MAX_SEED, whole_number
from .config import RunConfig
from .curve import mean_curve, save_curve
from .folder import RunDir
from .loop import MakeTrainer, run, trainer_of

_MAX_SEEDS = 1000
_ANY_GPU = ("auto", "cuda")


def run_seeds(
    make: MakeTrainer,
    config: RunConfig,
    run_dir: RunDir,
    resume: bool,
    shown: bool,
    seeds: int,
    cluster: str | None,
    device: str,
) -> None:
    """Train `seeds` runs in subfolders, from the config's seed up, and plot their mean.

    `make` was given `device`, and takes another as a keyword unless that is "cpu".
    """
    seeds, game = whole_number(seeds, "seeds", 1, _MAX_SEEDS), config.game or ""
    if seeds < len(run_dir.seed_runs()):
        raise AstrozooError(f"{run_dir.path} has {len(run_dir.seed_runs())} seeds, not {seeds}.")
    if cluster is not None:
        require_extra("cluster", "Training on Ray", "ray")
        if not is_installed(game):
            raise AstrozooError(f"A cluster's workers know only installed games, not {game}.")
        if device.startswith("cuda:"):
            raise AstrozooError(f"Ray chooses each run's GPU. Give the device cuda, not {device}.")
    if not resume:
        run_dir.require_unused()
    elif run_dir.checkpoint.exists():
        raise AstrozooError(f"{run_dir.path} is a single run. Resume it without --seeds.")
    # This finds mistakes before any worker does. Only a cluster's workers need to have a GPU.
    trial = partial(make, device="cpu") if cluster and device in _ANY_GPU else make  # type: ignore[call-arg]
    with trainer_of(trial, config, run_dir.seed_run(config.seed)) as trainer:
        size = min(seeds, usable_cores() // trainer.cores)
    work = partial(_train, make, config, shown, device)
    workers = _workers(work, game, size, cluster, device)
    closing = contextlib.closing(workers) if workers else contextlib.nullcontext()
    with closing, run_dir.held(not resume):
        run_dir.store_config(config)
        paths = [_prepared(config, run_dir, number) for number in range(seeds)]
        for _ in run_jobs(workers, paths, _explain_loss) if workers else map(work, paths):
            pass
        title = f"{find_game(game).TITLE}, the mean of {seeds} seeds"
        save_curve(run_dir, mean_curve(paths), title)


def _prepared(config: RunConfig, parent: RunDir, number: int) -> Path:
    """Make a seed's folder with its config, so that a worker only resumes and can be replaced."""
    seed = config.seed if number == 0 else (config.seed + number) % MAX_SEED
    run_dir = parent.seed_run(seed)
    with run_dir.held():
        run_dir.store_config(config.changed({"seed": seed}))
    return run_dir.path.absolute()


def _workers(
    work: Callable[[Path], None], game: str, size: int, cluster: str | None, device: str
) -> WorkerPool[Path, None] | None:
    if cluster is not None:
        pool = RayPool(work, cluster, None, _gpus(device))
        if device in _ANY_GPU and not pool.use_gpus() and device != "auto":
            pool.close()
            raise AstrozooError("Cannot use the device 'cuda': the Ray cluster has no GPU.")
        return pool
    portable = is_installed(game) and can_have_workers()
    return LocalPool(work, size) if size > 1 and portable else None


def _gpus(device: str) -> int:
    """Count the GPUs among which this process may choose. A Ray worker sees only its own."""
    return torch.cuda.device_count() if device in _ANY_GPU and torch.cuda.is_available() else 0


def _train(make: MakeTrainer, first: RunConfig, shown: bool, device: str, path: Path) -> None:
    """Train one seed. The seeds take the GPUs in turn."""
    run_dir = RunDir(path)
    if not run_dir.config.exists():
        raise AstrozooError(f"{run_dir.path} is not there. --out must be a folder that all share.")
    config, gpus = run_dir.stored(type(first)), _gpus(device)
    with (
        torch.cuda.device((config.seed - first.seed) % gpus)
        if gpus > 1
        else contextlib.nullcontext()
    ):
        run(make, config, run_dir, True, shown, f"seed {config.seed}: ")


def _explain_loss(path: Path) -> str:
    return (
        f"while training {path}, perhaps for lack of memory. --resume continues from its "
        "checkpoint."
    )
