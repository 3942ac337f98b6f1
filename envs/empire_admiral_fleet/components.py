"""The dice and the roles that they fill (EAF-1, EAF-6)."""

from enum import IntEnum

SEATS = 6
DICE = 6
ALL_DICE = (1 << DICE) - 1
ROLES = 3
COLONY_DICE = DICE - ROLES
SYMBOL = 6
BEST_SCORE = 30
NOBODY = -1


class Empire(IntEnum):
    """Each die belongs to an empire, whose symbol replaces its 6."""

    SOLFORCE = 0
    HIVER = 1
    LIIR = 2
    MORRIGI = 3
    TARKA = 4
    ZUUL = 5


EMPIRE_NAMES = ("SolForce", "Hiver", "Liir", "Morrigi", "Tarka", "Zuul")
ROLE_NAMES = ("Empire", "Admiral", "Fleet")
