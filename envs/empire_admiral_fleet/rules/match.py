"""Rounds, the pot and the end of the match (EAF-2 to EAF-4, EAF-26 to EAF-32)."""

from ...core import announce, clear, count_bits, has, pick_member, rule, seat_after
from ..components import NOBODY
from ..events import Events
from ..options import Mode
from ..state import Phase, State
from .powers import round_score
from .turn import first_roll


@rule
def able_to_play(state: State) -> int:
    """The set of seats in the next round: in pot mode, those who can pay the ante (EAF-29)."""
    seats = 0
    for seat in range(state.seats):
        if state.options.mode != Mode.POT or state.players[seat].total >= state.options.ante:
            seats |= 1 << seat
    return seats


@rule
def begin_round(state: State) -> None:
    seats = able_to_play(state)
    state.round_number += 1
    for seat in range(state.seats):
        player = state.players[seat]
        clear(player.result)
        player.result.playing, player.result.claim = has(seats, seat), NOBODY
        if player.result.playing and state.options.mode == Mode.POT:
            player.total -= state.options.ante
            state.pot += state.options.ante
    state.starter = pick_member(state.luck.starter, seats)  # EAF-4
    announce(Events.ROUND, state.starter, state.round_number)
    begin_turn(state, state.starter)


@rule
def begin_turn(state: State, seat: int) -> None:
    state.current, state.phase = seat, Phase.ROLLING
    first_roll(state.turn, seat, state.luck.dice[seat])


@rule
def pass_dice(state: State) -> None:
    """Play passes clockwise; after the last turn the round is scored (EAF-4)."""
    for offset in range(1, state.seats):
        seat = seat_after(state, state.current, offset)
        if state.players[seat].result.playing and not state.players[seat].result.finished:
            begin_turn(state, seat)
            return
    score_round(state)
    if match_is_over(state):
        end_match(state)
    else:
        begin_round(state)


@rule
def round_winners(state: State) -> int:
    """The set of seats that win the round. A score of 0 never does (EAF-26, EAF-27)."""
    best, winners = 1, 0
    for seat in range(state.seats):
        points = round_score(state.players[seat].result)
        if points > best:
            best, winners = points, 0
        if points == best:
            winners |= 1 << seat
    return winners if state.options.ties or count_bits(winners) == 1 else 0


@rule
def score_round(state: State) -> None:
    if state.options.mode == Mode.SOLITAIRE:
        state.players[0].total += round_score(state.players[0].result)  # EAF-32
        return
    winners = round_winners(state)
    if not winners:
        announce(Events.ROUND_DRAWN, NOBODY, state.round_number)
        return
    announce(Events.ROUND_WON, NOBODY, state.round_number, winners)
    if state.options.mode == Mode.POT:
        share_pot(state, winners)
    else:
        for seat in range(state.seats):
            state.players[seat].total += has(winners, seat)


@rule
def share_pot(state: State, seats: int) -> None:
    """Equal shares, rounded down; the remainder stays in the pot (EAF-27, EAF-30)."""
    share = state.pot // count_bits(seats)
    for seat in range(state.seats):
        if has(seats, seat) and share:
            announce(Events.POT, seat, share)
            state.players[seat].total += share
            state.pot -= share


@rule
def top_total(state: State) -> int:
    best = 0
    for seat in range(state.seats):
        best = max(best, state.players[seat].total)
    return best


@rule
def match_is_over(state: State) -> bool:
    """EAF-28, EAF-30 and EAF-32."""
    if state.round_number >= state.options.max_rounds:
        return True
    if state.options.mode == Mode.POT:
        return count_bits(able_to_play(state)) < 2
    return state.options.mode == Mode.ROUNDS and top_total(state) >= state.options.target_wins


@rule
def end_match(state: State) -> None:
    last_players = 0
    for seat in range(state.seats):
        last_players |= state.players[seat].result.playing << seat
    share_pot(state, last_players)  # EAF-30
    state.phase = Phase.OVER
    announce(Events.END, NOBODY)
