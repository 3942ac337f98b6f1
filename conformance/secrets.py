"""A seat is shown nothing that it cannot know, and its full view holds all that it is shown."""

import contextlib
from typing import Any

import numpy as np

from .. import envs
from ..agents.scripted import default_agent
from ..envs.core.records import States, as_bytes, cells_of
from ..envs.engine import get_compiled_game
from .case import Case, Options, check
from .play import Mixed, env_at, positions


def _same_to(seat: int, batch: envs.Batch, states: States, others: States, maker: str) -> None:
    """Require that the seat is shown the same in both. Its mask counts only if it is to act."""
    one, other = batch.observe(seat, states), batch.observe(seat, others)
    acting = batch.observe(states=states).seat == seat
    differing = (one.observation != other.observation).any(axis=0)
    fields = [
        name for name, part in envs.spec(batch.game).layout.items() if differing[part.slice].any()
    ]
    assert not fields, f"{maker} changes {', '.join(fields)} in the view of seat {seat}"
    assert np.array_equal(one.scores, other.scores), f"{maker} changes the scores"
    assert np.array_equal(one.action_mask[acting], other.action_mask[acting]), (
        f"{maker} changes the legal actions of seat {seat}"
    )


@check(each_option_set=True)
def observations_and_resampling(case: Case, options: Options) -> None:
    """Views, masks and scores depend on no secret, and `resample` redraws all secrets."""
    states = positions(case.game, case.per_phase(4), games=12, **options)
    batch, rng = envs.make_batch(case.game, len(states), **options), np.random.default_rng(0)
    for seat in range(batch.players):
        batch.load(states)
        worlds = batch.resample(seat, seed=1)
        _same_to(seat, batch, states, worlds, "`resample`")
        assert not (worlds["seed"] == states["seed"]).any()

        twins = case.scrambled(states, seat, rng, options)
        batch.load(twins)
        _same_to(seat, batch, states, twins, "scrambling the secrets")
        assert batch.resample(seat, seed=1).tobytes() == worlds.tobytes(), (
            f"what `resample` draws for seat {seat} depends on a secret"
        )
        assert batch.resample(seat, seed=2).tobytes() != worlds.tobytes()


@check()
def text_pictures_and_bot(case: Case, options: Options) -> None:
    """Text, pictures, the words for moves and the bot's move depend on no secret."""
    rng, bot = np.random.default_rng(0), default_agent(case.game)

    def shown(state: States, seat: int, acting: bool) -> dict[str, Any]:
        env = env_at(case.game, state, **options)
        return {
            "`describe`": (env.describe(seat), env.describe()),
            "`draw`": (env.draw(seat), env.draw()),
            "`explain`": acting and env.legal_moves(),
            "the bot": bot.choose(env) if acting else None,
        }

    for row, state in enumerate(case.samples[:, None]):
        seat = _viewer(case, state, row)
        acting = seat == case.rules.to_act(case.rules.State.over(state))
        twin = case.scrambled(state, seat, rng, options)
        one, other = shown(state, seat, acting), shown(twin, seat, acting)
        leaks = [name for name in one if one[name] != other[name]]
        assert not leaks, f"a secret reaches seat {seat} or a spectator through {', '.join(leaks)}"


def _viewer(case: Case, state: States, row: int) -> int:
    """The seat to act in two rows of three, and the next seat in the third."""
    actor = case.rules.to_act(case.rules.State.over(state))
    return (actor + row % 3 // 2) % int(state["seats"][0])


@check()
def resampled_worlds_play_on(case: Case, options: Options) -> None:
    """A resampled state keeps the invariants, and so do the games that are played from it."""
    batch = envs.make_batch(case.game, len(case.samples), **options)
    batch.load(case.samples)
    worlds = envs.make_batch(case.game, 4 * len(batch), checked=True, **options)
    worlds.load(batch.decisions().resample(copies=4, seed=0))
    for copies in worlds.game_state.reshape(-1, 4):
        assert len({world.tobytes() for world in copies}) == 4, "two copies are the same world"
    bot = default_agent(case.game)
    for _ in range(100):
        assert worlds.step(bot.act(worlds.decisions())).action_mask.any(axis=1).all()


@check()
def full_observations(case: Case, options: Options) -> None:
    """The full observation begins with the default one, and depends on no secret."""
    states, rng = case.samples, np.random.default_rng(0)
    plain, full = (
        envs.make_batch(case.game, 1, observation=kind, **options) for kind in ("default", "full")
    )
    for seat in range(full.players):
        seen, prefix = (each.observe(seat, states).observation for each in (full, plain))
        assert np.array_equal(seen[:, : prefix.shape[1]], prefix)
        twins = case.scrambled(states, seat, rng, options)
        assert np.array_equal(full.observe(seat, twins).observation, seen), (
            f"scrambling the secrets changes the full observation of seat {seat}"
        )


def _has_full_view(case: Case) -> bool:
    return case.rules.FullView is not case.rules.View


@check(applies_to=_has_full_view)
def full_view_is_not_clamped(case: Case, options: Options) -> None:
    """The fields that the full view adds can be read back exactly from the observation."""
    states, spec = case.samples, envs.spec(case.game, observation="full")
    batch = envs.make_batch(case.game, len(states), **options)
    batch.load(states)
    decisions, first = batch.decisions(), case.spec.observation_space.shape[0]
    fields = [cell.field for cell in cells_of(case.rules.FullView)]
    low, high = np.array([(field.low, field.high) for field in fields]).T
    numbers = np.asarray(decisions.full_view).view(np.int16).reshape(len(states), -1)
    restored = np.rint(decisions.full_observation * np.maximum(high - low, 1) + low)
    assert np.array_equal(restored[:, first:], numbers[:, first:])
    assert tuple(spec.layout) == decisions.full_view.dtype.names
    assert spec.observation_space.shape == (len(fields),)
    assert decisions.observation.shape == (len(states), first)


@check(applies_to=_has_full_view)
def full_view_is_complete(case: Case, options: Options) -> None:
    """States with the same full view have the same text and the same picture."""
    game, rules, rng = case.game, case.rules, np.random.default_rng(0)
    most: Options = options | {"players": case.spec.player_counts[-1]}  # so that any seat exists
    is_usual = envs.spec(game, **options).options.players == most["players"]
    states = case.samples if is_usual else positions(game, games=8, **most)
    batch, player = envs.make_batch(game, 2, **most), Mixed(game)
    step = batch.reset(seed=0)
    while not len(step.final_state):
        step = batch.step(player.act(batch.decisions()))
    for row, state in enumerate(np.concatenate([states, step.final_state])[:, None]):
        seat = _viewer(case, state, row)
        twin = _changed_unseen(case, state, seat, rng)
        for show in (rules.describe, rules.draw):
            assert show(rules.State.over(twin), seat) == show(rules.State.over(state), seat), (
                f"`{show.__name__}` shows something that the full view lacks"
            )


def _changed_unseen(case: Case, state: States, seat: int, rng: np.random.Generator) -> States:
    """A copy in which every number, and a bit of every set, is changed if the full view stays."""
    compiled = get_compiled_game(case.game, checked=True)  # no game may reach such a state
    twin, seats = state.copy(), np.array([seat])
    memory, seen = as_bytes(twin)[0], compiled.views(state, seats, full=True).tobytes()
    for cell in cells_of(case.rules.State):
        field = cell.field
        is_cores = cell.path in ("seed", "episode", "seats") or cell.path.startswith("luck.")
        if is_cores or field.name in case.derived:
            continue
        number = memory[cell.offset : cell.offset + field.element.itemsize].view(field.element)
        bits = rng.permutation(int(field.high).bit_length()).tolist() if field.is_set else [None]
        for bit in bits:
            before, span = int(number[0]), int(field.high - field.low + 1)
            if bit is None:
                number[0] = (before - field.low + rng.integers(1, max(span, 2))) % span + field.low
            else:
                number[0] = before ^ 1 << bit
            with contextlib.suppress(IndexError):
                if compiled.views(twin, seats, full=True).tobytes() == seen:
                    continue
            number[0] = before
    return twin


@check(applies_to=lambda case: case.rules.progress is not None)
def progress_keeps_secrets(case: Case, options: Options) -> None:
    """A seat's progress depends on nothing that the seat cannot know."""
    rules, rng = case.rules, np.random.default_rng(0)
    progress = rules.progress or rules.score
    for seat in range(int(case.samples["seats"][0])):
        twins = case.scrambled(case.samples, seat, rng, options)
        for row in range(len(twins)):
            one, other = (rules.State.over(each, row) for each in (case.samples, twins))
            assert progress(one, seat) == progress(other, seat), (
                f"scrambling the secrets changes the progress of seat {seat}"
            )
