"""Trains an expert: fresh games on all cores, and TD(λ) on their positions."""

import copy
from collections import deque
from concurrent.futures import Future
from typing import Any

import numpy as np
import torch

from ...agents.expert.weights import FILE_NAME, ExpertLabel, ExpertWeights, shipped
from ...agents.neural.weights import fit_of
from ...envs.core.rng import derive_seed
from ...envs.utils.errors import AstrozooError
from ...envs.utils.files import as_path, write_whole
from ...envs.utils.machine import usable_cores
from ...envs.utils.text import plain
from ...envs.utils.validation import Ints
from ..run.checkpoint import Checkpoint
from ..run.config import Segment
from ..run.curve import Result
from ..run.folder import RunDir
from ..run.loop import Trainer
from ..run.monitor import Monitor
from .config import ExpertConfig, ExpertStage
from .league import Experience, ExpertLeague
from .model import ValueModel

# The network that plays is a moving average of the one that learns, over about 80 minibatches.
_AVERAGE_EVERY, _AVERAGE_RATE = 4, 0.05
_ROUNDS_KEPT = 8  # rounds of games whose positions are still learnt from
_Minibatch = list[tuple[Experience, Ints]]  # rows of each part


class ExpertTrainer(Trainer[ExpertConfig]):
    """Trains an expert's value network by TD(λ).

    Threads play the next round of games while this one learns. Their number changes no result.
    """

    def __init__(self, config: ExpertConfig) -> None:
        super().__init__(config, cores=usable_cores(), torch_threads=1)
        self.league = ExpertLeague(self.game, config)
        with torch.random.fork_rng([]):
            torch.manual_seed(derive_seed(config.seed, "network"))
            self.model = ValueModel(self.league.layout)
        self.average = copy.deepcopy(self.model)
        decayed = [self.model.increments, self.model.narrow.weight]
        others = [self.model.wide_bias, self.model.narrow.bias, *self.model.out.parameters()]
        groups: list[dict[str, Any]] = [
            {"params": decayed, "weight_decay": config.weight_decay},
            {"params": others},
        ]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0, fused=True)
        fit, networks = self.league.layout.digest, {"model": self.model, "average": self.average}
        self.checkpoint = Checkpoint(
            "expert checkpoint", {"features": fit}, networks, self.optimizer, self.average.arrays
        )

    def initialise(self) -> None:
        if (start := self.config.start) is None:
            return
        path = shipped(self.game) if plain(start) == "expert" else as_path(start, "start")
        if path is None:
            raise AstrozooError(f"{self.game} has no trained expert to start from.")
        self.model.adopt(ExpertWeights.read(path, self.game).arrays)
        self.average.load_state_dict(self.model.state_dict())

    def train(self, segment: Segment[ExpertStage], monitor: Monitor) -> int:
        done = segment.steps.start
        rng = np.random.default_rng(derive_seed(self.config.seed, f"segment {done}"))
        rounds: deque[list[Experience]] = deque(maxlen=_ROUNDS_KEPT)
        playing = self._play(segment, done, rng)
        while playing:
            rounds.append([each.result() for each in playing])
            done += sum(each.decisions for each in rounds[-1])
            self.checkpoint.games += sum(len(each.wins) for each in rounds[-1])
            playing = self._play(segment, done, rng) if done in segment.steps else []
            for group in self.optimizer.param_groups:
                group["lr"] = segment.value(segment.stage.learning_rate, done)
            self._learn(rounds, segment.stage, rng)
            monitor.advance(done)
        return done

    def evaluate(self) -> tuple[float, tuple[Result, ...]]:
        return self.league.evaluate(self.threads, self.average.arrays())

    def publish(self, run_dir: RunDir) -> None:
        label = ExpertLabel(
            **fit_of(self.game),
            features=self.league.layout.digest,
            games=self.checkpoint.games,
            config=self.config.model_dump(mode="json", exclude={"start"}),
        )
        weights = ExpertWeights(label, self.average.arrays())
        write_whole(run_dir.path / FILE_NAME, weights.to_bytes(), durable=True)

    def published_merit(self, run_dir: RunDir) -> float:
        # Such a run published its latest weights after its checkpoint, unless it was killed first.
        self.publish(run_dir)
        return self.checkpoint.history[-1].merit

    def _play(
        self, segment: Segment[ExpertStage], done: int, rng: np.random.Generator
    ) -> list[Future[Experience]]:
        """Begin a round of games: no more than should take the segment to its end."""
        stage, played = segment.stage, self.checkpoint.games
        games = min(stage.games, (segment.steps.stop - done) * played // done + 1 if played else 1)
        networks = [self.average.arrays(), *self.checkpoint.snapshots]
        td_lambda = segment.value(stage.td_lambda, done)
        return self.league.play(self.threads, networks, stage, games, td_lambda, rng)

    def _learn(
        self, rounds: deque[list[Experience]], stage: ExpertStage, rng: np.random.Generator
    ) -> None:
        """Learn from the newest games, and `replay` times as much again from the last rounds."""
        batches: list[_Minibatch] = []
        for age, games in enumerate(reversed(rounds)):
            share = stage.replay / (_ROUNDS_KEPT - 1) if age else 1.0
            for parts in [games] if stage.mix_tables else [[part] for part in games]:
                batches += _minibatches(parts, share, stage.batch_size, rng)
        for count, index in enumerate(rng.permutation(len(batches))):
            batch = [(part.levels[rows], part.targets[rows]) for part, rows in batches[index]]
            self.model.learn(self.optimizer, batch, self.config.gain_weight)
            if count % _AVERAGE_EVERY == 0:
                with torch.no_grad():
                    for slow, fast in zip(
                        self.average.parameters(), self.model.parameters(), strict=True
                    ):
                        slow.lerp_(fast, _AVERAGE_RATE)


def _minibatches(
    parts: list[Experience], share: float, size: int, rng: np.random.Generator
) -> list[_Minibatch]:
    """Draw a share of the parts' positions, and deal each part's evenly over the minibatches."""
    drawn = [rng.permutation(len(each.levels))[: round(share * len(each.levels))] for each in parts]
    cuts = max(round(sum(map(len, drawn)) / size), 1)
    batches = (
        [(part, rows) for part, rows in zip(parts, hands, strict=True) if len(rows)]
        for hands in zip(*(np.array_split(rows, cuts) for rows in drawn), strict=True)
    )
    return [each for each in batches if each]
