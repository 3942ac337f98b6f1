"""Several runs that differ only in their seeds, on this machine's cores or on Ray."""

import contextlib
from concurrent.futures import FIRST_COMPLETED, wait
from pathlib import Path

from ..arena.executors.local import LocalPool, Pool, can_have_workers, usable_cores
from ..envs.engine import GAMES, find_game
from ..envs.utils.errors import AstrozooError, require_extra
from ..envs.utils.validation import MAX_SEED, whole_number
from .config import Config
from .monitor import Progress, mean_curve, save_curve
from .run_dir import RunDir
from .trainer import Trainer, run

_MOST_SEEDS = 1000
_MOST_LOSSES = 3
Job = tuple[Path, bool]


def run_seeds(
    config: Config, run_dir: RunDir, resume: bool, shown: bool, seeds: int, cluster: str | None
) -> None:
    """Train `seeds` runs in subfolders, from the config's seed up, and plot their mean."""
    seeds, game = whole_number(seeds, "seeds", 1, _MOST_SEEDS), config.game or ""
    if seeds < len(run_dir.seed_runs()):
        raise AstrozooError(f"{run_dir.path} has {len(run_dir.seed_runs())} seeds, not {seeds}.")
    if cluster is not None:
        require_extra("cluster", "Training on Ray", "ray")
        if game not in GAMES:
            raise AstrozooError(f"A cluster's workers know only the built-in games, not {game}.")
    if not resume:
        run_dir.require_unused()
    elif run_dir.checkpoint.exists():
        raise AstrozooError(f"{run_dir.path} is a single run. Resume it without --seeds.")
    Trainer(config, run_dir, Progress(False))  # finds the config's mistakes before any worker does
    pool = _pool(config, seeds, cluster)
    with contextlib.closing(pool) if pool else contextlib.nullcontext(), run_dir.held(not resume):
        run_dir.store_config(config)
        jobs = [(_prepared(config, run_dir, number), shown) for number in range(seeds)]
        if pool:
            _train_on(pool, jobs)
        else:
            for job in jobs:
                _train(job)
        title = f"{find_game(game).TITLE}, the mean of {seeds} seeds"
        save_curve(run_dir, mean_curve([path for path, _ in jobs]), title)


def _prepared(config: Config, parent: RunDir, number: int) -> Path:
    """With its config in place, a worker only ever resumes, and so can be replaced."""
    seed = config.seed if number == 0 else (config.seed + number) % MAX_SEED
    run_dir = parent.seed_run(seed)
    with run_dir.held():
        run_dir.store_config(config.changed({"seed": seed}))
    return run_dir.path.absolute()


def _pool(config: Config, seeds: int, cluster: str | None) -> Pool[Job, None] | None:
    if cluster is not None:
        from ..arena.executors.ray import RayPool

        return RayPool(_train, cluster, None)
    size = min(seeds, usable_cores() // config.threads)
    portable = config.game in GAMES and can_have_workers()
    return LocalPool(_train, size) if size > 1 and portable else None


def _train(job: Job) -> None:
    run_dir = RunDir(job[0])
    if not run_dir.config.exists():
        raise AstrozooError(f"{run_dir.path} is not there. --out must be a folder that all share.")
    config = run_dir.stored_config()
    run(config, run_dir, True, Progress(job[1], f"seed {config.seed}: "))


def _train_on(pool: Pool[Job, None], jobs: list[Job]) -> None:
    running = {pool.submit(job): (job, 1) for job in jobs}
    while running:
        # The timeout lets Ctrl-C through on Windows.
        for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
            job, tries = running.pop(future)
            if not isinstance(future.exception(), pool.lost):
                if isinstance(error := future.result(), AstrozooError):
                    raise error
            elif tries < _MOST_LOSSES:
                running[pool.submit(job)] = job, tries + 1
            else:
                raise AstrozooError(
                    f"A worker died {tries} times while training {job[0]}, perhaps for lack of "
                    "memory. --resume continues from its checkpoint."
                )
