"""Recorded games: reading, checking and stepping through them."""

from .replay import Move, Replay, ReplayFolder, load_replay

Shelf = ReplayFolder  # as the pickled reports of release 0.1.0 name it
