"""What a seat sees, which in this game is everything but future rolls."""

from ..core import Array, Grid, ViewRecord, field
from .components import BEST_SCORE, COLONY_DICE, DICE, ROLES, SEATS, SYMBOL
from .options import Mode
from .state import ALL_CREDITS, Phase

_PHASES = len(Phase)
_MODES = len(Mode)
LEAD = 10


class SeatView(ViewRecord):
    waiting: int = field("is in this round and has yet to finish a turn")
    to_act: int = field("holds the dice")
    total: int = field("round wins, credits or solitaire points", 0, ALL_CREDITS)
    lead: int = field("that total less the viewer's, within 10", -LEAD, LEAD)
    score: int = field("points in this round so far", 0, BEST_SCORE)
    doubled: int = field("finished with Morrigi")
    loot: Array[int] = field("the worth of each colony die open to theft", 0, 5, COLONY_DICE)
    claim: int = field("the seat that its Hiver claim awaits, plus 1; 0 for none", 0, SEATS)


class View(ViewRecord):
    phase: Array[int] = field("the Phase, one-hot", shape=_PHASES)
    faces: Grid = field("each loose die's face, one-hot; zeros if kept", shape=(DICE, SYMBOL))
    empire: Array[int] = field("the die kept as Empire, one-hot", shape=DICE)
    kept: Array[int] = field("the number of roles filled, one-hot", shape=ROLES + 1)
    rolls: Array[int] = field("rolls used, from 1 to 4, one-hot", shape=4)
    rolls_left: int = field("rolls that remain as things stand", 0, 3)
    bonus: int = field("the SolForce bonus is earned")
    in_force: Array[int] = field("the symbols in force", shape=DICE)
    turn_score: int = field("what stopping now would score, before thefts", 0, BEST_SCORE)
    to_beat: int = field("the best score of the other seats in this round", 0, BEST_SCORE)
    seats: Array[SeatView] = field("the viewer, then leftwards; zeros if absent", shape=SEATS)
    round_number: int = field("counted from 1", 1, 100)
    rounds_left: int = field("rounds that may follow this one, up to 10", 0, 10)
    wins_needed: int = field("round wins that the viewer still needs", 0, 10)
    pot: int = field("credits in the pot, up to 60", 0, 60)
    players: int = field("the option", 1, SEATS)
    mode: Array[int] = field("rounds, pot or solitaire, one-hot", shape=_MODES)
    target_wins: int = field("the option", 1, 10)
    max_rounds: int = field("the option", 1, 100)
    start_credits: int = field("the option", 1, 100)
    ante: int = field("the option", 1, 10)
    ties: int = field("1 for `share`")
    colony_reroll: int = field("1 for `any`")
    forced_keep: int = field("the option")
    powers: Array[int] = field("the powers that work", shape=DICE)
