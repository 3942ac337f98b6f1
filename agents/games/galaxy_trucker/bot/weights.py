"""The bot's weights. Merits of placements have a scale of their own; the flight's are credits."""

from enum import IntEnum

from .....envs.core import Array, Record, weight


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
        "by Need, the merit of the first unit", (8.0, 0.98, 0.28, 4.29, 15.86, 29.47, -2.41, 15.86)
    )
    sated: Array[float] = weight(
        "how far that falls, for each unit per 18 squares",
        (0.16, 0.8, 1.6, 0.71, 2.12, 0.94, 0.79, 0.85),
    )
    growth: Array[float] = weight(
        "how far it rises with each round", (5.22, -2.96, -0.4, -2.98, -0.027, -1.33, 10.43, 0.26)
    )
    foresight: Array[float] = weight(
        "and with the share of cards that call for it",
        (43.82, 8.63, 51.96, 23.28, 24.76, 11.44, 8.5, 1.41),
    )
    shelter: Array[float] = weight(
        "the cost of each side on the hull", (0.77, 2.71, 3.76, 0.081, -3.11, -6.21, 6.07, 4.71)
    )
    thresholds: Array[float] = weight(
        "more for cannons, and for crew, that a card seen calls for", (12.55, 23.97)
    )
    within_reach: float = weight("the strength or crew that a free square may yet add", 1.49)
    first_engine: float = weight("more for an engine while the ship has none", 4.05)
    first_cabin: float = weight("more for crew while the start cabin holds them all", 4.25)
    doubles: Array[float] = weight(
        "a double engine and a double cannon, in simple ones", (0.87, 1.91)
    )
    unpowered: float = weight("the cost of a double or a shield, per charge lacking", 5.08)
    thirst: float = weight("more for a charge, per double or shield aboard", 4.0)
    askew: float = weight("a cannon that does not point forward, in forward ones", 0.1)
    guard: Array[float] = weight(
        "a cannon to front and to side, per meteor in its line", (13.3, 21.08)
    )
    promise: float = weight("a life support that still lacks its cabin, in aliens", 0.13)
    contagion: float = weight("the cost of joining two cabins, per epidemic expected", 6.26)
    join: float = weight("each joined side", 6.45)
    exposure: Array[float] = weight(
        "the cost of a connector into space, by round", (11.45, 21.34, 22.57)
    )
    in_line: float = weight("and more, by the chance that a roll names its line", 29.11)
    opening: Array[float] = weight(
        "a connector to a free square: fixed, per square beyond, less with no draws",
        (5.37, 2.07, -0.87),
    )
    shutting: float = weight("the cost of a smooth side towards a free square", 5.77)
    blocking: Array[float] = weight(
        "the cost of pointing at a free square: by its ease, fixed", (8.28, 17.09)
    )
    ease: float = weight("making a neighbouring square easier to fill", 39.15)
    awkward: float = weight("filling a square that few tiles fit", 22.79)
    spots: Array[float] = weight(
        "the cost of another tile on an engine's or a cannon's spot", (0.52, 0.39)
    )
    picky: Array[float] = weight(
        "the merit wanted of a held tile, by round", (-15.09, -15.1, -13.28)
    )
    leisure: float = weight("more wanted, per spare tick for each free square", 1.89)
    plenty: float = weight("more wanted, per face-down tile for each free square", -2.34)
    early: float = weight("more wanted, by the share of the board still free", 30.75)
    hurry: float = weight("less wanted, per close rival in the race", -3.24)
    apart: float = weight("how fast a rival stops being close, per tile of difference", 0.64)
    take_above: Array[float] = weight(
        "more wanted of a face-up tile than of a held one, by round", (20.05, 23.01, 28.61)
    )
    take_late: float = weight("and more, per frontier square", 1.8)
    glance: float = weight("a point of fit, when shortlisting face-up tiles", 4.96)
    keep_above: float = weight("the merit of a kind that is worth a slot", 45.03)
    keep_while: float = weight("the free squares needed to risk a slot", 21.51)
    unslot: float = weight("less wanted of a tile in a slot", 1.44)
    calm: Array[float] = weight(
        "peek with fewer close rivals than this: building, and done", (0.18, 0.17)
    )
    peek_spare: float = weight("and with so many ticks left for each free square", 6.85)
    leave: Array[float] = weight(
        "finish when so little is left to fill, by round", (0.43, 1.24, 0.64)
    )
    race: float = weight("and sooner, per close rival", 0.09)
    day: Array[float] = weight("a lost day: fixed, per card left", (0.18, 0.066))
    place: Array[float] = weight(
        "a lost place, per round number: fixed, near the end", (0.27, 0.89)
    )
    denial: Array[float] = weight(
        "per rival behind: taking a wreck, and a planet's worth", (2.02, 0.09)
    )
    hand: float = weight("a member of the crew sold, per card left", 0.046)
    skeleton: float = weight("each threat to the crew, over the crew that a sale leaves", 5.22)
    crowding: float = weight("the discount on goods, per planets card expected over room", 0.8)
    reserve: Array[float] = weight(
        "charges to keep per fight, and per swarm, expected", (0.91, 0.54)
    )
    stake: float = weight("the credits that a scarce charge must save", 1.34)
    hopeless: float = weight("with no engines, quit when swarms outnumber rewards so far", 1.57)
    at_random: float = weight("if not 0, ignore all the above and play by `odds`", 0.0)
    odds: Array[float] = weight(
        "the odds of each block of actions, in their order, among those with a legal action",
        (1.0, 0.01, 2.0, 1.0, 2.0, 3.0, 1.0, 8.0, 10.0, 10.0, 0.5, 0.02, 1.0, 0.1, 2.0, 20.0),
    )


STYLES: dict[str, dict[str, float | tuple[float, ...]]] = {
    "careful": {"calm": (9.0, 9.0), "peek_spare": 0.0, "picky": (3.0, 3.0, 3.0)},
    "hasty": {
        "calm": (0.0, 0.0),
        "picky": (-99.0, -99.0, -99.0),
        "take_above": (125.0, 125.0, 125.0),
    },
    "random_builder": {"at_random": 1.0},
}
