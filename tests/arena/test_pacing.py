"""Chunks follow the clock, given how long each took."""

from types import SimpleNamespace

import pytest

from astrozoo.arena.pacing import Pacer
from astrozoo.arena.plan import Plan
from support import DICE


@pytest.mark.parametrize(
    ("fixed", "each", "settled"),
    [(0.0, 4.0, range(1, 2)), (0.0, 0.01, range(290, 301)), (4.0, 0.02, range(256, 1025))],
)
def test_chunks_grow_only_while_that_pays(fixed, each, settled):
    plan = Plan.parse("match", DICE, ["random"], 100_000, 0, {}, False)
    pacer = Pacer(plan, [range(plan.deals)], None, False)
    for _ in range(12):
        deals = pacer.take()
        pacer.learn(SimpleNamespace(deals=deals, elapsed=fixed + each * len(deals)))
    assert len(pacer.take()) in settled
