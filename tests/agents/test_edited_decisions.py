"""Every agent obeys a mask from which actions were removed, and other edits are refused."""

import numpy as np
import pytest

from astrozoo import agents, envs
from support import DICE, every_published_game, positions, quick


def decisions_of(game, **options):
    states = positions(game, **quick(game, **options))
    batch = envs.make_batch(game, len(states), **quick(game, **options))
    batch.load(states)
    return batch.decisions


@every_published_game
def test_removed_actions_are_never_played(game):
    fresh, rng = decisions_of(game), np.random.default_rng(0)
    for name in ("random", "scripted", "search:8", "pretrained"):
        agent = agents.make(name, game)
        usual = agent.act(fresh())
        for share in (1, 0.5, 0.1):
            decisions = fresh()
            mask, rows = decisions.action_mask, np.arange(len(decisions))
            mask &= rng.random(mask.shape) < share
            mask[rows, usual] = 0
            allowed = mask.copy()
            assert np.array_equal(allowed[rows, agent.act(decisions)], allowed.any(axis=1)), name


def test_a_bot_keeps_its_move_if_only_others_are_removed():
    fresh, bot = decisions_of("merchant_prince"), agents.make("scripted", "merchant_prince")
    usual, decisions = bot.act(fresh()), fresh()
    unwanted = np.setdiff1d(np.flatnonzero(decisions.action_mask.any(axis=0)), usual)
    decisions.action_mask = decisions.action_mask.astype(bool)
    decisions.action_mask[:, unwanted[-1]] = False
    assert np.array_equal(bot.act(decisions), usual)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("action_mask", np.ones_like, "may only remove actions"),
        ("action_mask", lambda mask: mask[:1], "must keep its shape"),
        ("move", lambda move: move[:1], "must keep its shape"),
        ("seat", lambda seat: seat + 7, "the rules choose who acts"),
    ],
)
def test_other_edits_are_refused(name, change, message):
    decisions = decisions_of(DICE)()
    setattr(decisions, name, change(getattr(decisions, name)))
    for agent in ("scripted", "search:8", "pretrained"):
        with pytest.raises(envs.AstrozooError, match=message):
            agents.make(agent, DICE).act(decisions)
