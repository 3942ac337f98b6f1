"""Trained agents and live models: their probabilities, temperatures, versions and wrappers."""

import copy

import gymnasium
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import SubprocVecEnv, VecEnvWrapper, VecNormalize

from astrozoo import agents, arena, envs, training
from astrozoo.envs import AstrozooError
from support import DICE, env_id


@pytest.fixture(scope="module")
def decisions():
    batch = envs.make_batch(DICE, 4000)
    batch.reset(seed=0)
    return batch.decisions()


def trained(env, **settings):
    return MaskablePPO("MlpPolicy", env, n_steps=16, batch_size=16, seed=0, **settings).learn(1)


def top_actions(model, decisions):
    return agents.make(model, DICE, temperature=0).act(decisions)


@pytest.mark.parametrize("temperature", [1.0, 5.0])
def test_an_agent_draws_with_its_probabilities(decisions, temperature):
    agent = agents.make("pretrained", DICE, temperature=temperature)
    chances = agent.probabilities(decisions)
    assert (chances.dtype, chances.shape) == (np.float32, decisions.action_mask.shape)
    assert not chances[decisions.action_mask == 0].any()
    assert chances.sum(axis=1) == pytest.approx(1, abs=1e-5)
    took_top = agent.act(decisions) == chances.argmax(axis=1)
    assert took_top.mean() == pytest.approx(chances.max(axis=1).mean(), abs=0.02)


def test_a_greedy_agent_gives_its_networks_distribution_and_plays_the_top_of_it(decisions):
    greedy = agents.make("pretrained", DICE)
    sampling = agents.make(greedy, DICE, temperature=1)
    assert (greedy.temperature, sampling.name) == (0, "pretrained at temperature 1")
    chances = greedy.probabilities(decisions)
    assert (chances == sampling.probabilities(decisions)).all()
    assert (greedy.act(decisions) == chances.argmax(axis=1)).all()
    live = agents.make(training.load("pretrained", DICE), DICE)
    assert live.probabilities(decisions) == pytest.approx(chances, abs=1e-4)


def test_a_finished_game_has_no_probabilities():
    batch = envs.make_batch(DICE, 2, autoreset=False, max_steps=1)
    batch.step(batch.reset(seed=0).action_mask.argmax(axis=1))
    assert not agents.make("pretrained", DICE).probabilities(batch.decisions()).any()


@pytest.mark.parametrize("agent", ["random", "scripted", "search", lambda seen, mask: 0])
def test_an_agent_without_a_temperature_refuses_one(agent):
    with pytest.raises(AstrozooError, match="has no temperature"):
        agents.make(agent, DICE, temperature=1.0)


@pytest.mark.parametrize("temperature", [-1, float("nan"), float("inf"), "hot", True])
def test_a_bad_temperature_is_refused(temperature):
    with pytest.raises(AstrozooError, match="temperature must be a number"):
        agents.make("pretrained", DICE, temperature=temperature)


def test_a_version_names_its_weights_everywhere(decisions):
    agent = agents.make("pretrained:v0", DICE)
    assert agent.name == "pretrained:v0"
    model = training.load("Pretrained:V0", DICE)
    assert (top_actions(model, decisions) == agent.act(decisions)).mean() > 0.999
    with pytest.raises(AstrozooError, match=r"'v99'.*Choose from: v0"):
        agents.make("pretrained:v99", DICE)


def test_a_model_plays_after_its_subprocesses_are_closed(decisions):
    name = f"astrozoo.envs:{env_id(DICE)}"
    env = SubprocVecEnv([lambda: gymnasium.make(name)])
    model = trained(env)
    before = top_actions(model, decisions)
    env.close()
    assert (top_actions(model, decisions) == before).all()


def test_a_model_of_narrow_observations_plays_as_it_predicts(decisions):
    env = training.make_vec_env(DICE, 8, narrow=True)
    model, step = trained(env), envs.make_batch(DICE, 4000, narrow=True).reset(seed=0)
    own = model.predict(step.observation, deterministic=True, action_masks=step.action_mask)[0]
    assert (top_actions(model, decisions) == own).all()
    with pytest.raises(AstrozooError, match="Leave out narrow=True"):
        MaskablePPO(training.GamePolicy, env, policy_kwargs={"game": DICE})


def test_a_model_under_vec_normalize_plays_as_it_predicts(decisions, tmp_path):
    env = VecNormalize(training.make_vec_env(DICE, 8))
    model, masks = trained(env), decisions.action_mask
    count, normalized = env.obs_rms.count, env.normalize_obs(decisions.observation)
    own, raw = (
        model.predict(seen, deterministic=True, action_masks=masks)[0]
        for seen in (normalized, decisions.observation)
    )
    assert (own != raw).mean() > 0.05
    assert (top_actions(model, decisions) == own).all()
    assert env.obs_rms.count == count

    model.save(tmp_path / "model.zip")
    assert (top_actions(MaskablePPO.load(tmp_path / "model.zip", env), decisions) == own).all()
    with pytest.raises(AstrozooError, match=r"VecNormalize\.load"):
        agents.make(MaskablePPO.load(tmp_path / "model.zip"), DICE)
    with pytest.raises(AstrozooError, match=r"VecNormalize\.load"):
        agents.make(training.load(tmp_path / "model.zip", DICE, allow_pickle=True), DICE)


def blind(seen):
    """Its results could be the game's own observations."""
    return seen * (np.arange(seen.shape[-1]) % 2).astype(np.float32)


class Vectorised(VecEnvWrapper):
    def __init__(self, transform):
        super().__init__(training.make_vec_env(DICE, 8))
        self.transform = transform

    def reset(self):
        return self.transform(self.venv.reset())

    def step_wait(self):
        seen, rewards, *rest = self.venv.step_wait()
        return self.transform(seen), rewards / 2, *rest


class Single(gymnasium.Wrapper):
    def __init__(self, transform):
        super().__init__(gymnasium.make(env_id(DICE)))
        self.transform = transform

    def reset(self, **settings):
        seen, info = self.env.reset(**settings)
        return self.transform(seen), info

    def step(self, action):
        seen, *rest = self.env.step(action)
        return self.transform(seen), *rest


def transformed(transform):
    env = gymnasium.make(env_id(DICE))
    return gymnasium.wrappers.TransformObservation(env, transform, env.observation_space)


@pytest.mark.parametrize("transform", [lambda seen: 2 * seen - 1, np.sqrt, blind])
@pytest.mark.parametrize("wrap", [transformed, Single, Vectorised])
def test_a_model_behind_an_observation_wrapper_is_refused(wrap, transform):
    with pytest.raises(AstrozooError, match="transforms decisions"):
        agents.make(trained(wrap(transform)), DICE)


def test_a_saved_model_of_transformed_observations_is_refused(tmp_path):
    trained(transformed(np.sqrt)).save(tmp_path / "model.zip")
    with pytest.raises(AstrozooError, match="transformed observations"):
        agents.make(MaskablePPO.load(tmp_path / "model.zip"), DICE)


@pytest.mark.parametrize(
    "wrap",
    [Single, Vectorised, lambda same: VecNormalize(Vectorised(same), norm_obs=False)],
)
def test_a_model_behind_a_wrapper_that_keeps_its_observations_plays(wrap, decisions):
    model = trained(wrap(np.copy))
    own = model.predict(decisions.observation, None, None, True, decisions.action_mask)[0]
    assert (top_actions(model, decisions) == own).all()


def test_narrow_observations_are_not_normalised_into_integers():
    with pytest.raises(AstrozooError, match="Leave out narrow=True"):
        trained(VecNormalize(training.make_vec_env(DICE, 8, narrow=True)))
    trained(VecNormalize(training.make_vec_env(DICE, 8, narrow=True), norm_obs=False))


def test_a_model_of_narrow_observations_loads_and_learns_on(tmp_path, decisions):
    (model := trained(training.make_vec_env(DICE, 8, narrow=True))).save(tmp_path / "model.zip")
    loaded = training.load(tmp_path / "model.zip", DICE, allow_pickle=True)
    assert (top_actions(loaded, decisions) == top_actions(model, decisions)).all()
    assert loaded.learn(1).env.observation_space == model.observation_space


def test_a_model_that_has_played_can_be_copied(decisions):
    model = MaskablePPO("MlpPolicy", training.make_vec_env(DICE, 8), seed=0)
    played = top_actions(model, decisions)
    twin = copy.deepcopy(model)
    assert (top_actions(twin, decisions) == played).all()


@pytest.mark.parametrize("change", ["weights", "normalizer"])
def test_a_model_that_has_changed_never_gets_its_earlier_games(tmp_path, change):
    model = trained(env := VecNormalize(training.make_vec_env(DICE, 8)))

    def run():
        return arena.match(DICE, [agents.make(model, DICE), "random"], 4, out=tmp_path)

    assert (run().reused, run().reused, run().deals) == (0, 4, 2)
    if change == "weights":
        model.policy.action_net.bias.data += 1
    else:
        env.obs_rms.mean += 1
    with pytest.raises(AstrozooError, match="have changed since"):
        run()


def test_auto_passes_over_a_gpu_that_torch_cannot_compute_on(monkeypatch):
    """The device "meta" holds tensors, and has no numbers to give back."""
    monkeypatch.setattr(training.ppo.model, "get_device", lambda name: torch.device("meta"))
    assert training.ppo.model.find_device("auto") == torch.device("cpu")


def test_a_trainer_without_masks_is_stopped_at_once():
    env = training.make_vec_env(DICE, 8)
    env.reset()
    with pytest.raises(envs.IllegalActionError, match="give the model the action mask"):
        env.step(env.action_masks().argmin(axis=1))


@pytest.mark.parametrize("name", ["max_steps", "reward", "players", "seat", "skip_forced"])
def test_a_setting_cannot_be_set_afterwards(name):
    with pytest.raises(AstrozooError, match=f"{name} is fixed"):
        training.make_vec_env(DICE, 8).set_attr(name, 1)


@pytest.mark.parametrize(
    "config",
    [
        {"stages": [{"opponents": {"scripted:sniper": 1}}]},
        {"eval_opponent": "scripted:sniper"},
        {"teacher": "scripted:sniper"},
    ],
    ids=str,
)
def test_nothing_trains_against_a_held_out_rival(tmp_path, config):
    with pytest.raises(AstrozooError, match="sniper, which is held out"):
        training.train(DICE, tmp_path / "run", 64, config=config)
    assert not (tmp_path / "run").exists()
    with pytest.raises(AstrozooError, match="sniper, which is held out"):
        training.make_vec_env(DICE, 8).set_opponents(["random", "scripted:sniper"], [1, 1])


class Noisy(BaseFeaturesExtractor):
    def __init__(self, space):
        super().__init__(space, 16)
        layers = torch.nn.Linear(space.shape[0], 16), torch.nn.BatchNorm1d(16), torch.nn.Dropout()
        self.layers = torch.nn.Sequential(*layers)

    def forward(self, observations):
        return self.layers(observations)


def test_a_model_in_training_mode_plays_as_it_predicts(decisions):
    env = training.make_vec_env(DICE, 8)
    model = trained(env, policy_kwargs={"features_extractor_class": Noisy})
    played, alone = top_actions(model, decisions), top_actions(model, decisions[0])
    assert model.policy.training
    own = model.predict(decisions.observation, None, None, True, decisions.action_mask)[0]
    assert (played == own).all()
    assert alone == own[0]


SAVED_BOT = """
import pathlib
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import SubprocVecEnv, VecNormalize
from astrozoo import agents, training

here, game = pathlib.Path(__file__).parent, "empire_admiral_fleet"
env = VecNormalize.load(here / "env.pkl", training.make_vec_env(game, 8))
model = MaskablePPO.load(here / "model.zip", env)
model.policy.set_training_mode(True)
bot = agents.make(model, game, temperature=0)
"""


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 2])
def test_a_wrapped_model_plays_a_match_as_it_predicts(tmp_path, workers):
    class Local(BaseFeaturesExtractor):
        """Defined here, so that the zip holds its code."""

        def __init__(self, space):
            super().__init__(space, 16)
            linear = torch.nn.Linear(space.shape[0], 16)
            self.layers = torch.nn.Sequential(linear, torch.nn.BatchNorm1d(16), torch.nn.Dropout())

        def forward(self, observations):
            return self.layers(observations)

    def own(observation, mask):
        return model.predict(env.normalize_obs(observation), None, None, True, mask)[0]

    env = VecNormalize(training.make_vec_env(DICE, 8))
    model = trained(env, policy_kwargs={"features_extractor_class": Local})
    model.save(tmp_path / "model.zip")
    env.save(tmp_path / "env.pkl")
    (tmp_path / "bot.py").write_text(SAVED_BOT)
    played, expected = (
        arena.match(DICE, {"bot": bot, "rival": "random"}, 10, workers=workers).to_pandas()
        for bot in (f"{tmp_path / 'bot.py'}:bot", own)
    )
    assert played.equals(expected)
    assert (played.ending == "ended").all()


def test_a_wrapper_of_actions_is_refused_and_one_that_changes_nothing_is_not():
    def model(wrapper):
        return MaskablePPO("MlpPolicy", wrapper(gymnasium.make(env_id(DICE))))

    assert agents.make(model(gymnasium.wrappers.FlattenObservation), DICE).game == DICE
    with pytest.raises(AstrozooError, match="behind ActionWrapper"):
        agents.make(model(gymnasium.ActionWrapper), DICE)
    with pytest.raises(AstrozooError, match="Give the model itself"):
        agents.make(model(gymnasium.Wrapper).policy, DICE)
