"""All that a run needs to carry on, in one file with no pickle."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import filelock
import torch
from pydantic import Field

from .. import envs
from ..agents.neural.architecture import Shapes
from ..agents.neural.weights import (
    FILE_NAME,
    Arrays,
    layout_digest,
    pack,
    require_fit,
    require_shapes,
    unpack,
)
from ..envs.utils.errors import AstrozooError
from ..envs.utils.files import DRAFTS, as_path, write_whole
from ..envs.utils.settings import Section
from .config import Config, read_config
from .evaluation import Evaluation
from .policy import GamePolicy

FORMAT = 1
_MOMENTS = ("exp_avg", "exp_avg_sq")


class _Label(Section):
    game: str
    game_version: int
    layout: str
    snapshots: int = Field(ge=0, le=32)
    history: tuple[Evaluation, ...] = Field(min_length=1)


@dataclass
class Checkpoint:
    """The policy with its optimiser, the league's snapshots, and the evaluations so far."""

    policy: GamePolicy
    snapshots: list[Arrays] = field(default_factory=list)
    history: list[Evaluation] = field(default_factory=list)

    @property
    def steps(self) -> int:
        return self.history[-1].steps if self.history else 0

    def to_bytes(self) -> bytes:
        """The content of the file."""
        spec = envs.spec(self.policy.game)
        label = _Label(
            game=spec.name,
            game_version=spec.version,
            layout=layout_digest(spec),
            snapshots=len(self.snapshots),
            history=tuple(self.history),
        )
        parts = {"policy": self.policy.export()}
        parts |= {f"snapshot{number}": arrays for number, arrays in enumerate(self.snapshots)}
        for name, array in self.policy.arrays.items():
            for key, value in self.policy.optimizer.state.get(array, {}).items():
                parts.setdefault(key, {})[name] = value.numpy()
        arrays = {f"{part}/{name}": each for part in parts for name, each in parts[part].items()}
        return pack("checkpoint", FORMAT, label.model_dump(mode="json"), arrays)

    def restore(self, path: Path) -> None:
        """Take on the content of a file."""
        described, arrays = unpack(path, "checkpoint", FORMAT)
        policy, shapes = self.policy, self.policy.layout.shapes()
        # An array that has had no gradient yet has no moments.
        moved = [name for name in shapes if f"step/{name}" in arrays]
        try:
            label = _Label.parse(described, "checkpoint key")
            require_fit(envs.spec(policy.game), label.game, label.game_version, label.layout)
            copies = ["policy", *(f"snapshot{number}" for number in range(label.snapshots))]
            expected: Shapes = {
                f"{part}/{name}": shapes[name] for part in copies for name in shapes
            }
            expected |= {f"{key}/{name}": shapes[name] for key in _MOMENTS for name in moved}
            require_shapes(arrays, expected | {f"step/{name}": () for name in moved})
        except AstrozooError as error:
            raise AstrozooError(f"Cannot resume from {path}. {error}") from None
        own, *self.snapshots = [
            {name: arrays[f"{part}/{name}"] for name in shapes} for part in copies
        ]
        policy.adopt(own)
        for name in moved:
            state = {key: torch.tensor(arrays[f"{key}/{name}"]) for key in ("step", *_MOMENTS)}
            policy.optimizer.state[policy.arrays[name]] = state
        self.history = list(label.history)


_LOCK = ".lock"


class RunDir:
    """The paths of a run."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = as_path(path, "A run's folder")
        self.config, self.weights = self.path / "config.json", self.path / FILE_NAME
        self.checkpoint, self.model = self.path / "checkpoint.safetensors", self.path / "model.zip"
        self.curve, self.curve_data = self.path / "curve.png", self.path / "curve.csv"
        self.tensorboard = self.path / "tensorboard"

    def seed_run(self, seed: int) -> "RunDir":
        """One of the runs of `--seeds`."""
        return RunDir(self.path / f"seed_{seed}")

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
