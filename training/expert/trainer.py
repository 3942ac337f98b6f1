"""Trains an expert: fresh games on all cores, TD(λ) on their positions, and checkpoints."""

import copy
import time
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import torch
from pydantic import Field

from ...agents.expert.network import layout_of
from ...agents.expert.profile import profile_of
from ...agents.expert.weights import FILE_NAME, ExpertWeights, shipped
from ...agents.neural.weights import Arrays, pack, require_shapes, unpack
from ...envs.core.rng import derive_seed
from ...envs.engine import find_game
from ...envs.utils.errors import AstrozooError
from ...envs.utils.files import as_path, write_whole
from ...envs.utils.machine import usable_cores
from ...envs.utils.settings import Section
from ...envs.utils.text import plain
from ..ppo.config import schedule_value, stage_steps
from ..ppo.evaluation import Evaluation
from ..run.folder import RunDir
from ..run.monitor import Progress, curve_of, save_curve
from .config import ExpertConfig, ExpertStage
from .league import ExpertLeague, Played
from .model import ValueModel

FORMAT, KIND = 1, "expert checkpoint"
_MOMENTS = ("step", "exp_avg", "exp_avg_sq")
# The network that plays is a moving average of the one that learns, over about 80 minibatches.
_AVERAGE_EVERY, _AVERAGE_RATE = 4, 0.05
_ROUNDS_KEPT = 8  # rounds of games whose positions are still learnt from


class _Label(Section):
    features: str
    games: int = Field(ge=0)
    snapshots: int = Field(ge=0, le=32)
    history: tuple[Evaluation, ...] = Field(min_length=1)


class ExpertTrainer:
    """A run is a row of segments, each of which follows from the checkpoint and the seed alone.

    Within one, threads play the next round of games while this thread learns from the last. The
    result does not depend on how many threads there are.
    """

    def __init__(self, config: ExpertConfig, run_dir: RunDir, progress: Progress) -> None:
        self.config, self.run_dir, self.progress = config, run_dir, progress
        self.game = find_game(config.game or "").NAME
        self.league, self.layout = ExpertLeague(self.game, config), layout_of(profile_of(self.game))
        with torch.random.fork_rng([]):
            torch.manual_seed(derive_seed(config.seed, "network"))
            self.model = ValueModel(self.layout)
        if config.start is not None and not run_dir.checkpoint.exists():
            self.model.adopt(
                ExpertWeights.read(_start_path(config.start, self.game), self.game).arrays
            )
        self.average = copy.deepcopy(self.model)
        decayed = [self.model.increments, self.model.narrow.weight]
        others = [self.model.wide_bias, self.model.narrow.bias, *self.model.out.parameters()]
        groups: list[dict[str, Any]] = [
            {"params": decayed, "weight_decay": config.weight_decay},
            {"params": others},
        ]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0, fused=True)
        self.snapshots: list[Arrays] = []
        self.history: list[Evaluation] = []
        self.games = 0

    def train(self) -> None:
        """Carry on from the run folder's checkpoint, if it has one, to the end of the run."""
        if self.run_dir.checkpoint.exists():
            self._restore(self.run_dir.checkpoint)
            self._publish()
        done = self.history[-1].steps if self.history else 0
        threads = torch.get_num_threads()
        torch.set_num_threads(1)  # the other cores play games
        pool = ThreadPoolExecutor(usable_cores())
        try:
            with self.progress.showing(done, self.config.steps):
                while done < self.config.steps:
                    done = self._segment(done, pool)
        finally:
            pool.shutdown(cancel_futures=True)
            torch.set_num_threads(threads)

    def _segment(self, done: int, pool: ThreadPoolExecutor) -> int:
        started, config = time.perf_counter(), self.config
        number, steps = next(each for each in enumerate(stage_steps(config)) if done < each[1].stop)
        stage, name = config.stages[number], f"stage {number + 1}"
        end = steps.stop if steps.stop - done < 1.5 * config.leg_steps else done + config.leg_steps
        rng = np.random.default_rng(derive_seed(config.seed, f"segment {done}"))
        self.progress.describe(name)
        rounds: deque[list[Played]] = deque(maxlen=_ROUNDS_KEPT)
        playing = self._play(pool, stage, (done - steps.start) / len(steps), done, end, rng)
        while playing:
            rounds.append([each.result() for each in playing])
            done += sum(each.decisions for each in rounds[-1])
            self.games += sum(len(each.wins) for each in rounds[-1])
            through = min((done - steps.start) / len(steps), 1.0)
            playing = self._play(pool, stage, through, done, end, rng) if done < end else []
            self._learn(rounds, stage, through, rng)
            self.progress.advance(done)
        arrays = self.average.arrays()
        self.snapshots = [*self.snapshots, arrays][-config.snapshots :]
        merit, marks = self.league.evaluate(pool, arrays)
        seconds = time.perf_counter() - started + (self.history[-1].seconds if self.history else 0)
        self.history.append(
            Evaluation(steps=done, stage=number, seconds=seconds, merit=merit, marks=marks)
        )
        write_whole(self.run_dir.checkpoint, self._checkpoint(), durable=True)
        self._publish()
        self.progress.report(self.history[-1], name, False)
        return done

    def _play(
        self,
        pool: ThreadPoolExecutor,
        stage: ExpertStage,
        through: float,
        done: int,
        end: int,
        rng: np.random.Generator,
    ) -> list[Future[Played]]:
        """Begin a round of games: no more than should take the segment to its end."""
        games = min(stage.games, (end - done) * self.games // done + 1 if self.games else 1)
        networks = [self.average.arrays(), *self.snapshots]
        td_lambda = schedule_value(stage.td_lambda, through)
        return self.league.play(pool, networks, stage, games, td_lambda, rng)

    def _learn(
        self,
        rounds: deque[list[Played]],
        stage: ExpertStage,
        through: float,
        rng: np.random.Generator,
    ) -> None:
        """One pass over the newest games, and `replay` times as much again from the last rounds."""
        for group in self.optimizer.param_groups:
            group["lr"] = schedule_value(stage.learning_rate, through)
        batches = []
        for age, games in enumerate(reversed(rounds)):
            share = stage.replay / (_ROUNDS_KEPT - 1) if age else 1.0
            for part in games:
                rows = rng.permutation(len(part.levels))[: round(share * len(part.levels))]
                cuts = max(round(len(rows) / stage.batch_size), 1)
                batches += [(part, each) for each in np.array_split(rows, cuts) if len(each)]
        for count, index in enumerate(rng.permutation(len(batches))):
            part, rows = batches[index]
            self.model.learn(
                self.optimizer, part.levels[rows], part.targets[rows], self.config.gain_weight
            )
            if count % _AVERAGE_EVERY == 0:
                with torch.no_grad():
                    for slow, fast in zip(
                        self.average.parameters(), self.model.parameters(), strict=True
                    ):
                        slow.lerp_(fast, _AVERAGE_RATE)

    def _publish(self) -> None:
        stored = self.config.model_dump(mode="json", exclude={"start"})
        weights = ExpertWeights.of(self.game, self.average.arrays(), self.games, stored)
        write_whole(self.run_dir.path / FILE_NAME, weights.to_bytes(), durable=True)
        save_curve(self.run_dir, curve_of(self.history), f"{find_game(self.game).TITLE}, expert")

    def _checkpoint(self) -> bytes:
        arrays = {}
        for name, parameter in self.model.named_parameters():
            arrays[f"model/{name}"] = parameter.detach().numpy()
            arrays[f"average/{name}"] = self.average.get_parameter(name).detach().numpy()
            state = self.optimizer.state.get(parameter, {})
            arrays |= {f"{key}/{name}": value.numpy() for key, value in state.items()}
        for number, snapshot in enumerate(self.snapshots):
            arrays |= {f"snapshot{number}/{name}": each for name, each in snapshot.items()}
        label = _Label(
            features=self.layout.digest,
            games=self.games,
            snapshots=len(self.snapshots),
            history=tuple(self.history),
        )
        return pack(KIND, FORMAT, label.model_dump(mode="json"), arrays)

    def _restore(self, path: Path) -> None:
        described, arrays = unpack(path, KIND, FORMAT)
        shapes = {name: tuple(each.shape) for name, each in self.model.named_parameters()}
        moved = [name for name in shapes if f"step/{name}" in arrays]
        try:
            label = _Label.parse(described, "checkpoint key")
            if label.features != self.layout.digest:
                raise AstrozooError(f"It reads other features than those of {self.game}'s expert.")
            expected = {f"{part}/{n}": shapes[n] for part in ("model", "average") for n in shapes}
            expected |= {
                f"{k}/{n}": () if k == "step" else shapes[n] for k in _MOMENTS for n in moved
            }
            for number in range(label.snapshots):
                expected |= {f"snapshot{number}/{n}": s for n, s in self.layout.shapes.items()}
            require_shapes(arrays, expected)
        except AstrozooError as error:
            raise AstrozooError(f"Cannot resume from {path}. {error}") from None
        for part, model in (("model", self.model), ("average", self.average)):
            model.load_state_dict({name: torch.tensor(arrays[f"{part}/{name}"]) for name in shapes})
        for name in moved:
            state = {key: torch.tensor(arrays[f"{key}/{name}"]) for key in _MOMENTS}
            self.optimizer.state[self.model.get_parameter(name)] = state
        self.snapshots = [
            {name: arrays[f"snapshot{number}/{name}"] for name in self.layout.shapes}
            for number in range(label.snapshots)
        ]
        self.games, self.history = label.games, list(label.history)


def _start_path(start: str, game: str) -> Path:
    if plain(start) != "expert":
        return as_path(start, "start")
    if (path := shipped(game)) is None:
        raise AstrozooError(f"{game} has no trained expert to start from.")
    return path
