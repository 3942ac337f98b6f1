"""The bot's weights. Prospects and purchases share one scale, and cards and encounters another."""

from .....envs.core import Array, Record, weight


class Weights(Record):
    # Prospects
    pip: float = weight("a pip of income, with the whole game ahead", 0.62)
    crop: Array[float] = weight("each resource's share in that", (0.98, 1.2, 0.69, 0.67, 0.91))
    plenty: float = weight("how fast a resource palls with each pip of it owned", 0.07)
    haste: Array[float] = weight("the cost of a turn's flight, early and late", (0.069, 0.28))
    detour: float = weight("the cost of a step, in turns, even within this turn's reach", 0.031)
    gamble: float = weight("the worth left to a site whose unseen chit is a bar", 0.24)
    obstacle: float = weight("the loss for each upgrade that a site's hazard calls for", 1.2)
    contest: Array[float] = weight("worth left if a rival is nearer: site, base", (0.42, 0.29))
    shared: float = weight("worth left to a goal that another of one's ships is nearer to", 0.44)
    chip: Array[float] = weight(
        "an outpost that wins no chip, wins it, or is one or two short", (0.11, 5.9, 0.57, 0.37)
    )
    seize: float = weight("more for a chip that is taken from a rival", 0.31)
    defend: float = weight("an outpost that makes one's chip safer", 0.4)
    ringless: float = weight("the loss for each cargo ring that a dock calls for", 0.4)
    harvest: float = weight("a Harvest card, for each pip of its resource", 0.069)
    rate: Array[float] = weight("a Rate card: flat, per pip, and for goods", (0.28, 0.032, 0.76))
    diplomats: Array[float] = weight(
        "Low tribute, Buy fame, Aid for each leader, and Relief", (0.14, 9.5, 0.98, 2.4)
    )
    scientists: Array[float] = weight("Drives, Cannons and Both", (6.1, 1.5, 1.0))
    lasting: float = weight("the share of a card's worth that remains at the very end", 0.11)
    side_trip: float = weight("the steps of detour that a sure hazard chit is worth", 6.7)

    # Purchases
    ship: Array[float] = weight("a colony ship and a trade ship, by their prospects", (3.1, 1.2))
    convoy: Array[float] = weight("worth left for each such ship already flying", (0.56, 0.59))
    spaceport: Array[float] = weight("a spaceport, early and late", (0.3, 4.3))
    thrift: float = weight("worth left to one that would end the help from Earth", 0.82)
    finish: float = weight("the factor when spaceports alone would win", 1.4)
    bought_fame: Array[float] = weight("a fame ring for 1 goods, early and late", (1.1, 2.5))
    outer_port: float = weight("more for the first one away from home", 0.83)
    drive: Array[float] = weight("a drive, early and late", (0.66, 0.12))
    drive_fade: float = weight("the loss for each drive owned", 0.36)
    drive_fleet: Array[float] = weight("more for a ship one step short, or further", (0.11, 0.084))
    cannon: Array[float] = weight("a cannon, early and late", (0.096, 0.076))
    ring: Array[float] = weight("a cargo ring, early and late", (0.29, 0.22))
    first_ring: float = weight("more for the first", 0.15)
    dock_ring: Array[float] = weight("more if a trade ship lacks it: near, or far", (0.89, 0.23))
    hazard: Array[float] = weight(
        "more for a lair and for ice, shared over the upgrades", (0.2, 1.3)
    )
    effort: Array[float] = weight(
        "the effort of a purchase: flat, and per card spent", (0.39, 0.17)
    )
    missing: Array[float] = weight("more for each card lacking: bankable, or not", (1.6, 3.1))
    spare_buy: float = weight("the least merit to buy with cards that the plan can spare", 0.24)
    raid: Array[float] = weight(
        "the share of the goal's merit that justifies spending its cards, by room left in the hand",
        (0.039, 0.3, 0.46, 0.66),
    )

    # Cards
    card: Array[float] = weight("a spare card of each resource", (0.58, 0.54, 0.52, 0.56, 0.74))
    glut: float = weight("the loss for each further spare card of a kind", 0.17)
    needed: Array[float] = weight("more if the goal needs it: nearly paid for, or not", (1.8, 0.78))
    wanted: float = weight("more if the purchase after that needs it", 0.42)
    margin: Array[float] = weight("the least gain to accept, counter and close", (0.39, 0.68, 0.13))
    envy: float = weight("more for each point by which the partner leads", 0.086)
    embargo: float = weight("no deals with a rival who is this near to winning", 2.2)
    appeal: Array[float] = weight("against offering what rivals produce, or hold", (0.026, 0.047))
    grudge: Array[float] = weight(
        "in a victim: each point, and the known cards' worth", (0.82, 2.1)
    )

    # Encounters
    fame: Array[float] = weight("a fame ring, early and late", (3.2, 9.7))
    reward: Array[float] = weight(
        "a card, an upgrade won, one lost, a grounding, a jump, a trade ship and another card",
        (1.2, 0.96, 2.5, 1.4, 5.3, 9.3, 0.71),
    )


# With one of these below 0 the bot would plan a purchase that does not exist.
NEVER_NEGATIVE = ("effort", "missing")

STYLES: dict[str, dict[str, object]] = {
    "bargainer": {"margin": (1.6, 1.2, 0.9), "envy": 0.3, "embargo": 5.0},
    "diplomat": {"ship": (1.5, 3.5), "convoy": (0.5, 0.8), "ring": (0.8, 0.5)},
    "hunter": {"cannon": (2.4, 1.6), "hazard": (6.0, 1.3), "obstacle": 0.2, "side_trip": 14.0},
}
