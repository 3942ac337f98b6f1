"""The official checkers of PettingZoo and Gymnasium."""

import contextlib
import io
import warnings
from collections.abc import Iterator

import gymnasium
from gymnasium.utils.env_checker import check_env
from pettingzoo import test as zoo

from .. import envs
from .case import Case, Options, check
from .play import env_id


@contextlib.contextmanager
def quietly() -> Iterator[None]:
    """Silence the checkers' printing, and the forfeit warnings of those that ignore masks."""
    with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
        warnings.filterwarnings("ignore", "Action .* is not legal for")
        yield


@check(each_option_set=True)
def pettingzoo_aec(case: Case, options: Options) -> None:
    """PettingZoo's `api_test` and `seed_test` pass."""
    with quietly():
        zoo.api_test(envs.make(case.game, **options), num_cycles=300)
        zoo.seed_test(lambda: envs.make(case.game, **options), num_cycles=50)


@check(each_option_set=True, applies_to=lambda case: case.spec.simultaneous)
def pettingzoo_parallel(case: Case, options: Options) -> None:
    """PettingZoo's `parallel_api_test`, `parallel_seed_test` and `state_test` pass."""
    game = case.game
    with quietly():
        zoo.parallel_api_test(envs.make_parallel(game, **options), num_cycles=300)
        zoo.parallel_seed_test(lambda: envs.make_parallel(game, **options))
        zoo.state_test(
            envs.make(game, on_illegal="forfeit", **options), envs.make_parallel(game, **options)
        )


@check(each_option_set=True)
def gymnasium_env(case: Case, options: Options) -> None:
    """Gymnasium's `check_env` passes."""
    with quietly():
        check_env(gymnasium.make(env_id(case.game), **options), skip_render_check=True)


@check()
def rendering(case: Case, options: Options) -> None:
    """Every render mode passes the checkers of both libraries."""
    is_svg = {"svg": lambda picture: picture.startswith("<svg")}
    with quietly():
        zoo.render_test(lambda **mode: envs.make(case.game, **mode), custom_tests=is_svg)
        check_env(gymnasium.make(env_id(case.game), render_mode="rgb_array"))
