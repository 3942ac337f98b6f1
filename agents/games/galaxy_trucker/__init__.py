"""The agents of Galaxy Trucker."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ....envs.galaxy_trucker import NAME, Phase
from ...kit import Kit, Suite, resident, visitor
from . import bot, habits
from .expert import EXPERT, period


def _effort(views: Any) -> ArrayLike:
    """Give building moves less budget while many tiles are to come, whose luck drowns them."""
    building = views["phase"][:, [Phase.REACH, Phase.WELD]].any(axis=1)
    to_come = np.minimum(views["own"]["free"], views["seats"]["ticks_left"][:, 0] // 2)
    return np.where(building, 0.35 ** (to_come // 8) * 0.6 ** views["rounds_left"], 0.3)


KIT = Kit(
    bot=bot,
    habits=habits,
    search={
        "budget": 160,
        "least": 40,
        "advisers": 24,
        "effort": _effort,
        "breadth": 0.15,
        "margin": 1.5,
        "clock": period,
        "spread": 10,
        "prize": 5,
    },
    expert=EXPERT,
    suite=Suite(
        NAME,
        version=1,
        games=(1200, 600),
        quick_games=(24, 24),
        anchors=(0.0005, 0.3841),
        scenarios=(
            visitor(4, "scripted"),
            visitor(2, "scripted"),
            visitor(4, "scripted", "careful", "hasty"),
            visitor(4, "gunner"),
            visitor(3, "courier"),
            visitor(4, "gunner", "freighter", "scavenger"),
            resident(3, "sprinter"),
            resident(4, "hoarder"),
            resident(3, "spoiler"),
            resident(2, "monopolist"),
        ),
    ),
)
