"""`spec.split` on each kind of input, and what a game may declare as its `ENTITIES`."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch

from astrozoo import envs
from astrozoo.envs import empire_admiral_fleet as dice
from astrozoo.envs.adapters.layout import entity_tables
from astrozoo.envs.core import Entity, Reference
from astrozoo.envs.core.game import resolve_game
from support import DICE

SPEC = envs.spec(DICE, observation="full")


def observations(**settings):
    return envs.make_batch(DICE, 6, observation="full", **settings).reset(seed=0).observation


def test_a_spec_shares_no_table_with_a_later_one():
    envs.spec(DICE, observation="full").entities["dice"].index[:] = -1
    assert envs.spec(DICE, observation="full").entities["dice"].index.min() >= 0


def game_with(**members):
    usual = {name: value for name, value in vars(dice).items() if name != "ENTITIES"}
    return SimpleNamespace(**usual | {"NAME": "tabled"} | members)


@pytest.mark.parametrize("narrow", [False, True])
@pytest.mark.parametrize("convert", [np.asarray, torch.as_tensor])
def test_numpy_and_torch_split_scaled_and_narrow_observations_alike(narrow, convert):
    wanted, given = SPEC.split(observations()), convert(observations(narrow=narrow))
    tables = SPEC.split(given.reshape(2, 3, -1))
    pairs = [(tables[name], wanted[name]) for name in wanted]
    pairs += [(SPEC.present(tables)[name], SPEC.present(wanted)[name]) for name in wanted]
    for key in SPEC.entities["seats"].references:
        pairs += [(SPEC.follow(tables, "seats", key), SPEC.follow(wanted, "seats", key))]
    for found, expected in pairs:
        assert (type(found), found.dtype) == (type(given), convert(expected).dtype)
        assert np.array_equal(found, expected.reshape(2, 3, *expected.shape[1:]))
    assert np.array_equal(SPEC.split(given[0])["dice"], wanted["dice"][0])


def test_what_is_not_an_observation_is_refused():
    scaled, narrow = observations(), observations(narrow=True)
    with pytest.raises(envs.AstrozooError, match="its setting `observation`"):
        envs.spec(DICE).split(scaled)
    for changed in (scaled - 0.5, narrow.astype(np.float32), torch.tensor(scaled).bfloat16()):
        with pytest.raises(envs.AstrozooError, match="rounded, normalised or cast"):
            SPEC.split(changed)
    with pytest.raises(envs.AstrozooError, match="the dict of tables"):
        SPEC.present(scaled)
    with pytest.raises(envs.AstrozooError, match=r"Did you mean 'seats\.claim'"):
        SPEC.follow(SPEC.split(scaled), "seats", "seat.claim")


def test_without_entities_each_array_of_records_is_a_table():
    game = resolve_game(game_with())
    assert list(entity_tables(game, envs.spec(DICE).observation_space.shape[0])) == [
        "global",
        "seats",
    ]
    tables = entity_tables(game, SPEC.observation_space.shape[0])
    assert {name: each.rows for name, each in tables.items()} == {
        "global": 1,
        "seats": 6,
        "dice": 6,
        "results": 6,
    }
    index = np.concatenate([each.index.ravel() for each in tables.values()])
    assert sorted(index) == list(range(SPEC.observation_space.shape[0]))


@pytest.mark.parametrize(
    ("entity", "message"),
    [
        (["faces"], "The ENTITIES of tabled must be"),
        (Entity("faces"), "a list of fields"),
        (Entity(["face"]), "Did you mean 'faces'"),
        (Entity(["faces", "rolls"]), "differ in their rows"),
        (Entity(["faces"], picks={"KEPP": range(6)}), "Did you mean 'KEEP'"),
        (Entity(["faces"], picks={"KEEP": range(1, 7)}), "do not divide"),
        (Entity(["faces"], picks={"TARGET": range(5)}), "TARGET picks from two tables"),
        (Entity(["faces"], present=["empire"]), "column 'empire'"),
        (Entity(["faces"], present=["faces"], counted_by="players"), "Keep one"),
        (Entity(["faces"], references={"faces": Reference("seat")}), "Did you mean 'seats'"),
        (Entity(["faces"], references={"empire": Reference("seats")}), "column 'empire'"),
        (Entity(["faces"], references={"to": Reference("seats", fixed=[0])}), "the 6 rows"),
    ],
)
def test_a_declaration_that_does_not_fit_is_refused(entity, message):
    with pytest.raises(envs.AstrozooError, match=message):
        envs.register(game_with(ENTITIES=dice.ENTITIES | {"dice": entity}))
    assert "tabled" not in envs.games()
