"""The games, and every way to play them."""

from typing import Any

from .adapters.aec import AECGame
from .adapters.parallel import ParallelGame
from .adapters.registries import enter
from .adapters.spec import GameSpec
from .core.game import Game, validate_game
from .engine import (
    GAMES,
    SIMULTANEOUS,
    Batch,
    Decisions,
    EnvConfig,
    Step,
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
)

__version__ = "0.1.0"
__all__ = [
    "AECGame",
    "AstrozooError",
    "Batch",
    "Decisions",
    "GameSpec",
    "IllegalActionError",
    "InvariantError",
    "MissingExtraError",
    "ParallelGame",
    "ResetNeededError",
    "Step",
    "games",
    "make",
    "make_batch",
    "make_parallel",
    "register",
    "sample_actions",
    "spec",
    "warm",
]


def games() -> list[str]:
    """The names of the registered games."""
    return game_names()


def spec(game: str, **options: Any) -> GameSpec:
    """A game's spaces, layout, action blocks, phases, rules and options. Nothing is compiled."""
    config = EnvConfig.parse(game, **options)
    return GameSpec.of(config.compiled, config.options)


def warm(game: str | None = None) -> None:
    """Compile a game, or all of them, now rather than at first use."""
    for name in games() if game is None else [game]:
        get_compiled_game(name).warm()


def make(game: str, **settings: Any) -> AECGame:
    """A PettingZoo AEC environment.

    Settings are the game's options, and:

    - `render_mode`: "human", "ansi", "rgb_array" or "svg";
    - `reward`: "win" (the default) or "score";
    - `on_illegal`: "raise" (the default) or "forfeit";
    - `max_steps`: the decisions after which a game is truncated;
    - `record`: a folder, which gets a replay of each finished game;
    - `checked`: test all indices, bounds and invariants at every step.
    """
    return AECGame(game, **settings)


def make_parallel(game: str, **settings: Any) -> ParallelGame:
    """A PettingZoo Parallel env, with `make`'s settings but `record`. Illegal actions forfeit."""
    return ParallelGame(game, **settings)


def make_batch(
    game: str,
    size: int,
    threads: int = 1,
    autoreset: bool = True,
    keep_log: bool = True,
    **settings: Any,
) -> Batch:
    """`size` games that step together, with `make`'s settings but `render_mode` and `record`.

    `keep_log=False` saves two bytes a decision, and `Decisions.log` then raises.
    """
    return Batch(EnvConfig.parse(game, **settings), size, threads, autoreset, keep_log)


def register(game: Game) -> None:
    """Add a game from outside the package: a module with the members of `core.Game`."""
    validate_game(game)
    if game.NAME in GAMES:
        raise AstrozooError(f"{game.NAME} is a built-in game. Give yours another NAME.")
    enter(game.NAME, game.VERSION, game.SIMULTANEOUS, game)


for _name, _version in GAMES.items():
    enter(_name, _version, _name in SIMULTANEOUS, f"{__name__}.{_name}")
