"""Players for the games: built-in bots, trained policies, and your own."""

from ..envs import Decisions
from .base import Agent
from .lookup import make, warm

__all__ = ["Agent", "Decisions", "make", "warm"]
