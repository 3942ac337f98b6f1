"""What the rules announce. All of it is public."""

from ..core import SEAT, SET, EventKinds, event, numbers
from .components import DICE, EMPIRE_NAMES, ROLE_NAMES


class Events(EventKinds):
    ROUND = event("Round {round} begins with {seat}", round=int)
    ROLL = event("{seat} rolls {:dice}", dice=SET, faces=numbers(DICE))
    KEEP = event("{seat} keeps {die} as {role}", die=EMPIRE_NAMES, role=ROLE_NAMES)
    STOP = event("{seat} stops on {points}{:why}", points=int, qualified=bool, powers=SET)
    CLAIM = event("{seat} lays a Hiver claim on {victim}", victim=SEAT)
    THEFT = event("{seat} steals {points} from {victim}", victim=SEAT, points=int)
    NO_THEFT = event("{seat} can take nothing from {victim}", victim=SEAT)
    ROUND_WON = event("Round {round} goes to {winners:seats}", round=int, winners=SET)
    ROUND_DRAWN = event("Nobody wins round {round}", round=int)
    POT = event("{seat} takes {credits} from the pot", credits=int)
    END = event("The match is over")
