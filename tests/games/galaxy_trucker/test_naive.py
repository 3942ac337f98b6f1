"""Masks, exposure and splitting against a checker that knows only the data file and the rules."""

import json
from importlib import resources

from hypothesis import given, settings
from hypothesis import strategies as st

from astrozoo.envs.galaxy_trucker import Phase
from astrozoo.envs.galaxy_trucker.render.text import pieces
from astrozoo.envs.galaxy_trucker.rules.hits import destroy, keep_piece
from astrozoo.envs.galaxy_trucker.rules.ship import add_tile
from games.galaxy_trucker.dock import at, moves, names, yard

FILE = resources.files("astrozoo.envs.galaxy_trucker") / "components.json"
DATA = json.loads(FILE.read_text("utf-8"))
WAYS = ("front", "right", "rear", "left")


class NaiveShip:
    """Tiles by the dice labels of their squares."""

    def __init__(self, board):
        self.forward = 1 if board["name"] == "IIIA" else -1
        self.squares = [
            (row, column)
            for row, marks in zip(board["rows"], board["grid"], strict=True)
            for column, mark in zip(board["cols"], marks, strict=True)
            if mark != "."
        ]
        self.tiles = {(7, 7): (140, 0)}

    def name(self, square):
        return f"{chr(ord('E') - self.forward * (square[0] - 7))}{square[1]}"

    def beside(self, square, way):
        down, across = ((self.forward, 0), (0, 1), (-self.forward, 0), (0, -1))[way]
        return square[0] + down, square[1] + across

    def contacts(self, tiles, square):
        """Each side's connector, the square beyond, and the connector there or None."""
        for way in range(4):
            other = self.beside(square, way)
            theirs = side(*tiles[other], (way + 2) % 4) if other in tiles else None
            yield side(*tiles[square], way), other, theirs

    def is_sound(self, tiles):
        for square, (tile, rotation) in tiles.items():
            kind = DATA["tiles"][tile]["kind"]
            if "engine" in kind and (rotation or self.beside(square, 2) in tiles):
                return False
            if "cannon" in kind and self.beside(square, rotation) in tiles:
                return False
            for mine, _, theirs in self.contacts(tiles, square):
                if (
                    theirs is not None
                    and mine != theirs
                    and (not mine * theirs or 3 not in (mine, theirs))
                ):
                    return False
        return True

    def joined(self, tiles, square):
        return [other for mine, other, theirs in self.contacts(tiles, square) if mine and theirs]

    def placements(self, tile):
        return {
            f"place at {self.name(square)} facing {WAYS[rotation]}": (square, rotation)
            for square in self.squares
            for rotation in range(4)
            if square not in self.tiles
            and self.joined(tiles := self.tiles | {square: (tile, rotation)}, square)
            and self.is_sound(tiles)
        }

    def exposed(self):
        sides = [each for square in self.tiles for each in self.contacts(self.tiles, square)]
        return sum(mine > 0 and theirs is None for mine, _, theirs in sides)

    def pieces(self):
        groups = {square: {square} for square in self.tiles}
        for square in self.tiles:
            for other in self.joined(self.tiles, square):
                merged = groups[square] | groups[other]
                groups |= dict.fromkeys(merged, merged)
        return {frozenset(map(self.name, group)) for group in groups.values()}


def side(tile, rotation, way):
    return int(DATA["tiles"][tile]["sides"][(way - rotation) % 4])


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 3), st.integers(1, 70), st.randoms(use_true_random=True))
def test_ships_grow_and_break_as_the_naive_checker_says(board, offers, random):
    state = yard(first_round=min(board + 1, 3), board_iiia=board == 3)
    player, naive = state.players[0], NaiveShip(DATA["boards"][board])
    state.phase = Phase.WELD
    for tile in random.sample(range(140), offers):
        player.hand, expected = tile, naive.placements(tile)
        assert {move for move in moves(state) if move.startswith("place")} == set(expected)
        if expected:
            square, rotation = random.choice(list(expected.values()))
            naive.tiles[square] = tile, rotation
            add_tile(player.ship, at(naive.name(square)), tile, rotation)
            assert player.ship.exposed == naive.exposed()

    built = len(naive.tiles)
    while naive.tiles:
        struck = random.choice(list(naive.tiles))
        del naive.tiles[struck]
        splits = destroy(state, at(naive.name(struck)))
        assert splits == (len(naive.pieces()) > 1)
        if splits:
            offered = [frozenset(names(piece)) for piece in pieces(state)]
            assert (set(offered), len(moves(state))) == (naive.pieces(), len(naive.pieces()))
            keep_piece(state, kept := random.randrange(len(offered)))
            naive.tiles = {s: t for s, t in naive.tiles.items() if naive.name(s) in offered[kept]}
        assert names(player.ship.filled) == set(map(naive.name, naive.tiles))
        assert (player.ship.exposed, player.lost) == (naive.exposed(), built - len(naive.tiles))
