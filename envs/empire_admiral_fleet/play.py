"""The order of play: which decision is pending, and what each action does."""

from ..core import Mask, Outcome, announce, count_bits, lowest_bit, rule, seat_after, spread
from .actions import ACTION_COUNT, BLOCK, Actions
from .events import Events
from .options import Mode
from .rules.match import begin_round, pass_dice, top_total
from .rules.powers import name_victim, record_result, resolve_claims, round_score, victims
from .rules.turn import dice_actions, keep, roll_again
from .state import Phase, State


@rule
def reset(state: State) -> None:
    if state.options.mode == Mode.POT:
        for seat in range(state.seats):
            state.players[seat].total = state.options.start_credits
    begin_round(state)


@rule
def legal_set(state: State) -> int:
    if state.phase == Phase.ROLLING:
        return dice_actions(state.turn, state.options)
    return 0 if state.phase == Phase.OVER else victims(state, state.phase) << Actions.TARGET


@rule
def legal(state: State, seat: int, mask: Mask) -> None:
    actions = legal_set(state) if seat == state.current else 0
    spread(mask, 0, ACTION_COUNT, actions)


@rule
def step(state: State, seat: int, action: int) -> None:
    """Forced moves follow at once, but for a seat's first: so every seat acts in every match."""
    state.players[seat].has_acted = True
    while True:
        play(state, action)
        actions = legal_set(state)
        if count_bits(actions) * state.players[state.current].has_acted != 1:
            return
        action = lowest_bit(actions)


@rule
def play(state: State, action: int) -> None:
    seat, kind = state.current, BLOCK[action]
    if kind == Actions.KEEP:
        keep(state.turn, seat, action - kind)
    elif kind == Actions.STOP:
        result = state.players[seat].result
        record_result(state.turn, state.options, result)
        announce(Events.STOP, seat, round_score(result), result.qualified, result.powers)
        resolve_claims(state)
        next_power(state)
    elif kind == Actions.TARGET:
        name_victim(state, seat_after(state, seat, action - kind + 1))
        next_power(state)
    else:
        roll_again(state.turn, state.options, seat, action, state.luck.dice[seat])


@rule
def next_power(state: State) -> None:
    """Liir, then Hiver; one that has no target lapses (EAF-23, EAF-24)."""
    if state.phase == Phase.ROLLING and victims(state, Phase.LIIR):
        state.phase = Phase.LIIR
    elif state.phase != Phase.HIVER and victims(state, Phase.HIVER):
        state.phase = Phase.HIVER
    else:
        pass_dice(state)


@rule
def to_act(state: State) -> int:
    return state.current


@rule
def outcome(state: State) -> int:
    return Outcome.ENDED if state.phase == Phase.OVER else Outcome.PLAYING


@rule
def wins(state: State, seat: int) -> bool:
    """Everyone with the most round wins, or the most credits (EAF-28, EAF-30)."""
    return state.players[seat].total == top_total(state)


@rule
def score(state: State, seat: int) -> int:
    """An ante counts until its round is settled, so a match's changes add up to EAF-31."""
    player = state.players[seat]
    staked = state.options.mode == Mode.POT and state.phase != Phase.OVER and player.result.playing
    return player.total + state.options.ante * staked
