"""All that `expert` knows about one game: what its network reads, and how to look ahead."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...envs.core import Game, Mask, ViewRecord, rule
from ...envs.core.compiler import compiled_once
from ...envs.engine import entries_of, find_game
from ...envs.utils.errors import AstrozooError
from ...envs.utils.text import find
from ..kit import kit_of
from .macros import Macros, add


@rule
def every_action(state: Any, seat: int, mask: Mask, budget: int, macros: Macros) -> None:
    """Make a macro of each action in the mask."""
    for action in range(len(mask)):
        if mask[action]:
            add(macros, action)


@rule
def _full_effort(state: Any) -> float:
    return 1.0


@rule
def _zero(state: Any) -> int:
    return 0


@rule
def _never(state: Any) -> bool:
    return False


@rule
def _no_follow_up(state: Any, seat: int, mask: Mask) -> None:
    return None


@rule
def _no_prior(state: Any, seat: int, view: Any, weights: Any, mask: Mask, out: Any) -> None:
    return None


@rule
def _unchanged(state: Any) -> None:
    return None


@dataclass(frozen=True)
class Profile:
    """A game's rules and numbers for `expert`. Every one has a default that suits any game.

    Attributes:
        Features: A `ViewRecord` of small integers, which the network reads for each seat.
        observe: `(state, seat, out)` fills a zeroed `Features`. Numbers are clamped afterwards.
        step: `(state, seat, action)` in place of the game's own. It may pause where the clock
            ticks, before chance has its say, so that the network averages over that chance.
        resume: `(state)` goes on from such a pause, and otherwise does nothing.
        clock: `(state)` never falls. The network learns and judges the positions where it rises.
            With None the clock ticks whenever the turn comes back to the seat that is searching.
        period: `(state)`. The network predicts each seat's gain in score until this changes.
        macros: `(state, seat, mask, budget, macros)` adds the moves that are worth trying.
        effort: `(state)` gives a decision's share of the budget. With less than one simulation
            the rollout bot decides.
        is_solo: `(state)` says that a decision matters to its own seat alone. It is then judged by
            that seat's expected score straight after the move, with no rollout. Each macro is
            tried once, but a gamble as often as the decision's budget says.
        follow_up: `(state, seat, mask)` hands the turn back to a seat whose solo move is
            unfinished, and marks the actions that could finish it. The best of them then counts.
        prior: `(state, seat, view, weights, mask, out)` writes the rollout bot's own merit of solo
            actions in the mask, and may take hopeless ones out of it. The view is the decision's.
        simplify: `(state)` may take from a rollout what costs time and tells little.
        budget: The most simulations for one decision.
        horizon: The ticks of the clock that a rollout lasts, unless the period ends first.
        least: The simulations below which a decision with rollouts is left to the bot, since a few
            worlds mislead more than they tell.
        margin: The standard errors by which a move must beat the rollout bot's.
        precision: The standard error of the gains at which a search stops early. More worlds would
            tell less than the network's own errors hide.
        solo_margin: The points of score by which a solo move must.
        prior_weight: The points of score that a unit of such merit adds to the network's value.
        policy_weight: The value that a unit of `pretrained:v1`'s log-probability adds to a move.
        spread: A lead in score that makes the odds of a win about ten times as high.
        lead_share: How much of a position's value is the expected lead, and not the win chance.
        rivals: The styles of the scripted bot that rollouts take a rival for, None being its usual.
    """

    Features: type[ViewRecord]
    observe: Callable[[Any, int, Any], None]
    step: Callable[[Any, int, int], None]
    resume: Callable[[Any], None] = _unchanged
    clock: Callable[[Any], int] | None = None
    period: Callable[[Any], int] = _zero
    macros: Callable[[Any, int, Mask, int, Macros], None] = every_action
    effort: Callable[[Any], float] = _full_effort
    is_solo: Callable[[Any], bool] = _never
    follow_up: Callable[[Any, int, Mask], None] = _no_follow_up
    prior: Callable[[Any, int, Any, Any, Mask, Any], None] = _no_prior
    simplify: Callable[[Any], None] = _unchanged
    budget: int = 200
    horizon: int = 1
    least: int = 1
    margin: float = 0.5
    precision: float = 0.0
    solo_margin: float = 0.0
    prior_weight: float = 0.0
    policy_weight: float = 0.0
    spread: float = 10.0
    lead_share: float = 0.0
    rivals: tuple[str | None, ...] = (None,)


def profile_of(game: str) -> Profile:
    """A game's profile: the defaults, changed by its kit."""
    return _profile(find_game(game))


@functools.cache
def _profile(game: Game) -> Profile:
    own = kit_of(game.NAME).expert
    changes = {find(key, Profile.__annotations__, "EXPERT key"): own[key] for key in own}
    if ("Features" in changes) != ("observe" in changes):
        raise AstrozooError(f"The EXPERT of {game.NAME} needs Features and observe together.")
    entries = entries_of(game)
    usual: dict[str, Any] = {
        "Features": game.View,
        "observe": entries.observe,
        "step": entries.step,
    }
    # These two are large, and several kernels call them.
    state, mask = game.State.dtype, (np.int8, len(game.Actions.names()))
    features = changes.get("Features", game.View).dtype
    kinds = {"observe": (state, int, features), "macros": (state, int, mask, int, Macros.dtype)}
    for key in kinds.keys() & changes.keys():
        changes[key] = compiled_once(
            changes[key], kinds[key], f"{game.NAME} expert {key}", game.NAME
        )
    return Profile(**usual | changes)
