"""The games, and every way to play them."""

import sys
from pathlib import Path
from typing import Any

from .adapters.aec import AECGame
from .adapters.layout import entity_tables
from .adapters.parallel import ParallelGame
from .adapters.spec import GameSpec
from .core.game import resolve_game
from .core.task import Task
from .engine import (
    GAMES,
    Batch,
    Decisions,
    EnvConfig,
    Event,
    Step,
    add_game,
    game_names,
    get_compiled_game,
    sample_actions,
)
from .utils.errors import (
    AstrozooError,
    IllegalActionError,
    InvariantError,
    MissingExtraError,
    ResetNeededError,
    require_extra,
)
from .utils.pickling import unpickle_blank, unpickle_state  # noqa: F401 - pickles name these here
from .utils.validation import passed_on

__version__ = "0.3.0"
__all__ = [
    "AECGame",
    "AstrozooError",
    "Batch",
    "Decisions",
    "Event",
    "GameSpec",
    "IllegalActionError",
    "InvariantError",
    "MissingExtraError",
    "ParallelGame",
    "ResetNeededError",
    "Step",
    "Task",
    "games",
    "make",
    "make_batch",
    "make_parallel",
    "openspiel_game",
    "register",
    "sample_actions",
    "spec",
    "warm",
]


def games() -> list[str]:
    """The names of the registered games."""
    return game_names()


def spec(game: str, *, narrow: bool = False, **options: Any) -> GameSpec:
    """Describe a game without compiling it: its spaces, layout, actions, phases and rules.

    Args:
        game: A name from `games()`.
        narrow: Whether `observation_space` is that of `make_batch(..., narrow=True)`.
        **options: The game's options, which `options` and `rulebook` then follow, and
            `observation`.
    """
    return GameSpec.of(EnvConfig.parse(game, **options).narrowed(narrow))


def warm(game: str | None = None) -> None:
    """Compile a game, or all of them, now rather than at first use.

    Args:
        game: A name from `games()`, or None for all.
    """
    for name in games() if game is None else [game]:
        get_compiled_game(name).warm()


def make(
    game: str,
    *,
    render_mode: str | None = None,
    reward: str = "win",
    on_illegal: str = "raise",
    max_steps: int | None = None,
    max_cycles: int | None = None,
    record: str | Path | None = None,
    checked: bool = False,
    observation: str = "default",
    **options: Any,
) -> AECGame:
    """Make a PettingZoo AEC environment.

    Args:
        game: A name from `games()`.
        render_mode: "human", "ansi", "rgb_array" or "svg".
        reward: "win" pays the result at the end. "score" pays each change of the score, and
            "progress" each change of a denser measure, for learning from scratch.
        on_illegal: Whether an illegal action should "raise" an error, "forfeit" the game, or
            "substitute" a random legal move, which a batch refuses.
        max_steps: The number of decisions after which a game is truncated.
        max_cycles: PettingZoo's form of that limit, counted for each seat.
        record: A folder that gets a replay of each finished game.
        checked: Whether to test all indices, bounds and invariants at every step.
        observation: "full" follows the default observation with all else that the seat can see.
        **options: The game's rule options, such as `players`. `spec(game).options` lists them.
    """
    return AECGame(**passed_on(locals(), "options"), **options)


def make_parallel(
    game: str,
    *,
    render_mode: str | None = None,
    reward: str = "win",
    on_illegal: str | None = None,
    max_steps: int | None = None,
    max_cycles: int | None = None,
    checked: bool = False,
    observation: str = "default",
    **options: Any,
) -> ParallelGame:
    """Make a PettingZoo Parallel environment, for a game whose seats plan at the same time.

    Args:
        game: The name of a simultaneous game, such as "merchant_prince".
        on_illegal: As for `make`. By default an illegal action forfeits, which PettingZoo's
            checkers need, but a long row of forfeits raises.
        max_cycles: The number of calls of `step` after which a game is truncated.
        render_mode, reward, max_steps, checked, observation, **options: As for `make`.
    """
    return ParallelGame(**passed_on(locals(), "options"), **options)


def make_batch(
    game: str,
    size: int,
    threads: int = 1,
    autoreset: bool = True,
    keep_log: bool = True,
    *,
    narrow: bool = False,
    reward: str = "win",
    on_illegal: str = "raise",
    max_steps: int | None = None,
    checked: bool = False,
    observation: str = "default",
    **options: Any,
) -> Batch:
    """Make a batch of games that step together in compiled code.

    Args:
        game: A name from `games()`.
        size: The number of games.
        threads: The number of threads that share each step.
        autoreset: Whether a game that ends is replaced in the same step.
        keep_log: False saves two bytes a decision, and `Decisions.log` then raises.
        narrow: Whether observations are small integers, which are faster to write and to send to
            a GPU. Times `spec(game).observation_scale`, they are exactly the float32 ones.
        reward, on_illegal, max_steps, checked, observation, **options: As for `make`.
    """
    settings = passed_on(locals(), "size", "threads", "autoreset", "keep_log", "narrow", "options")
    config = EnvConfig.parse(**settings, **options)
    return Batch(config.narrowed(narrow), size, threads, autoreset, keep_log)


def openspiel_game(game: str, seed: int | None = 0, **settings: Any) -> Any:
    """Make a `pyspiel.Game`, for OpenSpiel's sampling algorithms. It needs the [openspiel] extra.

    Args:
        game: A name from `games()`.
        seed: Seeds the deals, of which each `new_initial_state()` takes the next.
        **settings: The game's options, `reward`, `max_steps`, `checked` and `observation`.
    """
    require_extra("openspiel", "openspiel_game", "pyspiel")
    from .adapters.openspiel import OpenSpielGame

    return OpenSpielGame(game, seed, **settings)


def register(game: object) -> None:
    """Add a game from outside the package, so that every interface knows it by its `NAME`.

    Args:
        game: A module with the members of `core.Game`. They are read now, so register it again
            after an edit.
    """
    resolved = resolve_game(game)
    if resolved.NAME in GAMES:
        raise AstrozooError(f"{resolved.NAME} is a built-in game. Give yours another NAME.")
    entity_tables(resolved, resolved.FullView.dtype.itemsize // 2)  # refuses bad `ENTITIES` now
    caller = sys._getframe(1).f_globals
    add_game(resolved, caller["__name__"] if caller is getattr(game, "__dict__", None) else None)
