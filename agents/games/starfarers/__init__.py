"""The agents of Starfarers of Catan."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ....envs.starfarers import NAME, Phase
from ...kit import Kit, Suite, resident, visitor
from . import bot, habits
from .expert import EXPERT, clock


def _effort(views: Any) -> ArrayLike:
    """Spend most of the budget near the end, where rollouts are short, and none on haggling."""
    slight = [Phase.OFFER, Phase.REPLY, Phase.CLOSE, Phase.NEXT_SHIP, Phase.PAY, Phase.TAKE]
    to_go = views["target_points"] - views["seats"]["points"].max(axis=1)
    return np.where(views["phase"][:, slight].any(axis=1), 0, 0.72 ** np.clip(to_go - 3, 0, 7))


KIT = Kit(
    bot=bot,
    never_negative=bot.NEVER_NEGATIVE,
    habits=habits,
    search={
        "budget": 300,
        "least": 60,
        "advisers": 24,
        "effort": _effort,
        "breadth": 0.2,
        "margin": 1.5,
        "clock": clock,
        "horizon": 25,
        "spread": 2,
        "prize": 2,
    },
    expert=EXPERT,
    suite=Suite(
        NAME,
        version=1,
        games=(1200, 600),
        quick_games=(24, 24),
        anchors=(0.0, 0.3467),
        scenarios=(
            visitor(4, "scripted"),
            visitor(3, "bargainer"),
            visitor(4, "loner", "diplomat", "hunter"),
            visitor(4, "racer"),
            visitor(3, "governor"),
            visitor(4, "colonist", "pushover", "racer"),
            resident(4, "haggler"),
            resident(3, "gouger"),
            resident(3, "nibbler"),
            resident(3, "boycotter"),
        ),
    ),
)
