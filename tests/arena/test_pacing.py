"""Chunks follow the clock, given how long each took."""

from types import SimpleNamespace

import pytest

from astrozoo.arena.config import MatchConfig
from astrozoo.arena.play.dispatch import ChunkSizer
from support import DICE


def settled_size(fixed, each):
    """The size that chunks come to, if one takes `fixed` seconds and `each` for every deal."""
    config = MatchConfig.parse("match", DICE, ["random"], 100_000, 0, {})
    sizer = ChunkSizer(config, [range(config.deals)], None, None)
    for _ in range(12):
        deals = sizer.take()
        sizer.learn(SimpleNamespace(deals=deals, elapsed=fixed + each * len(deals)))
    return len(sizer.take())


def test_chunks_grow_only_while_that_pays():
    assert 1 == settled_size(0, 100) < settled_size(0, 0.02) < settled_size(4, 0.02)


@pytest.mark.parametrize("workers", [1, 2, 4])
def test_a_users_bot_gets_one_deal_for_each_worker_and_then_full_chunks(workers):
    config = MatchConfig.parse("match", DICE, ["random"], 400, 0, {})
    sizer, chunks = ChunkSizer(config, [range(config.deals)], None, 256), []
    while sizer.deals_left:
        chunks.append(sizer.take(workers))
    assert [deal for chunk in chunks for deal in chunk] == list(range(config.deals))
    assert [len(chunk) == 1 for chunk in chunks] == [n < workers for n in range(len(chunks))]
