"""The agents of Empire, Admiral, Fleet."""

from ....envs.empire_admiral_fleet import NAME
from ...kit import Kit, Suite, resident, visitor
from . import bot, habits
from .expert import EXPERT, period
from .optimal import OptimalAgent

KIT = Kit(
    bot=bot,
    habits=habits,
    search={"budget": 2000, "margin": 0.5, "clock": period, "spread": 2, "prize": 1},
    expert=EXPERT,
    optimal=OptimalAgent,
    suite=Suite(
        NAME,
        version=1,
        games=(12_000, 12_000),
        quick_games=(1200, 1200),
        anchors=(0.0847, 0.4630),
        scenarios=(
            visitor(2, "scripted"),
            visitor(2, "timid"),
            visitor(4, "scripted", "timid", "thief"),
            visitor(2, "gambler"),
            visitor(3, "doubler"),
            visitor(4, "gambler", "doubler", "reckless"),
            resident(3, "thief"),
            resident(2, "sniper"),
            resident(4, "turtle"),
        ),
    ),
)
