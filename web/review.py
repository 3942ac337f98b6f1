"""What `expert` makes of a recorded game: the win chances at each step, and the mistakes.

The expert only nominates better moves, since its network can be sure and wrong. What a move would
have gained is measured by playing it, and the move that was played, to the end of the game.

A review is a generator of jobs for another process, and is sent the result of each.
"""

import functools
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..agents.base import Agent
from ..agents.expert import ExpertAgent, expert_agent
from ..agents.scripted import default_agent
from ..agents.search.simulate import NO_MOVE, final_values, simulate
from ..arena import Replay
from ..envs.core.records import States, take
from ..envs.engine import Decisions, EnvConfig, GamePool, Runner, find_game
from ..envs.utils.validation import Doubles, Ints
from .payloads import Json, WholeMove, whole_move

Job = Callable[[], Any]
Jobs = Generator[Job, Any, None]

_STEPS_AT_ONCE, _MOVES_AT_ONCE = 200, 50
_SOLITAIRE_WORLDS, _NOMINATING_WORLDS = 128, 8
# So many moves are measured alone, and then so many groups of the rest.
_SINGLES, _GROUPS, _WORST = 6, 3, 5
# A measurement ends at the first of these limits. A group has more moves to spend.
_PAIRS_AT_ONCE, _MAX_WORLDS, _MAX_MOVES, _MAX_GROUP_MOVES = 256, 4096, 2 * 10**6, 12 * 10**6
# A clear gain, of win chance or of points, is at least this and so many standard errors.
_LEAST_CHANCE, _LEAST_POINTS, _LEAST_SOLITAIRE_POINTS, _ERRORS = 0.02, 1.0, 0.1, 3


@dataclass
class Findings:
    """What some jobs have found so far, and the share of them that is done."""

    found: list[Any] = field(default_factory=list)
    progress: float = 0.0


class _Positions(NamedTuple):
    """Some states of one game, as they are sent to the other process."""

    game: str
    options: dict[str, Any]
    states: States

    @classmethod
    def of(cls, replay: Replay, steps: list[int]) -> "_Positions":
        span = replay.state(first := min(steps), max(steps) + 1 - first)
        return cls(replay.game, replay.options, take(span, np.array(steps) - first))

    def seen_by(self, seat: int) -> GamePool:
        config = EnvConfig.parse(self.game, **self.options)
        return _seen_by(GamePool.holding(config, config.admit(self.states)), seat)


class _Nominee(NamedTuple):
    """A decision at which the expert would have moved otherwise, and its guess at the gain.

    `plain` is the bot's move, or the expert's if the bot's was played.
    """

    step: int
    played: WholeMove
    better: WholeMove
    plain: WholeMove
    guess: float = 0.0


def find_values(replay: Replay, findings: Findings) -> Jobs:
    """Find each seat's win chance at every step, or in solitaire the expected score."""
    for first in range(0, len(replay), _STEPS_AT_ONCE):
        steps = list(range(first, len(replay))[:_STEPS_AT_ONCE])
        findings.found += yield partial(_mean_values, _Positions.of(replay, steps), replay.players)
        findings.progress = len(findings.found) / len(replay)


def find_mistakes(replay: Replay, seat: int, findings: Findings) -> Jobs:
    """Find a seat's worst mistakes. Each is one move, or all the lesser ones of a kind."""
    played, nominees = list(_moves_of(replay, seat)), []
    for first in range(0, len(played), _MOVES_AT_ONCE):
        part = dict(played[first : first + _MOVES_AT_ONCE])
        nominees += yield partial(_nominate, _Positions.of(replay, list(part)), seat, part)
        findings.progress = (first + len(part)) / len(played) / 3
    nominees.sort(key=lambda each: -each.guess)

    def mark(group: list[_Nominee]) -> Generator[Job, Any, bool]:
        positions = _Positions.of(replay, [each.step for each in group])
        gains = yield partial(_measure, positions, seat, group)
        findings.progress += (1 - findings.progress) / _SINGLES
        if not any(gain["clear"] for gain in gains.values()):
            return False
        moves = [
            {"step": step, "played": worse._asdict(), "better": better._asdict()}
            for step, worse, better, *_ in group
        ]
        findings.found = sorted([*findings.found, gains | {"moves": moves}], key=_rank)[:_WORST]
        return True

    kinds, block_of = defaultdict(list), find_game(replay.game).Actions.starts()
    for number, each in enumerate(nominees):
        if number >= _SINGLES or not (yield from mark([each])):
            # Gains add up to what a habit cost only against the bot, which plays the games out.
            kinds[block_of[each.played.actions[0]]].append(each._replace(better=each.plain))
    groups = [group for group in kinds.values() if len(group) > 1]
    # In a game that is already lost the network sees no gain anywhere, so every move counts a bit.
    groups.sort(key=lambda group: -sum(max(each.guess, _LEAST_CHANCE / 10) for each in group))
    for group in groups[:_GROUPS]:
        yield from mark(group)
    findings.progress = 1


def _rank(mistake: Json) -> list[float]:
    """Sort by the whole percent of win chance that is gained beyond the error, then by points."""
    gains = (mistake[measure] for measure in ("chance", "points") if measure in mistake)
    return [-max(round(gain["mean"] - gain["error"], 2), 0) for gain in gains]


def _moves_of(replay: Replay, seat: int) -> Iterator[tuple[int, WholeMove]]:
    """A seat's moves, each with the step at which it began."""
    rules, end = find_game(replay.game), 0
    for step in np.flatnonzero(replay.seats == seat).tolist():
        if step >= end:
            state = rules.State.over(replay.state(step))
            move = whole_move(rules, state, seat, map(int, replay.actions[step:]))
            end = step + len(move.actions)
            yield step, move


# The jobs.


def _mean_values(positions: _Positions, players: int) -> list[list[float]]:
    # Seats know different things, so the values of whichever one acts would zigzag.
    opinions = [
        np.roll(_values(positions.seen_by(seat), seed), seat, axis=1)
        for seat in range(players)
        for seed in range(1 if players > 1 else _SOLITAIRE_WORLDS)
    ]
    return list(np.mean(opinions, axis=0).round(3).tolist())


def _nominate(positions: _Positions, seat: int, played: dict[int, WholeMove]) -> list[_Nominee]:
    pool, bot, nominees = positions.seen_by(seat), default_agent(positions.game), []
    for row, (step, move) in enumerate(played.items()):
        if pool.masks[row].sum() < 2 or not pool.masks[row, move.actions[0]]:
            continue
        better = _move_of(_expert(pool, 0), pool, row)
        if better.words != move.words:
            plain = _move_of(bot, pool, row)
            plain = better if plain.words == move.words else plain
            nominees.append((row, _Nominee(step, move, better, plain)))
    if not nominees:
        return []
    rows, group = np.array([row for row, _ in nominees]), [each for _, each in nominees]

    def judge(trial: GamePool, seats: Ints) -> Doubles:
        return _values(_seen_by(trial, seat), world)[:, 0]

    guesses = np.zeros(len(rows))
    # Worlds that look alike to the mover would share the expert's luck, but for the seed.
    for world in range(_NOMINATING_WORLDS):
        guesses += _gains(Decisions(pool, rows), group, judge, 1, world)[:, 0] / _NOMINATING_WORLDS
    return [each._replace(guess=guess) for each, guess in zip(group, guesses, strict=True)]


def _measure(positions: _Positions, seat: int, group: list[_Nominee]) -> Json:
    """Play some nominees' moves to the end, and give the sum of their gains with its error.

    The worlds are not those in which the moves were picked, so being picked inflates nothing.
    """
    pool, bot = positions.seen_by(seat), default_agent(positions.game)
    worlds = max(_PAIRS_AT_ONCE // len(group), _NOMINATING_WORLDS)
    budget = _MAX_MOVES if len(group) == 1 else _MAX_GROUP_MOVES
    values, leads, moves = list[Doubles](), list[Doubles](), list[int]()

    def play_out(trial: GamePool, seats: Ints) -> Doubles:
        Runner(trial, [bot], np.zeros((trial.count, trial.players), np.int64)).play(trial.all)
        moves.append(int(trial.infos["steps"].sum()))
        if trial.players > 1:
            lead = trial.scores[:, seat] - np.delete(trial.scores, seat, axis=1).max(axis=1)
            leads.append(-np.diff(lead.reshape(len(group), 2, worlds), axis=1)[:, 0])
        return final_values(trial, seats)

    def spend(share: float) -> Json:
        while sum(moves) < share * budget and len(values) * worlds < share * _MAX_WORLDS:
            seed = _NOMINATING_WORLDS + len(values)
            values.append(_gains(Decisions(pool, pool.all), group, play_out, worlds, seed))
        if pool.players == 1:
            return {"points": _summed(values, _LEAST_SOLITAIRE_POINTS)}
        chance, points = _summed(values, _LEAST_CHANCE), _summed(leads, _LEAST_POINTS)
        points["clear"] &= chance["mean"] >= -2 * chance["error"]  # points are not worth a win
        return {"chance": chance, "points": points}

    # Most nominees gain nothing, and a quarter of the work shows that.
    gains = spend(0.25)
    return spend(1) if any(gain["mean"] > gain["error"] / 2 for gain in gains.values()) else gains


def _summed(batches: list[Doubles], least: float) -> Json:
    """The mean over the worlds of the moves' summed gains, from arrays of [moves, worlds]."""
    sums = np.hstack(batches).sum(axis=0)
    mean, error = float(sums.mean()), float(sums.std(ddof=1) / len(sums) ** 0.5)
    return {"mean": mean, "error": error, "clear": mean >= max(least, _ERRORS * error)}


def _gains(
    decisions: Decisions, group: list[_Nominee], judge: Any, worlds: int, seed: int
) -> Doubles:
    """[nominees, worlds]: by how much the better move is judged above the one that was played."""
    moves = [move.actions for each in group for move in (each.better, each.played)]
    longest = max(map(len, moves))
    actions = np.array([each + [NO_MOVE] * (longest - len(each)) for each in moves])

    def finish_and_judge(trial: GamePool, seats: Ints) -> Any:
        for later in actions.repeat(worlds, axis=0).T[1:]:
            trial.move(np.flatnonzero(later != NO_MOVE), later[later != NO_MOVE])
        return judge(trial, seats)

    firsts = actions[:, 0].reshape(-1, 2)
    values = simulate(decisions, firsts, finish_and_judge, worlds, seed, keep_log=False)
    return values[:, 0] - values[:, 1]


def _move_of(agent: Agent, pool: GamePool, row: int) -> WholeMove:
    """The whole move that an agent would make in one of a pool's games."""
    seat, state = int(pool.seats[row]), take(pool.states, np.array([row]))
    ahead = _seen_by(GamePool.holding(pool.config, state), seat)

    def actions() -> Iterator[int]:
        while True:
            action = agent.act(Decisions(ahead, ahead.all))
            yield int(action[0])
            ahead.move(ahead.all, action)

    return whole_move(pool.compiled.game, pool.position(row), seat, actions())


def _values(pool: GamePool, seed: int) -> Doubles:
    """[games, players]: win chances, the viewer's first. In solitaire, expected scores."""
    expert = _expert(pool, seed)
    if pool.players > 1:
        return expert.win_chances(Decisions(pool, pool.all)).astype(np.float64)
    # A move that is not searched has no value, so one world is played on up to a move that is.
    world = Decisions(pool, pool.all).resample(seed=seed, recall=False)
    trial = GamePool.holding(pool.config, world)
    expected = np.full(trial.scores.shape, np.nan)
    while (rows := np.flatnonzero(np.isnan(expected[:, 0]) & trial.masks.any(axis=1))).size:
        found = expert.analyse(Decisions(trial, rows))
        expected[rows] = np.take_along_axis(found.values, found.action[:, None], axis=1)
        trial.move(rows, found.action)
    return np.where(np.isnan(expected), trial.scores, expected)


def _expert(pool: GamePool, seed: int) -> ExpertAgent:
    expert = _expert_of(pool.compiled.game.NAME)
    expert.seed = seed
    return expert


def _seen_by(pool: GamePool, seat: int) -> GamePool:
    """The pool, with this seat as the one whose knowledge its decisions hold."""
    pool.select_seats(pool.all, np.full(pool.count, seat))
    return pool


_expert_of = functools.cache(expert_agent)
