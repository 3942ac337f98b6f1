"""Hidden information."""

from ..core import Stream, rule
from .state import State


@rule
def resample(state: State, seat: int, stream: Stream) -> None:
    """Only future rolls are unknown, and core redraws the generators."""
