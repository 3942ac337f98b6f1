"""An environment's settings: a game, its options, and how it is rewarded and limited."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from gymnasium import spaces

from ..core.compiler import Kernel
from ..core.options import GameOptions
from ..core.records import States, as_array
from ..utils.errors import AstrozooError
from ..utils.text import find
from ..utils.validation import flag, whole_number
from .batch_kernel import batch_kernel
from .compiled_game import CompiledGame, get_compiled_game
from .observe_kernels import Encoding, Form, Observer, encoding_of
from .step_kernels import Command, Rules


@dataclass(frozen=True)
class EnvConfig:
    """Everything that stays the same for all of an environment's games."""

    compiled: CompiledGame
    options: GameOptions
    reward: str
    # None forfeits, but a long row of forfeits raises.
    on_illegal: str | None
    max_steps: int | None
    # Whether observations are the full ones.
    full: bool = False
    # Whether the learner's observations are integers. Agents' `Decisions` never are.
    narrow: bool = False

    @classmethod
    def parse(
        cls,
        game: str,
        *,
        reward: str = "win",
        on_illegal: str | None = "raise",
        max_steps: int | None = None,
        checked: bool = False,
        observation: str = "default",
        **options: Any,
    ) -> "EnvConfig":
        """Check the arguments that every `make` function shares."""
        compiled = get_compiled_game(game, checked)
        chosen = compiled.game.Options.parse(options, f"{compiled.game.NAME} option")
        reward = find(reward, ("win", "score", "progress"), "reward")
        if reward == "win" and chosen.players == 1:
            reward = "score"
        if on_illegal is not None:
            on_illegal = find(on_illegal, ("raise", "forfeit", "substitute"), "on_illegal")
        if max_steps is not None:
            max_steps = whole_number(max_steps, "max_steps", 1, 2**31 - 1)
        full = find(observation, ("default", "full"), "observation") == "full"
        return cls(compiled, chosen, reward, on_illegal, max_steps, full)

    def settings(self) -> dict[str, Any]:
        """The arguments from which `parse` makes this again."""
        return {
            "game": self.compiled.game.NAME,
            "reward": self.reward,
            "on_illegal": self.on_illegal,
            "max_steps": self.max_steps,
            "checked": self.compiled.checked,
            "observation": "full" if self.full else "default",
            **self.options,
        }

    def narrowed(self, narrow: Any) -> "EnvConfig":
        """The same settings with the argument `narrow`, which only the batched interfaces take."""
        return replace(self, narrow=flag(narrow, "narrow"))

    def __getstate__(self) -> dict[str, Any]:
        # An array can come back read-only, as it does from Ray, and kernels would refuse it.
        # Addresses hold in one process only.
        derived = ("blank", "rules", "observer", "batch_step")
        return {name: value for name, value in vars(self).items() if name not in derived}

    def __deepcopy__(self, memo: Any) -> "EnvConfig":
        return self

    @property
    def by_score(self) -> bool:
        """Whether each change of the score is paid, in place of the win."""
        return self.reward == "score"

    @property
    def substitutes(self) -> bool:
        """Whether a random legal action is played in place of an illegal one."""
        return self.on_illegal == "substitute"

    @cached_property
    def move_command(self) -> int:
        """The `Command` that plays an action."""
        return int(Command.SUBSTITUTE if self.substitutes else Command.MOVE)

    @cached_property
    def observation_size(self) -> int:
        """The numbers in an observation."""
        return len(self.encoding.lows)

    @property
    def encoding(self) -> Encoding:
        """How views become these observations."""
        return encoding_of(self.compiled.view_class(self.full))

    @cached_property
    def observation_dtype(self) -> np.dtype[Any]:
        """The type of an observation's numbers."""
        return self.encoding.dtype(self.narrow)

    def observation_space(self) -> "spaces.Box[Any]":
        """A new space of one observation."""
        if not self.narrow:
            return spaces.Box(0.0, 1.0, (self.observation_size,), np.float32)
        lows, highs, _, dtype = self.encoding
        return spaces.Box(0, (highs.astype(np.int64) - lows).astype(dtype), dtype=dtype.type)

    @cached_property
    def rules(self) -> Rules:
        """What the kernels that move games need to know of these settings."""
        address, entries = self.compiled.address, self.compiled.entries
        return Rules(
            start=address(entries.start),
            step=address(entries.step),
            settle=address(entries.settle),
            legal=address(entries.legal),
            pay_progress=address(entries.pay_progress) if self.reward == "progress" else 0,
            by_score=int(self.by_score),
            max_steps=self.max_steps or -1,
        )

    @cached_property
    def observer(self) -> Observer:
        """What writes these observations."""
        return self.compiled.observer(Form.NARROW if self.narrow else Form.SCALED, self.full)

    @cached_property
    def batch_step(self) -> Kernel:
        """The kernel that steps a batch of these games."""
        is_default = not (
            self.narrow or self.full or self.compiled.checked or self.rules.pay_progress
        )
        return batch_kernel(self.compiled.game, is_default)

    @cached_property
    def blank(self) -> States:
        """A state that holds the options and nothing else."""
        state: Any = self.compiled.game.State()
        state.seats = self.options.players
        self.options.store(state.options)
        return as_array(state)

    def admit(self, given: Any) -> States:
        """Check states from outside, and return a copy of them."""
        states = self.compiled.as_states(given)
        self.compiled.check(states)
        self.require_same_options(states)
        return states

    def require_same_options(self, states: States) -> None:
        """Refuse states that were set up under other options."""
        pairs: dict[str, Any] = {"players": (states["seats"], self.blank["seats"])}
        for name in self.blank["options"].dtype.names or ():
            pairs[name] = states["options"][name], self.blank["options"][name]
        for name, (theirs, ours) in pairs.items():
            if np.any(theirs != ours):
                raise AstrozooError(
                    f"A state was made with another value of the option {name}. Make the "
                    f"environment with the state's options; this one has {self.options}."
                )

    def positions(self, options: Mapping[str, Any] | None) -> States | None:
        """The checked starting positions among `reset`'s options, if it gives any."""
        if options is not None and not isinstance(options, Mapping):
            raise AstrozooError(f"reset's options must be a dict, not {type(options).__name__}.")
        if not options or options.get("game_state") is None:
            return None
        states = self.admit(options["game_state"])
        if not len(states):
            raise AstrozooError("options['game_state'] holds no positions; give at least one.")
        return states
