"""Carries out a run: for each segment it trains, evaluates and writes a checkpoint."""

import contextlib
import io
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger, TensorBoardOutputFormat

from ... import envs
from ...agents import Agent
from ...agents.neural.agent import Logits, NeuralAgent
from ...agents.neural.live import policy_logits
from ...agents.neural.network import Floats, Network
from ...agents.neural.weights import Arrays, Label, Weights, layout_digest
from ...envs.core.rng import derive_seed
from ...envs.engine import find_game
from ...envs.utils.errors import AstrozooError
from ...envs.utils.files import write_whole
from ...envs.utils.text import plain
from ..policy import GamePolicy
from ..run.folder import Checkpoint, RunDir, arrays_of, load_arrays
from ..run.monitor import Progress, curve_of, save_curve
from .callbacks import RunCallback
from .config import CURRENT, EXPLOITER, SNAPSHOTS, Config, Segment, next_segment
from .custom_policy import PolicySpec
from .evaluation import Evaluation, evaluate
from .league import League
from .loading import load_start
from .model import Device, Learner
from .teacher_env import TeacherVecEnv

_SAMPLE_ENVS = 256
# A flag that is seldom set is scaled as if it were set one time in ten.
_MIN_STD = 0.3


@dataclass(frozen=True)
class RunSetup:
    """The arguments of `train` that a config file cannot hold."""

    policy: PolicySpec
    device: Device
    callbacks: Sequence[BaseCallback] = ()


def run(config: Config, setup: RunSetup, run_dir: RunDir, resume: bool, progress: Progress) -> None:
    """Carry out a resolved config. A mistake in it is found before anything is written."""
    if not resume:
        run_dir.require_unused()
    with _threads(config.threads):
        trainer = Trainer(config, setup, run_dir, progress)
        with run_dir.held(new=not resume):
            run_dir.store_config(config)
            trainer.run()


class Trainer:
    """One run. Making it checks the config, the policy and the start, and writes nothing."""

    def __init__(
        self, config: Config, setup: RunSetup, run_dir: RunDir, progress: Progress
    ) -> None:
        self.config, self.setup, self.run_dir, self.progress = config, setup, run_dir, progress
        self.game = config.game or ""
        self.league = League(self.game, config)
        torch.manual_seed(derive_seed(config.seed, "network"))
        seed = derive_seed(config.seed, "inputs")
        self._sample_env = TeacherVecEnv(self.league, config, _SAMPLE_ENVS, seed)
        self.learner = self._make_learner()
        self.policy, self.state = self.learner.policy, Checkpoint(self.game, self.learner.policy)
        if config.start and not run_dir.checkpoint.exists():
            load_start(self.policy, config.start, self.game)

    def _make_learner(self) -> Learner:
        spec, env = self.setup.policy, self._sample_env
        try:
            learner: Learner = Learner.of(self.game, self.config, env, spec, self.setup.device)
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

    def run(self) -> None:
        """Train up to the config's steps, or until a callback stops the run."""
        config, state = self.config, self.state
        self._clock = time.process_time()
        if self.run_dir.checkpoint.exists():
            state.restore(self.run_dir.checkpoint, own_policy=config.policy is None)
            self.learner.num_timesteps = state.steps
        elif not config.start and isinstance(self.policy, GamePolicy):
            self.policy.adopt(self._input_scaling(self.policy))
        with self._logging(), self.progress.showing(state.steps, config.steps):
            callback = RunCallback([self.progress.callback(), *self.setup.callbacks], config.steps)
            if config.start and not state.history:
                self._record(self._evaluate(0), "start")
            while state.steps < config.steps and not callback.stopped:
                self._train_segment(next_segment(config, state.steps), callback)
            callback.finish()

    def _train_segment(self, segment: Segment, callback: RunCallback) -> None:
        env = TeacherVecEnv(self.league, self.config, segment.envs, segment.seed)
        env.start_games()
        env.set_opponents(*self._opponents(segment))
        self.progress.describe(segment.stage.kind)
        with ThreadPoolExecutor(self.config.threads) as threads:
            env.threads = threads if self.config.threads > 1 else None
            try:
                self.learner.learn_segment(segment, env, callback)
            finally:
                env.threads = None
                threads.shutdown(cancel_futures=True)
        snapshots = [*self.state.snapshots, arrays_of(self.policy)]
        self.state.snapshots = snapshots[-self.config.snapshots :]
        self._record(self._evaluate(segment.stage_number), segment.stage.kind)

    def _record(self, latest: Evaluation, stage: str) -> None:
        """Add an evaluation to the run's files, and keep the policy if it is the best so far."""
        for result in latest.marks:
            self.learner.logger.record(f"eval/{result.options}", result.mean)
        self.learner.logger.dump(latest.steps)
        is_best = all(latest.merit >= each.merit for each in self._candidates())
        self.state.history.append(latest)
        if is_best:
            self._save_best()
        title = f"{find_game(self.game).TITLE}, seed {self.config.seed}"
        save_curve(self.run_dir, curve_of(self.state.history), title)
        # Last, since a resumed run does again all that came after the checkpoint.
        write_whole(self.run_dir.checkpoint, self.state.to_bytes(), durable=True)
        self.progress.report(latest, stage, is_best)

    def _candidates(self) -> list[Evaluation]:
        """The evaluations that a policy must match to replace the saved one."""
        history, path = self.state.history, self.run_dir.weights
        # Release 0.1.0 never saved the start, so in its runs the start may be better than the best.
        if self.config.start and path.exists() and Weights.read(path, self.game).label.steps:
            return history[1:]
        return history

    def _opponents(self, segment: Segment) -> tuple[list[Agent], list[float]]:
        members: list[tuple[Agent, float]] = []
        for name, share in segment.stage.opponents.items():
            if plain(name) == SNAPSHOTS and self.state.snapshots:
                policies = [self._frozen(arrays) for arrays in self.state.snapshots]
            elif plain(name) in (CURRENT, SNAPSHOTS):
                policies = [self.policy]
            elif plain(name) == EXPLOITER:
                target = self._agent(self.policy, self.config.temperature)
                members.append((self.league.exploiter(target, segment), share))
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
        load_arrays(policy, arrays)
        return policy

    def _agent(self, policy: Any, temperature: float) -> Agent:
        logits: Logits = torch.no_grad()(partial(policy_logits, policy))
        if type(policy) is GamePolicy:
            logits = _compiled_logits(policy, self.learner)
        agent = NeuralAgent("learner", self.game, logits, temperature, self.config.seed)
        agent.full = self.league.tables[0].env_config.full
        return agent

    def _evaluate(self, stage: int) -> Evaluation:
        agent = self._agent(self.policy, self.config.temperature)
        steps = self.learner.num_timesteps
        merit, marks = evaluate(agent, self.league, self.config, steps)
        before, self._clock = self._clock, time.process_time()
        seconds = self._clock - before + sum(each.seconds for each in self.state.history[-1:])
        return Evaluation(steps=steps, stage=stage, seconds=seconds, merit=merit, marks=marks)

    def _input_scaling(self, policy: GamePolicy) -> Arrays:
        """Standardise each input over a sample of games, alike for all items of a group."""
        sample = self._sample_env.sample_observations()
        mean, std = sample.mean(axis=0, dtype=np.float64), sample.std(axis=0, dtype=np.float64)
        for items in policy.layout.groups:
            pooled = sample[:, items.columns].reshape(-1, items.columns.shape[1])
            mean[items.columns] = pooled.mean(axis=0, dtype=np.float64)
            std[items.columns] = pooled.std(axis=0, dtype=np.float64)
        least = _MIN_STD / np.sqrt(policy.layout.spans)
        # An input that never varied, such as an option, must not loom large when it does.
        gain = np.where(std > 1e-6, 1 / np.maximum(std, least), 1.0)
        return {"input_mean": mean.astype(np.float32), "input_gain": gain.astype(np.float32)}

    def _save_best(self) -> None:
        model = io.BytesIO()
        self.learner.save(model)
        write_whole(self.run_dir.model, model.getvalue(), durable=True)
        if type(self.policy) is not GamePolicy:
            return  # only our own network can be played from bare weights
        spec, config = envs.spec(self.game), self.config
        label = Label(
            game=spec.name,
            game_version=spec.version,
            layout=layout_digest(spec),
            network=config.network,
            temperature=config.temperature,
            seed=config.seed,
            steps=self.state.steps,
            config=config.model_dump(mode="json"),
        )
        weights = Weights(label, self.policy.export())
        write_whole(self.run_dir.weights, weights.to_bytes(), durable=True)

    @contextlib.contextmanager
    def _logging(self) -> Iterator[None]:
        folder = str(self.run_dir.tensorboard)
        output: Any = TensorBoardOutputFormat(folder)
        with contextlib.closing(Logger(folder, [output])) as logger:
            self.learner.set_logger(logger)
            yield


def _compiled_logits(policy: GamePolicy, learner: Learner) -> Logits:
    """A rival is asked about few games at a time, where torch is slow. This follows each update."""

    @lru_cache(maxsize=1)
    def network(updates: int) -> Network:
        return Network(policy.layout, policy.export())

    def logits(observation: Floats, mask: Any) -> Floats:
        return network(learner._n_updates).logits(observation, mask)

    return logits


@contextlib.contextmanager
def _threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def _has_bfloat16(device: torch.device) -> bool:
    """Without the hardware's own instructions, bfloat16 is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device)[0] >= 8
    return device.type == "cpu" and getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
