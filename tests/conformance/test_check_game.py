"""`check_game` finds faults that are planted in a sound game, and names them."""

import pytest

from astrozoo import envs
from astrozoo.conformance import ConformanceError, check_game
from astrozoo.envs.engine import CompiledGame, find_game
from support import DICE, case_of

PRINCE = "merchant_prince"


@pytest.mark.parametrize("scramble", [None, case_of(PRINCE).scramble])
def test_text_that_shows_a_rivals_hand(scramble, monkeypatch):
    def check():
        return check_game(PRINCE, scramble=scramble, only="secrets.text_pictures_and_bot")

    assert check() == {"secrets.text_pictures_and_bot": "passed"}
    hands = lambda state, _: str([list(each.hand) for each in state.secrets])  # noqa: E731
    monkeypatch.setattr(find_game(PRINCE), "describe", hands)
    with pytest.raises(ConformanceError, match=r"a secret reaches .* through `describe`\n"):
        check()


def test_a_field_that_depends_on_what_is_scrambled():
    def scramble(state, seat, rng):
        state.players[seat].voyages = 0

    with pytest.raises(
        ConformanceError, match=r"players=2\n.*\n.*changes seats in the view of seat 0"
    ):
        check_game(PRINCE, scramble=scramble, only="secrets.observations_and_resampling")


def test_all_checks_run_and_the_first_error_is_the_cause(monkeypatch, capsys):
    monkeypatch.setattr(find_game(DICE), "explain", lambda *_: 1 / 0)
    with pytest.raises(ConformanceError, match="fails 1 of 2 checks") as failure:
        check_game(DICE, only="text")
    assert isinstance(failure.value.__cause__, ZeroDivisionError)
    assert __file__ in str(failure.value)
    assert capsys.readouterr().out.splitlines() == [
        "text.every_phase_is_shown: FAILED",
        "text.actions_have_names: passed",
    ]


def test_an_option_without_effect_fails_and_one_without_a_variant_is_inconclusive():
    name = "rules.options_have_effects"
    assert check_game(DICE, only=name)[name].startswith("inconclusive: give `variants` that set")
    with pytest.raises(ConformanceError, match="ante has no effect"):
        check_game(DICE, variants=[{"ante": 2}], only=name)


def test_a_golden_playthrough_is_written_and_then_compared(tmp_path):
    def check(**quick):
        return check_game(DICE, quick=quick, golden=tmp_path / "golden.txt", only="golden")

    assert check()["golden.playthrough"].startswith("inconclusive")
    assert check() == {"golden.playthrough": "passed"}
    with pytest.raises(ConformanceError, match=r"golden\.txt differs"):
        check(target_wins=1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"only": "secret"}, "Did you mean 'secrets'"),
        ({"only": "golden"}, "Unknown check"),
        ({"only": []}, "names no check"),
        ({"quick": {"players": 9}}, "players"),
        ({"quick": 3}, "quick must be a dict"),
        ({"variants": {"ante": 2}}, "variants must be a list"),
        ({"variants": [{"anti": 2}]}, "Did you mean 'ante'"),
        ({"tallies": ["totl"]}, "Did you mean 'total'"),
        ({"scramble": "hands"}, "scramble must be a function"),
    ],
)
def test_bad_arguments_are_refused_before_any_check(arguments, message, capsys):
    with pytest.raises(envs.AstrozooError, match=message):
        check_game(DICE, **arguments)
    assert not capsys.readouterr().out


def test_an_incomplete_check_is_told_the_field_that_it_lets_through(monkeypatch):
    monkeypatch.setattr(CompiledGame, "check", lambda *_, **__: None)
    with pytest.raises(ConformanceError, match=r"accepts a state with \S+ = -?\d+") as failure:
        check_game(DICE, only="edits.forged_states")
    assert "engine" not in str(failure.value)
