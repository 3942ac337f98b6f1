"""Time and memory of `astrozoo match` as a whole command, at one size and at ten times that.

    python benchmarks/arena_scale.py
    python benchmarks/arena_scale.py galaxy_trucker --games 1000 10000 --workers 1

CPU time is summed over the command and its workers, and memory is the peak of the largest of them.
It needs Linux or macOS.
"""

import argparse
import os
import subprocess
import sys
import time

_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


def measure(game: str, games: int, workers: int | None) -> str:
    command = [sys.executable, "-m", "astrozoo.cli", "match", game, "scripted", "scripted"]
    command += [f"--games={games}"] + ([f"--workers={workers}"] if workers else [])
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"The match of {games} games failed.")
    wall, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    return f"| {games:,} | {wall:.1f} | {cpu:.1f} | {usage.ru_maxrss * _RSS_UNIT / 2**20:.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game", nargs="?", default="starfarers")
    parser.add_argument("--games", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    measure(given.game, 1, 1)  # fills the compile cache
    print("| games | wall, s | CPU, s | peak memory, MiB |\n|---:|---:|---:|---:|")
    for games in given.games:
        print(measure(given.game, games, given.workers), flush=True)


if __name__ == "__main__":
    main()
