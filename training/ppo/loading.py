"""Loads saved weights and zips as models that can go on learning."""

import io
import zipfile
from pathlib import Path
from typing import Any, cast

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.policies import BasePolicy

from ...agents.neural import require_spaces
from ...agents.neural.live import is_narrow
from ...agents.neural.weights import Weights, pretrained_weights
from ...envs.engine import find_game
from ...envs.utils.errors import AstrozooError
from ...envs.utils.files import as_path
from ...envs.utils.text import plain
from ..policy import GamePolicy
from ..run.config import Source
from ..run.folder import RunDir
from ..vec_env import make_vec_env
from .config import Config
from .model import Device, GamePPO, find_device


def load(
    source: Source, game: str, env: Any = None, allow_pickle: bool = False, device: Device = "cpu"
) -> MaskablePPO:
    """Load a MaskablePPO model that is ready to `learn`, or to play as an agent.

    Args:
        source: "pretrained", "pretrained:VERSION", a run folder, a weights file or a zip.
        game: The game that the model plays.
        env: The env to learn in, by default `make_vec_env(game)` with the model's observation.
        allow_pickle: Whether to open a Stable-Baselines3 zip, or a run of a user's own policy.
            Either runs the pickles in it as it loads, so allow it only for files that you trust.
        device: A torch device, or "auto" for a GPU if there is one.
    """
    game, device = find_game(game).NAME, find_device(device)
    if allow_pickle and needs_pickle(source):
        run_dir = custom_run(source)
        return _load_zip(run_dir.model if run_dir else source, game, env, device)
    weights = weights_of(source, game)
    label, observation = weights.label, weights.layout().observation
    env = make_vec_env(game, observation=observation) if env is None else env
    own = {"network": label.network.model_dump(), "temperature": label.temperature}
    if env.observation_space.shape != weights.arrays["input_mean"].shape:
        raise AstrozooError(
            f"env is not an environment of {game} with observation={observation!r}."
        )
    model = GamePPO.of(
        game, Config.parse(label.config, "config key").changed(own), env, device=device
    )
    model.policy.adopt(weights.arrays)
    return cast(MaskablePPO, model)


def weights_of(source: Source, game: str) -> Weights:
    """Read the weights that "pretrained", "pretrained:VERSION" or a path names."""
    if _is_pretrained(source):
        _, colon, version = str(source).partition(":")
        return pretrained_weights(game, version if colon else None)
    return Weights.read(_path(source), game)


def needs_pickle(source: Source) -> bool:
    """Whether `load` opens this only with `allow_pickle`."""
    return _path(source).suffix.lower() == ".zip" or custom_run(source) is not None


def custom_run(source: Source) -> RunDir | None:
    """The run that `source` names, if it is a run of a user's own policy."""
    run_dir = RunDir(_path(source))
    return run_dir if not _is_pretrained(source) and run_dir.needs_pickle else None


def load_start(policy: BasePolicy, start: Source, game: str) -> None:
    """Give a new policy the weights that it is fine-tuned from. No pickle is run."""
    if run_dir := custom_run(start):
        try:
            with zipfile.ZipFile(run_dir.model) as archive:
                stored = io.BytesIO(archive.read("policy.pth"))
            policy.load_state_dict(torch.load(stored, "cpu", weights_only=True))
        except Exception as error:
            raise AstrozooError(f"Cannot start from {run_dir.model}: {error!r}.") from error
    elif isinstance(policy, GamePolicy):
        policy.adopt(weights_of(start, game).arrays)
    else:
        raise AstrozooError(
            f"{start} holds the weights of a GamePolicy, which do not fit {type(policy).__name__}. "
            "Leave out start, or subclass training.GamePolicy."
        )


def _is_pretrained(source: Source) -> bool:
    return isinstance(source, str) and plain(source.partition(":")[0]) == "pretrained"


def _path(source: Source) -> Path:
    return as_path(source, "The source of weights")


def _load_zip(source: Source, game: str, env: Any, device: Device) -> MaskablePPO:
    try:
        with _path(source).open("rb") as file:
            model = GamePPO.load(file, device=device)
    except Exception as error:
        raise AstrozooError(f"Cannot load {source} as a MaskablePPO zip: {error!r}.") from error
    observation = require_spaces(model, game).observation
    if env is None:
        env = make_vec_env(game, observation=observation, narrow=is_narrow(model))
    model.set_env(env)
    return model
