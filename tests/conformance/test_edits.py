"""An edited position is refused until it is mended, or else every kernel can play on from it."""

import faulthandler
import re

import numpy as np
import pytest

from astrozoo import agents, envs
from astrozoo.envs.core.records import cells_of
from astrozoo.envs.engine import CompiledGame, find_game
from conformance.test_foreign_states import write
from support import Mixed, case_of, every_game, positions, quick

# Tallies that index nothing. An edit to the very top of one's range may be played past it.
# A game's `case.py` may name its own in `TALLIES`.
TALLIES = "total|credits|position|clock|lost|gained|debt|voyages|raids|income|paid"


def edited(game, count, seed, **options):
    """States from play, in each of which up to three numbers are changed within their bounds."""
    rng, pool, fields = np.random.default_rng(seed), positions(game, **options), {}
    for cell in cells_of(find_game(game).State):
        if not cell.path.startswith(("options", "seats", "luck")):
            fields.setdefault(id(cell.field), []).append(cell)
    fields = list(fields.values())
    for _ in range(count):
        state = pool[rng.integers(len(pool))][None].copy()
        for _ in range(rng.choice([1, 1, 2, 3])):
            cells = fields[rng.integers(len(fields))]
            cell = cells[rng.integers(len(cells))]
            write(state, cell, new_value(state, cell, rng))
        yield state


def new_value(state, cell, rng):
    """Any value, an extreme, or one near the old."""
    low, high, size = cell.field.low, cell.field.high, cell.field.element.itemsize
    old = int.from_bytes(state.tobytes()[cell.offset : cell.offset + size], "little", signed=True)
    if cell.field.is_set:
        near = old ^ 1 << int(rng.integers(high.bit_length()))
    else:
        near = min(max(old + int(rng.choice([-2, -1, 1, 2])), low), high)
    return [rng.integers(low, high, endpoint=True), low, high, near, near][rng.integers(5)]


def admitted(game, states, **options):
    """The states that an env accepts as edits. It can be mended after each of the others."""
    env, kept = envs.make(game, **options), []
    env.reset(seed=0)
    sound = env.game_state.copy()
    for state in states:
        env.game_state[:] = state
        try:
            env.decisions()
        except envs.InvariantError as refusal:
            assert re.fullmatch(r"State 0 breaks an invariant: .+\.", str(refusal))  # noqa: PT017
            env.game_state[:] = sound
            assert env.decisions().action_mask.any()
        else:
            kept.append(state)
    return np.concatenate(kept)


def play_on_from(game, states, steps, **options):
    """With every index checked, but not the invariants that an edit is free to break."""
    batch = envs.make_batch(game, len(states), autoreset=False, checked=True, **options)
    step, player = batch.load(states), Mixed(game)
    for turn in range(steps):
        over = step.terminated | step.truncated
        assert np.array_equal(step.action_mask.any(axis=1), ~over)
        if over.all():
            break
        if turn in (0, 7):
            worlds = batch.observe(states=batch.resample(seed=turn))
            assert np.array_equal(worlds.action_mask.any(axis=1), ~over)
            batch.decisions().full_observation  # noqa: B018
        step = batch.step(player.act(batch.decisions()))


@pytest.fixture
def lenient(monkeypatch):
    """Checked games test only their bounds, and a kernel that hangs ends the run with a trace."""

    def check(self, states, indices=None, strict=True):
        if not strict:
            return usual(self, states, indices, strict)
        tallies = getattr(case_of(self.game.NAME), "TALLIES", TALLIES)
        while fault := self.layout.out_of_bounds(states):
            assert re.search(rf"\b({tallies})(\[\d\])? must", fault[1]), fault[1]
            states = states[fault[0] + 1 :]
        return None

    usual = CompiledGame.check
    monkeypatch.setattr(CompiledGame, "check", check)
    faulthandler.dump_traceback_later(3600, exit=True)
    yield
    faulthandler.cancel_dump_traceback_later()


def fuzz(game, count, steps, seed, shown, **options):
    kept = admitted(game, edited(game, count, seed, **options), **options)
    assert 0 < len(kept) < count
    play_on_from(game, kept, steps, **options)
    env, search = envs.make(game, **options), agents.make("search:8", game)
    env.reset(seed=0)
    for state in kept[:shown]:
        env.game_state[:] = state
        assert env.describe("player_0") and env.draw("player_0")  # noqa: PT018
        if env.legal_moves():
            env.step(search.choose(env))
            env.history("player_0")
    return len(kept)


@every_game
def test_random_edits(game, lenient):
    fuzz(game, 400, steps=60, seed=0, shown=10, **quick(game))


@pytest.mark.slow
@every_game
def test_ten_thousand_random_edits(game, lenient):
    tables = [{}, *case_of(game).VARIANTS]
    for seed, options in enumerate(tables):
        fuzz(game, -(-10_000 // len(tables)), steps=600, seed=seed, shown=50, **options)
