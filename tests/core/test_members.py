"""A game's optional members get their defaults when it is registered, or are refused."""

from types import SimpleNamespace

import pytest

from astrozoo import envs
from astrozoo.envs import empire_admiral_fleet as dice
from astrozoo.envs.core import Stats
from astrozoo.envs.core.game import resolve_game
from astrozoo.envs.drawing.guide import Guide

OPTIONAL = {"COMPONENTS", "GUIDE", "Events", "FullView", "observe_full", "rulebook", "stats"}


def bare_game(**more):
    required = {name: value for name, value in vars(dice).items() if name not in OPTIONAL}
    return SimpleNamespace(**required | {"NAME": "bare"} | more)


def test_absent_members_get_their_defaults():
    game = resolve_game(bare_game())
    assert (list(game.Events), game.stats, game.COMPONENTS) == ([], None, {})
    assert game.FullView is dice.View
    assert game.check_playable is dice.invariants.check_playable


@pytest.mark.parametrize(
    ("name", "value", "member"),
    [
        ("Event", dice.Events, "Events"),
        ("Fullview", dice.FullView, "FullView"),
        ("observe_ful", dice.observe_full, "observe_full"),
        ("rule_book", dice.rulebook, "rulebook"),
        ("COMPONENT", dice.COMPONENTS, "COMPONENTS"),
        ("guide", dice.GUIDE, "GUIDE"),
        ("SERACH", {"budget": 5}, "SEARCH"),
        ("Bot", SimpleNamespace(), "BOT"),
    ],
)
def test_a_misspelt_member_is_refused(name, value, member):
    with pytest.raises(envs.AstrozooError, match=f"bare has {name}, but no {member}. Rename"):
        envs.register(bare_game(**{name: value}))
    assert "bare" not in envs.games()


def test_other_names_that_look_like_members_are_left_alone():
    imported = {"Event": envs.Event, "Guide": Guide, "Stats": Stats}
    own = {"BOAT": 2, "EXPORT": {}, "RESEARCH": {}, "status": lambda state: ""}
    game = bare_game(**imported, **own, describe=lambda state, viewer: game.status(state))
    assert resolve_game(game).stats is None


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"SEARCH": 300}, "The SEARCH of bare must be .*Mapping.*, not 300"),
        ({"Events": dice.Phase}, "The Events of bare must be .*EventKinds"),
        ({"FullView": dice.FullView}, "needs observe_full for its FullView"),
        ({"stats": dice.stats}, "needs Events for its stats"),
        ({"Beliefs": dice.State}, "needs Beliefs, witness and recall together"),
    ],
)
def test_a_member_that_could_not_be_used_is_refused(members, message):
    with pytest.raises(envs.AstrozooError, match=message):
        envs.register(bare_game(**members))
