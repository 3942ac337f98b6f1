"""Words and pictures, in a position of every phase."""

import re

import pytest

from astrozoo.envs import starfarers as game
from games.starfarers.table import COLONY_SHIP, TRADE_SHIP, Table
from support import legal_names, new_state, play

HAND = (3, 3, 3, 2, 2)
OFFER = ("offer food", "request ore", "propose")
WIN = ["yellow red", "black blue"]


def rich():
    return Table().deal(HAND, HAND, HAND).fit(1, 1, 1)


def placing(*moves):
    state = new_state("starfarers", setup="experienced")
    play("starfarers", state, *moves)
    return state


def aided():
    table = rich().deal(HAND, HAND, HAND, HAND).befriend("Aid")
    for seat in (1, 2, 3):
        table.state.players[seat].fame = 8
    return table.play("aid from +1")


def jumping():
    return rich().meet(25, shakes=WIN).play("yes")


def docking():
    return rich().ships((TRADE_SHIP, 152)).take_off().fly(162)


POSITIONS = {
    "PLACE": (placing, "colony on site 0 (food "),
    "FIRST_SHIP": (lambda: placing("spaceport on site 2"), "build a trade ship"),
    "LAUNCH": (lambda: rich().ships().play("build trade ship"), "1 step north-east of site 2"),
    "DISCARD": (lambda: rich().roll(7), "discard 1 ore"),
    "THEFT": (lambda: Table().deal((), (1,), (1,)).roll(7), "rob player_2"),
    "RELIEF": (lambda: rich().befriend("Relief").roll(9), "take ore"),
    "MAIN": (rich, "bank 2 goods for 1 ore"),
    "AID": (aided, "take Aid from player_3"),
    "OFFER": (lambda: rich().play(*OFFER[:2]), "propose 1 food for 1 ore"),
    "REPLY": (lambda: rich().play(*OFFER), "get 1 food for 1 ore from player_0"),
    "COUNTER": (lambda: rich().play(*OFFER, "offer ore"), "ask for 1 fuel"),
    "CLOSE": (lambda: rich().play(*OFFER, "accept", "decline"), "get 1 ore for 1 food from"),
    "GIFT": (lambda: rich().meet(1), "give 0 cards"),
    "QUESTION": (lambda: rich().meet(9), "yes"),
    "PAY": (lambda: rich().meet(9).play("yes"), "pay 1 goods"),
    "TAKE": (lambda: rich().meet(23, shakes=WIN).play("yes"), "take fuel"),
    "COLLECT": (lambda: rich().meet(1).play("give 0"), "hand over 1 ore"),
    "UPGRADE": (lambda: rich().meet(21, shakes=WIN).play("yes"), "add a cannon"),
    "SCRAP": (lambda: rich().meet(28).play("give 0"), "scrap drive"),
    "JUMP": (jumping, "aim the jump at site 30 (fuel ?, carbon ?)"),
    "AIM": (lambda: jumping().play("head for site 30"), "jump and land at site 30"),
    "NEXT_SHIP": (
        lambda: rich().ships((COLONY_SHIP, 105), (TRADE_SHIP, 56)).take_off(),
        "fly colony ship 1, now at site 12",
    ),
    "FLY": (docking, "found an outpost on dock 1 of the Green Folk"),
    "BEFRIEND": (lambda: docking().play("found"), "pick Harvest ore: 1 more ore"),
    "OVER": (lambda: Table(max_turns=1).ships().play("end trading"), ""),
}
# These moves are picked from the list beside the picture.
UNDRAWN = ("bank", "buy", "end", "propose", "accept", "decline", "give", "yes", "no", "scrap")


@pytest.mark.parametrize("phase", game.Phase)
def test_every_phase_is_explained_and_its_moves_can_be_clicked(phase):
    reach, words = POSITIONS[phase.name]
    state = reach()
    state = getattr(state, "state", state)
    assert state.phase == phase
    names, seat = game.Actions.names(), state.current
    legal = [names.index(name) for name in legal_names("starfarers", state)]
    moves = [game.explain(state, seat, action) for action in legal]
    assert len(set(moves)) == len(moves)
    assert words in "\n".join(moves)
    assert f"player_{seat} (you)" in game.describe(state, seat)
    assert "(you)" not in game.describe(state, None) + game.draw(state, None)
    clickable = " ".join(re.findall('data-action="(.*?)"', game.draw(state, seat))).split()
    undrawn = {names[action] for action in set(legal) - set(map(int, clickable))}
    assert all(name.startswith(UNDRAWN) for name in undrawn), undrawn
