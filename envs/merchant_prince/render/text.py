"""The game in words. Of the secrets, it reads only the viewer's."""

from ...core import counted, seat_name
from ...utils.text import seats_words
from ..components import HOMEWORLD, ZONES, Card
from ..play import winners
from ..rules.planning import budget, phase_of
from ..rules.profit import profit_deck, wealth
from ..rules.trade import charter_income
from ..state import Order, Phase, Player, State
from .words import dock_words, hold_words, order_words, place_words, profit_words, ship_words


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
        return f"The game is over, won by {seats_words(winners(state))}"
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


def last_turn(player: Player) -> str:
    """A player's order, and all that it and the purchases brought in and cost (MP-20, MP-32)."""
    report = player.report
    saved = min(report.bill, player.ship[Card.ENGINEER])
    costs = {"purchases": report.bought.sum(), "fee": report.zone * (report.order == Order.TRADE)}
    figures = [f"income {report.income}"]
    figures += [f"{name} {-cost}" for name, cost in costs.items() if cost]
    if report.bill:
        figures += [f"repairs {saved - report.bill}" + f" (engineers saved {saved})" * bool(saved)]
    return f"{order_words(report)}, {', '.join(figures)}"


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
            f"  Last turn: buys {ship_words(player.report.bought)}; {last_turn(player)}. "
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
