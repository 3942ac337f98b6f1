"""Users' bots, for tests that name them by path so that workers can play them."""

import os
import signal
from pathlib import Path

import numpy as np
import psutil


def _worker():
    """The process that plays the games. Its fork server started this bot's."""
    server = psutil.Process().parent()
    assert "fork_server" in str(server.cmdline())
    return server.ppid()


def first(observation, mask):
    return np.flatnonzero(mask)[0]


def chatty(observation, mask):
    print("thinking")
    os.write(1, b"from C\n")
    return first(observation, mask)


def failing(observation, mask):
    raise KeyError("no such plan")


class Witness:
    """Plays like `first`, and leaves its worker's process id in the folder ARENA_TEST."""

    def act(self, decisions):
        Path(os.environ["ARENA_TEST"], f"{_worker()}.pid").touch()
        return decisions.action_mask.argmax(axis=1)


class Mortal(Witness):
    """Kills its worker, the first time that any of them reaches game 20."""

    def act(self, decisions):
        mark = Path(os.environ["ARENA_TEST"], "died")
        if 20 in decisions.game_id and not mark.exists():
            mark.touch()
            os.kill(_worker(), signal.SIGKILL)
        return super().act(decisions)


class Stalling(Witness):
    """Waits for a signal at game 20, until there is a file named `go`."""

    def act(self, decisions):
        folder = Path(os.environ["ARENA_TEST"])
        if 20 in decisions.game_id and not (folder / "go").exists():
            (folder / "stalled").touch()
            signal.pause()
        return super().act(decisions)


class Sure:
    def act(self, decisions):
        return decisions.action_mask.argmax(axis=1)

    def probabilities(self, decisions):
        return np.eye(decisions.action_mask.shape[1])[self.act(decisions)]
