"""An uncompiled table on which tests set up positions, with the luck that they choose."""

import copy
from unittest import mock

from astrozoo.envs import starfarers as game
from astrozoo.envs.core import clear
from astrozoo.envs.starfarers import board
from astrozoo.envs.starfarers.components import BEAD_NAMES, CARD_NAMES, Item
from astrozoo.envs.starfarers.play import run_on
from astrozoo.envs.starfarers.rules import building, encounters, exploration, production
from astrozoo.envs.starfarers.state import Next, Phase
from support import legal_names, listening, new_state, play

COLONY_SHIP, TRADE_SHIP = Item.COLONY_SHIP, Item.TRADE_SHIP
EMPTY = (0, 0, 0, 0, 0)


class Table:
    """Seat 0 is about to trade. Hands are empty, and the bank holds 20 of each resource.

    Every later roll is a 2 unless a test says otherwise, and shakes come from `self.beads`.
    """

    def __init__(self, seed=0, **options):
        self.state = state = new_state("starfarers", seed, **options)
        self.beads, self.cards, self.log = [], [], []
        state.active = state.current = state.starter = state.owed = state.waiting = 0
        state.phase = Phase.MAIN
        state.bank[:], state.supply[:] = 20, 0
        for player in state.players:
            player.hand[:] = player.known[:] = 0
        self.me = state.players[0]

    def deal(self, *hands):
        """Give the first seats these hands, in secret."""
        for player, hand in zip(self.state.players, hands, strict=False):
            for resource, count in enumerate(hand):
                self.state.bank[resource] += player.hand[resource] - count
                player.hand[resource], player.known[resource] = count, 0
        return self

    def fit(self, drives=0, cannons=0, rings=0, seat=0):
        for upgrade, count in enumerate((drives, cannons, rings)):
            self.state.players[seat].upgrades[upgrade] = count
        return self

    def befriend(self, *names, seat=0):
        """Give a seat friendship cards, with the outposts that earn them."""
        for card in map(CARD_NAMES.index, names):
            self.dock(card // 5, seat)
            self.state.players[seat].cards |= 1 << card
        return self

    def dock(self, base, seat):
        state, active = self.state, self.state.active
        state.active = seat
        exploration.found_outpost(state, 5 * base + state.docked[base])
        state.active = active

    def hide(self, planet, name):
        """Put a chit on a planet, by swapping it with another face-down one of its group."""
        chits, face = self.state.chits, board.FACE_NAMES.index(name)
        other = next(
            other
            for other in range(board.PLANETS)
            if board.PLANET_GROUP[other] == board.PLANET_GROUP[planet] and chits[other] == face
        )
        chits[other], chits[planet] = chits[planet], face
        return self

    def ships(self, *ships, seat=0):
        """Replace a seat's fleet by these (kind, point) pairs."""
        player = self.state.players[seat]
        for ship in player.ships:
            clear(ship)
        for kind, point in ships:
            building.put_ship(player, kind, point)
        return self

    def _shake(self, state, seat, luck):
        beads = [BEAD_NAMES.index(name) for name in self.beads.pop(0).split()]
        return sum(beads), 0 in beads

    def _draw(self, luck, deck):
        assert deck >> (self.cards[0] - 1) & 1
        return self.cards.pop(0) - 1

    def _run(self, move):
        with (
            mock.patch.object(encounters, "shake", self._shake),
            mock.patch.object(encounters, "pick_member", self._draw),
            mock.patch.object(production, "below", return_value=0),
            listening(game.WORDS) as log,
        ):
            move()
        self.log += log
        game.check(self.state)
        return self

    def play(self, *names):
        return self._run(lambda: play("starfarers", self.state, *names))

    def roll(self, number):
        return self._run(lambda: run_on(self.state, production.resolve_roll(self.state, number)))

    def resume(self):
        return self._run(lambda: run_on(self.state, Next.RESUME))

    def take_off(self, beads="blue yellow"):
        self.beads.insert(0, beads)
        return self.play("end trading")

    def meet(self, *cards, shakes=()):
        """Shake black and draw these encounter cards, by their printed numbers."""
        self.cards, self.beads = list(cards), list(shakes)
        return self.take_off("black red")

    def fly(self, *points):
        for point in points:
            direction = list(board.NEIGHBOUR[self.state.flight.point]).index(point)
            self.play(f"step {board.DIRECTION_NAMES[direction]}")
        return self

    def legal(self, prefix=""):
        return [name for name in legal_names("starfarers", self.state) if name.startswith(prefix)]

    def hand(self, seat=0):
        return tuple(self.state.players[seat].hand)

    def hand_sizes(self):
        return [sum(self.hand(seat)) for seat in range(self.state.seats)]

    def points(self, seat=0):
        return game.score(self.state, seat)

    def view(self, seat=0):
        view = game.View()
        game.observe(self.state, seat, view)
        return view

    def asks(self):
        return self.state.current, Phase(self.state.phase).name

    def copy(self):
        twin = copy.copy(self)
        twin.state, twin.log = copy.copy(self.state), []
        twin.me = twin.state.players[0]
        return twin
