"""The building race, on tick clocks (GT-12 to GT-21)."""

import numpy as np

from ...core import (
    Array,
    Mask,
    announce,
    below,
    clear,
    count_bits,
    fill,
    lowest_bit,
    mark,
    pick_member,
    rule,
    spread,
    table,
)
from ..actions import BLOCK, Actions
from ..boards import BOARD_SQUARES, NEIGHBOUR, START, Board
from ..cards import CARDS
from ..components import (
    BANK,
    COLOURS,
    DIRECTIONS,
    HOLDS,
    NONE,
    OPEN_PILES,
    ROUNDS,
    SLOTS,
    TILE_WORDS,
    WAREHOUSE,
    WORD_TILES,
)
from ..connectors import DIGIT, ROTATIONS, Edge
from ..events import Events
from ..state import Phase, Player, Ship, State
from .deck import ALL_PILES, deal
from .ship import add_tile, best_fit

DRAW_TICKS, TAKE_TICKS, PUT_DOWN_TICKS = 1, 2, 1
# By board and square: the surround while nothing is built.
_near = np.asarray(NEIGHBOUR)
_is_free = (np.asarray(BOARD_SQUARES)[:, None, None] >> _near.clip(0) & 1) * (_near != NONE)
_EMPTY_SURROUNDS = table(Edge.FREE * _is_free @ np.asarray(DIGIT), np.int16)


@rule
def is_building(state: State) -> bool:
    return state.phase <= Phase.WELD


@rule
def flip(tiles: Array[int], tile: int) -> None:
    """Add a tile to a set of tiles that lacks it, or remove it from one that has it."""
    tiles[tile // WORD_TILES] ^= 1 << (tile % WORD_TILES)


@rule
def count_tiles(tiles: Array[int]) -> int:
    count = 0
    for word in range(TILE_WORDS):
        count += count_bits(tiles[word])
    return count


@rule
def board_of(state: State) -> int:
    if state.round_number == ROUNDS and state.options.board_iiia:
        return Board.THREE_A
    return state.round_number - 1


@rule
def deadline_after(state: State, finish: int) -> int:
    """The deadline if the round's first player finishes at this tick (GT-19)."""
    runs, ticks = state.round_number, state.options.timer_ticks
    return min(max(runs * ticks, finish), (runs + 2) * ticks) + ticks


@rule
def lay_keel(ship: Ship, board: int, start_cabin: int) -> None:
    """Make a cleared ship into a start cabin on an empty board."""
    ship.aliens[:] = NONE
    ship.free = BOARD_SQUARES[board]
    fill(ship.surrounds, _EMPTY_SURROUNDS[board])  # type: ignore[arg-type]
    add_tile(ship, START, start_cabin, 0)


@rule
def set_up_round(state: State) -> None:
    """Only credits and the used cards carry over (GT-1, GT-12, GT-63)."""
    state.board = board_of(state)
    announce(Events.ROUND, NONE, state.round_number, state.board)
    state.deadline = deadline_after(state, (ROUNDS + 2) * state.options.timer_ticks)
    state.face_down[:] = (1 << WORD_TILES) - 1
    state.face_up[:] = 0
    deal(state, ALL_PILES, ((1 << CARDS) - 1) & ~state.used, state.luck.piles)
    for colour in range(COLOURS):
        state.bank[colour] = BANK[colour]
        for hold in range(HOLDS):
            state.cargo[hold, colour] = 0
    for seat in range(state.seats):
        player = state.players[seat]
        credits = player.credits
        clear(player)
        player.credits, player.hand = credits, NONE
        player.aside[:] = NONE
        lay_keel(player.ship, state.board, WAREHOUSE + seat)
    call_builder(state)


@rule
def slowest_builders(state: State) -> int:
    """The unfinished seats that have the lowest clock."""
    seats, lowest = 0, 0
    for seat in range(state.seats):
        player = state.players[seat]
        if not player.number:
            if not seats or player.clock < lowest:
                seats, lowest = 0, player.clock
            if player.clock == lowest:
                seats |= 1 << seat
    return seats


@rule
def call_builder(state: State) -> bool:
    """Give the turn to the lowest clock (GT-16). False once building has ended (GT-20)."""
    seats = slowest_builders(state)
    if not seats or state.players[lowest_bit(seats)].clock >= state.deadline:
        return False
    state.current = pick_member(state.luck.ties, seats)
    state.phase = Phase.REACH if state.players[state.current].hand == NONE else Phase.WELD
    return True


@rule
def free_numbers(state: State) -> int:
    """The number tiles not yet taken, each counted from 0."""
    numbers = (1 << state.seats) - 1
    for seat in range(state.seats):
        numbers &= ~((1 << state.players[seat].number) >> 1)
    return numbers


@rule
def allow_reaching(state: State, player: Player, mask: Mask) -> None:
    """The actions of an empty hand (GT-17)."""
    mask[Actions.DRAW] = count_tiles(state.face_down) > 0
    for word in range(TILE_WORDS):
        mark(mask, Actions.TAKE + word * WORD_TILES, state.face_up[word])
    for slot in range(SLOTS):
        tile = player.aside[slot]
        mask[Actions.PICK_ASIDE + slot] = tile != NONE and best_fit(player.ship, tile) > 0
    if count_bits(player.ship.filled) > 1:
        mark(mask, Actions.PEEK, ((1 << OPEN_PILES) - 1) & ~player.peeked)
    mark(mask, Actions.FINISH, free_numbers(state))


@rule
def allow_welding(player: Player, mask: Mask) -> None:
    """The actions of a full hand (GT-11, GT-17)."""
    squares = player.ship.frontier
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        rotations = ROTATIONS[player.ship.surrounds[square], player.hand]
        spread(mask, Actions.PLACE + square * DIRECTIONS, DIRECTIONS, rotations)
    if not player.committed:
        mask[Actions.RETURN] = 1
        mask[Actions.SET_ASIDE] = _free_slot(player) != NONE


@rule
def _free_slot(player: Player) -> int:
    for slot in range(SLOTS):
        if player.aside[slot] == NONE:
            return slot
    return NONE


@rule
def _draw(state: State, seat: int) -> int:
    luck = state.luck.tiles[seat]
    word, skip = 0, below(luck, count_tiles(state.face_down))
    while skip >= count_bits(state.face_down[word]):
        skip -= count_bits(state.face_down[word])
        word += 1
    tile = word * WORD_TILES + pick_member(luck, state.face_down[word])
    flip(state.face_down, tile)
    return tile


@rule
def reach(state: State, seat: int, action: int) -> None:
    """Play an action of an empty hand."""
    player, kind = state.players[seat], BLOCK[action]
    index = action - kind
    if kind == Actions.DRAW:
        player.hand = _draw(state, seat)
        player.clock += DRAW_TICKS
        announce(Events.DRAW, seat, player.hand)
    elif kind == Actions.TAKE:
        flip(state.face_up, index)
        player.hand = index
        player.clock += TAKE_TICKS
        announce(Events.TAKE, seat, index)
    elif kind == Actions.PICK_ASIDE:
        player.hand, player.committed, player.aside[index] = player.aside[index], True, NONE
        state.phase = Phase.WELD
        announce(Events.PICK_UP, seat, player.hand)
    elif kind == Actions.PEEK:
        player.peeked |= 1 << index
        player.clock += count_bits(state.piles[index])
        announce(Events.PEEK, seat, index + 1)
        announce(Events.SEEN_PILE, seat, index + 1, state.piles[index])
    else:
        player.number = index + 1
        state.deadline = min(state.deadline, deadline_after(state, player.clock))
        announce(Events.FINISH, seat, player.clock, index + 1)


@rule
def weld(state: State, seat: int, action: int) -> None:
    """Play an action of a full hand."""
    player = state.players[seat]
    if action == Actions.RETURN:
        flip(state.face_up, player.hand)
        announce(Events.RETURN, seat, player.hand)
    elif action == Actions.SET_ASIDE:
        player.aside[_free_slot(player)] = player.hand
        announce(Events.SET_ASIDE, seat, player.hand)
    else:
        square, rotation = divmod(action - Actions.PLACE, DIRECTIONS)
        add_tile(player.ship, square, player.hand, rotation)
        announce(Events.PLACE, seat, player.hand, square, rotation)
    player.hand, player.committed = NONE, False
    player.clock += PUT_DOWN_TICKS


@rule
def end_building(state: State) -> None:
    """Hand out the last number tiles, and clear hands and slots (GT-14, GT-20)."""
    while free_numbers(state):
        seat = pick_member(state.luck.ties, slowest_builders(state))
        player = state.players[seat]
        player.number = lowest_bit(free_numbers(state)) + 1
        announce(Events.TIME_OUT, seat, player.number)
    for seat in range(state.seats):
        player = state.players[seat]
        if player.hand != NONE:
            flip(state.face_up, player.hand)
            announce(Events.RETURN, seat, player.hand)
        for slot in range(SLOTS):
            if player.aside[slot] != NONE:
                player.lost += 1
                announce(Events.UNUSED_TILE, seat, player.aside[slot])
        player.hand = NONE
        player.aside[:] = NONE
