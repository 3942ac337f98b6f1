"""Set-up (MP-4, MP-5) and step 1 of a turn (MP-12, MP-13)."""

from ...core import (
    Array,
    Stream,
    announce,
    assign,
    below,
    clear,
    pick_weighted,
    rule,
    scratch,
    total,
)
from ..components import CATEGORIES, COPIES, HAND, NOBODY, PROFIT_CARDS, VALUES, WORLDS, ZONES, Card
from ..events import Events
from ..state import Player, Secrets, State
from .profit import profit_deck


@rule
def set_up(state: State) -> None:
    for seat in range(state.seats):
        player = state.players[seat]
        for kind in range(VALUES):
            profit_deck(state, seat).cards[kind] = PROFIT_CARDS[kind]
        player.ship[Card.MANEUVER] = player.ship[Card.CARGO_SPACE] = 1
        player.hand_size = HAND
        deal(player, state.secrets[seat], state.luck.ship_cards[seat])
        show_sizes(player, state.secrets[seat])
        announce(Events.HAND, seat, state.secrets[seat].hand)


@rule
def deal(player: Player, secrets: Secrets, stream: Stream) -> None:
    """Share the cards that are not installed among deck, hand and discards, by the public sizes."""
    clear(secrets)
    for card in range(CATEGORIES):
        secrets.deck[card] = COPIES - player.ship[card]
    for _ in range(player.hand_size):
        draw_card(secrets.deck, secrets.hand, stream)
    for _ in range(player.discarded):
        draw_card(secrets.deck, secrets.discards, stream)


@rule
def draw_card(deck: Array[int], onto: Array[int], stream: Stream) -> int:
    kind = pick_weighted(stream, deck)
    deck[kind] -= 1
    onto[kind] += 1
    return kind


@rule
def show_sizes(player: Player, secrets: Secrets) -> None:
    player.hand_size, player.deck_size = total(secrets.hand), total(secrets.deck)
    player.discarded = total(secrets.discards)


@rule
def begin_turn(state: State) -> None:
    state.turn += 1
    _draw_dock_order(state)
    announce(Events.TURN, NOBODY, state.turn, state.docked, state.dock)
    for seat in range(state.seats):
        prepare(state, seat, state.luck.charters[seat])
        if not state.players[seat].ruined_on:
            announce(Events.CHARTERS, seat, state.secrets[seat].charters)


@rule
def _draw_dock_order(state: State) -> None:
    """MP-12: each player in turn takes a random place, whose holder moves to the end."""
    state.dock[:] = 0
    docked = 0
    for seat in range(state.seats):
        if not state.players[seat].ruined_on:
            place = below(state.luck.dock, docked + 1)
            state.dock[docked] = state.dock[place]
            state.dock[place] = seat
            docked += 1
    state.docked = docked


@rule
def prepare(state: State, seat: int, stream: Stream) -> None:
    """Give a seat an empty plan and, if it has a turn to play, its charters (MP-13)."""
    player, secrets = state.players[seat], state.secrets[seat]
    clear(secrets.plan)
    assign(secrets.plan.ship, player.ship)
    worlds = scratch(ZONES)
    for zone in range(ZONES):
        worlds[zone], secrets.charters[zone] = WORLDS[zone], 0
    if not (player.ruined_on or state.ended):
        for _ in range(1 + player.ship[Card.NAVIGATOR]):
            draw_card(worlds, secrets.charters, stream)
