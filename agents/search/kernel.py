"""The compiled loop of every search. It works in short spells, between which Ctrl-C is heard."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...envs.core import rule
from ...envs.core.compiler import Kernel, array_of
from ...envs.core.records import States
from ...envs.engine import CompiledGame
from ...envs.utils.tables import MAX_ROWS, TextTable, html_page
from ...envs.utils.text import counted
from ...envs.utils.validation import Floats, Ints
from .halving import SuccessiveHalving, is_running, mean_value, verdict

Rule = Callable[..., Any]
_SPELL = 20_000  # simulated decisions between two chances for Ctrl-C


@dataclass(frozen=True)
class Analysis:
    """What a search found in each of N decisions.

    Attributes:
        action: int64[N], the move that the agent plays. It need not have the largest value, since
            a move must beat the default one by a margin, and a value from few visits is noisy.
        values: float32[N, A], each move's estimated value for the deciding seat; NaN if untried.
        visits: int64[N, A], the simulations that began with each move.
        names: The name of each of the A actions.
    """

    action: Ints
    values: NDArray[np.float32]
    visits: Ints
    names: tuple[str, ...] = field(default=(), repr=False)

    @classmethod
    def blank(cls, count: int, actions: int, names: tuple[str, ...] = ()) -> "Analysis":
        """Room for the results of `count` decisions. With no `actions`, only the moves are kept."""
        values = np.full((count, actions), np.nan, np.float32)
        return cls(np.zeros(count, np.int64), values, np.zeros(values.shape, np.int64), names)

    def _repr_html_(self) -> str:
        rows = []
        for index, values in enumerate(self.values[:MAX_ROWS]):
            played = self.action[index]
            tried = [each for each in np.argsort(-values) if not np.isnan(values[each])]
            for action in dict.fromkeys([played, *tried]):
                name = self.names[action] if self.names else str(action)
                figures = f"{values[action]:.3f}", str(self.visits[index, action])
                rows.append((str(index), name + " (played)" * bool(action == played), *figures))
        part = f"The first {MAX_ROWS} moves" * (max(len(rows), len(self.action)) > MAX_ROWS)
        table = TextTable(part, ("decision", "move", "value", "visits"), rows[:MAX_ROWS])
        return html_page(f"Analysis of {counted(len(self.action), 'decision')}", [table])


class _Job(NamedTuple):
    roots: Any
    seats: Any
    budgets: Any
    bonuses: Any
    action: Any
    values: Any
    visits: Any


def search_kernel(
    compiled: CompiledGame, start: Rule, play_world: Rule, action_of: Rule, tools: Any, name: str
) -> Kernel:
    """Build the kernel that `run_search` takes, from the rules of one kind of search.

    Args:
        start: `(halving, root, seat, budget, tools)` enters the candidates, and begins.
        play_world: `(halving, root, seat, tools)` tries them all in one more world, and returns the
            decisions that it simulated.
        action_of: `(candidate, tools)` gives the action that a candidate stands for.
        tools: The type of whatever these rules need to work with.
    """
    report = report_rule(action_of)

    def search(first: int, spell: int, halvings: Any, job: _Job, tools: Any) -> int:
        halving = halvings[0]
        for row in range(first, len(job.roots)):
            if not is_running(halving):
                start(halving, job.roots[row], job.seats[row], job.budgets[row], tools)
                bonuses = job.bonuses[row]
                for index in range(halving.count if len(bonuses) else 0):
                    candidate = halving.candidates[index]
                    usual = bonuses[action_of(halving.default_action, tools)]
                    candidate.bonus = bonuses[action_of(candidate.action, tools)] - usual
            while is_running(halving):
                if spell <= 0:
                    return row
                spell -= play_world(halving, job.roots[row], job.seats[row], tools)
            job.action[row] = report(halving, job.values[row], job.visits[row], tools)
        return len(job.roots)

    ints, states = array_of(np.int64), array_of(compiled.game.State.dtype)
    floats = array_of(np.float32, 2)
    job = _Job(states, ints, ints, floats, ints, floats, array_of(np.int64, 2))
    arguments = (int, int, array_of(SuccessiveHalving.dtype), job, tools)
    game = compiled.game.NAME
    return Kernel(search, arguments, f"{game} {name}", checked=compiled.checked, game=game)


def run_search(
    kernel: Kernel,
    roots: States,
    seats: Ints,
    budgets: Ints,
    tools: Any,
    out: Analysis,
    bonuses: Floats | None = None,
) -> None:
    """Search each of some resampled states, and write what was found into `out`.

    `bonuses` [N, A] are added to the moves' values when the search chooses among them.
    """
    bonuses = np.zeros((len(roots), 0), np.float32) if bonuses is None else bonuses
    halving, row = np.zeros(1, SuccessiveHalving.dtype), 0
    job = _Job(roots, seats, budgets, bonuses, out.action, out.values, out.visits)
    while row < len(roots):
        row = kernel.run(row, _SPELL, halving, job, tools)


def report_rule(action_of: Callable[..., int]) -> Callable[..., int]:
    """A rule that returns a finished search's move, and fills its rows of values and visits."""

    @rule
    def report(halving: SuccessiveHalving, values: Any, visits: Any, tools: Any) -> int:
        # Several candidates may begin with one action. Its value is that of the one that lasted
        # longest, and among those that are left, of the best.
        if len(values) and halving.worlds:
            for index in range(halving.entered - 1, -1, -1):
                action = action_of(halving.candidates[index].action, tools)
                values[action] = mean_value(halving, index)
                visits[action] += halving.candidates[index].worlds
            action = action_of(halving.default_action, tools)
            values[action] = mean_value(halving, -1)
            visits[action] += halving.worlds
            for index in range(halving.count):
                action = action_of(halving.candidates[index].action, tools)
                values[action] = max(values[action], mean_value(halving, index))
        return action_of(verdict(halving), tools)

    return report


@rule
def itself(action: int, tools: Any) -> int:
    """The `action_of` of a search whose candidates are plain actions."""
    return action
