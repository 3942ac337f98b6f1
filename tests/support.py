"""Ways of playing and comparing games that many tests share."""

import errno
import functools
import importlib
import os
import sys
from pathlib import Path

import numpy as np
import pytest

from astrozoo import agents, arena, envs
from astrozoo.envs.core.records import as_array
from astrozoo.envs.core.rng import seed_streams
from astrozoo.envs.engine import EnvConfig, find_game
from astrozoo.envs.utils import files

DICE = "empire_admiral_fleet"


def case_of(game):
    """The game's `case.py`: QUICK and VARIANTS (options), GOLDEN, and `scramble`."""
    return importlib.import_module(f"games.{game}.case")


def env_id(game):
    return f"astrozoo/{game}-v{envs.spec(game).version}"


def quick(game, **options):
    """Options under which games are short."""
    return case_of(game).QUICK | options


def tables_of(game):
    """Options for every player count and every variant of a game."""
    counts = [{"players": players} for players in envs.spec(game).player_counts]
    return counts + case_of(game).VARIANTS


every_game = pytest.mark.parametrize("game", envs.games())


def every_table(test):
    """Parametrise a test with `game` and `options`, for all counts and variants of all games."""
    tables = [
        pytest.param(game, quick(game, **options), id=f"{game}-{_label(options)}")
        for game in envs.games()
        if _has_case(game)  # the tests of `every_game` fail for a game that has none
        for options in tables_of(game)
    ]
    return pytest.mark.parametrize(("game", "options"), tables)(test)


def _has_case(game):
    return any(Path(folder, "games", game, "case.py").is_file() for folder in sys.path)


def _label(options):
    return ",".join(f"{name}={value}" for name, value in options.items())


def new_state(game, seed=0, **options):
    """An uncompiled state at the game's first decision."""
    rules = find_game(game)
    state = rules.State.over(EnvConfig.parse(game, **options).blank.copy())
    seed_streams(state.luck, seed)
    rules.reset(state)
    return state


def legal_names(game, state, seat=None):
    """The names of the legal actions in an uncompiled state."""
    rules = find_game(game)
    names = rules.Actions.names()
    mask = np.zeros(len(names), np.int8)
    rules.legal(state, rules.to_act(state) if seat is None else seat, mask)
    return [names[action] for action in np.flatnonzero(mask)]


def play(game, state, *names):
    """Play legal actions by name in an uncompiled state."""
    rules = find_game(game)
    for name in names:
        assert name in legal_names(game, state)
        rules.step(state, rules.to_act(state), rules.Actions.names().index(name))


def env_at(game, state, **options):
    """An AEC env that stands at this position: a checked proxy, or an array of one state."""
    env = envs.make(game, **options)
    env.reset(seed=0)
    env.game_state = state if isinstance(state, np.ndarray) else as_array(state)
    return env


class Mixed:
    """The scripted bot with random moves mixed in: none in row 0 of 4, and only those in row 3."""

    def __init__(self, game, seed=0):
        self.bot, self.rng = agents.make("scripted", game, seed), np.random.default_rng(seed)

    def act(self, decisions):
        noise = np.array([0.0, 0.03, 0.3, 1.0])[np.arange(len(decisions)) % 4]
        if len(decisions) == 1:
            noise += 0.1
        wild = self.rng.random(len(decisions)) < noise
        random = envs.sample_actions(decisions.action_mask, self.rng)
        return np.where(wild, random, self.bot.act(decisions))

    def choose(self, env):
        return int(self.act(env.decisions())[0])


def is_over(env):
    return not env.decisions().action_mask.any()


def play_on(env, player, steps=10**6):
    """Play an AEC env up to the end of its game, and return the actions."""
    actions = []
    while len(actions) < steps and not is_over(env):
        actions.append(player.choose(env))
        env.step(actions[-1])
    return actions


def recorded(folder, game, holders, seed=0, **options):
    """A game in which each seat is played by the agent that is named for it."""
    env = envs.make(game, **options | {"players": len(holders)})
    env.reset(seed=seed)
    bots = [agents.make(name, game) for name in holders]
    while not is_over(env):
        env.step(bots[env.decisions().seat[0]].choose(env))
    env.save_replay(folder / f"{seed}.replay", holders)
    return arena.load_replay(folder / f"{seed}.replay")


def play_out(batch, player):
    """Yield each step until every row of a batch without autoreset is over."""
    step = batch.observe()
    while not (step.terminated | step.truncated).all():
        step = batch.step(player.act(batch.decisions()))
        yield step


def positions(game, per_phase=3, games=24, **options):
    """States from mixed play, with some from each phase that was reached, early and late."""
    batch = envs.make_batch(game, games, autoreset=False, **options)
    batch.reset(seed=0)
    player, rng, chosen = Mixed(game), np.random.default_rng(0), {}
    while (decisions := batch.decisions()).action_mask.any():
        phases, draws = decisions.view["phase"].argmax(axis=1).tolist(), rng.random(games).tolist()
        for row in np.flatnonzero(decisions.action_mask.any(axis=1)).tolist():
            kept = chosen.setdefault(phases[row], [])
            if len(kept) < per_phase or draws[row] < kept[-1][0]:
                kept.append((draws[row], batch.game_state[row : row + 1].copy()))
                kept[:] = sorted(kept, key=lambda pair: pair[0])[:per_phase]
        batch.step(player.act(decisions))
    return np.concatenate([state for phase in sorted(chosen) for _, state in chosen[phase]])


def same_step(one, other):
    return all(
        getattr(one, name).tobytes() == getattr(other, name).tobytes() for name in one.__slots__
    )


def hold_open(monkeypatch, held):
    """Refuse to rename or replace a file, as Windows does while a program has it open."""
    replace = os.replace

    def refusing(source, target):
        if held in (Path(source), Path(target)):
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", refusing)
    monkeypatch.setattr(files, "_PAUSES", ())


@functools.cache
def samples(game):
    return positions(game, per_phase=120 // len(envs.spec(game).Phase), games=8, **quick(game))


def decisions_at(game, states, seed=0, seats=None):
    batch = envs.make_batch(game, len(states), **quick(game))
    batch.reset(seed=seed)
    batch.load(states)
    if seats is not None:  # in a simultaneous game, whose turn it is to plan is a secret too
        batch._pool.select_seats(batch._pool.all, seats)
    return batch.decisions()
