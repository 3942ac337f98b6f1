"""One short playthrough as text, which no change of speed or style may alter."""

import difflib
import itertools
from collections.abc import Callable
from pathlib import Path

from .. import envs
from ..agents.scripted import default_agent
from ..envs.utils.files import new_file, write_whole
from .case import Case, InconclusiveError, Options, check
from .play import is_over

_MOVE = "> "
_STEPS = 300


def _transcript(
    game: str, choose: Callable[[envs.AECGame], int | None], options: Options, seed: int, steps: int
) -> str:
    env = envs.make(game, **options)
    env.reset(seed=seed)
    lines, told = [], 0
    for _ in range(steps):
        if is_over(env) or (action := choose(env)) is None:
            break
        events = env.log()
        lines += [*events[told:], f"{_MOVE}{env.agent_selection}: {env.action_name(action)}"]
        told = len(events)
        env.step(action)
    return "\n".join([*lines, *env.log()[told:], "", env.describe("player_0"), ""])


def write_golden(
    game: str, path: Path, options: Options, seed: int = 0, steps: int = _STEPS
) -> None:
    """Save the bot's game: its moves, the log and the last position."""
    text = _transcript(game, default_agent(game).choose, options, seed, steps)
    write_whole(new_file(path, overwrite=True, name="golden"), text.encode())


def compare_golden(
    game: str, path: Path, options: Options, seed: int = 0, steps: int = _STEPS
) -> None:
    """Play the saved moves again, and require the same text."""
    saved = path.read_text("utf-8-sig")
    moves = (line.partition(": ")[2] for line in saved.splitlines() if line.startswith(_MOVE))

    def choose(env: envs.AECGame) -> int | None:
        legal = {env.action_name(action): action for action in env.legal_moves()}
        return legal.get(next(moves, ""))

    now = _transcript(game, choose, options, seed, steps)
    changes = difflib.unified_diff(
        saved.splitlines(), now.splitlines(), "saved", "now", lineterm=""
    )
    assert now == saved, "\n".join(
        [f"{path} differs. If the change is meant, delete it.", *itertools.islice(changes, 12)]
    )


@check(applies_to=lambda case: case.golden is not None)
def playthrough(case: Case, options: Options) -> None:
    """The moves of the saved playthrough give the same log and the same last position."""
    assert case.golden is not None
    if not case.golden.exists():
        write_golden(case.game, case.golden, options)
        raise InconclusiveError(f"{case.golden} is new, and later calls will compare with it")
    compare_golden(case.game, case.golden, options)
