"""Ways of playing and comparing games that many tests share."""

import contextlib
import errno
import functools
import importlib
import os
import sys
import urllib.request
from pathlib import Path

import numpy as np
import pytest

from astrozoo import agents, arena, envs
from astrozoo.conformance.case import Case
from astrozoo.conformance.play import (  # noqa: F401 - the tests take these from here
    Mixed,
    env_at,
    env_id,
    is_over,
    play_on,
    play_out,
    positions,
)
from astrozoo.envs.core.log import line_of, overhearing
from astrozoo.envs.core.rng import seed_streams
from astrozoo.envs.engine import EnvConfig, find_game
from astrozoo.envs.utils import files

DICE = "empire_admiral_fleet"


def case_file(game):
    return importlib.import_module(f"games.{game}.case")


@functools.cache
def case_of(game):
    """What the conformance checks need to know of a game, from its `case.py`."""
    file = case_file(game)
    tallies, derived = getattr(file, "TALLIES", ()), getattr(file, "DERIVED", ())
    return Case(game, file.QUICK, file.VARIANTS, file.scramble, tallies, derived)


def quick(game, **options):
    """Options under which games are short."""
    return case_of(game).short(**options)


def scrambled(game, states, seat, rng):
    return case_of(game).scrambled(states, seat, rng, quick(game))


def cases():
    """Of all games that have a `case.py`. The tests of `every_game` fail for one that has none."""
    return [
        case_of(game)
        for game in envs.games()
        if any(Path(folder, "games", game, "case.py").is_file() for folder in sys.path)
    ]


def label(game, options):
    return "-".join([game, *(f"{name}={value}" for name, value in options.items())])


every_game = pytest.mark.parametrize("game", envs.games())
# A game with a page in the manual also has every optional member, recipes and shipped weights.
PUBLISHED = sorted(path.stem for path in Path(__file__).parents[1].glob("docs/games/*.md"))
every_published_game = pytest.mark.parametrize("game", PUBLISHED)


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


def recorded(folder, game, holders, seed=0, **options):
    """A game in which each seat is played by the agent that is named for it."""
    env = envs.make(game, **options | {"players": len(holders)})
    env.reset(seed=seed)
    bots = [agents.make(name, game) for name in holders]
    while not is_over(env):
        env.step(bots[env.decisions().seat[0]].choose(env))
    env.save_replay(folder / f"{seed}.replay", holders, overwrite=True)
    return arena.load_replay(folder / f"{seed}.replay")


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


def served_page(server):
    """The page at the address that a command's process prints first. The process is then ended."""
    try:
        (address,) = [word for word in server.stdout.readline().split() if "http://" in word]
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(address, timeout=60) as page:
            return page.read()
    finally:
        server.terminate()


def log_of(scene):
    """The public lines of the log that a table's page shows."""
    return [line["text"] for line in scene["history"] if not line["private"]]


@contextlib.contextmanager
def listening(words):
    """Collect the public log of uncompiled rules."""
    lines = []

    def write(event, facts):
        if isinstance(event, str) or not event.private:
            lines.append(line_of(words, event, facts))

    with overhearing(write):
        yield lines
