"""From saved weights back to a model that can go on learning."""

import os
from pathlib import Path
from typing import Any

from sb3_contrib import MaskablePPO

from ..agents.neural import require_spaces
from ..agents.neural.weights import Weights, pretrained_weights
from ..envs.engine import find_game
from ..envs.utils.errors import AstrozooError
from ..envs.utils.files import as_path
from ..envs.utils.text import plain
from .config import default_config
from .ppo import GamePPO
from .vec_env import make_vec_env

Source = str | os.PathLike[str]


def load(source: Source, game: str, env: Any = None, allow_pickle: bool = False) -> MaskablePPO:
    """A MaskablePPO model from "pretrained", a run folder or a weights file, ready to `learn`.

    `env` is by default `make_vec_env(game)`. A Stable-Baselines3 zip runs pickles as it loads, so
    it needs `allow_pickle=True`.
    """
    game = find_game(game).NAME
    env = make_vec_env(game) if env is None else env
    if allow_pickle and _path(source).suffix.lower() == ".zip":
        return _unpickled(source, game, env)
    weights = weights_of(source, game)
    label = weights.label
    own = {"network": label.network.model_dump(), "temperature": label.temperature}
    if env.observation_space.shape != weights.arrays["input_mean"].shape:
        raise AstrozooError(f"env is not an environment of {game}.")
    model: GamePPO = GamePPO.of(game, default_config(game).changed(own), env)
    model.policy.adopt(weights.arrays)
    return model


def weights_of(source: Source, game: str) -> Weights:
    """The weights that "pretrained" or a path names."""
    if isinstance(source, str):
        kind, colon, version = source.partition(":")
        if plain(kind) == "pretrained":
            return pretrained_weights(game, version if colon else None)
    return Weights.read(_path(source), game)


def _path(source: Source) -> Path:
    return as_path(source, "The source of weights")


def _unpickled(source: Source, game: str, env: Any) -> MaskablePPO:
    try:
        with _path(source).open("rb") as file:
            model = GamePPO.load(file, device="cpu")
    except Exception as error:
        raise AstrozooError(f"Cannot load {source} as a MaskablePPO zip: {error!r}.") from error
    require_spaces(model, game)
    model.set_env(env)
    return model
