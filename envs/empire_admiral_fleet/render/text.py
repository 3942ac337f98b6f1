"""The game in words."""

from ...core import has, seat_name
from ...utils.text import seats_words
from ..components import DICE, EMPIRE_NAMES, NOBODY, ROLE_NAMES, ROLES, Empire
from ..options import Mode
from ..rules.match import top_total
from ..rules.powers import round_score, turn_score
from ..rules.turn import in_force, loose_dice, roll_limit
from ..state import Phase, State
from .words import ROLE_FACES, UNITS, dice_words


def heading(state: State) -> str:
    """The round and what is played for."""
    options = state.options
    stakes = (f"first to {options.target_wins} wins", f"pot {state.pot}", "solitaire")
    return f"Round {state.round_number} of at most {options.max_rounds}, {stakes[options.mode]}"


def prompt(state: State) -> str:
    """The pending decision, or the result."""
    who, turn = seat_name(state.current), state.turn
    if state.phase == Phase.OVER:
        if state.options.mode == Mode.SOLITAIRE:
            return f"The match is over, with {top_total(state)} points"
        top = sum(1 << n for n in range(state.seats) if state.players[n].total == top_total(state))
        return f"The match is over, won by {seats_words(top)}"
    if state.phase != Phase.ROLLING:
        return f"{who} names a victim for {Phase(state.phase).name.title()}"
    limit = max(roll_limit(turn, state.options), turn.rolls)
    if turn.kept < ROLES:
        return f"{who}, roll {turn.rolls} of {limit}: needs {next_role(state)}"
    return f"{who}, roll {turn.rolls} of {limit}: stopping scores {turn_score(turn, state.options)}"


def next_role(state: State) -> str:
    """The die that is needed next, as "a 5 as Admiral"."""
    return f"{ROLE_FACES[state.turn.kept]} as {ROLE_NAMES[state.turn.kept]}"


def canceller(state: State, die: int) -> str:
    """The name of the symbol in force that cancels a die's power, if any (EAF-15 to EAF-17)."""
    symbols = in_force(state.turn, state.options)
    if has(symbols, Empire.TARKA):
        return EMPIRE_NAMES[Empire.TARKA] * (die != Empire.TARKA)
    spared = die in (Empire.ZUUL, Empire.SOLFORCE)
    return EMPIRE_NAMES[Empire.ZUUL] * (has(symbols, Empire.ZUUL) and not spared)


def has_power(state: State, die: int) -> bool:
    """Whether a die's symbol does anything at this table. Alone, there is nobody to rob."""
    is_idle = state.seats == 1 and die in (Empire.HIVER, Empire.LIIR)
    return has(state.options.powers, die) and not is_idle


def _symbols(state: State) -> str:
    return ", ".join(
        EMPIRE_NAMES[die] + (f" (cancelled by {by})" if (by := canceller(state, die)) else "")
        for die in range(DICE)
        if has(in_force(state.turn, state.options), die)
    )


def standing(state: State, seat: int) -> str:
    """A player's part in this round."""
    result = state.players[seat].result
    if not result.playing:
        return "sits this round out"
    if not result.finished:
        return "rolling" if seat == state.current else "yet to roll"
    if not result.qualified:
        return "did not qualify"
    if has(result.powers, Empire.ZUUL):
        return "wiped out by the Zuul"
    colonies = " + ".join(str(value) for value in result.colonies if value) or "0"
    notes = [f"scores {round_score(result)}: colonies {colonies}"]
    notes += [f"stole {result.gained}"] * bool(result.gained)
    notes += [f"robbed of {result.lost}"] * bool(result.lost)
    notes += ["doubled"] * has(result.powers, Empire.MORRIGI)
    notes += ["safe with Tarka"] * has(result.powers, Empire.TARKA)
    notes += [f"claim on {seat_name(result.claim)}"] * (result.claim != NOBODY)
    return ", ".join(notes)


def describe(state: State, viewer: int | None) -> str:
    turn, unit = state.turn, UNITS[state.options.mode]
    kept = [f"{ROLE_NAMES[role]} {EMPIRE_NAMES[turn.roles[role]]}" for role in range(turn.kept)]
    lines = [
        heading(state),
        *(
            f"{seat_name(seat)}{' (you)' * (seat == viewer)}: "
            f"{unit} {state.players[seat].total}; {standing(state, seat)}"
            for seat in range(state.seats)
        ),
        f"Kept: {', '.join(kept) or 'nothing'}",
        f"{'Colony' if turn.kept == ROLES else 'Loose'} dice: {dice_words(turn, loose_dice(turn))}",
        f"In force: {_symbols(state) or 'nothing'}",
        prompt(state),
    ]
    return "\n".join(lines)
