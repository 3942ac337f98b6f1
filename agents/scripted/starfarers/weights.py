"""Prospects and purchases are valued in points; cards and encounters are valued in cards."""

from ....envs.core import Array, Record, weight


class Weights(Record):
    # Prospects
    pip: float = weight("a pip of income, with the whole game ahead", 0.2)
    crop: Array[float] = weight("each resource's share in that", (1.0, 1.1, 1.1, 0.9, 0.9))
    plenty: float = weight("how fast a resource palls with each pip of it owned", 0.08)
    haste: Array[float] = weight("the cost of a turn's flight, early and late", (0.2, 0.4))
    detour: float = weight("the cost of a step, in turns, even within this turn's reach", 0.03)
    gamble: float = weight("the worth left to a site whose unseen chit is a bar", 0.3)
    obstacle: float = weight("the loss for each upgrade that a site's hazard calls for", 0.8)
    contest: Array[float] = weight("worth left if a rival is nearer: site, base", (0.5, 0.7))
    shared: float = weight("worth left to a goal that another of one's ships is nearer to", 0.3)
    chip: Array[float] = weight(
        "an outpost that wins no chip, wins it, or is one or two short", (0.1, 2.0, 0.7, 0.3)
    )
    seize: float = weight("more for a chip that is taken from a rival", 0.4)
    defend: float = weight("an outpost that makes one's chip safer", 0.5)
    ringless: float = weight("the loss for each cargo ring that a dock calls for", 0.3)
    harvest: float = weight("a Harvest card, for each pip of its resource", 0.15)
    rate: Array[float] = weight("a Rate card: flat, per pip, and for goods", (0.3, 0.05, 0.8))
    diplomats: Array[float] = weight("Low tribute, Buy fame, Aid and Relief", (0.2, 2.5, 1.0, 2.0))
    scientists: Array[float] = weight("Drives, Cannons and Both", (1.0, 0.8, 0.9))
    lasting: float = weight("the share of a card's worth that remains at the very end", 0.15)
    side_trip: float = weight("the steps of detour that a sure hazard chit is worth", 8.0)

    # Purchases
    ship: Array[float] = weight("a colony ship and a trade ship, by their prospects", (1.3, 1.0))
    convoy: Array[float] = weight("worth left for each such ship already flying", (0.8, 0.6))
    spaceport: Array[float] = weight("a spaceport, early and late", (0.7, 1.3))
    outer_port: float = weight("more for the first one away from home", 0.5)
    drive: Array[float] = weight("a drive, early and late", (0.6, 0.15))
    drive_fade: float = weight("the loss for each drive owned", 0.15)
    drive_fleet: float = weight("more for each ship on the board", 0.1)
    cannon: Array[float] = weight("a cannon, early and late", (0.25, 0.15))
    ring: Array[float] = weight("a cargo ring, early and late", (0.3, 0.15))
    first_ring: float = weight("more for the first", 0.2)
    dock_ring: float = weight("more while a trade ship lacks it, by that ship's prospect", 0.8)
    hazard: Array[float] = weight(
        "more for a lair and for ice, shared over the upgrades", (1.0, 1.0)
    )
    effort: Array[float] = weight("the effort of a purchase: flat, and per card spent", (0.5, 0.5))
    missing: float = weight("more effort for each card that is lacking", 0.8)
    spare_buy: float = weight("the least merit to buy with cards that the plan can spare", 0.2)
    crowded_buy: float = weight("the same with any cards, when a seven would cost half", 0.1)

    # Cards
    card: Array[float] = weight("a spare card of each resource", (1.0, 1.0, 1.0, 0.9, 1.0))
    glut: float = weight("the loss for each further spare card of a kind", 0.15)
    needed: Array[float] = weight("more if the goal needs it: nearly paid for, or not", (1.3, 0.9))
    wanted: float = weight("more if the purchase after that needs it", 0.4)
    margin: Array[float] = weight("the least gain to accept, counter and close", (0.2, 0.4, 0.1))
    envy: float = weight("more for each point by which the partner leads", 0.08)
    embargo: float = weight("no deals with a rival who is this near to winning", 2.5)
    appeal: float = weight("the preference for offering what rivals produce little of", 0.02)
    grudge: Array[float] = weight("in a victim: each point, and the known cards' worth", (1.0, 2.0))

    # Encounters
    fame: Array[float] = weight("a fame ring, early and late", (2.2, 3.5))
    reward: Array[float] = weight(
        "a card, an upgrade won, one lost, a grounding, a jump, a trade ship and another card",
        (1.3, 2.2, 2.0, 1.5, 3.0, 4.0, 0.5),
    )


STYLES: dict[str, dict[str, object]] = {}
