"""A row for each game and seat, as a pandas frame or a CSV file."""

from pathlib import Path
from typing import Any

import numpy as np

from ...envs.utils.files import writing_whole
from ...envs.utils.text import as_cell
from ..replay import ReplayFolder
from .stats import SeatResults

_GAMES_AT_ONCE = 8192


def as_frame(seats: SeatResults, labels: list[str], replays: ReplayFolder | None) -> Any:
    import pandas

    schedule, games = seats.schedule, seats.games
    ids = schedule.games(seats.deals)
    forfeit = seats.forfeited.any(axis=1)
    endings = np.select([forfeit, games["truncated"]], ["forfeit", "truncated"], "ended")
    of_game = {
        "game_id": ids,
        "deal": ids // schedule.games_per_seed,
        "seed": np.array(schedule.seeds(seats.deals), np.uint64),
        "ending": endings,
    }
    of_seat = {
        "seat": np.indices(seats.lineups.shape)[1],
        "agent": np.array(labels, object)[seats.lineups],
        "win": seats.wins if schedule.players > 1 else np.full(len(ids), np.nan),
        "score": seats.scores,
        "moves": games["moves"],
        "illegal": seats.illegal,
        "error": seats.raised,
    }
    columns = {name: values.repeat(schedule.players) for name, values in of_game.items()}
    columns |= {name: values.ravel() for name, values in of_seat.items()}
    if replays:
        paths = [str(path) if path.exists() else None for path in map(replays.path, ids)]
        columns["replay"] = np.array(paths, object).repeat(schedule.players)
    return pandas.DataFrame(columns)


def write_csv(
    path: Path, seats: SeatResults, labels: list[str], replays: ReplayFolder | None
) -> None:
    cells = list(map(as_cell, labels))
    step = max(_GAMES_AT_ONCE // seats.schedule.games_per_deal, 1)
    with writing_whole(path) as draft:
        for first in seats.deals[::step]:
            part = as_frame(seats.part(seats.deals[first : first + step]), cells, replays)
            part.to_csv(draft, mode="a", header=first == 0, index=False, errors="backslashreplace")
