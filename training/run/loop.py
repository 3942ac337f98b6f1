"""The loop of every run: for each segment it trains, evaluates, publishes and checkpoints."""

import contextlib
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Generic

import torch

from ...envs.utils.files import write_whole
from .checkpoint import Checkpoint
from .config import R, Segment, next_segment
from .curve import Evaluation, Result
from .folder import RunDir
from .monitor import Monitor


class Trainer(ABC, Generic[R]):
    """What one kind of training gives the loop. Making one checks the config and writes nothing.

    A segment must follow from the config and the checkpoint alone, so that resuming is exact.
    """

    checkpoint: Checkpoint
    stopped = False  # set it to end the run after this segment

    def __init__(self, config: R, cores: int, torch_threads: int) -> None:
        self.config, self.game, self.cores = config, config.game or "", cores
        self.threads = ThreadPoolExecutor(cores)
        torch.set_num_threads(torch_threads)

    @abstractmethod
    def initialise(self) -> None:
        """Set the first weights of a run that has no checkpoint, from its `start` if it has one."""

    @abstractmethod
    def train(self, segment: Segment[Any], monitor: Monitor) -> int:
        """Learn for one segment, and return the steps that the run has then taken."""

    @abstractmethod
    def evaluate(self) -> tuple[float, tuple[Result, ...]]:
        """Play the evaluation games, and return an `Evaluation`'s merit and marks."""

    @abstractmethod
    def publish(self, run_dir: RunDir) -> None:
        """Write the present weights as the run's agent."""

    @abstractmethod
    def published_merit(self, run_dir: RunDir) -> float:
        """Work out the `best` of an earlier release's checkpoint."""

    def finish(self) -> None:
        """Act on the end of a run, unless an error ended it."""


MakeTrainer = Callable[[Any], Trainer[Any]]


@contextlib.contextmanager
def trainer_of(make: MakeTrainer, config: R, run_dir: RunDir) -> Iterator[Trainer[R]]:
    """Make a trainer with its first weights, and afterwards undo its changes to the threads."""
    with contextlib.ExitStack() as stack:
        stack.callback(torch.set_num_threads, torch.get_num_threads())
        trainer = make(config)
        stack.callback(trainer.threads.shutdown, cancel_futures=True)
        if not run_dir.checkpoint.exists():
            trainer.initialise()
        yield trainer


def run(
    make: MakeTrainer, config: R, run_dir: RunDir, resume: bool, shown: bool, prefix: str = ""
) -> None:
    """Train up to the config's steps. A mistake in the config is found before anything is written.

    `shown` and `prefix` are those of `Monitor`.
    """
    if not resume:
        run_dir.require_unused()
    with trainer_of(make, config, run_dir) as trainer, run_dir.held(new=not resume):
        state = trainer.checkpoint
        if run_dir.checkpoint.exists():
            state.restore(run_dir.checkpoint)
            state.best = trainer.published_merit(run_dir) if state.best is None else state.best
        run_dir.store_config(config)
        began = time.process_time() - (state.history[-1].seconds if state.history else 0)

        def record(steps: int, stage: int, name: str) -> None:
            merit, marks = trainer.evaluate()
            seconds = time.process_time() - began
            latest = Evaluation(steps=steps, stage=stage, seconds=seconds, merit=merit, marks=marks)
            state.history.append(latest)
            if is_best := state.best is None or merit >= state.best:
                state.best = merit
                trainer.publish(run_dir)
            monitor.save(state.history)
            # Last, since a resumed run does again all that came after the checkpoint.
            write_whole(run_dir.checkpoint, state.to_bytes(), durable=True)
            monitor.report(latest, name, is_best)

        with contextlib.closing(Monitor(config, run_dir, state.steps, shown, prefix)) as monitor:
            if config.start and not state.history:
                record(0, 0, "start")
            while state.steps < config.steps and not trainer.stopped:
                segment = next_segment(config, state.steps)
                monitor.describe(segment.stage.kind)
                steps = trainer.train(segment, monitor)
                state.snapshots = [*state.snapshots, state.snapshot()][-config.snapshots :]
                record(steps, segment.stage_number, segment.stage.kind)
            trainer.finish()
