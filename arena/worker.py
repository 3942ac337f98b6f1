"""Plays chunks of deals. An agent that fails forfeits, and the other games go on."""

import time
import traceback
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..agents.registry import warm_agent
from ..agents.wrappers import runs_user_code
from ..envs.core.game import Outcome
from ..envs.engine import NOBODY, Decisions, Failure, GamePool, Runner, compiled_bot, pack_replay
from ..envs.utils.validation import Ints
from .config import MatchConfig
from .results import Chunk, Fault, result_dtype

MAX_FAULT_LENGTH = 8000  # characters


class MatchWorker:
    """A match's agents, made once in each process."""

    def __init__(self, config: MatchConfig) -> None:
        self.config = config
        self.agents = [
            entrant.make(config.game, config.schedule.seed, index)
            for index, entrant in enumerate(config.entrants)
        ]
        for agent in self.agents:
            agent.vet(config.env_config.options)
        self.has_users = any(map(runs_user_code, self.agents))
        # Compile now, so that no agent's clock runs meanwhile and workers find a full cache.
        for agent in self.agents:
            warm_agent(agent, config.env_config)

    def play(self, deals: range) -> Chunk:
        """Play some deals, with all their games in progress at once."""
        started = time.perf_counter()
        chunk = _ChunkGames(self, deals).play()
        chunk.elapsed = time.perf_counter() - started
        return chunk


class _ChunkGames:
    """One chunk's games, and the results that they come to."""

    def __init__(self, worker: MatchWorker, deals: range) -> None:
        self.config, self.deals, schedule = worker.config, deals, worker.config.schedule
        self.ids, self.lineups = schedule.games(deals), schedule.lineups(deals)
        keep_log = self.config.records or not all(map(compiled_bot, worker.agents))
        self.pool = GamePool(self.config.env_config, len(self.ids), keep_log)
        self.pool.reset(schedule.seeds(deals))
        self.results = np.zeros(len(self.ids), result_dtype(schedule.players))
        self.faults: dict[tuple[int, str], Fault] = {}
        self.recorder = DecisionRecorder(self.pool) if schedule.kind == "collection" else None
        self.runner = Runner(
            self.pool,
            worker.agents,
            self.lineups,
            on_failure=self._on_failure,
            on_move=self.recorder.record if self.recorder else None,
            game_ids=self.ids,
        )

    def play(self) -> Chunk:
        pool = self.pool
        self.runner.play(pool.all)
        self._fill_in_results()
        # An agent whose `end` raises is reported, but the game is over and its result stands.
        self.runner.tell_results(pool.all, pool.rewards)
        chunk = Chunk(self.deals, self.results, self.runner.seconds, sorted(self.faults.values()))
        if self.config.records:
            labels = np.array([entrant.label for entrant in self.config.entrants], object)
            chunk.replays = [
                pack_replay(pool, index, labels[self.lineups[index]].tolist())
                for index in range(pool.count)
            ]
        if self.recorder:
            chunk.decisions = self.recorder.arrays(self.ids, self.lineups)
        return chunk

    def _on_failure(self, failure: Failure) -> None:
        kind, text = "illegal", str(failure.error)
        if not failure.illegal:
            self.results["raised"][failure.indices] |= (1 << failure.seats).astype(np.uint8)
            kind, text = "error", "".join(traceback.format_exception(failure.error))
        text = text[-MAX_FAULT_LENGTH:].strip().encode(errors="backslashreplace").decode()
        fault = Fault(int(self.ids[failure.indices[0]]), failure.agent, kind, text)
        self.faults[fault.entrant, kind] = min(fault, self.faults.get((fault.entrant, kind), fault))

    def _fill_in_results(self) -> None:
        pool, results = self.pool, self.results
        results["scores"], results["moves"] = pool.scores, pool.infos["moves"][:, : pool.players]
        results["offender"] = pool.infos["offender"]
        results["winners"] = pool.infos["winners"] if pool.players > 1 else 0
        results["illegal"] = (results["offender"] != NOBODY) & (results["raised"] == 0)
        results["truncated"] = pool.outcomes == Outcome.CUT_OFF


class DecisionRecorder:
    """Records each decision of a chunk's games, for `collect`."""

    def __init__(self, pool: GamePool) -> None:
        self._pool = pool
        self._moves: list[tuple[NDArray[Any], ...]] = []

    def record(self, indices: Ints, actions: Ints) -> None:
        """Record a move before it is played. It observes again, as agents may edit their arrays."""
        seen = Decisions(self._pool, indices)
        self._moves.append((indices, seen.seat, seen.observation, seen.action_mask, actions))

    def arrays(self, ids: Ints, lineups: Ints) -> dict[str, NDArray[Any]]:
        """Once the games are over: game by game, and within a game move by move."""
        columns = [np.concatenate(column) for column in zip(*self._moves, strict=True)]
        self._moves.clear()
        order = columns[0].argsort(kind="stable")
        index, seat, observation, mask, action = (column[order] for column in columns)
        return {
            "observation": observation,
            "action_mask": mask,
            "action": action,
            "outcome": self._pool.rewards[index, seat],
            "game_id": ids[index],
            "seat": seat.astype(np.int8),
            "agent": lineups[index, seat].astype(np.int16),
            "truncated": self._pool.outcomes[index] == Outcome.CUT_OFF,
        }
