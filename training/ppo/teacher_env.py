"""The vector env in which a run trains."""

from concurrent.futures import Executor, Future
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...agents import Agent
from ...agents.search.agent import AnalysingAgent
from ...agents.search.kernel import Analysis
from ...agents.single_seat import make_single_seat_games
from ...agents.single_seat.games import SingleSeatGames
from ...agents.user.wrappers import runs_user_code
from ...envs.engine import Decisions, tell_result
from ...envs.utils.validation import Ints
from ..vec_env import GameVecEnv
from .config import Config
from .league import League

_SAMPLES, _SAMPLE_STRIDE = 40, 3
# The log weight of a move that a search passed over. With none at all, the policy would spend its
# capacity on which moves get tried.
_UNTRIED = np.float32(-2.5)


class Advice(NamedTuple):
    """The teacher's actions, [N], and if its values are wanted, every move's log weight, [N, A]."""

    actions: Ints
    log_weights: NDArray[np.float32]


class TeacherVecEnv(GameVecEnv):
    """A `GameVecEnv` that also asks a teacher about each decision, and rewards a lead in points.

    Attributes:
        taught: Whether the teacher is asked at each step.
        threads: Where a searching teacher works while the games go on, or None.
        teacher_plays: The chance that the teacher's action is played instead of the learner's.
        lead_reward: The reward for each point gained on the opponents' mean score.
    """

    def __init__(
        self, league: League, config: Config, num_envs: int, seed: int, stage: int = -1
    ) -> None:
        game_sets = [
            make_single_seat_games(
                league.game,
                max(round(num_envs * each.share), 1),
                task=config.task,
                skip_forced=True,
                **each.settings,
            )
            for each in league.by_stage[stage]
        ]
        super().__init__(game_sets, seed)
        self.league, self.config, self._rng = league, config, np.random.default_rng(seed)
        teachers = [each.teacher for each in league.by_stage[stage]]
        self._teachers = dict(zip(game_sets, teachers, strict=True))
        self.lead_reward, self.teacher_plays, self.taught = 0.0, 0.0, False
        self.threads: Executor | None = None
        self._labels: list[Future[Advice]] = []

    def take_labels(self) -> Advice:
        """Remove and return the advice since the last call, ordered by step and then by env."""
        labels, self._labels = self._labels, []
        return _joined(labels)

    def start_games(self) -> None:
        """Deal, and let the bot play on, so that the envs stand at all stages of a game."""
        super().reset()
        for games, _ in self.tables:
            moves = self._rng.integers(self.config.head_start + 1, size=games.pool.count)
            for move in range(int(moves.max())):
                self._let_bot_move(games, np.flatnonzero(moves > move))

    def reset(self) -> NDArray[np.float32]:
        """Observe the games as `start_games` left them, and deal no new ones."""
        return self._observe()

    def sample_observations(self) -> NDArray[np.float32]:
        """Let the bot play, and return a sample of the observations that it meets."""
        self.start_games()
        samples = []
        for _ in range(_SAMPLES):
            samples.append(self._observe())
            for games, _ in self.tables * _SAMPLE_STRIDE:
                self._let_bot_move(games, games.pool.all)
        return np.concatenate(samples)

    def _let_bot_move(self, games: SingleSeatGames, indices: Ints) -> None:
        games.step(indices, self.league.bot.act(Decisions(games.pool, indices)))
        if (over := games.pool.over()).size:
            games.restart(over)

    def _play(self, games: SingleSeatGames, actions: Ints) -> NDArray[np.float32]:
        pool, teacher = games.pool, self._teachers[games]
        if self.taught and teacher is not None:
            labels = self._ask(teacher, Decisions(pool, pool.all))
            self._labels += labels
            if (theirs := self._rng.random(pool.count) < self.teacher_plays).any():
                actions = np.where(theirs, _joined(labels).actions, actions)
        before = _lead(games)
        rewards = games.step(pool.all, actions)
        if teacher is not None and teacher.remembers:
            over = pool.over()
            for index, game_id, seat in zip(
                over, pool.game_ids(over), games.seats[over], strict=True
            ):
                tell_result(teacher, game_id, seat, games.returns[index, seat])
        if pool.config.by_score:
            return rewards * np.float32(self.config.score_scale)
        return rewards + np.float32(self.lead_reward) * (_lead(games) - before)

    def _ask(self, teacher: Agent, decisions: Decisions) -> list[Future[Advice]]:
        is_ours = isinstance(teacher, AnalysingAgent) and not runs_user_code(teacher)
        # The first search may have to compile, and only this thread hears Ctrl-C.
        if self.threads and is_ours and self._labels:
            count = min(self.config.threads, len(decisions))
            parts = np.array_split(np.arange(len(decisions)), count)
            return [self.threads.submit(self._label, teacher, decisions[rows]) for rows in parts]
        done: Future[Advice] = Future()
        done.set_result(self._label(teacher, decisions))
        return [done]

    def _label(self, teacher: Agent, decisions: Decisions) -> Advice:
        temperature = self.config.teacher_temperature
        if not temperature:
            return Advice(teacher.act(decisions), np.empty((len(decisions), 0), np.float32))
        rows = np.arange(len(decisions))
        if isinstance(teacher, AnalysingAgent):
            found = teacher.advantages(decisions)
        else:
            found = Analysis.blank(*decisions.action_mask.shape)
            found.action[:] = teacher.act(decisions)
            found.values[rows, found.action] = 0
        is_tried = ~np.isnan(found.values)
        others = np.where(is_tried.sum(axis=1, keepdims=True) > 1, _UNTRIED, -np.float32(np.inf))
        weights = np.minimum(found.values / np.float32(temperature), 0)
        weights = np.where(is_tried, weights, others)
        weights[decisions.action_mask == 0] = -np.inf
        weights[rows, found.action] = 0  # even if it is illegal, so that no row is empty
        return Advice(found.action, weights)


def _joined(parts: list[Future[Advice]]) -> Advice:
    return Advice(*map(np.concatenate, zip(*(each.result() for each in parts), strict=True)))


def _lead(games: SingleSeatGames) -> NDArray[np.float32]:
    """The learner's score less the mean of its rivals'."""
    pool = games.pool
    own = pool.scores[pool.all, games.seats]
    lead: NDArray[np.float32] = own - (pool.scores.sum(axis=1) - own) / max(pool.players - 1, 1)
    return lead.astype(np.float32)
