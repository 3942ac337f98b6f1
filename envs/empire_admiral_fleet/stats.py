"""What a player would ask about a match."""

from ..core import Played, Stats
from .components import Empire
from .events import Events

_ZUUL_ALONE = 1 << Empire.ZUUL  # it cancels the other symbols (EAF-17)


def stats(played: Played) -> Stats:
    turns, qualified = played.total(Events.STOP), played.total(Events.STOP, qualified=True)
    return {
        "rounds": played.states["round_number"][:, None],
        "rolls": played.total(Events.ROLL),
        "turns_qualified": qualified,
        "turns_failed": turns - qualified,
        "turns_wiped_out": played.total(Events.STOP, powers=_ZUUL_ALONE),
        "points_rolled": played.total(Events.STOP, "points"),
        "points_stolen": played.total(Events.THEFT, "points"),
        "points_lost_to_theft": played.total(Events.THEFT, "points", by="victim"),
        "credits_from_pots": played.total(Events.POT, "credits"),
    }
