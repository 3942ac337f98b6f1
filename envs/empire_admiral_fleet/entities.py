"""The tables of the observation, and the constant tables that go with them."""

import numpy as np

from ..core import Entity, Reference
from .components import DICE, EMPIRE_NAMES, ROLE_NAMES, ROLES, SEATS, SYMBOL

ENTITIES = {
    "dice": Entity(["faces", "empire", "in_force", "powers", "dice"], picks={"KEEP": range(DICE)}),
    "seats": Entity(
        ["seats", "results"],
        picks={"TARGET": range(1, SEATS)},
        counted_by="players",
        references={
            "seats.claim": Reference("seats", first=1),
            "results.powers": Reference("dice", flags=True),
        },
    ),
}

COMPONENTS = {
    "die_names": EMPIRE_NAMES,
    "role_names": ROLE_NAMES,
    "role_face": SYMBOL - np.arange(ROLES),
    "face_worth": np.arange(1, SYMBOL + 1) % SYMBOL,
}
