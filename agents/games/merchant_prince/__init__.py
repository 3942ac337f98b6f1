"""The agents of Merchant Prince."""

from ....envs.merchant_prince import NAME
from ...kit import Kit, Suite, resident, visitor
from . import bot, habits
from .expert import EXPERT, clock

KIT = Kit(
    bot=bot,
    habits=habits,
    search={"budget": 400, "clock": clock, "horizon": 20, "spread": 15, "prize": 5},
    expert=EXPERT,
    suite=Suite(
        NAME,
        version=1,
        games=(2400, 2400),
        quick_games=(36, 36),
        anchors=(0.0020, 0.5580),
        scenarios=(
            visitor(2, "scripted"),
            visitor(2, "trader"),
            visitor(4, "scripted", "trader", "raider"),
            visitor(2, "privateer"),
            visitor(3, "ironclad"),
            visitor(4, "coaster", "hauler", "privateer"),
            resident(2, "ambusher"),
            resident(2, "stalker"),
            resident(3, "undercutter"),
            resident(2, "wrecker"),
        ),
    ),
)
