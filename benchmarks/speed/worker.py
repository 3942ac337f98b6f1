"""A measuring process, and the plain AEC loop. It also runs in the peers' environment.

The driver writes a line of JSON, [workload, arguments], and reads back one burst's figures.
"""

import json
import random
import sys
import time
from collections.abc import Callable, Mapping
from typing import Any

# Plays for a moment, and returns how many decisions that was.
Burst = Callable[[], int]
BURST_SECONDS = 0.25


def serve(workloads: Mapping[str, Callable[..., Burst]]) -> None:
    """Answer requests until the driver closes the pipe. A workload is set up at its first use."""
    answers, sys.stdout = sys.stdout, sys.stderr
    ready: dict[str, Burst] = {}
    setup_seconds: dict[str, float] = {}
    for request in sys.stdin:
        if request not in ready:
            (name, arguments), cpu = json.loads(request), time.process_time()
            ready[request] = workloads[name](*arguments)
            ready[request]()
            setup_seconds[request] = time.process_time() - cpu
        decisions, began, cpu = 0, time.perf_counter(), time.process_time()
        # By both clocks, so that two threads play as many steps as two processes do.
        while min(time.process_time() - cpu, time.perf_counter() - began) < BURST_SECONDS:
            decisions += ready[request]()
        rates = {
            "cpu": decisions / (time.process_time() - cpu),
            "wall": decisions / (time.perf_counter() - began),
        }
        print(json.dumps(rates | {"setup": setup_seconds[request]}), file=answers, flush=True)


def aec_loop(env: Any) -> Burst:
    """The loop of PettingZoo's manual. Its masked `sample` alone would cost about 30 µs."""
    env.reset(seed=0)
    random.seed(0)

    def burst() -> int:
        decisions = 0
        for _ in env.agent_iter(500):
            seen, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(random.choice(seen["action_mask"].nonzero()[0]))
                decisions += 1
        if not env.agents:
            env.reset()
        return decisions

    return burst
