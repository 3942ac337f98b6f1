"""What the rules announce, and to whom (SF-64)."""

from ..core import SEAT, EventKinds, event, numbers, private_event
from .board import DIRECTION_NAMES, FACE_NAMES, HOME_PLANETS
from .components import (
    BEAD_NAMES,
    CARD_NAMES,
    ITEM_NAMES,
    RACE_NAMES,
    RESOURCE_NAMES,
    RESOURCES,
    UPGRADE_NAMES,
)
from .programs import Op

_CARDS = numbers(RESOURCES)
_EFFECTS = tuple(op.name.lower() for op in Op)


class Events(EventKinds):
    # The set-up.
    START = event("{seat} starts", home_chits=numbers(HOME_PLANETS))
    PLACE_COLONY = event("{seat} places a colony on site {site}", site=int)
    PLACE_SPACEPORT = event("{seat} places a spaceport on site {site}", site=int)
    # The roll, and cards that change hands.
    ROLL = event("Turn {turn}: {seat} rolls {roll}", turn=int, roll=int)
    GAIN = event("{seat} gets {count} {resource}", resource=RESOURCE_NAMES, count=int)
    SHORTAGE = event("The bank is short of {resource}, so nobody gets any", resource=RESOURCE_NAMES)
    DISCARD = event("{seat} discards 1 {resource}", resource=RESOURCE_NAMES)
    THEFT = event("{seat} takes a card from {victim}", victim=SEAT)
    STOLEN_CARD = private_event(
        "The card that {seat} took from {victim} is {resource}",
        victim=SEAT,
        resource=RESOURCE_NAMES,
    )
    SUPPLY = event("The supply deck is made up of {cards:cards}", cards=_CARDS)
    DRAW = event("{seat} draws a supply card")
    DRAWN_CARD = private_event("The card that {seat} drew is {resource}", resource=RESOURCE_NAMES)
    # Trade. `gives` and `gets` are always the actor's.
    BANK = event("{seat} pays the bank {count} {resource}", resource=RESOURCE_NAMES, count=int)
    OFFER = event("{seat} offers {:deal}", gives=_CARDS, gets=_CARDS)
    COUNTER = event("{seat} counters with {:deal}", gives=_CARDS, gets=_CARDS)
    ACCEPT = event("{seat} accepts", gives=_CARDS, gets=_CARDS)
    DECLINE = event("{seat} declines")
    NO_DEAL = event("No deal is made")
    DEAL = event(
        "{partner} gives {seat} {gets:cards} for {gives:cards}",
        partner=SEAT,
        gives=_CARDS,
        gets=_CARDS,
    )
    # Building.
    BUY = event("{seat} pays for a {item}", item=ITEM_NAMES)
    LAUNCH = event("{seat} launches a {item} at {point:point}", item=ITEM_NAMES, point=int)
    SPACEPORT = event("{seat} makes the colony on site {site} a spaceport", site=int)
    UPGRADE = event("{seat} fits a {upgrade}", upgrade=UPGRADE_NAMES)
    # Friendship and fame.
    BEFRIEND = event("{seat} picks {card}", card=CARD_NAMES)
    CHIP = event("{seat} takes the chip of the {race}", race=RACE_NAMES)
    BUY_FAME = event("{seat} pays 1 goods for fame")
    AID = event("{seat} calls for Aid")
    FAME = event("{seat} now has {fame} fame", fame=int)
    # Encounters.
    SHAKE = event("{seat} shakes {first} and {second}", first=BEAD_NAMES, second=BEAD_NAMES)
    ENCOUNTER = event("{seat} draws an encounter")
    ENCOUNTER_LINE = event("{node:line}", node=int, effect=_EFFECTS)
    GIFT = event("{seat} gives {count}", count=int)
    ANSWER = event("{seat} answers {answer}", answer=("yes", "no"))
    PAY = event("{seat} pays 1 {resource}", resource=RESOURCE_NAMES)
    CONTEST = event(
        "{seat} {result} against {rival}, {own} to {theirs}",
        rival=SEAT,
        result=("wins", "loses"),
        own=int,
        theirs=int,
    )
    SCRAP = event("{seat} loses a {upgrade}", upgrade=UPGRADE_NAMES)
    ENCOUNTER_END = event("That was encounter card {card}", card=int)
    # Flight.
    FLIGHT = event("{seat} flies ship {ship} at speed {speed}", ship=int, speed=int)
    STEP = event("It steps {direction} to {point:point}", direction=DIRECTION_NAMES, point=int)
    FLY_TO = event("It flies to {point:point}", point=int)
    JUMP = event("Ship {ship} jumps to {point:point}", ship=int, point=int)
    NO_JUMP = event("{seat} declines the jump")
    STOP = event("It stops at {point:point}", point=int)
    LOOK = event("{seat} looks at {planet:planet}", planet=int)
    SEEN_CHIT = private_event(
        "The chit that {seat} sees on {planet:planet} is {chit:face}", planet=int, chit=FACE_NAMES
    )
    CLEAR = event(
        "{seat} clears {hazard:face} from {planet:planet}: now {chit:face}",
        planet=int,
        hazard=FACE_NAMES,
        chit=FACE_NAMES,
    )
    COLONY = event(
        "{seat} founds a colony on {:site}", site=int, first_chit=FACE_NAMES, second_chit=FACE_NAMES
    )
    OUTPOST = event("{seat} founds an outpost on {point:point}", point=int)
    # The end.
    WIN = event("{seat} wins with {points} points", points=int)
    CUT_OFF = event("The game is cut off after {turns} turns", turns=int)
