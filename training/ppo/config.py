"""The config of a policy's run."""

import math
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from ...agents.neural.architecture import NetworkConfig
from ...envs.core.rng import derive_seed
from ...envs.utils.settings import Settings
from ..run.config import RunConfig, Segment, read_recipe

CURRENT, SNAPSHOTS, BOT = "current", "snapshots", "bot"
# A bare word could be the folder of a run.
WILD, EXPLOITER = "scripted:wild", "scripted:exploiter"
_Amount = Annotated[float, Field(ge=0, le=1000)]
_MIN_STEPS_PER_ENV = 8


def _as_schedule(given: Any) -> Any:
    ends = given if isinstance(given, list | tuple) else (given, given)
    if len(ends) != 2:
        raise ValueError("it must be a number, or a first and a last one as in [0.1, 0]")
    return ends


_Linear = Annotated[tuple[_Amount, _Amount], BeforeValidator(_as_schedule)]


class Stage(Settings):
    """A part of a run. A schedule is a number, or `[first, last]` with a straight line between."""

    kind: Literal["ppo", "imitation"] = Field(
        default="ppo", description="`imitation` follows the teacher alone; both train the critic"
    )
    share: float = Field(default=1.0, ge=1e-6, le=1e12, description="its part of the steps")
    opponents: dict[str, _Amount] = Field(
        default={BOT: 2, CURRENT: 1, SNAPSHOTS: 1},
        description="the league: agents, or names such as `current`, each with its share",
    )
    options: dict[str, Any] = Field(
        default={}, description="game options that replace the run's, but not in evaluations"
    )
    learning_rate: _Linear = Field(default=(0.002, 0.0), description="a schedule")
    entropy: _Linear = Field(default=(0.03, 0.0), description="a schedule: PPO's bonus for entropy")
    barrier: _Linear = Field(
        default=(0.0, 0.0),
        description="a schedule: a bonus for the mean log probability, so that no move dies out",
    )
    shaping: _Linear = Field(
        default=(0.0, 0.0),
        description="a schedule: the reward for a point gained on the rivals' mean",
    )
    imitation: _Linear = Field(
        default=(0.0, 0.0), description="a schedule: the weight of the imitation loss"
    )
    smoothing: _Linear = Field(
        default=(0.0, 0.0),
        description="a schedule: label smoothing, which spreads this share over all legal moves",
    )
    copied: dict[str, _Amount] = Field(
        default={},
        description="phases that only follow the teacher, unsmoothed, each with its weight",
    )
    teacher_plays: _Linear = Field(
        default=(0.0, 0.0), description="a schedule: the share of moves that the teacher makes"
    )
    assist: _Linear = Field(
        default=(0.0, 0.0),
        description="a schedule: the share of decisions that `bot` makes, and nobody learns from",
    )
    rollout: int = Field(default=32, ge=1, le=4096, description="steps of each env between updates")
    minibatch: int = Field(default=1024, ge=2, le=2**20, description="steps in a gradient")
    epochs: int = Field(default=2, ge=1, le=100, description="passes over each rollout")
    gae_lambda: float = Field(default=0.8, ge=0, le=1, description="as in MaskablePPO")
    clip_range: float = Field(default=0.2, ge=0, le=10, description="as in MaskablePPO")
    value_weight: float = Field(default=0.5, ge=0, le=1000, description="MaskablePPO's `vf_coef`")

    @model_validator(mode="after")
    def _validate(self) -> Self:
        if not sum(self.opponents.values()):
            raise ValueError("opponents must give some agent a share above 0")
        if max(self.smoothing) > 1:
            raise ValueError("smoothing must be from 0 to 1")
        if max(self.assist) >= 1:
            raise ValueError("assist must be less than 1")
        if max(self.teacher_plays) > (self.kind == "imitation"):
            raise ValueError("teacher_plays must be from 0 to 1, and 0 in a ppo stage")
        return self

    @property
    def needs_teacher(self) -> bool:
        """Whether the teacher is asked for its move at every step."""
        return self.kind == "imitation" or max(self.imitation) > 0 or bool(self.copied)


class Config(RunConfig):
    """Everything that decides a run's result. The defaults serve a game that has no recipe."""

    task: str | None = Field(default=None, description="`--task`: it applies to all tables")
    teacher: tuple[str, ...] = Field(
        default=(BOT,), min_length=1, description="agents; a table takes the first that can play it"
    )
    teacher_temperature: float = Field(
        default=0.0,
        ge=0,
        le=1000,
        description="above 0, learn from a searching teacher's move values, on this scale",
    )
    policy_exponent: float = Field(
        default=1.0, ge=0, le=1, description="how far the target of that follows the policy"
    )
    envs: int = Field(default=512, ge=1, le=2**16, description="parallel envs, each one game")
    head_start: int = Field(
        default=0, ge=0, le=10**5, description="the most moves by `bot` that open a segment's games"
    )
    gamma: float = Field(default=1.0, ge=0, le=1, description="the discount")
    advantages_by_phase: bool = Field(
        default=False, description="whether each phase's advantages are standardised apart"
    )
    score_scale: float = Field(
        default=0.2, ge=1e-6, le=1000, description="the reward for a point, where points are paid"
    )
    exploiter_games: int = Field(
        default=2000, ge=1, le=10**6, description="the search for an exploiter, per million steps"
    )
    eval_games: int = Field(default=4000, ge=2, le=10**6, description="games in an evaluation")
    eval_opponent: str = Field(default=BOT, description="the agent that it is played against")
    temperature: float = Field(
        default=0.0, ge=0, le=100, description="of the saved agent: 0 takes the top action"
    )
    optimizer: Literal["adam", "muon"] = Field(
        default="adam", description="`muon` costs more a gradient, and learns more from it"
    )
    bfloat16: bool = Field(default=True, description="train in it, if the device has it")
    threads: int = Field(default=1, ge=1, le=1024, description="for torch and the teacher")
    network: NetworkConfig = Field(default=NetworkConfig(), description="see below")
    policy: str | None = Field(
        default=None, description="a record of `train`'s `policy`, which replaces `network`"
    )
    stages: tuple[Stage, ...] = Field(
        default=(Stage(),), min_length=1, max_length=64, description="see below"
    )

    @field_validator("teacher", mode="before")
    @classmethod
    def _as_list(cls, given: Any) -> Any:
        return [given] if isinstance(given, str) else given


def default_config(game: str) -> Config:
    """The `ppo` recipe of a `game`, or the generic one if it has none."""
    return Config.parse(read_recipe(game, "ppo"), "config key")


@dataclass(frozen=True)
class Rollouts:
    """How a segment is played: in `count` rollouts, of `length` steps in each of the `envs`."""

    envs: int
    length: int
    count: int
    seed: int

    @classmethod
    def of(cls, config: Config, segment: Segment[Stage]) -> Self:
        """Divide a segment's steps, and round them up to a whole number for each env."""
        wanted = len(segment.steps)
        envs = max(min(config.envs, wanted // _MIN_STEPS_PER_ENV), len(config.tables), 2)
        count = math.ceil(wanted / (envs * segment.stage.rollout))
        # The word "leg" is a part of every stored run's seeds.
        seed = derive_seed(config.seed, f"leg {segment.steps.start}")
        return cls(envs, math.ceil(wanted / (envs * count)), count, seed)

    @property
    def steps(self) -> int:
        """The steps of all envs together."""
        return self.envs * self.length * self.count
