"""The one loop in which agents play seats, behind the arena and the single-seat environments."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..utils.answers import AGENT_ERRORS, answers
from ..utils.errors import IllegalActionError
from ..utils.text import seat_name
from ..utils.validation import Floats, Ints, action_array, one_action
from .autopilot import LEARNER, Autopilot
from .bots import Bot
from .decisions import Decisions
from .pool import GamePool
from .step_kernels import FORFEIT


@dataclass(frozen=True)
class Failure:
    """An agent's error or illegal move in some games, where it held `seats`."""

    agent: int
    indices: Ints
    seats: Ints
    error: BaseException
    illegal: bool = False


class Runner:
    """Lets agents play their seats in a pool's games.

    Args:
        pool: The games.
        agents: The players. Each has `act`, or with `on_failure` it may have `act_each` instead.
        lineups: [games, players], the position in `agents` of each seat's player, or `LEARNER`.
            The caller may change a game's row between calls.
        on_failure: Called when an agent raises or answers illegally; that seat then forfeits. With
            None the error is raised, and an illegal action is treated as `on_illegal` says.
        on_move: Called with the indices and actions of every move, before it is played.
        game_ids: The `game_id` that agents are told for each game, if not the pool's own.
        autopilot: Who makes some of one player's decisions, by default the learner's.
        skip_forced: Whether to play for the learner where only one action is legal.
        fill_batches: Whether to ask, of the agents that are not compiled, only the one with the
            most games waiting, so that the others' batches grow meanwhile.
    """

    def __init__(
        self,
        pool: GamePool,
        agents: Sequence[Any],
        lineups: Ints,
        *,
        on_failure: Callable[[Failure], None] | None = None,
        on_move: Callable[[Ints, Ints], None] | None = None,
        game_ids: Ints | None = None,
        autopilot: Autopilot | None = None,
        skip_forced: bool = False,
        fill_batches: bool = False,
    ) -> None:
        self.pool, self.agents, self.lineups = pool, list(agents), lineups
        self.autopilot, self.skip_forced = autopilot, skip_forced
        self._on_failure, self._on_move, self._ids = on_failure, on_move, game_ids
        # Compiled bots make many moves in one call, unless each move has to be seen.
        self._bots = [None if on_move else compiled_bot(agent) for agent in agents]
        self._pilot = None if on_move or not autopilot else compiled_bot(autopilot.agent)
        if autopilot and not self._pilot and autopilot.holder != LEARNER:
            self._bots[autopilot.holder] = None  # it has to stop for its autopilot
        self._fill_batches = fill_batches
        self._seat_bits = 1 << np.arange(pool.players)
        # Each agent's time to move so far.
        self.seconds = np.zeros(len(agents))

    def play(self, indices: Ints) -> None:
        """Play on in some games until each is over, or the learner has a decision to make."""
        pool = self.pool
        if len(self._bots) == 1 and self._bots[0] and (self._pilot or not self.autopilot):
            self._move(0, indices, self.skip_forced)  # the usual table takes one call
            return
        while (indices := indices[pool.outcomes[indices] == 0]).size:
            holders = self.lineups[indices, pool.seats[indices]]
            moved = self._move_by_autopilot(indices, holders)
            waiting = ~moved & (holders == LEARNER)
            asked = ~moved & ~waiting
            for agent in self._next_agents(np.bincount(holders[asked])):
                self._move(agent, indices[asked & (holders == agent)])
            if self.skip_forced and waiting.any():
                waiting[waiting] = ~self._move_if_forced(indices[waiting])
            indices = indices[~waiting]

    def tell_results(self, indices: Ints, returns: Floats) -> None:
        """Tell agents with memory their `returns`, [games, players], in some finished games."""
        players = list(enumerate(self.agents))
        if self.autopilot:
            players.append((self.autopilot.holder, self.autopilot.agent))
        for number, agent in players:
            if agent.remembers:
                for row, seat in np.argwhere(self.lineups[indices] == number).tolist():
                    game = indices[row : row + 1]
                    game_id, reward = self._game_ids(game)[0], returns[game[0], seat]
                    try:
                        tell_result(agent, game_id, seat, reward)
                    except AGENT_ERRORS as error:
                        self._fail(Failure(number, game, np.array([seat]), error))

    def _next_agents(self, waiting: Ints) -> list[int]:
        """Who moves now, given how many games wait for each agent."""
        due: list[int] = np.flatnonzero(waiting).tolist()
        if not self._fill_batches or len(due) < 2:
            return due
        fullest = max(due, key=lambda agent: (not self._bots[agent], waiting[agent]))
        return [agent for agent in due if self._bots[agent] or agent == fullest]

    def _move(self, number: int, indices: Ints, forced: bool = False) -> None:
        started = time.perf_counter()
        if bot := self._bots[number]:
            self._play_compiled(bot, indices, self._seats_of(number, indices), forced)
            self.seconds[number] += time.perf_counter() - started
            return
        actions = self._ask(self.agents[number], number, indices)
        self.seconds[number] += time.perf_counter() - started
        self._play(indices, actions)

    def _play_compiled(self, bot: Bot, indices: Ints, seats: Ints, forced: bool = False) -> None:
        pilot = None
        if (helper := self.autopilot) and self._pilot:
            served = self._seats_of(helper.holder, indices)
            pilot = self._pilot, helper.handover(self.pool.compiled), served
        bot.play(self.pool, indices, seats, forced, pilot)

    def _seats_of(self, holder: int, indices: Ints) -> Ints:
        """The set of seats that a player holds, in each of some games."""
        seats: Ints = (self.lineups.take(indices, axis=0) == holder) @ self._seat_bits
        return seats

    def _move_by_autopilot(self, indices: Ints, holders: Ints) -> NDArray[np.bool_]:
        """Make the decisions that are the autopilot's, and say in which games there was one."""
        if not (helper := self.autopilot):
            return np.zeros(len(indices), np.bool_)
        moved: NDArray[np.bool_] = holders == helper.holder
        moved[moved] = helper.takes(self.pool, indices[moved])
        if (taken := indices[moved]).size and self._pilot:
            self._play_compiled(self._pilot, taken, np.zeros_like(taken))
        elif taken.size:
            self._play(taken, self._ask(helper.agent, helper.holder, taken))
        return moved

    def _move_if_forced(self, indices: Ints) -> NDArray[np.bool_]:
        """Play where only one action is legal, and say in which games that was."""
        masks = self.pool.masks[indices]
        forced: NDArray[np.bool_] = masks.sum(axis=1, dtype=np.int16) == 1
        if forced.any():
            self._play(indices[forced], masks[forced].argmax(axis=1))
        return forced

    def _play(self, indices: Ints, actions: Ints) -> None:
        if self._on_move:
            self._on_move(indices, actions)
        self.pool.move(indices, actions)

    def _ask(self, agent: Any, number: int, indices: Ints) -> Ints:
        """An agent's actions, with `FORFEIT` wherever it failed."""
        pool = self.pool
        decisions = Decisions(pool, indices, self._game_ids(indices))
        if self._on_failure is None:
            actions = action_array(agent.act(decisions))
            pool.validate(indices, actions)
            return actions
        actions, answered = np.full(len(indices), FORFEIT), np.zeros(len(indices), np.bool_)
        for rows, answer in answers(agent, decisions):
            if isinstance(answer, BaseException):
                self._forfeit(number, indices[rows], answer)
            else:
                actions[rows], answered[rows] = answer, True
        in_space = (actions >= 0) & (actions < pool.compiled.action_count)
        legal = in_space & (pool.masks[indices, actions * in_space] != 0)
        if (illegal := np.flatnonzero(answered & ~legal)).size:
            attempts = zip(indices[illegal].tolist(), actions[illegal].tolist(), strict=True)
            pool.attempts.update(attempts)
            reason = self._why_illegal(int(indices[illegal[0]]), int(actions[illegal[0]]))
            self._forfeit(number, indices[illegal], reason)
        return np.where(legal, actions, FORFEIT)

    def _why_illegal(self, index: int, action: int) -> IllegalActionError:
        pool = self.pool
        try:
            one_action(action, pool.compiled.action_count)
        except IllegalActionError as error:
            return error
        who = seat_name(pool.seats[index])
        return IllegalActionError(pool.compiled.illegal_message(who, action, pool.masks[index]))

    def _forfeit(self, number: int, indices: Ints, error: BaseException) -> None:
        seats = self.pool.seats[indices].astype(np.int64)
        self._fail(Failure(number, indices, seats, error, isinstance(error, IllegalActionError)))

    def _fail(self, failure: Failure) -> None:
        if self._on_failure is None:
            raise failure.error
        self._on_failure(failure)

    def _game_ids(self, indices: Ints) -> Ints:
        return self.pool.game_ids(indices) if self._ids is None else self._ids[indices]


def compiled_bot(agent: Any) -> Bot | None:
    """The compiled bot that makes all of an agent's moves, if it has one."""
    bot = getattr(agent, "bot", None)
    return bot if isinstance(bot, Bot) else None


def tell_result(agent: Any, game_id: Any, seat: Any, reward: Any) -> None:
    """Tell an agent with memory its reward over a whole game, for one seat that it held."""
    if agent.remembers:
        agent.end(int(game_id), int(seat), float(reward))
