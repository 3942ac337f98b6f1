"""The `astrozoo` command. It parses and prints, and leaves the work to the other packages."""

import sys

from ..envs.utils.errors import AstrozooError

# Importing a module adds its commands.
from . import arena, benchmark, games, training, web  # noqa: F401
from .app import app

_USER_ERROR = 2


def main() -> None:
    """Run the command. A user's mistake gets one message and no traceback; Ctrl-C exits 130."""
    try:
        app(prog_name="astrozoo")
    except (AstrozooError, OSError) as error:
        print(f"astrozoo: {error}", file=sys.stderr)
        sys.exit(_USER_ERROR)
