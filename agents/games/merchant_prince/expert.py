"""`expert` in Merchant Prince: it looks to the end of the turn, with rivals of several styles."""

from ....envs.core import Array, Mask, ViewRecord, field, rule
from ....envs.merchant_prince import Actions, State
from ....envs.merchant_prince.components import CATEGORIES, COPIES, SEATS, ZONES, Card
from ....envs.merchant_prince.rules.battles import hits
from ....envs.merchant_prince.rules.homecoming import markup
from ....envs.merchant_prince.rules.planning import may_swap
from ....envs.merchant_prince.rules.profit import cargo, profit_deck, wealth, worth
from ...expert.macros import Macros, add, extend
from ...expert.profile import every_action


class Features(ViewRecord):
    ruined: int = field("is out of the game")
    rivals: int = field("rivals who are not", 1, SEATS - 1)
    turn: int = field("counted from 1", 1, 24)
    turns_left: int = field("turns that may follow this one", 0, 12)
    to_go: int = field("the target less its wealth", 0, 54)
    after_sale: int = field("the same once the hold is sold", 0, 30)
    rival_to_go: int = field("half the least that a rival has to go", 0, 26)
    rival_after_sale: int = field("the same once its hold is sold", 0, 16)
    cash: int = field("the pile's worth", 0, 8)
    leeway: int = field("the repairs that would ruin it", 0, 16)
    rival_leeway: int = field("the least that a rival has", 0, 12)
    zone: Array[int] = field("home, then zones 1 to 3, one-hot", shape=ZONES + 1)
    raider: int = field("is there as a raider")
    cargo: int = field("cards in the hold", 0, COPIES)
    sale: int = field("what they would sell for", 0, 26)
    rich_cards: int = field("a third of the cards worth 2 or 3 in its profit deck", 0, 9)
    ship: Array[int] = field("installed cards", 0, COPIES, CATEGORIES)
    hand: Array[int] = field("cards in hand", 0, 2, CATEGORIES)
    within_reach: Array[int] = field("installed or in hand", 0, COPIES, CATEGORIES)
    lost: Array[int] = field("discarded", 0, 2, CATEGORIES)
    deck: int = field("a quarter of the cards in its ship deck", 0, 11)
    armed: Array[int] = field("the most that a rival has installed", 0, COPIES, CATEGORIES)
    hits: Array[int] = field("the most hits in an attack: its own, then a rival's", 0, 10, 2)
    replies: Array[int] = field("the same for the defender's hits", 0, 6, 2)
    prey: int = field("the richest rival hold that it could attack now", 0, 12)
    threat: int = field("the most hits from a rival who could attack it now", 0, 10)
    slippery: int = field("it could leave a zone ahead of every rival")
    catches: int = field("some rival could not leave ahead of it")
    rival_zones: Array[int] = field("rivals in each zone", 0, 2, ZONES + 1)
    raids: Array[int] = field("RAID orders so far: its own, then the most of a rival", 0, 5, 2)
    variants: Array[int] = field("the options that are flags", shape=3)


@rule
def observe(state: State, seat: int, out: Features) -> None:
    player, secrets, options = state.players[seat], state.secrets[seat], state.options
    if player.ruined_on:
        out.ruined = 1
        return
    ship = player.ship
    out.turn, out.turns_left = state.turn, options.max_turns - state.turn
    out.cargo, out.cash = cargo(player), worth(player.pile)
    out.sale = worth(player.hold) + markup(out.cargo, player.zone, ship[Card.BROKER])
    out.to_go, out.leeway = options.target - wealth(player), options.ruin_debt + wealth(player)
    out.after_sale, out.zone[player.zone], out.raider = out.to_go - out.sale, 1, player.raider
    profits = profit_deck(state, seat).cards
    out.rich_cards, out.deck = (profits[1] + profits[2]) // 3, player.deck_size // 4
    for card in range(CATEGORIES):
        out.ship[card], out.hand[card] = ship[card], secrets.hand[card]
        out.within_reach[card] = ship[card] + secrets.hand[card]
        out.lost[card] = secrets.discards[card]
    out.variants[0], out.variants[1] = options.shared_profit_deck, options.recycle_discards
    out.variants[2], out.raids[0] = options.local_trade_home_only, player.raids
    out.rival_to_go = out.rival_after_sale = out.rival_leeway = 99
    out.slippery = 1
    for other in range(state.seats):
        if other != seat and not state.players[other].ruined_on:
            _rival(state, seat, other, out)


@rule
def _rival(state: State, seat: int, other: int, out: Features) -> None:
    player, rival = state.players[seat], state.players[other]
    ship, theirs = player.ship, rival.ship
    to_go = state.options.target - wealth(rival)
    sale = worth(rival.hold) + markup(cargo(rival), rival.zone, theirs[Card.BROKER])
    out.rivals += 1
    out.rival_zones[rival.zone] += 1
    out.rival_to_go = min(out.rival_to_go, (to_go + 1) // 2)
    out.rival_after_sale = min(out.rival_after_sale, (to_go - sale + 1) // 2)
    out.rival_leeway = min(out.rival_leeway, state.options.ruin_debt + wealth(rival))
    out.raids[1] = max(out.raids[1], rival.raids)
    for card in range(CATEGORIES):
        out.armed[card] = max(out.armed[card], theirs[card])
    attack, attacked = hits(ship, theirs, True), hits(theirs, ship, True)
    out.hits[0], out.hits[1] = max(out.hits[0], attack), max(out.hits[1], attacked)
    out.replies[0] = max(out.replies[0], hits(ship, theirs, False))
    out.replies[1] = max(out.replies[1], hits(theirs, ship, False))
    out.slippery &= ship[Card.MANEUVER] >= theirs[Card.MANEUVER]
    out.catches |= ship[Card.MANEUVER] > theirs[Card.MANEUVER]
    if not out.cargo and rival.zone <= ship[Card.JUMP]:
        out.prey = max(out.prey, worth(rival.hold))
    if out.cargo and not cargo(rival) and player.zone <= theirs[Card.JUMP]:
        out.threat = max(out.threat, attacked)


@rule
def clock(state: State) -> int:
    return state.turn


@rule
def effort(state: State) -> float:
    """A decision's share of the budget: none for a swap, which is free and so always made."""
    return 0.0 if may_swap(state, state.current) else 1.0


@rule
def macros(state: State, seat: int, mask: Mask, budget: int, found: Macros) -> None:
    """Add each action, and each purchase together with an order to stay."""
    every_action(state, seat, mask, budget, found)
    for action in range(Actions.BUY, Actions.WAIT):
        if mask[action] and mask[Actions.STAY] and not state.players[seat].zone:
            extend(add(found, action), Actions.STAY)


EXPERT = {
    "Features": Features,
    "observe": observe,
    "clock": clock,
    "macros": macros,
    "effort": effort,
    "budget": 400,
    "margin": 0.2,
    "policy_weight": 0.01,
    "spread": 50.0,
    "lead_share": 0.05,
    "rivals": (None, None, None, None, "trader", "raider"),
}
