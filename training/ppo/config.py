"""A training config: its keys, how it is read from a file, and how it divides a run."""

import itertools
import json
import math
import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import Field, field_validator, model_validator

from ...agents.neural.architecture import NetworkConfig
from ...envs.core.rng import derive_seed
from ...envs.engine import find_game
from ...envs.utils.errors import AstrozooError
from ...envs.utils.files import as_path
from ...envs.utils.settings import Section
from ...envs.utils.text import find, plain
from ...envs.utils.validation import MAX_SEED

MAX_BYTES = 2**20
CURRENT, SNAPSHOTS, BOT = "current", "snapshots", "bot"
# A bare word could be the folder of a run.
WILD, EXPLOITER = "scripted:wild", "scripted:exploiter"
_RECIPES = Path(__file__).parents[1] / "recipes"
_Amount = Annotated[float, Field(ge=0, le=1000)]
Schedule = tuple[_Amount, _Amount]
_SCHEDULES = ("learning_rate", "entropy", "shaping", "imitation", "smoothing", "teacher_plays")
_MIN_STEPS_PER_ENV = 8


class Stage(Section):
    """A part of a run. A schedule is a number, or `[first, last]` with a straight line between."""

    kind: Literal["ppo", "imitation"] = Field(
        default="ppo", description="`imitation` follows the teacher alone; both train the critic"
    )
    share: float = Field(default=1.0, ge=1e-6, le=1e12, description="its part of the steps")
    opponents: dict[str, _Amount] = Field(
        default={BOT: 2, CURRENT: 1, SNAPSHOTS: 1},
        description="the league: agents or the names above, each with its share",
    )
    learning_rate: Schedule = Field(default=(0.002, 0.0), description="a schedule")
    entropy: Schedule = Field(
        default=(0.03, 0.0), description="a schedule: PPO's bonus for entropy"
    )
    shaping: Schedule = Field(
        default=(0.0, 0.0),
        description="a schedule: the reward for a point gained on the rivals' mean",
    )
    imitation: Schedule = Field(
        default=(0.0, 0.0), description="a schedule: the weight of the imitation loss"
    )
    smoothing: Schedule = Field(
        default=(0.0, 0.0),
        description="a schedule: label smoothing, which spreads this share over all legal moves",
    )
    copied: dict[str, _Amount] = Field(
        default={},
        description="phases that only follow the teacher, unsmoothed, each with its weight",
    )
    teacher_plays: Schedule = Field(
        default=(0.0, 0.0), description="a schedule: the share of moves that the teacher makes"
    )
    rollout: int = Field(default=32, ge=1, le=4096, description="steps of each env between updates")
    minibatch: int = Field(default=1024, ge=2, le=2**20, description="steps in a gradient")
    epochs: int = Field(default=2, ge=1, le=100, description="passes over each rollout")
    gae_lambda: float = Field(default=0.8, ge=0, le=1, description="as in MaskablePPO")
    clip_range: float = Field(default=0.2, ge=0, le=10, description="as in MaskablePPO")
    value_weight: float = Field(default=0.5, ge=0, le=1000, description="MaskablePPO's `vf_coef`")

    @field_validator(*_SCHEDULES, mode="before")
    @classmethod
    def _as_schedule(cls, given: Any) -> Any:
        ends = given if isinstance(given, list | tuple) else (given, given)
        if len(ends) != 2:
            raise ValueError("it must be a number, or a first and a last one as in [0.1, 0]")
        return ends

    @model_validator(mode="after")
    def _validate(self) -> Self:
        if not sum(self.opponents.values()):
            raise ValueError("opponents must give some agent a share above 0")
        if max(self.smoothing) > 1:
            raise ValueError("smoothing must be from 0 to 1")
        if max(self.teacher_plays) > (self.kind == "imitation"):
            raise ValueError("teacher_plays must be from 0 to 1, and 0 in a ppo stage")
        return self

    @property
    def needs_teacher(self) -> bool:
        """Whether the teacher is asked for its move at every step."""
        return self.kind == "imitation" or max(self.imitation) > 0 or bool(self.copied)


class RunConfig(Section):
    """The keys that the recipes of policies and of experts share."""

    format: Literal[1] = Field(default=1, description="the version of these keys")
    game: str | None = Field(default=None, description="if given, other games refuse the config")
    seed: int = Field(default=0, ge=0, le=MAX_SEED, description="`--seed`")
    steps: int = Field(default=2_000_000, ge=1, le=10**12, description="`--steps`, in decisions")
    options: dict[str, Any] = Field(default={}, description="`-o`: game options for all tables")
    tables: tuple[dict[str, Any], ...] = Field(
        default=({},),
        min_length=1,
        max_length=64,
        description="game options to train on; the envs are split evenly among them",
    )

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A copy with the keys in `changes` replaced. `options` and `network` change key by key."""
        self.parse(changes, "config key")
        merged = self.model_dump()
        for key, value in changes.items():
            name = find(key, merged, "config key")
            by_key = name in ("options", "network")
            merged[name] = merged[name] | _plain_keys(value) if by_key else value
        return self.parse(merged, "config key")

    def table_options(self) -> list[dict[str, Any]]:
        """The settings of each of `tables`, with `options` applied."""
        return [_plain_keys(table) | self.options for table in self.tables]


R = TypeVar("R", bound=RunConfig)


class Config(RunConfig):
    """Everything that decides a run's result. The defaults serve a game that has no recipe."""

    start: str | None = Field(
        default=None, description="`--start`: `pretrained`, a run or a weights file to fine-tune"
    )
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
    score_scale: float = Field(
        default=0.2, ge=1e-6, le=1000, description="the reward for a point, where points are paid"
    )
    snapshots: int = Field(
        default=3, ge=1, le=32, description="how many past segments' policies stay"
    )
    exploiter_games: int = Field(
        default=2000, ge=1, le=10**6, description="the search for an exploiter, per million steps"
    )
    leg_steps: int = Field(
        default=250_000, ge=1, le=10**12, description="steps in a segment, between checkpoints"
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
    """The recipe of a `game`, or the generic one if it has none."""
    name = find_game(game).NAME
    path = _RECIPES / name / "ppo.toml"
    return Config(game=name).changed(read_config(path) if path.is_file() else {})


def read_config(file: str | os.PathLike[str], kind: type[RunConfig] = Config) -> dict[str, Any]:
    """The checked keys of a TOML file, or of a JSON one such as a run's `config.json`."""
    path = as_path(file, "A config")
    try:
        with path.open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise AstrozooError(f"It is larger than {MAX_BYTES // 2**20} MiB.")
        text = content.decode("utf-8-sig")
        keys: dict[str, Any] = json.loads(text) if text.lstrip()[:1] == "{" else tomllib.loads(text)
        if "agent" in keys and kind is Config:
            raise AstrozooError("It is for an expert. Add --agent expert.")
        kind.parse(keys, "config key")
    except UnicodeDecodeError:
        raise AstrozooError(f"The config {path} is not UTF-8 text. Save it as UTF-8.") from None
    except (OSError, ValueError, RecursionError) as error:
        reason = error.strerror if isinstance(error, OSError) else str(error)
        raise AstrozooError(f"Cannot use the config {path}. {reason}") from None
    return keys


def schedule_value(schedule: Schedule, progress: float) -> float:
    """A schedule's value at some progress through its stage, from 0 to 1."""
    return schedule[0] + (schedule[1] - schedule[0]) * progress


def _plain_keys(table: Mapping[str, Any]) -> dict[str, Any]:
    return {plain(key): value for key, value in table.items()}


@dataclass(frozen=True)
class Segment:
    """The steps from one checkpoint to the next: `rollouts` rollouts of `rollout` steps an env."""

    stage: Stage
    stage_number: int
    stage_steps: range
    seed: int
    envs: int
    rollout: int
    rollouts: int

    @property
    def steps(self) -> int:
        """The segment's steps in all its envs together."""
        return self.envs * self.rollout * self.rollouts

    def progress(self, done: int) -> float:
        """How far through its stage a run is after this many steps, from 0 to 1."""
        return min((done - self.stage_steps.start) / len(self.stage_steps), 1.0)


def stage_steps(config: RunConfig) -> list[range]:
    """The steps of each stage."""
    shares = list(itertools.accumulate(stage.share for stage in config["stages"]))
    ends = [0, *(round(config.steps * (share / shares[-1])) for share in shares)]
    return list(map(range, ends, ends[1:]))


def next_segment(config: Config, done: int) -> Segment:
    """The segment that follows `done` steps, which must be fewer than the run has."""
    number, steps = next(each for each in enumerate(stage_steps(config)) if done < each[1].stop)
    stage, left = config.stages[number], steps.stop - done
    wanted = left if left < 1.5 * config.leg_steps else config.leg_steps
    envs = max(min(config.envs, wanted // _MIN_STEPS_PER_ENV), len(config.tables), 2)
    rollouts = math.ceil(wanted / (envs * stage.rollout))
    rollout = math.ceil(wanted / (envs * rollouts))
    # The word "leg" is a part of every stored run's seeds.
    return Segment(
        stage, number, steps, derive_seed(config.seed, f"leg {done}"), envs, rollout, rollouts
    )


def extended(config: R, steps: int) -> R:
    """The same run with more steps, all in its last stage."""
    lengths = [len(each) for each in stage_steps(config)]
    lengths[-1] += steps - config.steps
    stages = [
        stage.model_dump() | {"share": length}
        for stage, length in zip(config["stages"], lengths, strict=True)
        if length
    ]
    return config.changed({"steps": steps, "stages": stages})
