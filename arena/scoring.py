"""The benchmark: an agent's matches at every table of its game's suite."""

import contextlib
from functools import partial
from typing import Any

from ..envs.core.rng import derive_seed
from ..envs.utils.errors import AstrozooError
from ..envs.utils.files import make_folder
from ..envs.utils.validation import unsigned_seed
from .config import MatchConfig, read_entrants
from .executors import ExecutorConfig, RayPool
from .matches import Folder, Progress, match
from .report import Report, ScenarioResult, Scorecard, Tally, largest_gain, pooled_share
from .suites import Scenario, Suite, suite_of


def benchmark(
    game: str,
    agent: Any,
    quick: bool = False,
    seed: int | None = 0,
    *,
    workers: int | None = None,
    cluster: str | None = None,
    out: Folder = None,
    progress: Progress | None = None,
    move_seconds: float | None = None,
    on_error: str = "forfeit",
    observation: str = "default",
) -> Scorecard:
    """Measure an agent on a game's suite, with a fresh deal for every game.

    Args:
        game: The game's name.
        agent: Anything that `agents.make` takes.
        quick: Whether to play only the first few games of each scenario.
        seed: Decides the deals and the built-in agents' choices. None picks one at random.
        workers: How many processes play. By default all cores, if the job turns out to be long.
        cluster: "local", "auto" or the address of a Ray cluster.
        out: A folder for the scorecard and for each scenario's match. The same call resumes.
        progress: Called with the games done and the games in all.
        move_seconds: The time for one decision, as in `match`.
        on_error: "forfeit", or "stop" to end the run when the agent fails, as in `match`.
        observation: "full" to show the agent the full observation. The rivals play the same.

    Returns:
        The score as a visitor, the most that an exploiter gained, and each scenario's result.
    """
    if not isinstance(quick, bool):
        raise AstrozooError(f"quick must be True or False, not {quick!r}.")
    suite, seed, name = suite_of(game), unsigned_seed(seed), read_entrants([agent])[0].label
    folder = None if out is None else make_folder(out, "out")
    counts = [suite.games_of(scenario, quick) for scenario in suite.scenarios]
    reports = {}

    def on_progress(before: int, done: int, _: int) -> None:
        if progress:
            progress(before + done, sum(counts))

    with _connected(suite.game, agent, workers, cluster):
        for number, scenario in enumerate(suite.scenarios):
            visits = scenario.role == "visitor"
            reports[scenario] = match(
                suite.game,
                [agent, *scenario.rivals] if visits else [*scenario.rivals, agent],
                counts[number],
                derive_seed(seed, f"{suite.name} {scenario.role} {scenario.name}"),
                workers=workers,
                cluster=cluster,
                out=folder and folder / f"{scenario.role}-{scenario.name}",
                progress=partial(on_progress, sum(counts[:number])),
                fresh_deals=True,
                move_seconds=move_seconds,
                on_error=on_error,
                observation=observation,
                players=scenario.players,
            )
    card = _scorecard(suite, name, quick, seed, reports)
    if folder:
        card.save(folder)
    return card


def _connected(
    game: str, agent: Any, workers: int | None, cluster: str | None
) -> contextlib.AbstractContextManager[object]:
    """An idle pool holds Ray open, or else every match would start and stop it."""
    config = MatchConfig.parse("match", game, [agent], 1, 0, {})
    executor = ExecutorConfig.parse(config, workers, cluster, None)
    if executor.cluster is None:
        return contextlib.nullcontext()
    return contextlib.closing(RayPool(str, executor.cluster, executor.workers))


def _scorecard(
    suite: Suite, agent: str, quick: bool, seed: int, reports: dict[Scenario, Report]
) -> Scorecard:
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
        scenarios=[_result(suite, each, reports[each], wins[each]) for each in reports],
        versions=reports[visits[0]].versions,
    )


def _result(suite: Suite, scenario: Scenario, report: Report, wins: Tally) -> ScenarioResult:
    share, interval = pooled_share([wins])
    agent = report.agents[0 if scenario.role == "visitor" else -1]
    return ScenarioResult(
        name=scenario.name,
        role=scenario.role,
        rivals=scenario.rivals,
        held_out=suite.is_held_out(scenario),
        games=report.games,
        par=scenario.par,
        win_share=share,
        win_interval=interval,
        truncated=report.truncated,
        illegal=agent.illegal,
        errors=agent.errors,
        first_fault=agent.first_error or agent.first_illegal,
    )
