"""Records, their checked proxies and the primitives that rules are written with."""

import numpy as np
import pytest

from astrozoo.envs import InvariantError
from astrozoo.envs.core import (
    Array,
    Grid,
    Record,
    Stream,
    as_word,
    assign,
    below,
    count_bits,
    field,
    habit,
    lowest_bit,
    pick_member,
    pick_weighted,
    require,
    rule,
    scratch,
    set_word,
    spread,
    table,
)
from astrozoo.envs.core.compiler import Kernel, array_of
from astrozoo.envs.core.compiler.faults import RuleError
from astrozoo.envs.core.records import as_array
from astrozoo.envs.core.rng import derive_seed, draw_bits


class Hand(Record):
    cards: Array[int] = field("counts", 0, 200, 3)


class Desk(Record):
    luck: Stream = field("chance")
    hands: Array[Hand] = field("two hands", shape=2)
    board: Grid = field("a board", -1, 5, (2, 3))
    board_flags: Array[int] = field("flags", shape=5)
    results: Array[int] = field("what the rule found", -1000, 1000, 8)


def test_a_stand_in_checks_indices_bounds_and_names():
    desk = Desk()
    desk.hands[1].cards[2] = 200
    assert as_array(desk)["hands"]["cards"].tolist() == [[[0, 0, 0], [0, 0, 200]]]
    assert Hand.dtype.itemsize == 6
    with pytest.raises(InvariantError, match="cards must be 0 to 200, not 201"):
        desk.hands[1].cards[2] += 1
    for outside in (lambda: desk.hands[-1], lambda: desk.hands[2], lambda: desk.board[0, 3]):
        with pytest.raises(IndexError):
            outside()
    with pytest.raises(AttributeError):
        desk.bord = 1


def test_a_table_refuses_values_that_do_not_fit():
    with pytest.raises(OverflowError):
        table([200], np.int8)
    with pytest.raises(TypeError, match="whole numbers"):
        table([1, 0.5])
    assert list(table([2.0, True])) == [2, 1]


@rule
def exercise(desk, index=7):
    spare = scratch(4, np.int16)
    spare[1] += 5
    desk.hands[0].cards[1], desk.hands[0].cards[2] = 3, 150
    assign(desk.hands[1], desk.hands[0])
    desk.results[0], desk.results[1] = spare[0] + spare[1], count_bits(-1) + lowest_bit(24)
    desk.results[2], desk.results[3] = lowest_bit(0), below(desk.luck, 1000)
    desk.results[4] = pick_weighted(desk.luck, desk.hands[1].cards)
    desk.results[5], desk.results[6] = pick_member(desk.luck, 0b101000), habit(desk.luck, 1, 1000)
    spread(desk.board_flags, 1, 3, 0b11101)
    set_word(desk.board_flags, as_word(desk.board_flags) ^ 1 << 32)
    assign(desk.hands[0].cards, desk.hands[1].cards)
    desk.results[index] = 1
    require(desk.board[1, 2] == 0, "the corner is empty")


def run(desks, index):
    exercise(desks[0], index)


def test_primitives_agree_compiled_and_uncompiled():
    kernel = Kernel(run, (array_of(Desk.dtype), int), "a test's rule", checked=True)
    plain, compiled = Desk(), Desk()
    exercise(plain)
    kernel.run(as_array(compiled), 7)
    assert bytes(plain) == bytes(compiled)
    assert list(plain.results)[:3] == [5, 67, 64]
    assert list(plain.board_flags) == [0, 1, 0, 1, 1]
    for outside in (8, -1):
        with pytest.raises(IndexError):
            kernel.run(as_array(compiled), outside)
    compiled.board[1, 2] = 1
    with pytest.raises(InvariantError, match="the corner is empty"):
        kernel.run(as_array(compiled), 7)


def test_a_rule_that_cannot_compile_is_named():
    @rule
    def foreign(desk):
        return input(desk)

    def call(desks):
        return foreign(desks[0])

    with pytest.raises(RuleError, match=r"foreign does not compile[\s\S]*input"):
        _ = Kernel(call, [array_of(Desk.dtype)], "a test's bad rule").run


def test_the_generator_is_splitmix64():
    stream = Stream()
    stream.key = 1234567
    assert [draw_bits(stream) % 2**64 for _ in range(2)] == [
        6457827717110365317,
        3203168211198807973,
    ]


def test_derived_seeds_lie_far_apart():
    seeds = sorted(
        derive_seed(seed, purpose) for seed in range(100) for purpose in ("arena", "train")
    )
    assert min(np.diff(np.array(seeds, object))) > 2**32
