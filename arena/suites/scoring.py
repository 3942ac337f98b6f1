"""The benchmark: an agent's matches on its game's suite, or on a task."""

import contextlib
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, TypedDict, Unpack, overload

from ...agents.kit import suite_of
from ...envs.core.rng import derive_seed
from ...envs.utils.errors import AstrozooError
from ...envs.utils.files import make_folder, require_new
from ...envs.utils.text import printable
from ...envs.utils.validation import flag, unsigned_seed
from ..config import Entrant, MatchConfig
from ..play.dispatch import ExecutorConfig
from ..play.matches import Folder, Progress, Storage, play_match, tell_reused
from ..play.worker import MatchWorker
from ..pools import RayPool
from ..report import SCORECARD_FILES, Report, Scorecard, TaskScorecard
from .plans import PlannedMatch, SuitePlan, TaskPlan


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
    plan = SuitePlan(suite_of(game)) if task is None else TaskPlan(game, task)
    whole = Storage.parse(out, None, resume, overwrite)
    parts = {part: replace(whole, out=whole.out and whole.out / part) for part in plan.matches}
    stored = [storage.stored() for storage in parts.values()]
    if whole.out and not any(stored):
        require_new([whole.out / file for file in SCORECARD_FILES], overwrite)
    alone = MatchConfig.parse("match", game, [agent], 1, 0, {"observation": observation})
    executor = ExecutorConfig.parse(alone, workers, cluster, chunk)
    total, entrant = sum(each.games(quick) for each in plan.matches.values()), alone.entrants[0]
    reports: dict[str, Report] = {}

    def on_progress(done: int, _: int) -> None:
        if progress:
            progress(sum(each.games for each in reports.values()) + done, total)

    with _connected(executor):
        for part, planned in plan.matches.items():
            config = _match_of(game, planned, entrant, quick, seed, observation)
            config = config.with_failure_rules(move_seconds, on_error)
            with contextlib.closing(MatchWorker(config, of_all=True)) as worker:
                if not reports:
                    _clear(whole, parts.values())
                reports[part] = play_match(worker, executor, parts[part], on_progress)
            if planned.place is not None:  # every later match is held to the agent's fingerprint
                entrant = worker.config.entrants[planned.place]
    card = plan.scorecard(
        printable(name) if name else alone.entrants[0].label, quick, seed, reports
    )
    if whole.out:
        card.save(whole.out, overwrite=True)
    tell_reused(card.reused, total, whole.out)
    return card


def _match_of(
    game: str, planned: PlannedMatch, agent: Entrant, quick: bool, seed: int, observation: str
) -> MatchConfig:
    sources, place = list[Any](planned.others), planned.place
    if place is not None:
        sources.insert(place, agent.source)
    config = MatchConfig.parse(
        "match",
        game,
        sources,
        planned.games(quick),
        derive_seed(seed, planned.deals),
        {"observation": observation, **planned.options},
        fresh_deals=True,
        task=planned.task,
    )
    entrants = list(config.entrants)
    if place is not None:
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
