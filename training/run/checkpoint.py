"""The checkpoint from which a run resumes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from numpy.typing import NDArray
from pydantic import Field

from ...agents.neural.weights import Arrays, pack, require_shapes, unpack
from ...envs.utils.errors import AstrozooError
from ...envs.utils.settings import Settings
from .curve import Evaluation

FORMAT = 1


class _Metadata(Settings):
    snapshots: int = Field(ge=0, le=32)
    history: tuple[Evaluation, ...] = Field(min_length=1)
    best: float | None = None
    games: int = Field(default=0, ge=0)


@dataclass
class Checkpoint:
    """All that a run needs to carry on. Its file is safetensors, with arrays named `PART/NAME`.

    Attributes:
        kind: What the file calls itself.
        fit: Metadata that a file must share to be restored, such as a digest of the inputs.
        networks: The networks by part. `optimizer` trains the first.
        snapshot: Copies the arrays of the network that plays.
        strict: Whether all arrays are finite float32 and the optimiser's state is Adam's.
        snapshots, history: The copies from the last segments, and all evaluations so far.
        best: The merit of the published weights. The files of earlier releases lack it.
        games: The games learnt from, if the trainer counts them.
    """

    kind: str
    fit: Mapping[str, Any]
    networks: Mapping[str, torch.nn.Module]
    optimizer: torch.optim.Optimizer
    snapshot: Callable[[], Arrays]
    strict: bool = True
    snapshots: list[Arrays] = field(default_factory=list)
    history: list[Evaluation] = field(default_factory=list)
    best: float | None = None
    games: int = 0

    @property
    def steps(self) -> int:
        """The steps that the run had taken at its last evaluation."""
        return self.history[-1].steps if self.history else 0

    def to_bytes(self) -> bytes:
        """The content of the file."""
        parts = self._parts(self.snapshots)
        for name, parameter in self._optimized().items():
            for key, value in self.optimizer.state.get(parameter, {}).items():
                if value is not None:
                    parts.setdefault(key, {})[name] = _to_numpy(value)
        metadata = _Metadata(
            snapshots=len(self.snapshots),
            history=(*self.history,),
            best=self.best,
            games=self.games,
        )
        return pack(self.kind, FORMAT, {**self.fit, **metadata.model_dump()}, _flat(parts))

    def restore(self, path: Path) -> None:
        """Check a file, and load it into the networks, the optimiser and the other attributes."""
        described, arrays = unpack(path, self.kind, FORMAT, finite_float32=self.strict)
        try:
            for key, own in self.fit.items():
                if (found := described.pop(key, None)) != own:
                    raise AstrozooError(f"It was trained on {key} {found!r}, not on {own!r}.")
            metadata = _Metadata.parse(described, "checkpoint key")
            parts = self._parts([self.snapshot()] * metadata.snapshots)
            shapes = {name: each.shape for name, each in _flat(parts).items()}
            for name, parameter in self._optimized().items():
                if self.strict and f"step/{name}" in arrays:  # not before its first gradient
                    shapes[f"step/{name}"] = ()
                    shapes[f"exp_avg/{name}"] = shapes[f"exp_avg_sq/{name}"] = (*parameter.shape,)
            checked = [name for name in arrays if self.strict or name.partition("/")[0] in parts]
            require_shapes({name: arrays[name] for name in checked}, shapes)
        except AstrozooError as error:
            raise AstrozooError(f"Cannot resume from {path}. {error}") from None
        stored = {part: {key: arrays.pop(f"{part}/{key}") for key in parts[part]} for part in parts}
        for part, network in self.networks.items():
            load_arrays(network, stored.pop(part))
        self._restore_optimizer(arrays)
        self.snapshots, self.history = list(stored.values()), list(metadata.history)
        self.best, self.games = metadata.best, metadata.games

    def _restore_optimizer(self, arrays: Arrays) -> None:
        numbers = {name: number for number, name in enumerate(self._optimized())}
        states: dict[int, dict[str, torch.Tensor]] = {}
        for stored, values in arrays.items():
            key, _, name = stored.partition("/")
            if name in numbers:
                states.setdefault(numbers[name], {})[key] = torch.tensor(values)
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": states})

    def _parts(self, snapshots: list[Arrays]) -> dict[str, Arrays]:
        parts = {part: arrays_of(network) for part, network in self.networks.items()}
        return parts | {f"snapshot{number}": each for number, each in enumerate(snapshots)}

    def _optimized(self) -> dict[str, torch.Tensor]:
        """The optimiser's parameters by name, in the order in which it numbers them."""
        learner = next(iter(self.networks.values()))
        names = {each: name for name, each in learner.named_parameters()}
        return {names[p]: p for group in self.optimizer.param_groups for p in group["params"]}


def arrays_of(network: torch.nn.Module) -> Arrays:
    """Copy all of a network's parameters and buffers."""
    return {name: _to_numpy(each) for name, each in network.state_dict().items()}


def load_arrays(network: torch.nn.Module, arrays: Arrays) -> None:
    """Give a network the arrays that `arrays_of` returned."""
    network.load_state_dict({name: torch.tensor(each) for name, each in arrays.items()})


def _flat(parts: Mapping[str, Arrays]) -> Arrays:
    return {f"{part}/{name}": each for part in parts for name, each in parts[part].items()}


def _to_numpy(value: Any) -> NDArray[Any]:
    tensor = torch.as_tensor(value).detach().cpu()
    return (tensor.float() if tensor.dtype == torch.bfloat16 else tensor).numpy().copy()
