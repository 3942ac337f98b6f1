"""A run as pandas frames: a row for each game and seat, with its figures, or for each event."""

from pathlib import Path
from typing import Any

import numpy as np

from ...envs.adapters.spec import GameSpec
from ...envs.core import Played
from ...envs.core.log import ACTOR, GAME, KIND, STEP
from ...envs.engine import EVERYONE, MOVE, Playback
from ...envs.utils.files import writing_whole
from ...envs.utils.text import as_cell, find
from ...envs.utils.validation import Ints
from ..replay import ReplayFolder
from .moves import RunMoves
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


def stats_frame(moves: RunMoves, results: Any) -> Any:
    """The frame of `results`, which has a row for each game and seat, with the game's figures."""
    import pandas

    config, parts = moves.env_config, []
    own_stats = config.compiled.game.stats
    for ids, playback in moves.play_back():
        shape = len(ids), config.options.players
        stats = {"turn_order": _turn_order(playback, shape), "steps": playback.played[:, None]}
        if own_stats:
            stats |= own_stats(Played(playback.states, playback.rows))
        columns = {name: np.broadcast_to(values, shape).ravel() for name, values in stats.items()}
        # Small integer types would wrap round in a user's sums and differences.
        parts.append(pandas.DataFrame({name: each * np.int64(1) for name, each in columns.items()}))
    return results.assign(**pandas.concat(parts, ignore_index=True))


def _turn_order(playback: Playback, shape: tuple[int, int]) -> Ints:
    """The seats of each game, ranked from 1 by their first decisions."""
    decisions = playback.rows[playback.rows[:, KIND] == MOVE]
    first = np.full(shape, np.iinfo(np.int64).max)
    np.minimum.at(first, (decisions[:, GAME], decisions[:, ACTOR]), decisions[:, STEP])
    order: Ints = first.argsort(axis=1, stable=True).argsort(axis=1) + 1
    return order


def history_frame(moves: RunMoves, agents: Any, kind: str | None, private: bool) -> Any:
    """A row for each event. `agents` is [games, players], the label of each seat's agent."""
    import pandas

    config = moves.env_config
    codec, kinds, parts = config.compiled.recorder.codec, GameSpec.of(config).events, []
    if kind is not None and len(config.compiled.game.Events):
        kind = find(kind, kinds, "kind of event")
    private = private or (kind in kinds and kinds[kind].private)
    for ids, playback in moves.play_back():
        rows, is_private = playback.rows, codec.witnesses(playback.rows) != EVERYONE
        chosen = np.flatnonzero(private | ~is_private)
        if kind is not None:
            chosen = chosen[codec.is_of(kind, rows[chosen])]
        rows, contents = rows[chosen], codec.read(rows[chosen])
        game_ids, seats = ids[rows[:, GAME]], rows[:, ACTOR]
        columns = {
            "game_id": game_ids,
            "step": rows[:, STEP],
            "seat": pandas.arrays.IntegerArray(seats.copy(), seats < 0),
            "agent": np.where(seats < 0, None, agents[game_ids, seats]),
        }
        for place, name in enumerate(("kind", "facts", "text"), 1):
            columns[name] = np.fromiter((each[place] for each in contents), object, len(contents))
        parts.append(pandas.DataFrame(columns | {"private": is_private[chosen]}))
    frame = pandas.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)
    for fact in kinds[kind].facts if kind in kinds else ():
        frame[f"{fact}_fact" if fact in frame else fact] = [facts[fact] for facts in frame["facts"]]
    return frame
