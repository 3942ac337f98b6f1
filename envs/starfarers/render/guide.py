"""What the browser's table says of each decision."""

from ...drawing.guide import Guide, Menu
from ..actions import BANK_GETS, BANK_PAYS, BANK_TRADES, BLOCK, Actions
from ..board import FACE_PIPS, HOME_SITES, LANDMARK_POINT, SITE_PLANETS, distance
from ..components import Item
from ..programs import QUESTIONS, SUBJECT
from ..rules.flight import GOALS, endings, flying_ship, is_aloft, landmark_of
from ..rules.trade import bank_rate
from ..state import Phase, State
from .deals import draft
from .news import moment, recap
from .obstacles import cost_of, limit_on, missing, obstacles, why_not_found
from .words import deal_words, line_words

_DRAFTING = "Name the cards that you give, and then those that you want."
_LESSONS = {
    Phase.PLACE: "A site yields the resources of its two planets. Numbers near 7 are rolled most.",
    Phase.FIRST_SHIP: "A colony ship earns a point and income. A trade ship needs a cargo ring.",
    Phase.LAUNCH: "A new ship starts beside one of your spaceports.",
    Phase.DISCARD: "A 7 was rolled, and your hand is over the limit. You discard half of it.",
    Phase.THEFT: "You rolled a 7, so you steal a random card from a rival.",
    Phase.RELIEF: "The roll brought you nothing, so Relief gives you a card of your choice.",
    Phase.MAIN: "Trade and build as often as you can pay. Then end trading, and your ships fly.",
    Phase.AID: "Aid takes a random card from a second rival who has more points.",
    Phase.OFFER: _DRAFTING,
    Phase.REPLY: "If you accept or counter, the player who made the offer may close the deal.",
    Phase.COUNTER: _DRAFTING,
    Phase.CLOSE: "Close the deal with one of those who replied, or with nobody.",
    Phase.GIFT: "A larger gift tends to bring fame or a reward, and a small one may cost fame.",
    Phase.PAY: "Choose the cards that you pay, one at a time.",
    Phase.TAKE: "Choose your reward from the bank, one card at a time.",
    Phase.COLLECT: "A rival's encounter takes one card from you. You choose which.",
    Phase.UPGRADE: "The encounter gives you an upgrade for nothing.",
    Phase.SCRAP: "The encounter costs you an upgrade. You choose which.",
    Phase.JUMP: "Your first ship may jump to any point where it could stop. Aim near it first.",
    Phase.AIM: "Land here, or move the aim by a few steps.",
    Phase.NEXT_SHIP: "Each of your ships flies once, in the order that you choose.",
    Phase.BEFRIEND: "Your outpost earns one of this race's cards, to keep for good.",
}
_FLYING = {
    Item.COLONY_SHIP: "Fly to a vacant site and found a colony. Touch a planet to see its chit.",
    Item.TRADE_SHIP: "Fly to a base's lowest empty dock. Its number is the cargo rings needed.",
}
_FIGHT = "A fight compares cannons, and each side adds two beads."
_RACE = "A race compares drives, and each side adds two beads."
_BEADS = "After a yes, a shake of the beads decides how it turns out."
# For each question: what yes means, what no means, and the rule that settles it.
_QUESTIONS = {
    "unmasked": ("attack the pirate: a fight", "let the pirate go", _FIGHT),
    "demand": ("pay the pirate: 2 cards", "refuse to pay the pirate: a fight", _FIGHT),
    "swap": ("swap with the pirate: pay 1 card, take 2", "refuse the pirate's swap", _BEADS),
    "raid": ("hire the pirate: pay 1 card", "do not hire the pirate", _BEADS),
    "flee": (
        "run from the pirate: a fight only if it has more drives",
        "stand against the pirate: a fight",
        _FIGHT,
    ),
    "distress": ("help the falling ship: a race", "leave the ship to fall", _RACE),
    "rescue": ("help the ship under attack: a fight", "leave the ship to the pirate", _FIGHT),
    "warp": ("try the jump: a race", "try no jump: another encounter", _RACE),
}
_ANSWERS = (
    *(Actions.END, Actions.ACCEPT, Actions.FOUND, Actions.LAND, Actions.PROPOSE),
    *(Actions.DECLINE, Actions.STOP, *Actions.ANSWER.actions),
)


def lesson(state: State, seat: int) -> str:
    if state.phase == Phase.FLY:
        return _FLYING[Item(flying_ship(state).kind)]
    if state.phase in (Phase.GIFT, Phase.QUESTION):
        rule = _LESSONS.get(Phase(state.phase)) or _QUESTIONS[_question(state)][-1]
        return f"{line_words(state.encounter.node)} {rule}"
    return _LESSONS[Phase(state.phase)]


def _question(state: State) -> str:
    return list(QUESTIONS)[SUBJECT[state.encounter.node]]


def words(state: State, seat: int, action: int, usual: str) -> str:
    """An answer names its question, and a place where nothing can be founded is a waypoint."""
    match BLOCK[action]:
        case Actions.ANSWER:
            answer = _QUESTIONS[_question(state)][action - Actions.ANSWER]
            return f"{Actions.names()[action]}, {answer}"
        case Actions.GIFT:
            who = "merchant" if _question(state) == "merchant" else "Travellers"
            return f"{usual} to the {who}"
        case Actions.DECLINE if state.phase == Phase.REPLY:
            return f"{usual}: {deal_words(state.talks.deals[state.active])}"
        case Actions.TO_SITE | Actions.TO_BASE:
            purpose = "to found there later" if "needs" in usual else "only as a waypoint"
            if state.phase == Phase.JUMP:
                return usual.replace(": ", f": {purpose}, since ", 1)
            return usual.replace(", but ", f"; {purpose}, since ", 1)
    return usual


def menu(state: State, seat: int) -> Menu:
    groups: Menu = {"": _ANSWERS}
    if state.phase == Phase.MAIN:
        pairs = sorted(range(BANK_TRADES), key=lambda pair: _still_lacking(state, seat, pair))
        groups["Build"] = [
            *Actions.SHIP.actions,
            *Actions.UPGRADE.actions,
            *Actions.SPACEPORT.actions,
        ]
        groups["Friends"] = [Actions.BUY_FAME, *Actions.AID.actions]
        groups["Bank, nearest to a purchase first"] = [Actions.BANK + pair for pair in pairs]
    elif state.phase == Phase.CLOSE:
        groups = {"": Actions.CONFIRM.actions, "Or": [Actions.DECLINE]}
    elif state.phase == Phase.PLACE:
        sites = sorted(range(HOME_SITES), key=lambda site: -_pips(state, site))
        for name, block in (("Colony", Actions.COLONY), ("Spaceport", Actions.SPACEPORT)):
            groups[f"{name}, most productive first"] = [block + site for site in sites]
    elif is_aloft(state):
        goals = sorted(range(GOALS), key=lambda goal: _remoteness(state, seat, goal))
        title = f"Places for ship {state.flight.transport + 1}, nearest useful first"
        groups[title] = [Actions.TO_SITE + goal for goal in goals]
    return groups


def _pips(state: State, site: int) -> int:
    return sum(FACE_PIPS[state.chits[SITE_PLANETS[site, side]]] for side in range(2))


def _still_lacking(state: State, seat: int, pair: int) -> int:
    """The fewest cards lacking after a trade with the bank, for a purchase that it helps with."""
    player, paid, got = state.players[seat], BANK_PAYS[pair], BANK_GETS[pair]
    lacking = []
    for item in (item for item in Item if not limit_on(state, seat, item)):
        cost = cost_of(item)
        if missing(player, cost)[got]:
            cost[paid] += bank_rate(state, seat, paid)
            cost[got] -= 1
            lacking.append(sum(missing(player, cost)))
    return min(lacking, default=BANK_TRADES)


def _remoteness(state: State, seat: int, goal: int) -> tuple[int, int]:
    """A sort key: places where the ship may found, then where it might later, nearest first."""
    point = LANDMARK_POINT[landmark_of(state, goal)]
    why = why_not_found(state, seat, point)
    return (0 if not why else 1 if "needs" in why else 2), distance(state.flight.point, point)


def warning(state: State, seat: int, action: int) -> str:
    if action == Actions.DECLINE and state.phase == Phase.JUMP:
        return "The jump would be lost."
    if action != Actions.STOP:
        return ""
    if endings(state)[1]:
        return "You could found a colony here instead."
    is_unmoved = state.flight.point == flying_ship(state).point and state.flight.steps > 0
    return "The ship has not moved, and would not fly again in this turn." if is_unmoved else ""


GUIDE = Guide(lesson, menu, obstacles, warning, draft, moment, recap, words)
