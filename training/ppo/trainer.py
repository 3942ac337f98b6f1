"""Trains a policy: its segments, its opponents, and the files that it publishes."""

import io
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.callbacks import BaseCallback

from ...agents import Agent
from ...agents.neural.agent import Logits, NeuralAgent
from ...agents.neural.live import policy_logits
from ...agents.neural.network import Network
from ...agents.neural.weights import Arrays, Label, Weights, fit_of
from ...envs.core.rng import derive_seed
from ...envs.utils.errors import AstrozooError
from ...envs.utils.files import write_whole
from ...envs.utils.text import plain
from ...envs.utils.validation import Floats
from ..policy import GamePolicy, input_scaling
from ..run.checkpoint import Checkpoint, arrays_of, load_arrays
from ..run.config import Segment
from ..run.curve import Result
from ..run.folder import RunDir
from ..run.loop import Trainer
from ..run.monitor import Monitor
from .callbacks import RunCallback
from .config import CURRENT, EXPLOITER, SNAPSHOTS, Config, Rollouts, Stage
from .custom_policy import PolicySpec
from .league import League
from .loading import load_start
from .model import Device, Learner
from .teacher_env import TeacherVecEnv

_SAMPLE_ENVS = 256


class PolicyTrainer(Trainer[Config]):
    """Trains a policy with MaskablePPO. `live` is that of `League`."""

    def __init__(
        self,
        config: Config,
        policy: PolicySpec,
        device: Device = "auto",
        callbacks: Sequence[BaseCallback] = (),
        live: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(config, cores=config.threads, torch_threads=config.threads)
        self.league = League(self.game, config, live)
        self._callback = RunCallback(list(callbacks), config.steps)
        torch.manual_seed(derive_seed(config.seed, "network"))
        seed = derive_seed(config.seed, "inputs")
        self._sample_env = TeacherVecEnv(self.league, config, _SAMPLE_ENVS, seed)
        self.learner = self._make_learner(policy, device)
        self.policy, network = self.learner.policy, _network(self.learner.policy)
        self.checkpoint = Checkpoint(
            kind="checkpoint",
            fit=fit_of(self.game),
            networks={"policy": network},
            optimizer=self.policy.optimizer,
            snapshot=partial(arrays_of, network),
            strict=config.policy is None,
        )

    def _make_learner(self, spec: PolicySpec, device: Device) -> Learner:
        env = self._sample_env
        try:
            learner: Learner = Learner.of(self.game, self.config, env, spec, device)
            policy = learner.policy
            if spec.name:
                policy.predict(np.zeros((2, *env.observation_space.shape), np.float32), None, None)  # type: ignore[misc]
        except Exception as error:
            if isinstance(error, AstrozooError) or not spec.name:
                raise
            raise AstrozooError(f"Cannot use the policy {spec.name}: {error!r}.") from error
        if isinstance(policy, GamePolicy) and not spec.name:
            policy.optimizer.param_groups[0]["fused"] = learner.device.type in ("cpu", "cuda")
            if self.config.bfloat16 and _has_bfloat16(learner.device):
                policy.network.precision = torch.bfloat16
        return learner

    def initialise(self) -> None:
        if self.config.start:
            load_start(self.policy, self.config.start, self.game)
        elif isinstance(self.policy, GamePolicy):
            self.policy.adopt(
                input_scaling(self.policy.layout, self._sample_env.sample_observations())
            )

    def train(self, segment: Segment[Stage], monitor: Monitor) -> int:
        rollouts = Rollouts.of(self.config, segment)
        env = TeacherVecEnv(
            self.league, self.config, rollouts.envs, rollouts.seed, segment.stage_number
        )
        env.start_games()
        env.set_opponents(*self._opponents(segment.stage, rollouts))
        env.threads = self.threads if self.cores > 1 else None
        self._callback.advance = monitor.advance
        self.learner.set_logger(monitor.logger)
        self.learner.learn_segment(segment, rollouts, env, self._callback)
        self.stopped = self._callback.stopped
        return self.learner.num_timesteps

    def evaluate(self) -> tuple[float, tuple[Result, ...]]:
        agent = self._agent(self.policy, self.config.temperature)
        return self.league.evaluate(agent, self.learner.num_timesteps)

    def publish(self, run_dir: RunDir) -> None:
        model, config = io.BytesIO(), self.config
        self.learner.save(model)
        write_whole(run_dir.model, model.getvalue(), durable=True)
        if type(self.policy) is not GamePolicy:
            return  # only our own network can be played from bare weights
        layout = self.policy.layout
        label = Label(
            **fit_of(self.game, layout.observation),
            network=layout.config,
            temperature=config.temperature,
            seed=config.seed,
            steps=self.checkpoint.steps,
            config=config.model_dump(mode="json"),
        )
        write_whole(run_dir.weights, Weights(label, self.policy.export()).to_bytes(), durable=True)

    def published_merit(self, run_dir: RunDir) -> float:
        merits, path = [each.merit for each in self.checkpoint.history], run_dir.weights
        # Release 0.1.0 never saved the start, so in its runs the start may be better than the best.
        if self.config.start and path.exists() and Weights.read(path, self.game).label.steps:
            return max(merits[1:] or merits)
        return max(merits)

    def finish(self) -> None:
        self._callback.finish()

    def _opponents(self, stage: Stage, rollouts: Rollouts) -> tuple[list[Agent], list[float]]:
        members: list[tuple[Agent, float]] = []
        for name, share in stage.opponents.items():
            if plain(name) == SNAPSHOTS and self.checkpoint.snapshots:
                policies = [self._frozen(arrays) for arrays in self.checkpoint.snapshots]
            elif plain(name) in (CURRENT, SNAPSHOTS):
                policies = [self.policy]
            elif plain(name) == EXPLOITER:
                target = self._agent(self.policy, self.config.temperature)
                members.append((self.league.exploiter(target, rollouts), share))
                continue
            else:
                members.append((self.league.opponents[name], share))
                continue
            members += [(self._agent(each, 1.0), share / len(policies)) for each in policies]
        return [agent for agent, _ in members], [share for _, share in members]

    def _frozen(self, arrays: Arrays) -> MaskableActorCriticPolicy:
        learner = self.learner
        arguments = learner.observation_space, learner.action_space, learner.lr_schedule
        policy = type(self.policy)(*arguments, **learner.policy_kwargs).to(learner.device)
        load_arrays(_network(policy), arrays)
        return policy

    def _agent(self, policy: Any, temperature: float) -> Agent:
        logits: Logits = torch.no_grad()(partial(policy_logits, policy))
        if type(policy) is GamePolicy:
            logits = _compiled_logits(policy, self.learner)
        agent = NeuralAgent("learner", self.game, logits, temperature, self.config.seed)
        agent.full = self.league.option_sets[0].env_config.full
        return agent


def _network(policy: MaskableActorCriticPolicy) -> torch.nn.Module:
    """The module whose arrays a checkpoint holds."""
    return policy.arrays if type(policy) is GamePolicy else policy


def _compiled_logits(policy: GamePolicy, learner: Learner) -> Logits:
    """The policy's logits after its latest update, in compiled code: torch is slow on few games."""

    @lru_cache(maxsize=1)
    def network(updates: int) -> Network:
        return Network(policy.layout, policy.export())

    def logits(observation: Floats, mask: Any) -> Floats:
        return network(learner._n_updates).logits(observation, mask)

    return logits


def _has_bfloat16(device: torch.device) -> bool:
    """Whether a device has bfloat16 instructions, without which float32 is faster."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device)[0] >= 8
    return device.type == "cpu" and getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
