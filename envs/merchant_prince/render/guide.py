"""What the browser's table says of each decision, and shows between two of them."""

from ...core import counted, seat_name
from ...drawing.guide import Guide, Menu, Moment, Past, Weight, since
from ..actions import BLOCK, Actions
from ..components import CARD_NAMES, CATEGORIES, HOMEWORLD, ZONES, Card
from ..rules.planning import budget, phase_of
from ..rules.profit import cargo
from ..rules.trade import charter_income
from ..state import Order, Phase, Player, State
from .explanations import repairs
from .picture import draw

_ARMS = (Card.LASER, Card.MISSILE, Card.GUNNER, Card.SAND, Card.PILOT, Card.ARMOR)


def lesson(state: State, seat: int) -> str:
    if phase_of(state, seat) == Phase.DISCARDING:
        return "You have drawn a card. Discard any one, and then go on with your plan."
    if cargo(state.players[seat]):
        return "Cargo counts only once you sell it at home, and raiders can take it until then."
    if not state.secrets[seat].plan.ship[Card.JUMP]:
        return "To leave home, buy a jump card. Staying earns the cash, and a swap may find one."
    return "Swap and buy first, if you wish. An order then seals your secret plan for this turn."


def menu(state: State, seat: int) -> Menu:
    voyages = [block + zone for zone in range(ZONES) for block in (Actions.TRADE, Actions.RAID)]
    return {"": [Actions.STAY, Actions.HOME, Actions.SWAP], "Trade or raid": voyages}


def obstacles(state: State, seat: int) -> dict[int, str]:
    player, secrets = state.players[seat], state.secrets[seat]
    if phase_of(state, seat) != Phase.PLANNING:
        return {}
    found: dict[int, str] = {
        Actions.STAY: "stay: a raider must move on, or raid again",
        Actions.HOME: "go home: you are at home",
        Actions.SWAP: f"swap: {_why_no_swap(state, seat)}",
    }
    for zone in range(1, ZONES + 1):
        why = f"you cannot pay the fee of {zone}"
        if cargo(player):
            why = "your hold must be empty"
        elif secrets.plan.ship[Card.JUMP] < zone:
            why = f"needs {counted(zone, 'jump card')}"
        found[Actions.TRADE + zone - 1] = f"trade in zone {zone}: {why}"
        found[Actions.RAID + zone - 1] = f"raid zone {zone}: {why}"
    for card in range(CATEGORIES):
        if secrets.hand[card]:
            found[Actions.BUY + card] = f"buy {CARD_NAMES[card]} for 1: you have no cash left"
    return found


def _why_no_swap(state: State, seat: int) -> str:
    plan = state.secrets[seat].plan
    if state.turn == 1:
        return "not in the first turn"
    if plan.swapped:
        return "only once a turn"
    return "only before you buy" if plan.spent else "your deck is empty"


def warning(state: State, seat: int, action: int) -> str:
    kind, secrets = BLOCK[action], state.secrets[seat]
    if action == Actions.BUY + Card.JUMP and secrets.plan.ship[Card.JUMP] >= ZONES:
        return "Your ship already reaches every zone."
    if kind not in (Actions.TRADE, Actions.RAID):
        return ""
    zone, order = action - kind + 1, Order.TRADE if kind == Actions.TRADE else Order.RAID
    cash = budget(state, seat) + (charter_income(secrets, zone) - zone) * (order == Order.TRADE)
    debt = state.players[seat].debt + repairs(state, seat, order, zone) - cash
    if debt >= state.options.ruin_debt:
        return f"The repairs would leave you with a debt of {debt}, and ruin you."
    is_armed = secrets.plan.ship[Card.LASER] or secrets.plan.ship[Card.MISSILE]
    if kind == Actions.RAID and not is_armed:
        return "With no laser and no missile, you can take nothing."
    return ""


def moment(state: State, seat: int | None, past: Past) -> Moment | None:
    event = past[-1]
    is_own = seat in (None, event.seat, event.facts.get("victim"))
    weight = Weight.MAJOR if is_own else Weight.MINOR
    match event.kind:
        case "order" | "pay" if _is_last_reveal(state, past):
            orders = [each.text for each in since(past, "turn") if each.kind == "order"]
            return Moment("The plans are revealed", detail="\n".join(orders))
        case "attack":
            sides = (event.seat or 0, event.facts["victim"])
            arms = [f"{seat_name(side)} has {_arms(state.players[side])}." for side in sides]
            return Moment(event.text, weight, "\n".join(arms))
        case "plunder" | "ruin":
            return Moment(event.text, weight)
        case "no_prey" if is_own:
            why = "No ship in the zone had cargo, could be caught, and had not yet been attacked."
            return Moment(event.text, weight, why)
        case "sale" if is_own:
            player = state.players[event.seat or 0]
            player.zone, player.raider = HOMEWORLD, False
            undercut = "A rival from the same zone took 1 off the premium for each card."
            return Moment(event.text, weight, undercut * (past[-2].kind == "competition"))
        case "load" if is_own:
            return Moment(event.text)
    return None


def _is_last_reveal(state: State, past: Past) -> bool:
    """Whether the last ship in the dock has left, and has paid what it had to (MP-20)."""
    event, last = past[-1], state.dock[state.docked - 1]
    report = state.players[last].report
    has_to_pay = report.order == Order.TRADE or report.bought.sum() > 0
    return event.seat == last and has_to_pay == (event.kind == "pay")


def _arms(player: Player) -> str:
    named = [f"{player.ship[card]} {CARD_NAMES[card]}" for card in _ARMS if player.ship[card]]
    return ", ".join(named) or "no arms or defences"


def recap(state: State, seat: int | None, past: Past, caption: str) -> str | None:
    """Draw a moment. Nothing else needs a picture, since the state holds all of the last turn."""
    return draw(state, seat, caption) if caption else None


GUIDE = Guide(lesson, menu, obstacles, warning, moment=moment, recap=recap)
