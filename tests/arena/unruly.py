"""Dice bots that fail in set games. Otherwise each plays the first legal move."""

import asyncio
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

from astrozoo import agents


def exiting(observation, mask):
    os._exit(0)


class Hanging:
    """Sleeps, spins or ignores the alarm, at its second move of every third game."""

    def act(self, decisions):
        [game], [move] = decisions.game_id, decisions.move
        if move == 1 and game % 3 == 0:
            if game == 0:
                signal.signal(signal.SIGALRM, signal.SIG_IGN)
                helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
                Path(os.environ["ARENA_TEST"], "helper").write_text(str(helper.pid))
            while game % 2:
                pass
            time.sleep(600)
        return decisions.action_mask.argmax(axis=1)


class Crashing:
    """Ends its process at its second move of every fourth game, in two ways."""

    def act(self, decisions):
        for game, move in zip(decisions.game_id, decisions.move, strict=True):
            if move == 1 and game % 4 == 1:
                os._exit(0) if game % 8 == 1 else os.kill(os.getpid(), signal.SIGKILL)
        return decisions.action_mask.argmax(axis=1)


class Offline:
    """An async bot whose network is down in game 30, until there is a file named `up`."""

    async def act(self, decisions):
        await asyncio.sleep(0)
        if 30 in decisions.game_id and not Path(os.environ["ARENA_TEST"], "up").exists():
            raise ConnectionError("no route")
        return decisions.action_mask.argmax(axis=1)


async def _mumble(prompt):
    """Needs to be asked twice."""
    if "could not be played" not in prompt:
        return "Hmm."
    return re.search(r"# Your moves\n\n(\d+)", prompt)[1]


text = agents.text_agent("empire_admiral_fleet", _mumble)
