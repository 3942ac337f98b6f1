"""Lowers an env's assist while a model learns."""

from stable_baselines3.common.callbacks import BaseCallback

from ..envs.utils.errors import AstrozooError


class AssistSchedule(BaseCallback):
    """A callback that lowers the env's `assist` to 0 in a straight line, before each rollout.

    It starts from the assist that the env has when `learn` is called, and leaves it at 0.

    Args:
        until: The share of that call's steps after which the learner plays alone.
    """

    def __init__(self, until: float = 0.75) -> None:
        super().__init__()
        if not (isinstance(until, int | float) and 0 < until <= 1):
            raise AstrozooError(f"until must be more than 0 and at most 1, not {until!r}.")
        self.until = until

    def _on_training_start(self) -> None:
        self._first_step = self.model.num_timesteps
        self._steps = self.until * (self.locals["total_timesteps"] - self._first_step)
        self._start: float = self.training_env.get_attr("assist")[0]
        if not self._start:
            raise AstrozooError(
                "AssistSchedule lowers the env's assist, which is 0. Make the env with an assist, "
                "such as 0.6, or call its set_assist."
            )

    def _on_rollout_start(self) -> None:
        left = 1 - (self.model.num_timesteps - self._first_step) / self._steps
        self._set(self._start * max(left, 0))

    def _on_step(self) -> bool:
        return True

    def _on_training_end(self) -> None:
        self._set(0.0)

    def _set(self, assist: float) -> None:
        self.training_env.env_method("set_assist", assist)
        self.logger.record("train/assist", assist)
