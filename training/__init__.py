"""Training with Stable-Baselines3: a batched environment, a policy, and recipes for each game."""

from ..envs.utils.errors import require_extra

require_extra("train", "Training", "torch", "stable_baselines3", "sb3_contrib", "tensorboard")

from .assist import AssistSchedule  # noqa: E402
from .best_response import Response, exploit  # noqa: E402
from .expert.config import ExpertConfig  # noqa: E402
from .launch import train  # noqa: E402
from .policy import GamePolicy  # noqa: E402
from .ppo.config import Config, default_config  # noqa: E402
from .ppo.loading import load  # noqa: E402
from .vec_env import GameVecEnv, make_vec_env  # noqa: E402

__all__ = [
    "AssistSchedule",
    "Config",
    "ExpertConfig",
    "GamePolicy",
    "GameVecEnv",
    "Response",
    "default_config",
    "exploit",
    "load",
    "make_vec_env",
    "train",
]
