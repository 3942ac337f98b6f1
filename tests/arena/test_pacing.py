"""Chunks follow the clock, given how long each took."""

from types import SimpleNamespace

import pytest

from astrozoo.arena.config import MatchConfig
from astrozoo.arena.play.dispatch import ChunkSizer
from support import DICE


@pytest.mark.parametrize(
    ("fixed", "each", "settled"),
    [(0.0, 4.0, range(1, 2)), (0.0, 0.01, range(290, 301)), (4.0, 0.02, range(256, 1025))],
)
def test_chunks_grow_only_while_that_pays(fixed, each, settled):
    config = MatchConfig.parse("match", DICE, ["random"], 100_000, 0, {}, False)
    sizer = ChunkSizer(config, [range(config.deals)], None, None)
    for _ in range(12):
        deals = sizer.take()
        sizer.learn(SimpleNamespace(deals=deals, elapsed=fixed + each * len(deals)))
    assert len(sizer.take()) in settled


@pytest.mark.parametrize(
    ("workers", "sizes"), [(1, [1, 128, 71]), (2, [1, 1, 99, 99]), (4, [1] * 4 + [49] * 4)]
)
def test_a_users_bot_gets_one_deal_for_each_worker_and_then_full_chunks(workers, sizes):
    config = MatchConfig.parse("match", DICE, ["random"], 400, 0, {}, False)
    sizer = ChunkSizer(config, [range(config.deals)], None, 256)
    assert [len(sizer.take(workers)) for _ in sizes] == sizes
    assert sizer.deals_left == 0
