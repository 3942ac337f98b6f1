"""The environment of a run: with a teacher's labels, shaped rewards and a head start."""

import numpy as np
from numpy.typing import NDArray

from ..agents.single_seat import make_seating
from ..envs.adapters.seating import Seating
from ..envs.core.decisions import Decisions
from ..envs.core.inputs import Ints
from .cast import Cast
from .config import Config
from .vec_env import GameVecEnv

_SAMPLES, _SAMPLE_STRIDE = 40, 3


class PracticeEnv(GameVecEnv):
    """The learner sets `shaping`, `teacher_plays` and `taught`, and collects `labels`."""

    def __init__(self, cast: Cast, config: Config, columns: int, seed: int) -> None:
        seatings = [
            make_seating(
                cast.game,
                max(round(columns * table.share), 1),
                skip_forced=True,
                **table.settings,
            )
            for table in cast.tables
        ]
        super().__init__(seatings, seed)
        self.cast, self._config, self._luck = cast, config, np.random.default_rng(seed)
        self._teachers = dict(zip(seatings, (each.teacher for each in cast.tables), strict=True))
        self.shaping, self.teacher_plays, self.taught = 0.0, 0.0, False
        self.labels: list[Ints] = []

    def start_games(self) -> None:
        """Deal, and let the bot play on, so that the columns stand at all stages of a game."""
        super().reset()
        for seating, _ in self.tables:
            moves = self._luck.integers(self._config.head_start + 1, size=seating.rows.count)
            for move in range(int(moves.max())):
                self._let_bot_move(seating, np.flatnonzero(moves > move))

    def reset(self) -> NDArray[np.float32]:
        """The games as `start_games` left them."""
        return self._observe()

    def sample_observations(self) -> NDArray[np.float32]:
        """Observations from the bot's games."""
        self.start_games()
        samples = []
        for _ in range(_SAMPLES):
            samples.append(self._observe())
            for seating, _ in self.tables * _SAMPLE_STRIDE:
                self._let_bot_move(seating, seating.rows.all)
        return np.concatenate(samples)

    def _let_bot_move(self, seating: Seating, rows: Ints) -> None:
        seating.step(rows, self.cast.bot.act(Decisions(seating.rows, rows)))
        if (over := seating.rows.over()).size:
            seating.restart(over)

    def _play(self, seating: Seating, columns: slice, actions: Ints) -> NDArray[np.float32]:
        rows, teacher = seating.rows, self._teachers[seating]
        if self.taught and teacher is not None:
            self.labels.append(teacher.act(Decisions(rows, rows.all)))
            theirs = self._luck.random(rows.count) < self.teacher_plays
            actions = np.where(theirs, self.labels[-1], actions)
        before = _lead(seating)
        rewards = seating.step(rows.all, actions)
        if teacher is not None and teacher.remembers:
            over = rows.over()
            for row, game_id in zip(over, rows.game_ids(over).tolist(), strict=True):
                seat = int(seating.seats[row])
                teacher.end(game_id, seat, float(seating.returns[row, seat]))
        if rows.terms.by_score:
            return rewards * np.float32(self._config.score_scale)
        return rewards + np.float32(self.shaping) * (_lead(seating) - before)


def _lead(seating: Seating) -> NDArray[np.float32]:
    """The learner's score less the mean of its rivals'."""
    rows = seating.rows
    own = rows.scores[rows.all, seating.seats]
    lead: NDArray[np.float32] = own - (rows.scores.sum(axis=1) - own) / max(rows.players - 1, 1)
    return lead.astype(np.float32)
