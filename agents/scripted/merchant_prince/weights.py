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
        (1.5, 8.2, -1.9, 2.6, 5.4, 3.7, 4.2, 0.0, 6.5, -0.75, 1.5, 4.0, -0.74),
    )
    decline: Array[float] = weight(
        "less for each one installed",
        (-0.31, -0.98, 1.6, 0.91, 0.61, 0.55, -0.18, 0.0, 0.39, 0.67, 1.0, 0.69, 0.14),
    )
    jump: Array[float] = weight("the merit of opening each zone", (16.3, 5.3, 4.0))
    room: float = weight("more for cargo space that the deckhands could fill at once", 0.98)
    hands: float = weight("more for a deckhand while the hold takes two turns to fill", 6.1)
    brokerage: float = weight("more for a broker while there is more cargo space", 1.5)
    outbid: float = weight("for each card on sale, a broker that beats the competition", 0.33)
    guard: float = weight("for each hit that a card saves in defence", 0.57)
    reply: float = weight("for each hit that it adds in defence", 0.22)
    attack: float = weight("for each hit that it adds in a raid", 0.13)
    momentum: float = weight("and more, for each hit that a raid would score already", 0.01)
    escape: float = weight("maneuver, for each hit from a rival that is faster", 0.81)
    head_start: float = weight("the same, when the rival is just as fast", 0.95)
    chase: float = weight("maneuver, for each hit on a rival that is as fast or faster", 1.4)
    dig: float = weight("any purchase, for its replacement, while the ship has no jump", 0.2)
    horizon: float = weight("lasting merit fades once someone is this near the target", 3.4)
    price: float = weight("the merit that a purchase must have", 0.41)
    scarcity: float = weight("and more, divided by the budget", 2.0)
    reserve: Array[float] = weight("and more if it eats each zone's fee", (15.1, 5.4, 2.8))

    # Orders.
    trading: float = weight("added to the value of TRADE", -0.53)
    raiding: float = weight("added to the value of RAID", -1.3)
    lingering: float = weight("added to the value of STAY with cargo", -4.2)
    tempo: float = weight("the cost of a turn, as a share of a load's worth", 0.35)
    spare_room: float = weight("the share of unfilled cargo space that counts on TRADE", 0.15)
    dodge: float = weight("staying, for each card that competition would cheapen", 0.53)
    spite: float = weight("what a lone rival's loss is worth, against one's own gain", 1.2)
    ruin: float = weight("the cost of being ruined, and the gain of ruining a lone rival", 19.8)
    rescue: float = weight("the gain of robbing a rival whose sale would end the game", 12.5)
    fear: float = weight("the chance that a rival will raid, for each hit it would score", 0.0)
    record: float = weight("and for the share of its jumps that were raids", 0.89)
    ambush: Array[float] = weight(
        "the chance that it guesses one's zone: the farthest in reach, then nearer",
        (0.76, 0.44, 0.35),
    )
    pursuit: float = weight("the chance that a faster one attacks on the way home", 0.27)
    surprise: float = weight("the chance that a ship as fast has bought more maneuver", 0.25)
    sailing: Array[float] = weight(
        "the chance that a rival trades in its farthest zone, then nearer", (0.2, 0.17, 0.14)
    )
    loitering: float = weight("the chance that a rival with room to load stays", 0.07)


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
