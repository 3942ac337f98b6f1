"""Plays a run's legs: league, training, evaluation and checkpoint."""

import contextlib
import io
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from stable_baselines3.common.logger import Logger, TensorBoardOutputFormat

from .. import envs
from ..agents import Agent
from ..agents.neural.agent import NeuralAgent
from ..agents.neural.weights import Arrays, Label, Weights, layout_digest
from ..envs.core.rng import derive_seed
from ..envs.engine import find_game
from ..envs.utils.files import write_whole
from ..envs.utils.text import plain
from .config import CURRENT, SNAPSHOTS, Config, Segment, next_segment
from .evaluation import Evaluation, evaluate
from .league import League
from .loading import weights_of
from .monitor import Progress, curve_of, save_curve
from .policy import TorchNetwork
from .ppo import Learner
from .run_dir import Checkpoint, RunDir
from .teacher_env import TeacherVecEnv

_SAMPLE_ENVS = 256
# A flag that is seldom set is scaled as if it were set one time in ten.
_LEAST_SPREAD = 0.3


def run(config: Config, run_dir: RunDir, resume: bool, progress: Progress) -> None:
    """Carry out a resolved config. A mistake in it is found before anything is written."""
    if not resume:
        run_dir.require_unused()
    trainer = Trainer(config, run_dir, progress)
    with _threads(config.threads), run_dir.held(new=not resume):
        run_dir.store_config(config)
        trainer.run()


class Trainer:
    """One run, from its checkpoint if it has one."""

    def __init__(self, config: Config, run_dir: RunDir, progress: Progress) -> None:
        self.config, self.run_dir, self.progress = config, run_dir, progress
        self.game = config.game or ""
        self.league = league = League(self.game, config)
        torch.manual_seed(derive_seed(config.seed, "network"))
        self._env = TeacherVecEnv(league, config, _SAMPLE_ENVS, derive_seed(config.seed, "inputs"))
        self.learner: Learner = Learner.of(self.game, config, self._env)
        self.policy, self.state = self.learner.policy, Checkpoint(self.learner.policy)
        self.policy.optimizer.param_groups[0]["fused"] = True
        if config.bfloat16 and _has_bfloat16():
            self.policy.network.precision = torch.bfloat16

    def run(self) -> None:
        """Train up to the config's steps."""
        self._clock = time.process_time()
        if self.run_dir.checkpoint.exists():
            self.state.restore(self.run_dir.checkpoint)
            self.learner.num_timesteps = self.state.steps
        elif self.config.start:
            self.policy.adopt(weights_of(self.config.start, self.game).arrays)
            self.state.history.append(self._evaluate(0))
        else:
            self.policy.adopt(self._scaling())
        with self._logger() as logger, self.progress.showing(self.state.steps, self.config.steps):
            while self.state.steps < self.config.steps:
                self._play(next_segment(self.config, self.state.steps), logger)

    def _play(self, segment: Segment, logger: Logger) -> None:
        env = TeacherVecEnv(self.league, self.config, segment.envs, segment.seed)
        env.start_games()
        env.set_opponents(*self._opponents(segment))
        self.learner.learn_segment(segment, env, logger, self.progress.callback(segment.stage.kind))
        latest = self._evaluate(segment.stage_number)
        for result in latest.marks:
            logger.record(f"eval/{result.options}", result.mean)
        logger.dump(latest.steps)
        # The start of fine-tuning is on the curve, but is no candidate.
        is_best = all(latest.merit >= each.merit for each in self.state.history if each.steps)
        self.state.history.append(latest)
        self.state.snapshots = [*self.state.snapshots, self.policy.export()][
            -self.config.snapshots :
        ]
        if is_best:
            self._save_best()
        title = f"{find_game(self.game).TITLE}, seed {self.config.seed}"
        save_curve(self.run_dir, curve_of(self.state.history), title)
        # Last, since a resumed run does again all that came after the checkpoint.
        write_whole(self.run_dir.checkpoint, self.state.to_bytes(), durable=True)
        self.progress.report(latest, segment.stage.kind, is_best)

    def _opponents(self, segment: Segment) -> tuple[list[Agent], list[float]]:
        members: list[tuple[Agent, float]] = []
        for name, share in segment.stage.opponents.items():
            if plain(name) == SNAPSHOTS and self.state.snapshots:
                networks = [self._frozen(arrays) for arrays in self.state.snapshots]
            elif plain(name) in (CURRENT, SNAPSHOTS):
                networks = [self.policy.network]
            else:
                members.append((self.league.opponents[name], share))
                continue
            members += [(self._agent(each, 1.0), share / len(networks)) for each in networks]
        return [agent for agent, _ in members], [share for _, share in members]

    def _frozen(self, arrays: Arrays) -> TorchNetwork:
        tensors = {name: torch.tensor(each) for name, each in arrays.items()}
        network = TorchNetwork(self.policy.layout, tensors)
        network.precision = self.policy.network.precision
        return network

    def _agent(self, network: TorchNetwork, temperature: float) -> Agent:
        return NeuralAgent("learner", self.game, network.play, temperature, self.config.seed)

    def _evaluate(self, stage: int) -> Evaluation:
        agent = self._agent(self.policy.network, self.config.temperature)
        merit, marks = evaluate(agent, self.league, self.config)
        before, self._clock = self._clock, time.process_time()
        seconds = self._clock - before + sum(each.seconds for each in self.state.history[-1:])
        steps = self.learner.num_timesteps
        return Evaluation(steps=steps, stage=stage, seconds=seconds, merit=merit, marks=marks)

    def _scaling(self) -> Arrays:
        """Centre each input and even out their spreads, alike for all items of a group."""
        sample = self._env.sample_observations()
        mean, spread = sample.mean(axis=0, dtype=np.float64), sample.std(axis=0, dtype=np.float64)
        for items in self.policy.layout.groups:
            pooled = sample[:, items.columns].reshape(-1, items.columns.shape[1])
            mean[items.columns] = pooled.mean(axis=0, dtype=np.float64)
            spread[items.columns] = pooled.std(axis=0, dtype=np.float64)
        least = _LEAST_SPREAD / np.sqrt(self.policy.layout.spans)
        # An input that never varied, such as an option, must not loom large when it does.
        gain = np.where(spread > 1e-6, 1 / np.maximum(spread, least), 1.0)
        return {"input_mean": mean.astype(np.float32), "input_gain": gain.astype(np.float32)}

    def _save_best(self) -> None:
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
        model = io.BytesIO()
        self.learner.save(model)
        write_whole(self.run_dir.model, model.getvalue(), durable=True)
        weights = Weights(label, self.policy.export())
        write_whole(self.run_dir.weights, weights.to_bytes(), durable=True)

    @contextlib.contextmanager
    def _logger(self) -> Iterator[Logger]:
        output: Any = TensorBoardOutputFormat(str(self.run_dir.tensorboard))
        with contextlib.closing(Logger(None, [output])) as logger:
            yield logger


@contextlib.contextmanager
def _threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def _has_bfloat16() -> bool:
    """Without the processor's own instructions, bfloat16 is slower than float32."""
    return bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())
