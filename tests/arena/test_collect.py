import json

import numpy as np
import pytest

from astrozoo import arena, envs
from astrozoo.arena.schedule import Schedule
from astrozoo.envs import AstrozooError
from support import DICE


def test_the_rows_are_what_an_env_shows_move_by_move():
    def scribbler(observation, mask):
        action = mask.argmax()
        observation[:] = mask[:] = 0
        return action

    data = arena.collect(DICE, ["scripted", scribbler], games=4, seed=1)
    schedule = Schedule("collection", 2, 2, 1, fresh_deals=True)
    for game, seed in enumerate(schedule.seeds(range(2))):
        env, rows = envs.make(DICE), np.flatnonzero(data["game_id"] == game)
        env.reset(seed=seed)
        for row in rows:
            seen = env.observe(f"player_{data['seat'][row]}")
            assert all((data[name][row] == seen[name]).all() for name in seen)
            env.step(data["action"][row])
        assert all(env.terminations.values())
        seats = data["seat"][rows]
        assert list(data["outcome"][rows]) == [env.rewards[f"player_{seat}"] for seat in seats]
        assert (data["agent"][rows] == schedule.lineups(range(2))[game, seats]).all()


def test_files_hold_the_same_arrays_whatever_the_workers(tmp_path):
    settings = {"agents": ["scripted", "random"], "games": 30, "max_steps": 30}
    here = arena.collect(DICE, **settings)
    mapped = arena.collect(DICE, out=tmp_path, workers=2, chunk=2, **settings)
    for name, array in here.items():
        assert np.array_equal(array, mapped[name])
        assert np.load(tmp_path / f"{name}.npy").dtype == array.dtype
    assert here["truncated"].any()
    assert not here["outcome"][here["truncated"]].any()
    about = json.loads((tmp_path / "collection.json").read_text())
    assert (about["format"], about["decisions"]) == (1, len(here["action"]))


def test_a_failing_agent_stops_it_and_spoils_no_files(tmp_path, bot):
    arena.collect(DICE, ["random"], games=2, out=tmp_path)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}

    class Tires:
        def act(self, decisions):
            return np.where(decisions.game_id > 5, -1, decisions.action_mask.argmax(axis=1))

    with pytest.raises(AstrozooError, match="The agent Tires failed in game 6"):
        arena.collect(DICE, [Tires], games=20, out=tmp_path, overwrite=True)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_more_than_memory_holds_is_refused_at_once():
    with pytest.raises(AstrozooError, match="Give out=FOLDER"):
        arena.collect(DICE, "random", games=10**8, players=6)


def test_the_kept_collection_has_todays_arrays(kept):
    for name, array in arena.collect(DICE, "random", games=1, players=1).items():
        if name in ("reward", "last", "probabilities"):  # added since it was made
            continue
        old = np.load(kept / "collection" / f"{name}.npy")
        assert (old.dtype, old.ndim) == (array.dtype, array.ndim)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_bot_that_is_named_by_its_file_gives_its_probabilities(bot, workers):
    data = arena.collect(DICE, [bot("Sure")], games=4, workers=workers)
    assert (data["probabilities"] == np.eye(19)[data["action"]]).all()
