"""Runs the checks on one game, and says what failed."""

import traceback
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .. import envs
from ..envs.core.records import cells_of
from ..envs.utils.errors import AstrozooError
from ..envs.utils.files import as_path
from ..envs.utils.text import counted, find
from .case import CHECKS, Case, Check, InconclusiveError, Options, Scramble


class ConformanceError(AstrozooError, AssertionError):
    """A game that fails some checks. The message names each, with its options and the cause."""


def check_game(
    game: str,
    *,
    quick: Mapping[str, Any] | None = None,
    variants: Sequence[Mapping[str, Any]] = (),
    scramble: Scramble | None = None,
    tallies: Sequence[str] = (),
    derived: Sequence[str] = (),
    golden: str | Path | None = None,
    only: str | Sequence[str] | None = None,
    progress: bool = True,
) -> dict[str, str]:
    """Check that a registered game keeps the contract, at every player count and in every variant.

    Args:
        game: A name from `envs.games()`. Register your own game first.
        quick: Options that keep games short. All checks play under them.
        variants: Sets of options to check besides the defaults. Every option but `players` should
            change the play in at least one of them.
        scramble: `scramble(state, seat, rng)` changes, in place, all that the seat cannot know.
            Write it apart from the game's `resample`, so that each tests the other. Without it
            `resample` stands in, and a secret that `resample` forgets goes unnoticed.
        tallies: Fields of the state that only count, and index nothing. Play may carry one past
            its bounds after an edit has set it to the top of its range.
        derived: Fields of the state that only cache what follows from others. They matter only
            if the game has a `FullView`.
        golden: A text file for one playthrough. The first call writes it, and later calls check
            that its moves still give the same game.
        only: The checks to run, by group, such as "secrets", or by full name. By default, all.
        progress: Whether to print each check's result.

    Returns:
        For each check that ran, "passed", or "inconclusive" and what it would have needed.

    Raises:
        ConformanceError: If any check fails. The others are still run.
    """
    if not __debug__:
        raise AstrozooError("The checks are assertions, which python -O removes. Run without it.")
    game = envs.spec(game).name
    if scramble is not None and not callable(scramble):
        raise AstrozooError(f"scramble must be a function of state, seat and rng: {scramble!r}.")
    if not isinstance(variants, list | tuple):
        raise AstrozooError(f"variants must be a list of dicts of options, not {variants!r}.")
    quick = _options(game, {} if quick is None else quick, "quick", {})
    case = Case(
        game,
        quick,
        [_options(game, each, "Each variant", quick) for each in variants],
        scramble,
        _fields(game, tallies, "tallies"),
        _fields(game, derived, "derived"),
        None if golden is None else as_path(golden, "golden"),
    )
    checks = _selected(case, only)
    envs.warm(game)  # rules that do not compile would otherwise fail every check in turn
    results, failures = {}, {}
    for each in checks:
        try:
            results[each.name] = _run(each, case)
        except ConformanceError as failure:
            results[each.name], failures[each.name] = "FAILED", failure
        if progress:
            print(f"{each.name}: {results[each.name]}", flush=True)
    if failures:
        heading = f"{game} fails {len(failures)} of {counted(len(checks), 'check')}."
        message = "\n\n".join([heading, *map(str, failures.values())])
        raise ConformanceError(message) from next(iter(failures.values())).__cause__
    return results


def _run(check: Check, case: Case) -> str:
    result = "passed"
    for chosen in check.option_sets(case):
        try:
            check.run(case, chosen)
        except InconclusiveError as doubt:
            result = f"inconclusive: {doubt}"
        except Exception as error:
            options = ", ".join(f"{name}={value!r}" for name, value in case.short(**chosen).items())
            raise ConformanceError(
                f"{check.name}, with {options or 'the default options'}\n"
                f"  Expected: {check.claim}\n  Found: {_cause(error)}"
            ) from error
    return result


def _cause(error: Exception) -> str:
    if isinstance(error, AssertionError) and str(error):
        return str(error)
    place = traceback.extract_tb(error.__traceback__)[-1]
    what = f"{type(error).__name__}: {error}" if str(error) else f"`{place.line}` fails"
    return f"{what} ({place.filename}, line {place.lineno})"


def _options(game: str, given: Any, name: str, base: Options) -> Options:
    """The options under their declared names, once the game has accepted them."""
    if not isinstance(given, Mapping):
        raise AstrozooError(f"{name} must be a dict of options, not {given!r}.")
    declared = type(envs.spec(game).options).model_fields
    options = {find(key, declared, f"{game} option"): value for key, value in given.items()}
    envs.spec(game, **base | options)
    return options


def _fields(game: str, names: Any, argument: str) -> list[str]:
    known = dict.fromkeys(cell.field.name for cell in cells_of(Case(game).rules.State))
    return [find(name, known, "field of the state") for name in _names(names, argument)]


def _names(names: Any, argument: str) -> list[Any]:
    if not isinstance(names, str | list | tuple | set):
        raise AstrozooError(f"{argument} must be a name or a list of names, not {names!r}.")
    return [names] if isinstance(names, str) else list(names)


def _selected(case: Case, only: Any) -> list[Check]:
    checks = [each for each in CHECKS if each.option_sets(case)]
    if only is None:
        return checks
    known = dict.fromkeys([*(each.group for each in checks), *(each.name for each in checks)])
    wanted = {find(name, known, f"check of {case.game}") for name in _names(only, "only")}
    if not wanted:
        raise AstrozooError("only names no check. Leave it out to run them all.")
    return [each for each in checks if wanted & {each.group, each.name}]
