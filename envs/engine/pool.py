"""Games in progress, one for each env index. Every interface is built on a `GamePool`."""

import contextlib
import copy
import functools
import os
import threading
import warnings
import weakref
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from ..core.game import Outcome
from ..core.records import States, as_bytes, converted, from_bytes, take
from ..utils.errors import AstrozooError, IllegalActionError, ResetNeededError
from ..utils.pickling import Saved
from ..utils.text import seat_name
from ..utils.validation import Ints, env_seeds, flag
from .compiled_game import CompiledGame
from .config import EnvConfig
from .entries import NOBODY, EpisodeInfo
from .history import History, LogBuilder, Trajectory, blank_origins, initial_state
from .observe_kernels import RESAMPLE, Form, encoding_of
from .one_game import ACT, BIND, BOUND_WORDS, ILLEGAL, NO_ROOM, SEAT, SHOW
from .step_kernels import ADVANCE, COUNT_ILLEGAL, Command, PoolArrays
from .threads import board_for

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
# In place of a seat for each game: whichever seat is to act there.
TO_ACT: Ints = np.empty(0, np.int64)
_MOVE, _DEAL, _POSITION = int(Command.MOVE), int(Command.DEAL), int(Command.POSITION)
_SELECT_SEAT = int(Command.SELECT_SEAT)
_FIRST_HISTORY = 40
# A long row of forfeits: so many in all, and so many for each game of the pool.
_FORFEITS, _FORFEITS_EACH = 100, 10
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
_ALWAYS_FITS = 2**26


def _locked(method: F) -> F:
    """Kernels run without the interpreter lock, and crash on a state that another is changing."""

    @functools.wraps(method)
    def locking(self: "Positions", *arguments: Any, **settings: Any) -> Any:
        with self.lock:
            return method(self, *arguments, **settings)

    return cast(F, locking)


class Positions:
    """Games that can be observed and resampled, but not moved.

    `viewers` is always a seat for each game, or `TO_ACT`.
    """

    def __init__(self, compiled: CompiledGame, states: States, infos: States) -> None:
        self.compiled, self._states, self._infos = compiled, states, infos
        self.count, self.lock = len(states), threading.RLock()
        self.all = np.arange(self.count, dtype=np.int64)

    def seats_of(self, viewers: Ints) -> Ints:
        """The viewer of each game, by number."""
        return viewers if len(viewers) else self._infos["seat"].astype(np.int64)

    @_locked
    def observe(
        self, viewers: Ints = TO_ACT, full: bool = False, narrow: bool = False
    ) -> NDArray[Any]:
        """[games, F]: the default or the full observation of each game, in float32 or `narrow`."""
        compiled = self.compiled
        encoding = encoding_of(compiled.FullView if full else compiled.game.View)
        out = np.empty((self.count, len(encoding.lows)), encoding.dtype(narrow))
        observer = compiled.observer(Form.NARROW if narrow else Form.SCALED, full)
        compiled.observe(self._states, self._infos, viewers, observer, out)
        return out

    @_locked
    def views(self, viewers: Ints = TO_ACT, full: bool = False) -> States:
        """The default or the full view of each game."""
        compiled = self.compiled
        out = np.empty(self.count, (compiled.FullView if full else compiled.game.View).dtype)
        compiled.observe(
            self._states, self._infos, viewers, compiled.observer(Form.VIEW, full), out
        )
        return out

    @_locked
    def resample(self, viewers: Ints, seed: int, copies: int) -> States:
        """For each game in turn, `copies` states that its viewer cannot tell from it."""
        compiled, seats = self.compiled, np.ascontiguousarray(self.seats_of(viewers), np.int64)
        worlds = np.empty(self.count * copies, self._states.dtype)
        entries = compiled.observer(Form.VIEW), compiled.address(compiled.entries.resample)
        RESAMPLE.run_trusted(as_bytes(self._states), seats, *entries, seed, as_bytes(worlds))
        return worlds

    @_locked
    def state_features(self) -> NDArray[np.float32]:
        """float32[games, S]: each true state, scaled for a central critic."""
        return self.compiled.layout.features(self._states)

    def position(self, index: int) -> Any:
        """One true state as a read-only checked proxy, for text and pictures."""
        return self.compiled.game.State.over(_read_only(self._states), index)

    @_locked
    def snapshot(self, indices: Ints) -> "Positions":
        """A copy of some of the games."""
        return Positions(self.compiled, take(self._states, indices), take(self._infos, indices))

    @_locked
    def call(self, kernel: Callable[..., T], *arguments: Any) -> T:
        """Call `kernel(states, infos, *arguments)`, which must only read the games."""
        return kernel(as_bytes(self._states), self._infos, *arguments)


class GamePool(Positions):
    """Games, each with its `EpisodeInfo`, scores and the mask of the seat to act kept current.

    The arrays that it shows are read-only: games change through its methods alone. Rewards add up
    until `take_rewards`. Only `validate` checks indices, seats or actions. Threads take turns
    in each method; hold `lock` to keep them out for several.
    """

    def __init__(self, config: EnvConfig, count: int, keep_log: bool = True) -> None:
        compiled, players = config.compiled, config.options.players
        infos = np.zeros(count, EpisodeInfo.dtype)
        super().__init__(compiled, np.zeros(count, compiled.game.State.dtype), infos)
        infos["deal"] = self.all  # bots' luck differs by env index even if no game is dealt
        self.config, self.players, self.keeps_log = config, players, keep_log
        self._arrays = PoolArrays(
            states=as_bytes(self._states),
            infos=infos,
            masks=np.zeros((count, compiled.action_count), np.int8),
            history=np.zeros((count, _FIRST_HISTORY if keep_log else 0), np.int16),
            scores=np.zeros((count, players), np.int32),
            rewards=np.zeros((count, players), np.float32),
            starts=as_bytes(config.blank),
        )
        self.started = self._warned = False
        self._forfeits = 0  # since a game last went without one
        # The command that begins an episode: a deal, or one of the user's positions.
        self.start_command = _DEAL
        # The states that were put in from outside, and the episodes that they belong to.
        self._loaded: States | None = None
        self._loaded_in = np.full(count, -1, np.int64)
        # How often each env index has been given a state from outside, which begins a new log.
        self.loads = np.zeros(count, np.int64)
        self._logs: defaultdict[int, LogBuilder] = defaultdict(LogBuilder)
        self._room = 0
        self._attach()

    def _attach(self) -> None:
        arrays = self._arrays
        self._states = from_bytes(arrays.states, self.compiled.game.State.dtype)
        self._infos = arrays.infos
        self.states: States = _read_only(self._states)
        self.infos: States = _read_only(arrays.infos)
        self.masks: NDArray[np.int8] = _read_only(arrays.masks)
        self.scores: NDArray[np.int32] = _read_only(arrays.scores)
        self.rewards: NDArray[np.float32] = _read_only(arrays.rewards)
        self.seats: NDArray[np.int8] = self.infos["seat"]
        self.outcomes: NDArray[np.int8] = self.infos["outcome"]
        self.lock = threading.RLock()
        # For a pool of one game: the address of its arguments for `ACT`, or 0, and what lies there.
        self._bound, self._kept = 0, cast(Any, None)
        # The seat whose observation is at hand, or `NOBODY`. While there is one, `actor` is to act.
        self.shown = self.actor = NOBODY
        self.first_mask: NDArray[np.int8] = self.masks[0] if self.count else self.masks
        self._lent: weakref.ref[States] | None = None
        self._before_loan: bytes = b""
        # Whether `ready` has anything to do.
        self.unsettled = not self.started

    def __getstate__(self) -> dict[str, Any]:
        self.sync()
        shown = ("states", "infos", "masks", "scores", "rewards", "seats", "outcomes", "first_mask")
        bound = ("_kept", "_act", "observed")
        derived = (*shown, *bound, "_states", "_infos", "lock", "_lent", "_before_loan")
        return {name: value for name, value in vars(self).items() if name not in derived}

    @_locked
    def __deepcopy__(self, memo: dict[int, Any]) -> "GamePool":
        twin = memo[id(self)] = object.__new__(GamePool)
        twin.__setstate__(copy.deepcopy(self.__getstate__(), memo))
        return twin

    def __setstate__(self, fields: dict[str, Any]) -> None:
        # Arrays can come back read-only, as they do from Ray's object store.
        vars(self).update({name: _writable(value) for name, value in fields.items()})
        self._arrays = PoolArrays(*map(_writable, self._arrays))
        self._attach()

    @staticmethod
    def saved_config(saved: Saved) -> EnvConfig:
        """The config of a pool that was saved. Release 0.1.0 had no narrow observations."""
        return EnvConfig.parse(**saved["settings"]).narrowed(saved.get("narrow", False))

    @_locked
    def save(self) -> Saved:
        """The settings and the games in plain containers, for a pickle."""
        self.sync()
        arrays, dtype = PoolArrays(*copy.deepcopy(tuple(self._arrays))), self._states.dtype
        return {
            "settings": self.config.settings(),
            "narrow": self.config.narrow,
            "version": self.compiled.game.VERSION,
            "keep_log": self.keeps_log,
            "started": self.started,
            "warned": self._warned,
            "states": from_bytes(arrays.states, dtype),
            "infos": arrays.infos,
            "masks": arrays.masks,
            "scores": arrays.scores,
            "rewards": arrays.rewards,
            "history": arrays.history,
            "positions": from_bytes(arrays.starts, dtype) if self.has_positions else None,
            "loaded": copy.copy(self._loaded),
            "loaded_in": self._loaded_in.copy(),
        }

    def restore(self, saved: Saved) -> None:
        """Take up the games from `save`, in a new pool of the same settings and size."""
        game = self.compiled.game
        if saved["version"] != game.VERSION:
            raise AstrozooError(
                f"This pickle holds version {saved['version']} of {game.NAME}, and this astrozoo "
                f"plays version {game.VERSION}."
            )
        positions, loaded = (
            None if saved[name] is None else converted(saved[name], game.State.dtype)
            for name in ("positions", "loaded")
        )
        self._arrays = PoolArrays(
            states=as_bytes(converted(saved["states"], game.State.dtype)),
            infos=converted(saved["infos"], EpisodeInfo.dtype),
            starts=as_bytes(self.config.blank if positions is None else positions),
            **{name: np.array(saved[name]) for name in ("masks", "history", "scores", "rewards")},
        )
        self.start_command = _DEAL if positions is None else _POSITION
        self._loaded, self._loaded_in = loaded, np.array(saved["loaded_in"])
        self.started, self._warned = saved["started"], saved["warned"]
        self._attach()

    @classmethod
    def holding(cls, config: EnvConfig, states: States) -> "GamePool":
        """A pool of these states, which are already checked."""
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
            if seed is not None or options is not None or not self.started:
                self._choose_starts(seed, options, episode)
            self.started, self.unsettled = True, self._lent is not None
            self._arrays.rewards.fill(0)
            self.restart(self.all)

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

    @_locked
    def reseed(self, indices: Ints, seed: Any, episode: int = 0) -> None:
        """Give some games their seeds, from `seed + index` or a list for all. They must restart.

        None in a list leaves a game on the seed that it has, if it has one.
        """
        seeds = env_seeds(seed, self.count)
        if self.started and isinstance(seed, list | tuple):
            indices = indices[[seed[index] is not None for index in indices]]
        self._states["seed"][indices], self._states["episode"][indices] = (
            seeds[indices],
            episode - 1,
        )

    @property
    def has_positions(self) -> bool:
        """Whether episodes begin from the user's positions."""
        return self.start_command == _POSITION

    @_locked
    def cut_off(self) -> None:
        """Truncate the games that are still being played."""
        self._infos["outcome"][self.outcomes == 0] = Outcome.CUT_OFF
        self._arrays.masks[:] = 0

    def restart(self, indices: Ints) -> None:
        """Begin the next episode in some games."""
        if self._forfeits and (self.infos["offender"][indices] == NOBODY).any():
            self._forfeits = 0
        if len(indices) == self.count == 1:
            self.act(self.start_command, 0)
        else:
            self._advance(self.start_command, indices, indices)

    @_locked
    def load(self, states: States, indices: Ints, keep_endings: bool = False) -> None:
        """Put states in as they are. Their logs and `max_steps` count from here.

        With `keep_endings` a game that was over stays so, even if a forfeit or a limit ended it.
        """
        over = self.over() if keep_endings else indices[:0]
        endings = self.outcomes[over]
        as_bytes(self._states)[indices] = as_bytes(states)
        self.started, self.unsettled = True, self._lent is not None
        self._resume(indices)
        self._infos["outcome"][over], self._arrays.masks[over] = endings, 0

    def _resume(self, indices: Ints) -> None:
        self._advance(Command.RESUME, indices, indices)
        self.loads[indices] += 1
        if self.keeps_log:
            if self._loaded is None:
                self._loaded = np.zeros_like(self._states)
            as_bytes(self._loaded)[indices] = as_bytes(self._states)[indices]
            self._loaded_in[indices] = self.infos["starts"][indices]

    def validate(self, indices: Ints, actions: Ints, threads: int = 1) -> None:
        """Raise for an action outside the space. For an illegal one, raise or warn of the forfeit.

        The actions of finished games are ignored.
        """
        if len(actions) != len(indices):
            raise IllegalActionError(
                f"Expected {len(indices)} actions, one a game, not {len(actions)}."
            )
        arguments = self._infos, self._arrays.masks, indices, actions
        if not COUNT_ILLEGAL.run_trusted(board_for(threads), len(indices), arguments):
            return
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
        who = seat_name(self.seats[index]) + where
        self.report_illegal(who, action, self.masks[index], int(faults.sum()))

    def report_illegal(self, who: str, action: int, mask: Any, games: int = 1) -> None:
        """Raise for an illegal action, or warn that it forfeits `games`, as `on_illegal` says."""
        message = self.compiled.illegal_message(who, action, mask)
        if not self.config.forfeits:
            raise IllegalActionError(message)
        self._forfeits += games
        long_row = max(_FORFEITS, _FORFEITS_EACH * self.count)
        if self.config.limits_forfeits and self._forfeits >= long_row:
            raise IllegalActionError(
                f"{self._forfeits:,} games in a row were forfeited by illegal actions, from "
                f'which nothing is learnt. {message} To go on, give on_illegal="forfeit".'
            )
        if not self._warned:
            warnings.warn(f"{message} The game is forfeited; this is said once.", stacklevel=4)
            self._warned = True

    def move(self, indices: Ints, actions: Ints) -> int:
        """Play an action in each of some games; an illegal one forfeits. Returns how many ended."""
        return self._advance(Command.MOVE, indices, actions)

    def act(self, command: int, action: int) -> int:
        """Carry out a command in a pool of one game, and observe the seat that is then to act.

        Returns:
            The seat, the outcome and whether anything was paid, as `one_game` packs them.
        """
        with self.lock:
            bound = self._bound or self._bind()
            news: int = self._act(bound, command, action)
            if news >= ILLEGAL:
                if news == NO_ROOM:
                    self._grow_history(self._room + 1)
                    return self.act(command, action)
                return news
            self.shown = self.actor = news & SEAT
            self._room = 0
            if self._lent or self.compiled.checked:
                self._after_change(self.all)
        return news

    def move_one(self, action: int, seat: int) -> int:
        """`act` for a seat's action, which forfeits if it is illegal."""
        self.select_seat(seat)
        return self.act(_MOVE, action)

    def select_seat(self, seat: int) -> None:
        """`select_seats` in a pool of one game."""
        if self.shown == NOBODY or seat != self.actor:
            self.act(_SELECT_SEAT, seat)

    def observe_one(self, seat: int) -> NDArray[np.float32]:
        """A seat's observation in a pool of one game. `actor` is then the seat to act."""
        with self.lock:
            if seat != self.shown:
                bound = self._bound or self._bind()
                self.shown, self.actor = seat, self._act(bound, SHOW, seat) & SEAT
            return self.observed.copy()

    def _bind(self) -> int:
        config, memory = self.config, np.empty(BOUND_WORDS, np.int64)
        self.observed = np.empty(config.observation_size, config.observation_dtype)
        arguments = self._arrays, config.rules, config.observer, self.observed.view(np.uint8)
        BIND.run_trusted(memory, arguments)
        self._act, self._kept = ACT.run_trusted, (memory, arguments)
        self._bound = memory.ctypes.data
        return self._bound

    def _replace(self, **arrays: NDArray[Any]) -> None:
        self._arrays, self._bound, self.shown = self._arrays._replace(**arrays), 0, NOBODY

    def select_seats(self, indices: Ints, seats: Ints) -> None:
        """In a simultaneous game, give the turn to other seats, whose masks may be empty."""
        self._advance(Command.SELECT_SEAT, indices, seats)

    def _advance(self, command: int, indices: Ints, actions: Ints) -> int:
        rest = *(np.ascontiguousarray(each, np.int64) for each in (indices, actions)), int(command)
        over: int = self.update(
            lambda *games: ADVANCE.run_trusted(*games, *rest), indices, int(command == _MOVE)
        )
        return over

    def update(self, kernel: Callable[[PoolArrays, Any], T], indices: Ints, moves: int) -> T:
        """Let `kernel(arrays, rules)` play up to `moves` moves in each of some games."""
        with self.lock:
            self._grow_history(moves)
            self.shown = NOBODY
            result = kernel(self._arrays, self.config.rules)
            self._after_change(indices)
        return result

    def _grow_history(self, moves: int) -> None:
        self._room -= moves
        if self._room < 0 and self.keeps_log:
            history, needed = self._arrays.history, int(self.infos["steps"].max()) + moves
            if needed + _FIRST_HISTORY // 2 > history.shape[1]:
                more = needed * 3 // 2 + _FIRST_HISTORY - history.shape[1]
                self._replace(history=np.pad(history, ((0, 0), (0, more))))
            self._room = self._arrays.history.shape[1] - needed

    def _after_change(self, indices: Ints) -> None:
        if self._lent:
            self._before_loan = self._states.tobytes()
        if self.compiled.checked:
            self.compiled.check(take(self._states, indices))

    def take_rewards(self, indices: Ints | int) -> NDArray[np.float32]:
        """Each seat's rewards in some games since they were last taken."""
        rewards: NDArray[np.float32] = self.rewards.take(indices, axis=0)
        self._arrays.rewards[indices] = 0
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
        return [row[:count].copy() for row, count in zip(self._arrays.history, steps, strict=True)]

    @_locked
    def trajectory(self, index: int) -> Trajectory:
        """Where a game began, and the moves since."""
        if not self.keeps_log:
            raise AstrozooError("There is no log: these games were made with keep_log=False.")
        moves = self._arrays.history[index, : self.infos["steps"][index]].copy()
        if self._loaded is not None and self._loaded_in[index] == self.infos["starts"][index]:
            return Trajectory(self._loaded[index : index + 1].copy(), False, moves)
        state = self._states[index : index + 1]
        if self.start_command == _DEAL:
            origin = blank_origins(self.config.blank, state["seed"], state["episode"])
            return Trajectory(origin, True, moves)
        starts = from_bytes(self._arrays.starts, state.dtype)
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
        """The true states, for a user to edit. `sync` takes up edits while the array is alive."""
        if not self.started:
            self.ready()
        # No `sync` here: a position may be set up, or mended, in several edits.
        if self._lent is None:
            self._before_loan = self._states.tobytes()
        lent = self._lent() if self._lent else None
        if lent is None:
            # An array over a buffer is the base of all its own views, so it outlives them.
            lent = np.frombuffer(as_bytes(self._states).reshape(-1).data, self._states.dtype)
            self._lent, self.unsettled = weakref.ref(lent), True
        return lent

    @_locked
    def sync(self) -> bool:
        """Take up any edits made through `lend`, and say whether there were some.

        An edit that compiled code could not play on from is refused, again and again until mended.
        """
        if self._lent is None:
            return False
        edited = self._states.tobytes() != self._before_loan
        if edited:
            before = np.frombuffer(self._before_loan, np.uint8).reshape(self.count, -1)
            indices = np.flatnonzero((as_bytes(self._states) != before).any(axis=1))
            states = take(self._states, indices)
            self.compiled.check_bounds(states, indices)
            self.config.require_same_options(states)
            self.compiled.check(states, indices, strict=self.compiled.checked)
            self._resume(indices)
        if self._lent() is None:
            self._lent, self.unsettled = None, False
        return edited

    def ready(self) -> bool:
        """Refuse use before `reset`, then `sync`."""
        if not self.started:
            raise ResetNeededError("Call reset() before using the environment.")
        return self._lent is not None and self.sync()


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.flags.writeable = False
    return view


def _writable(value: Any) -> Any:
    return value.copy() if isinstance(value, np.ndarray) and not value.flags.writeable else value


def require_memory(config: EnvConfig, games: int, states_only: bool = False) -> None:
    """Raise if these games' states, and one step's arrays, are larger than all of memory."""
    compiled = config.compiled
    each = compiled.game.State.dtype.itemsize
    if not states_only:
        each += config.observation_dtype.itemsize * config.observation_size
        each += EpisodeInfo.dtype.itemsize + 2 * compiled.action_count
    if games * each > _ALWAYS_FITS and games * each > (limit := memory_size()):
        raise AstrozooError(
            f"{games:,} games of {compiled.game.NAME} need {games * each / 2**30:,.1f} GiB, and "
            f"this machine has {limit / 2**30:,.1f} GiB. At most {limit // each:,} games fit."
        )


def memory_size() -> int:
    """The bytes that this machine has, or its container allows."""
    sizes = [2**42]  # where the system does not say, as on Windows
    with contextlib.suppress(AttributeError, ValueError, OSError):
        sizes.append(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
    with contextlib.suppress(ValueError, OSError):
        sizes.append(int(_CONTAINER_LIMIT.read_text()))
    return min(sizes)
