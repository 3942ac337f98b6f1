"""PettingZoo's Parallel interface, for games whose seats plan at the same time."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from pettingzoo import ParallelEnv

from ..core.game import Outcome
from ..engine import FORFEIT, Decisions
from ..utils.errors import AstrozooError, IllegalActionError, ResetNeededError
from ..utils.pickling import Saved
from ..utils.text import plain
from ..utils.validation import one_action, whole_number
from .base import MultiAgentEnv, Observation

Observations = dict[str, Observation]
Infos = dict[str, dict[str, Any]]


class ParallelGame(MultiAgentEnv, ParallelEnv[str, Observation, int]):  # type: ignore[misc]
    """A PettingZoo Parallel environment of one game. Made by `envs.make_parallel`.

    All seats act at each step. One with nothing to decide has the single action `wait`. An `agent`
    is a seat's name, such as "player_0", or its number.
    """

    _restored = (*MultiAgentEnv._restored, "_wait", "_masks", "_cycles")

    def __init__(self, game: str, on_illegal: str | None = None, **settings: Any) -> None:
        """Set up a game. `max_cycles` counts calls of `step`, and `max_steps` their decisions."""
        cycles = settings.pop("max_cycles", None)
        if cycles is not None and settings.get("max_steps") is not None:
            raise AstrozooError("Give max_steps or max_cycles, not both.")
        super().__init__(game, on_illegal=on_illegal, **settings)
        self.max_cycles = None if cycles is None else whole_number(cycles, "max_cycles", 1)
        self._cycles = 0
        if not self._compiled.game.SIMULTANEOUS:
            raise AstrozooError(
                f"{self._game} has no Parallel form, because its seats act in turn. "
                f"Use envs.make({self._game!r}) or envs.make_batch({self._game!r}, size)."
            )
        self.agents: list[str] = []
        self._wait = self.action_id("wait")
        self._masks = np.zeros((len(self._names), self._compiled.action_count), np.int8)

    def _save(self) -> Saved:
        return super()._save() | {"cycles": self._cycles}

    def _restore(self, saved: Saved) -> None:
        ParallelGame.__init__(self, **saved["pool"]["settings"])
        super()._restore(saved)
        self._cycles = saved.get("cycles", 0)
        if self._pool.started:
            self._update_masks()

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        """Start a game, and return each seat's observation and info.

        Args:
            seed, options: As for `AECGame.reset`.
        """
        self._reset_pool(seed, options)
        self._after_edit()
        return self._observations(), self._infos([])

    def step(
        self, actions: Mapping[str, int]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Play one action for every seat.

        Args:
            actions: An action for each seat, by name. A seat that can only wait may be left out.

        Returns:
            The observations, rewards, terminations, truncations and infos, each by seat.
        """
        self._ready()
        if not self.agents:
            raise ResetNeededError("The game is over. Call reset().")
        pool, chosen = self._pool, self._read(actions)
        offenders = [seat for seat, action in enumerate(chosen) if not self._masks[seat, action]]
        forfeits = offenders and not self._substitutes
        if forfeits:
            first = offenders[0]
            pool.report_illegal(self._names[first], self._masks[first], [0], [chosen[first]])
            self._one.move(first, FORFEIT)
        else:
            for seat, action in enumerate(chosen):
                if not self._masks[seat, self._wait]:
                    self._one.move(seat, action)
        paid = pool.take_rewards(0)
        if forfeits:
            paid[offenders] = -1
        rewards = dict(zip(self._names, paid.tolist(), strict=True))
        self._cycles += 1
        if self.max_cycles and self._cycles >= self.max_cycles:
            pool.cut_off()
        self._update_masks()
        outcome = int(pool.outcomes[0])
        terminations = dict.fromkeys(self._names, outcome == Outcome.ENDED)
        truncations = dict.fromkeys(self._names, outcome == Outcome.CUT_OFF)
        return self._observations(), rewards, terminations, truncations, self._infos(offenders)

    def observe(self, agent: str) -> Observation:
        """A seat's observation and mask, as the last step gave them."""
        self._ready()
        seat = self._seat(agent)
        return {
            "observation": self._one.observe(seat)[0],
            "action_mask": self._masks[seat].copy(),
        }

    def decisions(self, agent: str | int | None = None) -> Decisions:
        """The decision of a seat, or of the first that has one. A waiting seat's mask is empty."""
        self._ready()
        first = int(self._pool.seats[0])
        self._one.select_seat(first if agent is None else self._seat(agent))
        decisions = super().decisions()
        self._one.select_seat(first)
        return decisions

    def legal_moves(self, agent: str | int | None = None) -> dict[int, str]:
        """The legal actions in words of a seat, or of the first that has a decision."""
        moves = self.decisions(agent).legal_moves(0)
        return moves or ({self._wait: "wait"} if self.agents else {})

    def _all_legal_moves(self) -> dict[str, int]:
        moves = (self.legal_moves(agent).items() for agent in self.agents)
        return {plain(words): action for each in moves for action, words in each}

    def _read(self, actions: Mapping[str, int]) -> list[int]:
        """Check and list each seat's action. One that can only wait may be left out."""
        if not isinstance(actions, Mapping):
            raise IllegalActionError(f"Give a dict from agents to actions, not {actions!r}.")
        given = {self._seat(agent): action for agent, action in actions.items()}
        for seat, agent in enumerate(self._names):
            if seat not in given and not self._masks[seat, self._wait]:
                raise IllegalActionError(f"There is no action for {agent}, who has to act.")
        size = self._compiled.action_count
        return [one_action(given.get(seat, self._wait), size) for seat in range(len(self._names))]

    def _after_edit(self) -> None:
        self._cycles = 0
        self._update_masks()

    def _update_masks(self) -> None:
        first = int(self._pool.seats[0])
        for seat in range(len(self._names)):
            self._one.select_seat(seat)
            self._masks[seat] = self._pool.masks[0]
        self._one.select_seat(first)
        self._masks[:, self._wait] = ~self._masks.any(axis=1)
        self.agents = [] if self._pool.over().size else list(self._names)

    def _observations(self) -> Observations:
        if self.render_mode == "human":
            self.render()
        return {agent: self.observe(agent) for agent in self._names}

    def _infos(self, offenders: list[int]) -> Infos:
        return {agent: self._info(seat in offenders) for seat, agent in enumerate(self._names)}
