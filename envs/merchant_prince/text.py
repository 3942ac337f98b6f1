"""The game in words. Of the secrets, it reads only the viewer's."""

from ..core import Array, Words, counted, seat_name
from .actions import BLOCK, Actions
from .bills import wins
from .components import CARD_NAMES, HOMEWORLD, VALUES, ZONES, Card
from .departure import wear
from .homecoming import markup
from .planning import budget, phase_of
from .profit import cargo, profit_deck, wealth, worth
from .state import Order, Phase, Player, Report, State
from .trade import charter_income

EFFECTS = (
    "dodges one missile",
    "one more charter from next turn",
    "adds a hit to a weapon that gets through",
    "takes 1 off each turn's bill",
    "adds 1 to a card's sale, and beats competition",
    "loads one more card a turn",
    "catches or escapes on the way home",
    "opens the next zone, up to 3",
    "holds one card",
    "absorbs one hit",
    "one hit, attacking or defending",
    "two hits, attacking only",
    "blocks two lasers",
)


def ship_words(cards: Array[int]) -> str:
    """Ship cards, as "1 pilot, 2 laser"."""
    named = zip(cards, CARD_NAMES, strict=True)
    return ", ".join(f"{copies} {name}" for copies, name in named if copies) or "nothing"


def values_of(cards: Array[int]) -> list[int]:
    """The value of each profit card, highest first."""
    return [value for value in range(VALUES, 0, -1) for _ in range(cards[value - 1])]


def hold_words(hold: Array[int]) -> str:
    values = values_of(hold)
    return f"cargo worth {' + '.join(map(str, values))}" if values else "no cargo"


def profit_words(cards: Array[int]) -> str:
    return f"{counted(cards[0], 'one')}, {counted(cards[1], 'two')}, {counted(cards[2], 'three')}"


def place_words(zone: int) -> str:
    return "at home" if zone == HOMEWORLD else f"in zone {zone}"


def order_words(report: Report) -> str:
    return {
        Order.STAY: f"stays {place_words(report.zone)}",
        Order.HOME: f"heads home from zone {report.zone}",
        Order.TRADE: f"trades in zone {report.zone}",
        Order.RAID: f"raids zone {report.zone}",
    }[Order(report.order)]


def dock_words(state: State) -> str:
    return ", ".join(seat_name(state.dock[place]) for place in range(state.docked))


def winners_words(state: State) -> str:
    return " and ".join(seat_name(seat) for seat in range(state.seats) if wins(state, seat))


WORDS: Words = {
    "points": lambda points: counted(points, "point"),
    "cards": lambda cards: counted(cards, "card"),
    "ship": ship_words,
    "hold": hold_words,
    "order": order_words,
    "dock": dock_words,
    "winners": winners_words,
}


def heading(state: State) -> str:
    options = state.options
    return (
        f"Turn {state.turn} of at most {options.max_turns}; "
        f"wealth {options.target} ends the game, debt {options.ruin_debt} ruins"
    )


def variants(state: State) -> list[str]:
    """The published alternatives that are in force."""
    options = state.options
    return [
        *["shared profit deck"] * options.shared_profit_deck,
        *["discards are recycled"] * options.recycle_discards,
        *["local trade only at home"] * options.local_trade_home_only,
    ]


def prompt(state: State, viewer: int | None) -> str:
    """What the viewer is to do, or the result. It never says who else has sealed a plan."""
    if state.ended:
        return f"The game is over, won by {winners_words(state)}"
    if viewer is None:
        return "The players are making their plans"
    if state.players[viewer].ruined_on:
        return "You are ruined"
    plan, phase = state.secrets[viewer].plan, phase_of(state, viewer)
    if phase == Phase.WAITING:
        order = Order(plan.order).name.lower() + f" {plan.zone}" * bool(plan.zone)
        return f"Your plan is sealed: {order}"
    if phase == Phase.DISCARDING:
        return "Discard a card to finish your swap"
    return f"Make your plan, with {counted(budget(state, viewer), 'point')} to spend"


def whereabouts(player: Player) -> str:
    if player.ruined_on:
        return f"ruined on turn {player.ruined_on}"
    role = "" if player.zone == HOMEWORLD else "raider " if player.raider else "trader "
    return role + place_words(player.zone)


def battle_lines(state: State, zone: int) -> list[tuple[str, str]]:
    """Who fought in a zone last turn, and how it went."""
    lines = []
    for seat in range(state.seats):
        report = state.players[seat].report
        if report.fought and report.order == Order.RAID and report.zone == zone:
            result = f"hits {report.hits} to {state.players[report.enemy].report.hits}"
            result += f", took cargo worth {report.loot}" * bool(report.loot)
            lines.append((f"{seat_name(seat)} attacked {seat_name(report.enemy)}", result))
    return lines


def last_turn(report: Report) -> str:
    return f"{order_words(report)}, income {report.income}, bill {report.bill}"


def _player_lines(state: State, seat: int, viewer: int | None) -> list[str]:
    player = state.players[seat]
    name = seat_name(seat) + " (you)" * (seat == viewer)
    if player.ruined_on:
        return [f"{name}: {whereabouts(player)}, with debt {player.debt}"]
    funds = f"debt {player.debt}" if player.debt else f"pile of {profit_words(player.pile)}"
    lines = [
        f"{name}: wealth {wealth(player)} ({funds}); "
        f"{whereabouts(player)} with {hold_words(player.hold)}",
        f"  Ship: {ship_words(player.ship)}",
        f"  Ship cards: {player.hand_size} in hand, {player.deck_size} in the deck, "
        f"{player.discarded} discarded",
        f"  Profit deck: {profit_words(profit_deck(state, seat).cards)}",
    ]
    if player.report.order:
        lines.append(
            f"  Last turn: buys {ship_words(player.report.bought)}; {last_turn(player.report)}. "
            f"So far {counted(player.voyages, 'voyage')} and {counted(player.raids, 'raid')}"
        )
    return lines


def _own_lines(state: State, viewer: int) -> list[str]:
    secrets = state.secrets[viewer]
    charters = [
        f"{secrets.charters[zone - 1]} for zone {zone} (income {charter_income(secrets, zone)})"
        for zone in range(1, ZONES + 1)
        if secrets.charters[zone - 1]
    ]
    return [
        f"Your hand: {ship_words(secrets.hand)}",
        f"Your discards: {ship_words(secrets.discards)}",
        f"Your charters: {', '.join(charters) or 'none'}",
        *[f"Your ship with this turn's purchases: {ship_words(secrets.plan.ship)}"]
        * bool(secrets.plan.spent),
    ]


def describe(state: State, viewer: int | None) -> str:
    lines = ["; ".join([heading(state), *variants(state)]), f"Dock order: {dock_words(state)}"]
    for seat in range(state.seats):
        lines += _player_lines(state, seat, viewer)
    for zone in range(1, ZONES + 1):
        lines += [
            f"Last turn in zone {zone}, {who}: {how}" for who, how in battle_lines(state, zone)
        ]
    if viewer is not None:
        lines += _own_lines(state, viewer)
    return "\n".join([*lines, prompt(state, viewer)])


def explain(state: State, seat: int, action: int) -> str:
    kind, player, secrets = BLOCK[action], state.players[seat], state.secrets[seat]
    index = action - kind
    zone = index + 1
    if kind == Actions.BUY:
        return f"buy {CARD_NAMES[index]} for 1: {EFFECTS[index]}"
    if kind == Actions.DISCARD:
        return f"discard {CARD_NAMES[index]}"
    if kind == Actions.SWAP:
        return "swap: draw a card, then discard one"
    if kind == Actions.TRADE:
        costs = f"fee {zone}, wear {wear(Order.TRADE, zone)}"
        return f"trade in zone {zone}: {costs}, charters pay {charter_income(secrets, zone)}"
    if kind == Actions.RAID:
        return f"raid zone {zone}: wear {wear(Order.RAID, zone)}"
    if kind == Actions.HOME:
        extra = markup(cargo(player), player.zone, secrets.plan.ship[Card.BROKER])
        return "go home" + f" and sell for up to {worth(player.hold) + extra}" * bool(cargo(player))
    return _explain_stay(state, seat) if kind == Actions.STAY else "wait for the others"


def _explain_stay(state: State, seat: int) -> str:
    player = state.players[seat]
    away = player.zone != HOMEWORLD
    earns = not (away and state.options.local_trade_home_only)
    loads = away and cargo(player) < state.secrets[seat].plan.ship[Card.CARGO_SPACE]
    gains = " and ".join(["earn 1"] * earns + ["load cargo"] * loads)
    return f"stay {place_words(player.zone)}" + f": {gains}" * bool(gains)
