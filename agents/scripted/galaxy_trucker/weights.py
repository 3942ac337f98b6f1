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
        "by Need, the merit of the first unit", (4.8, 1.43, 0.55, 5.72, 10.02, 15.01, -0.15, 11.87)
    )
    sated: Array[float] = weight(
        "how far that falls, for each unit per 18 squares",
        (0.12, 0.99, 1.05, 0.52, 2.34, 0.67, 0.62, 0.34),
    )
    growth: Array[float] = weight(
        "how far it rises with each round", (2.26, -2.27, -0.84, -0.55, -0.81, 0.13, 6.02, 1.75)
    )
    foresight: Array[float] = weight(
        "and with the share of cards that call for it",
        (28.25, 9.92, 27.66, 13.31, 27.57, 23.03, 5.28, 4.77),
    )
    shelter: Array[float] = weight(
        "the cost of each side on the hull", (-0.056, 3.02, 1.38, -0.66, -1.11, -3.76, 0.99, 3.14)
    )
    thresholds: Array[float] = weight(
        "more for cannons, and for crew, that a card seen calls for", (17.38, 15.37)
    )
    within_reach: float = weight("the strength or crew that a free square may yet add", 1.38)
    first_engine: float = weight("more for an engine while the ship has none", 4.0)
    first_cabin: float = weight("more for crew while the start cabin holds them all", 2.0)
    doubles: Array[float] = weight(
        "a double engine and a double cannon, in simple ones", (0.96, 1.69)
    )
    unpowered: float = weight("the cost of a double or a shield, per charge lacking", 4.16)
    thirst: float = weight("more for a charge, per double or shield aboard", 2.03)
    askew: float = weight("a cannon that does not point forward, in forward ones", 0.053)
    guard: Array[float] = weight(
        "a cannon to front and to side, per meteor in its line", (11.38, 15.85)
    )
    promise: float = weight("a life support that still lacks its cabin, in aliens", 0.13)
    contagion: float = weight("the cost of joining two cabins, per epidemic expected", 4.83)
    join: float = weight("each joined side", 5.76)
    exposure: Array[float] = weight(
        "the cost of a connector into space, by round", (12.36, 18.04, 12.31)
    )
    in_line: float = weight("and more, by the chance that a roll names its line", 10.24)
    opening: Array[float] = weight(
        "a connector to a free square: fixed, per square beyond, less with no draws",
        (4.52, 0.6, 2.06),
    )
    shutting: float = weight("the cost of a smooth side towards a free square", 5.37)
    blocking: Array[float] = weight(
        "the cost of pointing at a free square: by its ease, fixed", (6.28, 15.46)
    )
    ease: float = weight("making a neighbouring square easier to fill", 26.07)
    awkward: float = weight("filling a square that few tiles fit", 13.59)
    spots: Array[float] = weight(
        "the cost of another tile on an engine's or a cannon's spot", (0.45, 0.46)
    )
    picky: Array[float] = weight("the merit wanted of a held tile, by round", (-4.98, -5.04, -3.67))
    leisure: float = weight("more wanted, per spare tick for each free square", 1.21)
    plenty: float = weight("more wanted, per face-down tile for each free square", -1.27)
    early: float = weight("more wanted, by the share of the board still free", 12.0)
    hurry: float = weight("less wanted, per close rival in the race", 0.0)
    apart: float = weight("how fast a rival stops being close, per tile of difference", 0.59)
    take_above: Array[float] = weight(
        "more wanted of a face-up tile than of a held one, by round", (13.4, 13.51, 18.69)
    )
    take_late: float = weight("and more, per frontier square", 0.86)
    glance: float = weight("a point of fit, when shortlisting face-up tiles", 4.68)
    keep_above: float = weight("the merit of a kind that is worth a slot", 35.54)
    keep_while: float = weight("the free squares needed to risk a slot", 17.16)
    unslot: float = weight("less wanted of a tile in a slot", 3.65)
    calm: Array[float] = weight(
        "peek with fewer close rivals than this: building, and done", (0.15, 0.3)
    )
    peek_spare: float = weight("and with so many ticks left for each free square", 5.2)
    leave: Array[float] = weight(
        "finish when so little is left to fill, by round", (0.79, -0.33, -0.057)
    )
    race: float = weight("and sooner, per close rival", -0.097)
    day: Array[float] = weight("a lost day: fixed, per card left", (0.17, 0.038))
    place: Array[float] = weight(
        "a lost place, per round number: fixed, near the end", (0.31, 1.03)
    )
    denial: Array[float] = weight(
        "per rival behind: taking a wreck, and a planet's worth", (1.9, 0.03)
    )
    hand: float = weight("a member of the crew sold, per card left", 0.015)
    skeleton: float = weight("each threat to the crew, over the crew that a sale leaves", 2.91)
    crowding: float = weight("the discount on goods, per planets card expected over room", 1.07)
    reserve: Array[float] = weight(
        "charges to keep per fight, and per swarm, expected", (0.87, 0.16)
    )
    stake: float = weight("the credits that a scarce charge must save", 1.37)
    hopeless: float = weight("with no engines, quit when swarms outnumber rewards so far", 2.38)
    at_random: float = weight("if not 0, ignore all the above and play by `odds`", 0.0)
    odds: Array[float] = weight(
        "the odds of each block of actions, in their order, among those with a legal action",
        (1.0, 0.01, 2.0, 1.0, 2.0, 3.0, 1.0, 8.0, 10.0, 10.0, 0.5, 0.02, 1.0, 0.1, 2.0, 20.0),
    )


STYLES: dict[str, dict[str, float]] = {"random_builder": {"at_random": 1.0}}
