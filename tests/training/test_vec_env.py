import gymnasium
import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from sb3_contrib.common.maskable.utils import get_action_masks

from astrozoo import agents, arena, envs, training
from astrozoo.envs import AstrozooError, IllegalActionError
from astrozoo.envs.core.rng import derive_seed
from support import DICE, env_id, every_game, quick


def random_steps(env, count):
    rng = np.random.default_rng(0)
    return [env.step(envs.sample_actions(get_action_masks(env), rng)) for _ in range(count)]


class Watcher:
    """Plays the first legal action, and notes the phases that it was asked in."""

    def __init__(self):
        self.phases = set()

    def act(self, decisions):
        self.phases |= set(decisions.view["phase"].argmax(axis=1).tolist())
        return decisions.action_mask.argmax(axis=1)


@every_game
def test_a_stock_model_learns_and_then_plays_as_an_agent(game):
    env = training.make_vec_env(game, 8, opponents="random", seed=0, **quick(game))
    model = MaskablePPO("MlpPolicy", env, n_steps=8, n_epochs=1, seed=0).learn(128)
    batch = envs.make_batch(game, 16, **quick(game))
    step = batch.reset(seed=0)
    actions = agents.make(model, game).act(batch.decisions())
    assert step.action_mask[np.arange(16), actions].all()


def test_it_agrees_with_the_gymnasium_vector_env_step_for_step():
    settings = {"players": 3, "target_wins": 1, "max_steps": 20}
    ours = training.make_vec_env(DICE, 16, seed=5, **settings)
    theirs = gymnasium.make_vec(env_id(DICE), 16, autoreset_mode="same_step", **settings)
    assert (ours.reset() == theirs.reset(seed=derive_seed(5, "training deals"))[0]).all()
    rng, totals, lengths, endings = np.random.default_rng(0), np.zeros(16), np.zeros(16), set()
    for _ in range(40):
        actions = envs.sample_actions(ours.action_masks(), rng)
        observation, rewards, dones, infos = ours.step(actions)
        expected, paid, terminated, truncated, info = theirs.step(actions)
        assert (observation == expected).all()
        assert (rewards == paid).all()
        assert (dones == terminated | truncated).all()
        totals, lengths = totals + rewards, lengths + 1
        for index in np.flatnonzero(dones):
            assert (infos[index]["terminal_observation"] == info["final_obs"][index]).all()
            assert infos[index]["TimeLimit.truncated"] == truncated[index]
            assert infos[index]["episode"] == {"r": totals[index], "l": lengths[index]}
            endings.add(bool(truncated[index]))
        totals[dones] = lengths[dones] = 0
    assert endings == {True, False}


def test_no_array_is_reused():
    env = training.make_vec_env(DICE, 4)
    env.reset()
    first, second = random_steps(env, 2)
    assert not any(np.shares_memory(a, b) for a, b in zip(first[:3], second[:3], strict=True))


def test_a_seed_repeats_and_nearby_seeds_share_no_deals():
    def deals(seed):
        env = training.make_vec_env(DICE, 64, seed=seed)
        env.reset()
        return set(env.tables[0][0].pool.infos["deal"].tolist())

    assert deals(0) == deals(0)
    assert not deals(0) & deals(1)


def test_the_stock_evaluation_finds_the_episodes():
    env = training.make_vec_env(DICE, 8, players=1)
    scores, _ = evaluate_policy(MaskablePPO("MlpPolicy", env), env, 32, return_episode_rewards=True)
    assert len(scores) == 32
    assert max(scores) > 0


def test_opponents_can_be_changed_and_drawn_from_a_league():
    env = training.make_vec_env(DICE, 64)
    env.reset()
    drawn, also_drawn, never = Watcher(), Watcher(), Watcher()
    env.env_method("set_opponents", [drawn, never, also_drawn], [1, 0, 1])
    random_steps(env, 10)
    assert drawn.phases
    assert also_drawn.phases
    assert not never.phases


@every_game
def test_the_learner_gets_its_phases_and_the_autopilot_the_rest(game):
    spec, pilot = envs.spec(game), Watcher()
    options = quick(game, players=spec.player_counts[-1])
    plain = training.make_vec_env(game, 32, **options)
    where = spec.layout["phase"].slice
    own = spec.Phase(int(plain.reset()[0, where].argmax()))
    env = training.make_vec_env(game, 32, phases=[own.name.lower()], autopilot=pilot, **options)
    seen = [env.reset(), *(step[0] for step in random_steps(env, 60))]
    assert (np.concatenate(seen)[:, where].argmax(axis=1) == own).all()
    assert pilot.phases
    assert own not in pilot.phases


def test_the_gymnasium_env_takes_phases_too():
    env = gymnasium.make(env_id("galaxy_trucker"), phases=["weld"], autopilot="scripted", rounds=1)
    spec, over = envs.spec("galaxy_trucker"), False
    observation, info = env.reset(seed=0)
    while not over:
        assert observation[spec.layout["phase"].slice].argmax() == spec.Phase.WELD
        observation, _, over, _, info = env.step(np.flatnonzero(info["action_mask"])[-1])


def test_forced_moves_can_be_skipped():
    def fewest_choices(**settings):
        env = training.make_vec_env("starfarers", 16, **quick("starfarers"), **settings)
        env.reset()
        counts = []
        for _ in range(60):
            random_steps(env, 1)
            counts.append(env.action_masks().sum(axis=1).min())
        return min(counts)

    assert fewest_choices() == 1
    assert fewest_choices(skip_forced=True) > 1


@pytest.mark.parametrize("game", [DICE, "starfarers"])
@pytest.mark.parametrize("skip_forced", [False, True])
def test_one_bot_in_all_seats_plays_as_it_does_when_named_for_each(game, skip_forced):
    def play(opponents):
        settings = quick(game, players=3) | {"skip_forced": skip_forced}
        env = training.make_vec_env(game, 16, opponents=opponents, **settings)
        env.reset()
        return [np.column_stack(step[:3]) for step in random_steps(env, 100)]

    bot = agents.make("scripted", game)
    assert np.array_equal(play(bot), play([bot, bot]))


def test_bad_input_names_its_cause():
    env = training.make_vec_env(DICE, 2, on_illegal="raise")
    with pytest.raises(AstrozooError, match="reset"):
        env.step([0, 0])
    env.reset()
    with pytest.raises(IllegalActionError, match="Expected 2 actions"):
        env.step([0])
    with pytest.raises(IllegalActionError, match="not legal"):
        env.step(env.action_masks().argmin(axis=1))
    with pytest.raises(AstrozooError, match="Unknown phase 'warp'"):
        training.make_vec_env(DICE, 2, phases=["warp"])
    with pytest.raises(AstrozooError, match="not made for merchant_prince"):
        arena.match("merchant_prince", [MaskablePPO("MlpPolicy", env), "random"], 2)
