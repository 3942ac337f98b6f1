"""Plays chunks of deals. An illegal move forfeits; an error stops the run, or forfeits too."""

import contextlib
import time
import traceback
from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np

from ...agents import Agent
from ...agents.registry import warm_agent
from ...agents.user.calls import MoveTimeoutError
from ...agents.user.wrappers import runs_user_code
from ...envs.core.game import Outcome
from ...envs.engine import GAMES, NOBODY, Failure, GamePool, Runner, compiled_bot, pack_replay
from ...envs.utils.errors import AstrozooError
from ...envs.utils.text import printable_lines
from ..config import Entrant, MatchConfig
from ..fingerprint import Fingerprint, fingerprint_of
from ..isolation.fork_server import CAN_FORK, ForkServer
from ..isolation.remote import CrashError, RemoteAgent, RemoteError
from ..isolation.timing import TimedAgent, warm_decisions
from ..report.moves import pack_moves
from ..results import Chunk, Counts, Fault, result_dtype
from .recorder import DecisionRecorder

MAX_FAULT_LENGTH = 8000  # characters
_COUNTED_AS = {MoveTimeoutError: "timeouts", CrashError: "crashes"}


class MatchWorker:
    """A match's agents, made once in each process. Close it, since some may have processes.

    Its `config` has the fingerprints of the agents that are made from files, or with `of_all` of
    every agent. A worker that is given that config refuses an agent that has changed since.
    """

    def __init__(self, config: MatchConfig, of_all: bool = False) -> None:
        self.config = config
        self._server: ForkServer | None = None
        with contextlib.ExitStack() as self._cleanup:
            self.agents: list[Agent | RemoteAgent] = []
            entrants = []
            for index, entrant in enumerate(config.entrants):
                self.agents.append(agent := self._make(index))
                if of_all or not entrant.live:
                    entrant = replace(entrant, fingerprint=_fingerprint(entrant, agent))
                entrants.append(entrant)
            self.config = replace(config, entrants=tuple(entrants))
            here = [agent for agent in self.agents if isinstance(agent, Agent)]
            for agent in here:
                agent.vet(config.env_config.options)
            # Compile now, so that no agent's clock runs meanwhile and workers find a full cache.
            warm_decisions(config.env_config, config.move_seconds is not None and self.has_users)
            for agent in here:
                warm_agent(agent, config.env_config)
            self.players = [self._player(agent) for agent in self.agents]
            self._cleanup = self._cleanup.pop_all()

    def _make(self, index: int) -> Agent | RemoteAgent:
        config, entrant = self.config, self.config.entrants[index]
        if CAN_FORK and config.game in GAMES and entrant.can_play_apart:
            if self._server is None:
                is_timed = config.move_seconds is not None
                self._server = ForkServer(partial(warm_decisions, config.env_config, is_timed))
                self._cleanup.callback(self._server.close)
            remote = RemoteAgent(self._server, config, index)
            self._cleanup.callback(remote.close)
            if not remote.traits.is_compiled:
                return remote
            remote.close()  # a compiled bot makes many moves in one call, which it can only do here
        return entrant.make(config.game, config.schedule.seed, index)

    def _player(self, agent: Agent | RemoteAgent) -> Agent | RemoteAgent | TimedAgent:
        """What the runner is given. A compiled bot takes microseconds, and is not timed."""
        if isinstance(agent, RemoteAgent) or compiled_bot(agent):
            return agent
        return TimedAgent(agent, self.config.move_seconds)

    @property
    def has_users(self) -> bool:
        """Whether any agent runs a user's code."""
        return any(isinstance(each, RemoteAgent) or runs_user_code(each) for each in self.agents)

    @property
    def takes_batches(self) -> bool:
        """Whether any agent is asked about many decisions in one call, and gains by that."""
        return any(not each.one_at_a_time for each in self.players if not isinstance(each, Agent))

    @property
    def concurrency(self) -> int:
        """The most games that any text agent asks about at once, or 0 if there is none."""
        return max(each.concurrency if not isinstance(each, Agent) else 0 for each in self.players)

    def close(self) -> None:
        """End the agents' processes."""
        self._cleanup.close()

    def play(self, deals: range) -> Chunk:
        """Play some deals, with all their games in progress at once."""
        started = time.perf_counter()
        chunk = _ChunkGames(self, deals).play()
        chunk.elapsed = time.perf_counter() - started
        return chunk


def _fingerprint(entrant: Entrant, agent: Agent | RemoteAgent) -> Fingerprint:
    if isinstance(agent, RemoteAgent):
        found = agent.traits.fingerprint
    elif entrant.fingerprint and runs_user_code(agent) and not isinstance(entrant.source, str):
        found = entrant.fingerprint  # an edit to its file does not change an object in memory
    else:
        found = fingerprint_of(entrant.source, agent)
    entrant.require_unchanged(found)
    return found


class _ChunkGames:
    """One chunk's games, and the results that they come to."""

    def __init__(self, worker: MatchWorker, deals: range) -> None:
        self.config, self.deals, schedule = worker.config, deals, worker.config.schedule
        self.ids, self.lineups = schedule.games(deals), schedule.lineups(deals)
        self.keeps_moves = not all(map(compiled_bot, worker.agents))
        keep_log = self.config.records or self.keeps_moves
        self.pool = GamePool(self.config.env_config, len(self.ids), keep_log)
        self.pool.reset(schedule.seeds(deals))
        self.results = np.zeros(len(self.ids), result_dtype(schedule.players))
        self.faults: dict[tuple[int, str], Fault] = {}
        self.counts: Counts = Counter()
        for agent in worker.agents:
            if isinstance(agent, RemoteAgent):
                agent.follow(self.pool, int(self.ids[0]))
        self.recorder = None
        if schedule.kind == "collection":
            self.recorder = DecisionRecorder(self.pool, worker.players, self.ids, self.lineups)
        self.runner = Runner(
            self.pool,
            worker.players,
            self.lineups,
            on_failure=self._on_failure,
            on_move=self.recorder.record if self.recorder else None,
            game_ids=self.ids,
            fill_batches=True,
        )

    def play(self) -> Chunk:
        pool = self.pool
        self.runner.play(pool.all)
        self._fill_in_results()
        # An agent whose `end` raises is reported, but the game is over and its result stands.
        self.runner.tell_results(pool.all, pool.rewards)
        for entrant, player in enumerate(self.runner.agents):
            if isinstance(player, RemoteAgent | TimedAgent):
                self.counts.update({(entrant, name): n for name, n in player.usage.items()})
                player.usage.clear()
        faults = sorted(self.faults.values())
        chunk = Chunk(self.deals, self.results, self.runner.seconds, faults, +self.counts)
        if self.config.records:
            labels = np.array([entrant.label for entrant in self.config.entrants], object)
            chunk.replays = [
                pack_replay(pool, index, labels[self.lineups[index]].tolist())
                for index in range(pool.count)
            ]
        if self.recorder:
            chunk.decisions = self.recorder.arrays()
        elif self.keeps_moves:
            chunk.moves = pack_moves(pool)
        return chunk

    def _on_failure(self, failure: Failure) -> None:
        error, kind = failure.error, "illegal" if failure.illegal else "error"
        is_described = failure.illegal or isinstance(error, (RemoteError, *_COUNTED_AS))
        text = str(error) if is_described else "".join(traceback.format_exception(error))
        text = text[-MAX_FAULT_LENGTH:].strip().encode(errors="backslashreplace").decode()
        fault = Fault(int(self.ids[failure.indices[0]]), failure.agent, kind, text)
        if not failure.illegal:
            if self.config.stops_on_error:
                raise _stopped(self.config, fault)
            raised, seats = self.results["raised"], (1 << failure.seats).astype(np.uint8)
            if name := _COUNTED_AS.get(type(error)):
                self.counts[failure.agent, name] += int(
                    (raised[failure.indices] & seats == 0).sum()
                )
            raised[failure.indices] |= seats
        self.faults[fault.entrant, kind] = min(fault, self.faults.get((fault.entrant, kind), fault))

    def _fill_in_results(self) -> None:
        pool, results = self.pool, self.results
        results["scores"], results["moves"] = pool.scores, pool.infos["moves"][:, : pool.players]
        results["offender"] = pool.infos["offender"]
        results["winners"] = pool.infos["winners"] if pool.players > 1 else 0
        results["illegal"] = (results["offender"] != NOBODY) & (results["raised"] == 0)
        results["truncated"] = pool.outcomes == Outcome.CUT_OFF


def _stopped(config: MatchConfig, fault: Fault) -> AstrozooError:
    advice = (
        ""
        if config.schedule.kind == "collection"
        else "\nThat is not counted. A run that has a folder `out` resumes from it with "
        'resume=True or --resume. To count a failure as a loss, give on_error="forfeit".'
    )
    return AstrozooError(
        f"The run has stopped, because {config.entrants[fault.entrant].label} failed in game "
        f"{fault.game}. {printable_lines(fault.text)}{advice}"
    )
