"""What a researcher brings to `train`: callbacks, policies and devices."""

import json
import pickle

import pandas as pd
import pytest
import torch
from safetensors.numpy import load_file
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.callbacks import MaskableEvalCallback
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common import callbacks
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from astrozoo import agents, arena, envs, training
from astrozoo.envs import AstrozooError
from support import DICE


def train(out, config=None, **arguments):
    return training.train(DICE, out, config=config, progress=False, **arguments)


def steps_of(run):
    return pd.read_csv(run / "curve.csv")["steps"].tolist()


def final_arrays(run):
    arrays = load_file(run / "checkpoint.safetensors")
    return {name: each.tobytes() for name, each in arrays.items()}


class Diary(callbacks.BaseCallback):
    def __init__(self):
        super().__init__()
        self.events, self.progress = [], []

    def _init_callback(self):
        self.events.append("init")

    def _on_training_start(self):
        self.events.append(f"start {self.locals['total_timesteps']}")

    def _on_step(self):
        assert len(self.locals["rewards"]) == self.training_env.num_envs
        self.logger.record("mine/calls", self.n_calls)
        return True

    def _on_rollout_end(self):
        buffer = self.model.rollout_buffer
        assert buffer.observations.shape[:2] == buffer.action_masks.shape[:2] == buffer.values.shape
        self.progress.append(self.model._current_progress_remaining)

    def _on_training_end(self):
        self.events.append(f"end {self.num_timesteps}")


def test_callbacks_see_one_call_of_learn_and_change_nothing(run, tiny, tmp_path):
    diary, saver = Diary(), callbacks.CheckpointCallback(40, str(tmp_path / "saved"))
    out = train(tmp_path / "run", tiny, callback=[diary, saver], device="cpu")
    assert diary.events == ["init", "start 2048", "end 2048"]
    assert diary.progress == [1, 0.75, 0.5, 0.25]
    assert "mine/calls" in EventAccumulator(str(out / "tensorboard")).Reload().Tags()["scalars"]
    assert MaskablePPO.load(tmp_path / "saved" / "rl_model_1280_steps.zip").num_timesteps == 1280
    assert final_arrays(out) == final_arrays(run)


def test_a_callback_can_stop_a_run_which_is_saved_and_can_be_resumed(tiny, tmp_path):
    good_enough = callbacks.StopTrainingOnRewardThreshold(-1)
    env, diary = training.make_vec_env(DICE, 8, target_wins=1), Diary()
    evaluation = MaskableEvalCallback(env, good_enough, n_eval_episodes=16, eval_freq=20, verbose=0)
    out = train(tmp_path, tiny, callback=[evaluation, diary])
    assert (steps_of(out), diary.events[-1]) == ([512, 640], "end 640")
    assert steps_of(train(out, resume=True))[-1] >= 2048


def test_the_buffer_gives_minibatches_as_any_other_does(tiny, tmp_path):
    class Sampler(Diary):
        def _on_rollout_end(self):
            self.batches = list(self.model.rollout_buffer.get(100))
            batch = self.batches[0]
            self.log_prob = self.model.policy.evaluate_actions(
                batch.observations, batch.actions.long(), batch.action_masks
            )[1]

    train(tmp_path, tiny | {"bfloat16": False}, steps=1024, callback=(sampler := Sampler()))
    assert sum(len(batch.returns) for batch in sampler.batches) == 256
    assert torch.allclose(sampler.log_prob, sampler.batches[0].old_log_prob, atol=1e-5)


class Extractor(BaseFeaturesExtractor):
    """It has all that a plain network lacks: modes, integer buffers and infinite ones."""

    def __init__(self, space, width):
        super().__init__(space, width)
        linear = torch.nn.Linear(space.shape[0], width)
        self.layers = torch.nn.Sequential(
            linear, torch.nn.BatchNorm1d(width), torch.nn.Dropout(0.1)
        )
        self.register_buffer("ceiling", torch.tensor(torch.inf))

    def forward(self, observations):
        return self.layers(observations).minimum(self.ceiling)


CUSTOM = {
    "policy_kwargs": {
        "features_extractor_class": Extractor,
        "features_extractor_kwargs": {"width": 16},
        "net_arch": [16],
        "optimizer_class": torch.optim.RMSprop,
    }
}


@pytest.fixture(scope="module")
def custom_run(tiny, tmp_path_factory):
    return train(tmp_path_factory.mktemp("custom"), tiny, **CUSTOM)


@pytest.fixture
def no_pickles(monkeypatch):
    def refuse(*_):
        pytest.fail("A pickle was loaded.")

    monkeypatch.setattr("cloudpickle.loads", refuse)
    monkeypatch.setattr(pickle, "loads", refuse)


def interrupted(out, config, **arguments):
    def interrupt(variables, _):
        if variables["self"].num_timesteps > 1100:
            raise KeyboardInterrupt
        return True

    with pytest.raises(KeyboardInterrupt):
        train(out, config, callback=interrupt, **arguments)
    return out


def test_a_custom_policy_resumes_exactly_when_it_is_given_again(
    custom_run, tiny, tmp_path, request
):
    out = interrupted(tmp_path, tiny, **CUSTOM)
    request.getfixturevalue("no_pickles")
    with pytest.raises(AstrozooError, match=r"features_extractor_class=Extractor.*allow_pickle"):
        train(out, resume=True)
    with pytest.raises(AstrozooError, match="keeps a run's policy"):
        train(out, resume=True, policy_kwargs=CUSTOM["policy_kwargs"] | {"ortho_init": False})
    assert final_arrays(train(out, resume=True, **CUSTOM)) == final_arrays(custom_run)


def test_a_custom_policy_resumes_from_its_pickles_on_request(astrozoo, custom_run, tiny, tmp_path):
    out = interrupted(tmp_path, tiny, **CUSTOM)
    assert astrozoo("train", DICE, "--out", out, "--resume", "--allow-pickle")[0] == 0
    assert final_arrays(out) == final_arrays(custom_run)


def test_a_custom_policy_is_not_loaded_unasked(custom_run, tmp_path, no_pickles):
    for load in (agents.make, training.load):
        with pytest.raises(AstrozooError, match="allow_pickle=True"):
            load(custom_run, DICE)
    with pytest.raises(AstrozooError, match="allow_pickle=True"):
        train(tmp_path / "run", start=custom_run)
    with pytest.raises(AstrozooError, match="that policy and its policy_kwargs"):
        train(tmp_path / "run", custom_run / "config.json")
    assert not (tmp_path / "run").exists()


def test_the_command_enters_a_custom_policy_in_a_match_on_request(astrozoo, custom_run):
    command = "match", DICE, custom_run, "random", "--games", 4, "--json"
    status, _, err = astrozoo(*command)
    assert (status, "--allow-pickle" in err) == (2, True)
    first = json.loads(astrozoo(*command, "--allow-pickle")[1])["agents"][0]
    assert (first["name"], first["errors"], first["illegal"]) == (str(custom_run), 0, 0)


def test_a_custom_policy_learns_and_plays_as_it_was_evaluated(tmp_path):
    stages = [{"kind": kind, "rollout": 8, "minibatch": 256} for kind in ("imitation", "ppo")]
    config = training.Config().changed({"envs": 256, "eval_games": 50, "stages": stages})
    out = train(tmp_path, config, steps=30_000, policy="MlpPolicy", players=1)
    model = training.load(out, DICE, allow_pickle=True)
    assert type(model.policy) is MaskableActorCriticPolicy
    assert agents.make(model, DICE).temperature == config.temperature == 0
    assert arena.match(DICE, [model], 1000, players=1).agents[0].mean_score > 6


@pytest.mark.parametrize("how", [CUSTOM, {"allow_pickle": True}], ids=["given", "unpickled"])
def test_a_custom_policy_can_be_fine_tuned(custom_run, tiny, tmp_path, how):
    frozen = tiny | {"stages": [{"learning_rate": 0}], "steps": 64}
    models = [
        training.load(each, DICE, allow_pickle=True)
        for each in (custom_run, train(tmp_path, frozen, start=custom_run, **how))
    ]
    assert torch.equal(*(model.policy.action_net.weight for model in models))


def test_a_custom_policy_can_read_the_full_observation(tiny, tmp_path):
    out = train(tmp_path, tiny, steps=256, policy="MlpPolicy", observation="full")
    model = training.load(out, DICE, allow_pickle=True)
    assert model.observation_space == envs.spec(DICE, observation="full").observation_space
    assert arena.match(DICE, [model, "random"], 2)[0].errors == 0


class Bolder(training.GamePolicy):
    calls = 0

    def evaluate_actions(self, *arguments):
        Bolder.calls += 1
        return super().evaluate_actions(*arguments)


def test_a_subclass_of_our_policy_can_start_from_its_weights(run, tiny, tmp_path):
    out = train(tmp_path, tiny, steps=256, start=run, policy=Bolder)
    assert Bolder.calls
    assert type(training.load(out, DICE, allow_pickle=True).policy) is Bolder


def test_our_policy_with_its_own_arguments_is_an_ordinary_run(run, tiny, tmp_path):
    kwargs = {"game": DICE, "network": tiny["network"]}
    config = {key: value for key, value in tiny.items() if key != "network"}
    out = train(tmp_path, config, policy=training.GamePolicy, policy_kwargs=kwargs)
    assert (out / "weights.safetensors").read_bytes() == (run / "weights.safetensors").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"device": "gpu"}, "Cannot use the device 'gpu'"),
        ({"device": "cuda:99"}, "Cannot use the device 'cuda:99'"),
        ({"callback": Diary}, "an instance of"),
        ({"callback": Diary(), "seeds": 2}, "once for each seed"),
        ({"policy": "MlpPolicyy"}, "Did you mean 'MlpPolicy'"),
        ({"policy": Extractor}, "features_extractor_class"),
        ({"policy": "CnnPolicy"}, "Cannot use the policy .*NatureCNN"),
        ({"policy": "MlpPolicy", "policy_kwargs": {"net_ark": [8]}}, "net_ark"),
        ({"policy": "GamePolicy", "policy_kwargs": {"net_arch": [8]}}, "cannot use net_arch"),
        ({"policy_kwargs": [8]}, "must be a dict"),
        ({"policy": "MlpPolicy", "start": "pretrained"}, "weights of a GamePolicy"),
    ],
)
def test_a_bad_argument_is_refused_before_anything_is_written(tmp_path, arguments, message):
    with pytest.raises(AstrozooError, match=message):
        train(tmp_path / "run", {"tables": [{}]}, steps=64, **arguments)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    "argument",
    [
        {"net_arch": [8]},
        {"activation_fn": torch.nn.ReLU},
        {"ortho_init": False},
        {"features_extractor_class": Extractor},
        {"features_extractor_kwargs": {"width": 8}},
        {"share_features_extractor": False},
    ],
    ids=lambda argument: next(iter(argument)),
)
def test_our_policy_refuses_the_arguments_of_another_network(argument):
    env = training.make_vec_env(DICE, 2)
    with pytest.raises(AstrozooError, match=f"cannot use {next(iter(argument))}"):
        MaskablePPO(training.GamePolicy, env, policy_kwargs={"game": DICE} | argument)


def test_our_policy_honours_its_other_arguments_and_its_own_file(tmp_path):
    env = training.make_vec_env(DICE, 2)
    kwargs = {
        "game": DICE,
        "optimizer_class": torch.optim.SGD,
        "optimizer_kwargs": {"momentum": 0.5},
    }
    policy = MaskablePPO(training.GamePolicy, env, policy_kwargs=kwargs).policy
    policy.save(tmp_path / "policy.pth")
    again = training.GamePolicy.load(tmp_path / "policy.pth")
    assert (type(again.optimizer), again.optimizer.defaults["momentum"]) == (torch.optim.SGD, 0.5)
    assert (again.parameters_to_vector() == policy.parameters_to_vector()).all()
    with pytest.raises(AstrozooError, match="not made for starfarers"):
        MaskablePPO(training.GamePolicy, env, policy_kwargs={"game": "starfarers"})


def test_a_zip_that_holds_an_argument_which_was_once_ignored_still_loads(tmp_path):
    model = training.load("pretrained", DICE)
    model.policy_kwargs["net_arch"] = [8]
    model.save(tmp_path / "old.zip")
    again = training.load(tmp_path / "old.zip", DICE, allow_pickle=True)
    assert (again.policy.parameters_to_vector() == model.policy.parameters_to_vector()).all()


@pytest.mark.slow
def test_seeds_of_a_custom_policy_train_in_workers(tiny, tmp_path):
    how = {"policy_kwargs": {"net_arch": [8]}}
    out = train(tmp_path / "runs", tiny, seeds=2, **how)
    assert final_arrays(out / "seed_0") == final_arrays(train(tmp_path / "one", tiny, **how))
    assert steps_of(train(out, steps=2560, resume=True, allow_pickle=True))[-1] == 2560
