"""Runs the measurements and rewrites docs/performance.md: `python -m benchmarks.speed PYTHON`.

PYTHON is the interpreter of the environment that holds the peers. A number of runs may follow.
"""

import sys

from astrozoo import agents, envs

from . import costs
from .driver import Figures, Worker, medians, worker
from .report import BATCH, NEAREST_PEER, PEERS, SIZES, THREADED_SIZES, versions, write_report

RUNS, ROUNDS = 3, 5  # on a shared host, one burst can run at half the speed of the next


def beside_peers(ours: Worker, peers: Worker, names: list[str]) -> Figures:
    """One round. A ratio is of neighbouring bursts, which meet the same load on the host."""
    figures: Figures = {(peer, "rate"): peers.rate(peer) for peer in names}
    for game in envs.games():
        narrow = ours.rate("random_play", game, BATCH, True, 1, True)
        figures[game, "reused"] = ours.rate("random_play", game, BATCH)
        figures[game, "narrow gain"] = narrow / figures[game, "reused"]
        figures[game, "lead"] = figures[game, "reused"] / peers.rate(NEAREST_PEER[game])
        figures[game, "fresh"] = ours.rate("random_play", game, BATCH, False)
        figures[game, "scripted"] = ours.rate("scripted_positions", game, BATCH)
        figures[game, "limit"] = ours.rate("memory_limit", game, BATCH)
        open_spiel = peers.rate("open_spiel_connect_four")
        figures[game, "aec"] = ours.rate("aec", game)
        figures[game, "aec share"] = figures[game, "aec"] / open_spiel
        figures[game, "aec lead"] = figures[game, "aec"] / peers.rate("tictactoe")
    return figures


def at_size(ours: Worker, game: str) -> Figures:
    return {
        (game, f"{workload} {size}"): ours.rate(workload, game, size)
        for size in SIZES
        for workload in ("random_play", "memory_limit")
    }


def with_threads(one: Worker, other: Worker, game: str) -> Figures:
    """Two threads over twice the rows against two processes side by side, by the wall clock."""
    figures: Figures = {}
    for size in THREADED_SIZES:
        threaded = one.rate("random_play", game, 2 * size, True, 2, clock="wall")
        for process in (one, other):
            process.start("random_play", game, size)
        figures[game, f"threads {size}"] = threaded / (one.finish("wall") + other.finish("wall"))
    return figures


def measure(peer_python: str) -> Figures:
    """One whole run."""
    installed = versions(peer_python)
    names = [peer for peer in PEERS if "envpool" in installed or "envpool" not in peer]
    with worker(sys.executable, "ours") as ours, worker(peer_python, "peers") as peers:
        figures = medians([beside_peers(ours, peers, names) for _ in range(ROUNDS)])
    for game in envs.games():
        print(f"measuring {game} at other sizes, with threads and from a cold start", flush=True)
        with (
            worker(sys.executable, "ours", False) as one,
            worker(sys.executable, "ours", False) as two,
        ):
            figures |= medians([at_size(one, game) for _ in range(ROUNDS)])
            with_threads(one, two, game)  # sets both up, so that their bursts then overlap
            figures |= medians([with_threads(one, two, game) for _ in range(ROUNDS)])
        figures[game, "compile"], figures[game, "start"] = costs.start_seconds(game)
        figures[game, "stock"] = costs.stock_share(game)
        figures[game, "recipe"] = costs.recipe_share(game)
        figures |= {(game, f"bytes {size}"): costs.bytes_per_game(game, size) for size in SIZES}
        figures[game, "warm"] = costs.warm_seconds(game)
        figures[game, "move"] = costs.move_seconds(game)
    return figures


if __name__ == "__main__":
    agents.warm()
    peers, runs = sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else RUNS
    print(write_report(medians([measure(peers) for _ in range(runs)]), peers, runs))
