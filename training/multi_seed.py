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
from .run_dir import Folder
from .trainer import Trainer, run

_MOST_SEEDS = 1000
_MOST_LOSSES = 3
Job = tuple[Path, bool]


def run_seeds(
    config: Config, folder: Folder, resume: bool, shown: bool, seeds: int, cluster: str | None
) -> None:
    """Train `seeds` runs in subfolders, from the config's seed up, and plot their mean."""
    seeds, game = whole_number(seeds, "seeds", 1, _MOST_SEEDS), config.game or ""
    if seeds < len(folder.seed_runs()):
        raise AstrozooError(f"{folder.path} has {len(folder.seed_runs())} seeds, not {seeds}.")
    if cluster is not None:
        require_extra("cluster", "Training on Ray", "ray")
        if game not in GAMES:
            raise AstrozooError(f"A cluster's workers know only the built-in games, not {game}.")
    if not resume:
        folder.require_unused()
    elif folder.checkpoint.exists():
        raise AstrozooError(f"{folder.path} is a single run. Resume it without --seeds.")
    Trainer(config, folder, Progress(False))  # finds the config's mistakes before any worker does
    pool = _pool(config, seeds, cluster)
    with contextlib.closing(pool) if pool else contextlib.nullcontext(), folder.held(not resume):
        folder.store_config(config)
        jobs = [(_prepared(config, folder, number), shown) for number in range(seeds)]
        if pool:
            _train_on(pool, jobs)
        else:
            for job in jobs:
                _train(job)
        title = f"{find_game(game).TITLE}, the mean of {seeds} seeds"
        save_curve(folder, mean_curve([path for path, _ in jobs]), title)


def _prepared(config: Config, parent: Folder, number: int) -> Path:
    """With its config in place, a worker only ever resumes, and so can be replaced."""
    seed = config.seed if number == 0 else (config.seed + number) % MAX_SEED
    folder = parent.seed_run(seed)
    with folder.held():
        folder.store_config(config.changed({"seed": seed}))
    return folder.path.absolute()


def _pool(config: Config, seeds: int, cluster: str | None) -> Pool[Job, None] | None:
    if cluster is not None:
        from ..arena.executors.ray import RayPool

        return RayPool(_train, cluster, None)
    size = min(seeds, usable_cores() // config.threads)
    portable = config.game in GAMES and can_have_workers()
    return LocalPool(_train, size) if size > 1 and portable else None


def _train(job: Job) -> None:
    folder = Folder(job[0])
    if not folder.config.exists():
        raise AstrozooError(f"{folder.path} is not there. --out must be a folder that all share.")
    config = folder.stored_config()
    run(config, folder, True, Progress(job[1], f"seed {config.seed}: "))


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
