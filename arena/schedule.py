"""The seed and the seating of each game, which depend only on its number and the run's seed."""

import math
from dataclasses import dataclass

import numpy as np

from ..envs.core.game import MAX_SEATS
from ..envs.core.rng import derive_seed
from ..envs.utils.validation import Ints

FILLED, ASYMMETRIC, FRESH = " with a filler", " with no symmetric seating", " with fresh deals"
_WORDS_PER_COUNT = 4  # of the Philox generator
_GOLDEN_STRIDE = 0.618


@dataclass(frozen=True)
class Schedule:
    """Who plays which deal. In solitaire all entrants play each deal.

    Attributes:
        kind: "match", "tournament" or "collection".
        fresh_deals: Whether each game has a seed of its own.
        filler: In a tournament, the entrant that takes all the seats that are left over.
        asymmetric: Whether to avoid seatings such as A B A B, two of whose rotations are equal.
    """

    kind: str
    entrants: int
    players: int
    seed: int
    fresh_deals: bool = False
    filler: int | None = None
    asymmetric: bool = False

    @property
    def name(self) -> str:
        """The kind and what sets it apart, as a journal stores them."""
        return (
            self.kind
            + FILLED * (self.filler is not None)
            + ASYMMETRIC * self.asymmetric
            + FRESH * self.fresh_deals
        )

    @property
    def games_per_deal(self) -> int:
        return self.entrants if self.players == 1 else self.players

    @property
    def games_per_seed(self) -> int:
        """How many games share their luck. With `fresh_deals` a "deal" fixes only the seating."""
        return 1 if self.fresh_deals else self.games_per_deal

    def games(self, deals: range) -> Ints:
        """The numbers of these deals' games."""
        return np.arange(deals.start * self.games_per_deal, deals.stop * self.games_per_deal)

    def seeds(self, deals: range) -> list[int]:
        """Each game's seed, as `reset` takes it. Data to learn from never shares a test's deals."""
        first = derive_seed(self.seed, "collection" if self.kind == "collection" else "arena")
        offsets = (self.games(deals) // self.games_per_seed).astype(np.uint64)
        seeds: list[int] = (offsets + np.uint64(first)).tolist()
        return seeds

    def lineups(self, deals: range) -> Ints:
        """[games, players]: the entrant in each seat. Each deal is shuffled, then rotated."""
        if self.players == 1:
            return np.tile(np.arange(self.entrants), len(deals))[:, None]
        bits = np.random.Philox(
            key=derive_seed(self.seed, "seating"),
            counter=deals.start * MAX_SEATS // _WORDS_PER_COUNT,
        )
        order = bits.random_raw((len(deals), MAX_SEATS))[:, : self.players].argsort(axis=1)
        seatings = np.take_along_axis(self._groups(deals), order, axis=1)
        for turn in range(1, self.players if self.asymmetric else 0):
            symmetric = (seatings == np.roll(seatings, turn, axis=1)).all(axis=1)
            seatings[symmetric] = np.sort(seatings[symmetric])
        seats = np.arange(self.players)
        return seatings[:, (seats - seats[:, None]) % self.players].reshape(-1, self.players)

    def fewest_deals(self) -> int:
        """How many deals it takes until every entrant has played."""
        deals, seen = 0, set[int]()
        while len(seen) < self.entrants:
            seen.update(self.lineups(range(deals, deals + 1)).ravel().tolist())
            deals += 1
        return deals

    def _groups(self, deals: range) -> Ints:
        """List the entrants that meet in each deal, [deals or 1, players], in no order of seats.

        With no filler, a tournament gives all as many seats, and each group in turn the rest.
        """
        if self.kind != "tournament":
            return np.minimum(np.arange(self.players), self.entrants - 1)[None]
        if self.filler is not None:
            return np.array(
                [[*range(self.entrants), *[self.filler] * (self.players - self.entrants)]]
            )
        each, left = divmod(self.players, self.entrants)
        groups = math.comb(self.entrants, left)
        # A stride through the groups keeps a part of a cycle from favouring the first entrants.
        stride = int(groups * _GOLDEN_STRIDE)
        while math.gcd(stride, groups) != 1:
            stride += 1
        cycle = [
            [*range(self.entrants)] * each
            + _combination(self.entrants, left, deal * stride % groups)
            for deal in deals[:groups]
        ]
        return np.array(cycle)[np.arange(len(deals)) % len(cycle)]


def _combination(count: int, size: int, rank: int) -> list[int]:
    """The way to choose `size` of `count` things that has this rank among all of them."""
    chosen: list[int] = []
    for thing in reversed(range(count)):
        if len(chosen) < size and rank >= (without := math.comb(thing, size - len(chosen))):
            chosen.append(thing)
            rank -= without
    return chosen
