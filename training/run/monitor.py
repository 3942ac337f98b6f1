"""What a run shows of itself: its curve, its TensorBoard log and its progress in the terminal."""

from collections.abc import Sequence

from rich.console import Console
from rich.progress import Progress
from stable_baselines3.common.logger import Logger, TensorBoardOutputFormat

from ...envs.engine import find_game
from .config import RunConfig
from .curve import Evaluation, curve_of, save_curve
from .folder import RunDir


class Monitor:
    """Records and prints each evaluation and, in a terminal, shows a bar until it is closed.

    Args:
        done: The steps at which the bar starts.
        shown: Whether anything is printed.
        prefix: Begins each line, for runs that share a terminal.
    """

    def __init__(
        self, config: RunConfig, run_dir: RunDir, done: int, shown: bool, prefix: str
    ) -> None:
        self._config, self._run_dir, self._prefix = config, run_dir, prefix
        folder = str(run_dir.tensorboard)
        self.logger = Logger(folder, [TensorBoardOutputFormat(folder)])
        self._console = Console(stderr=True, quiet=not shown, markup=False, highlight=False)
        # Runs that share a terminal cannot each keep a bar on its last line.
        has_bar = shown and self._console.is_terminal and not prefix
        self._bar = Progress(console=self._console, transient=True, disable=not has_bar)
        self._task = self._bar.add_task("", total=config.steps, completed=done)
        self._bar.start()

    def describe(self, stage: str) -> None:
        """Name the stage beside the bar."""
        self._bar.update(self._task, description=stage)

    def advance(self, done: int) -> None:
        """Move the bar to so many steps."""
        self._bar.update(self._task, completed=done)

    def save(self, history: Sequence[Evaluation]) -> None:
        """Log the latest evaluation, and write the curve."""
        for result in history[-1].marks:
            self.logger.record(f"eval/{result.options}", result.mean)
        self.logger.dump(history[-1].steps)
        title = f"{find_game(self._config.game or '').TITLE}, seed {self._config.seed}"
        save_curve(self._run_dir, curve_of(history), title)

    def report(self, evaluation: Evaluation, stage: str, is_best: bool) -> None:
        """Print an evaluation's line."""
        marks, total = evaluation.marks, f"{self._config.steps:,}"
        results = "; ".join(f"{each.options}: {each}" if marks[1:] else str(each) for each in marks)
        steps = f"{evaluation.steps:>{len(total)},} of {total} steps"
        line = f"{self._prefix}{steps}  {evaluation.seconds:4.0f} s  {stage}  {results}"
        self._console.print(line + ("  (best)" if is_best else ""), soft_wrap=True)

    def close(self) -> None:
        """Remove the bar, and close the log."""
        self._bar.live.stop()
        self.logger.close()
