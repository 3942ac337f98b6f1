"""Wrappers that give a user's function or object the interface of an `Agent`."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ...envs.engine import Decisions
from ...envs.utils.answers import Answer, attempt
from ...envs.utils.errors import IllegalActionError
from ...envs.utils.pickling import Picklable
from ...envs.utils.validation import Ints, action_array, one_action
from ..base import Agent
from ..sources import source_of
from .calls import resolved
from .importing import InFolder


class FunctionAgent(Picklable, Agent):
    """A function `(observation, action_mask) -> int`, called for each game. It may be async."""

    user_code = True
    _restored = ("name", "game", "function")

    def __init__(self, name: str, game: str, function: Callable[[Any, Any], Any]) -> None:
        super().__init__(name, game)
        self.function = function

    def _contents(self) -> Iterator[object]:
        return _code(self.function)

    def act_in(self, decisions: Decisions, index: int) -> int:
        """The action for one of the decisions."""
        mask = decisions.action_mask[index]
        action = self.function(decisions.observation[index], mask)
        return one_action(resolved(action), len(mask))

    def act_each(self, decisions: Decisions) -> Iterator[Answer]:
        """Each decision's action or error, so that a failure costs only its own game."""
        for row in range(len(decisions)):
            yield slice(row, row + 1), attempt(self.act_in, decisions, row)

    def _act(self, decisions: Decisions) -> Ints:
        actions = np.zeros(len(decisions), np.int64)
        for index in np.flatnonzero(decisions.action_mask.any(axis=1)).tolist():
            actions[index] = self.act_in(decisions, index)
        return actions


class ObjectAgent(Picklable, Agent):
    """An object with `act(decisions)` and, if it keeps memory, `end(game_id, seat, reward)`.

    Either may be async.
    """

    user_code = True
    _restored = ("name", "game", "player")

    def __init__(self, name: str, game: str, player: Any) -> None:
        super().__init__(name, game)
        self.player = player
        self.remembers = callable(getattr(player, "end", None))

    def _contents(self) -> Iterator[object]:
        return _code(self.player)

    def _act(self, decisions: Decisions) -> Ints:
        actions = action_array(resolved(self.player.act(decisions)))
        if len(actions) != len(decisions):
            raise IllegalActionError(
                f"{self.name}.act gave {len(actions)} actions for {len(decisions)} decisions."
            )
        return actions

    def end(self, game_id: int, seat: int, reward: float) -> None:
        if self.remembers:
            resolved(self.player.end(game_id, seat, reward))


def _code(code: Any) -> Iterator[bytes]:
    return iter(sorted(code.files.values())) if isinstance(code, InFolder) else source_of(code)


def runs_user_code(agent: Agent) -> bool:
    """Whether an agent runs a user's code, whose moves may depend on the order of calls."""
    ours = type(agent).__module__.startswith("astrozoo.agents.")
    return not ours or agent.user_code
