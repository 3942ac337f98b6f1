import json
import pickle
import shutil
from multiprocessing.reduction import ForkingPickler

import numpy as np
import pytest

from astrozoo import agents, arena, envs
from astrozoo.arena.data import collection, store
from astrozoo.arena.schedule import Schedule
from astrozoo.envs import AstrozooError
from support import DICE


def episodes(data):
    seats = data["game_id"] * 8 + data["seat"]
    return [np.flatnonzero(seats == seat) for seat in np.unique(seats)]


def same(first, second):
    return list(first) == list(second) and all(
        np.array_equal(first[name], second[name], equal_nan=True) for name in first
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Ten deals of three games each, of which some are cut off."""
    folder = tmp_path_factory.mktemp("collection")
    arena.collect(DICE, ["scripted", "random"], 30, out=folder, players=3, max_steps=60)
    return folder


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
        assert mapped[name].dtype == array.dtype
    assert here["truncated"].any()
    assert not here["outcome"][here["truncated"]].any()
    about = json.loads((tmp_path / "collection.json").read_text())
    assert (about["format"], about["decisions"]) == (2, len(here))


def test_a_failing_agent_stops_it_and_spoils_no_files(tmp_path, bot):
    arena.collect(DICE, ["random"], games=2, out=tmp_path)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}

    class Tires:
        def act(self, decisions):
            return np.where(decisions.game_id > 5, -1, decisions.action_mask.argmax(axis=1))

    with pytest.raises(AstrozooError, match="because Tires failed in game 6"):
        arena.collect(DICE, [Tires], games=20, out=tmp_path, overwrite=True)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_more_than_memory_holds_is_refused_at_once():
    with pytest.raises(AstrozooError, match="Give out=FOLDER"):
        arena.collect(DICE, "random", games=10**8, players=6)


@pytest.mark.parametrize("release", ["arena", "70b33cf"])
def test_a_releases_folder_opens_whole(kept, release):
    folder = kept.parent / release / "collection"
    data, today = arena.load_collection(folder), arena.collect(DICE, "random", games=1, players=1)
    for file in folder.glob("*.npy"):
        assert isinstance(data[file.stem], np.memmap)
        assert np.array_equal(data[file.stem], np.load(file))
    assert data.about == json.loads((folder / "collection.json").read_text())
    for name, array in today.items():
        assert (data[name].dtype, data[name].shape[1:]) == (array.dtype, array.shape[1:])
    steps = data.transitions()
    assert np.array_equal(steps["terminated"], data["last"])
    for rows in episodes(data):
        assert np.array_equal(
            steps["next_observation"][rows], data["observation"][[*rows[1:], rows[-1]]]
        )
        assert data["reward"][rows].sum() == data["outcome"][rows[0]]
    assert data.sequences(2)["valid"].sum() == len(data)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_bot_that_is_named_by_its_file_gives_its_probabilities(bot, workers):
    data = arena.collect(DICE, [bot("Sure")], games=4, workers=workers)
    assert (data["probabilities"] == np.eye(19)[data["action"]]).all()


@pytest.mark.parametrize("game", envs.GAMES)
@pytest.mark.parametrize("observation", ["default", "full"])
def test_observations_and_transitions_are_exactly_an_envs(game, observation, tmp_path):
    settings = {"observation": observation, "max_steps": 150}
    data = arena.collect(game, "random", 1, out=tmp_path, **settings)
    env, steps = envs.make(game, **settings), data.transitions()
    players = len(env.possible_agents)
    env.reset(seed=Schedule("collection", 1, players, 0).seeds(range(1))[0])
    before = {}
    for row in np.flatnonzero(data["game_id"] == 0):
        seen = env.observe(agent := env.agent_selection)
        assert all(np.array_equal(data[name][row], seen[name]) for name in seen)
        if agent in before:
            assert all(np.array_equal(before[agent][f"next_{name}"], seen[name]) for name in seen)
            assert not before[agent]["terminated"] | before[agent]["truncated"]
        before[agent] = steps[row]
        env.step(data["action"][row])
    for agent, step in before.items():
        assert np.array_equal(step["next_observation"], env.observe(agent)["observation"])
        assert step["next_action_mask"].all()
        assert step["terminated"] == env.terminations[agent] != step["truncated"]


def test_every_value_of_every_number_is_kept():
    spans = np.array([1, 255, 256, 1000, 65535])
    narrow, scale = np.arange(65536)[:, None] % (spans + 1), (1 / spans).astype(np.float32)
    stored = store.as_bytes("observation", narrow, scale) | {"observation_scale": scale}
    assert stored["observation_high"].shape[1] == 3
    found = store.Store({}, stored).read("observation", np.arange(65536))
    assert np.array_equal(found, narrow.astype(np.float32) * scale)


@pytest.mark.parametrize(("agent", "most"), [("scripted", 850), ("random", 1700)])
def test_the_bytes_of_a_starfarers_decision(agent, most, tmp_path):
    data = arena.collect("starfarers", agent, 4, out=tmp_path, max_steps=400)
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) <= most * len(data)
    assert all(np.load(file).any() for file in tmp_path.glob("*.npy"))


def test_an_array_that_begins_with_zeros(tmp_path):
    class Late:
        def act(self, decisions):
            return decisions.action_mask.argmax(axis=1)

        def probabilities(self, decisions):
            return decisions.action_mask * np.isin(decisions.game_id, (4, 5))[:, None]

    data = arena.collect(DICE, [Late], 8, out=tmp_path, chunk=1)
    late = np.isin(data["game_id"], (4, 5))
    assert np.array_equal(data["probabilities"], data["action_mask"] * late[:, None])


def test_overwriting_leaves_no_file_of_the_older_format(kept, tmp_path):
    shutil.copytree(kept.parent / "70b33cf" / "collection", tmp_path, dirs_exist_ok=True)
    data = arena.collect(DICE, "scripted", 2, out=tmp_path, overwrite=True)
    stored = {name for name, each in data.about["arrays"].items() if not each["zeros"]}
    assert {file.stem for file in tmp_path.glob("*.npy")} == stored


def test_it_reads_as_a_dict_of_arrays_and_by_rows(folder):
    data = arena.load_collection(folder)
    whole = dict(data)
    assert {type(whole["observation"]), type(whole["action_mask"])} == {np.ndarray}
    assert (data.get("teacher_action"), "action" in data) == (None, True)
    for rows in (3, -1, slice(2, 9), [5, 1], [], data["agent"] == 0):
        assert same(data[rows], {name: array[rows] for name, array in whole.items()})
    with pytest.raises(IndexError):
        data[len(data)]
    with pytest.raises(KeyError, match="Did you mean 'observation'"):
        data["observations"]


def test_an_array_too_large_for_memory_is_mapped(folder, monkeypatch):
    expected = arena.load_collection(folder)["observation"]
    monkeypatch.setattr(collection, "memory_size", lambda: 10_000)
    monkeypatch.setattr(collection, "_NUMBERS_AT_ONCE", 10_000)
    found = arena.load_collection(folder)["observation"]
    assert isinstance(found, np.memmap)
    assert np.array_equal(found, expected)


def test_a_split_keeps_the_rotations_of_a_deal_together(folder):
    data = arena.load_collection(folder)
    train, test = data.split(0.2, seed=0)
    kept, held = (set(part["game_id"] // 3) for part in (train, test))
    assert (data.about["deals"], len(kept), len(held), kept & held) == (10, 8, 2, set())
    rows = np.isin(data["game_id"], test["game_id"])
    assert same(test, data[rows])
    assert same(test.transitions(), data.transitions()[rows])
    assert same(data.split(0.2, seed=0)[1], test)
    assert not same(data.split(0.2, seed=1)[1], test)
    assert all(map(len, train.split(0.001)))
    with pytest.raises(AstrozooError, match="of one deal"):
        test.split(0.5)[0].split(0.5)
    for share in (0, 1, 20, "0.2", float("nan")):
        with pytest.raises(AstrozooError, match="between 0 and 1"):
            data.split(share)


def test_sequences_hold_each_seats_decisions_in_order(folder):
    data = arena.load_collection(folder).split(0.5)[1]
    cut, seats = data.sequences(7), episodes(data)
    valid = cut["valid"]
    assert valid.shape == (sum(-(-len(rows) // 7) for rows in seats), 7)
    assert same({name: cut[name][valid] for name in data}, data[np.concatenate(seats)])
    assert cut["step"][valid].tolist() == [step for rows in seats for step in range(len(rows))]
    assert not (cut["step"][:, 0] % 7).any()
    assert cut["action_mask"][~valid].all()
    assert not any(cut[name][~valid].any() for name in cut if name != "action_mask")
    assert same(cut[2], {name: array[2] for name, array in cut.items()})


def test_a_data_loader_takes_it_with_no_warning(folder):
    torch = pytest.importorskip("torch")
    data = arena.load_collection(folder)
    for samples in (data, data.transitions(), data.sequences(4)):
        batches = list(torch.utils.data.DataLoader(samples, batch_size=64))
        joined = {name: torch.cat([each[name] for each in batches]).numpy() for name in samples}
        assert same(joined, samples)
        assert all(joined[name].dtype == samples[name].dtype for name in samples)


def test_a_worker_process_maps_the_files_and_a_pickle_holds_them(folder, tmp_path):
    steps = arena.load_collection(shutil.copytree(folder, tmp_path / "copy")).transitions()
    for_worker, stored = ForkingPickler.dumps(steps), pickle.dumps(steps)
    assert len(for_worker) < len(stored) / 5
    assert same(pickle.loads(for_worker), steps)
    arena.collect(DICE, "random", 2, out=tmp_path / "copy", overwrite=True)
    assert same(pickle.loads(stored), steps)
    with pytest.raises(AstrozooError, match="has been replaced"):
        pickle.loads(for_worker)


@pytest.mark.parametrize(
    ("name", "spoil", "reason"),
    [
        ("collection.json", lambda old: old.replace(b'"format": 2', b'"format": 3'), "format 3"),
        ("collection.json", lambda old: old.replace(b'"seat"', b'"sat"'), "lacks 'seat'"),
        ("collection.json", lambda old: old[:50], "collection.json"),
        ("action.npy", lambda old: old[:200], "action.npy"),
        ("action.npy", lambda old: b"", "action.npy"),
        ("seat.npy", None, "seat.npy: No such file"),
    ],
)
def test_a_damaged_folder_is_refused_with_the_cause(folder, tmp_path, name, spoil, reason):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    (tmp_path / name).unlink()
    if spoil:
        (tmp_path / name).write_bytes(spoil((folder / name).read_bytes()))
    with pytest.raises(AstrozooError, match=reason):
        arena.load_collection(tmp_path)


def test_a_teacher_labels_the_positions_and_changes_no_game(tmp_path):
    teacher = agents.make("search:50", DICE, seed=3)
    plain = arena.collect(DICE, "random", 2, target_wins=1)
    data = arena.collect(DICE, "random", 2, teacher=teacher, out=tmp_path, target_wins=1)
    assert same({name: data[name] for name in plain}, plain)
    env = envs.make(DICE, target_wins=1)
    env.reset(seed=Schedule("collection", 1, 2, 0).seeds(range(1))[0])
    for row in np.flatnonzero(data["game_id"] == 0):
        found = teacher.analyse(env.decisions())
        assert data["teacher_action"][row] == found.action[0]
        assert np.array_equal(data["teacher_values"][row], found.values[0], equal_nan=True)
        env.step(data["action"][row])
    assert np.isfinite(data["teacher_values"]).any()
    assert (data["teacher_action"] != data["action"]).any()


@pytest.mark.long
def test_a_teacher_that_is_named_by_its_file_teaches_in_workers(bot):
    data = arena.collect(DICE, "random", 4, teacher=bot("first"), workers=2)
    assert np.array_equal(data["teacher_action"], data["action_mask"].argmax(axis=1))
    assert "teacher_values" not in data


class Remembers:
    def act(self, decisions):
        return decisions.action_mask.argmax(axis=1)

    def end(self, game_id, seat, reward):
        pass


@pytest.mark.parametrize(
    ("teacher", "reason"),
    [
        (lambda observation, mask: mask.argmin(), "chose the illegal action"),
        (lambda observation, mask: 1 // 0, "teacher .* failed. ZeroDivisionError"),
        (Remembers, "cannot keep memory"),
        ("scripted:gambler", "held out"),
    ],
)
def test_a_teacher_that_would_teach_the_wrong_thing_is_refused(teacher, reason):
    with pytest.raises(AstrozooError, match=reason):
        arena.collect(DICE, "random", 2, teacher=teacher)
