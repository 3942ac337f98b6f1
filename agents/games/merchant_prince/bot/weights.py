"""The bot's weights, mostly in points of wealth, and the simple styles made by changing them."""

from .....envs.core import Array, Record, weight
from .....envs.merchant_prince.components import Card

NEVER = -1000.0


class Weights(Record):
    # Mixing.
    temper: float = weight("how far a game's temper moves the merit of weapons, as a share", 0.4)
    blur: float = weight("the range of the random amount added to each order's value", 2.0)

    # Outfitting.
    worth: Array[float] = weight(
        "the merit of a category's first card",
        (1.4, 10.3, -8.3, 3.7, 3.4, 4.8, 5.6, 0.0, 8.5, -0.39, -0.14, 3.2, 0.59),
    )
    decline: Array[float] = weight(
        "less for each one installed",
        (-0.43, -0.32, 0.6, 1.8, 0.5, 0.76, 0.88, 0.0, -0.09, 0.01, 1.9, 1.7, 0.79),
    )
    laden: Array[float] = weight(
        "more, or less, while there is cargo aboard",
        (0.94, -0.96, 1.6, -2.0, 4.7, -1.9, 1.6, -4.5, -2.2, -1.8, 0.17, -4.3, -1.5),
    )
    jump: Array[float] = weight("the merit of opening each zone", (37.0, 7.5, 6.4))
    room: float = weight("more for cargo space that the deckhands could fill at once", 1.3)
    hands: float = weight("more for a deckhand while the hold takes two turns to fill", 7.8)
    brokerage: float = weight("more for a broker while there is more cargo space", 3.2)
    outbid: float = weight("for each card on sale, a broker that beats the competition", 0.38)
    guard: float = weight("for each hit that a card saves in defence", 0.58)
    reply: float = weight("for each hit that it adds in defence", 0.62)
    attack: float = weight("for each hit that it adds in a raid", 0.68)
    momentum: float = weight("and more, for each hit that a raid would score already", 0.02)
    pounce: float = weight("and more, if the rival's cargo can be caught this turn", 2.2)
    alarm: float = weight(
        "more `guard` and `escape`, as a share, while one's cargo is exposed", 2.7
    )
    escape: float = weight("maneuver, for each hit from a rival that is faster", 1.0)
    head_start: float = weight("the same, when the rival is just as fast", 0.83)
    chase: float = weight("maneuver, for each hit on a rival that is as fast or faster", 1.8)
    dig: float = weight("any purchase, for its replacement, while the ship has no jump", 1.2)
    turnover: float = weight("any purchase, as a share of its replacement's mean merit", 0.55)
    horizon: float = weight("lasting merit fades once someone is this near the target", 12.0)
    price: float = weight("the merit that a purchase must have", 1.8)
    scarcity: float = weight("and more, divided by the budget", 3.4)
    reserve: Array[float] = weight("and more if it eats each zone's fee", (20.4, 12.5, 5.0))

    # Orders.
    trading: float = weight("added to the value of TRADE", -0.67)
    raiding: float = weight("added to the value of RAID", -1.9)
    lingering: float = weight("added to the value of STAY with cargo", -4.9)
    tempo: float = weight("the cost of a turn, as a share of a load's worth", 0.32)
    spare_room: float = weight("the share of unfilled cargo space that counts on TRADE", 0.01)
    dodge: float = weight("staying, for each card that competition would cheapen", 0.95)
    spite: float = weight("what a lone rival's loss is worth, against one's own gain", 1.1)
    ruin: float = weight("the cost of being ruined, and the gain of ruining a lone rival", 18.5)
    rescue: float = weight("the gain of robbing a rival whose sale would end the game", 8.2)
    fear: float = weight("the chance that a rival will raid, for each hit it would score", 0.04)
    record: float = weight("and for the share of its jumps that were raids", 0.67)
    ambush: Array[float] = weight(
        "the share of that risk borne by TRADE to the farthest zone in reach, then nearer",
        (0.99, 0.91, 0.57),
    )
    pursuit: float = weight("a further share, if the rival can give chase on the way home", 0.04)
    surprise: float = weight("the chance that a ship as fast has bought more maneuver", 0.04)
    sailing: Array[float] = weight(
        "the chance that a rival trades in its farthest zone, then nearer", (0.33, 0.15, 0.1)
    )
    loitering: float = weight("the chance that a rival with room to load stays", 0.01)


def _shopping_list(**merits: float) -> dict[str, object]:
    """Weights that buy these categories, and jump, whatever the rivals do."""
    reactions = (
        "guard",
        "reply",
        "attack",
        "momentum",
        "escape",
        "head_start",
        "chase",
        "dig",
        "pounce",
        "laden",
        "turnover",
    )
    return {
        "worth": [
            merits.get(card.name.lower(), 0.0 if card == Card.JUMP else NEVER) for card in Card
        ],
        "decline": 0.3,
        **dict.fromkeys(reactions, 0.0),
    }


STYLES: dict[str, dict[str, object]] = {
    "homebody": {"price": -NEVER, "trading": NEVER, "raiding": NEVER},
    "trader": {
        **_shopping_list(cargo_space=6, deckhand=4, navigator=4, broker=3, engineer=3),
        "raiding": NEVER,
    },
    "raider": {
        **_shopping_list(missile=6, laser=5, maneuver=5, gunner=4, cargo_space=4, engineer=4),
        "trading": NEVER,
    },
}
