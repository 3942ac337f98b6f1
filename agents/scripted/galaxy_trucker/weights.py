"""The bot's weights. Merits of placements have a scale of their own; the flight's are credits."""

from enum import IntEnum

from ....envs.core import Array, Record, weight


class Need(IntEnum):
    """What a ship wants more of. Several weights have one number for each."""

    CREW = 0
    CHARGES = 1
    ROOM = 2
    RED_ROOM = 3
    ENGINES = 4
    CANNONS = 5
    SHIELDS = 6
    ALIENS = 7


NEEDS = len(Need)


class Weights(Record):
    first: Array[float] = weight(
        "by Need, the merit of the first unit", (2.0, 2.0, 2.5, 2.0, 5.0, 5.0, 2.0, 5.0)
    )
    sated: Array[float] = weight(
        "how far that falls, for each unit per 18 squares",
        (0.2, 0.4, 0.25, 0.6, 1.0, 0.6, 0.3, 0.0),
    )
    growth: Array[float] = weight(
        "how far it rises with each round", (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    )
    foresight: Array[float] = weight(
        "and with the share of cards that call for it", (2.0, 1.0, 2.0, 2.0, 2.0, 2.0, 2.0, 0.0)
    )
    shelter: Array[float] = weight(
        "the cost of each side on the hull", (0.2, 0.3, 0.1, 0.1, 0.0, 0.0, 0.1, 0.2)
    )
    first_engine: float = weight("more for an engine while the ship has none", 3.0)
    doubles: Array[float] = weight("a double engine and cannon, in simple ones", (1.0, 1.2))
    unpowered: float = weight("the cost of a double or shield, per charge lacking", 0.5)
    thirst: float = weight("more for a charge, per double or shield aboard", 0.4)
    askew: float = weight("a cannon that does not point forward, in forward ones", 0.5)
    guard: Array[float] = weight(
        "a cannon to front and to side, per chance of its line", (2.0, 2.0)
    )
    promise: float = weight("a life support that still lacks its cabin, in aliens", 0.4)
    contagion: float = weight("the cost of joining two cabins, per epidemic expected", 1.0)
    join: float = weight("each joined side", 1.0)
    lone_join: float = weight("the cost of hanging a tile that others may need on one side", 0.3)
    exposure: Array[float] = weight(
        "the cost of a connector into space: fixed, per chance, per round", (2.0, 4.0, 0.0)
    )
    opening: Array[float] = weight(
        "a connector towards a free square: fixed, per frontier square", (0.5, -0.05)
    )
    dead_end: float = weight("the cost of closing the last ways on, per square cut off", 0.5)
    shutting: float = weight("the cost of a smooth side towards a free square", 0.3)
    blocking: float = weight("the cost of a barrel or exhaust on a free square", 3.0)
    ease: float = weight("making neighbouring squares easier to fill", 3.0)
    awkward: float = weight("filling a square that few tiles fit", 3.0)
    spots: Array[float] = weight(
        "the cost of another tile on an engine's or a cannon's spot", (0.3, 0.3)
    )
    picky: Array[float] = weight("the merit wanted of a held tile, by round", (1.0, 1.0, 1.0))
    leisure: float = weight("more wanted, per spare tick for each free square", 0.5)
    plenty: float = weight("more wanted, per face-down tile for each free square", 0.2)
    take_above: Array[float] = weight(
        "more wanted of a face-up tile: fixed, per spare tick", (2.0, 0.0)
    )
    glance: float = weight("a point of fit, when shortlisting face-up tiles", 1.3)
    keep_above: float = weight("the merit of a kind that is worth a slot", 5.0)
    keep_while: float = weight("the free squares needed to risk a slot", 8.0)
    unslot: float = weight("less wanted of a tile in a slot", 1.0)
    peek_from: float = weight("the tiles to place before peeking", 5.0)
    peek_spare: float = weight("the spare ticks for each free square that allow a peek", 3.5)
    leave: Array[float] = weight("finish when so little is left to fill, by round", (0.4, 0.4, 0.4))
    race: float = weight("and sooner, for each rival still building", 0.1)
    day: Array[float] = weight("a lost day: fixed, per card left", (0.3, 0.03))
    place: float = weight("a lost place, per round number", 0.7)
    hand: Array[float] = weight("a lost member of the crew: fixed, per card left", (0.1, 0.05))
    skeleton: float = weight("the cost of leaving two crew or fewer, per card left", 0.3)
    crowding: float = weight("goods are worth less by this share, per planets card expected", 0.05)
    reserve: Array[float] = weight("charges to keep per fight, and per swarm, expected", (0.7, 0.7))
    stake: float = weight("the tiles that a scarce charge must save", 0.5)
    hopeless: float = weight("with no engines, quit when swarms outnumber rewards so far", 1.5)
    at_random: float = weight("if not 0, ignore all the above and play by `odds`", 0.0)
    odds: Array[float] = weight(
        "the odds of each block of actions, in their order, among those with a legal action",
        (1.0, 0.01, 2.0, 1.0, 2.0, 3.0, 1.0, 8.0, 10.0, 10.0, 0.5, 0.02, 1.0, 0.1, 2.0, 20.0),
    )


STYLES: dict[str, dict[str, float]] = {"random_builder": {"at_random": 1.0}}
