"""The checks that a game keeps its contract. The built-in games pass the same ones."""

# Importing a module adds its checks. They run in this order, from the most basic.
from . import rules, agreement, libraries, text, secrets, history, edits, golden  # noqa: F401, I001
from .runner import ConformanceError, check_game

__all__ = ["ConformanceError", "check_game"]
