"""Hints: the adviser's move, and the best of the others that it has weighed."""

import copy

import numpy as np

from .. import envs
from ..agents.search.kernel import Analysis
from ..envs.drawing.guide import guide_of
from ..envs.engine import find_game
from . import payloads
from .opponents import Opponents
from .payloads import Json

_MAX_MOVES = 3


def best_moves(opponents: Opponents, env: envs.AECGame) -> list[Json]:
    """The move that the adviser would play, and then the runners-up.

    Returns:
        For each, its `action` and `words`, its `value` if the adviser gave one, and the `picks`
        of its draft if it is made through one.
    """
    found = opponents.analyse(env.decisions())
    values = {opponents.choose(env.decisions()): None} if found is None else _shortlist(found)
    return [
        _whole_move(opponents, env, action) | {"action": action, "value": value}
        for action, value in values.items()
    ]


def _shortlist(found: Analysis) -> dict[int, float | None]:
    """Pick the played move and the most visited others, since a few visits give mostly noise."""
    played, values, visits = int(found.action[0]), found.values[0], found.visits[0]
    tried = [action for action in np.flatnonzero(~np.isnan(values)).tolist() if action != played]
    others = sorted(tried, key=lambda action: (-visits[action], -values[action]))[: _MAX_MOVES - 1]
    ranked = [played, *sorted(others, key=lambda action: -values[action])]
    return {
        action: None if np.isnan(values[action]) else float(values[action]) for action in ranked
    }


def _whole_move(opponents: Opponents, env: envs.AECGame, action: int) -> Json:
    """Put a move in words. One that opens a draft is followed until the adviser would send it."""
    rules = find_game(opponents.game)
    state, draft_of = payloads.position(rules, env), guide_of(rules).draft
    draft = draft_of(state, opponents.seat, [])
    if draft is None or action not in (parts := payloads.parts_of(draft)):
        return {"words": env.legal_moves()[action], "picks": None}
    ahead, actions = copy.deepcopy(env), [action]
    ahead.step(action)
    while len(ahead.log()) == len(env.log()):
        actions.append(opponents.choose(ahead.decisions()))
        ahead.step(actions[-1])
    picks = [each for each in actions if each in parts]
    return {"words": (draft_of(state, opponents.seat, picks) or draft).words, "picks": picks}
