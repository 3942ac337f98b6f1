"""Ways of playing a game that the checks share."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .. import envs
from ..agents.scripted import default_agent
from ..envs.core.records import Record, States, as_array
from ..envs.utils.validation import Ints

_MAX_STEPS = 100_000
_ENDLESS = f"a game goes on after {_MAX_STEPS:,} decisions; give `quick` options that end it"


class Mixed:
    """The game's bot with random moves mixed in: none in row 0 of 4, and only those in row 3."""

    def __init__(self, game: str, seed: int = 0) -> None:
        self.bot, self.rng = default_agent(game, seed), np.random.default_rng(seed)

    def act(self, decisions: envs.Decisions) -> Ints:
        noise = np.array([0.0, 0.03, 0.3, 1.0])[np.arange(len(decisions)) % 4]
        if len(decisions) == 1:
            noise += 0.1
        wild = self.rng.random(len(decisions)) < noise
        random = envs.sample_actions(decisions.action_mask, self.rng)
        return np.where(wild, random, self.bot.act(decisions))

    def choose(self, env: envs.AECGame) -> int:
        return int(self.act(env.decisions())[0])


def env_id(game: str) -> str:
    """The game's id in Gymnasium's and PettingZoo's registries."""
    return f"astrozoo/{game}-v{envs.spec(game).version}"


def env_at(game: str, state: States | Record, **options: Any) -> envs.AECGame:
    """An AEC env that stands at this position: a checked proxy, or an array of one state."""
    env = envs.make(game, **options)
    env.reset(seed=0)
    env.game_state = state if isinstance(state, np.ndarray) else as_array(state)
    return env


def is_over(env: envs.AECGame) -> bool:
    return not env.decisions().action_mask.any()


def play_on(env: envs.AECGame, player: Any, steps: int | None = None) -> list[int]:
    """Play an AEC env for some steps or to the end of its game, and return the actions."""
    actions: list[int] = []
    while len(actions) != steps and not is_over(env):
        assert len(actions) < _MAX_STEPS, _ENDLESS
        actions.append(player.choose(env))
        env.step(actions[-1])
    return actions


def played(game: str, steps: int | None = None, seed: int = 0, **options: Any) -> envs.AECGame:
    """An AEC env after some steps of mixed play, or at the end of its game."""
    env = envs.make(game, **options)
    env.reset(seed=seed)
    play_on(env, Mixed(game, seed), steps)
    return env


def play_out(batch: envs.Batch, player: Any) -> Iterator[envs.Step]:
    """Yield each step until every row of a batch without autoreset is over."""
    step = batch.observe()
    for _ in range(_MAX_STEPS):
        if (step.terminated | step.truncated).all():
            return
        step = batch.step(player.act(batch.decisions()))
        yield step
    raise AssertionError(_ENDLESS)


def positions(game: str, per_phase: int = 3, games: int = 24, **options: Any) -> States:
    """States from mixed play, with some from each phase that was reached, early and late."""
    batch = envs.make_batch(game, games, autoreset=False, **options)
    batch.reset(seed=0)
    player, rng = Mixed(game), np.random.default_rng(0)
    chosen: dict[int, list[tuple[float, States]]] = {}
    for _ in range(_MAX_STEPS):
        if not (decisions := batch.decisions()).action_mask.any():
            return np.concatenate([state for phase in sorted(chosen) for _, state in chosen[phase]])
        phases, draws = decisions.view["phase"].argmax(axis=1).tolist(), rng.random(games).tolist()
        for row in np.flatnonzero(decisions.action_mask.any(axis=1)).tolist():
            kept = chosen.setdefault(phases[row], [])
            if len(kept) < per_phase or draws[row] < kept[-1][0]:
                kept.append((draws[row], batch.game_state[row : row + 1].copy()))
                kept[:] = sorted(kept, key=lambda pair: pair[0])[:per_phase]
        batch.step(player.act(decisions))
    raise AssertionError(_ENDLESS)
