"""The benchmark: an agent's matches at every table of its game's suite."""

import contextlib
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ...agents.kit import Scenario, Suite, suite_of
from ...envs.core.rng import derive_seed
from ...envs.utils.files import make_folder, require_new
from ...envs.utils.validation import flag, unsigned_seed
from ..config import Entrant, MatchConfig
from ..play.dispatch import ExecutorConfig
from ..play.matches import Folder, Progress, Storage, play_match, tell_reused
from ..play.worker import MatchWorker
from ..pools import RayPool
from ..report import (
    SCORECARD_FILES,
    Report,
    ScenarioResult,
    Scorecard,
    Tally,
    largest_gain,
    pooled_share,
)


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
    on_error: str = "stop",
    observation: str = "default",
    resume: bool = False,
    overwrite: bool = False,
) -> Scorecard:
    """Measure an agent on a game's suite, with a fresh deal for every game.

    Args:
        game: The game's name.
        agent: Anything that `agents.make` takes.
        quick: Whether to play only the first few games of each scenario.
        seed: Decides the deals and the built-in agents' choices. None picks one at random.
        workers: The most processes that play. By default all cores, if the job is a long one.
        cluster: "local", "auto" or the address of a Ray cluster.
        out: A folder for the scorecard and for each scenario's match.
        progress: Called with the games done and the games in all.
        move_seconds, on_error, resume, overwrite: As for `match`.
        observation: "full" to show the agent the full observation. The rivals play the same.

    Returns:
        The score as a visitor, the most that an exploiter gained, and each scenario's result.
    """
    suite, seed, quick = suite_of(game), unsigned_seed(seed), flag(quick, "quick")
    whole = Storage.parse(out, None, resume, overwrite)
    parts = {
        each: replace(whole, out=whole.out and whole.out / f"{each.role}-{each.name}")
        for each in suite.scenarios
    }
    stored = [storage.stored() for storage in parts.values()]
    if whole.out and not any(stored):
        require_new([whole.out / name for name in SCORECARD_FILES], overwrite)
    alone = MatchConfig.parse("match", suite.game, [agent], 1, 0, {"observation": observation})
    executor = ExecutorConfig.parse(alone, workers, cluster, None)
    total, entrant = sum(suite.games_of(each, quick) for each in suite.scenarios), alone.entrants[0]
    reports: dict[Scenario, Report] = {}

    def on_progress(done: int, _: int) -> None:
        if progress:
            progress(sum(each.games for each in reports.values()) + done, total)

    with _connected(executor):
        for scenario, storage in parts.items():
            config = _match_of(suite, scenario, entrant, quick, seed, observation)
            config = config.with_failure_rules(move_seconds, on_error)
            with contextlib.closing(MatchWorker(config, of_all=True)) as worker:
                if not reports:
                    _clear(whole, parts.values())
                reports[scenario] = play_match(worker, executor, storage, on_progress)
            # Every later scenario is held to the agent's fingerprint.
            entrant = worker.config.entrants[0 if scenario.role == "visitor" else -1]
    card = _scorecard(suite, alone.entrants[0].label, quick, seed, reports)
    if whole.out:
        card.save(whole.out, overwrite=True)
    tell_reused(card.reused, card.games, whole.out)
    return card


def _match_of(
    suite: Suite, scenario: Scenario, agent: Entrant, quick: bool, seed: int, observation: str
) -> MatchConfig:
    sources, place = list[Any](scenario.rivals), 0 if scenario.role == "visitor" else 1
    sources.insert(place, agent.source)
    config = MatchConfig.parse(
        "match",
        suite.game,
        sources,
        suite.games_of(scenario, quick),
        derive_seed(seed, f"{suite.name} {scenario.role} {scenario.name}"),
        {"observation": observation, "players": scenario.players},
        fresh_deals=True,
    )
    entrants = list(config.entrants)
    entrants[place] = replace(agent, label=entrants[place].label)
    return replace(config, entrants=tuple(entrants))


def _clear(whole: Storage, parts: Iterable[Storage]) -> None:
    """Remove all of a benchmark that is replaced now, so that no resumed run finds some of it."""
    if whole.out:
        make_folder(whole.out, "out")
        for storage in parts:
            storage.clear()
        for name in SCORECARD_FILES if whole.overwrite and not whole.resume else ():
            (whole.out / name).unlink(missing_ok=True)


def _connected(executor: ExecutorConfig) -> contextlib.AbstractContextManager[object]:
    """Keep Ray running through an idle pool, or else every match would start and stop it."""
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
        reused=sum(each.reused for each in reports.values()),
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
