"""The `astrozoo` command. It parses and prints, and leaves the work to the other packages."""

import os
import signal
import sys
import threading
from typing import Any

_USER_ERROR, _INTERRUPTED = 2, 130


def main() -> None:
    """Run the command. A user's mistake gets one message and no traceback; Ctrl-C exits 130."""
    command = _start_up()
    from ..envs.utils.errors import AstrozooError

    try:
        command(prog_name="astrozoo")
    except (AstrozooError, OSError) as error:
        print(f"astrozoo: {error}", file=sys.stderr)
        sys.exit(_USER_ERROR)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


def _start_up() -> Any:
    """Import the commands. Libraries mishandle Ctrl-C while they load, so it exits at once."""
    is_main = threading.current_thread() is threading.main_thread()
    if usual := is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, lambda *_: os._exit(_INTERRUPTED))
    try:
        from .commands import app
    finally:
        if usual:
            signal.signal(signal.SIGINT, signal.default_int_handler)
    return app
