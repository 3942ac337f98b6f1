"""The worked examples and the rules of docs/rules/empire_admiral_fleet.md."""

from collections import Counter

import numpy as np
import pytest

import support
from astrozoo import agents, envs
from astrozoo.envs import empire_admiral_fleet as game
from astrozoo.envs.empire_admiral_fleet import Phase
from astrozoo.envs.empire_admiral_fleet.play import play
from astrozoo.envs.empire_admiral_fleet.rules import turn as dice
from astrozoo.envs.empire_admiral_fleet.rules.match import begin_turn, pass_dice
from astrozoo.envs.empire_admiral_fleet.rules.powers import round_score
from support import DICE

LETTERS = "SHLMTZ"
A, B, C = range(3)


def table(**options):
    """Seat A starts, and the match ends with this round, so that its results stay to be read."""
    state = support.new_state(DICE, **{"max_rounds": 1} | options)
    state.starter = A
    begin_turn(state, A)
    return state


def show(state, faces):
    for face in faces.split():
        state.turn.faces[LETTERS.index(face[0])] = int(face[1])


def act(state, *names):
    """Single actions: forced moves do not follow by themselves."""
    for name in names:
        assert name in legal(state)
        play(state, game.Actions.names().index(name))


def roll(state, faces):
    act(state, "roll")
    show(state, faces)


def legal(state):
    return support.legal_names(DICE, state)


def qualify(state, position, rolls=1):
    """Set the dice to `Empire | colony dice`."""
    show(state, position.replace("|", ""))
    others = [die for die, letter in enumerate(LETTERS) if letter not in position]
    for role, die in enumerate([LETTERS.index(position[0]), *others]):
        state.turn.roles[role], state.turn.faces[die] = die, 6 - role
    state.turn.kept, state.turn.rolls = 3, rolls


def end_with(state, position, *targets):
    qualify(state, position)
    act(state, "stop", *targets)


def fail(state):
    show(state, "S1 H1 L1 M1 T1 Z1")
    state.turn.rolls = 3
    act(state, "stop")


def scores(state):
    return [round_score(state.players[seat].result) for seat in range(state.seats)]


def totals(state):
    return [state.players[seat].total for seat in range(state.seats)]


def test_example_1_order_of_roles():
    state = table()
    show(state, "S1 H6 L2 M3 T2 Z1")
    assert legal(state) == ["keep Hiver", "roll"]
    act(state, "keep Hiver")
    assert dice.dice_thrown(state.turn, game.Actions.ROLL) == 0b111101


def test_example_2_standing_on_8():
    state = table(players=1)
    qualify(state, "H6 | S2 L2 M4", rolls=2)
    assert legal(state) == ["roll", "stop"]
    assert dice.dice_thrown(state.turn, game.Actions.ROLL) == 0b001101
    act(state, "stop")
    assert totals(state) == [8]


def morrigi_qualified():
    state = table(players=1)
    show(state, "S4 H4 L3 M6 T2 Z1")
    act(state, "keep Morrigi")
    assert legal(state) == ["roll"]
    roll(state, "S4 H5 L4 T3 Z1")
    act(state, "keep Hiver", "keep SolForce")
    return state


def test_example_3_morrigi():
    state = morrigi_qualified()
    act(state, "stop")
    assert scores(state) == [16]


def test_example_4_zuul():
    state = morrigi_qualified()
    roll(state, "L3 T5 Z6")
    assert legal(state) == ["stop"]
    act(state, "stop")
    assert scores(state) == [0]


def test_example_5_tarka_both_ways():
    state = table(players=1)
    end_with(state, "T6 | S5 M6 Z6")
    assert scores(state) == [5]


@pytest.mark.parametrize(
    ("forced", "moves"), [(False, ["keep Zuul", "roll"]), (True, ["keep Zuul"])]
)
def test_example_6_refusing_the_zuul(forced, moves):
    state = table(forced_keep=forced)
    show(state, "S5 H4 L3 M3 T2 Z6")
    assert legal(state) == moves


def test_example_7_solforce_at_the_last_moment():
    state = table(players=1)
    act(state, "roll")
    roll(state, "S6 H5 L1 M2 T2 Z3")
    assert legal(state) == ["keep SolForce"]
    act(state, "keep SolForce")
    assert legal(state) == ["keep Hiver", "roll"]
    act(state, "keep Hiver")
    roll(state, "L4 M3 T5 Z2")
    act(state, "keep Liir", "stop")
    assert scores(state) == [10]


def test_example_8_no_fifth_roll():
    state = table(players=1)
    qualify(state, "M6 | S6 H1 L1", rolls=3)
    roll(state, "S6 H4 L5")
    assert legal(state) == ["stop"]
    act(state, "stop")
    assert scores(state) == [18]


def test_example_9_hiver():
    state = table()
    end_with(state, "H6 | S3 L4 M2", "target +1")
    end_with(state, "S6 | H2 L5 M5")
    assert (scores(state), totals(state)) == ([11, 10], [1, 0])


def test_example_10_liir_against_morrigi():
    state = table()
    end_with(state, "M6 | S3 H4 L5")
    assert scores(state) == [24, 0]
    end_with(state, "L6 | S5 H5 M5", "target +1")
    assert (scores(state), totals(state)) == ([18, 18], [0, 0])


def test_example_11_tarka_as_a_shield():
    state = table()
    end_with(state, "H6 | S1 L2 M4", "target +1")
    end_with(state, "M6 | S4 H4 T6")
    assert scores(state) == [7, 8]


def finish_round(state, *points):
    for seat, value in enumerate(points):
        state.players[seat].result.finished = state.players[seat].result.playing
        state.players[seat].result.colonies[0] = value
    pass_dice(state)


def settled(state):
    return [game.score(state, seat) for seat in range(state.seats)]


def test_example_12_a_carried_pot():
    state = table(players=3, mode="pot", max_rounds=2)
    finish_round(state, 4, 4, 1)
    assert (settled(state), state.pot) == ([9, 9, 9], 6)
    finish_round(state, 1, 2, 3)
    assert (settled(state), state.pot) == ([8, 8, 14], 0)


def test_dice_are_fair_and_any_seat_may_start():
    """EAF-1, EAF-4."""
    batch = envs.make_batch(DICE, 60_000, players=3)
    assert np.allclose(np.bincount(batch.reset(seed=0).seat), 20_000, rtol=0.02)
    faces = batch.game_state["turn"]["faces"]
    for die in range(6):
        pairs = Counter(zip(faces[:, die].tolist(), faces[:, die - 1].tolist(), strict=True))
        assert len(pairs) == 36
        assert np.allclose(list(pairs.values()), 60_000 / 36, rtol=0.1)


def test_play_passes_clockwise():
    state = table(players=3)
    begin_turn(state, C)
    fail(state)
    assert state.current == A


def test_any_fitting_die_may_be_kept_and_spare_symbols_are_thrown():
    """EAF-8, EAF-9."""
    state = table()
    show(state, "S6 H6 L5 M5 T4 Z6")
    assert legal(state) == ["keep SolForce", "keep Hiver", "keep Zuul", "roll"]
    act(state, "keep Hiver")
    assert legal(state) == ["keep Liir", "keep Morrigi", "roll"]
    assert dice.dice_thrown(state.turn, game.Actions.ROLL) == 0b111101


def test_some_colony_dice_may_be_thrown_only_by_option():
    """EAF-10."""
    state = table(colony_reroll="any")
    qualify(state, "H6 | S2 M2 Z4")
    assert len(legal(state)) == 8
    thrown = dice.dice_thrown(state.turn, game.Actions.names().index("roll first and third"))
    assert thrown == 0b100001


def test_nobody_may_refuse_to_qualify_on_the_last_roll():
    """EAF-11."""
    state = table()
    show(state, "S1 H1 L4 M5 T1 Z6")
    state.turn.rolls = 3
    for name in ("keep Zuul", "keep Morrigi", "keep Liir"):
        assert legal(state) == [name]
        act(state, name)


def test_the_unqualified_use_no_power_and_lose_nothing():
    """EAF-12."""
    state = table(players=3)
    show(state, "S1 H6 L1 M1 T1 Z1")
    state.turn.rolls = 3
    act(state, "keep Hiver", "stop")
    end_with(state, "L6 | S1 H2 M3", "target +2")
    assert scores(state) == [0, 6, 0]


def test_a_disabled_symbol_is_an_empire_without_a_power():
    """EAF-14."""
    state = table(players=1, powers="solforce")
    end_with(state, "Z6 | M6 H4 L5")
    assert scores(state) == [9]


def test_the_solforce_bonus_outlasts_its_symbol_but_not_a_tarka():
    """EAF-13, EAF-15."""
    state = table()
    qualify(state, "H6 | S6 L1 T1", rolls=2)
    roll(state, "S1 L1 T1")
    assert "roll" in legal(state)
    show(state, "T6")
    assert legal(state) == ["stop"]


def test_no_bonus_is_earned_under_tarka():
    state = table()
    qualify(state, "H6 | S6 L1 T6", rolls=2)
    roll(state, "S1 L1 T1")
    assert legal(state) == ["stop"]


def test_the_wiped_out_neither_steal_nor_are_robbed():
    """EAF-17."""
    state = table(players=3)
    end_with(state, "H6 | S3 L4 Z6")
    end_with(state, "L6 | S1 H2 M3", "target +2")
    assert scores(state) == [0, 6, 0]


def test_thefts_take_successive_lowest_dice_in_the_order_declared():
    """EAF-22: symbols and stolen points are not taken."""
    state = table(players=4)
    end_with(state, "H6 | S1 L1 M1", "target +2")
    end_with(state, "H6 | S1 L1 M1", "target +1")
    end_with(state, "S6 | M6 H4 L2")
    assert scores(state) == [5, 7, 0, 0]
    end_with(state, "L6 | S1 H1 M1", "target +3")
    assert scores(state) == [5, 7, 0, 3]


def test_liir_comes_before_hiver_and_each_has_its_own_victims():
    """EAF-19, EAF-20, EAF-23, EAF-24."""
    state = table(players=3)
    end_with(state, "L6 | S2 H3 M4")
    end_with(state, "H6 | L6 S1 M1")
    assert (state.phase, legal(state)) == (Phase.LIIR, ["target +2"])
    act(state, "target +2")
    assert (state.phase, legal(state)) == (Phase.HIVER, ["target +1"])
    act(state, "target +1")
    end_with(state, "H6 | S5 L5 M5")
    assert (state.phase, scores(state)) == (Phase.OVER, [7, 9, 10])


def test_morrigi_doubles_what_is_stolen():
    """EAF-25."""
    state = table()
    end_with(state, "S6 | H3 L4 M5")
    end_with(state, "M6 | L6 S1 H1", "target +1")
    assert scores(state) == [9, 10]


@pytest.mark.parametrize(
    ("ties", "points", "wins"),
    [
        ("share", (0, 0, 0), [0, 0, 0]),
        ("share", (3, 1, 3), [1, 0, 1]),
        ("carry", (3, 1, 3), [0] * 3),
    ],
)
def test_who_wins_a_round(ties, points, wins):
    """EAF-26, EAF-27."""
    state = table(players=3, ties=ties)
    finish_round(state, *points)
    assert totals(state) == wins


def test_a_shared_pot_leaves_its_remainder():
    state = table(players=3, mode="pot", ties="share", max_rounds=5)
    finish_round(state, 3, 1, 3)
    assert (settled(state), state.pot) == ([10, 9, 10], 1 + 3)


def test_a_match_ends_at_the_target():
    """EAF-28."""
    state = table(target_wins=2, max_rounds=50)
    for points in [(2, 1), (1, 2)]:
        finish_round(state, *points)
    assert state.phase != Phase.OVER
    finish_round(state, 1, 2)
    assert (state.phase, game.wins(state, A), game.wins(state, B)) == (Phase.OVER, False, True)


def test_who_cannot_pay_sits_out_and_the_last_pot_is_split():
    """EAF-29, EAF-30."""
    state = table(players=3, mode="pot", start_credits=5, ante=2, max_rounds=50)
    finish_round(state, 0, 0, 1)
    finish_round(state, 0, 1, 0)
    assert [state.players[seat].result.playing for seat in range(3)] == [False, True, True]
    while state.phase != Phase.OVER:
        finish_round(state, 0, 0, 0)
    assert (totals(state), state.pot) == ([1, 7, 7], 0)


def test_solitaire_adds_up_its_turns():
    """EAF-32."""
    state = table(players=1, max_rounds=2)
    end_with(state, "H6 | L6 S2 M3")
    end_with(state, "M6 | S1 H1 L1")
    assert (state.phase, totals(state)) == (Phase.OVER, [11])


def test_every_seat_decides_in_every_match_and_later_forced_moves_are_played():
    batch = envs.make_batch(DICE, 500, players=3, max_rounds=2, autoreset=False)
    step, bot, asked = batch.reset(seed=0), agents.make("random", DICE), np.zeros((500, 3), int)
    while step.action_mask.any():
        forced = step.action_mask.sum(axis=1) == 1
        assert not asked[forced, step.seat[forced]].any()
        asked[np.arange(500), step.seat] += step.action_mask.any(axis=1)
        step = batch.step(bot.act(batch.decisions()))
    assert asked.all()
