"""Runs Stable-Baselines3 callbacks over a whole run."""

from collections.abc import Callable
from typing import Any

from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.callbacks import BaseCallback, CallbackList, ConvertCallback

from ...envs.utils.errors import AstrozooError


def parse_callbacks(callback: Any) -> list[BaseCallback]:
    """Check what `learn` would take: a callback, a function, a list of them or None."""
    if callback is None:
        return []
    if isinstance(callback, list | tuple):
        return [each for part in callback for each in parse_callbacks(part)]
    if isinstance(callback, BaseCallback):
        return [callback]
    if isinstance(callback, type) or not callable(callback):
        raise AstrozooError(
            "callback must be an instance of Stable-Baselines3's BaseCallback, a function "
            f"(locals, globals) -> bool, or a list of them, not {callback!r}."
        )
    return [ConvertCallback(callback)]


class RunCallback(CallbackList):
    """Makes the segments of a run look to its callbacks like one call of `learn`.

    Args:
        callbacks: They start before the first segment, and end at `finish`.
        total_timesteps: The steps of the whole run.
    """

    advance: Callable[[int], None]  # is told the run's steps after each step

    def __init__(self, callbacks: list[BaseCallback], total_timesteps: int) -> None:
        super().__init__(callbacks)
        self._total_timesteps, self._started = total_timesteps, False
        # Whether a callback has asked for training to stop.
        self.stopped = False

    def init_callback(self, model: BaseAlgorithm) -> None:
        model._total_timesteps = self._total_timesteps
        if not self._started:
            super().init_callback(model)

    def on_training_start(self, locals_: dict[str, Any], globals_: dict[str, Any]) -> None:
        if not self._started:
            self._started = True
            whole_run = locals_ | {"total_timesteps": self._total_timesteps}
            super().on_training_start(whole_run, globals_)

    def _on_step(self) -> bool:
        self.advance(self.num_timesteps)
        self.stopped = not super()._on_step()
        return not self.stopped

    def on_training_end(self) -> None:
        """Do nothing, since the end of a segment is not the end of training."""

    def finish(self) -> None:
        """Tell the callbacks that training has ended, if it ever began."""
        if self._started:
            super().on_training_end()
