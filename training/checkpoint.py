"""All that a run needs to carry on, in one file with no pickle."""

from dataclasses import dataclass, field
from pathlib import Path

import torch
from pydantic import Field

from .. import envs
from ..agents.neural.sections import Section
from ..agents.neural.weights import (
    Arrays,
    layout_digest,
    pack,
    require_fit,
    require_shapes,
    unpack,
)
from ..agents.neural.wiring import Shapes
from ..envs.core.errors import AstrozooError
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
        policy, shapes = self.policy, self.policy.wiring.shapes()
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
