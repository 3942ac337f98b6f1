"""Players for the games: built-in bots, trained policies, and your own."""

from ..envs import Decisions
from .base import Agent
from .registry import make, warm
from .text import text_agent

__all__ = ["Agent", "Decisions", "make", "text_agent", "warm"]
