import pickle
import subprocess
import sys

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO

from astrozoo import agents, arena, envs, training
from astrozoo.agents.neural import NeuralAgent
from astrozoo.agents.neural.architecture import NetworkConfig, NetworkLayout
from astrozoo.agents.neural.network import Network
from astrozoo.agents.neural.weights import Weights, pretrained_weights, shipped
from astrozoo.envs import AstrozooError
from astrozoo.training.network import TorchNetwork
from support import DICE, every_published_game, positions, quick


def logits_of(network, observation, mask):
    return network.logits_and_summary(torch.as_tensor(observation), mask)[0].detach().numpy()


def midgame(game):
    batch = envs.make_batch(game, 1, **quick(game))
    return batch.observe(states=positions(game, games=4, **quick(game)))


@every_published_game
def test_pretrained_gives_the_same_logits_with_and_without_torch(game):
    step, policy = midgame(game), training.load("pretrained", game).policy
    legal = step.action_mask > 0
    logits = agents.make("pretrained", game).logits(step.observation, step.action_mask)
    ours = torch.tensor(np.where(legal, logits, -np.inf)).log_softmax(dim=1).numpy()
    with torch.no_grad():
        for mask in (legal, None):
            distribution = policy.get_distribution(torch.tensor(step.observation), mask)
            distribution.apply_masking(legal)
            assert distribution.distribution.logits.numpy()[legal] == pytest.approx(
                ours[legal], abs=2e-3
            )


ODD_GROUP = {"width": 7, "pooled": 3, "levels": True, "neighbours": [-1, 2], "context": ["phase"]}


@pytest.mark.parametrize(
    "network",
    [
        {"width": 1, "depth": 0},
        {"width": 9, "groups": [{"entity": "dice", **ODD_GROUP}, {"entity": "seats"}]},
        {"width": 45, "levels": ["seats"], "groups": [{"fields": ["seats"], "pooled": 33}]},
        {"width": 33, "groups": [{"fields": ["seats"], "blocks": ["target"], **ODD_GROUP}]},
    ],
)
def test_any_network_gives_the_same_logits_compiled_and_in_torch(network):
    layout = NetworkLayout(NetworkConfig.parse(network, "key"), envs.spec(DICE))
    rng = np.random.default_rng(0)
    observation = rng.random((50, layout.inputs), np.float32) * (rng.random(layout.inputs) < 0.5)
    arrays = {name: rng.normal(size=shape) for name, shape in layout.shapes().items()}
    arrays = {name: each.astype(np.float32) for name, each in arrays.items()}
    mask = rng.integers(2, size=(len(observation), layout.outputs), dtype=np.int8)
    compiled = Network(layout, arrays)
    learnt = TorchNetwork(layout, {name: torch.tensor(each) for name, each in arrays.items()})
    logits = compiled.logits(observation, mask)
    assert logits[mask > 0] == pytest.approx(
        logits_of(learnt, observation, mask)[mask > 0], abs=0.02
    )
    assert (compiled.logits(observation[5:6], mask[5:6]) == logits[5]).all()
    with pytest.raises(AstrozooError, match="takes observations and masks of shapes"):
        compiled.logits(observation[:, 1:], mask)


@every_published_game
def test_pretrained_is_small_and_comes_from_the_recipe(game):
    assert shipped(game).stat().st_size <= 3_000_000
    weights, recipe = pretrained_weights(game), training.default_config(game)
    stored = training.Config.parse(weights.label.config, "key")
    assert stored == recipe.model_copy(update={"network": weights.label.network})
    # The weights list their fields and grid cells, where the recipe names tables.
    assert NetworkLayout(recipe.network, envs.spec(game)).wiring() == weights.layout().wiring()


@every_published_game
def test_pretrained_beats_random_at_the_smallest_and_largest_tables(game):
    counts = [count for count in envs.spec(game).player_counts if count > 1]
    for players in (counts[0], counts[-1]):
        games = 200 if game == DICE else 48
        report = arena.match(
            game, ["pretrained", "random"], games, chunk=100, workers=1, players=players
        )
        assert report["pretrained"].win_interval[0] > 1 / players
        assert report["pretrained"].illegal == report["pretrained"].errors == 0


def test_trained_agents_and_other_commands_need_no_torch(run):
    script = f"""
import sys
sys.modules["torch"] = None
from astrozoo import arena, cli
print(arena.match({DICE!r}, ["pretrained", {str(run)!r}], 4, workers=1).games)
sys.argv[1:] = ["train", {DICE!r}, "--out", "unused"]
cli.main()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.returncode) == ("4\n", 2)
    assert "needs the [train] extra (missing: torch)" in done.stderr


@pytest.mark.parametrize("temperature", [0.0, 0.5, 1.0])
def test_an_agent_draws_from_the_softmax_however_games_are_batched(temperature):
    def logits(observation, mask):
        return np.broadcast_to(np.arange(mask.shape[1], dtype=np.float32) / 4, mask.shape)

    batch = envs.make_batch(DICE, 8000)
    masks = batch.reset(seed=0).action_mask
    agent = NeuralAgent("test", DICE, logits, temperature, seed=3)
    actions = agent.act(batch.decisions())
    assert masks[np.arange(8000), actions].all()
    assert (agent.act(batch.decisions(slice(5, 50, 3))) == actions[5:50:3]).all()
    scaled = np.where(masks, logits(None, masks) / max(temperature, 1e-4), -np.inf)
    expected = torch.tensor(scaled).softmax(dim=1).mean(dim=0).numpy()
    assert np.bincount(actions, minlength=masks.shape[1]) / 8000 == pytest.approx(
        expected, abs=0.02
    )


def test_the_policy_works_in_a_stock_model_and_survives_its_zip(tmp_path):
    env = training.make_vec_env("merchant_prince", 8, opponents="random")
    settings = {"policy_kwargs": {"game": "merchant_prince"}, "n_steps": 8, "n_epochs": 1}
    model = MaskablePPO(training.GamePolicy, env, **settings).learn(64)
    model.save(tmp_path / "model.zip")
    observation, masks = env.reset(), env.action_masks()
    again = training.load(tmp_path / "model.zip", "merchant_prince", allow_pickle=True)
    chosen = [each.predict(observation, None, None, True, masks)[0] for each in (model, again)]
    assert (chosen[0] == chosen[1]).all()
    assert masks[np.arange(8), chosen[0]].all()


def test_a_loaded_model_goes_on_learning_with_any_number_of_envs():
    model = training.load("pretrained", DICE)
    before = model.policy.export()
    model.set_env(training.make_vec_env(DICE, 3, players=4))
    after = model.learn(1).policy.export()
    assert (before["input_gain"] == after["input_gain"]).all()
    assert 0 < np.abs(before["trunk0_weight"] - after["trunk0_weight"]).max() < 0.01


@pytest.mark.parametrize("game", ["galaxy_trucker", "starfarers"])
def test_bfloat16_stays_close_to_float32(game):
    step, policy = midgame(game), training.load("pretrained", game).policy
    chances = []
    for policy.network.precision in (torch.float32, torch.bfloat16):
        logits = logits_of(policy.network, step.observation, step.action_mask)
        chances.append(torch.tensor(np.where(step.action_mask, logits, -np.inf)).softmax(dim=1))
    assert 0 < (chances[0] - chances[1]).abs().sum(dim=1).mean() < 0.05


def test_pointers_are_wired_to_the_actions_of_their_items():
    spec = envs.spec("galaxy_trucker")
    ship = NetworkLayout(training.default_config(spec.name).network, spec).groups[0]
    rows, cell = spec.layout["ship"], 4 * 9 + 4
    assert ship.columns[cell, 0] == rows.slice.start + cell * rows.shape[1]
    names = [spec.action_names[action] for action in ship.actions[cell]]
    assert names[0] == "pick E7"  # the centre
    assert all(name.startswith("place at E7 ") for name in names[1:])

    spec = envs.spec(DICE)
    config = NetworkConfig.parse({"groups": [{"fields": ["seats"], "blocks": ["target"]}]}, "key")
    assert NetworkLayout(config, spec).groups[0].item_of[spec.action_names.index("target +2")] == 2


@pytest.mark.parametrize(
    ("group", "message"),
    [
        ({"fields": ["face"]}, "Did you mean 'faces'"),
        ({"fields": ["seats.loot.x"]}, "view field 'x'"),
        ({"fields": ["faces", "rolls"]}, "differ in their rows"),
        ({"fields": ["rolls"], "blocks": ["KEEP"]}, "do not divide"),
        ({"fields": ["faces"], "blocks": ["KEEP"], "targets": [0, 9]}, "do not divide"),
        ({"fields": ["faces"], "blocks": ["KEEP", "keep"]}, "one block twice"),
        ({"width": 8}, "needs an entity or fields"),
        ({"entity": "die"}, "Did you mean 'dice'"),
        ({"entity": "global"}, "cannot be a group"),
        ({"entity": "dice", "blocks": ["TARGET"]}, "block that picks from dice 'TARGET'"),
        ({"entity": "dice", "targets": [0]}, "leave out targets"),
    ],
)
def test_a_network_that_does_not_fit_is_refused(group, message):
    with pytest.raises(AstrozooError, match=message):
        NetworkLayout(NetworkConfig.parse({"groups": [group]}, "key"), envs.spec(DICE))


@every_published_game
def test_the_recipes_network_takes_in_the_full_observation(game):
    spec = envs.spec(game, observation="full")
    layout = NetworkLayout(training.default_config(game).network, spec)
    read = np.concatenate([layout.flat, *(items.columns.ravel() for items in layout.groups)])
    assert set(read) == set(range(spec.observation_space.shape[0]))


def test_a_table_of_nested_records_can_be_a_group():
    spec = envs.spec("galaxy_trucker", observation="full")
    config = NetworkConfig.parse({"groups": [{"entity": "cells", "pooled": 4}]}, "key")
    assert (NetworkLayout(config, spec).groups[0].columns == spec.entities["cells"].index).all()


def test_a_new_policy_standardises_the_full_observation_and_plays_from_it(tmp_path):
    env = training.make_vec_env(DICE, 8, observation="full")
    own = {"game": DICE, "network": {"width": 8, "groups": [{"entity": "dice"}]}, "temperature": 0}
    model = MaskablePPO(training.GamePolicy, env, policy_kwargs=own, n_steps=8, n_epochs=1, seed=0)
    model.learn(64).save(tmp_path / "model.zip")
    dice = envs.spec(DICE, observation="full").entities["dice"]
    faces, arrays = dice.index[:, dice.columns_of("dice.face")], model.policy.export()
    assert arrays["input_mean"][faces] == pytest.approx(0.55, abs=0.15)
    assert (arrays["input_gain"][faces] > 2).all()
    batch = envs.make_batch(DICE, 200, observation="full")
    step = batch.reset(seed=0)
    wanted = model.predict(step.observation, deterministic=True, action_masks=step.action_mask)[0]
    again = training.load(tmp_path / "model.zip", DICE, allow_pickle=True)
    assert (agents.make(again, DICE).act(batch.decisions()) == wanted).all()


def test_a_run_on_the_full_observation_is_an_agent_in_any_games(run, tiny, tmp_path):
    network = {"width": 8, "groups": [{"entity": "dice", "width": 4}]}
    how = {"config": tiny | {"network": network}, "steps": 256, "progress": False}
    out = training.train(DICE, tmp_path / "full", observation="full", **how)
    assert "dice" in Weights.read(out, DICE).label.network.groups[0].fields
    batch = envs.make_batch(DICE, 200)
    masks, decisions = batch.reset(seed=0).action_mask, batch.decisions()
    model, agent = training.load(out, DICE), agents.make(out, DICE)
    wanted = model.predict(decisions.full_observation, deterministic=True, action_masks=masks)[0]
    for each in (agent, pickle.loads(pickle.dumps(agent))):
        assert (each.act(decisions) == wanted).all()
    with pytest.raises(AstrozooError, match="with observation='full'"):
        training.load(out, DICE, training.make_vec_env(DICE, 2))

    training.train(DICE, tmp_path / "tuned", start=out, observation="full", **how)
    how["config"] = {key: tiny[key] for key in tiny if key != "network"}
    for start, theirs, ours in ((out, "full", "default"), (run, "default", "full")):
        with pytest.raises(AstrozooError, match=f"reads the {theirs} observation"):
            training.train(DICE, tmp_path / "refused", start=start, observation=ours, **how)
    assert not (tmp_path / "refused").exists()


def test_a_run_that_lists_its_fields_goes_on_under_a_config_that_names_the_table(tiny, tmp_path):
    def train(group, steps, **more):
        config = tiny | {"network": {"width": 8, "groups": [group]}}
        return training.train(DICE, tmp_path, steps, config=config, progress=False, **more)

    train({"fields": ["seats"], "blocks": ["TARGET"], "targets": [1, 2, 3, 4, 5]}, 128)
    train({"entity": "seats"}, 256, resume=True)
    with pytest.raises(AstrozooError, match="keeps a run's network"):
        train(
            {"fields": ["seats"], "blocks": ["TARGET"], "targets": [0, 1, 2, 3, 4]},
            512,
            resume=True,
        )
