"""The tables and the chart of docs/performance.md."""

import contextlib
import json
import os
import platform
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from astrozoo import envs

from ..pages import fill_in, markdown_table
from .driver import Figures

PAGE = Path(__file__).parents[2] / "docs" / "performance.md"
BATCH = 1024
SIZES = (1024, 10_000, 100_000)
THREADED_SIZES = (1024, 16_384)
PEERS = {
    "pgx_connect_four": "pgx Connect Four, batched",
    "envpool_connect_four": "EnvPool Connect Four, batched",
    "catanatron": "Catanatron, no observations",
    "open_spiel_connect_four": "OpenSpiel Connect Four",
    "tictactoe": "PettingZoo tic-tac-toe, AEC",
}
NEAREST_PEER = {
    "empire_admiral_fleet": "pgx_connect_four",
    "merchant_prince": "pgx_connect_four",
    "starfarers": "catanatron",
    "galaxy_trucker": "catanatron",
}


def write_report(figures: Figures, peer_python: str, runs: int) -> str:
    """Rewrite the page's generated parts and its chart, and return those parts."""
    peers = [(title, _rate(rate)) for title, rate in _peer_rates(figures).items()]
    parts = {
        "rates": _by_game(_rates, figures),
        "peers": markdown_table(("peer", "decisions a second"), peers),
        "sizes": _by_game(_sizes, figures),
        "costs": _by_game(_costs, figures),
        "machine": f"{_machine(peer_python)}Whole runs: {runs}.\n",
    }
    PAGE.write_text(fill_in(PAGE.read_text("utf-8"), parts.get), "utf-8")
    _chart(figures, PAGE.with_suffix(".png"))
    return "\n".join(parts.values())


def _peer_rates(figures: Figures) -> dict[str, float]:
    return {
        name: figures[peer, "rate"] for peer, name in PEERS.items() if (peer, "rate") in figures
    }


def _by_game(column: Callable[[Figures, str], dict[str, str]], figures: Figures) -> str:
    columns = [column(figures, game) for game in envs.games()]
    header = ["", *(envs.spec(game).title for game in envs.games())]
    return markdown_table(header, ([row, *(each[row] for each in columns)] for row in columns[0]))


def _rate(rate: float) -> str:
    return f"{rate / 1e6:.2f}M" if rate >= 1e6 else f"{rate / 1e3:.0f}k"


def _rates(figures: Figures, game: str) -> dict[str, str]:
    reused, aec, peer = figures[game, "reused"], figures[game, "aec"], NEAREST_PEER[game]
    return {
        "`Batch`, reused arrays": _rate(reused),
        "times its nearest peer": f"{figures[game, 'lead']:.1f} ({peer.split('_')[0]})",
        "share of the memory limit": f"{reused / figures[game, 'limit']:.0%}",
        "narrow observations, times float32": f"{figures[game, 'narrow gain']:.2f}",
        "`Batch`, fresh arrays": _rate(figures[game, "fresh"]),
        "`Batch`, positions of scripted games": _rate(figures[game, "scripted"]),
        "AEC loop": _rate(aec),
        "times OpenSpiel's loop": f"{figures[game, 'aec share']:.2f}",
        "times PettingZoo tic-tac-toe": f"{figures[game, 'aec lead']:.1f}",
    }


def _sizes(figures: Figures, game: str) -> dict[str, str]:
    rows = {}
    for size in SIZES:
        ours, limit = (1e9 / figures[game, f"{w} {size}"] for w in ("random_play", "memory_limit"))
        rows[f"{size:,} games: ns a decision (memory limit)"] = f"{ours:.0f} ({limit:.0f})"
    for size in SIZES:
        rows[f"{size:,} games: bytes a game"] = f"{figures[game, f'bytes {size}']:,.0f}"
    for size in THREADED_SIZES:
        share = figures[game, f"threads {size}"]
        rows[f"`threads=2` against two processes, {size:,} games each"] = f"{share:.0%}"
    return rows


def _costs(figures: Figures, game: str) -> dict[str, str]:
    return {
        "first use, with an empty cache": f"{figures[game, 'compile']:.0f} s",
        "later starts": f"{figures[game, 'start']:.1f} s",
        "`astrozoo warm GAME`": f"{figures[game, 'warm']:.0f} s",
        "a move of `pretrained:v0`": f"{figures[game, 'move'] * 1e6:.1f} µs",
        "share of `astrozoo train`": f"{figures[game, 'recipe']:.1%}",
        "share of a new, stock MaskablePPO": f"{figures[game, 'stock']:.1%}",
    }


def _machine(peer_python: str) -> str:
    processor = platform.processor() or platform.machine()
    with contextlib.suppress(OSError, IndexError):
        processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    ours = _listed(sys.executable, ("numba", "numpy"))
    peers = "pgx", "jax", "envpool", "catanatron", "open_spiel", "pettingzoo"
    python = subprocess.check_output([peer_python, "--version"], text=True).strip()
    theirs = f"{python}, {_listed(peer_python, peers)}"
    return (
        f"{os.cpu_count()} virtual cores of an {processor}, {platform.system()}, "
        f"Python {platform.python_version()}, {ours}.\nPeers: {theirs}.\n"
    )


def versions(python: str) -> dict[str, str]:
    """The packages of an interpreter's environment, by name."""
    listing = json.loads(subprocess.check_output([python, "-m", "pip", "list", "--format=json"]))
    return {each["name"].lower().replace("-", "_"): each["version"] for each in listing}


def _listed(python: str, packages: Sequence[str]) -> str:
    installed = versions(python)
    return ", ".join(f"{name} {installed[name]}" for name in packages if name in installed)


def _chart(figures: Figures, path: Path) -> None:
    from matplotlib.figure import Figure

    def ours(measure: str, form: str, colour: str) -> Iterable[tuple[float, str, str]]:
        return (
            (figures[g, measure], f"{envs.spec(g).title}, {form}", colour) for g in envs.games()
        )

    peers = ((rate, title, "#9aa0a6") for title, rate in _peer_rates(figures).items())
    bars = sorted([*ours("reused", "Batch", "#1f6fb4"), *ours("aec", "AEC", "#8fc1e8"), *peers])
    rates, titles, colours = zip(*bars, strict=True)
    figure = Figure(figsize=(8, 4.4), dpi=110, layout="constrained")
    axes = figure.subplots()
    axes.bar_label(axes.barh(titles, rates, color=colours), [*map(_rate, rates)], padding=3)
    axes.set(xscale="log", xlim=(min(rates) / 3, max(rates) * 3))
    axes.set_xlabel("decisions per CPU-second, random play (the games differ)")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path)
