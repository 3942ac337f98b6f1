"""The matches that a benchmark plays, on a suite or on a task, and the scorecard made of them."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from ... import envs
from ...agents.kit import Scenario, Suite, default_bot
from ...envs.engine import find_task
from ...envs.utils.errors import AstrozooError
from ..report import (
    Report,
    ScenarioResult,
    Scorecard,
    Tally,
    TaskScorecard,
    largest_gain,
    normalized_mean,
    pooled_share,
)

TASK_GAMES, QUICK_TASK_GAMES = 2400, 240


class PlannedMatch(NamedTuple):
    """One match of a benchmark."""

    others: Sequence[str]  # its other agents
    place: int | None  # where the agent comes among them, if it plays
    games: Callable[[bool], int]  # by whether the run is quick
    deals: str  # decides its deals, with the run's seed
    options: Mapping[str, Any] = {}
    task: str | None = None


class SuitePlan:
    """A match for each of a suite's scenarios, by the name of its folder."""

    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self.matches = {
            f"{each.role}-{each.name}": PlannedMatch(
                each.rivals,
                0 if each.role == "visitor" else 1,
                partial(suite.games_of, each),
                f"{suite.name} {each.role} {each.name}",
                {"players": each.players},
            )
            for each in suite.scenarios
        }

    def scorecard(self, agent: str, quick: bool, seed: int, played: dict[str, Report]) -> Scorecard:
        """Sum up the matches' reports."""
        suite = self._suite
        reports = dict(zip(suite.scenarios, played.values(), strict=True))
        # The resident's forfeit is the exploiter's win, or else an agent could hide by failing.
        wins = {each: reports[each].wins(0, forfeits=each.role == "resident") for each in reports}
        visits = [each for each in reports if each.role == "visitor"]
        attacks = [each for each in reports if each.role == "resident"]
        return Scorecard(
            suite.name,
            suite.game,
            agent,
            quick,
            seed,
            sum(each.par for each in visits) / len(visits),
            *pooled_share([wins[each] for each in visits]),
            *pooled_share([wins[each] for each in visits if suite.is_held_out(each)]),
            *largest_gain([wins[each] for each in attacks], [each.par for each in attacks]),
            scenarios=[self._result(each, reports[each], wins[each]) for each in reports],
            versions=reports[visits[0]].versions,
            reused=sum(each.reused for each in reports.values()),
        )

    def _result(self, scenario: Scenario, report: Report, wins: Tally) -> ScenarioResult:
        share, interval = pooled_share([wins])
        agent = report.agents[0 if scenario.role == "visitor" else -1]
        return ScenarioResult(
            name=scenario.name,
            role=scenario.role,
            rivals=scenario.rivals,
            held_out=self._suite.is_held_out(scenario),
            games=report.games,
            par=scenario.par,
            win_share=share,
            win_interval=interval,
            truncated=report.truncated,
            illegal=agent.illegal,
            errors=agent.errors,
            first_fault=agent.first_error or agent.first_illegal,
        )


class TaskPlan:
    """A task played against `scripted` on the same deals by the agent, `random` and `scripted`."""

    def __init__(self, game: str, name: str) -> None:
        self._task = task = find_task(game, name)
        if default_bot(game) != "scripted":
            raise AstrozooError(f"A task is scored against `scripted`, and {game} has no such bot.")
        rivals = ["scripted"] * (envs.spec(game, **task.options).options.players > 1)
        planned = partial(
            PlannedMatch,
            games=lambda quick: QUICK_TASK_GAMES if quick else TASK_GAMES,
            deals=task.id,
            task=task.name,
        )
        self.matches = {"agent": planned(rivals, 0)}
        self.matches |= {each: planned([each, *rivals], None) for each in ("random", "scripted")}

    def scorecard(
        self, agent: str, quick: bool, seed: int, played: dict[str, Report]
    ) -> TaskScorecard:
        """Sum up the matches' reports."""
        report, scores = played["agent"], [each.scores(0) for each in played.values()]
        own, (normalized, interval) = report.agents[0], normalized_mean(*scores)
        assert interval is not None
        return TaskScorecard(
            self._task.id,
            report.game,
            agent,
            quick,
            seed,
            report.games,
            normalized,
            interval,
            mean_score=scores[0].mean,
            random_score=scores[1].mean,
            scripted_score=scores[2].mean,
            win_share=own.win_share,
            win_interval=own.win_interval,
            par=1 / report.players if report.players > 1 else None,
            truncated=report.truncated,
            illegal=own.illegal,
            errors=own.errors,
            first_fault=own.first_error or own.first_illegal,
            versions=report.versions,
            reused=sum(each.reused for each in played.values()),
        )
