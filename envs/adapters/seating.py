"""One seat in each of many games, with the other seats played inside `step`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.bots import Bot
from ..core.contract import Outcome
from ..core.decisions import Decisions, Policy
from ..core.errors import AstrozooError
from ..core.inputs import Ints, action_array, seat_number, whole_number
from ..core.memory import require_memory
from ..core.names import find
from ..core.referee import vet
from ..core.rows import TO_ACT, Rows
from ..core.terms import Terms

_LEARNER = -1
_MOST_REDEALS = 1000


class Seating:
    """The games behind the Gymnasium, vector and Stable-Baselines3 environments.

    The learner's seat is drawn for each game unless `seat` is given. With `phases`, the learner
    decides in those phases only, and `autopilot` makes its seat's other decisions. With
    `skip_forced`, it is not asked where only one action is legal.
    """

    def __init__(
        self,
        terms: Terms,
        count: int,
        opponents: Sequence[Policy],
        seat: int | str | None = None,
        phases: Iterable[Any] | None = None,
        autopilot: Policy | None = None,
        skip_forced: bool = False,
    ) -> None:
        count = whole_number(count, "The number of environments", 1)
        require_memory(terms.engine, count)
        self.rows = Rows(terms, count)
        self._fixed_seat = None if seat is None else seat_number(seat, self.rows.players)
        if (phases is None) != (autopilot is None):
            raise AstrozooError("Give phases and autopilot together: one plays the other phases.")
        self._phases = None if phases is None else _phase_numbers(terms, phases)
        self._autopilot, self._skip_forced = autopilot, bool(skip_forced)
        self.seats: Ints = np.zeros(count, np.int64)
        # Each seat's rewards over its whole game, and the policy that plays it.
        self.returns = np.zeros((count, self.rows.players), np.float32)
        self._lineup = np.zeros((count, self.rows.players), np.int64)
        self.set_opponents(opponents)

    def set_opponents(
        self, opponents: Sequence[Policy], shares: Sequence[float] | None = None
    ) -> None:
        """From now on, these sit to the learner's left in order, the last filling the table.

        With `shares` they are a league instead, from which each seat of each game is drawn.
        """
        rivals = max(self.rows.players - 1, 1)
        if shares is None and not 1 <= len(opponents) <= rivals:
            raise AstrozooError(f"Give 1 to {rivals} opponents, not {len(opponents)}.")
        if shares is not None and not (
            len(shares) == len(opponents) and min(shares, default=-1) >= 0 and sum(shares) > 0
        ):
            raise AstrozooError(f"Give each opponent a share of at least 0, not {shares}.")
        self._opponents = list(opponents)
        self._bounds = None if shares is None else np.cumsum(shares) / sum(shares)
        alone = len(opponents) == 1 and self._autopilot is None
        self._only_bot = _compiled(opponents[0]) if alone else None
        self._assign(self.rows.all)

    def reset(self, seed: Any = None, options: Mapping[str, Any] | None = None) -> None:
        """Start all games, and play up to the learner's first decision in each."""
        self.rows.reset(seed, options)
        self._open(self.rows.all)

    def restart(self, which: Ints) -> None:
        """Start the next game in some rows."""
        self.rows.restart(which)
        self._open(which)

    def step(self, which: Ints, actions: Any) -> NDArray[np.float32]:
        """Play the learner's action in some rows, then the replies. Returns all rows' rewards."""
        rows = self.rows
        self._play(which, action_array(actions))
        self._let_others_play(which)
        rewards = np.zeros(rows.count, np.float32)
        rewards[which] = rows.rewards[which, self.seats[which]]
        self._book(which)
        return rewards

    def observe(self, which: Ints | None = None) -> NDArray[np.float32]:
        """The learner's observation in every row, or in some."""
        # Where a game is over nobody is to act, so the turn can be handed to the learner.
        over = self.rows.over()
        self.rows.seats[over] = self.seats[over]
        rows = self.rows if which is None else self.rows.snapshot(which)
        out = np.empty((rows.count, rows.engine.observation_size), np.float32)
        rows.observe(rows.all, TO_ACT, out)
        return out

    def masks(self) -> NDArray[np.int8]:
        """The learner's masks. A finished game allows action 0, so that sampling is safe."""
        masks = self.rows.masks.copy()
        masks[self.rows.over(), 0] = 1
        return masks

    def flags(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Which games are terminated, and which truncated."""
        return self.rows.outcomes == int(Outcome.ENDED), self.rows.outcomes == int(Outcome.CUT_OFF)

    def catch_up(self) -> None:
        """Play the other seats' moves in states that were changed from outside."""
        self._let_others_play(self.rows.all)

    def _open(self, which: Ints) -> None:
        """A game that ends before the learner's first decision is dealt again."""
        for _ in range(_MOST_REDEALS):
            self.returns[which] = self.rows.rewards[which] = 0
            deals = self.rows.ledgers["deal"][which]
            drawn = (deals >> 8) % self.rows.players
            self.seats[which] = drawn if self._fixed_seat is None else self._fixed_seat
            self._assign(which)
            self._let_others_play(which)
            which = which[self.rows.outcomes[which] != 0]
            if not which.size:
                return
            self._book(which)
            self.rows.restart(which)
        raise AstrozooError(
            f"{_MOST_REDEALS} games in a row ended before the learner's first decision. "
            "Check max_steps, phases and the opponents."
        )

    def _assign(self, which: Ints) -> None:
        players = np.arange(self.rows.players)
        offsets = (players - self.seats[which, None]) % len(players)
        if self._bounds is None or len(self._opponents) == 1:
            lineup = np.minimum(offsets, len(self._opponents)) - 1
        else:
            draws = (self.rows.ledgers["deal"][which, None] * (2 * players + 1) >> 40) % 2**24
            lineup = np.searchsorted(self._bounds[:-1], (draws + 0.5) / 2**24)
        self._lineup[which] = np.where(offsets == 0, _LEARNER, lineup)

    def _let_others_play(self, which: Ints) -> None:
        if self._only_bot is not None:  # the usual table takes one call
            self._only_bot.play(self.rows, which, ~(1 << self.seats[which]), self._skip_forced)
            return
        rows, seat_bits = self.rows, 1 << np.arange(self.rows.players)
        while (which := which[rows.outcomes[which] == 0]).size:
            holders = self._lineup[which, rows.seats[which]]
            moving = holders != _LEARNER
            for index in np.unique(holders[moving]).tolist():
                theirs, policy = which[holders == index], self._opponents[index]
                if (bot := _compiled(policy)) is not None:
                    bot.play(rows, theirs, (self._lineup[theirs] == index) @ seat_bits)
                else:
                    self._ask(policy, theirs)
            if self._autopilot is not None and not moving.all():
                phases = rows.snapshot(which[~moving]).views(TO_ACT)["phase"]
                skipped = np.flatnonzero(~moving)[~phases[:, self._phases].any(axis=1)]
                moving[skipped] = True
                if skipped.size:
                    self._ask(self._autopilot, which[skipped])
            if self._skip_forced:
                forced = ~moving
                forced[forced] = rows.masks[which[forced]].sum(axis=1, dtype=np.int16) == 1
                if forced.any():
                    self._play(which[forced], rows.masks[which[forced]].argmax(axis=1))
                    moving |= forced
            which = which[moving]

    def _ask(self, policy: Policy, which: Ints) -> None:
        self._play(which, action_array(policy.act(Decisions(self.rows, which))))

    def _play(self, which: Ints, actions: Ints) -> None:
        vet(self.rows, which, actions)
        self.rows.make_room()
        self.rows.move(which, actions)

    def _book(self, which: Ints) -> None:
        """Add rewards to the returns, and tell the policies that have memory of their results."""
        self.returns[which] += self.rows.rewards[which]
        self.rows.rewards[which] = 0
        over = which[self.rows.outcomes[which] != 0]
        policies: dict[int, Any] = {**dict(enumerate(self._opponents)), _LEARNER: self._autopilot}
        for index, policy in policies.items():
            if hasattr(policy, "end") and getattr(policy, "remembers", True):
                for position, seat in np.argwhere(self._lineup[over] == index).tolist():
                    game_id = int(self.rows.game_ids(over)[position])
                    policy.end(game_id, seat, float(self.returns[over[position], seat]))


def _compiled(policy: Policy) -> Bot | None:
    bot = getattr(policy, "bot", None)
    return bot if isinstance(bot, Bot) else None


def _phase_numbers(terms: Terms, phases: Iterable[Any]) -> list[int]:
    known = terms.engine.game.Phase.__members__
    given = [phases] if isinstance(phases, str | int) else list(phases)
    if not given:
        raise AstrozooError("phases is empty, so the learner would never decide.")
    return [
        int(known[find(phase, known, "phase")])
        if isinstance(phase, str)
        else whole_number(phase, "A phase", 0, len(known) - 1)
        for phase in given
    ]
