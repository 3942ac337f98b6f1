"""Reads and writes weights files: safetensors whose metadata names the game and the network."""

import contextlib
import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from pydantic import Field

from ... import envs
from ...envs.adapters.layout import Part
from ...envs.utils.errors import AstrozooError
from ...envs.utils.settings import Settings
from ...envs.utils.text import find
from ...envs.utils.validation import MAX_SEED
from ..sources import note_opened
from .agent import MAX_TEMPERATURE
from .architecture import NetworkConfig, NetworkLayout, Shapes, spec_for

FORMAT = 1
FILE_NAME = "weights.safetensors"
MODEL_NAME = "model.zip"
MAX_BYTES = 2**30
_SHIPPED = Path(__file__).parents[1] / "weights"
_KEY = "astrozoo"
Arrays = dict[str, NDArray[np.float32]]


class Fit(Settings):
    """The game that any kind of weights were trained on, as `fit_of` describes it."""

    game: str
    game_version: int
    layout: str

    def require(self, game: str, observation: str = "default") -> None:
        """Refuse what was trained on another game, version or layout."""
        name, version, layout = fit_of(game, observation).values()
        if self.game != name:
            raise AstrozooError(f"It was trained on {self.game!r}, not on {name}.")
        if self.game_version != version:
            raise AstrozooError(
                f"It was trained on version {self.game_version} of {name}, and this is version "
                f"{version}."
            )
        if self.layout != layout:
            raise AstrozooError(
                f"It was trained on another layout of the view and actions of {name}: "
                f"{self.layout!r}, not {layout!r}."
            )


class Label(Fit):
    """The metadata of a policy's weights file."""

    network: NetworkConfig
    temperature: float = Field(ge=0, le=MAX_TEMPERATURE)
    seed: int = Field(ge=0, le=MAX_SEED)
    steps: int = Field(ge=0)
    config: dict[str, Any]


@dataclass(frozen=True)
class Weights:
    """A trained network, actor and critic."""

    label: Label
    arrays: Arrays

    @classmethod
    def read(cls, path: Path, game: str) -> "Weights":
        """Read a weights file or a run folder's best weights, and check that they fit the game."""
        if path.is_dir():
            path /= FILE_NAME
            if not path.exists() and path.with_name(MODEL_NAME).exists():
                raise AstrozooError(
                    f"{path.parent} keeps its policy in {MODEL_NAME} alone, and loading that runs "
                    "the pickles in it. If you trust the run, call training.load(path, game, "
                    "allow_pickle=True), or give --allow-pickle to match, tournament or benchmark."
                )
            if not path.exists():
                raise AstrozooError(f"{path.parent} is not a training run: it has no {FILE_NAME}.")
        if path.suffix.lower() == ".zip":
            raise AstrozooError(
                f"{path} is a Stable-Baselines3 zip, and loading one runs the pickles in it. Give "
                f"the run's {FILE_NAME}, or, if you trust the file, call "
                "training.load(path, game, allow_pickle=True)."
            )
        described, arrays = unpack(path, "weights", FORMAT)
        try:
            label = Label.parse(described, "weights key")
            spec = spec_for(game, np.size(arrays.get("input_mean", ())))
            label.require(game, spec.observation)
            require_shapes(arrays, NetworkLayout(label.network, spec).shapes())
        except AstrozooError as error:
            raise AstrozooError(f"Cannot use {path}. {error}") from None
        return cls(label, arrays)

    def layout(self) -> NetworkLayout:
        """The network's shape, in the kind of observation that it was trained on."""
        spec = spec_for(self.label.game, len(self.arrays["input_mean"]))
        return NetworkLayout(self.label.network, spec)

    def to_bytes(self) -> bytes:
        """The content of the file."""
        return pack("weights", FORMAT, self.label.model_dump(mode="json"), self.arrays)


def shipped(game: str, version: str | None = None) -> Path | None:
    """The file of a game's `pretrained` agent, or None if it has none.

    Each version's weights lie in their own folder and never change. The default is the latest.
    """
    paths = sorted(_SHIPPED.glob(f"v*/{game}.safetensors"), key=lambda p: int(p.parent.name[1:]))
    if version is None or not paths:
        return paths[-1] if paths else None
    versions = {path.parent.name: path for path in paths}
    return versions[find(version, versions, f"version of {game}'s pretrained agent")]


def pretrained_weights(game: str, version: str | None = None) -> Weights:
    """Read the weights that come with the package: a version such as "v0", or the latest."""
    if (path := shipped(game, version)) is None:
        raise AstrozooError(
            f"{game} has no pretrained agent. Train one: astrozoo train {game} --out DIR"
        )
    return Weights.read(path, game)


def fit_of(game: str, observation: str = "default") -> dict[str, Any]:
    """The keys of a `Fit`. Its layout is a hash of each feature's and action's place and scale."""
    spec = envs.spec(game, observation=observation)
    blocks = {name: len(actions) for name, actions in spec.action_blocks.items()}
    layout = hashlib.sha256(json.dumps([_outline(spec.layout), blocks]).encode()).hexdigest()[:16]
    return {"game": spec.name, "game_version": spec.version, "layout": layout}


def _outline(parts: Mapping[str, Part]) -> list[Any]:
    return [[name, p.shape, p.low, p.high, _outline(p.parts)] for name, p in parts.items()]


def require_shapes(arrays: Arrays, shapes: Shapes) -> None:
    """Refuse arrays that are not exactly the ones expected."""
    for name in sorted(arrays.keys() | shapes.keys()):
        found = arrays[name].shape if name in arrays else None
        if found != shapes.get(name):
            raise AstrozooError(f"Its array {name!r} has shape {found}, not {shapes.get(name)}.")


def pack(kind: str, version: int, described: Mapping[str, Any], arrays: Arrays) -> bytes:
    """Make the bytes of a safetensors file. The same content always gives the same bytes.

    Args:
        kind: What the file is, such as "weights" or "checkpoint".
        version: The version of that kind's format.
        described: Metadata that JSON can hold.
        arrays: The arrays by name.
    """
    text = json.dumps({"kind": kind, "format": version, **described}, allow_nan=False)
    return safetensors.numpy.save(arrays, {_KEY: text})


def kind_of(path: Path) -> str | None:
    """The kind that `pack` gave a file, or None if it is no such file. `unpack` says why not."""
    with (
        contextlib.suppress(OSError, safetensors.SafetensorError, ValueError, RecursionError),
        safetensors.safe_open(path, "np") as file,
    ):
        described = json.loads((file.metadata() or {}).get(_KEY, "null"))
        return described.get("kind") if isinstance(described, dict) else None
    return None


def unpack(
    path: Path, kind: str, version: int, finite_float32: bool = True
) -> tuple[dict[str, Any], Arrays]:
    """Read the metadata and arrays of a file that `pack` made with this kind and version.

    With `finite_float32`, a file that holds any other numbers is refused as damaged.
    """
    refusal = f"{path} is not an astrozoo {kind} file"
    if not path.is_file():
        raise AstrozooError(f"{refusal}: there is no such file.")
    if path.stat().st_size > MAX_BYTES:
        raise AstrozooError(f"{refusal}: it is larger than {MAX_BYTES // 2**20:,} MiB.")
    note_opened(path)
    try:
        with safetensors.safe_open(path, "np") as file:
            described = json.loads((file.metadata() or {}).get(_KEY, "null"))
            types = {name: file.get_slice(name).get_dtype() for name in file.keys()}  # noqa: SIM118
            wanted = [name for name in types if types[name] == "F32" or not finite_float32]
            arrays = {name: file.get_tensor(name) for name in wanted}
    except (safetensors.SafetensorError, TypeError, ValueError, RecursionError) as error:
        raise AstrozooError(f"{refusal}, or is damaged: {str(error)!r}.") from None
    if not isinstance(described, dict) or described.pop("kind", None) != kind:
        raise AstrozooError(f"{refusal}: its metadata does not describe one.")
    if (found := described.pop("format", None)) != version:
        raise AstrozooError(f"{path} has format {found!r}, and this astrozoo reads {version}.")
    finite = not finite_float32 or all(np.isfinite(each).all() for each in arrays.values())
    if len(arrays) < len(types) or not finite:
        raise AstrozooError(f"{path} is damaged: it holds numbers that are not finite float32.")
    return described, arrays
