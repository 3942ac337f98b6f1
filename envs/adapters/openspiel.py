"""OpenSpiel's interface. Import it through `envs.openspiel_game`, which checks for the extra.

Chance happens inside the moves, so the games are `SAMPLED_STOCHASTIC` and have no chance nodes.
OpenSpiel's algorithms do not check that, and those that need chance nodes would give wrong results.
So a state looks at who moves it, and refuses them.
"""

import copy
import inspect
import math
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
import pyspiel

from ..core.rng import derive_seed, mix
from ..engine import EnvConfig
from ..utils.errors import AstrozooError
from ..utils.text import seat_name
from ..utils.validation import seed_bits
from .aec import AECGame, redraw_luck

_NO_LIMIT = 100_000  # OpenSpiel wants a greatest length, and the rules give none in decisions
_SEED_RANGE = 2**53
_ALGORITHMS = "open_spiel.python.algorithms."
# Those of them that only sample games. MCCFR recurses at each move.
_MCCFR = ("external_sampling_mccfr.", "outcome_sampling_mccfr.")
_SAMPLERS = (
    *_MCCFR,
    *("evaluate_bots.", "generate_playthrough.", "ismcts.", "sample_some_states."),
    "mcts.RandomRolloutEvaluator.",
)
# MCCFR divides by the chance of a game's moves, which must stay far from the least float.
_MCCFR_MOVES, _MCCFR_DIGITS = 800, 200
_NEEDS_CHANCE_NODES = (
    "needs chance nodes, and chance happens inside astrozoo's moves. It would take one deal and "
    "its dice for the whole game. Use an algorithm that samples: IS-MCTS or MCCFR, in Python."
)


class OpenSpielGame(pyspiel.Game):  # type: ignore[misc]
    """One of our games as a `pyspiel.Game`. Each new initial state is a new deal."""

    def __init__(self, game: str, seed: int | None = 0, **settings: Any) -> None:
        config = EnvConfig.parse(game, **settings)
        if config.on_illegal != "raise":
            raise AstrozooError("OpenSpiel plays only legal actions: on_illegal must be 'raise'.")
        self._arguments, self._settings = (game, seed), settings
        self._first_seed, self._deals = derive_seed(seed_bits(seed), "openspiel"), 0
        self._clones, self.max_steps = 0, config.max_steps
        self.observation_size, players = config.observation_size, config.options.players
        kinds, general_sum = pyspiel.GameType, config.reward != "win"
        kind = kinds(
            short_name=f"astrozoo_{config.compiled.game.NAME}",
            long_name=config.compiled.game.TITLE,
            dynamics=kinds.Dynamics.SEQUENTIAL,
            chance_mode=kinds.ChanceMode.SAMPLED_STOCHASTIC,
            information=kinds.Information.IMPERFECT_INFORMATION,
            utility=kinds.Utility.GENERAL_SUM if general_sum else kinds.Utility.ZERO_SUM,
            reward_model=kinds.RewardModel.TERMINAL,
            max_num_players=players,
            min_num_players=players,
            provides_information_state_string=True,
            provides_information_state_tensor=False,
            provides_observation_string=True,
            provides_observation_tensor=True,
        )
        sizes = pyspiel.GameInfo(
            num_distinct_actions=config.compiled.action_count,
            max_chance_outcomes=0,
            num_players=players,
            min_utility=-np.inf if general_sum else -1.0,
            max_utility=np.inf if general_sum else 1.0,
            utility_sum=None if general_sum else 0.0,
            max_game_length=config.max_steps or _NO_LIMIT,
        )
        super().__init__(kind, sizes, {})

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored_game, (self._arguments, self._settings, self._deals, self._clones)

    def new_initial_state(self) -> "OpenSpielState":
        return OpenSpielState(self)

    # OpenSpiel's own forms of these two, and of a state's `observation_tensor`, use up a deal.
    def observation_tensor_shape(self) -> list[int]:
        return [self.observation_size]

    def observation_tensor_size(self) -> int:
        return self.observation_size

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer":
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        if (
            params
            or not kind.public_info
            or kind.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER
        ):
            raise AstrozooError(
                "The only observers are a seat's observation and information state."
            )
        return _Observer(0 if kind.perfect_recall else self.observation_size)

    def deal(self) -> AECGame:
        """Make an env at the start of the next deal."""
        env = AECGame(self._arguments[0], **self._settings)
        env.reset(seed=(self._first_seed + self._deals) % 2**64)
        self._deals += 1
        return env

    def next_luck(self) -> int:
        """The key of the next clone's dice."""
        self._clones += 1
        return mix(seed_bits(self._first_seed), self._clones)


def _restored_game(
    arguments: tuple[Any, ...], settings: dict[str, Any], deals: int, clones: int = 0
) -> OpenSpielGame:
    game = OpenSpielGame(*arguments, **settings)
    game._deals, game._clones = deals, clones
    return game


class _Play:
    """All that a state holds. OpenSpiel clones a state by copying its attributes deeply."""

    def __init__(self, game: OpenSpielGame) -> None:
        self.game, self.returns = game, [0.0] * game.num_players()
        # The moves so far, and the digits of the number of ways to make them, for MCCFR.
        self.moves, self.digits = 0, 0.0
        # The moves since C++ code cloned it, or None if none did.
        self.native_moves: int | None = None

    @cached_property
    def env(self) -> AECGame:
        # It is dealt at its first use, since OpenSpiel makes a new state to clone each one into.
        return self.game.deal()

    def __deepcopy__(self, memo: Any) -> "_Play":
        """Clone it for C++, whose tests want the same dice. Such a clone may make one move."""
        env, twin = copy.deepcopy(self.env), copy.copy(self)
        twin.env, twin.native_moves = env, self.native_moves or 0
        return twin


class OpenSpielState(pyspiel.State):  # type: ignore[misc]
    """A game in progress. A clone has the same secrets, and dice of its own."""

    def __init__(self, game: OpenSpielGame) -> None:
        super().__init__(game)
        self._play = _Play(game)

    @property
    def env(self) -> AECGame:
        """Its AEC environment, for our agents, text and pictures."""
        return self._play.env

    def clone(self) -> "OpenSpielState":
        twin: OpenSpielState = super().clone()
        twin._play.native_moves = self._play.native_moves
        redraw_luck(twin.env, self._play.game.next_luck())
        return twin

    def child(self, action: int) -> "OpenSpielState":
        (twin := self.clone()).apply_action(action)
        return twin

    def __deepcopy__(self, memo: Any) -> "OpenSpielState":
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        return _state_of, (self.get_game(), self.env, self._play.returns, self._play.moves)

    def is_terminal(self) -> bool:
        env, play = self.env, self._play
        # A clone's env counts its steps afresh.
        is_cut_off = play.moves == play.game.max_steps or any(env.truncations.values())
        return is_cut_off or any(env.terminations.values())

    def current_player(self) -> int:
        if self.is_terminal():
            return int(pyspiel.PlayerId.TERMINAL)
        return self.env.possible_agents.index(self.env.agent_selection)

    def observation_tensor(self, player: int | None = None) -> list[float]:
        seat = self.current_player() if player is None else player
        numbers: list[float] = self.env.observe(seat_name(seat))["observation"].tolist()
        return numbers

    def _legal_actions(self, player: int) -> list[int]:
        actions: list[int] = np.flatnonzero(
            self.env.observe(seat_name(player))["action_mask"]
        ).tolist()
        return actions

    def _apply_action(self, action: int) -> None:
        play, algorithm = self._play, _calling_algorithm()
        if algorithm and not algorithm.startswith(_SAMPLERS):
            raise AstrozooError(f"OpenSpiel's {algorithm} {_NEEDS_CHANCE_NODES}")
        if play.native_moves:
            raise AstrozooError(f"A search or a solver in OpenSpiel's C++ {_NEEDS_CHANCE_NODES}")
        if play.native_moves is not None:
            play.native_moves += 1
        if algorithm.startswith(_MCCFR):
            play.digits += math.log10(len(self.legal_actions()))
            if play.moves > _MCCFR_MOVES or play.digits > _MCCFR_DIGITS:
                raise AstrozooError(
                    f"This game is too long for OpenSpiel's MCCFR: after {play.moves} moves "
                    "its stack or its sampling weights would soon overflow. Shorten the game by "
                    "its options, or by max_steps."
                )
        self.env.step(action)
        play.moves += 1
        if any(paid := self.env.rewards.values()):
            # The shares of a win are float32, whose sum is not 0 as exactly as OpenSpiel demands.
            exact = (float(Fraction(reward).limit_denominator(100)) for reward in paid)
            play.returns = [sum(pair) for pair in zip(play.returns, exact, strict=True)]

    def _action_to_string(self, player: int, action: int) -> str:
        return self.env.action_name(action)

    def returns(self) -> list[float]:
        return [each if self.is_terminal() else 0.0 for each in self._play.returns]

    def resample_from_infostate(self, player: int, sampler: Any) -> "OpenSpielState":
        """A state with the same information state for this player. `sampler()` seeds it."""
        world = self.env.resample(seat_name(player), seed=int(sampler() * _SEED_RANGE))
        return _state_of(self.get_game(), world, self._play.returns, self._play.moves)

    def __str__(self) -> str:
        return self.env.describe()


def _state_of(
    game: OpenSpielGame, env: AECGame, returns: list[float], moves: int = 0
) -> OpenSpielState:
    state = OpenSpielState(game)
    state._play.env, state._play.returns, state._play.moves = env, list(returns), moves
    return state


def _calling_algorithm() -> str:
    """The innermost running function of OpenSpiel's algorithms, as "module.name", or else ""."""
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        if (module := frame.f_globals.get("__name__", "")).startswith(_ALGORITHMS):
            return f"{module.removeprefix(_ALGORITHMS)}.{frame.f_code.co_qualname}"
    return ""


class _Observer:
    """A seat's observation, or with no numbers its information state, as OpenSpiel reads them."""

    def __init__(self, size: int) -> None:
        self.tensor = np.zeros(size, np.float32) if size else None
        self.dict = {"observation": self.tensor} if size else {}

    def set_from(self, state: OpenSpielState, player: int) -> None:
        if self.tensor is not None:
            self.tensor[:] = state.env.observe(seat_name(player))["observation"]

    def string_from(self, state: OpenSpielState, player: int) -> str:
        is_observation = self.tensor is not None
        return state.env.describe(player) if is_observation else state.env.information_state(player)
