"""What the symbols do when a turn ends, and a player's score (EAF-12, EAF-16 to EAF-25)."""

import numpy as np

from ...core import announce, has, lowest_bit, rule, seat_after, table
from ..components import ALL_DICE, COLONY_DICE, NOBODY, ROLES, SYMBOL, Empire
from ..events import Events
from ..options import StoredOptions
from ..state import Phase, Result, State, Turn
from .faces import pips_on, showing
from .turn import in_force, loose_dice


def _uncancelled(symbols: int) -> int:
    """Tarka cancels all other symbols; failing that, Zuul does (EAF-16, EAF-17)."""
    return symbols & (1 << Empire.TARKA) or symbols & (1 << Empire.ZUUL) or symbols


_APPLYING = table([_uncancelled(symbols) for symbols in range(ALL_DICE + 1)], np.int8)


@rule
def applying(turn: Turn, options: StoredOptions) -> int:
    """The powers that count if the turn ends now."""
    return int(_APPLYING[in_force(turn, options)]) if turn.kept == ROLES else 0


@rule
def worth(face: int) -> int:
    """A symbol is worth no colonies (EAF-13)."""
    return face * (face != SYMBOL)


@rule
def multiplier(powers: int) -> int:
    """Zuul wipes a score out and Morrigi doubles it (EAF-17, EAF-18)."""
    return (1 + has(powers, Empire.MORRIGI)) * (not has(powers, Empire.ZUUL))


@rule
def turn_score(turn: Turn, options: StoredOptions) -> int:
    """What stopping now would score, before any theft."""
    if turn.kept < ROLES:
        return 0
    colonies = loose_dice(turn) & ~showing(turn, SYMBOL)
    return pips_on(turn, colonies) * multiplier(applying(turn, options))


@rule
def round_score(result: Result) -> int:
    """Doubling comes after thefts in both directions (EAF-25)."""
    colonies = result.colonies[0] + result.colonies[1] + result.colonies[2]
    return (colonies + result.gained) * multiplier(result.powers)


@rule
def record_result(turn: Turn, options: StoredOptions, result: Result) -> None:
    """Fix whether the player qualified and which powers apply (EAF-24, step 1)."""
    result.finished, result.qualified = True, turn.kept == ROLES
    result.powers = applying(turn, options)
    if result.qualified:
        loose = loose_dice(turn)
        for slot in range(COLONY_DICE):
            result.colonies[slot] = worth(turn.faces[lowest_bit(loose)])
            loose &= loose - 1


@rule
def is_exposed(result: Result) -> bool:
    """Nothing can be taken from a player with Tarka, or one who is wiped out (EAF-21)."""
    return result.powers & (1 << Empire.TARKA | 1 << Empire.ZUUL) == 0


@rule
def steal(state: State, thief: int, seat: int) -> None:
    """Take the victim's lowest numbered colony die that is not yet stolen (EAF-21, EAF-22)."""
    victim, lowest = state.players[seat].result, NOBODY
    for slot in range(COLONY_DICE):
        value = victim.colonies[slot]
        if value and (lowest == NOBODY or value < victim.colonies[lowest]):
            lowest = slot
    if lowest == NOBODY or not is_exposed(victim):
        announce(Events.NO_THEFT, thief, seat)
        return
    announce(Events.THEFT, thief, seat, victim.colonies[lowest])
    state.players[thief].result.gained += victim.colonies[lowest]
    victim.lost += victim.colonies[lowest]
    victim.colonies[lowest] = 0


@rule
def resolve_claims(state: State) -> None:
    """Hiver claims on the current player, in the order declared (EAF-22; EAF-24, step 2)."""
    for offset in range(state.seats):
        thief = seat_after(state, state.starter, offset)
        if state.players[thief].result.claim == state.current:
            state.players[thief].result.claim = NOBODY
            steal(state, thief, state.current)


@rule
def victims(state: State, phase: int) -> int:
    """Whom Liir or Hiver may name, as a set in which the left neighbour is 0 (EAF-19, EAF-20)."""
    power = Empire.LIIR if phase == Phase.LIIR else Empire.HIVER
    offsets = 0
    if has(state.players[state.current].result.powers, power):
        for offset in range(1, state.seats):
            other = state.players[seat_after(state, state.current, offset)].result
            if other.playing and other.finished == (phase == Phase.LIIR):
                offsets |= 1 << (offset - 1)
    return offsets


@rule
def name_victim(state: State, seat: int) -> None:
    if state.phase == Phase.LIIR:
        steal(state, state.current, seat)
    else:
        announce(Events.CLAIM, state.current, seat)
        state.players[state.current].result.claim = seat
