"""A person's games in the browser: the agents that they face, and the commands of the page."""

import secrets
import tempfile
import threading
import time
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .. import envs
from ..agents import Agent
from ..agents.registry import warm_agent
from ..agents.single_seat import make_opponents
from ..arena import Replay, load_replay
from ..envs.engine import AGENT_ERRORS, REPLAY_SUFFIX, EnvConfig, find_game, tell_result
from ..envs.utils.errors import AstrozooError, IllegalActionError
from ..envs.utils.files import as_path
from ..envs.utils.text import plain, seat_name
from ..envs.utils.validation import one_action, seat_number
from . import payloads
from .payloads import Json

# Short enough to type, and too many to try against the dice that have been seen.
_SEEDS = 10**15
_HURRY_SECONDS = 0.5


class AgentFailure(AstrozooError):
    """An agent raised or moved illegally. Its own message is left out, as it may tell a secret."""


class Opponents:
    """The agents in the other seats, and the one that gives the person hints.

    Args:
        game: The game's name.
        agents: The opponents, as `agents.make` takes them. The last fills the remaining seats.
            Unless `options` sets `players`, naming more of them adds seats.
        seat: The person's seat.
        hint: The agent that gives hints, by default the scripted bot.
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
        named = [self._agent(each) for each in agents or [None]]
        others = [each for each in range(players) if each != self.seat]
        self.agents = {each: named[min(n, len(named) - 1)] for n, each in enumerate(others)}
        self.adviser = self._agent(hint)
        # Compile now, while the terminal can say so, rather than in play.
        for agent in [*named, self.adviser]:
            warm_agent(agent, EnvConfig.parse(self.game, **self.options))

    def _agent(self, source: Any) -> Agent:
        agent = make_opponents(source, self.game)[0]
        agent.vet(self.options)
        return agent

    @property
    def names(self) -> list[str]:
        """Who holds each seat."""
        seats = range(self.options.players)
        return ["you" if seat == self.seat else self.agents[seat].name for seat in seats]

    def choose(self, env: envs.AECGame) -> int:
        """A legal move of the seat to act: an opponent's own, or a hint for the person."""
        decisions = env.decisions()
        seat, mask = int(decisions.seat[0]), decisions.action_mask[0].copy()
        with self._reporting_failure(seat) as agent:
            action = one_action(agent.act(decisions)[0], len(mask))
            if not mask[action]:
                raise IllegalActionError(f"{agent.name} chose {env.action_name(action)!r}.")
        return action

    def tell_result(self, env: envs.AECGame) -> None:
        """Let every agent with a memory know that the game is over, even if one of them fails."""
        game_id = int(env.decisions().game_id[0])
        rewards = env.rewards if self.agents else env.scores
        for seat in range(self.options.players):
            try:
                with self._reporting_failure(seat) as agent:
                    tell_result(agent, game_id, seat, rewards[seat_name(seat)])
            except AgentFailure:
                continue

    def relieve(self, seat: int) -> None:
        """Give an opponent's seat to the game's default bot."""
        self.agents[seat] = self._agent(None)

    @contextmanager
    def _reporting_failure(self, seat: int) -> Iterator[Agent]:
        agent = self.agents.get(seat, self.adviser)
        try:
            yield agent
        except AGENT_ERRORS as error:
            traceback.print_exception(error)
            who = seat_name(seat) if seat in self.agents else "The hint"
            illegal = isinstance(error, IllegalActionError)
            what = "chose an illegal move" if illegal else f"raised {type(error).__name__}"
            raise AgentFailure(
                f"{who} ({agent.name}) {what}. The terminal has the details."
            ) from error


@dataclass
class _CurrentGame:
    """What a session keeps of the game in progress, besides its environment."""

    seed: int
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    own_moves: int = 0
    seen: int = 0  # lines of the log before the person's last move
    hint: int | None = None
    failure: str | None = None
    saved: Path | None = None
    replay: Replay | None = None


class Session:
    """One person's games against a set of opponents. The public methods are the page's commands.

    `scene` is what the page shows. It changes only at the person's own moves and at public
    events, so neither its content nor its number of changes betrays a sealed plan. Each command
    quotes the scene's `turn`, and is refused if the game has moved on since.

    Args:
        opponents: The other players.
        seed: The seed of the first game only, since the page shows it when that game is over.
        replays: The folder in which `save` writes.
    """

    def __init__(
        self, opponents: Opponents, seed: int | None = None, replays: Path = Path()
    ) -> None:
        self.opponents, self.replays = (
            opponents,
            as_path(replays, "The folder for replays").absolute(),
        )
        self._env = envs.make(opponents.game, **opponents.options)
        self._title = envs.spec(opponents.game).title
        self._you = seat_name(opponents.seat)
        self._lock = threading.Lock()
        self._deal(seed)

    def move(self, turn: str, action: int) -> Json:
        """Play the person's move."""
        with self._command(turn, "yours"):
            if action not in self._env.legal_moves():
                raise AstrozooError("That move is not legal now. Nothing has changed.")
            self._current.own_moves += 1
            self._current.seen, self._current.hint = len(self._env.log()), None
            self._step(action)
            return self._publish()

    def advance(self, hurry: bool) -> Json:
        """Let the opponents play up to the next public event, or in a hurry through many."""
        with self._lock:
            until = time.monotonic() + _HURRY_SECONDS * hurry
            while self._status() == "waiting":
                told = len(self._env.log())
                try:
                    self._step(self.opponents.choose(self._env))
                except AgentFailure as failure:
                    self._current.failure = str(failure)
                if len(self._env.log()) > told and time.monotonic() >= until:
                    break
            return self._publish()

    def hint(self, turn: str) -> Json:
        """The adviser's move. It is asked once for each decision."""
        with self._command(turn, "yours"):
            if self._current.hint is None:
                self._current.hint = self.opponents.choose(self._env)
            return {"action": self._current.hint, "turn": turn}

    def resume(self, turn: str, relieve: bool) -> Json:
        """Go on after an opponent has failed: ask it again, or give its seat away."""
        with self._command(turn, "stalled"):
            if relieve:
                self.opponents.relieve(self._env.possible_agents.index(self._env.agent_selection))
            self._current.failure = None
            return self._publish()

    def new_game(self, turn: str) -> Json:
        """Deal a new game, abandoning the current one if it is not over."""
        with self._command(turn):
            if self._status() != "over":
                self.opponents.tell_result(self._env)
            return self._deal(None)

    def save(self, turn: str) -> Json:
        """Write the finished game into the folder for replays, once."""
        with self._command(turn, "over"):
            stamp = f"{time.strftime('%Y%m%d-%H%M')}-{self._current.id[:8]}"
            name = f"{self.opponents.game}-{stamp}{REPLAY_SUFFIX}"
            self._current.saved = self._current.saved or self._write(self.replays / name)
            return self._publish()

    def replay(self) -> Replay:
        """The finished game. One in progress is withheld, since a replay holds every secret."""
        with self._lock:
            if self._status() != "over":
                raise AstrozooError("A game can be replayed only once it is over.")
            if self._current.replay is None:
                with tempfile.TemporaryDirectory() as folder:
                    self._current.replay = load_replay(self._write(Path(folder, "game")))
            return self._current.replay

    def _write(self, path: Path) -> Path:
        self._env.save_replay(path, self.opponents.names)
        return path

    @contextmanager
    def _command(self, turn: str, status: str | None = None) -> Iterator[None]:
        with self._lock:
            if turn != self.scene["turn"]:
                raise AstrozooError("The game had moved on, so that was ignored.")
            if status not in (None, self._status()):
                raise AstrozooError("That cannot be done at this point of the game.")
            yield

    def _deal(self, seed: int | None) -> Json:
        self._current = _CurrentGame(secrets.randbelow(_SEEDS) if seed is None else seed)
        self._env.reset(seed=self._current.seed)
        return self._publish()

    def _step(self, action: int) -> None:
        self._env.step(action)
        if self._status() == "over":
            self.opponents.tell_result(self._env)

    def _status(self) -> str:
        if self._env.terminations[self._you] or self._env.truncations[self._you]:
            return "over"
        if self._env.agent_selection == self._you:
            return "yours"
        return "stalled" if self._current.failure else "waiting"

    def _publish(self) -> Json:
        env, opponents, status = self._env, self.opponents, self._status()
        result = None
        if status == "over":
            record = {"seed": str(self._current.seed), "saved": str(self._current.saved or "")}
            result = payloads.result(opponents.game, env, opponents.seat) | record
        self.scene: Json = {
            "title": self._title,
            "game": self._current.id,
            "turn": f"{self._current.id}.{self._current.own_moves}",
            "status": status,
            "seats": payloads.seats(opponents.names),
            "adviser": opponents.adviser.name,
            "picture": env.draw(self._you),
            "description": env.describe(self._you),
            "groups": payloads.move_groups(opponents.game, env) if status == "yours" else [],
            "log": env.log(),
            "seen": self._current.seen,
            "failure": self._current.failure,
            "result": result,
        }
        return self.scene
