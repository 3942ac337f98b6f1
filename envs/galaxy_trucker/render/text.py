"""The game in words."""

from ...core import count_bits, counted, has, seat_name
from ..actions import PIECES
from ..boards import BOARD_NAMES, LABELS, LOSS_CAP, NO_CAP, ROW_NAMES, SQUARE_NAMES
from ..cards import CARDS, MEASURE_NAMES, Measure
from ..components import (
    ALIEN_NAMES,
    CAPACITY,
    COLOURS,
    DIRECTION_NAMES,
    DIRECTIONS,
    GOOD_NAMES,
    HOLD_NUMBER,
    KIND,
    KIND_NAMES,
    NONE,
    WORD_TILES,
    Kind,
    members_of,
    tile_name,
)
from ..connectors import NOZZLE, SIDES, Edge
from ..play import wins
from ..rules.building import count_tiles, is_building
from ..rules.deck import deck, foreseen
from ..rules.goods import dearest, worth
from ..rules.hits import piece, projectile, target
from ..rules.launch import halves_so_far, measure_counted
from ..rules.payout import last_round
from ..rules.ship import CABINS, halves, most_halves, occupant
from ..rules.track import flyers_ahead
from ..state import Figure, Phase, Player, Ship, State
from .words import (
    OCCUPANT_WORDS,
    bargain_words,
    card_words,
    goods_words,
    halves_words,
    kind_words,
    marked_words,
    projectile_words,
)

_LEGEND = (
    "A square is a row letter (A is the front) and a column number. Sides are listed front, right, "
    "rear, left: 0 smooth, 1 simple, 2 double, 3 universal."
)


def pool(state: State) -> list[int]:
    """The face-up tiles."""
    words = enumerate(state.face_up)
    return [word * WORD_TILES + tile for word, tiles in words for tile in members_of(tiles)]


def card_on_table(state: State) -> int | None:
    flying = not is_building(state) and state.phase != Phase.OVER
    return state.encounter.script if flying and state.encounter.script < CARDS else None


def goods_in(state: State, tile: int) -> list[int]:
    return [state.cargo[HOLD_NUMBER[tile], colour] for colour in range(COLOURS)]


def pieces(state: State) -> list[int]:
    """The pieces among which the acting seat must choose, if it must."""
    ship = state.players[state.current].ship
    found = range(PIECES if state.phase == Phase.KEEP_PIECE else 0)
    return [squares for index in found if (squares := piece(ship, ship.filled, index))]


def heading(state: State) -> str:
    cap = LOSS_CAP[state.board]
    insurance = "no insurance" if cap == NO_CAP else f"losses capped at {cap}"
    board = BOARD_NAMES[state.board]
    return f"Round {state.round_number} of {last_round(state)}, board {board}, {insurance}"


def prompt(state: State) -> str:
    """The pending decision, or the result."""
    if state.phase == Phase.OVER:
        winners = [seat_name(seat) for seat in range(state.seats) if wins(state, seat)]
        return f"The game is over, won by {' and '.join(winners)}"
    return f"{seat_name(state.current)} {_question(state)}"


def _question(state: State) -> str:
    player, encounter = state.players[state.current], state.encounter
    match Phase(state.phase):
        case Phase.REACH:
            return "may take a tile, peek at a pile, or finish"
        case Phase.WELD:
            return f"{'must place' if player.committed else 'holds'} the {kind_words(player.hand)}"
        case Phase.PURPLE_ALIEN | Phase.BROWN_ALIEN:
            return f"may pick a cabin for a {ALIEN_NAMES[state.phase - Phase.PURPLE_ALIEN]} alien"
        case Phase.FLY_ON:
            return "may fly on or give up"
        case Phase.POWER:
            return f"has {strength_so_far(state)} and may power a double"
        case Phase.PAY:
            return f"picks the battery that pays for {strength_so_far(state)}"
        case Phase.LAND:
            return "may land on a planet"
        case Phase.OFFER:
            return f"may take {bargain_words(encounter.script)}"
        case Phase.STOW:
            good = GOOD_NAMES[dearest(encounter.tray)]
            return f"picks a hold for a {good} good (to stow: {goods_words(encounter.tray)})"
        case Phase.DEFEND:
            threat = projectile_words(*projectile(state))
            return f"may pick a battery to stop a {threat} at {SQUARE_NAMES[target(state)]}"
        case Phase.KEEP_PIECE:
            return "picks the piece of the ship to keep"
        case phase:
            thing = phase.name.removeprefix("LOSE_").lower().replace("crew", "crew member")
            return f"picks a {thing} to lose ({encounter.owed} to go)"


def strength_so_far(state: State) -> str:
    return f"{MEASURE_NAMES[measure_counted(state)]} {halves_words(halves_so_far(state))}"


def standing(state: State, seat: int) -> str:
    """How far a player is with the round."""
    player = state.players[seat]
    if is_building(state):
        return f"finished as number {player.number}" if player.number else f"tick {player.clock}"
    if not player.flying:
        return "gave up"
    return f"place {flyers_ahead(state, seat) + 1}, position {player.position}"


def strength_range(ship: Ship, measure: Measure) -> str:
    """A ship's strength, as "3", or "3-7" if charges could add to it."""
    least, most = halves(ship, measure, 0, 0, 0), most_halves(ship, measure)
    return halves_words(least) + (f"-{halves_words(most)}" if most > least else "")


def figures(player: Player) -> dict[str, object]:
    """What players compare, by name."""
    ship = player.ship
    room = ship.figures[Figure.PLAIN_ROOM] + ship.figures[Figure.SPECIAL_ROOM]
    return {
        "crew": ship.crew,
        "charges": ship.charges,
        "engines": strength_range(ship, Measure.ENGINES),
        "cannons": strength_range(ship, Measure.CANNONS),
        "goods": f"{ship.goods.sum()}/{room}",
        "worth": worth(ship.goods),
        "exposed": ship.exposed,
        "lost": player.lost,
    }


def sides_words(tile: int, rotation: int) -> str:
    return "".join(str(SIDES[tile, rotation, way] - Edge.SMOOTH) for way in range(DIRECTIONS))


def loose_tile(tile: int) -> str:
    capacity = f", holds {CAPACITY[tile]}" if CAPACITY[tile] else ""
    return f"{tile_name(tile)} ({sides_words(tile, 0)}{capacity})"


def bearing(tile: int, rotation: int) -> str:
    """Which way a cannon or a shield works."""
    if KIND[tile] == Kind.SHIELD:
        ways = DIRECTION_NAMES[rotation], DIRECTION_NAMES[(rotation + 1) % DIRECTIONS]
        return f", covering {' and '.join(ways)}"
    is_cannon = KIND[tile] in (Kind.CANNON, Kind.DOUBLE_CANNON)
    return f", pointing {DIRECTION_NAMES[NOZZLE[tile, rotation]]}" if is_cannon else ""


def _square_words(state: State, ship: Ship, square: int) -> str:
    tile, rotation, load = ship.tiles[square], ship.rotations[square], ship.loads[square]
    words = f"{SQUARE_NAMES[square]} {KIND_NAMES[KIND[tile]]} {sides_words(tile, rotation)}"
    if HOLD_NUMBER[tile] != NONE:
        return f"{words}, {goods_words(goods_in(state, tile))} of {CAPACITY[tile]}"
    if square in list(ship.aliens):
        return f"{words}, {OCCUPANT_WORDS[occupant(ship, square)]}"
    if CAPACITY[tile]:
        return f"{words}, {counted(load, 'human' if has(CABINS, KIND[tile]) else 'charge')}"
    return words + bearing(tile, rotation)


def square_names(squares: int) -> str:
    return " ".join(SQUARE_NAMES[square] for square in members_of(squares))


def _player_lines(state: State, seat: int, viewer: int | None) -> list[str]:
    player, ship = state.players[seat], state.players[seat].ship
    name = seat_name(seat) + " (you)" * (seat == viewer)
    facts = ", ".join(f"{figure} {value}" for figure, value in figures(player).items())
    lines = [f"{name}: {counted(player.credits, 'credit')}; {standing(state, seat)}; {facts}"]
    squares = [_square_words(state, ship, square) for square in members_of(ship.filled)]
    lines.append(f"  Ship: {'; '.join(squares) or 'nothing left'}")
    if is_building(state) and seat == viewer:
        lines.append(f"  Free squares: {square_names(ship.free) or 'none'}")
    if player.hand != NONE:
        lines.append(f"  In hand: {loose_tile(player.hand)}")
    slots = enumerate(player.aside)
    lines += [f"  Slot {slot + 1}: {loose_tile(tile)}" for slot, tile in slots if tile != NONE]
    if player.peeked:
        lines.append(f"  Piles seen: {', '.join(str(n + 1) for n in members_of(player.peeked))}")
    return lines


def describe(state: State, viewer: int | None) -> str:
    rows = {ROW_NAMES[row]: label for (row, _), (label, _) in LABELS[state.board].items()}
    dice = ", ".join(f"{name} on {label}" for name, label in rows.items())
    lines = [heading(state), f"{_LEGEND} Rolls strike a column by its number, and row {dice}."]
    for seat in range(state.seats):
        lines += _player_lines(state, seat, viewer)
    if is_building(state):
        lines.append(
            f"Building ends by tick {state.deadline}; face down: {count_tiles(state.face_down)}"
        )
        lines.append(f"Face up: {', '.join(map(loose_tile, pool(state))) or 'nothing'}")
    elif state.phase != Phase.OVER:
        lines.append(f"Cards left: {count_bits(deck(state))}; bank: {goods_words(state.bank)}")
    if viewer is not None:
        lines += [f"To come: {card_words(card)}" for card in members_of(foreseen(state, viewer))]
    if (card := card_on_table(state)) is not None:
        lines.append(f"Card: {card_words(card)}")
        if marked := [seat_name(seat) for seat in members_of(state.encounter.marked)]:
            lines.append(f"{marked_words(card).capitalize()}: {', '.join(marked)}")
    lines += [f"Piece {n + 1}: {square_names(squares)}" for n, squares in enumerate(pieces(state))]
    return "\n".join([*lines, prompt(state)])
