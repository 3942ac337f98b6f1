"""The invariants of the rules, by their numbers there.

`check_playable` holds those that compiled code relies on. An edited position may break the others.
"""

import numpy as np

from ..core import Array, count_bits, has, lowest_bit, require, rule, scratch, table
from .actions import PIECES
from .boards import BOARD_SQUARES, NEIGHBOUR, SQUARES
from .cards import BETWEEN_CARDS, CARDS, LAUNCH, LEVEL_CARDS, LEVELS, Task
from .components import (
    ALIENS,
    BANK,
    CAPACITY,
    COLOURS,
    DIRECTIONS,
    HOLD_NUMBER,
    HOLDS,
    NONE,
    PILE_LEVELS,
    PILES,
    ROUNDS,
    SEATS,
    SLOTS,
    TILE_WORDS,
    TILES,
    TRACK,
    WAREHOUSE,
    WORD_TILES,
    Alien,
    Good,
    Kind,
    opposite,
)
from .connectors import CONNECTORS, DIGIT, JOINS, fit
from .play import flight_choices
from .rules.adventures import task_in_hand
from .rules.building import (
    board_of,
    count_tiles,
    deadline_after,
    free_numbers,
    is_building,
    slowest_builders,
)
from .rules.deck import ALL_PILES, cards_in, deck, pile_share
from .rules.goods import dearest
from .rules.hits import piece, target
from .rules.payout import last_round
from .rules.ship import (
    CABINS,
    EFFECT,
    best_fit,
    edge_shown,
    humans,
    is_supported,
    kind_at,
    square_blocked_by,
)
from .rules.track import flyers, is_occupied, leader_position
from .state import DOUBLES, FIGURES, Phase, Ship, State

_COUNTING, _GOODS = (Phase.POWER, Phase.PAY), (Phase.LOSE_GOOD, Phase.LOSE_CHARGE)
_PHASES: dict[Task, tuple[Phase, ...]] = {
    Task.TAKE_ALIENS: (Phase.PURPLE_ALIEN, Phase.BROWN_ALIEN),
    Task.OFFER_TO_QUIT: (Phase.FLY_ON,),
    Task.SPEED: _COUNTING,
    Task.LAND: (Phase.LAND,),
    Task.SALVAGE: (Phase.OFFER, Phase.STOW, Phase.LOSE_CREW),
    Task.FIGHT: (*_COUNTING, *_GOODS, Phase.OFFER, Phase.STOW, Phase.LOSE_CREW),
    Task.COMPARE: _COUNTING,
    Task.LOAD: (Phase.STOW,),
    Task.LOSE_CREW: (Phase.LOSE_CREW,),
    Task.LOSE_GOODS: _GOODS,
    Task.HIT: (Phase.DEFEND, Phase.KEEP_PIECE),
    Task.SABOTAGE: (Phase.KEEP_PIECE,),
}
_TASK_PHASES = table([sum(1 << phase for phase in _PHASES.get(task, ())) for task in Task])


@rule
def check_playable(state: State) -> None:
    require(2 <= state.seats <= SEATS, "there are two to four seats")
    require(state.current < state.seats, "10: the turn is with a seat in play")
    in_range = state.options.first_round <= state.round_number <= last_round(state) <= ROUNDS
    require(in_range and state.board == board_of(state), "the round and board suit the options")
    for seat in range(state.seats):
        check_ship(state, seat)
    _count_tiles(state, False)
    _check_goods(state)
    if state.phase == Phase.OVER:
        require(not cards_in(state, ALL_PILES) | state.revealed, "7: the last cards are put away")
        return
    _check_cards(state)
    if is_building(state):
        _check_building(state)
    else:
        _check_track(state)
        _check_encounter(state)


@rule
def check(state: State) -> None:
    check_playable(state)
    require(_count_tiles(state, True) == WAREHOUSE + state.seats, "1, 5: every tile is somewhere")
    for colour in range(COLOURS):
        require(_goods(state, colour) == BANK[colour], "3: goods are conserved")
    if is_building(state):
        _check_clocks(state)
    elif state.phase != Phase.OVER:
        _check_markers(state)


@rule
def _claim(seen: Array[int], tile: int, strict: bool) -> int:
    if tile == NONE:
        return 0
    if strict or HOLD_NUMBER[tile] != NONE:  # two copies of a hold would share their cargo
        require(not seen[tile], "1: no tile is in two places")
    seen[tile] = 1
    return 1


@rule
def _count_tiles(state: State, strict: bool) -> int:
    """Lost piles are counted, not listed: they hold the tiles that are nowhere else."""
    seen, count = scratch(TILES, np.int8), count_tiles(state.face_down) + count_tiles(state.face_up)
    for word in range(TILE_WORDS):
        tiles = state.face_down[word] | state.face_up[word]
        require(not state.face_down[word] & state.face_up[word], "1: no tile is in two places")
        while tiles:
            seen[word * WORD_TILES + lowest_bit(tiles)] = 1
            tiles &= tiles - 1
    for seat in range(state.seats):
        player = state.players[seat]
        count += player.lost + _claim(seen, player.hand, strict)
        for slot in range(SLOTS):
            count += _claim(seen, player.aside[slot], strict)
        squares = player.ship.filled
        while squares:
            count += _claim(seen, player.ship.tiles[lowest_bit(squares)], strict)
            squares &= squares - 1
    return count


@rule
def _goods(state: State, colour: int) -> int:
    goods = state.bank[colour] + state.encounter.tray[colour]
    for seat in range(state.seats):
        goods += state.players[seat].ship.goods[colour]
    return goods


@rule
def _check_goods(state: State) -> None:
    for colour in range(COLOURS):
        stowed = aboard = 0
        for hold in range(HOLDS):
            stowed += state.cargo[hold, colour]
        for seat in range(state.seats):
            aboard += state.players[seat].ship.goods[colour]
        require(stowed == aboard, "3: only holds on ships carry goods")
        require(_goods(state, colour) <= BANK[colour], "3: goods are conserved")
    stowing = dearest(state.encounter.tray) != NONE
    require(stowing == (state.phase == Phase.STOW), "3: the tray is in use only while loading")


@rule
def _check_cards(state: State) -> None:
    dealt = cards_in(state, ALL_PILES)
    require(not dealt & state.used and not state.revealed & ~dealt, "7: each card is in one place")
    for level in range(LEVELS):
        cards, share, earlier = LEVEL_CARDS[level], pile_share(state, level), 0
        for pile in range(PILES):
            require(count_bits(state.piles[pile] & cards) == share, "7: piles are dealt by GT-5")
        require(count_bits(dealt & cards) == PILES * share, "7: each card is in one place")
        for number in range(state.options.first_round, state.round_number):
            earlier += PILES * PILE_LEVELS[number - 1, level]
        require(count_bits(state.used & cards) == earlier, "7: earlier rounds' cards are used")


@rule
def _check_building(state: State) -> None:
    finished, actor = 0, state.players[state.current]
    for seat in range(state.seats):
        player = state.players[seat]
        finished += player.number > 0
        require(not (player.flying or player.stalled or state.revealed), "nobody flies yet")
        require(
            not player.committed or seat == state.current, "a tile from a slot is placed at once"
        )
        require(not player.number or player.hand == NONE, "a finished player holds no tile")
    require(count_bits(free_numbers(state)) + finished == state.seats, "8: number tiles differ")
    require(not actor.number, "8: the builder has not finished")
    require((actor.hand != NONE) == (state.phase == Phase.WELD), "the phase suits the hand")
    if actor.committed:
        require(
            actor.hand != NONE and best_fit(actor.ship, actor.hand), "10: there is a legal action"
        )


@rule
def _check_clocks(state: State) -> None:
    latest, clock = deadline_after(state, state.deadline), state.players[state.current].clock
    require(deadline_after(state, 0) <= state.deadline <= latest, "8: the deadline follows GT-19")
    in_turn = has(slowest_builders(state), state.current) and clock < state.deadline
    require(in_turn, "8: the builder has the lowest clock, and it is below the deadline")


@rule
def _check_track(state: State) -> None:
    require(not free_numbers(state), "8: at launch the number tiles are a permutation")
    for seat in range(state.seats):
        player = state.players[seat]
        require(player.hand == NONE and not player.committed, "nobody holds a tile in flight")


@rule
def _check_markers(state: State) -> None:
    for seat in range(state.seats):
        player = state.players[seat]
        if player.flying:
            require(not is_occupied(state, player.position, seat), "6: markers never share a space")
            if state.encounter.script >= CARDS:
                require(humans(player.ship) > 0, "6: between cards every flyer has a human")
                require(leader_position(state) - player.position < TRACK, "6: no flyer is lapped")


@rule
def _check_encounter(state: State) -> None:
    encounter, phase, ship = state.encounter, state.phase, state.players[state.current].ship
    require(
        has(_TASK_PHASES[task_in_hand(state)], phase), "the decision belongs to the card's line"
    )
    if encounter.script < CARDS:
        require(has(state.revealed, encounter.script), "7: the card on the table is revealed")
    require(encounter.script != LAUNCH or not state.revealed, "7: the deck is whole at launch")
    require(encounter.script != BETWEEN_CARDS or deck(state), "7: a card is to come")
    involved = encounter.waiting | encounter.marked | 1 << state.current
    require(not involved & ~flyers(state), "only flyers take part")
    for double in range(DOUBLES):
        counting = phase in (Phase.POWER, Phase.PAY)
        most = ship.figures[double] if counting else 0
        require(encounter.powered[double] <= most, "only doubles aboard are powered, for one count")
    losing = phase in (Phase.LOSE_GOOD, Phase.LOSE_CHARGE, Phase.LOSE_CREW)
    require(losing == (encounter.owed > 0), "a loss is owed only while it is being chosen")
    require(phase != Phase.LOSE_GOOD or dearest(ship.goods) != NONE, "10: there is a good to lose")
    if task_in_hand(state) == Task.HIT:
        require(encounter.roll >= 2, "a projectile has been rolled")
        require(phase != Phase.DEFEND or target(state) != NONE, "a defence has a tile to save")
    if encounter.script == LAUNCH:
        housed = ship.aliens[phase - Phase.PURPLE_ALIEN] != NONE
        require(not housed and ship.aliens[len(ship.aliens) - 1] == NONE, "4: aliens board once")
    actions, squares = flight_choices(state)
    require(actions or squares, "10: there is a legal action")


@rule
def check_ship(state: State, seat: int) -> None:
    ship = state.players[seat].ship
    _check_surrounds(ship)
    _check_layout(state, seat)
    _check_loads(state, ship)
    breaking = state.phase == Phase.KEEP_PIECE and seat == state.current
    require(not piece(ship, ship.filled, PIECES if breaking else 1), "2: a ship is one piece")
    for alien in range(ALIENS):
        square = ship.aliens[alien]
        if square != NONE:
            require(not is_building(state), "4: aliens board at launch")
            in_cabin = has(ship.filled, square) and kind_at(ship, square) == Kind.CABIN
            alone = (
                ship.loads[square] == 1 and ship.aliens[Alien.PURPLE] != ship.aliens[Alien.BROWN]
            )
            require(in_cabin and alone, "4: an alien has a cabin to itself")
            require(breaking or is_supported(ship, square, alien), "4: an alien has life support")


@rule
def _check_surrounds(ship: Ship) -> None:
    for square in range(SQUARES):
        surround = 0
        for direction in range(DIRECTIONS):
            beside = NEIGHBOUR[square, direction]
            if beside != NONE:
                surround += edge_shown(ship, beside, opposite(direction)) * DIGIT[direction]
        require(ship.surrounds[square] == surround, "the surrounds follow from the tiles")
        reachable = has(ship.free, square) and JOINS[surround] != 0
        require(has(ship.frontier, square) == reachable, "the frontier follows from the tiles")
        require(has(ship.filled, square) or not ship.loads[square], "only tiles carry anything")


@rule
def _check_layout(state: State, seat: int) -> None:
    ship, board = state.players[seat].ship, BOARD_SQUARES[state.board]
    require(not ship.filled & ~board, "2: tiles lie on building squares")
    figures, exposed, free, squares = scratch(FIGURES), 0, board & ~ship.filled, ship.filled
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        tile, rotation, surround = (
            ship.tiles[square],
            ship.rotations[square],
            ship.surrounds[square],
        )
        require(tile < WAREHOUSE or tile == WAREHOUSE + seat, "1: a start cabin is its owner's")
        require(fit(tile, rotation, surround) > 0, "2: every contact, barrel and exhaust is legal")
        exposed += CONNECTORS[tile] - count_bits(JOINS[surround])
        for figure in range(FIGURES):
            figures[figure] += EFFECT[tile, rotation, figure]
        if square_blocked_by(ship, square) != NONE:
            free &= ~(1 << square_blocked_by(ship, square))
    agree = ship.free == free if is_building(state) else not ship.free & ~free
    require(agree and ship.exposed == exposed, "free squares and exposure follow from the tiles")
    for figure in range(FIGURES):
        require(ship.figures[figure] == figures[figure], "the figures follow from the tiles")


@rule
def _check_loads(state: State, ship: Ship) -> None:
    goods, crew, charges, squares = scratch(COLOURS), 0, 0, ship.filled
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        load, kind, hold = (
            ship.loads[square],
            kind_at(ship, square),
            HOLD_NUMBER[ship.tiles[square]],
        )
        require(load <= CAPACITY[ship.tiles[square]], "3, 4: no tile exceeds its capacity")
        if hold != NONE:
            for colour in range(COLOURS):
                goods[colour] += state.cargo[hold, colour]
                load -= state.cargo[hold, colour]
            require(load == 0, "a hold's load is the number of its goods")
            require(
                kind != Kind.HOLD or not state.cargo[hold, Good.RED], "3: red needs a special hold"
            )
        elif has(CABINS, kind):
            crew += load
        else:
            charges += load
    require(ship.crew == crew and ship.charges == charges, "crew and charges follow from the loads")
    for colour in range(COLOURS):
        require(ship.goods[colour] == goods[colour], "a ship's goods are those in its holds")
