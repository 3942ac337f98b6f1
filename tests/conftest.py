"""The flag `--no-compile`, for a quick answer, and a way to run the command."""

import os
import sys

import pytest

from astrozoo import cli
from astrozoo.envs.core.compiler import Kernel

# Two test processes share two cores, on which idle threads of torch would spin.
os.environ.setdefault("OMP_NUM_THREADS", "1")
pytest.register_assert_rewrite("astrozoo.conformance")


def pytest_addoption(parser):
    parser.addoption("--no-compile", action="store_true", help="skip what needs compiled code")


def pytest_configure(config):
    if config.getoption("--no-compile"):
        Kernel.run = property(lambda _: pytest.skip("needs compiled code"))


@pytest.fixture
def astrozoo(monkeypatch, capfd):
    """Runs the command in this process, and returns its status, its output and its errors."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["astrozoo", *map(str, arguments)])
        with pytest.raises(SystemExit) as leaving:
            cli.main()
        return leaving.value.code, *capfd.readouterr()

    return run
