"""An entity transformer with pointer logits, as a MaskablePPO policy for any game.

Each row of each table in `spec.entities` is a token. An action that picks a row gets its logit from
that row's token, through weights that the whole table shares. The other actions, and the value,
come from the global token.
"""

from collections import Counter
from typing import Any

import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from torch import Tensor, nn

from astrozoo import arena, envs, training

GAME, TASK = "merchant_prince", "discard"
STEPS = 50_000
WIDTH, HEADS, LAYERS = 32, 2, 1


def pointers(spec: envs.GameSpec) -> tuple[Tensor, Tensor]:
    """For each action, the token that it reads and the head that scores it."""
    tokens = [(name, row) for name, table in spec.entities.items() for row in range(table.rows)]
    heads: dict[tuple[str, int], int] = {}
    token_of, head_of, seen = [], [], Counter[Any]()
    for block, actions in spec.action_blocks.items():
        for action in actions:
            token = tokens.index(spec.action_targets[action] or ("global", 0))
            seen[block, token] += 1  # a row may have several actions, such as a tile's rotations
            token_of.append(token)
            head_of.append(heads.setdefault((block, seen[block, token]), len(heads)))
    return torch.tensor(token_of), torch.tensor(head_of)


class EntityTransformer(nn.Module):
    def __init__(self, spec: envs.GameSpec) -> None:
        super().__init__()
        self.spec, (self.token_of, self.head_of) = spec, pointers(spec)
        tables = spec.entities.values()
        self.embed = nn.ModuleList(nn.Linear(len(table.columns), WIDTH) for table in tables)
        self.place = nn.Parameter(0.3 * torch.randn(sum(table.rows for table in tables), WIDTH))
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(
                WIDTH, HEADS, 2 * WIDTH, 0, batch_first=True, norm_first=True
            )
            for _ in range(LAYERS)
        )
        self.heads = nn.Linear(WIDTH, int(self.head_of.max()) + 1)
        nn.init.normal_(self.heads.weight, std=0.01)

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        """The logits, [N, A], and the global token, [N, WIDTH]."""
        tables = self.spec.split(observations)
        present = torch.cat(list(self.spec.present(tables).values()), dim=1)
        # asinh leaves flags near 1, and tames large counts.
        rows = [
            embed(each.asinh()) for embed, each in zip(self.embed, tables.values(), strict=True)
        ]
        tokens = torch.cat(rows, dim=1) + self.place
        # Most rows are often absent, so put the others first and attend over those alone.
        games = torch.arange(len(tokens))[:, None]
        kept = (~present).argsort(dim=1, stable=True)[:, : int(present.sum(dim=1).max())]
        hidden = tokens[games, kept]
        for layer in self.layers:
            hidden = layer(hidden, src_key_padding_mask=~present[games, kept])
        tokens = tokens.index_put((games, kept), nn.functional.layer_norm(hidden, [WIDTH]))
        return self.heads(tokens)[:, self.token_of, self.head_of], tokens[:, 0]

    def forward_actor(self, observations: Tensor) -> Tensor:
        return self.forward(observations)[0]

    def forward_critic(self, observations: Tensor) -> Tensor:
        return self.forward(observations)[1]


class EntityPolicy(MaskableActorCriticPolicy):
    def __init__(self, *arguments: Any, game: str, observation: str = "default", **more: Any):
        self.game, self.observation = game, observation
        super().__init__(*arguments, **more)

    def _build(self, lr_schedule: Any) -> None:
        spec = envs.spec(self.game, observation=self.observation)
        self.mlp_extractor = EntityTransformer(spec)  # type: ignore[assignment]
        self.action_net, self.value_net = nn.Identity(), nn.Linear(WIDTH, 1)
        settings = {"lr": lr_schedule(1), **self.optimizer_kwargs}
        self.optimizer = self.optimizer_class(self.parameters(), **settings)


def train(
    game: str, task: str, steps: int, observation: str = "default", seed: int = 0
) -> MaskablePPO:
    env = training.make_vec_env(game, 128, task=task, observation=observation, skip_forced=True)
    model = MaskablePPO(
        EntityPolicy,
        env,
        policy_kwargs={"game": game, "observation": observation},
        learning_rate=3e-3,
        n_steps=16,
        batch_size=256,
        n_epochs=2,
        gae_lambda=0.9,
        seed=seed,
    )
    return model.learn(steps)


if __name__ == "__main__":
    print(arena.benchmark(GAME, train(GAME, TASK, STEPS), task=TASK))
