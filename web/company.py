"""Who sits at a table: one person, the opponents, and the bot that gives hints."""

import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from .. import envs
from ..agents import Agent
from ..agents.single_seat import make_opponents
from ..arena.entrants import is_users
from ..envs.core.errors import AstrozooError, IllegalActionError
from ..envs.core.inputs import one_action, seat_number
from ..envs.core.names import plain, seat_name
from ..envs.core.registry import find_game


class AgentFailure(AstrozooError):
    """Its message is fit for the page. The agent's own could tell of its hand, so it is not."""


class Company:
    """The last opponent named fills the remaining seats, and more of them enlarge the table."""

    def __init__(
        self,
        game: str,
        opponents: Sequence[Any] = (),
        seat: int | str = 0,
        hint: Any = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        rules, given = find_game(game), dict(options or {})
        self.game, kind = rules.NAME, f"{rules.NAME} option"
        usual = rules.Options.parse(given, kind).players
        if "players" not in map(plain, given) and len(opponents) >= usual:
            given["players"] = min(len(opponents) + 1, envs.spec(game).player_counts[-1])
        self.options = rules.Options.parse(given, kind)
        players = self.options.players
        if len(opponents) >= players:
            raise AstrozooError(
                f"A table of {players} has room for you and {players - 1} more, "
                f"not {len(opponents)}. Name fewer agents, or change the option players."
            )
        self.seat = seat_number(seat, players)
        named = [self._agent(each) for each in opponents or [None]]
        others = [each for each in range(players) if each != self.seat]
        self.opponents = {each: named[min(n, len(named) - 1)] for n, each in enumerate(others)}
        self.adviser = self._agent(hint)
        self._warm([*named, self.adviser])

    def _warm(self, agents: list[Agent]) -> None:
        """Compile the built-in bots now, while the terminal can say so, rather than in play."""
        env = envs.make(self.game, **self.options)
        env.reset(seed=0)
        for agent in agents:
            if not (is_users(agent) or agent.remembers):
                agent.choose(env)

    def _agent(self, source: Any) -> Agent:
        agent = make_opponents(source, self.game)[0]
        agent.vet(self.options)
        return agent

    @property
    def names(self) -> list[str]:
        """Who holds each seat."""
        seats = range(self.options.players)
        return ["you" if seat == self.seat else self.opponents[seat].name for seat in seats]

    def choose(self, env: envs.AECGame) -> int:
        """A legal move of the seat to act: an opponent's own, or a hint for the person."""
        decisions = env.decisions()
        seat, mask = int(decisions.seat[0]), decisions.action_mask[0].copy()
        with self._asking(seat) as agent:
            action = one_action(agent.act(decisions)[0], len(mask))
            if not mask[action]:
                raise IllegalActionError(f"{agent.name} chose {env.action_name(action)!r}.")
        return action

    def tell_result(self, env: envs.AECGame) -> None:
        """Let every agent with a memory know that the game is over, even if one of them fails."""
        game_id = int(env.decisions().game_id[0])
        rewards = env.rewards if self.opponents else env.scores
        for seat in range(self.options.players):
            try:
                with self._asking(seat) as agent:
                    agent.end(game_id, seat, rewards[seat_name(seat)])
            except AgentFailure:
                continue

    def relieve(self, seat: int) -> None:
        """Give an opponent's seat to the game's default bot."""
        self.opponents[seat] = self._agent(None)

    @contextmanager
    def _asking(self, seat: int) -> Iterator[Agent]:
        agent = self.opponents.get(seat, self.adviser)
        try:
            yield agent
        except (Exception, SystemExit) as error:
            traceback.print_exception(error)
            who = seat_name(seat) if seat in self.opponents else "The hint"
            illegal = isinstance(error, IllegalActionError)
            what = "chose an illegal move" if illegal else f"raised {type(error).__name__}"
            raise AgentFailure(
                f"{who} ({agent.name}) {what}. The terminal has the details."
            ) from error
