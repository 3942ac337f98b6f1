"""`expert` in the dice game: the bot throws on to the end of the turn, many times over."""

from ....envs.core import Array, ViewRecord, field, has, rule, seat_after
from ....envs.empire_admiral_fleet import State
from ....envs.empire_admiral_fleet.components import COLONY_DICE, NOBODY, SEATS, Empire
from ....envs.empire_admiral_fleet.options import Mode
from ....envs.empire_admiral_fleet.rules.powers import is_exposed, round_score

_BEST = 22


class Features(ViewRecord):
    players: int = field("seats at the table", 1, SEATS)
    mode: Array[int] = field("one-hot", shape=len(Mode))
    rounds_left: int = field("rounds that may follow this one", 0, 12)
    to_go: Array[int] = field("round wins still needed: by the seat, and the best rival", 0, 5, 2)
    lead: int = field("its total less the best rival's", -12, 12)
    pot: int = field("credits in the pot", 0, 12)
    playing: int = field("is in this round")
    finished: int = field("has had its turn")
    wait: int = field("turns until its own", 0, SEATS - 1)
    to_come: int = field("rivals who have yet to take theirs", 0, SEATS - 1)
    score: int = field("its points in this round", 0, _BEST)
    to_beat: int = field("the best of its rivals", 0, _BEST)
    margin: int = field("the difference, once it has finished", -2, 6)
    loot: Array[int] = field("the best colony open to theft: its own, and a rival's", 0, 5, 2)
    doubled: Array[int] = field("finished with Morrigi: the seat, and a rival", shape=2)
    claims: Array[int] = field("Hiver claims: made by it, and waiting on it", 0, 2, 2)


@rule
def observe(state: State, seat: int, out: Features) -> None:
    own, options, best = state.players[seat], state.options, 0
    out.players, out.mode[options.mode], out.pot = state.seats, 1, state.pot
    out.rounds_left = options.max_rounds - state.round_number
    out.playing, out.finished = own.result.playing, own.result.finished
    out.wait = seat_after(state, seat, -state.current) * (not own.result.finished)
    for other in range(state.seats):
        result, side = state.players[other].result, int(other != seat)
        if side:
            best = max(best, state.players[other].total)
            out.to_come += result.playing > result.finished
        if result.qualified:
            out.score += round_score(result) * (1 - side)
            out.to_beat = max(out.to_beat, round_score(result) * side)
            out.doubled[side] |= has(result.powers, Empire.MORRIGI)
            out.claims[side] += result.claim == seat if side else result.claim != NOBODY
            for slot in range(COLONY_DICE):
                out.loot[side] = max(out.loot[side], result.colonies[slot] * is_exposed(result))
    out.margin = (out.score - out.to_beat) * own.result.finished
    out.lead = (own.total - best) * (state.seats > 1)
    if options.mode == Mode.ROUNDS:
        out.to_go[0], out.to_go[1] = options.target_wins - own.total, options.target_wins - best


@rule
def clock(state: State) -> int:
    return SEATS * state.round_number + seat_after(state, state.current, -state.starter)


@rule
def period(state: State) -> int:
    return state.round_number


EXPERT = {
    "Features": Features,
    "observe": observe,
    "clock": clock,
    "period": period,
    "budget": 2000,
    "margin": 0.3,
    "spread": 10.0,
}
