"""What the browser's table says of each decision, and shows between two of them."""

from ...core import count_bits, counted, has, seat_name
from ...drawing.guide import Guide, Menu, Moment, Past, Weight
from ..actions import BLOCK, Actions
from ..boards import SQUARE_NAMES
from ..cards import (
    ADVENTURE,
    CREW_LOST,
    CREW_NEEDED,
    PLANET_COUNT,
    STRENGTH,
    Adventure,
    Measure,
    Task,
)
from ..components import (
    ALIEN_NAMES,
    ARRIVAL,
    DIRECTIONS,
    HOLD_NUMBER,
    NONE,
    OPEN_PILES,
    PRICE,
    SLOTS,
    members_of,
)
from ..connectors import fit
from ..rules.adventures import task_in_hand
from ..rules.building import is_building
from ..rules.goods import dearest, holds_with_room, worth
from ..rules.launch import halves_so_far
from ..rules.payout import last_round
from ..rules.ship import add_load, best_fit, first_piece, humans, most_halves, remove_tile
from ..rules.track import flyers_ahead
from ..state import Phase, State
from .explanations import humans_on, ticks
from .picture import draw
from .recap import recap_of
from .text import goods_in, pieces, pool
from .words import (
    PRICES,
    bargain_words,
    card_title,
    halves_words,
    kind_words,
    terms_words,
    tile_note,
)

_ALIEN = "An alien takes a whole cabin. It counts as crew, but you must always keep a human."
_DOUBLES = "Each double counts only if you spend a charge on it."
_LESSONS = {
    Phase.REACH: "Build a ship with engines, cannons, cabins, batteries and holds before your "
    "clock runs out. The first to finish may start in front.",
    Phase.PURPLE_ALIEN: _ALIEN,
    Phase.BROWN_ALIEN: _ALIEN,
    Phase.POWER: f"{_DOUBLES} Charges are never refilled.",
    Phase.PAY: "Any battery can pay. Use up first the one that is likeliest to be hit.",
    Phase.LAND: "A planet takes one ship, and the leader chooses first. Days move you back.",
    Phase.OFFER: "Days move you back on the track. Once someone accepts, the offer is gone.",
    Phase.STOW: f"All your goods are stowed afresh, the dearest first. They sell for: {PRICES}.",
    Phase.LOSE_GOOD: "Your dearest goods go first. You choose only the hold.",
    Phase.LOSE_CHARGE: "With no goods left to lose, you lose charges instead.",
    Phase.LOSE_CREW: "You choose who leaves. With no human left, you must give up.",
    Phase.DEFEND: "A charge stops it. Otherwise the marked tile is lost, with all that it carries.",
    Phase.KEEP_PIECE: "Your ship has fallen apart. Every tile outside the piece you keep is lost.",
}
_NO_HUMAN = "You would have no human left, and would have to give up."
_AFTER_PEEKING = (
    "These cards will come up in this flight. Point at a name under your ship to read one again."
)
_SETBACKS = (
    "defeat",
    "weakest",
    "alien_leaves",
    "no_humans",
    "no_engines",
    "lapped",
    "time_out",
    "unused_tile",
)
_OTHER_NEWS = ("miss", "bounce", "shoot_down", "victory", "standoff", "days", "lose_good")


def lesson(state: State, seat: int) -> str:
    if state.phase == Phase.WELD:
        return f"{tile_note(state.players[seat].hand)} A placed tile stays for good."
    if state.phase == Phase.FLY_ON:
        reward = counted(ARRIVAL[state.round_number - 1, flyers_ahead(state, seat)], "credit")
        return f"Arriving in your present place pays {reward}. Giving up ends your flight for good."
    if state.phase == Phase.POWER and task_in_hand(state) == Task.COMPARE:
        if not (marked := members_of(state.encounter.marked)):
            return f"The weakest takes the penalty. You announce first, and lose a tie. {_DOUBLES}"
        least, who = halves_words(state.encounter.weakest), seat_name(marked[0])
        return f"The weakest so far is {who}. Reach {least} to escape the penalty. {_DOUBLES}"
    return _LESSONS[Phase(state.phase)]


def words(state: State, seat: int, action: int, usual: str) -> str:
    """A move names the tile in hand, the offer that it refuses, and the cargo that it loses."""
    player, card = state.players[seat], state.encounter.script
    match BLOCK[action], state.phase:
        case Actions.PLACE | Actions.SET_ASIDE, _:
            return usual.replace(" ", f" the {kind_words(player.hand)} ", 1)
        case Actions.RETURN, _:
            return usual.replace("tile", f"the {kind_words(player.hand)}", 1)
        case Actions.DECLINE, Phase.OFFER:
            return f"pass: refuse {bargain_words(card)}"
        case Actions.DECLINE, Phase.LAND:
            return "pass: land on no planet"
        case Actions.DECLINE, Phase.PURPLE_ALIEN | Phase.BROWN_ALIEN:
            return f"go without the {ALIEN_NAMES[state.phase - Phase.PURPLE_ALIEN]} alien"
        case Actions.DECLINE, Phase.POWER if task_in_hand(state) == Task.COMPARE:
            return f"{usual}: {_comparison(state)}"
        case Actions.KEEP, _ if cargo := worth(player.ship.goods):
            lost = cargo - _cargo_on(state, seat, pieces(state)[action - Actions.KEEP])
            return f"{usual} and {f'goods worth {lost}' if lost else 'no goods'}"
    return usual


def _comparison(state: State) -> str:
    """How the strength so far stands in a Combat Zone. A tie goes against the one ahead (GT-56)."""
    encounter = state.encounter
    if encounter.marked and halves_so_far(state) >= encounter.weakest:
        return "you escape the penalty"
    if not encounter.waiting:
        return "you are the weakest, and take the penalty"
    return "you take the penalty, unless a ship behind you has less"


def _cargo_on(state: State, seat: int, squares: int) -> int:
    """The worth of the goods on some squares."""
    ship = state.players[seat].ship
    tiles = (ship.tiles[square] for square in members_of(squares))
    held = (goods_in(state, tile) for tile in tiles if HOLD_NUMBER[tile] != NONE)
    return sum(count * PRICE[colour] for goods in held for colour, count in enumerate(goods))


def menu(state: State, seat: int) -> Menu:
    """Order the buttons: tiles and squares best fit first, and a refusal after what it refuses."""
    player = state.players[seat]
    if not is_building(state):
        is_answer = state.phase in (Phase.OFFER, Phase.POWER)
        return {
            "": [
                Actions.FLY_ON,
                Actions.ACCEPT,
                *Actions.POWER.actions,
                *[Actions.DECLINE] * is_answer,
            ],
            "Choose": [*Actions.LAND.actions, *Actions.KEEP.actions, *Actions.SQUARE.actions],
            "Or": [Actions.GIVE_UP, *[Actions.DECLINE] * (not is_answer)],
        }

    def grade(action: int) -> int:
        square, rotation = divmod(action - Actions.PLACE, DIRECTIONS)
        return fit(player.hand, rotation, player.ship.surrounds[square])

    squares = members_of(player.ship.frontier) if player.hand != NONE else []
    places = [Actions.PLACE + at * DIRECTIONS + way for at in squares for way in range(DIRECTIONS)]
    tiles = sorted(pool(state), key=lambda tile: -best_fit(player.ship, tile))
    return {
        "": [Actions.DRAW, Actions.RETURN, Actions.SET_ASIDE],
        "Place, neatest first": sorted(places, key=grade, reverse=True),
        "Peek at cards of the flight": Actions.PEEK.actions,
        "Finish": Actions.FINISH.actions,
        "Your slots": Actions.PICK_ASIDE.actions,
        "Face up, best fit first": [Actions.TAKE + tile for tile in tiles],
    }


def obstacles(state: State, seat: int) -> dict[int, str]:
    if is_building(state):
        return _building_obstacles(state, seat)
    if state.phase == Phase.LAND:
        planets = range(PLANET_COUNT[state.encounter.script])
        return {Actions.LAND + n: f"land on planet {n + 1}: it is taken" for n in planets}
    return {}


def _building_obstacles(state: State, seat: int) -> dict[int, str]:
    player, is_reaching = state.players[seat], state.phase == Phase.REACH
    why = "your hand is empty" if is_reaching else "a tile from a slot must be placed"
    no_slot = "both slots are full" if not (is_reaching or player.committed) else why
    found: dict[int, str] = {
        Actions.DRAW: "draw: " + ("no tile is left" if is_reaching else "your hand is full"),
        Actions.RETURN: f"return tile: {why}",
        Actions.SET_ASIDE: f"set aside: {no_slot}",
    }
    if not is_reaching:
        return found
    for pile in range(OPEN_PILES):
        why = "you have seen it" if has(player.peeked, pile) else "place a tile first"
        found[Actions.PEEK + pile] = f"peek at pile {pile + 1}: {why}"
    for number in range(state.seats):
        found[Actions.FINISH + number] = f"finish, to launch as number {number + 1}: it is taken"
    for slot in (slot for slot in range(SLOTS) if player.aside[slot] != NONE):
        tile = kind_words(player.aside[slot])
        found[Actions.PICK_ASIDE + slot] = f"pick up the {tile}: it fits nowhere"
    return found


def warning(state: State, seat: int, action: int) -> str:
    if is_building(state):
        return _building_warning(state, seat, action)
    ship, kind, card = state.players[seat].ship, BLOCK[action], state.encounter.script
    match kind, state.phase:
        case Actions.GIVE_UP, _:
            return "You would sit out the rest of this flight."
        case Actions.ACCEPT, _ if ADVENTURE[card] == Adventure.ABANDONED_SHIP:
            return _NO_HUMAN if ship.crew <= CREW_LOST[card] else ""
        case Actions.KEEP, _:
            return _piece_warning(state, seat, action - kind)
        case Actions.SQUARE, Phase.LOSE_CREW:
            return _NO_HUMAN if humans(ship) == 1 == humans_on(ship, 1 << action - kind) else ""
        case Actions.DECLINE, Phase.POWER if task_in_hand(state) == Task.SPEED:
            return "With no engine strength, you must give up." if not halves_so_far(state) else ""
        case Actions.DECLINE, Phase.POWER if not state.encounter.powered.sum():
            could_hold = (
                halves_so_far(state) < 2 * STRENGTH[card] <= most_halves(ship, Measure.CANNONS)
            )
            return "Powering your doubles would avoid this defeat." if could_hold else ""
        case Actions.DECLINE, Phase.STOW if holds_with_room(ship, dearest(state.encounter.tray)):
            return "A hold has room for this good."
        case Actions.DECLINE, Phase.DEFEND:
            return "One charge would save the tile."
    return ""


def _piece_warning(state: State, seat: int, index: int) -> str:
    options = pieces(state)
    crewed = [squares for squares in options if humans_on(state.players[seat].ship, squares)]
    if crewed and options[index] not in crewed:
        return _NO_HUMAN
    largest = max(map(count_bits, crewed or options))
    richest = max(_cargo_on(state, seat, squares) for squares in crewed or options)
    harms = [f"Another piece has {largest} tiles."] * (count_bits(options[index]) < largest)
    if _cargo_on(state, seat, options[index]) < richest:
        harms.append(f"Another piece carries goods worth {richest}.")
    return " ".join(harms)


def _building_warning(state: State, seat: int, action: int) -> str:
    player, kind = state.players[seat], BLOCK[action]
    if kind == Actions.FINISH:
        unused = sum(tile != NONE for tile in player.aside)
        tiles = counted(count_bits(player.ship.filled), "tile")
        lost = f" The {counted(unused, 'tile')} set aside would be lost." if unused else ""
        return f"You would build no more in this round, and fly with {tiles}.{lost}"
    if kind == Actions.TAKE and player.clock + ticks(state, action) >= state.deadline:
        return "Your time would run out before you could place it."
    return ""


def moment(state: State, seat: int | None, past: Past) -> Moment | None:
    event = past[-1]
    is_own = seat in (None, event.seat)
    is_chosen = len(past) > 1 and past[-2].kind in ("move", "accept")
    if event.kind == "seen_pile":
        return Moment(f"You peek at pile {event.facts['pile']}", Weight.WAITS, _AFTER_PEEKING)
    # No decision is pending, whatever the phase was when the last one was made.
    state.phase = Phase.REACH if event.kind in ("time_out", "unused_tile") else Phase.FLY_ON
    match event.kind:
        case "card":
            card = event.facts["card"]
            weight = Weight(seat is None or bool(state.players[seat].flying))
            return Moment(f"The next card is {card_title(card)}", weight, _card_detail(state, seat))
        case "lose_tile":
            player = state.players[state.current]
            remove_tile(player.ship, SQUARE_NAMES.index(event.facts["square"]))
            player.lost += 1
            is_whole = first_piece(player.ship, player.ship.filled) == player.ship.filled
            if not event.facts["broke_off"]:
                cause = f"The cause: {event.facts['cause']}."
                return Moment(event.text, Weight.MAJOR if is_own else Weight.MINOR, cause)
            if is_whole:
                return Moment(f"The other pieces of {seat_name(state.current)} break off")
        case "lose_occupant" if is_own and not is_chosen:
            add_load(
                state.players[state.current].ship, SQUARE_NAMES.index(event.facts["square"]), -1
            )
            return Moment(event.text)
        case "payout" if event.seat == state.seats - 1 and state.round_number < last_round(state):
            title = f"The payout of round {state.round_number}"
            return Moment(title, Weight.WAITS, "Only credits carry over to the next round.")
        case kind if is_own and kind in _SETBACKS:
            return Moment(event.text, Weight.MAJOR)
        case kind if is_own and kind in _OTHER_NEWS and not is_chosen:
            return Moment(event.text)
    return None


def _card_detail(state: State, seat: int | None) -> str:
    card, player = state.encounter.script, state.players[seat or 0]
    terms = f"{terms_words(card).capitalize()}."
    is_short = task_in_hand(state) == Task.SALVAGE and player.ship.crew < CREW_NEEDED[card]
    if is_short and player.flying and seat is not None:
        return f"{terms}\nYour crew of {player.ship.crew} is too small."
    return terms


def recap(state: State, seat: int | None, past: Past, caption: str) -> str | None:
    marks = recap_of(past, seat, caption)
    return draw(state, seat, marks) if caption or marks.card is not None or marks.payouts else None


GUIDE = Guide(lesson, menu, obstacles, warning, moment=moment, recap=recap, words=words)
