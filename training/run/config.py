"""The keys that all configs share, how configs and recipes are read, and how a run is divided."""

import itertools
import json
import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Literal, Self, TypeVar

from pydantic import Field

from ...envs.engine import find_game
from ...envs.utils.errors import AstrozooError
from ...envs.utils.files import as_path
from ...envs.utils.settings import Settings
from ...envs.utils.text import find, plain
from ...envs.utils.validation import MAX_SEED

MAX_BYTES = 2**20
RECIPES = Path(__file__).parents[1] / "recipes"
Source = str | os.PathLike[str]


class RunConfig(Settings):
    """The keys that every kind of training has. Each kind adds its own, and its `stages`."""

    format: Literal[1] = Field(default=1, description="the version of these keys")
    game: str | None = Field(default=None, description="if given, other games refuse the config")
    recipe: str = Field(default="ppo", description="if given, other recipes refuse the config")
    seed: int = Field(default=0, ge=0, le=MAX_SEED, description="`--seed`")
    steps: int = Field(default=2_000_000, ge=1, le=10**12, description="`--steps`, in decisions")
    options: dict[str, Any] = Field(default={}, description="`-o`: game options for all tables")
    tables: tuple[dict[str, Any], ...] = Field(
        default=({},),
        min_length=1,
        max_length=64,
        description="game options to train on; the envs are split evenly among them",
    )
    start: str | None = Field(default=None, description="`--start`: the weights to fine-tune")
    leg_steps: int = Field(default=250_000, ge=1, le=10**12, description="steps in a segment")
    snapshots: int = Field(default=3, ge=1, le=32, description="past segments' networks to keep")

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A copy with the keys in `changes` replaced. `options` and `network` change key by key."""
        self.parse(changes, "config key")
        merged = self.model_dump()
        for key, value in changes.items():
            name = find(key, merged, "config key")
            by_key = name in ("options", "network")
            merged[name] = merged[name] | _plain_keys(value) if by_key else value
        return self.parse(merged, "config key")

    def table_options(self, changes: Mapping[str, Any] | None = None) -> list[dict[str, Any]]:
        """The settings of each table, with `options` and then a stage's `changes` applied."""
        options = self.options | _plain_keys(changes or {})
        return [_plain_keys(each) | options for each in self.tables]


R = TypeVar("R", bound=RunConfig)
S = TypeVar("S")


def _plain_keys(keys: Mapping[str, Any]) -> dict[str, Any]:
    return {plain(key): value for key, value in keys.items()}


def read_recipe(game: str, recipe: str, task: str | None = None) -> dict[str, Any]:
    """Read the keys of `recipes/GAME/RECIPE.toml`, or else those of `recipes/RECIPE.toml`.

    Those of its table `by_task.TASK` replace the others, for `task` or else the recipe's own.
    """
    game = find_game(game).NAME
    files = {path.stem: path for each in (RECIPES, RECIPES / game) for path in each.glob("*.toml")}
    recipe = find(recipe, sorted(files), "recipe")
    keys = read_config(files[recipe])
    own: dict[str, Any] = keys.pop("by_task", {}).get(task or keys.get("task"), {})
    return keys | own | {"game": game, "recipe": recipe}


def read_config(file: Source, kind: type[RunConfig] | None = None) -> dict[str, Any]:
    """Read the keys of a TOML or JSON file, and check them if their `kind` is given."""
    path = as_path(file, "A config")
    try:
        with path.open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise AstrozooError(f"It is larger than {MAX_BYTES // 2**20} MiB.")
        text = content.decode("utf-8-sig")
        keys: dict[str, Any] = json.loads(text) if text.lstrip()[:1] == "{" else tomllib.loads(text)
        if kind:
            if "agent" in keys and "agent" not in kind.model_fields:
                raise AstrozooError("It is for an expert. Add --recipe expert.")
            kind.parse(keys, "config key")
    except UnicodeDecodeError:
        raise AstrozooError(f"The config {path} is not UTF-8 text. Save it as UTF-8.") from None
    except (OSError, ValueError, RecursionError) as error:
        reason = error.strerror if isinstance(error, OSError) else str(error)
        raise AstrozooError(f"Cannot use the config {path}. {reason}") from None
    return keys


@dataclass(frozen=True)
class Segment(Generic[S]):
    """The `steps` from one checkpoint to the next. A trainer may overshoot their end a little."""

    stage: S
    stage_number: int
    stage_steps: range
    steps: range

    def value(self, schedule: tuple[float, float], done: int) -> float:
        """The value of one of the stage's schedules after `done` steps of the run."""
        progress = min((done - self.stage_steps.start) / len(self.stage_steps), 1.0)
        return schedule[0] + (schedule[1] - schedule[0]) * progress


def stage_steps(config: RunConfig) -> list[range]:
    """The steps of each stage."""
    shares = list(itertools.accumulate(stage.share for stage in config["stages"]))
    ends = [0, *(round(config.steps * (share / shares[-1])) for share in shares)]
    return list(map(range, ends, ends[1:]))


def next_segment(config: RunConfig, done: int) -> Segment[Any]:
    """The segment that follows `done` steps, which must be fewer than the run has."""
    number, steps = next(each for each in enumerate(stage_steps(config)) if done < each[1].stop)
    end = steps.stop if steps.stop - done < 1.5 * config.leg_steps else done + config.leg_steps
    return Segment(config["stages"][number], number, steps, range(done, end))


def continued(stored: R, asked: R) -> R:
    """The config of a resumed run. It may only add steps, which go to the last stage."""
    for name, value in stored:
        if name != "steps" and _as_text(asked[name]) != _as_text(value):
            which = f", which is {value}" * isinstance(value, str | int | float)
            raise AstrozooError(
                f"--resume keeps a run's {name}{which}. To train on with other settings, start a "
                "new run with --start RUN."
            )
    if asked.steps < stored.steps:
        raise AstrozooError(f"This run has {stored.steps:,} steps; --resume can only add more.")
    if asked.steps == stored.steps:
        return stored
    lengths = [len(each) for each in stage_steps(stored)]
    lengths[-1] += asked.steps - stored.steps
    stages = [
        stage.model_dump() | {"share": length}
        for stage, length in zip(stored["stages"], lengths, strict=True)
        if length
    ]
    return stored.changed({"steps": asked.steps, "stages": stages})


def _as_text(value: Any) -> Any:
    """Spell a dict's values as they are typed, so that 3 and "3" are equal."""
    is_dict = isinstance(value, dict)
    return {key: str(each).lower() for key, each in value.items()} if is_dict else value
