"""How to play, for a player, under the options of one table."""

from ..options import Options

SHORT_GAME = {"max_turns": 12, "target": 15}


def rulebook(options: Options) -> str:
    """The rule book as Markdown."""
    deck = "one deck that all share" if options.shared_profit_deck else "your own profit deck"
    discards = (
        "When your deck is empty, your discards are shuffled to make a new one."
        if options.recycle_discards
        else "Discards never come back."
    )
    where = "if you are at home" if options.local_trade_home_only else "wherever you are"
    return f"""\
# Merchant Prince

A trading game for {options.players} players, who all plan each turn in secret and at the same time.

## The aim

Your **wealth** is your cash less your debt. Cargo counts for nothing until it is sold. The game \
ends after a turn in which someone's wealth reaches {options.target}, when fewer than two players \
are left, or after turn {options.max_turns}. The richest player who is left wins, and a tie shares \
the win. A debt of {options.ruin_debt} or more ruins you, and you are out.

## What you have

- A **ship**, which starts at home with 1 maneuver and 1 cargo space. Installed cards are never \
lost.
- A secret **hand** of seven ship cards, from your own deck of four cards in each of 13 kinds. \
Cards in hand do nothing.
- A **pile** of cash, empty at first, and a **hold** with room for one cargo card in each cargo \
space. Cash and cargo are cards from {deck}: 27 worth 1, 18 worth 2 and 9 worth 3. What the deck \
cannot pay you is lost.

A ship is at home, where it is safe, or in zone 1, 2 or 3 as a trader or a raider.

## A turn

Each turn a random **dock order** is drawn, which settles who goes first in every step. You also \
draw a secret **charter** for this turn only, from nine: four for zone 1, three for zone 2 and two \
for zone 3. Then you plan, in this order.

- **Swap**, if you wish, from turn 2 on: draw a ship card, then discard one. {discards}
- **Buy** any number of cards from your hand, for 1 each. Each works at once, and you draw a \
replacement that you may buy too. Purchases and this turn's fee together may not exceed your cash.
- Give one **order**, which ends your plan.

| order | needs | effect |
|---|---|---|
| stay | to be at home, or a trader | Earn 1 {where}. A trader also loads cargo. |
| trade in zone k | an empty hold, k jump cards, a fee of k | Earn k + 1 for each of your \
charters for zone k, and load cargo. Wear is k - 1. |
| raid zone k | an empty hold, k jump cards | Attack a ship there. Wear is k. |
| go home | to be away | Sell your hold. |

You may trade or raid from anywhere. Loading draws one random card into the hold. Once all plans \
are made they are revealed, and the turn runs: payment, trade, battles, sales, bills.

## Battles

A ship that was ordered to raid this turn attacks the ship with the richest hold in its zone. The \
target must have cargo, and must not be raiding this turn or have been attacked already. A ship on \
its way home can be caught only by a raider with more maneuver.

Both ships fire once, with no dice:

- beams are your lasers, less 2 for each enemy sand;
- rockets are your missiles, less 1 for each enemy pilot, and only the attacker has them;
- **hits** are beams + 2 x rockets, plus 1 for each gunner up to the number of beams and rockets, \
less the enemy's armor.

None of these goes below 0. If the attacker scores more hits, it takes as many cargo cards as the \
difference, best first, as far as its hold has room. Cash is never stolen.

## Sales

When you come home from zone k, your cargo becomes cash, and you gain a premium of k for each \
card. The premium is k - 1 if a rival with at least as many brokers also brings cargo home from \
that zone this turn.

## Bills

Your bill is your wear plus 1 for each hit that you took, less your engineers. It is added to your \
debt, which you must repay at once as far as your cash goes. There is no interest.

## Ship cards

| card | each one installed |
|---|---|
| jump | opens the next zone, up to zone 3 |
| cargo space | holds one more card |
| deckhand | loads one more card a turn |
| broker | adds 1 to the sale of one card |
| navigator | draws one more charter, from the next turn on |
| engineer | takes 1 off each turn's bill |
| maneuver | helps to catch a ship on its way home, or to escape |
| laser | scores one hit, attacking or defending |
| missile | scores two hits, attacking only |
| gunner | adds a hit to one weapon that gets through |
| armor | absorbs one hit |
| sand | blocks two lasers |
| pilot | dodges one missile |

Hands, discards, charters and unrevealed plans are secret. Everything else is public.
"""
