"""Shows a run's progress on standard error."""

import contextlib
from collections.abc import Iterator

from rich import progress as bars
from rich.console import Console
from stable_baselines3.common.callbacks import BaseCallback

from .evaluation import Evaluation


class Progress:
    """A line for each evaluation and, in a terminal, a bar."""

    def __init__(self, shown: bool, prefix: str = "") -> None:
        self._prefix = prefix
        self._console = Console(stderr=True, quiet=not shown, markup=False, highlight=False)
        self._bar = bars.Progress(
            *bars.Progress.get_default_columns(),
            console=self._console,
            transient=True,
            # Runs that share a terminal cannot each keep a bar on its last line.
            disable=bool(prefix) or not (shown and self._console.is_terminal),
        )

    @contextlib.contextmanager
    def showing(self, done: int, total: int) -> Iterator[None]:
        self._task, self._total = self._bar.add_task("", total=total, completed=done), total
        with contextlib.nullcontext() if self._bar.disable else self._bar:
            yield

    def callback(self, stage: str) -> BaseCallback:
        """Moves the bar during a leg."""
        self._bar.update(self._task, description=stage)
        return _Advance(self._bar, self._task)

    def report(self, evaluation: Evaluation, stage: str, is_best: bool) -> None:
        marks = evaluation.marks
        results = "; ".join(f"{each.options}: {each}" if marks[1:] else str(each) for each in marks)
        steps = f"{evaluation.steps:>{len(f'{self._total:,}')},} of {self._total:,} steps"
        line = f"{self._prefix}{steps}  {evaluation.seconds:4.0f} s  {stage}  {results}"
        self._console.print(line + ("  (best)" if is_best else ""), soft_wrap=True)


class _Advance(BaseCallback):
    def __init__(self, bar: bars.Progress, task: bars.TaskID) -> None:
        super().__init__()
        self._bar, self._task = bar, task

    def _on_step(self) -> bool:
        self._bar.update(self._task, completed=self.num_timesteps)
        return True
