"""Claim Jump: sealed bids for asteroids.

Each player has probes of power 1 to 4 and a secret contract for one of three ores. In each round an
asteroid of a random ore and a worth of 1 to 5 comes by, and all send a probe at once. The strongest
claims it. Tied probes claim nothing, or with `ties="all"` each gets the worth. The most worth wins,
counting 2 more for each claimed asteroid of one's own ore.
"""

import sys
from enum import IntEnum
from types import SimpleNamespace
from typing import Literal

from pydantic import Field

from astrozoo import envs
from astrozoo.envs.core import (
    ActionBlocks,
    Array,
    GameOptions,
    GameState,
    Outcome,
    Record,
    Stream,
    ViewRecord,
    announce,
    below,
    block,
    field,
    require,
    rule,
    seat_name,
    weight,
)
from astrozoo.envs.drawing import SEAT_COLOURS, Canvas

NAME, TITLE, VERSION, SIMULTANEOUS = "claim_jump", "Claim Jump", 0, True
WORDS = {"ore": ("ice", "iron", "gold")}
SEATS, PROBES, ORES, RICHEST, BONUS = 3, 4, 3, 5, 2
TIES_FOR_ALL = 1


class Options(GameOptions):
    players: int = Field(default=2, ge=2, le=SEATS, description="prospectors")
    ties: Literal["none", "all"] = Field(default="none", description="who gains from a tie")


class Phase(IntEnum):
    BIDDING = 0
    SEALED = 1
    OVER = 2


class Actions(ActionBlocks):
    SEND = block("bid a probe", "send 1", "send 2", "send 3", "send 4")
    WAIT = block("for a sealed seat in the Parallel form", "wait")


class StoredOptions(Record):
    ties: int = field("the option's index", 0, 1)


class Luck(Record):
    contracts: Stream = field("the deal")
    asteroids: Stream = field("what comes by")


class Player(Record):
    contract: int = field("its secret ore", 0, ORES - 1)
    bid: int = field("its sealed probe, or 0", 0, PROBES)
    spent: Array[int] = field("the probes of past rounds", 0, 1, PROBES)
    claims: Array[int] = field("its asteroids of each ore", 0, PROBES, ORES)
    worth: int = field("their worth", 0, PROBES * RICHEST)


class State(GameState):
    options: StoredOptions = field("the options")
    luck: Luck = field("the generators")
    rounds: int = field("rounds played", 0, PROBES)
    current: int = field("the seat that is asked", 0, SEATS - 1)
    ore: int = field("the asteroid's", 0, ORES - 1)
    worth: int = field("the asteroid's", 0, RICHEST)
    players: Array[Player] = field("by seat", shape=SEATS)


class SeatView(ViewRecord):
    probes: Array[int] = field("those that it had as the round began", shape=PROBES)
    claims: Array[int] = field("its asteroids of each ore", 0, PROBES, ORES)
    worth: int = field("their worth", 0, PROBES * RICHEST)


class View(ViewRecord):
    phase: Array[int] = field("the Phase, one-hot", shape=len(Phase))
    contract: Array[int] = field("the viewer's ore, one-hot", shape=ORES)
    bid: int = field("the viewer's sealed probe, or 0", 0, PROBES)
    ore: Array[int] = field("the asteroid's, one-hot", shape=ORES)
    worth: int = field("the asteroid's", 0, RICHEST)
    seats: Array[SeatView] = field("the viewer, then leftwards", shape=SEATS)
    players: int = field("the option", 2, SEATS)
    ties: int = field("1 for `all`", 0, 1)


@rule
def reset(state):
    for seat in range(state.seats):
        state.players[seat].contract = below(state.luck.contracts, ORES)
    sight_asteroid(state)


@rule
def sight_asteroid(state):
    state.ore = below(state.luck.asteroids, ORES)
    state.worth = 1 + below(state.luck.asteroids, RICHEST)
    announce("An asteroid of {:ore} comes by, worth {}", state.ore, state.worth)


@rule
def legal(state, seat, mask):
    if not state.players[seat].bid:
        for probe in range(PROBES):
            mask[Actions.SEND + probe] = 1 - state.players[seat].spent[probe]


@rule
def step(state, seat, action):
    state.players[seat].bid = 1 + action - Actions.SEND
    for offset in range(state.seats):
        other = (state.current + offset) % state.seats
        if not state.players[other].bid:
            state.current = other
            return
    settle(state)


@rule
def settle(state):
    best = leaders = 0
    for seat in range(state.seats):
        best = max(best, state.players[seat].bid)
    for seat in range(state.seats):
        leaders += state.players[seat].bid == best
    for seat in range(state.seats):
        player = state.players[seat]
        announce("{:seat} sends {}", seat, player.bid)
        if player.bid == best and (leaders == 1 or state.options.ties == TIES_FOR_ALL):
            player.claims[state.ore] += 1
            player.worth += state.worth
        player.spent[player.bid - 1] = 1
        player.bid = 0
    state.rounds += 1
    state.current = 0
    if state.rounds < PROBES:
        sight_asteroid(state)


@rule
def to_act(state):
    return state.current


@rule
def outcome(state):
    return Outcome.ENDED if state.rounds == PROBES else Outcome.PLAYING


@rule
def score(state, seat):
    return state.players[seat].worth


@rule
def total(player):
    return player.worth + BONUS * player.claims[player.contract]


@rule
def wins(state, seat):
    for other in range(state.seats):
        if total(state.players[other]) > total(state.players[seat]):
            return False
    return True


@rule
def observe(state, seat, view):
    own = state.players[seat]
    if state.rounds == PROBES:
        view.phase[Phase.OVER] = 1
    else:
        view.phase[Phase.SEALED if own.bid else Phase.BIDDING] = 1
    view.contract[own.contract] = view.ore[state.ore] = 1
    view.bid, view.worth = own.bid, state.worth
    view.players, view.ties = state.seats, state.options.ties
    for offset in range(state.seats):
        player, row = state.players[(seat + offset) % state.seats], view.seats[offset]
        row.worth = player.worth
        for probe in range(PROBES):
            row.probes[probe] = 1 - player.spent[probe]
        for ore in range(ORES):
            row.claims[ore] = player.claims[ore]


@rule
def resample(state, seat, stream):
    for other in range(state.seats):
        if other != seat:
            state.players[other].contract = below(stream, ORES)
            state.players[other].bid = 0
    if state.current != seat:
        state.current = (seat + 1) % state.seats


@rule
def check(state):
    require(state.current < state.seats <= SEATS, "a seat in play is asked")
    require(not state.players[state.current].bid, "the seat that is asked has not sealed")
    for seat in range(state.seats):
        player = state.players[seat]
        require(player.spent.sum() == state.rounds, "a probe is spent in each round")
        require(not player.bid or not player.spent[player.bid - 1], "a probe is sent once")


def describe(state, viewer):
    lines = [f"Asteroid: {WORDS['ore'][state.ore]}, worth {state.worth}"]
    lines += [f"{seat_name(seat)} has {score(state, seat)}" for seat in range(state.seats)]
    if viewer is not None:
        own = state.players[viewer]
        lines.append(f"Your contract: {WORDS['ore'][own.contract]}; your bid: {own.bid or 'none'}")
    return "\n".join(lines)


def explain(state, seat, action):
    return f"{Actions.names()[action]} to the {WORDS['ore'][state.ore]}"


def draw(state, viewer):
    canvas = Canvas(360, 150, TITLE)
    for row, line in enumerate(describe(state, viewer).splitlines()):
        canvas.text(20, 30 + 24 * row, line, fill=SEAT_COLOURS[0])
    return str(canvas)


class Weights(Record):
    thrift: float = weight("how much weaker a probe is than the asteroid's worth", 1.0)


@rule
def choose(view, mask, weights, luck):
    wanted = view.worth - weights.thrift
    best, gap = 0, 99.0
    for probe in range(PROBES):
        if mask[Actions.SEND + probe] and abs(probe + 1 - wanted) < gap:
            best, gap = probe, abs(probe + 1 - wanted)
    return Actions.SEND + best


BOT = SimpleNamespace(choose=choose, Weights=Weights, STYLES={"rash": {"thrift": -4.0}})
envs.register(sys.modules[__name__])
