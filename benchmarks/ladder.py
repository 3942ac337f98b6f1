"""Measure the ladders of docs/baselines.md and write them into the page.

python -m benchmarks.ladder                       # every game
python -m benchmarks.ladder starfarers --games 4000 --few-games 400
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from astrozoo import arena, envs
from astrozoo.agents.scripted import script_of

from .pages import fill_in, markdown_table

PAGE = Path(__file__).parents[1] / "docs" / "baselines.md"
# Training chooses its checkpoints on seeds that are hashed apart from any given here.
SEED = 2026
# `search` costs a hundred times as much; search.py measures it.
RUNGS = ("random", "scripted", "pretrained")
DICE = "empire_admiral_fleet"
QUICK_GAMES = (DICE, "merchant_prince")
# Dice games are short, and their agents differ by little.
DICE_FACTOR, SOLITAIRE_FACTOR = 10, 100
_DEALS_AT_ONCE = 1000


def pairings(game: str) -> Iterator[tuple[str, str, int]]:
    """The ladder against `scripted`, then `pretrained` against others and at other tables."""
    spec = envs.spec(game)
    players = spec.options.players
    yield from ((agent, "scripted", players) for agent in RUNGS)
    others = ["random", *(f"scripted:{style}" for style in script_of(game).STYLES)]
    yield from (("pretrained", rival, players) for rival in others)
    yield from (("pretrained", "scripted", n) for n in spec.player_counts if n not in (1, players))


def executor(agent: str, workers: int | None) -> dict[str, Any]:
    """A network is fastest on many games at once."""
    return {"workers": workers, "chunk": _DEALS_AT_ONCE if agent == "pretrained" else None}


def ladder(game: str, games: int, few_games: int, workers: int | None) -> str:
    rows = []
    for agent, rival, players in pairings(game):
        is_main = rival in ("scripted", "random") and players == envs.spec(game).options.players
        count = games if is_main or game in QUICK_GAMES else few_games
        count *= DICE_FACTOR if game == DICE else 1
        report = arena.match(
            game, [agent, rival], count, SEED, players=players, **executor(agent, workers)
        )
        own = report.agents[0]
        low, high = own.win_interval or (0, 1)
        wins = f"{own.win_share:.1%}", f"{low:.1%} to {high:.1%}", f"{1 / players:.1%}"
        rivals = f"{players - 1} `{rival}`"
        rows.append((f"`{agent}`", rivals, f"{report.games:,}", *wins, f"{own.mean_score:.1f}"))
    header = "agent", "against", "games", "win share", "95% interval", "par", "mean score"
    return markdown_table(header, rows)


def solitaire(games: int, workers: int | None) -> str:
    """Each agent's shortfall is paired with `optimal` on the same deals."""
    rows = []
    for agent in RUNGS:
        count = games * SOLITAIRE_FACTOR
        report = arena.tournament(
            DICE, [agent, "optimal"], 2 * count, SEED, players=1, **executor(agent, workers)
        )
        gap, best = report.difference(agent, "optimal"), report["optimal"].mean_score
        low, high = (f"{1 + each / best:.2%}" for each in gap.interval or (0, 0))
        score, part = f"{report[agent].mean_score:.3f}", f"{1 + gap.mean / best:.2%}"
        rows.append((f"`{agent}`", f"{report.deals:,}", score, part, f"{low} to {high}"))
    return markdown_table(("agent", "games", "mean score", "of `optimal`", "95% interval"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", help="games, or solitaire; by default all")
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--few-games", type=int, default=300, help="for the big games' side rows")
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    sizes = given.games, given.few_games, given.workers
    for name in given.tables or ["solitaire", *envs.games()]:
        name = name if name == "solitaire" else envs.spec(name).name
        table = (
            solitaire(given.games, given.workers) if name == "solitaire" else ladder(name, *sizes)
        )
        print(name, table, sep="\n", flush=True)
        PAGE.write_text(fill_in(PAGE.read_text("utf-8"), {name: table}.get), "utf-8")


if __name__ == "__main__":
    main()
