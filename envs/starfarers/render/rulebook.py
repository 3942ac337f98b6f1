"""How to play, for a player, under the options of one table."""

from ...core import counted
from ..options import Options

SHORT_GAME = {"players": 3, "fast": True, "target_points": 8, "max_offers": 1}


def rulebook(options: Options) -> str:
    """The rule book as Markdown."""
    setup = (
        "Everyone starts with two colonies, a spaceport and a colony ship, in fixed places."
        if options.setup == "beginner"
        else "Players take turns to put two colonies and a spaceport on vacant home sites, in any "
        "order. Your spaceport comes with a free colony ship or trade ship."
    )
    earth = "2 cards if you have 6 points or fewer, and 1 with 7 or 8"
    earth = earth if options.fast else "1 card if you have 8 points or fewer"
    beads = "black 0, blue 1, yellow 2" + ", another yellow 2" * (options.beads > 4) + " and red 3"
    crowding = " A system outside the home ones takes only two colonies." * (options.players == 3)
    return f"""\
# Starfarers of Catan

{options.players} players collect resources, trade them, and send ships out to found colonies and \
befriend aliens.

## The aim

You win at once if you have {options.target_points} points in your own turn. After \
{counted(options.max_turns, "turn")} in all, the game is cut off with no winner.

| what | points |
|---|---|
| a colony | 1 |
| a spaceport, which replaces a colony | 2 |
| a race's friendship chip | 2 |
| a pirate lair or ice planet that you have cleared | 1 |
| every two fame rings | 1 |

## The board

There are 11 systems of three planets. Each planet yields one resource (ore, fuel, carbon, food or \
goods) when its number is rolled. Each system has three **sites**, and each site touches two of \
its planets. Outside the four home systems the numbers lie face down. Four alien bases each have \
five **docks**.

{setup} You also have three secret resource cards, one fame ring and 4 points.

A turn has three phases: production, trading and building, and flight.

## Production

Two dice are rolled. Every colony and spaceport earns its owner one card for each planet beside it \
with that number. If the bank cannot pay everyone a resource, nobody gets it.

On a 7 nothing is produced. Everyone with more than 7 cards discards half, rounded up, and you \
then steal a random card from a rival of your choice.

After any roll of yours, Earth sends you {earth}. What it sends is random.

## Trading and building

Trade and build in any order, as often as you can pay. The **bank** gives any one card for 3 cards \
of another resource, or for 2 goods.

{_deals(options)}

| build | cost | limit |
|---|---|---|
| colony ship | 1 ore, 1 fuel, 1 carbon, 1 food | 9 colonies, counting those under spaceports |
| trade ship | 1 ore, 1 fuel, 2 goods | 7 outposts |
| spaceport, on a colony of yours | 3 carbon, 2 food | 3 |
| drive | 2 fuel | 6 |
| cannon | 2 carbon | 6 |
| cargo ring | 2 ore | 5 |

You can have three ships at once. A new ship is launched on a vacant point beside one of your \
spaceports, and may fly this turn. Drives, cannons and cargo rings are **upgrades**, and serve all \
your ships.

## Flight

If you have a ship, you shake out two of your beads: {beads}. Your **speed** is their sum plus \
your drives. If one is black, your speed is 3 plus your drives, and you first have an encounter.

Each ship then flies once, up to your speed in steps. You can go step by step, or head for a site \
or a base by a shortest path. Nothing blocks the way, but a ship cannot stop on another piece or \
beside a rival's spaceport. A colony ship cannot stop on a dock, nor a trade ship on a site. A \
colony ship that waits on a site must found there or leave in its next flight.

A ship that touches a planet shows you its number in secret. Some planets hide a **pirate lair** \
(strength 4 to 6) or **ice** (3 or 4) instead. You clear a lair by touching it with at least that \
many cannons, and ice with at least that many cargo rings. That earns a point, and the planet gets \
a number.

- A colony ship may **found a colony** on a vacant site with no lair or ice beside it.{crowding}
- A trade ship **founds an outpost** on a base's lowest empty dock. Dock 1 needs 1 cargo ring, \
dock 2 needs 2, and so on.

Founding uses the ship up, and you may build another.

## Friendship

Each outpost lets you pick one of that race's cards, to keep for good. The race's chip belongs to \
whoever has the most outposts there, and in a tie to the one on the lowest dock, so it can change \
hands.

- **Green Folk**: one extra card whenever a roll earns you the card's resource.
- **Merchants**: the bank takes 2 of the card's resource in place of 3. The goods card lets you \
pay just 1 goods, once a turn.
- **Scientists**: 2 drives, 2 cannons, or 1 of each, beyond the limits.
- **Diplomats**: discard on a 7 only with more than 12 cards; or buy a fame ring for 1 goods, once \
a turn; or once a turn take a random card from each of up to two rivals with more points; or take \
a card of your choice whenever a roll other than 7 earns you none.

## Encounters

A card asks you a question, and you answer without seeing the results.

- Merchants and Travellers ask for 0 to 3 cards. A larger gift tends to bring fame, cards or a \
favour, and a small one may cost fame. Some merchants turn out to be pirates.
- Pirates demand cards, attack you or another ship, or offer a shady deal that may cost fame. A \
fight compares your cannons plus a shake with a rival's. You escape a fight if you have at least \
that rival's drives.
- A ship in distress or a space warp is a race, which compares drives plus a shake.

You win ties, and the rival's friendship cards do not count. You may win fame, cards, an upgrade, \
a free trade ship, or a **jump** of your lowest-numbered ship to any point where it could stop. \
You may lose fame or an upgrade, or have that ship grounded for the turn. Two cards wear ships \
out: everyone with more than 8 upgrades, or more than 6, loses one. The second also gives a fame \
ring to whoever has the most cargo rings.

Hands, unseen planet numbers and the decks are secret. Everything else is public.
"""


def _deals(options: Options) -> str:
    if not options.max_offers:
        return "Players cannot trade with each other in this game."
    most = options.max_trade_cards
    return (
        f"You may make {counted(options.max_offers, 'offer')} to the table in each of your turns. "
        f"Each side of a deal has {'1 card' if most == 1 else f'1 to {most} cards'}, and no "
        "resource may be on both. You name the cards that you give, then those that you want. Each "
        "rival who has cards declines, accepts or counters with another deal, and is bound by that "
        "reply. You then close the deal with one of them, or with none."
    )
