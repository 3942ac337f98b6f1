"""The description of a network, which a config gives and a weights file keeps."""

from typing import Annotated

from pydantic import Field

from .sections import Section


class Group(Section):
    """Items of one kind, such as ship squares, which all pass through the same weights."""

    fields: tuple[str, ...] = Field(
        min_length=1, max_length=32, description="view fields that have a row for each item"
    )
    blocks: tuple[str, ...] = Field(
        default=(), max_length=32, description="action blocks that pick among the items"
    )
    targets: tuple[Annotated[int, Field(ge=0, le=2**16)], ...] = Field(
        default=(),
        max_length=4096,
        description="the rows that the blocks pick, if not all in order",
    )
    context: tuple[str, ...] = Field(
        default=(), max_length=32, description="view fields that the pointer reads directly"
    )
    neighbours: tuple[Annotated[int, Field(ge=-4096, le=4096)], ...] = Field(
        default=(), max_length=16, description="offsets of other rows that the pointer reads"
    )
    width: int = Field(default=64, ge=1, le=1024, description="units in the pointer's two layers")
    pooled: int = Field(default=0, ge=0, le=1024, description="units pooled into the trunk")
    levels: bool = Field(default=False, description="whether the pointer reads levels too")
    flat: bool = Field(default=True, description="whether the trunk also reads every row")


class Blueprint(Section):
    """A residual trunk, with a shared encoder and a pointer for each group of items."""

    width: int = Field(default=128, ge=1, le=4096, description="units in the trunk")
    depth: int = Field(default=1, ge=0, le=16, description="residual layers after the first")
    levels: tuple[str, ...] = Field(
        default=(), max_length=64, description="view fields that the trunk also reads as levels"
    )
    groups: tuple[Group, ...] = Field(default=(), max_length=16, description="see below")
