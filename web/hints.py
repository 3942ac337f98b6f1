"""Hints: the adviser's move, and the best of the others that it has weighed."""

import copy
from collections.abc import Iterator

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
    found, rules = opponents.analyse(env.decisions()), find_game(opponents.game)
    values = {opponents.choose(env.decisions()): None} if found is None else _tried(found)
    state, moves = payloads.position(rules, env), dict[str, Json]()
    blank = guide_of(rules).draft(state, opponents.seat, [])
    parts = payloads.parts_of(blank) if blank else set()
    for action, value in values.items():
        following = _following(opponents, env, action)
        actions, words = payloads.whole_move(rules, state, opponents.seat, following)
        picks = [each for each in actions if each in parts] or None
        # Two first cards can lead to the same deal.
        moves.setdefault(words, {"action": action, "words": words, "picks": picks, "value": value})
        if len(moves) == _MAX_MOVES:
            break
    best, *others = moves.values()
    return [best, *sorted(others, key=lambda move: -move["value"])]


def _tried(found: Analysis) -> dict[int, float | None]:
    """Give the played move, and then the others by their visits, since a few give mostly noise."""
    played, values, visits = int(found.action[0]), found.values[0], found.visits[0]
    tried = np.flatnonzero(~np.isnan(values)).tolist()
    ranked = [played, *sorted(tried, key=lambda action: (-visits[action], -values[action]))]
    return {
        action: None if np.isnan(values[action]) else float(values[action]) for action in ranked
    }


def _following(opponents: Opponents, env: envs.AECGame, action: int) -> Iterator[int]:
    """An action, and then those with which the adviser would go on."""
    yield action
    ahead = copy.deepcopy(env)
    while True:
        ahead.step(action)
        yield (action := opponents.choose(ahead.decisions()))
