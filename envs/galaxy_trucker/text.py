"""The game in words."""

from ..core import count_bits, seat_name
from .actions import BLOCK, DOUBLE_NAMES, PIECES, Actions
from .boards import BOARD_NAMES, LABELS, LOSS_CAP, NO_CAP, PLACES, SQUARE_NAMES
from .building import count_tiles, is_building
from .cards import CARDS, DAYS, Measure
from .components import (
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
    has,
    members_of,
    tile_name,
)
from .connectors import CONNECTORS, JOINS, NOZZLE, SIDES, Edge
from .deck import deck, foreseen
from .goods import dearest, gain_from, worth
from .hits import piece, projectile, target
from .launch import halves_so_far, measure_counted
from .payout import last_round
from .play import wins
from .ship import CABINS, halves, kind_at, most_halves
from .state import Figure, Phase, Player, Ship, State
from .track import flyers_ahead
from .words import (
    MEASURE_NAMES,
    card_words,
    counted,
    goods_words,
    halves_words,
    occupant,
    offer_words,
    projectile_words,
    reward_words,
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
            return f"{'must place' if player.committed else 'holds'} {tile_name(player.hand)}"
        case Phase.PURPLE_ALIEN | Phase.BROWN_ALIEN:
            return f"may pick a cabin for a {ALIEN_NAMES[state.phase - Phase.PURPLE_ALIEN]} alien"
        case Phase.FLY_ON:
            return "may fly on or give up"
        case Phase.POWER:
            return f"has {_strength(state)} and may power a double"
        case Phase.PAY:
            return f"picks the battery that pays for {_strength(state)}"
        case Phase.LAND:
            return "may land on a planet"
        case Phase.OFFER:
            return f"may take {reward_words(encounter.script)}"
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


def _strength(state: State) -> str:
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
    """As "3", or "3-7" if charges could add to it."""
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


def _sides(tile: int, rotation: int) -> str:
    return "".join(str(SIDES[tile, rotation, way] - Edge.SMOOTH) for way in range(DIRECTIONS))


def _loose_tile(tile: int) -> str:
    capacity = f", holds {CAPACITY[tile]}" if CAPACITY[tile] else ""
    return f"{tile_name(tile)} ({_sides(tile, 0)}{capacity})"


def _bearing(tile: int, rotation: int) -> str:
    """Which way a cannon or a shield works."""
    if KIND[tile] == Kind.SHIELD:
        ways = DIRECTION_NAMES[rotation], DIRECTION_NAMES[(rotation + 1) % DIRECTIONS]
        return f", covering {' and '.join(ways)}"
    is_cannon = KIND[tile] in (Kind.CANNON, Kind.DOUBLE_CANNON)
    return f", pointing {DIRECTION_NAMES[NOZZLE[tile, rotation]]}" if is_cannon else ""


def _square_words(state: State, ship: Ship, square: int) -> str:
    tile, rotation, load = ship.tiles[square], ship.rotations[square], ship.loads[square]
    words = f"{SQUARE_NAMES[square]} {KIND_NAMES[KIND[tile]]} {_sides(tile, rotation)}"
    if HOLD_NUMBER[tile] != NONE:
        return f"{words}, {goods_words(goods_in(state, tile))} of {CAPACITY[tile]}"
    if square in list(ship.aliens):
        return f"{words}, {occupant(ship, square)}"
    if CAPACITY[tile]:
        return f"{words}, {counted(load, 'human' if has(CABINS, KIND[tile]) else 'charge')}"
    return words + _bearing(tile, rotation)


def _names(squares: int) -> str:
    return " ".join(SQUARE_NAMES[square] for square in members_of(squares))


def _player_lines(state: State, seat: int, viewer: int | None) -> list[str]:
    player, ship = state.players[seat], state.players[seat].ship
    name = seat_name(seat) + " (you)" * (seat == viewer)
    facts = ", ".join(f"{figure} {value}" for figure, value in figures(player).items())
    lines = [f"{name}: {counted(player.credits, 'credit')}; {standing(state, seat)}; {facts}"]
    squares = [_square_words(state, ship, square) for square in members_of(ship.filled)]
    lines.append(f"  Ship: {'; '.join(squares) or 'nothing left'}")
    if is_building(state) and seat == viewer:
        lines.append(f"  Free squares: {_names(ship.free) or 'none'}")
    if player.hand != NONE:
        lines.append(f"  In hand: {_loose_tile(player.hand)}")
    slots = enumerate(player.aside)
    lines += [f"  Slot {slot + 1}: {_loose_tile(tile)}" for slot, tile in slots if tile != NONE]
    if player.peeked:
        lines.append(f"  Piles seen: {', '.join(str(n + 1) for n in members_of(player.peeked))}")
    return lines


def row_labels(state: State) -> dict[int, int]:
    """The dice label of each row of the grid that the board uses."""
    return {row: label for (row, _), (label, _) in LABELS[state.board].items()}


def describe(state: State, viewer: int | None) -> str:
    rows = {SQUARE_NAMES[PLACES.index(at)][0]: row for at, (row, _) in LABELS[state.board].items()}
    dice = ", ".join(f"{name} on {label}" for name, label in rows.items())
    lines = [heading(state), f"{_LEGEND} Rolls strike a column by its number, and row {dice}."]
    for seat in range(state.seats):
        lines += _player_lines(state, seat, viewer)
    if is_building(state):
        lines.append(
            f"Building ends at tick {state.deadline}; face down: {count_tiles(state.face_down)}"
        )
        lines.append(f"Face up: {', '.join(map(_loose_tile, pool(state))) or 'nothing'}")
    elif state.phase != Phase.OVER:
        lines.append(f"Cards left: {count_bits(deck(state))}; bank: {goods_words(state.bank)}")
    if viewer is not None:
        lines += [f"To come: {card_words(card)}" for card in members_of(foreseen(state, viewer))]
    if (card := card_on_table(state)) is not None:
        lines.append(f"Card: {card_words(card)}")
        if marked := [seat_name(seat) for seat in members_of(state.encounter.marked)]:
            lines.append(f"So far it falls on: {', '.join(marked)}")
    lines += [f"Piece {n + 1}: {_names(squares)}" for n, squares in enumerate(pieces(state))]
    return "\n".join([*lines, prompt(state)])


def explain(state: State, seat: int, action: int) -> str:
    player, kind = state.players[seat], BLOCK[action]
    index, card = action - kind, state.encounter.script
    match kind:
        case Actions.PLACE:
            return _explain_placement(player.ship, player.hand, *divmod(index, DIRECTIONS))
        case Actions.TAKE:
            return f"take {_loose_tile(index)}"
        case Actions.PICK_ASIDE:
            return f"pick up {tile_name(player.aside[index])} from slot {index + 1}"
        case Actions.POWER:
            return f"power a {DOUBLE_NAMES[index]}"
        case Actions.LAND:
            gain = gain_from(state, player.ship, card, index)
            offer = f"{offer_words(card, index)} for {counted(DAYS[card], 'day')}"
            return f"land on planet {index + 1}: {offer}, adding up to {gain} in worth"
        case Actions.ACCEPT:
            return f"take {reward_words(card)}"
        case Actions.KEEP:
            return f"keep piece {index + 1}: {_names(pieces(state)[index])}"
        case Actions.SQUARE:
            return _explain_pick(state, player.ship, index)
        case Actions.DECLINE:
            return _explain_refusal(state)
    return Actions(kind).labels[index]


def _explain_placement(ship: Ship, tile: int, square: int, rotation: int) -> str:
    exposed = CONNECTORS[tile] - 2 * count_bits(JOINS[ship.surrounds[square]])
    turns = f" after {counted(rotation, 'turn')}" if rotation else ""
    where = f"{SQUARE_NAMES[square]}{turns} as {_sides(tile, rotation)}{_bearing(tile, rotation)}"
    return f"place at {where} (exposed {exposed:+})"


def _explain_pick(state: State, ship: Ship, square: int) -> str:
    name = SQUARE_NAMES[square]
    if state.phase in (Phase.PURPLE_ALIEN, Phase.BROWN_ALIEN):
        return f"house the {ALIEN_NAMES[state.phase - Phase.PURPLE_ALIEN]} alien at {name}"
    if state.phase == Phase.STOW:
        good = GOOD_NAMES[dearest(state.encounter.tray)]
        return f"stow the {good} good in the {KIND_NAMES[kind_at(ship, square)]} at {name}"
    if state.phase == Phase.LOSE_GOOD:
        return f"lose a {GOOD_NAMES[dearest(ship.goods)]} good from {name}"
    verb = {Phase.PAY: "spend", Phase.DEFEND: "stop it with"}.get(Phase(state.phase), "lose")
    return f"{verb} {occupant(ship, square)} from {name}"


def _explain_refusal(state: State) -> str:
    if state.phase == Phase.POWER:
        return f"announce {_strength(state)}"
    if state.phase == Phase.STOW:
        return f"discard the {GOOD_NAMES[dearest(state.encounter.tray)]} good"
    if state.phase == Phase.DEFEND:
        return f"take the hit at {SQUARE_NAMES[target(state)]}"
    return "pass" if state.phase in (Phase.LAND, Phase.OFFER) else "go without this alien"
