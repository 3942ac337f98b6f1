"""The dice game's habits, which are ways to stop, and its rivals."""

from ....envs.core import Mask, Stream, rule
from ....envs.empire_admiral_fleet import Actions, Phase, View
from ....envs.empire_admiral_fleet.components import ROLES
from ...scripted.habits import leaning, usual_choice
from . import bot as scripted

_usual = usual_choice("empire_admiral_fleet", scripted)


class Habits(scripted.Weights):
    settle: float = leaning("stop on any score, even one that is already beaten")
    snipe: float = leaning("stop as soon as it leads the round, whoever is still to roll")


@rule
def choose(view: View, mask: Mask, habits: Habits, luck: Stream) -> int:
    if view.phase[Phase.ROLLING] and view.kept[ROLES]:
        if habits.settle >= 0.5 and view.turn_score > 0:
            return Actions.STOP
        if habits.snipe >= 0.5 and view.turn_score > view.to_beat:
            return Actions.STOP
    return _usual(view, mask, habits, luck)


OPEN: dict[str, dict[str, object]] = {
    "timid": {"settle": 1},
    "thief": {"empire": (4.0, 9.0, 9.0, 7.0, 3.0, -1.0), "spare": (4.0, 1.0, 1.0, 2.0, 5.0, 6.0)},
}

HELD_OUT: dict[str, dict[str, object]] = {
    "gambler": {"enough": 12.0, "per_roll": 1.0},
    "doubler": {"empire": (2.0, -1.0, -1.0, 9.0, -1.0, -1.0)},
    "reckless": {"empire": (1.0, 2.0, 3.0, 4.0, 5.0, 6.0), "spare": (6.0, 5.0, 4.0, 3.0, 2.0, 1.0)},
    "sniper": {"snipe": 1},
    "turtle": {"empire": (5.0, 4.0, 4.0, 7.0, 9.0, -1.0), "spare": (3.0, 4.0, 4.0, 2.0, 1.0, 5.0)},
}
