"""A run folder. Each file is replaced whole, so a stop at any moment loses one leg at most."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import filelock

from ..agents.neural.weights import FILE_NAME
from ..envs.core.errors import AstrozooError
from ..envs.core.files import DRAFTS, as_path, write_whole
from .config import Config, read_config

_LOCK = ".lock"


class Folder:
    """The paths of a run."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = as_path(path, "A run's folder")
        self.config, self.weights = self.path / "config.json", self.path / FILE_NAME
        self.checkpoint, self.model = self.path / "checkpoint.safetensors", self.path / "model.zip"
        self.curve, self.curve_data = self.path / "curve.png", self.path / "curve.csv"
        self.tensorboard = self.path / "tensorboard"

    def seed_run(self, seed: int) -> "Folder":
        """One of the runs of `--seeds`."""
        return Folder(self.path / f"seed_{seed}")

    def seed_runs(self) -> list[Path]:
        return [each.parent for each in self.path.glob("seed_*/config.json")]

    def require_unused(self) -> None:
        """Refuse a path that holds anything."""
        if self.config.exists():
            raise AstrozooError(
                f"{self.path} already holds a run. Continue it with --resume, or choose another "
                "folder."
            )
        leftovers = {self.path / _LOCK, *self.path.glob(DRAFTS)}
        if self.path.exists() and (not self.path.is_dir() or set(self.path.iterdir()) - leftovers):
            raise AstrozooError(
                f"{self.path} is not an empty folder. Choose a new one for the run."
            )

    def stored_config(self) -> Config:
        """The config that the run was started with."""
        if not self.config.is_file():
            raise AstrozooError(f"There is no run to resume in {self.path}: it has no config.json.")
        return Config.parse(read_config(self.config), "config key")

    def store_config(self, config: Config) -> None:
        write_whole(self.config, f"{config.model_dump_json(indent=2)}\n".encode(), durable=True)

    @contextlib.contextmanager
    def held(self, new: bool = False) -> Iterator[None]:
        """Keep other processes out. The system frees the lock if this one is killed."""
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = filelock.FileLock(self.path / _LOCK).acquire(timeout=0)
        except filelock.Timeout:
            raise AstrozooError(f"Another process is training in {self.path}.") from None
        with lock:
            if new:
                self.require_unused()
            yield
