"""The expert's weights file: safetensors, with what it was trained on in its metadata."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import Field

from ...envs.utils.errors import AstrozooError
from ..neural.weights import Arrays, Fit, kind_of, pack, require_shapes, unpack
from .network import layout_of
from .profile import profile_of

FORMAT, KIND = 1, "expert weights"
FILE_NAME = "expert.safetensors"
_SHIPPED = Path(__file__).parents[1] / "weights" / "expert"
_MAX_WEIGHT = 30.0  # what the first layer's integers can hold


class ExpertLabel(Fit):
    """The metadata of an expert's weights file. `features` is a digest of what it reads."""

    features: str
    games: int = Field(ge=0)
    config: dict[str, Any]


@dataclass(frozen=True)
class ExpertWeights:
    """A trained value network."""

    label: ExpertLabel
    arrays: Arrays

    @classmethod
    def read(cls, path: Path, game: str) -> "ExpertWeights":
        """Read a weights file or a run folder's weights, and check that they fit the game."""
        path = path / FILE_NAME if path.is_dir() else path
        described, arrays = unpack(path, KIND, FORMAT)
        try:
            label, layout = ExpertLabel.parse(described, "weights key"), layout_of(profile_of(game))
            label.require(game)
            if label.features != layout.digest:
                raise AstrozooError(f"It reads other features than those of {game}'s expert.")
            require_shapes(arrays, dict(layout.shapes))
            if max(abs(arrays[name]).max() for name in ("embedding", "wide_bias")) > _MAX_WEIGHT:
                raise AstrozooError(f"Its first layer has weights beyond ±{_MAX_WEIGHT:g}.")
        except AstrozooError as error:
            raise AstrozooError(f"Cannot use {path}. {error}") from None
        return cls(label, arrays)

    def to_bytes(self) -> bytes:
        """The content of the file."""
        return pack(KIND, FORMAT, self.label.model_dump(mode="json"), self.arrays)


def shipped(game: str) -> Path | None:
    """The file of a game's `expert`, or None if it has none."""
    path = _SHIPPED / f"{game}.safetensors"
    return path if path.is_file() else None


def holds_expert(path: Path) -> bool:
    """Whether the run folder or weights file at `path` is an expert's, and not a policy's."""
    return (
        (path / FILE_NAME).is_file() if path.is_dir() else path.is_file() and kind_of(path) == KIND
    )
