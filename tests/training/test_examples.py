"""The entity transformer and the GRU of docs/examples work as they say, and learn."""

import collections
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch

from astrozoo import arena, envs, training
from support import DICE, decisions_at, every_game, samples

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
transformer, gru = (
    SimpleNamespace(**runpy.run_path(str(EXAMPLES / name)))
    for name in ("entity_transformer.py", "recurrent_ppo.py")
)


@every_game
@pytest.mark.parametrize("kind", ["default", "full"])
def test_the_transformer_reads_any_game_however_it_is_batched(game, kind):
    torch.manual_seed(0)
    decisions = decisions_at(game, samples(game)[::16])
    observations = torch.tensor(getattr(decisions, f"{kind}_observation"))
    network = transformer.EntityTransformer(envs.spec(game, observation=kind))
    logits, legal = network(observations)[0], torch.tensor(decisions.action_mask) > 0
    assert logits.shape == legal.shape
    alone = torch.cat([network.forward_actor(row[None]) for row in observations])
    assert torch.allclose(logits[legal], alone[legal], atol=1e-5)


def test_the_actions_of_a_block_share_their_heads_across_rows():
    spec = envs.spec("galaxy_trucker")
    tokens, heads = transformer.pointers(spec)
    placing = list(spec.action_blocks["PLACE"])
    assert (heads[placing].reshape(-1, 4) == heads[placing[:4]]).all()
    assert tokens[spec.action_names.index("pick E7")] == 1 + 40  # the global token, then the ship
    assert len(set(zip(tokens.tolist(), heads.tolist(), strict=True))) == len(tokens)


@pytest.mark.long
def test_the_transformer_trains_in_a_run_and_is_loaded_from_it(tiny, tmp_path):
    own = {"policy": transformer.EntityPolicy, "policy_kwargs": {"game": DICE}}
    run = training.train(DICE, tmp_path, 128, config=tiny, progress=False, **own)
    model = training.load(run, DICE, allow_pickle=True)
    assert arena.match(DICE, [model, "random"], 2)[0].illegal == 0


@pytest.mark.long
def test_the_transformer_learns():
    game, task = transformer.GAME, transformer.TASK
    model = transformer.train(game, task, transformer.STEPS)
    assert arena.benchmark(game, model, task=task, workers=1).normalized > 0.5


def test_the_gru_is_trained_on_the_states_that_it_played_with():
    torch.manual_seed(0)
    network = gru.Network(envs.spec(gru.GAME))
    played = gru.rollouts(training.make_vec_env(gru.GAME, gru.ENVS, task=gru.TASK), network)
    moves = [next(played), next(played)][-1]
    choices, values = gru.replay(network, moves)
    assert torch.allclose(choices.log_prob(moves["action"]), moves["log_prob"], atol=1e-5)
    assert torch.allclose(values, moves["value"], atol=1e-5)
    is_blank = ~moves["state"][1:].any(dim=2)
    assert is_blank.any()
    assert (is_blank == ~moves["goes_on"][:-1]).all()


def test_the_gru_remembers_each_seat_of_each_game_apart_until_it_ends():
    seen, last = collections.defaultdict(list), {}

    class Watched(gru.RecurrentAgent):
        def act(self, decisions):
            for row, key in enumerate(zip(decisions.game_id, decisions.seat, strict=True)):
                seen[key].append((decisions.observation[[row]], decisions.action_mask[[row]]))
            return super().act(decisions)

        def end(self, game_id, seat, reward):
            last[game_id, seat] = self.states[game_id, seat]
            super().end(game_id, seat, reward)

    torch.manual_seed(0)
    agent = Watched(gru.Network(envs.spec(gru.GAME)))
    arena.match(gru.GAME, [agent, agent, "random"], games=6, players=3, max_turns=6)
    assert (len(seen), agent.states) == (12, {})
    for key, decisions in seen.items():
        state = torch.zeros(1, gru.WIDTH)
        for shown in decisions:
            state = agent.network(*map(torch.tensor, shown), state)[2]
        assert torch.allclose(state[0], last[key], atol=1e-5)


@pytest.mark.long
def test_the_gru_learns():
    agent = gru.RecurrentAgent(gru.train(gru.STEPS))
    assert arena.benchmark(gru.GAME, agent, task=gru.TASK, workers=1).normalized > 0.5
    assert not agent.states
