import contextlib
import json
import shutil
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from astrozoo import agents, envs, training
from astrozoo.agents.neural import weights
from astrozoo.envs import AstrozooError
from astrozoo.training.expert.trainer import ExpertTrainer
from astrozoo.training.ppo.custom_policy import PolicySpec
from astrozoo.training.ppo.trainer import PolicyTrainer
from astrozoo.training.run import config
from astrozoo.training.run.folder import RunDir
from astrozoo.training.run.loop import trainer_of
from support import DICE

KEPT = Path(__file__).parents[1] / "stored" / "training"
WEIGHTS, CHECKPOINT = KEPT / "weights.safetensors", KEPT / "checkpoint.safetensors"
fuzzed = settings(
    max_examples=150,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.integers(-1, 9) | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=4,
)


@contextlib.contextmanager
def loads_or_is_refused_in_one_line():
    try:
        yield
    except AstrozooError as error:
        assert "\n" not in str(error)  # noqa: PT017 - loading is a right outcome too


def with_one_value_changed(tree, data):
    if not tree or not isinstance(tree, dict | list) or data.draw(st.integers(0, 5)) == 0:
        return data.draw(VALUES)
    key = data.draw(st.sampled_from(list(tree) if isinstance(tree, dict) else range(len(tree))))
    changed = tree.copy()
    changed[key] = with_one_value_changed(tree[key], data)
    return changed


def damaged(path, data):
    """A file's bytes with a stretch replaced, or its description with a value replaced."""
    content = path.read_bytes()
    if data.draw(st.booleans()):
        at, new = data.draw(st.integers(0, len(content))), data.draw(st.binary(max_size=8))
        return content[:at] + new + content[at + data.draw(st.sampled_from([len(new), 0, 10**9])) :]
    if path.suffix == ".json":
        return json.dumps(with_one_value_changed(json.loads(content), data)).encode()
    with safetensors.safe_open(path, "np") as file:
        described = with_one_value_changed(json.loads(file.metadata()["astrozoo"]), data)
    return safetensors.numpy.save(
        safetensors.numpy.load(content), {"astrozoo": json.dumps(described)}
    )


def test_the_kept_run_still_plays_and_resumes(tmp_path):
    batch = envs.make_batch(DICE, 8)
    batch.reset(seed=0)
    batch.step(agents.make(WEIGHTS, DICE).act(batch.decisions()))
    out = shutil.copytree(KEPT, tmp_path / "run")
    training.train(DICE, out, steps=2560, resume=True, progress=False)
    assert (out / "curve.csv").read_text().splitlines()[-1].startswith("2560,")


@fuzzed
@given(data=st.data())
def test_damaged_weights(tmp_path, data):
    (tmp_path / "w").write_bytes(damaged(WEIGHTS, data))
    with loads_or_is_refused_in_one_line():
        assert agents.make(tmp_path / "w", DICE).game == DICE


@pytest.fixture(scope="module", params=["policy", "expert"])
def stored_checkpoint(request):
    """A stored run's file, and the checkpoint of a new trainer that can restore it."""
    make, kind, run = {
        "policy": (partial(PolicyTrainer, policy=PolicySpec()), training.Config, KEPT),
        "expert": (ExpertTrainer, training.ExpertConfig, KEPT.parent / "70b33cf" / "expert_run"),
    }[request.param]
    run_dir = RunDir(run)
    with trainer_of(make, run_dir.stored(kind), run_dir) as trainer:
        return run_dir.checkpoint, trainer.checkpoint


@fuzzed
@given(data=st.data())
def test_damaged_checkpoints(tmp_path, stored_checkpoint, data):
    path, checkpoint = stored_checkpoint
    (tmp_path / "c").write_bytes(damaged(path, data))
    with loads_or_is_refused_in_one_line():
        checkpoint.restore(tmp_path / "c")
        assert checkpoint.history


@fuzzed
@given(data=st.data())
def test_damaged_configs(tmp_path, data):
    (tmp_path / "c").write_bytes(damaged(KEPT / "config.json", data))
    with loads_or_is_refused_in_one_line():
        assert training.Config().changed(config.read_config(tmp_path / "c")).steps > 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"game": "starfarers"}, f"trained on 'starfarers', not on {DICE}"),
        ({"game_version": 99}, "version 99"),
        ({"layout": "other"}, "another layout"),
        ({"format": 2}, "has format 2"),
        ({"network": {"width": 9}}, "has shape"),
        ({"network": {"width": 4096, "depth": 16}}, "the limit is"),
    ],
)
def test_weights_that_do_not_fit_are_refused_by_name(tmp_path, change, message):
    described, arrays = weights.unpack(WEIGHTS, "weights", 1)
    (tmp_path / "w").write_bytes(weights.pack("weights", 1, described | change, arrays))
    with pytest.raises(AstrozooError, match=message):
        agents.make(tmp_path / "w", DICE)


def test_other_files_are_refused_as_weights(run, tmp_path, monkeypatch):
    described, arrays = weights.unpack(WEIGHTS, "weights", 1)
    arrays["value_bias"] = np.full(1, np.nan, np.float32)
    (tmp_path / "nan").write_bytes(weights.pack("weights", 1, described, arrays))
    messages = {
        run / "model.zip": "allow_pickle=True",
        CHECKPOINT: "not an astrozoo weights file",
        tmp_path: "not a training run",
        tmp_path / "nan": "not finite",
    }
    for path, message in messages.items():
        for load in (agents.make, training.load):
            with pytest.raises(AstrozooError, match=message):
                load(path, DICE)
    monkeypatch.setattr(weights, "MAX_BYTES", 100)
    with pytest.raises(AstrozooError, match="larger than"):
        agents.make(WEIGHTS, DICE)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_config_as_people_type_it(tmp_path, monkeypatch, encoding):
    text = (
        'Steps = 1e6\r\nleg-steps = "1_000"\r\n[network]\r\nWidth = 7\r\n[[stages]]\r\nentropy = 1'
    )
    (tmp_path / "ma recette é.toml").write_bytes(text.encode(encoding))
    monkeypatch.setenv("HOME", str(tmp_path))
    recipe = training.default_config("starfarers")
    read = recipe.changed(config.read_config("~/ma recette é.toml"))
    assert (read.steps, read.leg_steps, read.network.width) == (10**6, 1000, 7)
    assert read.network.groups == recipe.network.groups
    assert [stage.entropy for stage in read.stages] == [(1, 1)]


def test_a_config_in_another_encoding_is_refused(tmp_path):
    (tmp_path / "mine.toml").write_text("steps = 1e6", "utf-16")
    with pytest.raises(AstrozooError, match="Save it as UTF-8"):
        config.read_config(tmp_path / "mine.toml")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("step = 5", "Unknown config key 'step'. Did you mean 'steps'"),
        ("[[stages]]\nentropi = 1", "Unknown stages key 'entropi'. Did you mean 'entropy'"),
        ("[[network.groups]]\nfields = ['a']\nwdth = 1", "Did you mean 'width'"),
        ("[stages]\nshare = 1", "list of tables"),
        ("steps = 0", "an integer from 1"),
        ("gamma = nan", "gamma"),
        ("[[stages]]\nentropy = [1, 2, 3]", "a first and a last"),
        ("[[stages]]\nteacher_plays = 1", "0 in a ppo stage"),
        ("format = 2", "format"),
        ("steps = ", "Invalid value"),
        pytest.param("#" * (config.MAX_BYTES + 1), "larger than 1 MiB", id="huge"),
        pytest.param("a = " + "[" * 10**5, "recursion", id="deep"),
    ],
)
def test_a_bad_config_names_its_fault(tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(AstrozooError, match=f"bad.toml.*{message}"):
        config.read_config(tmp_path / "bad.toml", training.Config)
