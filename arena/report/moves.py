"""The moves of a run's games, from which a report works out what happened in them.

Compiled bots play a game in microseconds and always in the same way, so their games are played
again on request. At a table with any other agent, the moves are kept.
"""

import contextlib
import pickle
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ...envs.engine import EnvConfig, GamePool, Moves, Playback, Runner, blank_origins, compiled_bot
from ...envs.utils.errors import AstrozooError
from ...envs.utils.validation import Ints
from ..config import MatchConfig

_GAMES_AT_ONCE = 128
_STORED = np.dtype("<i2")


def keeps_moves(config: MatchConfig, players: Sequence[Any]) -> bool:
    """Whether a run keeps its moves, since an autopilot or an agent that is not compiled plays."""
    return bool(config.task and config.task.phases) or not all(map(compiled_bot, players))


def pack_moves(pool: GamePool) -> bytes:
    """All moves of a pool's games, game by game."""
    return zlib.compress(np.concatenate(pool.moves()).astype(_STORED).tobytes(), 1)


class RunMoves:
    """Plays back a finished run.

    Args:
        config: The run's settings.
        games: Its results, which every playback has to agree with.
        packed: The kept moves, by their deals.
        agents: The run's agents.
    """

    def __init__(
        self, config: MatchConfig, games: Any, packed: dict[range, bytes], agents: Sequence[Any]
    ) -> None:
        self._settings, self._schedule = config.env_config.settings(), config.schedule
        self._deals, self._games, self._packed = config.deals, games, packed
        self._bots = [] if keeps_moves(config, agents) else list(agents)

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the bots if they do not pickle, as a user's own compiled one may not."""
        with contextlib.suppress(pickle.PicklingError, AttributeError):
            pickle.dumps(self._bots)
            return vars(self)
        return vars(self) | {"_bots": []}

    @property
    def env_config(self) -> EnvConfig:
        """The settings of the run's games."""
        return EnvConfig.parse(**self._settings)

    def play_back(self) -> Iterator[tuple[Ints, Playback]]:
        """Yield the games in batches: their numbers, and what happened in them."""
        config, schedule = self.env_config, self._schedule
        for deals, moves in self._played_again(config) if self._bots else self._kept():
            ids = schedule.games(deals)
            seeds = np.array(schedule.seeds(deals), np.uint64).view(np.int64)
            for first in range(0, len(ids), _GAMES_AT_ONCE):
                part = slice(first, first + _GAMES_AT_ONCE)
                origins = blank_origins(config.blank, seeds[part])
                playback = config.compiled.recorder.play(origins, True, moves[part])
                games = self._games[ids[part]]
                if not (
                    np.array_equal(playback.played, games["moves"].sum(axis=1))
                    and np.array_equal(
                        GamePool.holding(config, playback.states).scores, games["scores"]
                    )
                ):
                    raise AstrozooError(
                        "The run's games do not come out as they did: its saved moves are damaged, "
                        "or a bot or the rules have changed since. Play the run again."
                    )
                yield ids[part], playback

    def _played_again(self, config: EnvConfig) -> Iterator[tuple[range, list[Moves]]]:
        step = max(_GAMES_AT_ONCE // self._schedule.games_per_deal, 1)
        for first in range(0, self._deals, step):
            deals = range(first, min(first + step, self._deals))
            lineups = self._schedule.lineups(deals)
            pool = GamePool(config, len(lineups))
            pool.reset(self._schedule.seeds(deals))
            Runner(pool, self._bots, lineups).play(pool.all)
            yield deals, pool.moves()

    def _kept(self) -> Iterator[tuple[range, list[Moves]]]:
        if missing := self._deals - sum(map(len, self._packed)):
            raise AstrozooError(
                f"The moves of {missing * self._schedule.games_per_deal} games were not saved, as "
                "in a folder `out` from an earlier astrozoo. Play the run again, in a new folder."
            )
        for deals in sorted(self._packed, key=lambda deals: deals.start):
            stops = self._games["moves"][self._schedule.games(deals)].sum(axis=1).cumsum()
            try:
                data = zlib.decompressobj().decompress(self._packed[deals], 2 * int(stops[-1]) + 2)
                moves = np.frombuffer(data, _STORED)
            except (zlib.error, ValueError):
                moves = np.empty(0, _STORED)
            yield deals, np.split(moves, stops[:-1])
