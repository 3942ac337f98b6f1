"""A rollout buffer that copies as little as it can."""

from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.type_aliases import GymEnv
from stable_baselines3.common.utils import explained_variance, update_learning_rate
from torch import Tensor

from .config import Config, Segment, schedule_value
from .muon import Muon
from .policy import GamePolicy, entropy
from .teacher_env import TeacherVecEnv


class CompactRolloutBuffer(MaskableRolloutBuffer):
    """Reuses its memory, and keeps observations in the network's precision and masks as flags."""

    def __init__(self, *arguments: Any, precision: torch.dtype, **settings: Any) -> None:
        self._precision = precision
        self._seen = self._legal = torch.empty(0)
        super().__init__(*arguments, **settings)

    def reset(self) -> None:
        if not self._seen.numel():
            super().reset()
            self._seen = torch.empty(self.observations.shape, dtype=self._precision)
            self._legal = torch.empty(self.action_masks.shape, dtype=torch.bool)
            del self.observations, self.action_masks
        self.pos, self.full = 0, False

    def add(self, *step: Any, action_masks: Any = None, **_: Any) -> None:
        observations, actions, rewards, starts, values, log_probs = step
        self._seen[self.pos] = torch.from_numpy(observations)
        self._legal[self.pos] = torch.from_numpy(action_masks.view(np.bool_))
        self.actions[self.pos], self.rewards[self.pos] = actions, rewards
        self.episode_starts[self.pos] = starts
        self.values[self.pos], self.log_probs[self.pos] = values.numpy()[:, 0], log_probs.numpy()
        self.pos += 1
        self.full = self.pos == self.buffer_size

    def steps(self) -> dict[str, torch.Tensor]:
        """A row for each step. Their order does not matter, so they are left as they lie."""
        names = "actions", "log_probs", "advantages", "returns"
        arrays = {name: torch.from_numpy(getattr(self, name)) for name in names}
        arrays |= {"observations": self._seen, "action_masks": self._legal}
        return {
            name: each.reshape(self.buffer_size * self.n_envs, -1) for name, each in arrays.items()
        }


_TUNING_RATE = 1e-4
_RECENT_GAMES = 1000


class GamePPO(MaskablePPO):
    """MaskablePPO whose `set_env` takes any number of columns."""

    policy: GamePolicy

    @classmethod
    def of(cls, game: str, config: Config, env: GymEnv) -> Any:
        """An untrained model, whose settings suit carrying on from the config's last stage."""
        stage = config.stages[-1]
        return cls(
            GamePolicy,
            env,
            learning_rate=_TUNING_RATE,
            n_steps=stage.rollout,
            batch_size=max(np.gcd(stage.minibatch, stage.rollout * _num_envs(env)).item(), 2),
            n_epochs=stage.epochs,
            gamma=config.gamma,
            gae_lambda=stage.gae_lambda,
            ent_coef=stage.entropy[-1],
            vf_coef=stage.value_weight,
            policy_kwargs={
                "game": game,
                "network": config.network.model_dump(),
                "temperature": config.temperature,
                **({"optimizer_class": Muon} if config.optimizer == "muon" else {}),
            },
            stats_window_size=_RECENT_GAMES,
            device="cpu",
        )

    def set_env(self, env: GymEnv, force_reset: bool = True) -> None:
        self.n_envs = _num_envs(env)
        super().set_env(env, force_reset)
        self.rollout_buffer = self._new_buffer(type(self.rollout_buffer))

    def _new_buffer(self, kind: Any, **settings: Any) -> Any:
        return kind(
            self.n_steps,
            self.observation_space,
            self.action_space,
            self.device,
            gae_lambda=self.gae_lambda,
            gamma=self.gamma,
            n_envs=self.n_envs,
            **settings,
        )


class Learner(GamePPO):
    """Collects rollouts as MaskablePPO does, and adds the teacher's moves to its loss."""

    rollout_buffer: CompactRolloutBuffer

    def learn_segment(
        self, segment: Segment, env: TeacherVecEnv, logger: Logger, callback: Any
    ) -> None:
        """Train for one leg, in games that `env` has started."""
        self._segment, self._teacher_env = segment, env
        self.n_steps, self.gae_lambda = segment.rollout, segment.stage.gae_lambda
        self.set_logger(logger)
        self.set_random_seed(segment.seed % 2**32)
        self.set_env(env)
        self._follow_schedules()
        self.learn(
            segment.rollout * segment.rollouts * env.num_envs, callback, reset_num_timesteps=False
        )

    def _new_buffer(self, kind: Any, **settings: Any) -> Any:
        return super()._new_buffer(CompactRolloutBuffer, precision=self.policy.network.precision)

    def _update_info_buffer(self, infos: list[dict[str, Any]], dones: Any = None) -> None:
        over = np.flatnonzero(dones)
        super()._update_info_buffer([infos[index] for index in over], dones[over])

    def _excluded_save_params(self) -> list[str]:
        return [*super()._excluded_save_params(), "_segment", "_teacher_env", "_last_obs"]

    def _follow_schedules(self) -> None:
        stage, env = self._segment.stage, self._teacher_env
        progress = self._segment.progress(self.num_timesteps)
        update_learning_rate(self.policy.optimizer, schedule_value(stage.learning_rate, progress))
        self.ent_coef, self._bc_coef = (
            schedule_value(stage.entropy, progress),
            schedule_value(stage.imitation, progress),
        )
        self._smoothing = schedule_value(stage.smoothing, progress)
        env.taught, env.labels = stage.needs_teacher, []
        env.shaping = schedule_value(stage.shaping, progress)
        env.teacher_plays = schedule_value(stage.teacher_plays, progress)

    def train(self) -> None:
        stage, buffer = self._segment.stage, self.rollout_buffer
        steps, size = buffer.steps(), buffer.buffer_size * buffer.n_envs
        if stage.needs_teacher:
            steps["labels"] = torch.from_numpy(np.concatenate(self._teacher_env.labels))[:, None]
        phases = steps["observations"][:, self._teacher_env.league.phase_columns].float()
        steps["copied"] = (
            phases @ torch.tensor(self._teacher_env.league.by_phase(stage.copied))[:, None]
        )
        for _ in range(stage.epochs):
            for rows in torch.randperm(size).tensor_split(max(round(size / stage.minibatch), 1)):
                loss = self._loss(
                    {name: each.index_select(0, rows) for name, each in steps.items()}
                )
                self.policy.optimizer.zero_grad()
                loss.backward()  # type: ignore[no-untyped-call]
                torch.nn.utils.clip_grad_norm_(self.policy.parameters(), self.max_grad_norm)
                self.policy.optimizer.step()
        explained = explained_variance(buffer.values.reshape(-1), buffer.returns.reshape(-1))
        self.logger.record("train/explained_variance", explained)
        self.logger.record("train/learning_rate", self.policy.optimizer.param_groups[0]["lr"])
        self._follow_schedules()

    def _loss(self, batch: dict[str, Tensor]) -> Tensor:
        stage = self._segment.stage
        log_probs, values = self.policy.assess(batch["observations"], batch["action_masks"])
        loss = self._imitation_loss(batch, log_probs) if stage.needs_teacher else 0.0
        if stage.kind == "ppo":
            loss = loss + self._ppo_loss(batch, log_probs) * (batch["copied"] == 0)
        errors = self._logged("value_loss", (values - batch["returns"]).square())
        return (loss + stage.value_weight * errors).mean()

    def _imitation_loss(self, batch: dict[str, Tensor], log_probs: Tensor) -> Tensor:
        labels, legal, copied = batch["labels"], batch["action_masks"], batch["copied"]
        cross_entropy = self._logged("imitation_loss", -log_probs.gather(1, labels))
        self._logged("agreement", (log_probs.argmax(dim=1, keepdim=True) == labels).float())
        smoothed = cross_entropy
        if self._smoothing:
            evenly = -(log_probs * legal).sum(dim=1) / legal.sum(dim=1)
            smoothed = cross_entropy.lerp(evenly[:, None], self._smoothing)
        bc_coef = 1.0 if self._segment.stage.kind == "imitation" else self._bc_coef
        return torch.where(copied > 0, copied * cross_entropy, bc_coef * smoothed)

    def _ppo_loss(self, batch: dict[str, Tensor], log_probs: Tensor) -> Tensor:
        advantage, clip_range = batch["advantages"], self._segment.stage.clip_range
        advantage = (advantage - advantage.mean()) / (advantage.std(correction=0) + 1e-8)
        log_ratio = log_probs.gather(1, batch["actions"].long()) - batch["log_probs"]
        ratio = log_ratio.exp()
        self._logged("approx_kl", ratio.detach() - 1 - log_ratio.detach())
        advantage = torch.minimum(
            advantage * ratio, advantage * ratio.clamp(1 - clip_range, 1 + clip_range)
        )
        bonus = self.ent_coef * self._logged("entropy", entropy(log_probs)[:, None])
        return -self._logged("policy_gain", advantage) - bonus

    def _logged(self, name: str, values: Tensor) -> Tensor:
        self.logger.record_mean(f"train/{name}", values.mean().item())
        return values


def _num_envs(env: GymEnv) -> int:
    return int(getattr(env, "num_envs", 1))
