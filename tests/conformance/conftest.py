import faulthandler

import pytest


@pytest.fixture(autouse=True)
def no_hang():
    """A kernel that hangs on an edited state cannot be interrupted, so end the run with a trace."""
    faulthandler.dump_traceback_later(3600, exit=True)
    yield
    faulthandler.cancel_dump_traceback_later()
