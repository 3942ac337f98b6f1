"""A run's folder."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from ...agents.neural.weights import FILE_NAME, MODEL_NAME
from ...envs.utils.errors import AstrozooError
from ...envs.utils.files import DRAFTS, LOCK, as_path, locked, write_whole
from .config import R, RunConfig, Source, read_config


class RunDir:
    """A run's folder: the paths of its files, its config and its lock."""

    def __init__(self, path: Source) -> None:
        self.path = as_path(path, "A run's folder")
        self.config, self.weights = self.path / "config.json", self.path / FILE_NAME
        self.checkpoint, self.model = self.path / "checkpoint.safetensors", self.path / MODEL_NAME
        self.curve, self.curve_data = self.path / "curve.png", self.path / "curve.csv"
        self.tensorboard = self.path / "tensorboard"

    def seed_run(self, seed: int) -> "RunDir":
        """One of the runs of `--seeds`."""
        return RunDir(self.path / f"seed_{seed}")

    def seed_runs(self) -> list[Path]:
        """The folders of the runs that `--seeds` has begun here."""
        return [each.parent for each in self.path.glob("seed_*/config.json")]

    @property
    def needs_pickle(self) -> bool:
        """Whether the best policy is a user's own, and so is kept in `model.zip` alone."""
        return self.model.is_file() and not self.weights.exists()

    def require_unused(self, *replaced: Path) -> None:
        """Refuse a path that holds anything but the files that are to be `replaced`."""
        if self.config.exists():
            raise AstrozooError(
                f"{self.path} already holds a run. Continue it with --resume, or choose another "
                "folder."
            )
        leftovers = {self.path / LOCK, *self.path.glob(DRAFTS), *replaced}
        if self.path.exists() and (not self.path.is_dir() or set(self.path.iterdir()) - leftovers):
            raise AstrozooError(
                f"{self.path} is not an empty folder. Choose a new one for the run."
            )

    def stored(self, kind: type[R]) -> R:
        """Read the run's config, which must be of this `kind`."""
        if not self.config.is_file():
            raise AstrozooError(f"There is no run to resume in {self.path}: it has no config.json.")
        return kind.parse(read_config(self.config, kind), "config key")

    def store_config(self, config: RunConfig) -> None:
        """Write `config.json`."""
        write_whole(self.config, f"{config.model_dump_json(indent=2)}\n".encode(), durable=True)

    @contextlib.contextmanager
    def held(self, new: bool = False) -> Iterator[None]:
        """Keep other processes out. The system frees the lock if this one is killed."""
        self.path.mkdir(parents=True, exist_ok=True)
        with locked(self.path):
            if new:
                self.require_unused()
            yield
