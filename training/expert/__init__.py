"""Trains `expert`'s value network by TD learning."""

from .config import ExpertConfig, default_expert_config
from .trainer import ExpertTrainer

__all__ = ["ExpertConfig", "ExpertTrainer", "default_expert_config"]
