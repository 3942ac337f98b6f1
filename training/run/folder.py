"""A run's folder, and the checkpoint from which it resumes."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from numpy.typing import NDArray
from pydantic import Field
from stable_baselines3.common.policies import BasePolicy

from ... import envs
from ...agents.neural.architecture import Shapes
from ...agents.neural.weights import (
    FILE_NAME,
    MODEL_NAME,
    Arrays,
    layout_digest,
    pack,
    require_fit,
    require_shapes,
    unpack,
)
from ...envs.utils.errors import AstrozooError
from ...envs.utils.files import DRAFTS, LOCK, as_path, locked, write_whole
from ...envs.utils.settings import Section
from ..policy import GamePolicy
from ..ppo.config import Config, R, RunConfig, read_config
from ..ppo.evaluation import Evaluation

FORMAT = 1
_MOMENTS = ("exp_avg", "exp_avg_sq")


class _Label(Section):
    game: str
    game_version: int
    layout: str
    snapshots: int = Field(ge=0, le=32)
    history: tuple[Evaluation, ...] = Field(min_length=1)


def arrays_of(policy: BasePolicy) -> Arrays:
    """A copy of all of a policy's parameters and buffers, by the names that files give them."""
    return {_stored_name(policy, key): _to_numpy(each) for key, each in policy.state_dict().items()}


def load_arrays(policy: BasePolicy, arrays: Arrays) -> None:
    """Give a policy the arrays that `arrays_of` returned."""
    keys = policy.state_dict()
    policy.load_state_dict({key: torch.tensor(arrays[_stored_name(policy, key)]) for key in keys})


def _stored_name(policy: BasePolicy, key: str) -> str:
    return key.removeprefix("arrays.") if type(policy) is GamePolicy else key


def _to_numpy(value: Any) -> NDArray[Any]:
    tensor = torch.as_tensor(value).detach().cpu()
    return (tensor.float() if tensor.dtype == torch.bfloat16 else tensor).numpy().copy()


@dataclass
class Checkpoint:
    """All that a run needs to carry on, in one file with no pickle.

    That is the policy with its optimiser, the league's snapshots and the evaluations so far.
    """

    game: str
    policy: BasePolicy
    snapshots: list[Arrays] = field(default_factory=list)
    history: list[Evaluation] = field(default_factory=list)

    @property
    def steps(self) -> int:
        """The steps that the run had taken at its last evaluation."""
        return self.history[-1].steps if self.history else 0

    def to_bytes(self) -> bytes:
        """The content of the file."""
        spec = envs.spec(self.game)
        label = _Label(
            game=spec.name,
            game_version=spec.version,
            layout=layout_digest(spec),
            snapshots=len(self.snapshots),
            history=tuple(self.history),
        )
        parts = {"policy": arrays_of(self.policy)}
        parts |= {f"snapshot{number}": arrays for number, arrays in enumerate(self.snapshots)}
        states = self.policy.optimizer.state_dict()["state"]
        for number, name in enumerate(self._optimized_names()):
            for key, value in states.get(number, {}).items():
                if value is not None:
                    parts.setdefault(key, {})[name] = _to_numpy(value)
        arrays = {f"{part}/{name}": each for part in parts for name, each in parts[part].items()}
        return pack("checkpoint", FORMAT, label.model_dump(mode="json"), arrays)

    def restore(self, path: Path, own_policy: bool = True) -> None:
        """Take on the content of a file.

        Without `own_policy`, arrays may have any dtype and the optimiser may keep any state.
        """
        described, arrays = unpack(path, "checkpoint", FORMAT, finite_float32=own_policy)
        shapes = {name: each.shape for name, each in arrays_of(self.policy).items()}
        try:
            label = _Label.parse(described, "checkpoint key")
            require_fit(envs.spec(self.game), label.game, label.game_version, label.layout)
            copies = ["policy", *(f"snapshot{number}" for number in range(label.snapshots))]
            moments = {key: arrays.pop(key) for key in list(arrays) if _part(key) not in copies}
            require_shapes(
                arrays, {f"{part}/{name}": shapes[name] for part in copies for name in shapes}
            )
            if own_policy:
                require_shapes(moments, _adam_shapes(shapes, moments))
        except AstrozooError as error:
            raise AstrozooError(f"Cannot resume from {path}. {error}") from None
        own, *self.snapshots = [
            {name: arrays[f"{part}/{name}"] for name in shapes} for part in copies
        ]
        load_arrays(self.policy, own)
        self._restore_optimizer(moments)
        self.history = list(label.history)

    def _restore_optimizer(self, moments: Arrays) -> None:
        numbers = {name: number for number, name in enumerate(self._optimized_names())}
        states: dict[int, dict[str, torch.Tensor]] = {}
        for stored, values in moments.items():
            key, _, name = stored.partition("/")
            if name in numbers:
                states.setdefault(numbers[name], {})[key] = torch.tensor(values)
        optimizer = self.policy.optimizer
        optimizer.load_state_dict(optimizer.state_dict() | {"state": states})

    def _optimized_names(self) -> list[str]:
        """The names of the optimiser's parameters, in the order in which it numbers them."""
        policy = self.policy
        names = {each: _stored_name(policy, key) for key, each in policy.named_parameters()}
        return [names[each] for group in policy.optimizer.param_groups for each in group["params"]]


def _part(stored_name: str) -> str:
    return stored_name.partition("/")[0]


def _adam_shapes(shapes: Shapes, moments: Arrays) -> Shapes:
    """What Adam keeps. A parameter that has had no gradient yet has no entry."""
    moved = [name for name in shapes if f"step/{name}" in moments]
    expected = {f"{key}/{name}": shapes[name] for key in _MOMENTS for name in moved}
    return expected | {f"step/{name}": () for name in moved}


class RunDir:
    """A run's folder: the paths of its files, its config and its lock."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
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

    def stored_config(self) -> Config:
        """The config that a policy's run was started with."""
        return self.stored(Config)

    def stored(self, kind: type[R]) -> R:
        """The config, of either kind, that the run was started with."""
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
