"""The whole command. Importing a module adds its subcommands to `app`."""

from . import arena, games, training, web  # noqa: F401
from .app import app

__all__ = ["app"]
