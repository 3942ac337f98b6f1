"""Which of a seat's decisions its autopilot makes: those of other phases, and a random share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.compiler import Kernel, call, room, rule
from ..core.rng import mix, nth_below
from ..utils.validation import Ints
from .compiled_game import CompiledGame
from .decisions import Policy
from .observe_kernels import Form
from .pool import GamePool
from .step_kernels import BYTES, INFOS, INTS

# In a lineup: the seat that the runner's caller plays.
LEARNER = -1
_CHANCES, _ASSIST = 2**20, -8


class Handover(NamedTuple):
    """An `Autopilot` as the loops take it."""

    observe: Any  # the address of the game's entry point
    size: Any  # of its view
    cells: Any  # the cells of the view that show the seat's own phases; none for all phases
    chances: Any  # the assist, out of `_CHANCES`


HANDOVER = Handover(int, int, INTS, int)
NO_HANDOVER = Handover(0, 0, np.empty(0, np.int64), 0)


@dataclass(frozen=True)
class Autopilot:
    """An agent that makes some of another player's decisions.

    Attributes:
        agent: Who makes them.
        phases: The phases that are left to the player, by number. None leaves it all.
        assist: The share of those phases' decisions that the agent makes too. The deal and the
            seat's count of moves decide which, so a seed keeps its game.
        holder: The player, as a lineup names it.
    """

    agent: Policy
    phases: Sequence[int] | None = None
    assist: float = 0.0
    holder: int = LEARNER

    def handover(self, compiled: CompiledGame) -> Handover:
        """Its form for the loops."""
        observe, _, size = compiled.observer(Form.VIEW)
        cells = compiled.game.View.fields["phase"].offset // 2 + np.array(
            self.phases or (), np.int64
        )
        return Handover(observe, size, cells, int(self.assist * _CHANCES))

    def takes(self, pool: GamePool, indices: Ints) -> NDArray[np.bool_]:
        """Whether it makes the pending decision, in some games where its `holder` is to act."""
        taken = np.empty(len(indices), np.int64)
        pool.call(_TAKES.run_trusted, indices, self.handover(pool.compiled), taken)
        return taken.astype(np.bool_)


@rule
def hands_over(state: Any, info: Any, handover: Handover, view: Any) -> bool:
    """Whether the autopilot makes this decision. `view` is room for the seat's view."""
    key = mix(info.deal, _ASSIST - info.seat)
    if nth_below(key, info.moves[info.seat], _CHANCES) < handover.chances:
        return True
    if not len(handover.cells):
        return False
    call(handover.observe, state, info.seat, view)
    for number in range(len(handover.cells)):
        if view[handover.cells[number]]:
            return False
    return True


def _takes(states: Any, infos: Any, indices: Any, handover: Handover, taken: Any) -> None:
    view = room(handover.size)
    for number in range(len(indices)):
        taken[number] = hands_over(states[indices[number]], infos[indices[number]], handover, view)


_TAKES = Kernel(_takes, (BYTES, INFOS, INTS, HANDOVER, INTS), "the autopilot's share")
