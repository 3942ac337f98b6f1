"""What happened in a run's games, as pandas frames: the events, and figures for each seat."""

from typing import Any

import numpy as np

from ...envs.adapters.spec import GameSpec
from ...envs.core import Played
from ...envs.core.log import ACTOR, GAME, KIND, STEP
from ...envs.engine import EVERYONE, MOVE, Playback
from ...envs.utils.text import find
from ...envs.utils.validation import Ints
from .moves import RunMoves

# The columns of `to_pandas` that are no figure of how a seat played.
_LABELS = ["game_id", "deal", "seed", "seat", "illegal", "error"]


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


def mean_stats_frame(stats: Any, labels: list[str]) -> Any:
    """A column for each agent, and a row for each figure."""
    means = stats.drop(columns=_LABELS).groupby("agent").mean(numeric_only=True)
    return means.loc[labels].dropna(axis=1, how="all").T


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
