"""How to play, for a player, under the options of one table."""

from ...core import counted
from ..options import Options

SHORT_GAME = {"players": 2, "rounds": 1, "timer_ticks": 12}
_SQUARES, _LOSS_CAPS = (18, 27, 36), (5, 8, 11)


def rulebook(options: Options) -> str:
    """The rule book as Markdown."""
    numbers = range(options.first_round, options.first_round + (options.rounds or 0))
    table = "\n".join(_round(number, options) for number in numbers)
    return f"""\
# Galaxy Trucker

{options.players} players build ships from tiles against a clock, and then fly them through a deck \
of adventures. The game lasts {counted(len(numbers), "round")}, each with a new ship. You start \
with no credits. Whoever has the most credits at the end wins, and a tie shares the win.

| round | squares | cards | deadline, in ticks | start gap | arrival rewards | prettiest | \
most paid for lost tiles |
|---|---|---|---|---|---|---|---|
{table}

## Building

Each player has a clock, and whoever has used the fewest ticks acts next. Your ship begins as a \
start cabin on E7. A square is a row letter, counted from the front, and a column number.

With an empty hand you may:

- **draw** a face-down tile (1 tick), or **take** a face-up one (2 ticks);
- **pick up** a tile that you set aside (free), which you must then place;
- **peek** at one of three of the four piles of adventure cards (1 tick a card), once you have \
placed a tile;
- **finish** (free), and take any free starting number. Number 1 starts in front, and each other \
one a start gap behind the last.

With a tile in hand you may, for 1 tick, **place** it for good, **return** it face up, or **set it \
aside**. At most two tiles can be aside, and any that you do not use count as lost.

You act only while your clock is below the deadline. That comes {options.timer_ticks} ticks after \
the first player finishes, within the range in the table. Those who have not finished get the \
numbers that are left.

Each side of a tile is smooth, or has a simple, double or universal connector. Connectors join if \
they are alike or one is universal. A new tile must join your ship, and all its other touching \
sides must join too, or both be smooth. Engines point to the rear. The square directly behind an \
engine, and the one that a cannon points at, must stay empty. Only legal placements are offered. A \
connector with no tile beside it is **exposed**.

## Tiles

- A **cabin** holds 2 humans. One that is joined to a **life support** may hold 1 alien of that \
colour instead, unless it is the start cabin. You may have one alien of each colour. Your **crew** \
is your humans and aliens. An alien that loses its life support leaves.
- A **battery** holds 2 or 3 charges, which are never refilled.
- An **engine** gives 1 engine strength. A **double engine** gives 2, if you spend a charge each \
time. A brown alien adds 2 to any strength above 0.
- A **cannon** gives 1 cannon strength if it points to the front, and a half otherwise. A **double \
cannon** gives twice that, if you spend a charge each time. A purple alien adds 2 to any strength \
above 0.
- A **shield** covers two sides of the whole ship. A charge stops one small meteor or light shot \
from those sides.
- A **hold** carries goods, and only a **special hold** carries red ones. Red is worth 4, yellow \
3, green 2 and blue 1. You may rearrange or discard goods only when you load.
- A **structure** only connects.

## Flying

The four piles are shuffled together, and the cards are played one by one, leader first. Gaining \
or losing a **day** moves you one empty space along the track.

- **Open Space**: gain days equal to your engine strength.
- **Planets**: you may land on a free planet, load its goods and lose the days shown.
- **Abandoned Ship**: the first taker gives up some crew and days for credits.
- **Abandoned Station**: the first taker who has enough crew loads its goods and loses days.
- **Smugglers, Slavers and Pirates** attack each ship in turn until one beats them. With more \
cannon strength you win, and may take the reward at the cost of its days. With the same, nothing \
happens to you. With less, Smugglers take your best goods (or charges, if you run out), Slavers \
take crew, and Pirates shoot at you.
- **Meteoric Swarm**: every ship faces the same meteors.
- **Combat Zone**: three lines compare crew, engines or cannons. In each, the weakest ship takes \
the penalty, and of tied ships the one furthest ahead.
- **Stardust**: lose a day for each exposed connector.
- **Epidemic**: each occupied cabin that is joined to another occupied one loses a crew member.
- **Sabotage**: the ship with the least crew may lose a random tile.

A ship that flies alone ignores Combat Zone and Sabotage.

## Hits

Two dice pick the row or column of a meteor or shot, so the middle lines are struck most. It \
destroys the first tile in its way, unless it is stopped.

- A **small meteor** bounces off a smooth side, or is stopped by a shield.
- A **large meteor** can only be shot, by a cannon that points towards it: in the same column if \
it comes from the front, and in the same or a neighbouring row if from a side. A double cannon \
needs a charge.
- A **light shot** is stopped only by a shield, and a **heavy shot** by nothing.

If your ship breaks into pieces, you keep one. The other tiles are lost, with all that they carry.

## Giving up

You may give up before any card. You must give up after a card if you have no humans, had no \
engine strength in Open Space, or are more than 40 spaces behind the leader. Later cards then do \
not affect you.

## Payout

Ships that are still flying get the arrival rewards, in order. Those of them with the fewest \
exposed connectors each get the bonus for the prettiest ship. Everyone sells their goods, but a \
player who gave up gets half the total, rounded up. Last, you pay 1 credit for each lost tile, up \
to the round's limit. Credits never go below 0.

Only the face-down tiles and the cards that you have not seen are hidden from you.
"""


def _round(number: int, options: Options) -> str:
    ticks, uninsured = options.timer_ticks, number == len(_SQUARES) and options.board_iiia
    cells = [
        number,
        _SQUARES[number - 1],
        4 * (number + 1),
        f"{(number + 1) * ticks} to {(number + 3) * ticks}",
        number + 1,
        ", ".join(str(number * reward) for reward in (4, 3, 2, 1)[: options.players]),
        2 * number,
        "no limit" if uninsured else _LOSS_CAPS[number - 1],
    ]
    return f"| {' | '.join(map(str, cells))} |"
