"""The agents at a person's table: the opponents, and the one that gives hints."""

import threading
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from .. import envs
from ..agents import Agent
from ..agents.registry import warm_agent
from ..agents.search.kernel import Analysis
from ..agents.single_seat import make_opponents
from ..envs.engine import EnvConfig, find_game, tell_result
from ..envs.utils.answers import AGENT_ERRORS
from ..envs.utils.errors import AstrozooError, IllegalActionError
from ..envs.utils.text import plain, seat_name
from ..envs.utils.validation import one_action, seat_number


class AgentFailure(AstrozooError):
    """An agent raised or moved illegally. Its own message is left out, as it may tell a secret."""


class Opponents:
    """The agents in the other seats, and the one that gives the person hints.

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
        self._busy: dict[int, threading.Lock] = {}
        named = [self._agent(each) for each in agents or [None]]
        others = [each for each in range(players) if each != self.seat]
        self.agents = {each: named[min(n, len(named) - 1)] for n, each in enumerate(others)}
        self.adviser = self._agent("expert" if hint is None else hint)
        self._stand_ins: dict[int, Agent] = {}
        # Compile now, while the terminal can say so, rather than in play. The default adviser
        # waits for the first hint, which may never be asked for.
        for agent in named + [self.adviser] * (hint is not None):
            warm_agent(agent, EnvConfig.parse(self.game, **self.options))

    def _agent(self, source: Any) -> Agent:
        agent = make_opponents(source, self.game)[0]
        agent.vet(self.options)
        self._busy.setdefault(id(agent), threading.Lock())
        return agent

    @property
    def names(self) -> list[str]:
        """Who has held each seat in this game."""
        names = {seat: agent.name for seat, agent in self.agents.items()}
        for seat, stand_in in self._stand_ins.items():
            names[seat] += f", then {stand_in.name}"
        return [names.get(seat, "you") for seat in range(self.options.players)]

    def choose(self, decisions: envs.Decisions) -> int:
        """A legal move of the seat to act: an opponent's own, or a hint for the person."""
        seat, mask = int(decisions.seat[0]), decisions.action_mask[0].copy()
        with self._asking(self._holder(seat), seat) as agent:
            action = one_action(agent.act(decisions)[0], len(mask))
            if not mask[action]:
                name = find_game(self.game).Actions.names()[action]
                raise IllegalActionError(f"{agent.name} chose {name!r}.")
        return action

    def analyse(self, decisions: envs.Decisions) -> Analysis | None:
        """What the adviser makes of the person's moves, if it is an agent that can say."""
        with self._asking(self.adviser, self.seat) as agent:
            return agent.analyse(decisions) if hasattr(agent, "analyse") else None

    def tell_result(self, env: envs.AECGame) -> None:
        """Let every agent with a memory know that the game is over, unless it is still thinking."""
        game_id = int(env.decisions().game_id[0])
        rewards = env.rewards if self.agents else env.scores
        for seat in range(self.options.players):
            agent = self.agents.get(seat, self.adviser)
            if not self._busy[id(agent)].locked():
                with suppress(AgentFailure), self._asking(agent, seat):
                    tell_result(agent, game_id, seat, rewards[seat_name(seat)])

    def relieve(self, seat: int) -> None:
        """Give an opponent's seat to the game's default bot, for the rest of this game."""
        self._stand_ins[seat] = self._agent(None)

    def reinstate(self) -> None:
        """Give every seat back to its own agent."""
        self._stand_ins.clear()

    def _holder(self, seat: int) -> Agent:
        return self._stand_ins.get(seat, self.agents.get(seat, self.adviser))

    @contextmanager
    def _asking(self, agent: Agent, seat: int) -> Iterator[Agent]:
        """One question at a time for each agent, even if nobody waits for the last answer."""
        try:
            with self._busy[id(agent)]:
                yield agent
        except AGENT_ERRORS as error:
            traceback.print_exception(error)
            who = seat_name(seat) if seat in self.agents else "The hint"
            illegal = isinstance(error, IllegalActionError)
            what = "chose an illegal move" if illegal else f"raised {type(error).__name__}"
            raise AgentFailure(
                f"{who} ({agent.name}) {what}. The terminal has the details."
            ) from error
