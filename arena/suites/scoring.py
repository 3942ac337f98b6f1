"""The benchmark: an agent's matches on its game's suite, or on a task."""

import contextlib
from dataclasses import replace
from typing import Any, NamedTuple, TypedDict, Unpack, overload

from ... import envs
from ...agents.kit import Scenario, Suite, default_bot, suite_of
from ...envs.core.rng import derive_seed
from ...envs.engine import find_task
from ...envs.utils.errors import AstrozooError
from ...envs.utils.files import make_folder, require_new
from ...envs.utils.text import printable
from ...envs.utils.validation import flag, unsigned_seed
from ..config import MatchConfig, read_entrants
from ..fingerprint import Fingerprint
from ..play.dispatch import ExecutorConfig
from ..play.matches import Folder, Progress, Storage, play_match, tell_reused
from ..play.worker import MatchWorker
from ..pools import RayPool
from ..report import SCORECARD_FILES, Report, ScenarioResult, Scorecard, TaskScorecard
from ..report.stats import Tally, largest_gain, normalized_mean, pooled_share

TASK_GAMES, QUICK_TASK_GAMES = 2400, 240


class _PlannedMatch(NamedTuple):
    agents: list[Any]
    games: int
    deals: str  # decides its deals, with the run's seed
    options: dict[str, Any]


class _Settings(TypedDict, total=False):
    name: str | None
    workers: int | None
    cluster: str | None
    chunk: int | None
    out: Folder
    progress: Progress | None
    move_seconds: float | None
    on_error: str
    observation: str
    resume: bool
    overwrite: bool


@overload
def benchmark(
    game: str,
    agent: Any,
    quick: bool = ...,
    seed: int | None = ...,
    *,
    task: None = ...,
    **settings: Unpack[_Settings],
) -> Scorecard: ...
@overload
def benchmark(
    game: str,
    agent: Any,
    quick: bool = ...,
    seed: int | None = ...,
    *,
    task: str,
    **settings: Unpack[_Settings],
) -> TaskScorecard: ...
def benchmark(
    game: str,
    agent: Any,
    quick: bool = False,
    seed: int | None = 0,
    *,
    task: str | None = None,
    name: str | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    chunk: int | None = None,
    out: Folder = None,
    progress: Progress | None = None,
    move_seconds: float | None = None,
    on_error: str = "stop",
    observation: str = "default",
    resume: bool = False,
    overwrite: bool = False,
) -> Scorecard | TaskScorecard:
    """Measure an agent on a game's suite or on a task, with a fresh deal for every game.

    Args:
        game: The game's name.
        agent: Anything that `agents.make` takes.
        quick: Whether to play only the first few games of each scenario.
        seed: Decides the deals and the built-in agents' choices. None picks one at random.
        task: One of `envs.spec(game).tasks`, to be played against `scripted` in place of the suite.
        name: What the scorecard calls the agent. `aggregate` takes runs of one name for one method.
        workers: The most processes that play. By default all cores, if the job is a long one.
        cluster: "local", "auto" or the address of a Ray cluster.
        out: A folder for the scorecard and for each scenario's match.
        progress: Called with the games done and the games in all.
        chunk, move_seconds, on_error, resume, overwrite: As for `match`.
        observation: "full" to show the agent the full observation. The rivals play the same.

    Returns:
        A `Scorecard`: the score as a visitor, the most that an exploiter gained, and each
        scenario's result. For a task, a `TaskScorecard`: the normalized score and the win share.
    """
    seed, quick = unsigned_seed(seed), flag(quick, "quick")
    if name is not None and not (isinstance(name, str) and name.strip()):
        raise AstrozooError(f"name must be a text that is not empty, not {name!r}.")
    plan = _suite_plan(game, agent, quick) if task is None else _task_plan(game, task, agent, quick)
    configs = {
        part: MatchConfig.parse(
            "match",
            game,
            each.agents,
            each.games,
            derive_seed(seed, each.deals),
            each.options | {"observation": observation},
            fresh_deals=True,
            task=task,
            move_seconds=move_seconds,
            on_error=on_error,
        )
        for part, each in plan.items()
    }
    first, whole = next(iter(configs.values())), Storage.parse(out, None, resume, overwrite)
    reports = _play(configs, ExecutorConfig.parse(first, workers, cluster, chunk), whole, progress)
    about = {
        "game": first.game,
        "agent": printable(name) if name else read_entrants([agent])[0].label,
        "quick": quick,
        "seed": seed,
        "versions": reports[0].versions,
        "reused": sum(each.reused for each in reports),
    }
    card = (
        _task_card(reports, task=first.task.id, **about)
        if first.task
        else _suite_card(suite_of(game), reports, **about)
    )
    if whole.out:
        card.save(whole.out, overwrite=True)
    tell_reused(card.reused, sum(each.games for each in reports), whole.out)
    return card


def _play(
    configs: dict[str, MatchConfig],
    executor: ExecutorConfig,
    whole: Storage,
    progress: Progress | None,
) -> list[Report]:
    """Play some matches, each in the subfolder of its name, with agents that may not change."""
    parts = {part: replace(whole, out=whole.out and whole.out / part) for part in configs}
    stored = [storage.stored() for storage in parts.values()]
    if whole.out and not any(stored):
        require_new([whole.out / file for file in SCORECARD_FILES], whole.overwrite)
    reports, total = list[Report](), sum(each.games for each in configs.values())
    known: dict[int, Fingerprint | None] = {}

    def on_progress(done: int, _: int) -> None:
        if progress:
            progress(sum(each.games for each in reports) + done, total)

    # An idle pool keeps Ray running, or else every match would start and stop it.
    idle = None if executor.cluster is None else RayPool(str, executor.cluster, executor.workers)
    with contextlib.closing(idle) if idle else contextlib.nullcontext():
        for part, config in configs.items():
            pinned = (replace(e, fingerprint=known.get(id(e.source))) for e in config.entrants)
            worker = MatchWorker(replace(config, entrants=tuple(pinned)), of_all=True)
            known |= {id(each.source): each.fingerprint for each in worker.config.entrants}
            with contextlib.closing(worker):
                if whole.out and not reports:
                    # All that is replaced goes now, so that no resumed run finds some of it.
                    make_folder(whole.out, "out")
                    whole.clear(SCORECARD_FILES)
                    for storage in parts.values():
                        storage.clear()
                reports.append(play_match(worker, executor, parts[part], on_progress))
    return reports


def _suite_plan(game: str, agent: Any, quick: bool) -> dict[str, _PlannedMatch]:
    """A match for each of the suite's scenarios, in which the lone seat's agent comes first."""
    suite = suite_of(game)
    return {
        f"{each.role}-{each.name}": _PlannedMatch(
            [agent, *each.rivals] if each.role == "visitor" else [*each.rivals, agent],
            suite.games_of(each, quick),
            f"{suite.name} {each.role} {each.name}",
            {"players": each.players},
        )
        for each in suite.scenarios
    }


def _task_plan(game: str, name: str, agent: Any, quick: bool) -> dict[str, _PlannedMatch]:
    """A task played against `scripted` on the same deals by the agent, `random` and `scripted`."""
    task, games = find_task(game, name), QUICK_TASK_GAMES if quick else TASK_GAMES
    if default_bot(game) != "scripted":
        raise AstrozooError(f"A task is scored against `scripted`, and {game} has no such bot.")
    rivals = ["scripted"] * (envs.spec(game, **task.options).options.players > 1)
    firsts = {"agent": agent, "random": "random", "scripted": "scripted"}
    return {part: _PlannedMatch([firsts[part], *rivals], games, task.id, {}) for part in firsts}


def _suite_card(suite: Suite, played: list[Report], **about: Any) -> Scorecard:
    reports = dict(zip(suite.scenarios, played, strict=True))
    # The resident's forfeit is the exploiter's win, or else an agent could hide by failing.
    wins = {each: reports[each].wins(0, forfeits=each.role == "resident") for each in reports}
    visits = [each for each in reports if each.role == "visitor"]
    attacks = [each for each in reports if each.role == "resident"]
    score = pooled_share([wins[each] for each in visits])
    held_out = pooled_share([wins[each] for each in visits if suite.is_held_out(each)])
    gain = largest_gain([wins[each] for each in attacks], [each.par for each in attacks])
    return Scorecard(
        suite=suite.name,
        par=sum(each.par for each in visits) / len(visits),
        score=score[0],
        score_interval=score[1],
        held_out_score=held_out[0],
        held_out_interval=held_out[1],
        exploited=gain[0],
        exploited_interval=gain[1],
        scenarios=[_result(suite, each, reports[each], wins[each]) for each in reports],
        **about,
    )


def _result(suite: Suite, scenario: Scenario, report: Report, wins: Tally) -> ScenarioResult:
    share, interval = pooled_share([wins])
    return ScenarioResult(
        name=scenario.name,
        role=scenario.role,
        rivals=scenario.rivals,
        held_out=suite.is_held_out(scenario),
        par=scenario.par,
        win_share=share,
        win_interval=interval,
        **_counts(report, 0 if scenario.role == "visitor" else -1),
    )


def _task_card(reports: list[Report], **about: Any) -> TaskScorecard:
    own, random, scripted = (each.scores(0) for each in reports)
    report, (normalized, interval) = reports[0], normalized_mean(own, random, scripted)
    assert interval is not None
    return TaskScorecard(
        normalized=normalized,
        normalized_interval=interval,
        mean_score=own.mean,
        random_score=random.mean,
        scripted_score=scripted.mean,
        win_share=report[0].win_share,
        win_interval=report[0].win_interval,
        par=1 / report.players if report.players > 1 else None,
        **_counts(report, 0),
        **about,
    )


def _counts(report: Report, place: int) -> dict[str, Any]:
    """A match's games, and the faults of the agent in one place."""
    agent = report.agents[place]
    return {
        "games": report.games,
        "truncated": report.truncated,
        "illegal": agent.illegal,
        "errors": agent.errors,
        "first_fault": agent.first_error or agent.first_illegal,
    }
