"""A state that was edited or forged is refused, or else compiled code can safely play on."""

import contextlib
import dataclasses
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from .. import agents, envs
from ..agents.scripted import default_agent
from ..envs.core.records import Cell, States, cells_of
from ..envs.engine import CompiledGame, EnvConfig
from .case import Case, InconclusiveError, Options, check
from .play import Mixed, positions


def write(states: States, cell: Cell, value: Any) -> None:
    raw = np.array([value], f"i{cell.field.element.itemsize}").view(np.uint8)
    states.view(np.uint8)[cell.offset : cell.offset + len(raw)] = raw


def _changed(
    case: Case, options: Options, count: int, seed: int, spared: tuple[str, ...] = ()
) -> Iterator[tuple[States, str]]:
    """States from play, in each of which up to three numbers are changed within their bounds.

    Each comes with its changes in words.
    """
    rng, states = np.random.default_rng(seed), positions(case.game, case.per_phase(3), **options)
    by_field: dict[int, list[Cell]] = {}
    for cell in cells_of(case.rules.State):
        if not cell.path.startswith(spared):
            by_field.setdefault(id(cell.field), []).append(cell)
    fields = list(by_field.values())
    for _ in range(count):
        state = states[rng.integers(len(states))][None].copy()
        changes = {}
        for _ in range(rng.choice([1, 1, 2, 3])):
            cells = fields[rng.integers(len(fields))]
            cell = cells[rng.integers(len(cells))]
            changes[cell.path] = _new_value(state, cell, rng)
            write(state, cell, changes[cell.path])
        yield state, " and ".join(f"{path} = {value}" for path, value in changes.items())


@contextlib.contextmanager
def _blaming(changes: str) -> Iterator[None]:
    try:
        yield
    except (IndexError, envs.IllegalActionError) as error:
        raise AssertionError(
            f"`check` (or `check_playable`) accepts a state with {changes}, from which a rule "
            "then uses a bad index or leaves no legal action; add a `require` that refuses it"
        ) from error


def _new_value(state: States, cell: Cell, rng: np.random.Generator) -> int:
    """Draw a value for a cell: any, an extreme, or one near the old."""
    low, high, size = int(cell.field.low), int(cell.field.high), cell.field.element.itemsize
    old = int.from_bytes(state.tobytes()[cell.offset : cell.offset + size], "little", signed=True)
    if cell.field.is_set:
        near = old ^ 1 << int(rng.integers(high.bit_length()))
    else:
        near = min(max(old + int(rng.choice([-2, -1, 1, 2])), low), high)
    return [int(rng.integers(low, high, endpoint=True)), low, high, near, near][rng.integers(5)]


def _require_some(admitted: int, count: int) -> None:
    if not 0 < admitted < count:
        raise InconclusiveError(f"the game accepted {admitted} of {count} changed states")


@check()
def forged_states(case: Case, options: Options, count: int = 1500) -> None:
    """`check` refuses every state from which the rules would use a bad index."""
    batch = envs.make_batch(case.game, 2, checked=True, on_illegal="raise", **options)
    bot, rng, admitted = default_agent(case.game), np.random.default_rng(0), 0
    for state, changes in _changed(case, options, count, seed=0):
        try:
            with _blaming(changes):
                step = batch.load(state)
        except envs.AstrozooError as refusal:
            assert "\n" not in str(refusal)  # noqa: PT017 - being let in is as good
            continue
        admitted += 1
        # A forged state may come to break an invariant, but must never cause an IndexError.
        with contextlib.suppress(envs.InvariantError), _blaming(changes):
            batch.resample(seed=0)
            for _ in range(12):
                actions = bot.act(batch.decisions())
                actions[1] = envs.sample_actions(step.action_mask[1], rng)
                step = batch.step(actions)
    _require_some(admitted, count)


@check()
def edited_positions(
    case: Case, options: Options, count: int = 400, steps: int = 60, seed: int = 0, shown: int = 10
) -> None:
    """An edit of `game_state` is refused, or play goes on from it within the bounds."""
    game, edits = case.game, _changed(case, options, count, seed, ("options.", "seats", "luck."))
    kept, config = _admitted(game, edits, options), EnvConfig.parse(game, **options)
    config = dataclasses.replace(config, compiled=_BoundsOnly(case))
    try:
        if kept:
            _play_on_from(config, np.concatenate([state for state, _ in kept]), steps)
    except IndexError:
        for state, changes in kept:
            with _blaming(changes):
                _play_on_from(config, state.repeat(8), steps)
        raise
    env, search = envs.make(game, **options), agents.make("search:8", game)
    env.reset(seed=0)
    for state, _ in kept[:shown]:
        env.game_state[:] = state
        assert env.describe("player_0")
        assert env.draw("player_0")
        if env.legal_moves():
            env.step(search.choose(env))
            env.history("player_0")
    _require_some(len(kept), count)


def _admitted(
    game: str, edits: Iterable[tuple[States, str]], options: Options
) -> list[tuple[States, str]]:
    """Keep the states that an env accepts as edits, and check that it recovers from the others."""
    env, kept = envs.make(game, **options), []
    env.reset(seed=0)
    sound = env.game_state.copy()
    for state, changes in edits:
        env.game_state[:] = state
        try:
            env.decisions()
        except envs.InvariantError as refusal:
            assert re.fullmatch(r"State 0 breaks an invariant: .+\.", str(refusal))  # noqa: PT017
            env.game_state[:] = sound
            assert env.decisions().action_mask.any()
        else:
            kept.append((state, changes))
    return kept


def _play_on_from(config: EnvConfig, states: States, steps: int) -> None:
    batch = envs.Batch(config, len(states), threads=1, autoreset=False, keep_log=True)
    step, player = batch.load(states), Mixed(batch.game)
    for turn in range(steps):
        over = step.terminated | step.truncated
        assert np.array_equal(step.action_mask.any(axis=1), ~over), "a seat has no legal action"
        if over.all():
            break
        if turn in (0, 7):
            worlds = batch.observe(states=batch.resample(seed=turn))
            assert np.array_equal(worlds.action_mask.any(axis=1), ~over)
            batch.decisions().full_observation  # noqa: B018
        step = batch.step(player.act(batch.decisions()))


class _BoundsOnly(CompiledGame):
    """A checked game that tests its indices and bounds, but no invariant that an edit may break."""

    def __init__(self, case: Case) -> None:
        super().__init__(case.rules, checked=True)
        self.tallies = case.tallies

    def check(self, states: States, indices: Any = None, strict: bool = True) -> None:
        while fault := self.layout.out_of_bounds(states):
            assert any(re.search(rf"\b{each}(\[\d+\])* must", fault[1]) for each in self.tallies), (
                f"after an edit, {fault[1]}; refuse the edit in `check`, or if that field only "
                "counts, name it in `tallies`"
            )
            states = states[fault[0] + 1 :]
