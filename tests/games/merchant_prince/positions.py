"""Positions to order, on uncompiled states, and the words to play and read them."""

import support
from astrozoo.envs import merchant_prince as game
from astrozoo.envs.core import Outcome
from astrozoo.envs.merchant_prince.components import CARD_NAMES, CATEGORIES, COPIES, HAND, Card
from astrozoo.envs.merchant_prince.render.words import values_of
from astrozoo.envs.merchant_prince.rules.preparation import deal, prepare, show_sizes
from astrozoo.envs.merchant_prince.rules.profit import profit_deck, worth

NAME = game.NAME
A, B, C, D = range(4)


def table(*players, **options):
    """Turn 2, with the seats in dock order. Each player is a dict of `fit_out`'s arguments."""
    players = [*players, {}, {}][: max(len(players), 2)]
    state = support.new_state(NAME, players=len(players), **options)
    state.turn = 2
    for seat, facts in enumerate(players):
        state.dock[seat] = seat
        fit_out(state, seat, **facts)
    game.check(state)
    return state


def fit_out(
    state, seat, pile=(), hold=(), zone=0, raider=False, debt=0, hand=None, charters=None, **ship
):
    """A ship has jump 3 unless told otherwise, and charters for zone 1."""
    player, secrets, deck = state.players[seat], state.secrets[seat], profit_deck(state, seat).cards
    for name, copies in ({"jump": 3, "cargo_space": max(len(hold), 1)} | ship).items():
        player.ship[Card[name.upper()]] = copies
    player.zone, player.raider, player.debt = zone, raider, debt
    for cards, values in ((player.pile, pile), (player.hold, hold)):
        for value in values:
            cards[value - 1] += 1
            deck[value - 1] -= 1
    deal(player, secrets, state.luck.ship_cards[seat])
    prepare(state, seat, state.luck.charters[seat])
    if hand:
        arrange(state, seat, hand)
    show_sizes(player, secrets)
    secrets.charters[:] = 0
    for zone in charters or [1, 1, 1, 1, 2][: 1 + player.ship[Card.NAVIGATOR]]:
        secrets.charters[zone - 1] += 1


def arrange(state, seat, hand, deck=None):
    """Fill a hand, named cards first. Given a deck too, all other cards are discards."""
    player, secrets = state.players[seat], state.secrets[seat]
    rest = secrets.deck if deck is None else secrets.discards
    for card in range(CATEGORIES):
        secrets.hand[card] = secrets.deck[card] = secrets.discards[card] = 0
        rest[card] = COPIES - player.ship[card]
    padding = ["sand"] * 4 + ["pilot"] * 3
    for cards, names in ((secrets.hand, [*hand, *padding][:HAND]), (secrets.deck, deck or ())):
        for name in names:
            rest[CARD_NAMES.index(name)] -= 1
            cards[CARD_NAMES.index(name)] += 1
    show_sizes(player, secrets)


def leave_in_deck(state, seat, values):
    """Thin a profit deck to these cards, by moving the rest to the last seat's own deck."""
    deck, spare = profit_deck(state, seat).cards, profit_deck(state, state.seats - 1).cards
    for value in (1, 2, 3):
        spare[value - 1] += deck[value - 1] - values.count(value)
        deck[value - 1] = values.count(value)


def legal(state, seat=A):
    return support.legal_names(NAME, state, seat)


def orders(state, seat=A):
    return [name for name in legal(state, seat) if name.split()[0] not in ("swap", "buy")]


def act(state, seat, *names):
    for name in names:
        assert name in legal(state, seat)
        game.step(state, seat, game.Actions.names().index(name))
        game.check(state)


def turn(state, *plans):
    """Play a whole turn: each seat's actions, split by commas. Those not given a plan stay."""
    seats = [seat for seat in range(state.seats) if not state.players[seat].ruined_on]
    for seat in seats:
        act(state, seat, *(plans[seat] if seat < len(plans) else "stay").split(", "))


def cash(state, seat=A):
    return worth(state.players[seat].pile)


def pile(state, seat=A):
    return sorted(values_of(state.players[seat].pile))


def hold(state, seat=A):
    return sorted(values_of(state.players[seat].hold))


def report(state, seat=A):
    return state.players[seat].report


def winners(state):
    assert game.outcome(state) == Outcome.ENDED
    return [seat for seat in range(state.seats) if game.wins(state, seat)]
