"""A pickle holds settings and games by name, and whatever users added to the object."""

import copy
import inspect
import io
import pickle
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from release import scenes

from astrozoo import agents, envs
from astrozoo.envs.core.records import converted
from astrozoo.envs.engine import EnvConfig
from astrozoo.envs.utils import pickling
from support import DICE

# Private attributes that belong to PettingZoo, Gymnasium and Stable-Baselines3.
THEIRS = {"_cumulative_rewards", "_np_random", "_np_random_seed", "_seeds", "_options"}
ENVS_AND_AGENTS = sorted(scenes.SCENES.keys() - {"step", "decisions"})


class Reader(pickle.Unpickler):
    def __init__(self, thing):
        super().__init__(io.BytesIO(pickle.dumps(thing)))
        self.names = set()

    def find_class(self, module, name):
        self.names.add((module, name))
        return super().find_class(module, name)


@pytest.mark.parametrize("name", ENVS_AND_AGENTS)
def test_a_pickle_names_no_inner_class_or_attribute(name):
    thing = scenes.SCENES[name]()
    reader = Reader(thing)
    again = reader.load()
    for module, member in reader.names:
        if module.startswith("astrozoo") and module != "astrozoo.envs":
            assert issubclass(getattr(sys.modules[module], member), pickling.Picklable)
    _, attributes = thing.__reduce_ex__(4)[2]
    assert {each for each in attributes if each.startswith("_")} <= THEIRS
    assert vars(again).keys() == vars(thing).keys()


def test_every_setting_is_saved():
    arguments = inspect.signature(EnvConfig.parse).parameters.keys() - {"options"}
    assert arguments <= EnvConfig.parse(DICE).settings().keys()


class Noting(envs.AECGame):
    """A user's subclass, with its own constructor and the usual pickling hooks."""

    def __init__(self, note):
        super().__init__(DICE, players=3)
        self.note, self.lock, self.me = note, threading.Lock(), [self]

    def __getstate__(self):
        return {name: value for name, value in vars(self).items() if name != "lock"}

    def __setstate__(self, state):
        vars(self).update(state, lock=threading.Lock())


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_subclasses_and_added_attributes_are_kept(clone):
    env = Noting("mine")
    env.reset(seed=0)
    env.action_space("player_0").seed(1)
    twin = clone(env)
    assert (type(twin), twin.note, twin.lock.locked()) == (Noting, "mine", False)
    assert twin.me[0] is twin
    assert twin.action_space("player_0").sample() == env.action_space("player_0").sample()
    assert scenes.play_on(twin) == scenes.play_on(env)


class Rebuilt(envs.AECGame):
    def __reduce__(self):
        return Rebuilt, (DICE,)


def test_a_subclass_that_has_its_own_reduce_is_copied_by_that():
    assert copy.deepcopy(Rebuilt("merchant_prince")).options == envs.make(DICE).options


@pytest.mark.parametrize("age", ["stored", "new"])
def test_a_pickle_of_an_upper_package_opens_in_a_process_that_has_imported_nothing(age):
    data = (Path(__file__).parents[1] / "stored/70b33cf/pickles/agent-guided.pickle").read_bytes()
    data = data if age == "stored" else pickle.dumps(pickle.loads(data))
    code = "import pickle, sys; print(type(pickle.load(sys.stdin.buffer)).__name__)"
    done = subprocess.run([sys.executable, "-c", code], input=data, capture_output=True, check=True)
    assert done.stdout.decode().strip() == type(pickle.loads(data)).__name__


def test_an_env_that_was_never_reset_still_needs_its_reset():
    for env in envs.make(DICE), envs.make_parallel("merchant_prince"), envs.make_batch(DICE, 2):
        twin = pickle.loads(pickle.dumps(env))
        with pytest.raises(envs.ResetNeededError):
            twin.state()
        twin.reset(seed=0), env.reset(seed=0)
        assert np.array_equal(twin.state(), env.state())


def test_read_only_arrays_do_no_harm():
    """Ray hands a pickle's arrays back so."""
    buffers, env = [], scenes.SCENES["sb3-pretrained"]()
    data = pickle.dumps(env, 5, buffer_callback=buffers.append)
    twin = pickle.loads(data, buffers=[bytes(each) for each in buffers])
    assert scenes.play_on(twin) == scenes.play_on(env)


def test_states_are_read_by_field_name():
    inner = [("a", "i1"), ("b", "i1")]
    old = np.array([(1, 2, [(3, 4), (5, 6)])], [("x", "i1"), ("gone", "i1"), ("in", inner, 2)])
    new = converted(old, np.dtype([("in", inner[::-1], 2), ("new", "i1"), ("x", "i2")]))
    assert (new["x"], new["new"], new["in"]["a"].tolist()) == (1, 0, [[3, 5]])


def test_a_newer_format_is_refused(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(pickling, "PICKLE_FORMAT", 2)
        data = pickle.dumps(agents.make("random", DICE))
    with pytest.raises(envs.AstrozooError, match="newer astrozoo"):
        pickle.loads(data)
