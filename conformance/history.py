"""Events and information states: the same compiled or not, complete, and free of secrets."""

import collections
import copy
import json
import pickle
from typing import Any

import numpy as np

from .. import envs
from ..envs.core.log import overhearing
from ..envs.engine import get_compiled_game
from .case import Case, InconclusiveError, Options, check
from .play import Mixed, env_at, is_over, played


def knowledge(env: envs.AECGame, seat: int) -> tuple[Any, str]:
    return env.history(seat), env.information_state(seat)


@check()
def log_is_public(case: Case, options: Options) -> None:
    """The log is the text of the public events, and a private event goes to its witnesses alone."""
    env = played(case.game, **options)
    public = env.history()
    secret = {kind for kind, each in case.spec.events.items() if each.private}
    assert [event.text for event in public] == env.log()
    for seat in range(env.options.players):
        seen = env.history(seat)
        assert [event for event in seen if event.kind not in secret] == public
        private = [event for event in seen if event.kind in secret]
        assert all(seat in (event.seat, *event.facts.values()) for event in private)
        assert [event.step for event in seen] == sorted(event.step for event in seen)
        assert pickle.loads(pickle.dumps(seen)) == seen
        assert json.dumps(seen)
    if not public:
        raise InconclusiveError("the rules announce nothing")


@check()
def compiled_events(case: Case, options: Options) -> None:
    """The rules announce the same events, whether they are compiled or run as Python."""
    env, recorder = played(case.game, 400, **options), get_compiled_game(case.game).recorder
    trajectory, plain = env._pool.trajectory(0), copy.copy(recorder)
    plain.kernel = None
    one, other = (
        each.play(trajectory.origin, True, [trajectory.moves]) for each in (recorder, plain)
    )
    assert np.array_equal(one.rows, other.rows)
    assert one.states.tobytes() == other.states.tobytes() == env.game_state.tobytes()


@check(applies_to=lambda case: len(case.rules.Events) > 0)
def events_have_their_facts(case: Case, options: Options) -> None:
    """Each announcement has the facts that its kind of event declares."""

    def compare(event: Any, facts: Any) -> None:
        lengths = [len(fact) if hasattr(fact, "__len__") else None for fact in facts[1:]]
        assert lengths == [fact.length for fact in event.facts.values()], f"{event!r} has others"

    for state in case.samples[:, None]:
        step = envs.make_batch(case.game, 1, **options).load(state)
        for action in np.flatnonzero(step.action_mask[0])[:8].tolist():
            with overhearing(compare):
                case.rules.step(case.rules.State.over(state.copy()), int(step.seat[0]), action)


@check()
def perfect_recall(case: Case, options: Options) -> None:
    """One information state always stands for the same events, view and earlier decisions."""
    batch = envs.make_batch(case.game, 96, autoreset=False, **options)
    batch.reset(seed=0)
    start = batch.game_state[:1].copy()
    batch.reset(seed=[row % 6 for row in range(96)], options={"game_state": start})
    rng, met = np.random.default_rng(0), 0
    pasts: dict[tuple[int, int], tuple[Any, ...]] = collections.defaultdict(tuple)
    known: dict[str, Any] = {}
    for _ in range(12):
        decisions = batch.decisions()
        # With two moves to choose from, many of the games meet.
        masks = decisions.action_mask * (decisions.action_mask.cumsum(axis=1) <= 2)
        actions = envs.sample_actions(masks, rng)
        for row in np.flatnonzero(masks.any(axis=1)).tolist():
            seat, key = int(decisions.seat[row]), decisions.information_state(row)
            seen = pasts[row, seat], decisions.history(row), decisions.full_view[row].tobytes()
            met += key in known and bool(pasts[row, seat])
            assert known.setdefault(key, seen) == seen
            pasts[row, seat] += ((key, int(actions[row])),)
        batch.step(actions)
    if not met:
        raise InconclusiveError("no two games met after a seat's first decision")


@check()
def histories_keep_secrets(case: Case, options: Options) -> None:
    """Games that differ in secrets alone give a seat one history, while it sees the same."""
    game, rng, compared = case.game, np.random.default_rng(0), 0
    for row, state in enumerate(np.resize(case.samples, (max(len(case.samples), 31), 1))):
        seat = row // 3 % int(state["seats"][0])
        twin = case.scrambled(state, seat, rng, options)
        one, other = (env_at(game, each, **options) for each in (state, twin))
        assert knowledge(one, seat) == knowledge(other, seat), f"seat {seat} knows a secret"
        twin["luck"] = state["luck"]
        other, player = env_at(game, twin, **options), Mixed(game, row)
        for _ in range(6):
            if is_over(one) or one.agent_selection != other.agent_selection:
                break
            if (action := player.choose(one)) not in other.decisions().action_mask[0].nonzero()[0]:
                break
            one.step(action)
            other.step(action)
            if one.full_view(seat) != other.full_view(seat) or one.log() != other.log():
                break
            assert knowledge(one, seat) == knowledge(other, seat), (
                f"{one.action_name(action)!r} tells seat {seat} something that its view lacks"
            )
            compared += 1
    if compared <= 20:
        raise InconclusiveError(f"only {compared} steps looked the same in both games")
