"""Plays chunks of deals. An illegal move forfeits; an error stops the run, or forfeits too."""

import contextlib
import re
import time
import traceback
from collections import Counter
from dataclasses import replace

import numpy as np

from ...agents.scripted import default_agent
from ...agents.single_seat.games import phase_numbers
from ...agents.user.calls import MoveTimeoutError
from ...envs.core.game import Outcome
from ...envs.core.rng import derive_seed
from ...envs.engine import NOBODY, Autopilot, Failure, GamePool, Runner, pack_replay
from ...envs.utils.errors import AstrozooError
from ...envs.utils.text import printable_lines
from ..config import MatchConfig
from ..isolation import CrashError, Player, PlayerConfig, Players, RemoteError, warm_decisions
from ..report.moves import keeps_moves, pack_moves
from ..results import Chunk, Fault, first_faults, result_dtype
from .recorder import DecisionRecorder

MAX_FAULT_LENGTH = 8000  # characters
_COUNTED_AS = {MoveTimeoutError: "timeouts", CrashError: "crashes"}


class MatchWorker:
    """A match's players, made once in each process. Close it, since some may have processes.

    Its `config` has the fingerprints of the agents that are made from files, or with `of_all` of
    every agent. A worker that is given that config refuses an agent that has changed since.
    """

    def __init__(self, config: MatchConfig, of_all: bool = False) -> None:
        self.everyone: list[Player] = []
        maker, entrants, seconds = Players(), [], config.move_seconds
        self.close = maker.close
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(self.close)
            for number, entrant in enumerate(config.everyone):
                seed = derive_seed(config.schedule.seed, f"entrant {number}")
                is_pinned = of_all or not entrant.live
                own = PlayerConfig(entrant, config.env_config, seed, number, seconds, is_pinned)
                self.everyone.append(player := maker.make(own))
                entrant.require_unchanged(found := player.traits.fingerprint or entrant.fingerprint)
                entrants.append(replace(entrant, fingerprint=found))
            teacher = entrants.pop() if config.teacher else None
            self.config = replace(config, entrants=tuple(entrants), teacher=teacher)
            self.players = self.everyone[: len(entrants)]
            self.teacher = self.everyone[-1] if teacher else None
            self.has_users = any(player.traits.runs_user_code for player in self.everyone)
            self.autopilot = None
            if config.task and config.task.phases:
                phases = phase_numbers(config.env_config, config.task.phases)
                self.autopilot = Autopilot(default_agent(config.game), phases, holder=0)
            # Compile now, so that no agent's clock runs meanwhile and workers find a full cache.
            warm_decisions(config.env_config, seconds is not None and self.has_users)
            for player in self.everyone:
                player.warm()
            on_failure.pop_all()

    def play(self, deals: range) -> Chunk:
        """Play some deals, with all their games in progress at once."""
        return _ChunkGames(self, deals).play()


class _ChunkGames:
    """One chunk's games, and the results that they come to."""

    def __init__(self, worker: MatchWorker, deals: range) -> None:
        self.started = time.perf_counter()
        self.config, schedule = worker.config, worker.config.schedule
        self.ids, self.lineups = schedule.games(deals), schedule.lineups(deals)
        self.keeps_moves = keeps_moves(self.config, worker.players)
        keep_log = self.config.records or self.keeps_moves
        self.pool = GamePool(self.config.env_config, len(self.ids), keep_log)
        self.pool.reset(schedule.seeds(deals))
        self.results = np.zeros(len(self.ids), result_dtype(schedule.players))
        self.chunk = Chunk(deals, self.results, np.zeros(len(worker.players)))
        self.errors: dict[int, str] = {}  # each game's first, for its replay
        self.recorder = None
        if schedule.kind == "collection":
            self.recorder = DecisionRecorder(
                self.pool, worker.players, worker.teacher, self.ids, self.lineups
            )
        self.runner = Runner(
            self.pool,
            worker.players,
            self.lineups,
            on_failure=self._on_failure,
            on_move=self.recorder.record if self.recorder else None,
            game_ids=self.ids,
            autopilot=worker.autopilot,
            fill_batches=True,
        )

    def play(self) -> Chunk:
        pool, chunk = self.pool, self.chunk
        self.runner.play(pool.all)
        self._fill_in_results()
        # An agent whose `end` raises is reported, but the game is over and its result stands.
        self.runner.tell_results(pool.all, pool.returns(pool.all))
        for entrant, player in enumerate(self.runner.agents):
            chunk.counts += Counter({(entrant, name): n for name, n in player.usage.items()})
            player.usage.clear()
        if self.config.records:
            labels = np.array([entrant.label for entrant in self.config.entrants], object)
            for index, game in enumerate(self.ids.tolist()):
                names = labels[self.lineups[index]].tolist()
                chunk.replays[game] = pack_replay(pool, index, names, self.errors.get(index))
        if self.recorder:
            chunk.decisions = self.recorder.arrays()
        elif self.keeps_moves:
            chunk.moves = pack_moves(pool)
        chunk.seconds, chunk.elapsed = self.runner.seconds, time.perf_counter() - self.started
        return chunk

    def _on_failure(self, failure: Failure) -> None:
        error, kind = failure.error, "illegal" if failure.illegal else "error"
        is_described = failure.illegal or isinstance(error, (RemoteError, *_COUNTED_AS))
        text = str(error) if is_described else "".join(traceback.format_exception(error))
        text = text[-MAX_FAULT_LENGTH:].strip().encode(errors="backslashreplace").decode()
        fault = Fault(int(self.ids[failure.indices[0]]), failure.agent, kind, text)
        # A replay is passed on to others, so it keeps the message without the traceback's frames.
        message = re.split(r"(?m)^  .*\n", text)[-1]
        for index in failure.indices.tolist():
            self.errors.setdefault(index, message)
        if self.recorder or (self.config.stops_on_error and not failure.illegal):
            raise _stopped(self.config, fault)
        if not failure.illegal:
            raised, seats = self.results["raised"], (1 << failure.seats).astype(np.uint8)
            if name := _COUNTED_AS.get(type(error)):
                is_new = raised[failure.indices] & seats == 0
                self.chunk.counts[failure.agent, name] += int(is_new.sum())
            raised[failure.indices] |= seats
        self.chunk.faults = first_faults([*self.chunk.faults, fault])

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
