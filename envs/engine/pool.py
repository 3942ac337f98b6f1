"""Games in progress, one for each env index. Every interface is built on a `GamePool`."""

import copy
import threading
import warnings
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..core.game import Outcome
from ..core.records import States, as_bytes, from_bytes, take
from ..utils.errors import AstrozooError, IllegalActionError, ResetNeededError
from ..utils.text import seat_name
from ..utils.validation import Floats, Ints, env_seeds, flag
from .config import EnvConfig
from .editing import Loan
from .entries import NOBODY, EpisodeInfo
from .history import History, LogBuilder, Trajectory, blank_origins, initial_state
from .positions import Positions, locked, read_only
from .step_kernels import ADVANCE, COUNT_ILLEGAL, Command, PoolArrays
from .threads import board_for

T = TypeVar("T")
_DEAL, _POSITION = int(Command.DEAL), int(Command.POSITION)
_FIRST_HISTORY = 40
# A long row of forfeits: so many in all, and so many for each game of the pool.
_FORFEITS, _FORFEITS_EACH = 100, 10


class GamePool(Positions):
    """Games, each with its `EpisodeInfo`, scores and the mask of the seat to act kept current.

    Games change through its methods alone, so it shows read-only views of its `arrays`. Rewards
    add up until `take_rewards`. Only `validate` checks indices, seats or actions. Threads take
    turns in each method; hold `lock` to keep them out for several.
    """

    def __init__(self, config: EnvConfig, count: int, keep_log: bool = True) -> None:
        compiled, players = config.compiled, config.options.players
        infos = np.zeros(count, EpisodeInfo.dtype)
        super().__init__(compiled, np.zeros(count, compiled.game.State.dtype), infos)
        infos["deal"] = self.all  # bots' luck differs by env index even if no game is dealt
        self.config, self.players, self.keeps_log = config, players, keep_log
        arrays = PoolArrays(
            states=as_bytes(self._states),
            infos=infos,
            masks=np.zeros((count, compiled.action_count), np.int8),
            history=np.zeros((count, _FIRST_HISTORY if keep_log else 0), np.int16),
            scores=np.zeros((count, players), np.int32),
            rewards=np.zeros((count, players), np.float32),
            paid=np.zeros((count, players * (config.reward == "progress")), np.float32),
            starts=as_bytes(config.blank),
        )
        self.started = self.warned = False
        self._forfeits = 0  # since a game last went without one
        self.attempts: dict[int, int] = {}  # the actions that forfeited games, for their replays
        # The command that begins an episode: a deal, or one of the user's positions.
        self.start_command = _DEAL
        # The states that were put in from outside, and the episodes that they belong to.
        self.loaded: States | None = None
        self.loaded_in = np.full(count, -1, np.int64)
        # How often each env index has been given a state from outside, which begins a new log.
        self.loads = np.zeros(count, np.int64)
        self._logs: defaultdict[int, LogBuilder] = defaultdict(LogBuilder)
        self._room = 0
        self.adopt(arrays)

    def adopt(self, arrays: PoolArrays) -> None:
        """Make these arrays the pool's own."""
        self.arrays = arrays
        self._states = from_bytes(arrays.states, self.compiled.game.State.dtype)
        self._infos = arrays.infos
        self.states: States = read_only(self._states)
        self.infos: States = read_only(arrays.infos)
        self.masks: NDArray[np.int8] = read_only(arrays.masks)
        self.scores: NDArray[np.int32] = read_only(arrays.scores)
        self.rewards: Floats = read_only(arrays.rewards)
        self.seats: NDArray[np.int8] = self.infos["seat"]
        self.outcomes: NDArray[np.int8] = self.infos["outcome"]
        # For `OneGame`: the seat to act if its observation is at hand, or else `NOBODY`.
        self.shown = NOBODY
        self._loan: Loan | None = None
        # Whether `ready` has anything to do.
        self.unsettled = not self.started

    def __getstate__(self) -> dict[str, Any]:
        self.sync()
        shown = ("states", "infos", "masks", "scores", "rewards", "seats", "outcomes")
        derived = (*shown, "_states", "_infos", "lock", "_loan")
        return {name: value for name, value in vars(self).items() if name not in derived}

    @locked
    def __deepcopy__(self, memo: dict[int, Any]) -> "GamePool":
        twin = memo[id(self)] = object.__new__(GamePool)
        twin.__setstate__(copy.deepcopy(self.__getstate__(), memo))
        return twin

    def __setstate__(self, fields: dict[str, Any]) -> None:
        # Arrays can come back read-only, as they do from Ray's object store.
        vars(self).update({name: _writable(value) for name, value in fields.items()})
        self.lock = threading.RLock()
        self.adopt(PoolArrays(*map(_writable, self.arrays)))

    @classmethod
    def holding(cls, config: EnvConfig, states: States) -> "GamePool":
        """Make a pool of these states, which are already checked."""
        pool = cls(config, len(states), keep_log=False)
        pool.load(states, pool.all)
        return pool

    def reset(
        self, seed: Any = None, options: Mapping[str, Any] | None = None, episode: int = 0
    ) -> None:
        """Start every game: on `episode` of `seed + index`, or on its next if there is no seed.

        Starting positions last until a reset gives a seed or other positions.
        """
        with self.lock:
            self.prepare_reset(seed, options, episode)
            self.restart(self.all)

    def prepare_reset(self, seed: Any, options: Mapping[str, Any] | None, episode: int = 0) -> None:
        """Do all of `reset` but the restart, which must follow under the same hold of `lock`."""
        if seed is not None or options is not None or not self.started:
            self._choose_starts(seed, options, episode)
        self.started, self.unsettled = True, self._loan is not None
        self.arrays.rewards.fill(0)
        self._count_forfeits(self.all)

    def _choose_starts(self, seed: Any, options: Mapping[str, Any] | None, episode: int) -> None:
        positions = None if options is None else self.config.positions(options)
        if positions is not None and (over := GamePool.holding(self.config, positions).over()).size:
            raise AstrozooError(f"Starting position {over[0]} is a game that is already over.")
        seeded = seed is not None or not self.started
        if seeded:
            self.reseed(self.all, seed, episode)
        if seeded or "game_state" in (options or {}):
            starts = self.config.blank if positions is None else positions
            self._replace(starts=as_bytes(starts))
            self.start_command = _DEAL if positions is None else _POSITION

    @locked
    def reseed(self, indices: Ints, seed: Any, episode: int = 0) -> None:
        """Give some games their seeds, from `seed + index` or a list for all. They must restart.

        None in a list leaves a game on the seed that it has, if it has one.
        """
        seeds = env_seeds(seed, self.count)
        if self.started and isinstance(seed, list | tuple):
            indices = indices[[seed[index] is not None for index in indices]]
        self._states["seed"][indices] = seeds[indices]
        self._states["episode"][indices] = episode - 1

    @property
    def has_positions(self) -> bool:
        """Whether episodes begin from the user's positions."""
        return self.start_command == _POSITION

    @locked
    def cut_off(self) -> None:
        """Truncate the games that are still being played."""
        self._infos["outcome"][self.outcomes == 0] = Outcome.CUT_OFF
        self.arrays.masks[:] = 0

    def restart(self, indices: Ints) -> None:
        """Begin the next episode in some games."""
        self._count_forfeits(indices)
        self._advance(self.start_command, indices, indices)

    def _count_forfeits(self, ending: Ints) -> None:
        """Set the count of forfeits in a row to zero, if one of these games ends without one."""
        if self._forfeits and (self.infos["offender"][ending] == NOBODY).any():
            self._forfeits = 0

    @locked
    def load(self, states: States, indices: Ints, keep_endings: bool = False) -> None:
        """Put states in as they are. Their logs and `max_steps` count from here.

        With `keep_endings` a game that was over stays so, even if a forfeit or a limit ended it.
        """
        over = self.over() if keep_endings else indices[:0]
        endings = self.outcomes[over]
        as_bytes(self._states)[indices] = as_bytes(states)
        self.started, self.unsettled = True, self._loan is not None
        self._resume(indices)
        self._infos["outcome"][over], self.arrays.masks[over] = endings, 0

    def _resume(self, indices: Ints) -> None:
        self._advance(Command.RESUME, indices, indices)
        self.loads[indices] += 1
        if self.keeps_log:
            if self.loaded is None:
                self.loaded = np.zeros_like(self._states)
            as_bytes(self.loaded)[indices] = as_bytes(self._states)[indices]
            self.loaded_in[indices] = self.infos["starts"][indices]

    def validate(self, indices: Ints, actions: Ints, threads: int = 1) -> Ints:
        """Raise for an action outside the space, and `report_illegal` for an illegal one.

        Returns the indices of the games with illegal actions. Those of finished games are ignored.
        """
        if len(actions) != len(indices):
            raise IllegalActionError(
                f"Expected {len(indices)} actions, one a game, not {len(actions)}."
            )
        arguments = self._infos, self.arrays.masks, indices, actions
        if not COUNT_ILLEGAL.run_trusted(board_for(threads), len(indices), arguments):
            return indices[:0]
        size, playing = self.compiled.action_count, self.outcomes[indices] == Outcome.PLAYING
        faults = playing & ((actions < 0) | (actions >= size))
        if not faults.any():
            faults = playing & (self.masks[indices, actions % size] == 0)
        index, action = int(indices[faults][0]), int(actions[faults][0])
        where = f" in row {index}" if self.count > 1 else ""
        if not 0 <= action < size:
            raise IllegalActionError(
                f"An action must be an integer from 0 to {size - 1}, not {action}{where}."
            )
        who, illegal = seat_name(self.seats[index]) + where, np.compress(faults, indices)
        self.report_illegal(who, self.masks[index], illegal.tolist(), actions[faults].tolist())
        return illegal

    def report_illegal(self, who: str, mask: Any, indices: list[int], actions: list[int]) -> None:
        """Raise for some games' illegal actions, or note that they forfeit, as `on_illegal` says.

        `who` and `mask` are those of the first, which the message names.
        """
        if self.config.substitutes:
            return
        message = self.compiled.illegal_message(who, actions[0], mask)
        if self.config.on_illegal == "raise":
            raise IllegalActionError(message)
        self._forfeits += len(indices)
        long_row = max(_FORFEITS, _FORFEITS_EACH * self.count)
        if self.config.on_illegal is None and self._forfeits >= long_row:
            raise IllegalActionError(
                f"{self._forfeits:,} games in a row were forfeited by illegal actions, from "
                f'which nothing is learnt. {message} To go on, give on_illegal="forfeit".'
            )
        self.attempts.update(zip(indices, actions, strict=True))
        if not self.warned:
            warnings.warn(f"{message} The game is forfeited; this is said once.", stacklevel=4)
            self.warned = True

    def move(self, indices: Ints, actions: Ints) -> int:
        """Play an action in each of some games, and return how many ended.

        An illegal one forfeits, or is substituted if the config says so.
        """
        return self._advance(self.config.move_command, indices, actions)

    def _replace(self, **arrays: NDArray[Any]) -> None:
        self.arrays, self.shown = self.arrays._replace(**arrays), NOBODY

    def select_seats(self, indices: Ints, seats: Ints) -> None:
        """In a simultaneous game, give the turn to other seats, whose masks may be empty."""
        self._advance(Command.SELECT_SEAT, indices, seats)

    def _advance(self, command: int, indices: Ints, actions: Ints) -> int:
        rest = *(np.ascontiguousarray(each, np.int64) for each in (indices, actions)), int(command)
        over: int = self.update(
            lambda *games: ADVANCE.run_trusted(*games, *rest),
            indices,
            int(command == self.config.move_command),
        )
        return over

    def update(self, kernel: Callable[[PoolArrays, Any], T], indices: Ints, moves: int) -> T:
        """Let `kernel(arrays, rules)` play up to `moves` moves in each of some games."""
        with self.lock:
            self.make_room(moves)
            self.shown = NOBODY
            result = kernel(self.arrays, self.config.rules)
            self.after_change(indices)
        return result

    def make_room(self, moves: int) -> None:
        """Let each game's history hold so many more moves."""
        self._room -= moves
        if self._room < 0 and self.keeps_log:
            history, needed = self.arrays.history, int(self.infos["steps"].max()) + moves
            if needed + _FIRST_HISTORY // 2 > history.shape[1]:
                more = needed * 3 // 2 + _FIRST_HISTORY - history.shape[1]
                self._replace(history=np.pad(history, ((0, 0), (0, more))))
            self._room = self.arrays.history.shape[1] - needed

    def after_change(self, indices: Ints) -> None:
        """Note that a kernel, and no user, has changed some games. Check them if `checked`."""
        if self._loan:
            self._loan.catch_up()
        if self.compiled.checked:
            self.compiled.check(take(self._states, indices))

    def pay_progress(self, indices: Ints | int, most: int = 1) -> None:
        """Under `reward="progress"`, add what is due to some games' rewards, up to `most`."""
        if self.config.reward == "progress":
            self._advance(Command.PAY, np.atleast_1d(indices), np.full(np.size(indices), most))

    def returns(self, indices: Ints) -> Floats:
        """Each seat's rewards over the whole of some games, if `take_rewards` is never called."""
        self.pay_progress(indices, most=2**31)
        return self.rewards[indices]

    def take_rewards(self, indices: Ints | int) -> Floats:
        """Return and clear each seat's rewards in some games."""
        self.pay_progress(indices)
        rewards: Floats = self.rewards.take(indices, axis=0)
        self.arrays.rewards[indices] = 0
        return rewards

    def over(self) -> Ints:
        """The indices of the games that have ended or were cut off."""
        return self.outcomes.nonzero()[0]

    def game_ids(self, indices: Ints) -> Ints:
        """A number for each of some games, which no other game of this pool will have."""
        ids: Ints = np.maximum(self.infos["starts"][indices] - 1, 0) * self.count + indices
        return ids

    def moves(self) -> list[NDArray[np.int16]]:
        """Each game's moves so far, if the pool keeps a log."""
        steps = self.infos["steps"].tolist()
        return [row[:count].copy() for row, count in zip(self.arrays.history, steps, strict=True)]

    @locked
    def trajectory(self, index: int) -> Trajectory:
        """Where a game began, and the moves since."""
        if not self.keeps_log:
            raise AstrozooError("There is no log: these games were made with keep_log=False.")
        moves = self.arrays.history[index, : self.infos["steps"][index]].copy()
        if self.loaded is not None and self.loaded_in[index] == self.infos["starts"][index]:
            return Trajectory(self.loaded[index : index + 1].copy(), False, moves)
        state = self._states[index : index + 1]
        if self.start_command == _DEAL:
            origin = blank_origins(self.config.blank, state["seed"], state["episode"])
            return Trajectory(origin, True, moves)
        starts = from_bytes(self.arrays.starts, state.dtype)
        return Trajectory(initial_state(self.compiled.game, state, starts), False, moves)

    def history(
        self, index: int, steps: int | None = None, earlier: Sequence[Trajectory] = ()
    ) -> History:
        """A game's past, so far or in its first `steps` moves, and after any `earlier` ones."""
        trajectory = self.trajectory(index)
        if steps is not None:
            trajectory = trajectory.until(steps)
        return History(self.compiled, [*earlier, trajectory], self._logs[index])

    def recalls(self, asked: Any) -> bool:
        """Whether `resample` is to use these games' histories, given its argument `recall`."""
        if self.compiled.recall is None or not (asked is None or flag(asked, "recall")):
            return False
        if asked and not self.keeps_log:
            raise AstrozooError("recall=True needs a log, and these games have keep_log=False.")
        return self.keeps_log

    def lend(self) -> States:
        """Lend a user the true states to edit. `sync` takes up edits while the array is alive."""
        if not self.started:
            self.ready()
        # No `sync` here: a position may be set up, or mended, in several edits.
        if self._loan is None:
            self._loan, self.unsettled = Loan(self._states), True
        return self._loan.array()

    @locked
    def sync(self) -> bool:
        """Take up any edits made through `lend`, and say whether there were some.

        An edit that compiled code could not play on from is refused, again and again until mended.
        """
        if (loan := self._loan) is None:
            return False
        if (edited := loan.edited(self.config)).size:
            self._resume(edited)
        if loan.is_over:
            self._loan, self.unsettled = None, False
        return bool(edited.size)

    def ready(self) -> bool:
        """Refuse use before `reset`, then `sync`."""
        if not self.started:
            raise ResetNeededError("Call reset() before using the environment.")
        return self._loan is not None and self.sync()


def _writable(value: Any) -> Any:
    return value.copy() if isinstance(value, np.ndarray) and not value.flags.writeable else value
