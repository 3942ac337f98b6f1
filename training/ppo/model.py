"""MaskablePPO as the trainer uses it.

Stable-Baselines3 collects the rollouts, computes the advantages and calls the callbacks. The
rollout buffer and the loss, which adds imitation of a teacher to PPO's terms, are ours.
"""

from collections import defaultdict
from collections.abc import Generator
from functools import partial
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer, MaskableRolloutBufferSamples
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.type_aliases import GymEnv
from stable_baselines3.common.utils import explained_variance, get_device, update_learning_rate
from torch import Tensor

from ...envs.utils.errors import AstrozooError
from ..muon import Muon
from ..policy import NETWORK_ARGUMENTS, GamePolicy, entropy
from ..run.config import Segment
from .config import Config, Rollouts, Stage
from .custom_policy import GIVEN_KWARGS, PolicySpec
from .teacher_env import TeacherVecEnv

Device = str | torch.device
Minibatch = dict[str, Tensor]
_FINE_TUNING_RATE = 1e-4
_PRIOR_STEPS = 4  # of the whole rollout's spread, for a phase that has few steps of its own
_STATS_WINDOW = 1000  # games
_DEFAULT_POLICY = PolicySpec()


def find_device(device: Device) -> torch.device:
    """The device that a name such as "auto", "cpu" or "cuda:1" gives.

    "auto" is a GPU only if torch can compute on it. Any other device that cannot be used is
    refused, where Stable-Baselines3 would fall back to the CPU.
    """
    try:
        found = get_device(device) if device == "auto" else torch.device(device)
        torch.ones(1, device=found).exp().cpu()
    except Exception as error:
        if device == "auto":
            return torch.device("cpu")
        reason = str(error).partition("\n")[0].partition(". ")[0].rstrip(".")
        raise AstrozooError(f"Cannot use the device {device!r}: {reason}.") from None
    return found


class CompactRolloutBuffer(MaskableRolloutBuffer):
    """A buffer that reuses its memory, with masks as booleans and observations in `dtype`."""

    def __init__(self, *arguments: Any, dtype: torch.dtype, **settings: Any) -> None:
        self._dtype = dtype
        self._observations = torch.empty(0)
        super().__init__(*arguments, **settings)

    def __getattr__(self, name: str) -> Any:
        # Callbacks may read the observations as they do from any buffer.
        if name == "observations":
            return self._observations.float().numpy()
        raise AttributeError(name)

    def reset(self) -> None:
        if not self._observations.numel():
            super().reset()
            self._observations = torch.empty(self.observations.shape, dtype=self._dtype)
            self.action_masks = np.empty(self.action_masks.shape, np.bool_)
            del self.observations
        self.pos, self.full = 0, False

    def add(self, *step: Any, action_masks: Any = None, **_: Any) -> None:
        observations, actions, rewards, starts, values, log_probs = step
        self._observations[self.pos] = torch.from_numpy(observations)
        self.action_masks[self.pos] = action_masks.view(np.bool_)
        self.actions[self.pos], self.rewards[self.pos] = actions, rewards
        self.episode_starts[self.pos] = starts
        self.values[self.pos] = values.cpu().numpy().reshape(-1)
        self.log_probs[self.pos] = log_probs.cpu().numpy()
        self.pos += 1
        self.full = self.pos == self.buffer_size

    def tensors(self) -> Minibatch:
        """The whole rollout on the model's device, with a row for each step of each env."""
        names = "actions", "values", "log_probs", "advantages", "returns", "action_masks"
        found = {"observations": self._observations}
        found |= {name: torch.from_numpy(getattr(self, name)) for name in names}
        size = self.buffer_size * self.n_envs
        return {name: each.reshape(size, -1).to(self.device) for name, each in found.items()}

    def get(  # type: ignore[override]
        self, batch_size: int | None = None
    ) -> Generator[MaskableRolloutBufferSamples, None, None]:
        observations, actions, *scalars, masks = self.tensors().values()
        for rows in torch.split(torch.randperm(len(actions)), batch_size or len(actions)):
            flat = [each[rows, 0] for each in scalars]
            sample = [observations[rows].float(), actions[rows], *flat, masks[rows]]
            yield MaskableRolloutBufferSamples(*sample)


class GamePPO(MaskablePPO):
    """MaskablePPO whose `set_env` takes an env with any `num_envs`."""

    @classmethod
    def of(
        cls,
        game: str,
        config: Config,
        env: GymEnv,
        policy: PolicySpec = _DEFAULT_POLICY,
        device: Device = "cpu",
    ) -> Any:
        """Make an untrained model, whose settings suit carrying on from the config's last stage."""
        stage = config.stages[-1]
        kwargs: dict[str, Any] = {"optimizer_class": Muon} if config.optimizer == "muon" else {}
        if is_ours := issubclass(policy.policy_class, GamePolicy):
            network = config.network.model_dump()
            kwargs |= {"game": game, "network": network, "temperature": config.temperature}
        model = cls(
            policy.policy_class,
            env,
            learning_rate=_FINE_TUNING_RATE,
            n_steps=stage.rollout,
            batch_size=max(np.gcd(stage.minibatch, stage.rollout * _num_envs(env)).item(), 2),
            n_epochs=stage.epochs,
            gamma=config.gamma,
            gae_lambda=stage.gae_lambda,
            ent_coef=stage.entropy[-1],
            vf_coef=stage.value_weight,
            policy_kwargs=kwargs | dict(policy.kwargs),
            stats_window_size=_STATS_WINDOW,
            device=find_device(device),
        )
        # A model's attributes are saved in its zip.
        if policy.name:
            vars(model)[GIVEN_KWARGS] = dict(policy.kwargs)
        if not is_ours:
            vars(model)["temperature"] = config.temperature
        return model

    def _setup_model(self) -> None:
        # A zip loads with no env. One of release 0.1.0 may hold arguments that were ignored then.
        if self.env is None and self.policy_class is GamePolicy:
            for name in NETWORK_ARGUMENTS:
                self.policy_kwargs.pop(name, None)
        super()._setup_model()

    def set_env(self, env: GymEnv, force_reset: bool = True) -> None:
        self.n_envs = _num_envs(env)
        super().set_env(env, force_reset)
        self.rollout_buffer = self._new_buffer(
            type(self.rollout_buffer), **self.rollout_buffer_kwargs
        )

    def _new_buffer(self, buffer_class: Any, **settings: Any) -> Any:
        return buffer_class(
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
    """The model of a run. It follows a stage's schedules, and learns from a teacher too."""

    rollout_buffer: CompactRolloutBuffer

    def learn_segment(
        self,
        segment: Segment[Stage],
        rollouts: Rollouts,
        env: TeacherVecEnv,
        callback: BaseCallback,
    ) -> None:
        """Train for one segment, in the games that `env` has started."""
        self._segment, self._teacher_env, stage = segment, env, segment.stage
        self.n_steps, self.gae_lambda = rollouts.length, stage.gae_lambda
        self.num_timesteps = segment.steps.start
        self.set_random_seed(rollouts.seed % 2**32)
        self.set_env(env)
        self._follow_schedules()
        steps = rollouts.length * rollouts.count * env.num_envs
        self.learn(steps, callback, reset_num_timesteps=False)

    def _new_buffer(self, buffer_class: Any, **settings: Any) -> Any:
        policy = self.policy
        dtype = policy.network.precision if isinstance(policy, GamePolicy) else torch.float32
        return super()._new_buffer(CompactRolloutBuffer, dtype=dtype)

    def _update_info_buffer(self, infos: list[dict[str, Any]], dones: Any = None) -> None:
        over = np.flatnonzero(dones)
        super()._update_info_buffer([infos[index] for index in over], dones[over])

    def _update_current_progress_remaining(self, num_timesteps: int, total_timesteps: int) -> None:
        # Callbacks see the progress of the run, which `RunCallback` puts in `_total_timesteps`.
        super()._update_current_progress_remaining(num_timesteps, self._total_timesteps)

    def _excluded_save_params(self) -> list[str]:
        own = "_segment", "_teacher_env", "_stats", "_last_obs"
        return [*super()._excluded_save_params(), *own]

    def _follow_schedules(self) -> None:
        stage, env = self._segment.stage, self._teacher_env
        now = partial(self._segment.value, done=self.num_timesteps)
        update_learning_rate(self.policy.optimizer, now(stage.learning_rate))
        self.ent_coef, self._barrier = now(stage.entropy), now(stage.barrier)
        self._bc_coef = now(stage.imitation) if stage.kind == "ppo" else 1.0
        self._smoothing = now(stage.smoothing)
        env.set_assist(now(stage.assist))
        env.taught = stage.needs_teacher
        env.lead_reward = now(stage.shaping)
        env.teacher_plays = now(stage.teacher_plays)

    def train(self) -> None:
        """Take the gradient steps of one rollout."""
        stage, buffer, optimizer = self._segment.stage, self.rollout_buffer, self.policy.optimizer
        rollout, size = self._rollout(), buffer.buffer_size * buffer.n_envs
        self._stats: defaultdict[str, list[Tensor]] = defaultdict(list)
        self.policy.set_training_mode(True)
        for _ in range(stage.epochs):
            order = torch.randperm(size).to(self.device)
            for rows in order.tensor_split(max(round(size / stage.minibatch), 1)):
                batch = {name: each.index_select(0, rows) for name, each in rollout.items()}
                optimizer.zero_grad()
                self._loss(batch).backward()  # type: ignore[no-untyped-call]
                torch.nn.utils.clip_grad_norm_(self.policy.parameters(), self.max_grad_norm)
                optimizer.step()
            self._n_updates += 1
        for name, means in self._stats.items():
            self.logger.record(f"train/{name}", torch.stack(means).mean().item())
        explained = explained_variance(buffer.values.reshape(-1), buffer.returns.reshape(-1))
        self.logger.record("train/explained_variance", explained)
        self.logger.record("train/learning_rate", optimizer.param_groups[0]["lr"])
        self._follow_schedules()

    def _rollout(self) -> Minibatch:
        """The buffer's tensors, the teacher's labels, and the weight of each copied phase."""
        stage, env = self._segment.stage, self._teacher_env
        rollout, league = self.rollout_buffer.tensors(), env.league
        if stage.needs_teacher:
            labels = env.take_labels()
            rollout["labels"] = torch.as_tensor(labels.actions, device=self.device)[:, None]
            if labels.log_weights.size:
                rollout["log_weights"] = torch.as_tensor(labels.log_weights, device=self.device)
        phases = rollout["observations"][:, league.phase_columns].float()
        rollout["copied"] = phases @ phases.new_tensor(league.by_phase(stage.copied))[:, None]
        if env.config.advantages_by_phase:
            rollout["advantages"] = _standardised_by(phases, rollout["advantages"])
        return rollout

    def _loss(self, batch: Minibatch) -> Tensor:
        stage = self._segment.stage
        values, log_prob, entropies, all_log_probs = self._evaluate(batch)
        loss = stage.value_weight * self._logged("value_loss", (values - batch["returns"]).square())
        if all_log_probs is not None and stage.needs_teacher:
            loss = loss + self._imitation_loss(batch, all_log_probs)
        if stage.kind == "ppo":
            bonus = self.ent_coef * self._logged("entropy", entropies)
            if all_log_probs is not None and self._barrier:
                bonus = bonus - self._barrier * _to_uniform(all_log_probs, batch["action_masks"])
            loss = loss - (self._surrogate(batch, log_prob) + bonus) * (batch["copied"] == 0)
        return loss.mean()

    def _evaluate(self, batch: Minibatch) -> tuple[Tensor, Tensor, Tensor, Tensor | None]:
        """The values, the taken actions' log probabilities and the entropies, each [N, 1].

        Last come the log probabilities of all actions, [N, A], at least if the loss needs them.
        """
        policy, actions = self.policy, batch["actions"].long()
        observations, masks = batch["observations"], batch["action_masks"]
        if isinstance(policy, GamePolicy) and type(policy) is GamePolicy:
            log_probs, values = policy.assess(observations, masks)
            return values, log_probs.gather(1, actions), entropy(log_probs)[:, None], log_probs
        values, log_prob, entropies = policy.evaluate_actions(observations, actions[:, 0], masks)
        entropies = -log_prob if entropies is None else entropies
        all_log_probs = None
        if self._segment.stage.needs_teacher or self._barrier:
            distribution: Any = policy.get_distribution(observations, masks)  # type: ignore[arg-type]
            all_log_probs = distribution.distribution.logits.log_softmax(dim=1)
        return values.reshape(-1, 1), log_prob[:, None], entropies[:, None], all_log_probs

    def _imitation_loss(self, batch: Minibatch, log_probs: Tensor) -> Tensor:
        labels, legal, copied = batch["labels"], batch["action_masks"], batch["copied"]
        if "log_weights" in batch:
            # The target is the policy's own, reweighted by the teacher's values, as in MPO.
            exponent = self._teacher_env.config.policy_exponent
            logits = batch["log_weights"].add(log_probs.detach(), alpha=exponent)
            target = logits.softmax(dim=1)
            cross_entropy = -(target * log_probs).sum(dim=1, keepdim=True)
        else:
            cross_entropy = -log_probs.gather(1, labels)
        self._logged("imitation_loss", cross_entropy)
        self._logged("agreement", (log_probs.argmax(dim=1, keepdim=True) == labels).float())
        smoothed = cross_entropy
        if self._smoothing:
            smoothed = cross_entropy.lerp(_to_uniform(log_probs, legal), self._smoothing)
        return torch.where(copied > 0, copied * cross_entropy, self._bc_coef * smoothed)

    def _surrogate(self, batch: Minibatch, log_prob: Tensor) -> Tensor:
        """PPO's clipped objective for each step."""
        advantage, clip_range = batch["advantages"], self._segment.stage.clip_range
        advantage = (advantage - advantage.mean()) / (advantage.std(correction=0) + 1e-8)
        log_ratio = log_prob - batch["log_probs"]
        ratio = log_ratio.exp()
        self._logged("approx_kl", ratio.detach() - 1 - log_ratio.detach())
        clipped = ratio.clamp(1 - clip_range, 1 + clip_range)
        return self._logged("policy_gain", torch.minimum(advantage * ratio, advantage * clipped))

    def _logged(self, name: str, values: Tensor) -> Tensor:
        self._stats[name].append(values.detach().mean())
        return values


def _to_uniform(log_probs: Tensor, legal: Tensor) -> Tensor:
    """[N, 1]: the cross-entropy from a uniform choice among the legal moves."""
    return -(log_probs * legal).sum(dim=1, keepdim=True) / legal.sum(dim=1, keepdim=True)


def _standardised_by(groups: Tensor, values: Tensor) -> Tensor:
    """Standardise [N, 1] values within each of some one-hot groups, [N, G]."""
    counts = groups.sum(dim=0)[:, None] + _PRIOR_STEPS
    values = values - groups @ (groups.T @ values / counts)
    squares = values.square()
    variances = (groups.T @ squares + _PRIOR_STEPS * squares.mean()) / counts
    return values / (groups @ variances + 1e-12).sqrt()


def _num_envs(env: GymEnv) -> int:
    return int(getattr(env, "num_envs", 1))
