"""Starts measuring processes, and asks them for bursts."""

import contextlib
import json
import os
import statistics
import subprocess
from collections.abc import Iterator
from typing import Any

Figures = dict[tuple[str, str], float]


class Worker:
    """A process that measures bursts on request; see `worker.serve`."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self._process = process

    def start(self, workload: str, *arguments: Any) -> None:
        print(json.dumps([workload, arguments]), file=self._process.stdin, flush=True)

    def finish(self, clock: str) -> float:
        answer = self._process.stdout.readline() if self._process.stdout else ""
        if not answer:
            raise SystemExit("A measuring process failed; its error is above.")
        return float(json.loads(answer)[clock])

    def rate(self, workload: str, *arguments: Any, clock: str = "cpu") -> float:
        self.start(workload, *arguments)
        return self.finish(clock)


@contextlib.contextmanager
def worker(python: str, module: str, one_core: bool = True, **variables: str) -> Iterator[Worker]:
    """On one core, no library is charged for threads that only wait."""
    command, env = [python, "-m", f"{__package__}.{module}"], os.environ | variables
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=env) as run:
        if one_core and hasattr(os, "sched_setaffinity"):
            os.sched_setaffinity(run.pid, {max(os.sched_getaffinity(0))})
        yield Worker(run)


def medians(rounds: list[Figures]) -> Figures:
    return {key: statistics.median(each[key] for each in rounds) for key in rounds[0]}
