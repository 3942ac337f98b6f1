"""A run is a row of legs. Each starts new games from the checkpoint and the seed alone, so a run
that was stopped and resumed ends with the same weights as one that was not."""

import itertools
import math
from dataclasses import dataclass

from ..envs.core.chance import salted
from .config import Config, Stage

_FEWEST_STEPS_A_COLUMN = 8


@dataclass(frozen=True)
class Leg:
    """The steps from one checkpoint to the next."""

    stage: Stage
    stage_number: int
    stage_steps: range
    seed: int
    envs: int
    rollout: int
    rollouts: int

    @property
    def steps(self) -> int:
        return self.envs * self.rollout * self.rollouts

    def progress(self, done: int) -> float:
        """How far through its stage a run is after this many steps, from 0 to 1."""
        return min((done - self.stage_steps.start) / len(self.stage_steps), 1.0)


def stage_steps(config: Config) -> list[range]:
    """The steps of each stage."""
    shares = list(itertools.accumulate(stage.share for stage in config.stages))
    ends = [0, *(round(config.steps * (share / shares[-1])) for share in shares)]
    return list(map(range, ends, ends[1:]))


def next_leg(config: Config, done: int) -> Leg:
    """The leg that follows `done` steps, which must be fewer than the run has."""
    number, steps = next(each for each in enumerate(stage_steps(config)) if done < each[1].stop)
    stage, left = config.stages[number], steps.stop - done
    wanted = left if left < 1.5 * config.leg_steps else config.leg_steps
    envs = max(min(config.envs, wanted // _FEWEST_STEPS_A_COLUMN), len(config.tables), 2)
    rollouts = math.ceil(wanted / (envs * stage.rollout))
    rollout = math.ceil(wanted / (envs * rollouts))
    return Leg(stage, number, steps, salted(config.seed, f"leg {done}"), envs, rollout, rollouts)


def extended(config: Config, steps: int) -> Config:
    """The same run with more steps, all in its last stage."""
    lengths = [len(each) for each in stage_steps(config)]
    lengths[-1] += steps - config.steps
    stages = [
        stage.model_dump() | {"share": length}
        for stage, length in zip(config.stages, lengths, strict=True)
        if length
    ]
    return config.changed({"steps": steps, "stages": stages})
