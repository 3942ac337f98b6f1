"""Compiled bots: rules `choose(view, mask, weights, luck) -> action`, and the loops that run them.

A bot has no memory and sees only a view. Its generator lies outside the state, keyed by the bot's
seed, the deal and the seat, and it starts each of the seat's decisions at a count of its own.
"""

import functools
import warnings
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.compiler import Kernel, address_of, call, on_stack, room, rule
from ..core.game import Game, Outcome
from ..core.helpers import has
from ..core.records import States, as_bytes
from ..core.rng import Stream, count_legal, mix, nth_legal
from ..utils.validation import Ints
from .autopilot import HANDOVER, NO_HANDOVER, Handover, hands_over
from .compiled_game import CompiledGame, get_compiled_game
from .decisions import Decisions, narrowed_mask, positions_behind, within_mask
from .entries import NOBODY, Choose, decide_entry, entries_of, has_small_view
from .pool import GamePool
from .step_kernels import BYTES, FORFEIT, INFOS, INTS, MASKS, POOL, RULES, PoolArrays, Rules, move

_STREAM = Stream.dtype
_MOVES_AT_ONCE = 64
_UNDECIDED = -(2**62)


class _Player(NamedTuple):
    """A bot as the loops take it: its entry point's address, and what sets it apart."""

    decide: Any
    weights: Any
    seed: Any


class _Pilot(NamedTuple):
    """A compiled autopilot. `seats` has a set for each game, or is empty if there is none."""

    player: Any
    handover: Any
    seats: Any


@dataclass(frozen=True)
class Bot:
    """A `choose` rule with its weights (an array of one record) and its seed."""

    name: str
    choose: Choose
    weights: States
    seed: int

    def act(self, decisions: Decisions) -> Ints:
        """Choose an action for each decision."""
        if (mask := narrowed_mask(decisions)) is not None:
            return within_mask(decisions, mask, self._act_carefully(decisions, mask.copy()))
        actions, positions = np.zeros(len(decisions), np.int64), positions_behind(decisions)
        player = self._player(positions.compiled)
        positions.call(_CHOOSE.run_trusted, decisions.action_mask, player, actions)
        return actions

    def _act_carefully(self, decisions: Decisions, masks: NDArray[np.int8]) -> Ints:
        """Choose with every index checked, since a bot may count on an action that was removed."""
        positions = positions_behind(decisions)
        player = self._player(positions.compiled, checked=True)
        actions = np.where(masks.any(axis=1), _UNDECIDED, 0)
        while (waiting := actions == _UNDECIDED).any():
            masks[~waiting] = 0
            try:
                positions.call(_CHOOSE.run_trusted, masks, player, actions)
            except IndexError:
                actions[(actions == _UNDECIDED).argmax()] = FORFEIT
        return actions

    def play(
        self,
        pool: GamePool,
        indices: Ints,
        seats: Ints,
        forced: bool = False,
        autopilot: "tuple[Bot, Handover, Ints] | None" = None,
    ) -> None:
        """Move in some games for as long as the seat to act is in that game's set of `seats`.

        With `forced`, also move for any other seat that has only one legal action. An `autopilot`
        is a bot, the decisions that it takes, and each game's set of the seats that it serves.
        """
        player, kernel = self._player(pool.compiled), self._loop(pool.compiled).run_trusted
        most = _MOVES_AT_ONCE if pool.keeps_log else 2**62
        indices = np.ascontiguousarray(indices, np.int64)
        seats = np.ascontiguousarray(seats, np.int64)
        pilot = _Pilot(player, NO_HANDOVER, indices[:0])
        if autopilot:
            bot, handover, served = autopilot
            pilot = _Pilot(bot._player(pool.compiled), handover, served)
        rest = player, pilot, indices, seats, forced, most
        unfinished, forfeits = True, 0
        while unfinished:
            unfinished, more = pool.update(
                lambda *games: kernel(*games, *rest), indices, _MOVES_AT_ONCE
            )
            forfeits += more
        if forfeits:
            warnings.warn(
                f"The {self.name} bot of {pool.compiled.game.NAME} chose an illegal action, and "
                "forfeits. If you changed its weights, they are too extreme for it.",
                stacklevel=2,
            )

    def warm(self, game: str) -> None:
        """Compile the bot for a game, or read it from the cache."""
        compiled = get_compiled_game(game)
        _ = self._player(compiled), _CHOOSE.run, self._loop(compiled).run

    def _loop(self, compiled: CompiledGame) -> Kernel:
        if compiled.checked or not has_small_view(compiled.game):
            return _PLAY
        return _own_loop(compiled.game, self.choose, self.weights.dtype)

    def _player(self, compiled: CompiledGame, checked: bool = False) -> _Player:
        entry = decide_entry(compiled.game, self.choose, self.weights.dtype)
        address = address_of(entry, checked or compiled.checked)
        return _Player(address, as_bytes(self.weights), self.seed)


@rule
def _decide(state: Any, info: Any, mask: Any, player: _Player) -> int:
    luck = on_stack(_STREAM)
    luck.key = mix(mix(player.seed, info.deal), info.seat)
    luck.count = np.int64(info.moves[info.seat]) << 24
    return int(call(player.decide, state, info.seat, mask, player.weights, luck))


def _choose_all(states: Any, infos: Any, masks: Any, player: _Player, actions: Any) -> None:
    for index in range(len(states)):
        if count_legal(masks[index]):
            actions[index] = _decide(states[index], infos[index], masks[index], player)


@rule
def _play_all(
    pool: PoolArrays,
    rules: Rules,
    player: _Player,
    pilot: _Pilot,
    indices: Any,
    seats: Any,
    forced: bool,
    most: int,
) -> tuple[bool, int]:
    """Returns whether any game needs more than `most` moves, and how many were forfeited."""
    unfinished, forfeits, view = False, 0, room(pilot.handover.size)
    for number in range(len(indices)):
        index, moves = indices[number], 0
        state, info, mask = pool.states[index], pool.infos[index], pool.masks[index]
        served = pilot.seats[number] if len(pilot.seats) else 0
        while info.outcome == Outcome.PLAYING:
            if has(served, info.seat) and hands_over(state, info, pilot.handover, view):
                action = _decide(state, info, mask, pilot.player)
            elif has(seats[number], info.seat):
                action = _decide(state, info, mask, player)
            elif forced and count_legal(mask) == 1:
                action = nth_legal(mask, 0)
            else:
                break
            if moves == most:
                unfinished = True
                break
            move(pool, rules, index, action)
            moves += 1
            forfeits += info.offender != NOBODY
    return unfinished, forfeits


_PLAYER = _Player(int, BYTES, int)
_CHOOSE = Kernel(_choose_all, (BYTES, INFOS, MASKS, _PLAYER, INTS), "the loop that asks a bot")
_PILOT = _Pilot(_PLAYER, HANDOVER, INTS)
_ARGUMENTS = POOL, RULES, _PLAYER, _PILOT, INTS, INTS, bool, int
_PLAY = Kernel(_play_all, _ARGUMENTS, "the loop of a bot's play")


@functools.cache
def _own_loop(game: Game, choose: Choose, weights: np.dtype[Any]) -> Kernel:
    """`_PLAY` with its own copy of the rules and the bot, for a game whose moves are short."""
    _, step, settle, legal, *_ = entries_of(game)
    decide = decide_entry(game, choose, weights)

    def play_all(
        pool: PoolArrays,
        rules: Rules,
        player: _Player,
        pilot: _Pilot,
        indices: Any,
        seats: Any,
        forced: bool,
        most: int,
    ) -> tuple[bool, int]:
        own = Rules(0, step, settle, legal, rules.pay_progress, rules.by_score, rules.max_steps)
        bot = _Player(decide, player.weights, player.seed)
        return _play_all(pool, own, bot, pilot, indices, seats, forced, most)

    return Kernel(play_all, _ARGUMENTS, f"{game.NAME} play by {choose.__module__}", game=game.NAME)
