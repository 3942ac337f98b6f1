"""The agents at a person's table: the opponents, and the one that gives hints."""

import threading
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import numpy as np

from .. import envs
from ..agents.kit import default_bot
from ..agents.search.kernel import Analysis
from ..arena.config import read_entrants
from ..arena.isolation import ClosedError, CrashError, Player, PlayerConfig, Players, RemoteError
from ..envs.engine import EnvConfig, find_game, tell_result
from ..envs.utils.answers import AGENT_ERRORS
from ..envs.utils.errors import AstrozooError, IllegalActionError
from ..envs.utils.text import plain, seat_name
from ..envs.utils.validation import one_action, seat_number

# How long a question waits for a user's bot that is still busy with an earlier one.
_PATIENCE_SECONDS = 2.0


class AgentFailure(AstrozooError):
    """An agent raised or moved illegally. Its own message is left out, as it may tell a secret."""


class _Holder:
    """An agent at the table, which takes one question at a time, and is replaced if it hangs."""

    def __init__(self, make: Callable[[], Player]) -> None:
        self._make, self.player = make, make()
        self.name = self.player.traits.name
        self.busy, self._queue, self._is_closed = threading.Lock(), threading.Lock(), False

    @contextmanager
    def asked(self) -> Iterator[Player]:
        """Wait until the player is free, and hold it. A built-in agent always ends its call."""
        with self._queue:
            patience = _PATIENCE_SECONDS if self.player.traits.runs_user_code else -1
            if self._is_closed or not self.busy.acquire(timeout=patience):
                self.player.close()
                self._is_closed = True  # until one loads: its file may have been broken since
                self.player, self.busy, self._is_closed = self._make(), threading.Lock(), False
                self.busy.acquire()
            player, busy = self.player, self.busy
        try:
            yield player
        finally:
            busy.release()


class Opponents:
    """The agents in the other seats, and the one that gives the person hints. Close it after use.

    Args:
        game: The game's name.
        agents: The opponents, as `agents.make` takes them. The last fills the remaining seats.
            Unless `options` sets `players`, naming more of them adds seats.
        seat: The person's seat.
        hint: The agent that gives hints, by default the expert.
        options: The game's rule options.
    """

    def __init__(
        self,
        game: str,
        agents: Sequence[Any] = (),
        seat: int | str = 0,
        hint: Any = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        rules, given = find_game(game), dict(options or {})
        self.game, kind = rules.NAME, f"{rules.NAME} option"
        usual = rules.Options.parse(given, kind).players
        if "players" not in map(plain, given) and len(agents) >= usual:
            given["players"] = min(len(agents) + 1, envs.spec(game).player_counts[-1])
        self.options = rules.Options.parse(given, kind)
        players = self.options.players
        if len(agents) >= players:
            raise AstrozooError(
                f"A table of {players} has room for you and {players - 1} more, "
                f"not {len(agents)}. Name fewer agents, or change the option players."
            )
        self.seat = seat_number(seat, players)
        self._env_config, self._players = EnvConfig.parse(self.game, **self.options), Players()
        self.close = self._players.close
        named = [self._hire(each, number) for number, each in enumerate(agents or [None])]
        others = [each for each in range(players) if each != self.seat]
        self.agents = {each: named[min(n, len(named) - 1)] for n, each in enumerate(others)}
        self.adviser = self._hire("expert" if hint is None else hint, len(named))
        self._stand_ins: dict[int, _Holder] = {}
        # Compile now, while the terminal can say so, rather than in play. The default adviser
        # waits for the first hint, which may never be asked for.
        for holder in named + [self.adviser] * (hint is not None):
            holder.player.warm()

    def _hire(self, source: Any = None, number: int = 0) -> _Holder:
        """Make the holder of an agent, or for None of the game's default bot."""
        [entrant] = read_entrants([default_bot(self.game) if source is None else source])
        config = PlayerConfig(entrant, self._env_config, number=number)
        return _Holder(partial(self._players.make, config))

    @property
    def names(self) -> list[str]:
        """Who has held each seat in this game."""
        names = {seat: agent.name for seat, agent in self.agents.items()}
        for seat, stand_in in self._stand_ins.items():
            names[seat] += f", then {stand_in.name}"
        return [names.get(seat, "you") for seat in range(self.options.players)]

    def choose(self, decisions: envs.Decisions) -> int:
        """Ask for a legal move of the seat to act: an opponent's own, or a hint for the person."""
        seat, mask = int(decisions.seat[0]), decisions.action_mask[0].copy()
        holder = self._stand_ins.get(seat, self.agents.get(seat, self.adviser))
        with self._asking(holder, seat) as player:
            [(_, answer)] = player.act_each(decisions)
            if isinstance(answer, BaseException):
                raise answer
            if not mask[action := one_action(np.ravel(answer)[0], len(mask))]:
                name = find_game(self.game).Actions.names()[action]
                raise IllegalActionError(f"{holder.name} chose {name!r}.")
        return action

    def analyse(self, decisions: envs.Decisions) -> Analysis | None:
        """Ask what the adviser makes of the person's moves, if it is an agent that can say."""
        with self._asking(self.adviser, self.seat) as player:
            return player.analyse(decisions)

    def tell_result(self, env: envs.AECGame) -> None:
        """Let every agent with a memory know that the game is over, unless it is still thinking.

        One that hangs on the news is left to it, and is replaced when it is next needed.
        """
        game_id = int(env.decisions().game_id[0])
        rewards = dict(env.rewards if self.agents else env.scores)
        holders = [self.agents.get(seat, self.adviser) for seat in range(self.options.players)]

        def tell(holder: _Holder) -> None:
            seats = [seat for seat, each in enumerate(holders) if each is holder]
            with suppress(AgentFailure), self._asking(holder, seats[0]) as player:
                for seat in seats:
                    tell_result(player, game_id, seat, rewards[seat_name(seat)])

        for holder in dict.fromkeys(holders):
            if holder.player.remembers and not holder.busy.locked():
                (telling := threading.Thread(target=tell, args=(holder,), daemon=True)).start()
                telling.join(_PATIENCE_SECONDS)

    def relieve(self, seat: int) -> None:
        """Give an opponent's seat to the game's default bot, for the rest of this game."""
        self._stand_ins[seat] = self._hire()

    def reinstate(self) -> None:
        """Give every seat back to its own agent."""
        self._stand_ins.clear()

    @contextmanager
    def _asking(self, holder: _Holder, seat: int) -> Iterator[Player]:
        """Hold an agent for one question, and turn its errors into an `AgentFailure`."""
        try:
            with holder.asked() as player:
                yield player
        except AGENT_ERRORS as error:
            who = seat_name(seat) if seat in self.agents else "The hint"
            if isinstance(error, ClosedError):
                raise AgentFailure(
                    f"{who} ({holder.name}) was stopped before it answered."
                ) from error
            traceback.print_exception(error)
            raise AgentFailure(
                f"{who} ({holder.name}) {_failure(error)}. The terminal has the details."
            ) from error


def _failure(error: BaseException) -> str:
    if isinstance(error, IllegalActionError):
        return "chose an illegal move"
    if isinstance(error, CrashError):
        return "lost its process"
    return f"raised {error.kind if isinstance(error, RemoteError) else type(error).__name__}"
