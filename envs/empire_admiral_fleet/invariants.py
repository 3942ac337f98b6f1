"""The invariants of the rules, by their numbers there.

`check_playable` holds those that compiled code relies on. An edited position may break the others.
"""

from ..core import count_bits, has, require, rule
from .components import BEST_SCORE, DICE, NOBODY, SYMBOL, Empire
from .options import Mode
from .play import legal_set
from .rules.powers import is_exposed, round_score
from .rules.turn import loose_dice
from .state import ALL_CREDITS, Phase, State


@rule
def check_playable(state: State) -> None:
    require(state.seats <= len(state.players), "there are at most six seats")
    require(max(state.current, state.starter) < state.seats, "the turn is with a seat in play")
    require(
        count_bits(loose_dice(state.turn)) == DICE - state.turn.kept, "1: kept dice are distinct"
    )
    for seat in range(state.seats):
        require(state.players[seat].result.claim < state.seats, "6: a claim is on a seat in play")
    if state.options.mode == Mode.POT:
        require(_credits(state) <= ALL_CREDITS, "7: a table has at most 600 credits")
    if state.phase != Phase.OVER:
        result = state.players[state.current].result
        require(result.playing, "the turn is with a player of this round")
        require(legal_set(state) != 0, "8: there is a legal action")


@rule
def check(state: State) -> None:
    check_playable(state)
    _check_dice(state)
    _check_results(state)
    if state.options.mode == Mode.POT:
        dealt = state.seats * state.options.start_credits
        require(_credits(state) == dealt, "7: credits are conserved")
    require(state.round_number <= state.options.max_rounds, "8: a match ends by max_rounds")
    if state.phase != Phase.OVER:
        finished = state.players[state.current].result.finished
        require(finished == (state.phase != Phase.ROLLING), "a player has one turn a round")


@rule
def _credits(state: State) -> int:
    credits = state.pot
    for seat in range(state.seats):
        credits += state.players[seat].total
    return credits


@rule
def _check_dice(state: State) -> None:
    turn = state.turn
    for role in range(turn.kept):
        require(turn.faces[turn.roles[role]] == SYMBOL - role, "1: kept dice show 6, 5, 4")
    if turn.kept and turn.roles[0] == Empire.TARKA and has(state.options.powers, Empire.TARKA):
        require(turn.rolls < 4, "2: a Tarka Empire never rolls four times")


@rule
def _check_results(state: State) -> None:
    balance = 0
    for seat in range(state.seats):
        result = state.players[seat].result
        balance += result.gained - result.lost
        require(round_score(result) <= BEST_SCORE, "3: no score is above 30")
        require(result.qualified or not round_score(result), "3: only the qualified score")
        if not is_exposed(result):
            require(result.gained == result.lost == 0, "5: Tarka and Zuul neither gain nor lose")
        if result.claim != NOBODY:
            victim = state.players[result.claim].result
            require(victim.playing and not victim.finished, "6: a claim awaits its victim's turn")
    require(balance == 0, "4: points stolen equal points lost")
