"""Galaxy Trucker's habits, which prey on the timer and the warehouse, and its rivals."""

from ....envs.core import Mask, Stream, rule
from ....envs.galaxy_trucker import Actions, Phase, View
from ....envs.galaxy_trucker.components import SEATS, Kind
from ...scripted.habits import leaning, usual_choice
from . import bot as scripted

_usual = usual_choice("galaxy_trucker", scripted)


class Habits(scripted.Weights):
    sprint: float = leaning("start the last timer: finish this many runs before the latest time", 2)
    hoard: float = leaning("bury in its slots the cabins, batteries and cannons that it cannot use")
    hang_back: float = leaning("take the last number tile, not the first")


@rule
def choose(view: View, mask: Mask, habits: Habits, luck: Stream) -> int:
    action = _usual(view, mask, habits, luck)
    if action == Actions.RETURN and habits.hoard >= 0.5 and mask[Actions.SET_ASIDE]:
        kind = view.hand.kind
        if kind[Kind.CABIN] or kind[Kind.BATTERY] or kind[Kind.CANNON]:
            return Actions.SET_ASIDE
    finishes = Actions.FINISH <= action < Actions.FINISH + SEATS
    if finishes or (view.phase[Phase.REACH] and _is_time_to_stop(view, habits)):
        for rank in range(SEATS):
            number = SEATS - 1 - rank if habits.hang_back >= 0.5 else rank
            if mask[Actions.FINISH + number]:
                return Actions.FINISH + number
    return action


@rule
def _is_time_to_stop(view: View, habits: Habits) -> bool:
    """Whether a sprinter finishes now, to set the deadline as early as it can be (GT-19)."""
    latest = (view.round_number + 2 - habits.sprint) * view.timer_ticks
    return habits.sprint > 0 and not view.deadline_set and view.clock >= latest


OPEN: dict[str, dict[str, object]] = {
    "sprinter": {"sprint": 1.6, "picky": (-30.0, -30.0, -30.0), "calm": (0.0, 0.0)},
}

HELD_OUT: dict[str, dict[str, object]] = {
    "gunner": {"first": (8.0, 6.0, 0.0, 4.0, 16.0, 60.0, 5.0, 20.0), "askew": 0.3},
    "freighter": {"first": (8.0, 1.0, 16.0, 20.0, 16.0, 24.0, -2.0, 14.0), "day": (0.05, 0.02)},
    "courier": {"first": (8.0, 3.0, 0.0, 4.0, 34.0, 28.0, -2.0, 18.0), "day": (0.4, 0.1)},
    "scavenger": {"take_above": (5.0, 5.0, 8.0), "take_late": 1.0, "hang_back": 1},
    "hoarder": {"hoard": 1, "unslot": 15.0},
    "spoiler": {"denial": (8.0, 0.5), "race": 1.5, "leave": (1.5, 2.5, 2.5)},
    "monopolist": {
        "first": (45.0, 1.0, 0.3, 4.3, 15.9, 45.0, -2.4, 15.9),
        "take_above": (10.0, 10.0, 10.0),
    },
}
