"""The flag `--no-compile`, for a quick answer."""

import pytest

from astrozoo.envs.core.compiler import Kernel


def pytest_addoption(parser):
    parser.addoption("--no-compile", action="store_true", help="skip what needs compiled code")


def pytest_configure(config):
    if config.getoption("--no-compile"):
        Kernel.run = property(lambda _: pytest.skip("needs compiled code"))
