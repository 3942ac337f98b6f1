"""Plays chunks of deals. An agent that fails forfeits, and the other games go on."""

import time
import traceback
from typing import Any

import numpy as np

from ..agents import Agent
from ..agents.users import FunctionAgent
from ..envs.adapters.replay_file import pack_replay
from ..envs.core.bots import Bot
from ..envs.core.contract import Outcome
from ..envs.core.decisions import Decisions
from ..envs.core.errors import IllegalActionError
from ..envs.core.inputs import Ints, action_array, one_action
from ..envs.core.kernels import FORFEIT
from ..envs.core.ledger import NOBODY
from ..envs.core.names import seat_name
from ..envs.core.rows import Rows
from .entrants import is_users
from .plan import Plan
from .results import Chunk, Fault, result_dtype
from .transcript import Transcript

LONGEST_FAULT = 8000  # characters
# A bot that calls sys.exit() has failed like any other; Ctrl-C is the user's.
_FAILURES = (Exception, SystemExit)


class Host:
    """A plan's agents, made once in each process."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.agents = [
            entrant.make(plan.game, plan.schedule.seed, index)
            for index, entrant in enumerate(plan.entrants)
        ]
        for agent in self.agents:
            agent.vet(plan.terms.options)
        self.has_users = any(map(is_users, self.agents))
        self._warm()

    def _warm(self) -> None:
        """Compile now, so that no agent's clock runs meanwhile and workers find a full cache."""
        rows = Rows(self.plan.terms, 1)
        rows.reset(0)
        for agent in self.agents:
            if is_users(agent) or agent.remembers:
                _ = rows.engine.look.run
            elif bot := self.compiled_bot(agent):
                bot.play(rows, rows.all[:0], rows.all[:0])
            else:
                getattr(agent, "warm", lambda: None)()
                agent.act(Decisions(rows, rows.all))

    def compiled_bot(self, agent: Agent) -> Bot | None:
        """The bot that plays an agent's moves in runs, unless each move has to be seen."""
        bot = getattr(agent, "bot", None)
        return bot if isinstance(bot, Bot) and self.plan.schedule.kind != "collection" else None

    def play(self, deals: range) -> Chunk:
        started = time.perf_counter()
        chunk = _Games(self, deals).play()
        chunk.elapsed = time.perf_counter() - started
        return chunk


class _Games:
    """One chunk's games, all in progress at once."""

    def __init__(self, host: Host, deals: range) -> None:
        self.host, self.plan, self.deals = host, host.plan, deals
        schedule = self.plan.schedule
        self.ids, self.lineups = schedule.games(deals), schedule.lineups(deals)
        keep_log = self.plan.records or not all(map(host.compiled_bot, host.agents))
        self.rows = Rows(self.plan.terms, len(self.ids), keep_log)
        self.rows.reset(schedule.seeds(deals))
        self.results = np.zeros(len(self.ids), result_dtype(schedule.players))
        self.seconds = np.zeros(len(host.agents))
        self.faults: dict[tuple[int, str], Fault] = {}
        self.transcript = Transcript(self.rows) if schedule.kind == "collection" else None

    def play(self) -> Chunk:
        rows, seat_bits = self.rows, 1 << np.arange(self.rows.players)
        present = np.unique(self.lineups).tolist()
        seats_of = {entrant: (self.lineups == entrant) @ seat_bits for entrant in present}
        playing = rows.all
        while (playing := playing[rows.outcomes[playing] == Outcome.PLAYING]).size:
            holders = self.lineups[playing, rows.seats[playing]]
            for entrant in np.flatnonzero(np.bincount(holders)).tolist():
                self._move(entrant, playing[holders == entrant], seats_of[entrant])
        self._book()
        self._tell_results()
        chunk = Chunk(self.deals, self.results, self.seconds, sorted(self.faults.values()))
        if self.plan.records:
            labels = np.array([entrant.label for entrant in self.plan.entrants], object)
            chunk.replays = [
                pack_replay(rows, row, labels[self.lineups[row]].tolist())
                for row in range(rows.count)
            ]
        if self.transcript:
            chunk.decisions = self.transcript.arrays(self.ids, self.lineups)
        return chunk

    def _move(self, entrant: int, which: Ints, seats: Ints) -> None:
        rows, started = self.rows, time.perf_counter()
        if bot := self.host.compiled_bot(self.host.agents[entrant]):
            bot.play(rows, which, seats[which])
            self.seconds[entrant] += time.perf_counter() - started
            return
        actions = self._ask(entrant, which)
        self.seconds[entrant] += time.perf_counter() - started
        if self.transcript:
            self.transcript.note(which, actions)
        rows.make_room()
        rows.move(which, actions)

    def _ask(self, entrant: int, which: Ints) -> Ints:
        """An agent's actions, with `FORFEIT` wherever it failed."""
        agent, decisions = self.host.agents[entrant], Decisions(self.rows, which, self.ids[which])
        actions = np.full(len(which), FORFEIT)
        if isinstance(agent, FunctionAgent):
            for index in range(len(which)):
                try:
                    actions[index] = agent.act_in(decisions, index)
                except _FAILURES as error:
                    self._blame(entrant, which[index : index + 1], error)
            answered = actions != FORFEIT
        else:
            try:
                actions, answered = self._one_each(agent.act(decisions), len(which)), np.True_
            except _FAILURES as error:
                self._blame(entrant, which, error)
                return actions
        in_space = (actions >= 0) & (actions < self.rows.engine.action_count)
        legal = in_space & (self.rows.masks[which, actions * in_space] != 0)
        if (illegal := np.flatnonzero(answered & ~legal)).size:
            self._object(entrant, int(which[illegal[0]]), int(actions[illegal[0]]))
        return np.where(legal, actions, FORFEIT)

    @staticmethod
    def _one_each(answer: Any, count: int) -> Ints:
        if len(actions := action_array(answer)) != count:
            raise IllegalActionError(f"act gave {len(actions)} actions for {count} decisions.")
        return actions

    def _object(self, entrant: int, row: int, action: int) -> None:
        engine, who = self.rows.engine, seat_name(self.rows.seats[row])
        try:
            text = engine.illegal_message(
                who, one_action(action, engine.action_count), self.rows.masks[row]
            )
        except IllegalActionError as error:
            text = str(error)
        self._note(entrant, row, "illegal", text)

    def _blame(self, entrant: int, which: Ints, error: BaseException) -> None:
        """An answer that is no action is an illegal move; anything else is an error."""
        if isinstance(error, IllegalActionError):
            self._note(entrant, int(which[0]), "illegal", str(error))
        else:
            self._note_error(entrant, which, self.rows.seats[which], error)

    def _note_error(self, entrant: int, which: Ints, seats: Any, error: BaseException) -> None:
        self.results["raised"][which] |= (1 << np.asarray(seats, np.int64)).astype(np.uint8)
        self._note(entrant, int(which[0]), "error", "".join(traceback.format_exception(error)))

    def _note(self, entrant: int, row: int, kind: str, text: str) -> None:
        text = text[-LONGEST_FAULT:].strip().encode(errors="backslashreplace").decode()
        fault = Fault(int(self.ids[row]), entrant, kind, text)
        self.faults[entrant, kind] = min(fault, self.faults.get((entrant, kind), fault))

    def _book(self) -> None:
        rows, results = self.rows, self.results
        results["scores"], results["moves"] = rows.scores, rows.ledgers["moves"][:, : rows.players]
        results["offender"] = rows.ledgers["offender"]
        results["winners"] = rows.ledgers["winners"] if rows.players > 1 else 0
        results["illegal"] = (results["offender"] != NOBODY) & (results["raised"] == 0)
        results["truncated"] = rows.outcomes == Outcome.CUT_OFF

    def _tell_results(self) -> None:
        """An agent whose `end` raises is reported, but the game is over and its result stands."""
        for entrant, agent in enumerate(self.host.agents):
            if agent.remembers:
                for row, seat in np.argwhere(self.lineups == entrant).tolist():
                    try:
                        agent.end(int(self.ids[row]), seat, float(self.rows.rewards[row, seat]))
                    except _FAILURES as error:
                        self._note_error(entrant, np.array([row]), seat, error)
