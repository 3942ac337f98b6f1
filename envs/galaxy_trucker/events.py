"""What the rules announce. Only the cards of an inspected pile are private (GT-15)."""

from ..core import SET, EventKinds, event, numbers, private_event
from .actions import DOUBLE_NAMES
from .boards import BOARD_NAMES, SQUARE_NAMES
from .cards import MEASURE_NAMES, MISSILE_NAMES, Adventure
from .components import ALIEN_NAMES, COLOURS, DIRECTION_NAMES, GOOD_NAMES, OCCUPANT_NAMES

# What destroys a tile: a Missile, or else the saboteur.
CAUSE_NAMES = (*MISSILE_NAMES, "sabotage")
_ADVENTURES = tuple(kind.name.lower().replace("_", " ") for kind in Adventure)


class Events(EventKinds):
    # Building.
    ROUND = event("Round {round} begins, on board {board}", round=int, board=BOARD_NAMES)
    DRAW = event("{seat} draws {tile:tile}", tile=int)
    TAKE = event("{seat} takes {tile:tile} from the pool", tile=int)
    PICK_UP = event("{seat} picks up {tile:tile} from a slot", tile=int)
    RETURN = event("{seat} returns {tile:tile}", tile=int)
    SET_ASIDE = event("{seat} sets {tile:tile} aside", tile=int)
    PLACE = event(
        "{seat} places {tile:tile} at {square} facing {facing}",
        tile=int,
        square=SQUARE_NAMES,
        facing=DIRECTION_NAMES,
    )
    PEEK = event("{seat} peeks at pile {pile}", pile=int)
    SEEN_PILE = private_event("Pile {pile} holds {cards:full}", pile=int, cards=SET)
    FINISH = event("{seat} finishes at tick {tick} and takes number {number}", tick=int, number=int)
    TIME_OUT = event("{seat} runs out of time and gets number {number}", number=int)
    UNUSED_TILE = event("{seat} loses the unused {tile:tile}", tile=int)
    ALIEN = event(
        "{seat} houses a {alien} alien at {square}", alien=ALIEN_NAMES, square=SQUARE_NAMES
    )
    # The cards.
    CARD = event("The next card is {card:card}", card=int, adventure=_ADVENTURES)
    NO_EFFECT = event("It has no effect on a lone flyer")
    POWER = event("{seat} powers a {double}", double=DOUBLE_NAMES)
    SPEND_CHARGE = event("{seat} spends a charge from {square}", square=SQUARE_NAMES)
    STRENGTH = event("{seat} has {measure} {halves:halves}", measure=MEASURE_NAMES, halves=int)
    WEAKEST = event("{seat} is the weakest")
    VICTORY = event("{seat} beats the enemy")
    STANDOFF = event("{seat} holds the enemy off")
    DEFEAT = event("{seat} is defeated")
    ACCEPT = event("{seat} accepts")
    PASS = event("{seat} passes")
    LAND = event("{seat} lands on planet {planet}", planet=int)
    REWARD = event("{seat} gains {credits:credits}", credits=int)
    DAYS = event("{seat} {days:days}, to position {position}", days=int, position=int)
    # Goods and crew.
    GOODS = event("{seat} receives {goods:goods}", goods=numbers(COLOURS))
    STOW = event("{seat} stows a {good} good at {square}", good=GOOD_NAMES, square=SQUARE_NAMES)
    DISCARD = event("{seat} discards a {good} good", good=GOOD_NAMES)
    LOSE_GOOD = event(
        "{seat} loses a {good} good from {square}", good=GOOD_NAMES, square=SQUARE_NAMES
    )
    LOSE_OCCUPANT = event(
        "{seat} loses {occupant:occupant} from {square}",
        occupant=OCCUPANT_NAMES,
        square=SQUARE_NAMES,
    )
    ALIEN_LEAVES = event(
        "The {alien} alien of {seat} leaves, with no life support", alien=ALIEN_NAMES
    )
    # Damage.
    PROJECTILE = event(
        "A {missile} from the {origin} comes on a roll of {roll}",
        missile=MISSILE_NAMES,
        origin=DIRECTION_NAMES,
        roll=int,
    )
    MISS = event("It misses {seat}")
    BOUNCE = event("It bounces off {seat} at {square}", square=SQUARE_NAMES)
    SHOOT_DOWN = event("{seat} shoots it down")
    DEFEND = event("{seat} stops it")
    SABOTAGE = event("The saboteur tries column {column}, row {row}", column=int, row=int)
    LOSE_TILE = event(
        "{seat} loses {tile:tile} at {square}{broke_off:broke}",
        tile=int,
        square=SQUARE_NAMES,
        cause=CAUSE_NAMES,
        broke_off=bool,
    )
    # The end of a flight.
    GIVE_UP = event("{seat} gives up")
    NO_HUMANS = event("{seat} has no humans left and must give up")
    NO_ENGINES = event("{seat} has no engine strength and must give up")
    LAPPED = event("{seat} is lapped and must give up")
    UNPLAYED_CARDS = event("The cards that never came: {cards:cards}", cards=SET)
    PAYOUT = event(
        "{seat} gets {arrival} for arriving, {looks} for looks and {sales} for goods, "
        "owes {losses} for lost tiles, which makes {:net}, and now has {credits:credits}",
        arrival=int,
        looks=int,
        sales=int,
        losses=int,
        credits=int,
    )
