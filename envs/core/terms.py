"""The terms of play: a game, its options, and how the environment rewards and limits it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .engine import Engine, engine_of
from .errors import AstrozooError
from .inputs import whole_number
from .names import find
from .options import GameOptions
from .records import States, as_array


@dataclass(frozen=True)
class Terms:
    """Everything that stays the same for all of an environment's games."""

    engine: Engine
    options: GameOptions
    by_score: bool
    forfeits: bool
    max_steps: int | None

    @classmethod
    def parse(
        cls,
        game: str,
        *,
        reward: str = "win",
        on_illegal: str = "raise",
        max_steps: int | None = None,
        checked: bool = False,
        **options: Any,
    ) -> "Terms":
        """Check the arguments that every `make` function shares."""
        engine = engine_of(game, checked)
        chosen = engine.game.Options.parse(options, f"{engine.game.NAME} option")
        by_score = find(reward, ("win", "score"), "reward") == "score" or chosen.players == 1
        forfeits = find(on_illegal, ("raise", "forfeit"), "on_illegal") == "forfeit"
        if max_steps is not None:
            max_steps = whole_number(max_steps, "max_steps", 1, 2**31 - 1)
        return cls(engine, chosen, by_score, forfeits, max_steps)

    def __getstate__(self) -> dict[str, Any]:
        # An array can come back read-only, as it does from Ray, and kernels would refuse it.
        return {name: value for name, value in vars(self).items() if name != "blank"}

    @cached_property
    def blank(self) -> States:
        """A state that holds the options and nothing else."""
        state: Any = self.engine.game.State()
        state.seats = self.options.players
        self.options.store(state.options)
        return as_array(state)

    def admit(self, given: Any) -> States:
        """A checked copy of states from outside."""
        states = self.engine.as_states(given)
        self.engine.check(states)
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
        pool = self.admit(options["game_state"])
        if not len(pool):
            raise AstrozooError("options['game_state'] holds no positions; give at least one.")
        return pool
