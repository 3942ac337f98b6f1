"""The 32 encounter cards as one tree of what the table hears (SF-54, SF-59).

Cards that have behaved alike so far share a node, so the node is public and only the card is
secret: `FOLLOWING[node, branch, card]` is the next node, and `CARDS_AT[node]` the cards that
pass through one.
"""

import json
from enum import IntEnum
from importlib import resources
from typing import Any

import numpy as np

from ..core import table
from .components import RESOURCE_NAMES

_TEXT = resources.files(__package__).joinpath("encounters.json").read_text("utf-8")
PROGRAMS: list[list[Any]] = list(json.loads(_TEXT).values())
ENCOUNTERS = len(PROGRAMS)
BRANCHES = 4
# The root, where every card starts and ends.
NO_ENCOUNTER = 0


class Op(IntEnum):
    GIFT = 0
    ASK = 1
    FIGHT = 2
    RACE = 3
    DRIVES = 4
    SHAKE = 5
    FAME = 6
    GET = 7
    TAKE = 8
    PAY = 9
    TAKE_OTHER = 10
    REFUND = 11
    CONFISCATE = 12
    ROB = 13
    COLLECT = 14
    UPGRADE = 15
    SCRAP = 16
    GROUND = 17
    JUMP = 18
    TRADE_SHIP = 19
    WEAR = 20
    COUNCIL = 21
    RESHUFFLE = 22
    REDRAW = 23


QUESTIONS = {
    "merchant": "A merchant appears. How many cards do you give?",
    "unmasked": "The merchant was a pirate. Attack?",
    "demand": "A pirate wants 2 cards. Pay?",
    "swap": "A pirate offers 2 cards for 1. Deal?",
    "raid": "For 1 card a pirate will rob your opponents. Hire him?",
    "flee": "A pirate attacks. Run?",
    "distress": "A ship is falling into a sun. Help?",
    "rescue": "A pirate is attacking another ship. Help?",
    "warp": "Space is warped here. Try a jump?",
    "traveller": "The Travellers ask for alms. How many cards do you give?",
}
PROMPTS = len(QUESTIONS)
_WORDS = {
    **{prompt: index for index, prompt in enumerate(QUESTIONS)},
    **{resource: index for index, resource in enumerate(RESOURCE_NAMES)},
    **{"L1": 1, "L2": 2, "R1": -1, "R2": -2},
}
Line = tuple[Op, int, int]


def parse(operation: list[Any]) -> tuple[Line, list[list[Any]]]:
    """An operation as (op, subject, amount), and its sub-programs; one empty for an effect.

    The subject is a prompt, a resource, or seats to the left.
    """
    name, *arguments = operation
    subject = next((_WORDS[each] for each in arguments if isinstance(each, str)), 0)
    amount = next((each for each in arguments if isinstance(each, int)), 0)
    branches = [each for each in arguments if isinstance(each, list)]
    return (Op[name.upper()], subject, amount), branches or [[]]


class _Tree:
    def __init__(self) -> None:
        self.lines: list[Line] = [(Op.REDRAW, 0, 0)]
        self.cards = [0]
        self.nodes: dict[tuple[int, int, Line], int] = {}
        self.links: dict[tuple[int, int, int], int] = {}
        for card, program in enumerate(PROGRAMS):
            self.add(card, NO_ENCOUNTER, 0, program)

    def add(self, card: int, parent: int, branch: int, program: list[Any]) -> None:
        if not program:
            return
        line, branches = parse(program[0])
        node = self.nodes.setdefault((parent, branch, line), len(self.lines))
        if node == len(self.lines):
            self.lines.append(line)
            self.cards.append(0)
        self.cards[node] |= 1 << card
        self.links[parent, branch, card] = node
        for index, sub_program in enumerate(branches):
            self.add(card, node, index, sub_program + program[1:])


_TREE = _Tree()
NODES = len(_TREE.lines)
OP, SUBJECT, AMOUNT = (table(column) for column in zip(*_TREE.lines, strict=True))
CARDS_AT = table(_TREE.cards)
_following = np.full((NODES, BRANCHES, ENCOUNTERS), NO_ENCOUNTER)
_following[tuple(np.array(list(_TREE.links)).T)] = list(_TREE.links.values())
FOLLOWING = table(_following, np.int16)
WEAR_CARDS = sum(1 << card for card, program in enumerate(PROGRAMS) if ["reshuffle"] in program)
