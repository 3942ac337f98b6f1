"""The rules keep their bounds and invariants, pay their rewards, and heed their options."""

import numpy as np

from .. import envs
from ..agents.scripted import default_agent
from .case import Case, InconclusiveError, Options, check
from .play import Mixed, play_out


@check(each_option_set=True)
def invariants_hold(case: Case, options: Options, games: int = 32, seed: int = 0) -> None:
    """After every step, all indices and bounds hold, `check` passes, and there is a legal move."""
    game = case.game
    batch = envs.make_batch(game, games, autoreset=False, checked=True, keep_log=False, **options)
    batch.reset(seed=seed)
    for step in play_out(batch, Mixed(game, seed)):
        over = step.terminated | step.truncated
        assert np.array_equal(step.action_mask.any(axis=1), ~over), "a seat has no legal action"
        assert not (step.terminated & step.truncated).any()
        assert 0 <= step.observation.min() <= step.observation.max() <= 1


@check(each_option_set=True)
def wins_are_paid(case: Case, options: Options) -> None:
    """A win is paid at the end, its winners share it equally, and the rewards sum to zero."""
    batch = envs.make_batch(case.game, 8, autoreset=False, **options)
    step = batch.reset(seed=0)
    total = np.zeros_like(step.rewards)
    for step in play_out(batch, default_agent(case.game)):
        total += step.rewards
        assert batch.players == 1 or not step.rewards[~step.terminated].any()
    if batch.players == 1:
        assert np.array_equal(total, step.scores), "the rewards of solitaire are not its score"
        return
    assert np.allclose(total.sum(axis=1), 0, atol=1e-6)
    shares = (total * (batch.players - 1) + 1) / batch.players
    for row in shares[step.terminated]:
        winners = row > 1e-6
        assert np.allclose(row, winners / winners.sum(), atol=1e-6)


def _has_effect(game: str, options: Options, name: str) -> bool:
    """Whether the same actions give other masks, scores or endings without the option."""
    without = {key: value for key, value in options.items() if key != name}
    batches = [envs.make_batch(game, 64, autoreset=False, **each) for each in (options, without)]
    player, steps = Mixed(game), [batch.reset(seed=0) for batch in batches]
    while all(
        np.array_equal(getattr(steps[0], part), getattr(steps[1], part))
        for part in ("action_mask", "seat", "scores", "rewards", "terminated", "truncated")
    ):
        if not steps[0].action_mask.any():
            return False
        actions = player.act(batches[0].decisions())
        steps = [batch.step(actions) for batch in batches]
    return True


@check()
def options_have_effects(case: Case, options: Options) -> None:
    """Every option changes the play in at least one of the variants that set it."""
    untried = []
    for name, _ in case.spec.options:
        if name == "players" and len(case.spec.player_counts) == 1:
            continue
        if not (sets := [options | chosen for chosen in case.option_sets if name in chosen]):
            untried.append(name)
            continue
        assert any(_has_effect(case.game, each, name) for each in sets), f"{name} has no effect"
    if untried:
        raise InconclusiveError(f"give `variants` that set {', '.join(untried)}")


@check(applies_to=lambda case: bool(case.variants))
def options_show_in_the_view(case: Case, options: Options) -> None:
    """The view tells each variant from the default options, in the same observation space."""

    def first_view(chosen: Options) -> object:
        env = envs.make(case.game, **chosen)
        env.reset(seed=0)
        assert env.observe("player_0")["observation"] in case.spec.observation_space
        return env.view("player_0")

    for variant in map(dict, case.variants):
        assert first_view(variant) != first_view({}), f"the first view does not show {variant}"
