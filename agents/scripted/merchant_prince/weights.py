"""The bot's weights, mostly in points of wealth, and the simple styles made by changing them."""

from ....envs.core import Array, Record, weight
from ....envs.merchant_prince.components import Card

NEVER = -1000.0


class Weights(Record):
    # Mixing.
    temper: float = weight("how far a game's temper moves the merit of weapons, as a share", 0.4)
    blur: float = weight("the range of the random amount added to each order's value", 2.0)

    # Outfitting.
    worth: Array[float] = weight(
        "the merit of a category's first card",
        (1.0, 3.0, 1.0, 3.0, 2.5, 3.0, 2.0, 0.0, 4.5, 2.0, 1.5, 1.0, 1.0),
    )
    decline: Array[float] = weight(
        "less for each one installed",
        (0.3, 0.3, 0.3, 0.8, 0.5, 0.5, 0.3, 0.0, 0.3, 0.3, 0.2, 0.2, 0.5),
    )
    jump: Array[float] = weight("the merit of opening each zone", (10.0, 4.0, 4.0))
    room: float = weight("more for cargo space that the deckhands could fill at once", 2.0)
    hands: float = weight("more for a deckhand while the hold takes two turns to fill", 3.0)
    brokerage: float = weight("more for a broker while there is more cargo space", 1.0)
    outbid: float = weight("for each card on sale, a broker that beats the competition", 0.5)
    guard: float = weight("for each hit that a card saves in defence", 1.5)
    reply: float = weight("for each hit that it adds in defence", 0.7)
    attack: float = weight("for each hit that it adds in a raid", 0.5)
    momentum: float = weight("and more, for each hit that a raid would score already", 0.1)
    escape: float = weight("maneuver, for each hit from a rival that is faster", 1.0)
    head_start: float = weight("the same, when the rival is just as fast", 0.3)
    chase: float = weight("maneuver, for each hit on a rival that is as fast or faster", 0.5)
    dig: float = weight("any purchase, for its replacement, while the ship has no jump", 1.0)
    horizon: float = weight("lasting merit fades once someone is this near the target", 25.0)
    price: float = weight("the merit that a purchase must have", 1.2)
    scarcity: float = weight("and more, divided by the budget", 1.5)
    reserve: Array[float] = weight("and more if it eats each zone's fee", (8.0, 2.0, 2.0))

    # Orders.
    trading: float = weight("added to the value of TRADE", 0.0)
    raiding: float = weight("added to the value of RAID", -1.0)
    lingering: float = weight("added to the value of STAY with cargo", 0.0)
    tempo: float = weight("the cost of a turn, as a share of a load's worth", 0.4)
    spare_room: float = weight("the share of unfilled cargo space that counts on TRADE", 0.2)
    dodge: float = weight("staying, for each card that competition would cheapen", 0.5)
    spite: float = weight("what a lone rival's loss is worth, against one's own gain", 0.9)
    ruin: float = weight("the cost of being ruined, and the gain of ruining a lone rival", 20.0)
    rescue: float = weight("the gain of robbing a rival whose sale would end the game", 10.0)
    fear: float = weight("the chance that a rival will raid, for each hit it would score", 0.1)
    record: float = weight("and for the share of its jumps that were raids", 0.5)
    ambush: Array[float] = weight(
        "the chance that it guesses one's zone: the farthest in reach, then nearer",
        (0.6, 0.3, 0.2),
    )
    pursuit: float = weight("the chance that a faster one attacks on the way home", 0.6)
    surprise: float = weight("the chance that a ship as fast has bought more maneuver", 0.2)
    sailing: Array[float] = weight(
        "the chance that a rival trades in its farthest zone, then nearer", (0.55, 0.2, 0.1)
    )
    loitering: float = weight("the chance that a rival with room to load stays", 0.4)


def _shopping_list(**merits: float) -> dict[str, object]:
    """Weights that buy these categories, and jump, whatever the rivals do."""
    reactions = ("guard", "reply", "attack", "momentum", "escape", "head_start", "chase", "dig")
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
