"""Search guided by a user's own networks, which are called on batches of positions."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...envs.core.compiler import Kernel, array_of
from ...envs.core.game import Outcome
from ...envs.core.records import States
from ...envs.engine import LEARNER, Decisions, GamePool, Runner, compiled_bot
from ...envs.utils.errors import AstrozooError
from ...envs.utils.validation import Doubles, Ints, action_array
from ..base import Agent, fingerprint
from ..sources import source_of
from ..user.wrappers import runs_user_code
from .agent import AnalysingAgent
from .halving import (
    MAX_CANDIDATES,
    SuccessiveHalving,
    begin,
    credit,
    end_world,
    enter,
)
from .kernel import Analysis, itself, report_rule
from .settings import SearchSettings
from .simulate import NO_MOVE, final_values, simulate

Value = Callable[[Decisions], ArrayLike]
_ROWS_AT_ONCE = 256
_MAX_STEPS = 20_000  # since a rollout can stall
_report = report_rule(itself)


class GuidedSearchAgent(AnalysingAgent):
    """Tries the policy's likeliest moves in the same sampled worlds, by successive halving.

    After a move the policy plays the rivals up to the searcher's next decision, which `value`
    judges. Without `value` it plays every seat to the end of the game.
    """

    def __init__(
        self, name: str, seed: int, settings: SearchSettings, policy: Agent, value: Value | None
    ) -> None:
        super().__init__(name, policy.game)
        self.seed, self.settings, self.policy, self.value = seed, settings, policy, value
        self.user_code = value is not None or runs_user_code(policy)

    def vet(self, options: Any) -> None:
        self.policy.vet(options)

    def _contents(self) -> Iterator[object]:
        settings, policy = self.settings, self.policy
        yield "guided search", settings.budget, settings.breadth, settings.margin
        yield fingerprint(policy, getattr(policy, "seed", None))
        yield from () if self.value is None else source_of(self.value)

    def _search(self, decisions: Decisions, out: Analysis) -> None:
        for first in range(0, len(decisions), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            part = decisions[rows]
            halvings = self._begin(part, self._roots(part))
            while (running := np.flatnonzero(_is_running(halvings))).size:
                self._play_world(part[running], halvings, running)
            _REPORT.run(halvings, out.action[rows], out.values[rows], out.visits[rows])

    def _begin(self, decisions: Decisions, roots: States) -> States:
        """Enter each decision's candidates. The default is the policy's move, or its likeliest."""
        legal, settings = decisions.action_mask != 0, self.settings
        seeds = roots["seed"].astype(np.uint64).tolist()
        merits = np.array([np.random.default_rng(seed).random(legal.shape[1]) for seed in seeds])
        if hasattr(self.policy, "probabilities"):
            merits = self.policy.probabilities(decisions) + 1e-9 * merits
        else:
            merits[np.arange(len(roots)), action_array(self.policy.act(decisions))] = 2
        ranked = np.ascontiguousarray(np.where(legal, -merits, np.inf).argsort(axis=1), np.int64)
        most = min(max(int(settings.breadth * settings.budget**0.5), 1), MAX_CANDIDATES)
        counts = np.minimum(legal.sum(axis=1) - 1, min(most, settings.budget - 1))
        halvings = np.zeros(len(roots), SuccessiveHalving.dtype)
        _BEGIN.run(halvings, ranked, counts.astype(np.int64), settings.budget, settings.margin)
        return halvings

    def _play_world(self, decisions: Decisions, halvings: States, running: Ints) -> None:
        """Try every move that is left, in one more world of each search that is still running."""
        searches, keep_log = halvings[running], not compiled_bot(self.policy)
        moves = np.column_stack([searches["default_action"], searches["candidates"]["action"]])
        moves[np.arange(moves.shape[1]) > searches["count"][:, None]] = NO_MOVE
        seed = (self.seed + int(searches["worlds"][0]) + 1) % 2**63
        values = simulate(
            decisions, moves, self._judge, seed=seed, keep_log=keep_log, max_steps=_MAX_STEPS
        )
        _CREDIT.run(halvings, running, values[moves != NO_MOVE, 0])

    def _judge(self, pool: GamePool, searchers: Ints) -> Doubles:
        """Let the policy play on, to the end or to a decision of the searcher's for `value`."""
        is_searcher = np.arange(pool.players) == searchers[:, None]
        lineups = np.where(is_searcher & (self.value is not None), LEARNER, 0)
        Runner(pool, [self.policy], lineups).play(pool.all)
        values = final_values(pool, searchers)
        leaves = np.flatnonzero(pool.outcomes == Outcome.PLAYING)
        if self.value is not None and leaves.size:
            found = np.asarray(self.value(Decisions(pool, leaves)), np.float64)
            if found.ndim not in (1, 2) or len(found) != len(leaves):
                raise AstrozooError(
                    f"value must give a number, or a row with the deciding seat first, for each "
                    f"of the {len(leaves)} decisions, not an array of shape {found.shape}."
                )
            values[leaves] = found if found.ndim == 1 else found[:, 0]
            if not np.isfinite(values).all():
                raise AstrozooError("value gave a number that is not finite.")
        return values


def _is_running(halvings: States) -> Any:
    return (halvings["count"] > 0) & (halvings["count"] < halvings["left"])


def _begin_all(halvings: Any, ranked: Any, counts: Any, budget: int, margin: float) -> None:
    for row in range(len(halvings)):
        halvings[row].default_action = ranked[row, 0]
        for rank in range(counts[row]):
            enter(halvings[row], ranked[row, rank + 1], margin)
        begin(halvings[row], budget)


def _credit_all(halvings: Any, rows: Any, values: Any) -> None:
    first = 0
    for row in rows:
        halving, count = halvings[row], halvings[row].count
        for index in range(count):
            credit(halving.candidates[index], values[first + 1 + index] - values[first])
        end_world(halving, values[first])
        first += count + 1


def _report_all(halvings: Any, actions: Any, values: Any, visits: Any) -> None:
    for row in range(len(halvings)):
        actions[row] = _report(halvings[row], values[row], visits[row], 0)


_HALVINGS, _INTS = array_of(SuccessiveHalving.dtype), array_of(np.int64)
_TABLE = array_of(np.int64, 2)
_BEGIN = Kernel(_begin_all, (_HALVINGS, _TABLE, _INTS, int, float), "a guided search's start")
_CREDIT = Kernel(_credit_all, (_HALVINGS, _INTS, array_of(np.float64)), "a guided search's round")
_REPORT = Kernel(
    _report_all, (_HALVINGS, _INTS, array_of(np.float32, 2), _TABLE), "a guided search's result"
)
