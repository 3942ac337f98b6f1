"""Recorded games: reading, checking and stepping through them."""

from .replay import Move, Replay, ReplayFolder, load_replay

__all__ = ["Move", "Replay", "ReplayFolder", "load_replay"]
