"""OpenSpiel's interface. Import it through `envs.openspiel_game`, which checks for the extra.

Chance happens inside the moves, so the games are `SAMPLED_STOCHASTIC` and have no chance nodes.
"""

from functools import cached_property
from typing import Any

import numpy as np
import pyspiel

from ..core.rng import derive_seed
from ..engine import EnvConfig
from ..utils.errors import AstrozooError
from ..utils.text import seat_name
from ..utils.validation import seed_bits
from .aec import AECGame

_NO_LIMIT = 100_000  # OpenSpiel wants a greatest length, and the rules give none in decisions
_SEED_RANGE = 2**53


class OpenSpielGame(pyspiel.Game):  # type: ignore[misc]
    """One of our games as a `pyspiel.Game`. Each new initial state is a new deal."""

    def __init__(self, game: str, seed: int | None = 0, **settings: Any) -> None:
        config = EnvConfig.parse(game, **settings)
        if config.forfeits:
            raise AstrozooError("OpenSpiel plays only legal actions: on_illegal must be 'raise'.")
        self._arguments, self._settings = (game, seed), settings
        self._first_seed, self._deals = derive_seed(seed_bits(seed), "openspiel"), 0
        self.observation_size, players = config.observation_size, config.options.players
        kinds, by_score = pyspiel.GameType, config.by_score
        kind = kinds(
            short_name=f"astrozoo_{config.compiled.game.NAME}",
            long_name=config.compiled.game.TITLE,
            dynamics=kinds.Dynamics.SEQUENTIAL,
            chance_mode=kinds.ChanceMode.SAMPLED_STOCHASTIC,
            information=kinds.Information.IMPERFECT_INFORMATION,
            utility=kinds.Utility.GENERAL_SUM if by_score else kinds.Utility.ZERO_SUM,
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
            min_utility=-np.inf if by_score else -1.0,
            max_utility=np.inf if by_score else 1.0,
            utility_sum=None if by_score else 0.0,
            max_game_length=config.max_steps or _NO_LIMIT,
        )
        super().__init__(kind, sizes, {})

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored_game, (self._arguments, self._settings, self._deals)

    def new_initial_state(self) -> "OpenSpielState":
        return OpenSpielState(self)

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
        """An env at the start of the next deal."""
        env = AECGame(self._arguments[0], **self._settings)
        env.reset(seed=(self._first_seed + self._deals) % 2**64)
        self._deals += 1
        return env


def _restored_game(
    arguments: tuple[Any, ...], settings: dict[str, Any], deals: int
) -> OpenSpielGame:
    game = OpenSpielGame(*arguments, **settings)
    game._deals = deals
    return game


class OpenSpielState(pyspiel.State):  # type: ignore[misc]
    """A game in progress. `env` is its AEC environment, for our agents, text and pictures.

    A clone holds the same coming dice. `resample_from_infostate` draws them anew, with the secrets.
    """

    def __init__(self, game: OpenSpielGame) -> None:
        super().__init__(game)
        self._returns = [0.0] * game.num_players()

    @cached_property
    def env(self) -> AECGame:
        # It is dealt at its first use, since OpenSpiel makes a new state to clone each one into.
        env: AECGame = self.get_game().deal()
        return env

    def clone(self) -> "OpenSpielState":
        _ = self.env
        twin: OpenSpielState = super().clone()
        return twin

    def __deepcopy__(self, memo: Any) -> "OpenSpielState":
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        return _state_of, (self.get_game(), self.env, self._returns)

    def is_terminal(self) -> bool:
        return any(self.env.terminations.values()) or any(self.env.truncations.values())

    def current_player(self) -> int:
        if self.is_terminal():
            return int(pyspiel.PlayerId.TERMINAL)
        return self.env.possible_agents.index(self.env.agent_selection)

    def _legal_actions(self, player: int) -> list[int]:
        actions: list[int] = np.flatnonzero(
            self.env.observe(seat_name(player))["action_mask"]
        ).tolist()
        return actions

    def _apply_action(self, action: int) -> None:
        self.env.step(action)
        paid = self.env.rewards.values()
        self._returns = [total + reward for total, reward in zip(self._returns, paid, strict=True)]

    def _action_to_string(self, player: int, action: int) -> str:
        return self.env.action_name(action)

    def returns(self) -> list[float]:
        return list(self._returns) if self.is_terminal() else [0.0] * len(self._returns)

    def resample_from_infostate(self, player: int, sampler: Any) -> "OpenSpielState":
        """A state with the same information state for this player. `sampler()` seeds it."""
        world = self.env.resample(seat_name(player), seed=int(sampler() * _SEED_RANGE))
        return _state_of(self.get_game(), world, self._returns)

    def __str__(self) -> str:
        return self.env.describe()


def _state_of(game: OpenSpielGame, env: AECGame, returns: list[float]) -> OpenSpielState:
    state = OpenSpielState(game)
    state.env, state._returns = env, list(returns)
    return state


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
