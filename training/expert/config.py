"""The config of an expert's run."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from ...envs.utils.settings import Settings
from ..run.config import RunConfig

_Share = Annotated[float, Field(ge=0, le=1)]
_Rate = Annotated[float, Field(gt=0, le=0.1)]


class ExpertStage(Settings):
    """A part of a run. A pair of values is a schedule, from the stage's start to its end."""

    kind: ClassVar[str] = "td"  # as a run's lines name the stage

    share: float = Field(default=1, gt=0, description="its part of the steps, against the others'")
    games: int = Field(default=1000, ge=1, le=10**5, description="games played between updates")
    experts: _Share = Field(default=0, description="the share of seats that the expert holds")
    past: _Share = Field(default=0.2, description="the share of those held by an earlier self")
    budget: int = Field(default=32, ge=1, le=10**6, description="the expert's budget in them")
    styles: _Share = Field(
        default=0.2, description="the share of bots that have a style, or shaken weights"
    )
    noise: _Share = Field(default=0.02, description="a bot's mean chance of a random move")
    explore: _Share = Field(
        default=0.0, description="a seat's chance of a random candidate, at which returns are cut"
    )
    worlds: int = Field(
        default=0,
        ge=0,
        le=100,
        description="other worlds in which a step is played, to cancel luck",
    )
    td_lambda: tuple[_Share, _Share] = Field(default=(0.9, 0.6), description="λ of TD(λ)")
    learning_rate: tuple[_Rate, _Rate] = Field(default=(3e-3, 1e-4), description="of AdamW")
    replay: float = Field(
        default=0, ge=0, le=7, description="older positions learnt again, for each new one"
    )
    batch_size: int = Field(default=256, ge=1, le=2**16, description="positions in a minibatch")
    mix_tables: bool = Field(
        default=True,
        description="a minibatch holds all tables, so that the network tells them apart",
    )


class ExpertConfig(RunConfig):
    """Everything that decides an expert's run. The defaults serve a game that has no recipe."""

    agent: Literal["expert"] = Field(default="expert", description="marks an expert's config")
    recipe: str = Field(default="expert", description="if given, other recipes refuse the config")
    leg_steps: int = Field(default=500_000, ge=1, le=10**12, description="steps in a segment")
    weight_decay: float = Field(default=0.05, ge=0, le=10, description="of AdamW")
    gain_weight: float = Field(
        default=4, ge=0, le=1000, description="of the loss on gains, beside that on win chances"
    )
    eval_games: int = Field(default=200, ge=2, le=10**6, description="games in an evaluation")
    eval_budget: int = Field(default=32, ge=1, le=10**6, description="the expert's budget in them")
    stages: tuple[ExpertStage, ...] = Field(
        default=(ExpertStage(games=500),), min_length=1, max_length=64, description="see below"
    )
