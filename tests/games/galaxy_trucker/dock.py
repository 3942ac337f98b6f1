"""Positions for the rule tests. A ship is a dict from a square's name to (tile, rotation)."""

from astrozoo.envs.core import clear
from astrozoo.envs.galaxy_trucker import Phase
from astrozoo.envs.galaxy_trucker.boards import SQUARE_NAMES
from astrozoo.envs.galaxy_trucker.components import HOLD_NUMBER, Alien, members_of
from astrozoo.envs.galaxy_trucker.play import carry_on
from astrozoo.envs.galaxy_trucker.rules import adventures, flight
from astrozoo.envs.galaxy_trucker.rules.building import flip
from astrozoo.envs.galaxy_trucker.rules.ship import add_load, add_tile
from support import legal_names, new_state, play

GAME = "galaxy_trucker"
# The worked examples' ship. On boards I to III, rows 6, 7 and 8 are D, E and F.
SHIP_A = {
    "D7": (83, 0), "E6": (19, 0), "E5": (112, 2), "E8": (1, 0), "E9": (126, 0),
    "F7": (133, 0), "F6": (58, 0), "F8": (74, 0), "F9": (31, 0),
}  # fmt: skip
BARE = {}
HOLDS = {"E8": (33, 0), "E6": (47, 0)}  # a hold for two, and a special hold for one
ENGINE = {"F7": (61, 0)}


def at(name):
    return SQUARE_NAMES.index(name)


def names(squares):
    return {SQUARE_NAMES[square] for square in members_of(squares)}


def yard(*ships, **options):
    """The start of building, with these tiles already in place and player_0 to act."""
    state = new_state(GAME, **{"players": max(len(ships), 2), "timer_ticks": 30, **options})
    for player, ship in zip(state.players, ships, strict=False):
        for name, (tile, rotation) in ship.items():
            add_tile(player.ship, at(name), tile, rotation)
            if state.face_down[tile // 35] >> tile % 35 & 1:
                flip(state.face_down, tile)
    state.current = 0
    return state


def holding(tile, ship=BARE):
    """player_0 holds a tile, and keeps the turn for long."""
    state = yard(ship)
    flip(state.face_down, tile)
    state.players[0].hand, state.phase, state.players[1].clock = tile, Phase.WELD, 50
    return state


def in_flight(*ships, positions=None, **options):
    """These ships under way, in seat order unless placed. Ship A has its purple alien."""
    state = yard(*ships, **options)
    for seat in range(state.seats):
        player = state.players[seat]
        player.number, player.flying = seat + 1, seat < len(ships)
        player.position = positions[seat] if positions and player.flying else -2 * seat
        if player.flying and ships[seat].get("E9") == SHIP_A["E9"]:
            player.ship.aliens[Alien.PURPLE] = at("E8")
            add_load(player.ship, at("E8"), -1)
    clear(state.encounter)
    return state


def turn_over(state, card):
    """Resolve a card up to its first decision. One more card is to come."""
    spare = (card + 1) % 60
    state.piles[:] = 0
    state.piles[3], state.revealed = 1 << card | 1 << spare, 1 << card
    flight.begin_script(state, card)
    carry_on(state, False)
    return state


def rig(monkeypatch, *rolls):
    """Fix the dice. Returns the rolls not yet used."""
    left = list(rolls)
    for module in (flight, adventures):
        monkeypatch.setattr(module, "roll", lambda state: left.pop(0))
    return left


def give_goods(state, seat, square, goods):
    ship = state.players[seat].ship
    for colour in map("RYGB".index, goods):
        state.cargo[HOLD_NUMBER[ship.tiles[at(square)]], colour] += 1
        state.bank[colour] -= 1
        ship.goods[colour] += 1
        ship.loads[at(square)] += 1


def goods_of(state, seat):
    return "".join(map(str.__mul__, "RYGB", state.players[seat].ship.goods))


def each(state, field):
    """A field of every player, or of every ship."""
    players = list(state.players)[: state.seats]
    return [getattr(one if field in one.fields else one.ship, field) for one in players]


def moves(state):
    return legal_names(GAME, state)


def do(state, *actions):
    play(GAME, state, *actions)


def card_is_over(state):
    return state.phase == Phase.FLY_ON
