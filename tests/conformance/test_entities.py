"""The tables that the games declare say what their views, actions and states do."""

import functools
import re

import numpy as np
import pytest

from astrozoo import agents, envs
from astrozoo.envs.galaxy_trucker.boards import COLUMN_NAMES, ROW_NAMES
from support import DICE, decisions_at, every_game, samples

STARFARERS, TRUCKER, PRINCE = "starfarers", "galaxy_trucker", "merchant_prince"
both_kinds = pytest.mark.parametrize("kind", ["default", "full"])


class Seen:
    """Positions of every phase of a game, as tables."""

    def __init__(self, game, kind):
        self.spec, self.states = envs.spec(game, observation=kind), samples(game)
        self.decisions = decisions_at(game, self.states)
        self.observations = getattr(self.decisions, f"{kind}_observation")
        self.tables = self.spec.split(self.observations)
        self.present = self.spec.present(self.tables)

    def column(self, table, field):
        return self.tables[table][..., self.spec.entities[table].columns_of(field)]

    def follow(self, table, reference):
        return self.spec.follow(self.tables, table, reference)

    def players(self):
        """Each position's number, each row of the table `seats`, and that seat's true record."""
        for game, (state, viewer) in enumerate(zip(self.states, self.decisions.seat, strict=True)):
            for row in range(state["seats"]):
                yield game, row, state["players"][(viewer + row) % state["seats"]]


@functools.cache
def seen_in(game, kind="full"):
    return Seen(game, kind)


def rows(found):
    return sorted(found[found >= 0].tolist())


def members(bits):
    return [member for member in range(63) if int(bits) >> member & 1]


@every_game
@both_kinds
def test_the_tables_hold_the_whole_view_in_the_games_units(game, kind):
    seen = seen_in(game, kind)
    views = seen.decisions.full_view if kind == "full" else seen.decisions.view
    numbers = np.frombuffer(views.tobytes(), np.int16).reshape(len(views), -1)
    covered = np.zeros(numbers.shape[1], np.bool_)
    for name, table in seen.spec.entities.items():
        assert seen.tables[name].shape == (len(views), table.rows, len(set(table.columns)))
        assert (seen.tables[name] == numbers[:, table.index].clip(table.low, table.high)).all()
        assert not (name == "global" and covered[table.index].any())
        covered[table.index] = True
        for column, label in enumerate(table.columns):
            field = functools.reduce(lambda at, key: at[key], label.split("[")[0].split("."), views)
            if field.shape == (len(views), table.rows):
                bounds = table.low[column], table.high[column]
                assert (seen.tables[name][..., column] == field.clip(*bounds)).all()
    assert covered.all()


@every_game
@both_kinds
def test_a_legal_action_picks_a_row_that_is_present(game, kind):
    seen = seen_in(game, kind)
    assert len(seen.spec.action_targets) == seen.spec.action_space.n
    for position, action in np.argwhere(seen.decisions.action_mask):
        if target := seen.spec.action_targets[action]:
            assert seen.present[target.table][position, target.row], seen.spec.action_names[action]


def numbered(pattern, table, first=0):
    return pattern, table, lambda spec, word: int(word) - first


def named(pattern, table, names):
    return pattern, table, lambda spec, word: list(spec.components[names]).index(word)


def cell(spec, word):
    return ROW_NAMES.index(word[0]) * 9 + COLUMN_NAMES.index(word[1:])


def port(spec, word):
    side, _, nth = word.split()
    return 2 * (int(nth[0]) - 1) + (side == "north")


def double(spec, word):
    return ["double engine", "front double cannon", "side double cannon"].index(word)


# What the name of an action says that it picks: a pattern, the table, and the row of the match.
NAMES = {
    DICE: [named("keep (.*)", "dice", "die_names"), numbered(r"target \+(.)", "seats")],
    PRINCE: [
        named("(?:buy|discard) (.*)", "cards", "card_names"),
        numbered("(?:trade|raid) (.)", "zones", 1),
    ],
    TRUCKER: [
        (r"(?:pick|place at) ([A-I]\d+).*", "ship", cell),
        ("power (.*)", "doubles", double),
        numbered(r"take .* (\d+)", "tiles"),
        numbered("pick up slot (.)", "aside", 1),
        numbered("peek at pile (.)", "piles", 1),
        numbered("land on planet (.)", "planets", 1),
        numbered("keep piece (.)", "pieces", 1),
    ],
    STARFARERS: [
        numbered(r".* site (\d+)", "sites"),
        numbered(r".* \+(.)", "seats"),
        numbered("fly ship (.)", "fleet", 1),
        ("launch (.*) port", "ports", port),
        named("(?:offer|request|pay|take) (.*)", "resources", "resource_names"),
        named("head for (.*)", "bases", "base_names"),
        named("pick (.*)", "friendships", "friendship_names"),
    ],
}


@pytest.mark.parametrize("game", NAMES)
@both_kinds
def test_an_action_picks_the_row_that_its_name_says(game, kind):
    spec = envs.spec(game, observation=kind)
    for name, target in zip(spec.action_names, spec.action_targets, strict=True):
        said = (
            (table, row_of(spec, match[1]))
            for pattern, table, row_of in NAMES[game]
            if (match := re.fullmatch(pattern, name))
        )
        assert target == next(said, None), name


@pytest.mark.parametrize(
    ("game", "block", "field"),
    [
        (DICE, "KEEP", "faces"),
        (PRINCE, "BUY", "cards.hand"),
        (TRUCKER, "PLACE", "ship.fit"),
        (TRUCKER, "SQUARE", "ship.kind"),
        (TRUCKER, "LAND", "planets.free"),
        (STARFARERS, "LAUNCH", "ports.vacant"),
        (STARFARERS, "FLY", "fleet.waiting"),
        (STARFARERS, "PAY", "hand"),
        (STARFARERS, "ROB", "seats.cards"),
    ],
)
def test_the_row_of_a_legal_action_shows_why_it_is_legal(game, block, field):
    seen = seen_in(game, "default")
    actions = seen.spec.action_blocks[block]
    legal = np.argwhere(seen.decisions.action_mask[:, actions])
    assert len(legal)
    for position, number in legal:
        table, row = seen.spec.action_targets[actions[number]]
        assert seen.column(table, field)[position, row].any()


@pytest.mark.parametrize("game", NAMES)
def test_the_seats_that_play_are_present(game):
    for players in envs.spec(game).player_counts:
        spec, batch = envs.spec(game), envs.make_batch(game, 1, players=players)
        (seats,) = spec.present(spec.split(batch.reset(seed=0).observation))["seats"]
        assert np.flatnonzero(seats).tolist() == list(range(players))


def test_the_references_of_the_dice_game():
    seen, claims = seen_in(DICE), 0
    powers, victims = seen.follow("seats", "results.powers"), seen.follow("seats", "seats.claim")
    for game, row, player in seen.players():
        result, viewer = player["result"], seen.decisions.seat[game]
        assert rows(powers[game, row]) == members(result["powers"])
        victim = [(result["claim"] - viewer) % seen.states[game]["seats"]]
        claims += (has_claim := result["qualified"] and result["claim"] >= 0)
        assert rows(victims[game, row]) == (victim if has_claim else [])
    assert claims


def test_the_references_of_merchant_prince():
    seen = seen_in(PRINCE)
    for game, row, player in seen.players():
        state, viewer, report = seen.states[game], seen.decisions.seat[game], player["report"]
        assert seen.follow("seats", "merchants.zone")[game, row] == player["zone"] - 1
        assert seen.follow("seats", "last_turn.zone")[game, row] == report["zone"] - 1
        if not player["ruined_on"]:
            assert seen.follow("seats", "seats.zone")[game, row].max() == player["zone"] - 1
        enemy = [(report["enemy"] - viewer) % state["seats"]] if report["fought"] else []
        assert rows(seen.follow("seats", "last_turn.enemy")[game, row]) == enemy
        assert (
            seen.follow("global", "bound_for")[game] == state["secrets"][viewer]["plan"]["zone"] - 1
        )
    assert seen.follow("seats", "merchants.zone").max() > 0


def test_the_references_of_galaxy_trucker():
    seen = seen_in(TRUCKER)
    cells, tiles = seen.spec.components["square_cell"], seen.spec.entities["tiles"].rows
    owners, laid = seen.follow("cells", "seat")[..., 0], seen.follow("cells", "ships.cells.tile")
    for game, row, player in seen.players():
        assert seen.follow("seats", "truckers.hand")[game, row] == player["hand"]
        assert (seen.follow("seats", "truckers.aside")[game, row] == player["aside"]).all()
        assert rows(seen.follow("seats", "truckers.peeked")[game, row]) == members(player["peeked"])
        for square in members(player["ship"]["filled"]):
            tile, at = player["ship"]["tiles"][square], 81 * row + cells[square]
            assert (owners[game, at], laid[game, at]) == (row, tile if tile < tiles else -1)
        if row == 0 and seen.column("global", "hand.tile")[game].any():
            assert seen.follow("global", "hand.tile")[game] == player["hand"]
            assert (seen.follow("aside", "aside.tile")[game, :, 0] == player["aside"]).all()
    for game, card, _ in np.argwhere((piles := seen.follow("cards", "deck.pile")) >= 0):
        assert card in members(seen.states[game]["piles"][piles[game, card, 0]])
    for table in ("ship", "cells"):
        found = seen.follow(table, "neighbours")
        game, row, direction = np.nonzero(found >= 0)
        assert (found[game, row, direction] - row == np.take([-9, 1, 9, -1], direction)).all()
        assert (found[:, 40] >= 0).any(axis=0).all()
    assert (piles >= 0).any()


def test_the_references_of_starfarers():
    seen = seen_in(STARFARERS)
    follow, games = functools.cache(seen.follow), np.arange(len(seen.states))[:, None]
    for game, row, player in seen.players():
        for table, reference, bits in (
            ("sites", "settlements.owner", "sites"),
            ("docks", "docks.owner", "docks"),
            ("planets", "planets.seen_by", "seen"),
        ):
            own = (follow(table, reference)[game] == row).any(axis=1)
            assert np.flatnonzero(own).tolist() == members(player[bits])
        assert rows(follow("seats", "holdings.friends")[game, row]) == members(player["cards"])
        assert rows(follow("seats", "holdings.chips")[game, row]) == members(player["chips"])
        origins = follow("transports", "transports.origin")[game]
        ships = player["ships"][player["ships"]["launched"] > 0]
        assert rows(origins[follow("transports", "seat")[game] == row]) == sorted(ships["point"])

    # The point of a ship that stands still shows the ship's owner.
    points, owners = follow("transports", "transports.point")[..., 0], follow("transports", "seat")
    alone = (points[:, :, None] == points[:, None]).sum(axis=2) == 1
    assert (follow("points", "points.ship")[games, points] == owners)[alone].all()
    # The viewer's fleet stands where its transports do, but in a jump it shows the aim.
    own = points[games, follow("fleet", "transport")[..., 0]]
    shown = seen.column("fleet", "fleet.place") == seen.spec.components["point_xy"][own]
    jumping = np.isin(seen.states["phase"], [seen.spec.Phase.JUMP, seen.spec.Phase.AIM])
    assert shown[seen.present["fleet"] & ~jumping[:, None]].all()
    # A site yields what its planets do, and the bases count their docks.
    pips = seen.column("planets", "planets.pips")[games[..., None], follow("sites", "planets"), 0]
    resources = follow("planets", "resource")[0, follow("sites", "planets")[0], 0]
    mine = seen.column("sites", "sites.mine")
    income = np.einsum("gsp,spr->gr", pips * mine, np.eye(5, dtype=int)[resources])
    assert (income == seen.column("resources", "seats.income[0]")[..., 0]).all()
    bases = np.eye(4, dtype=int)[follow("docks", "base")[0, :, 0]]
    docked = seen.column("docks", "docks.owner").sum(axis=2) @ bases
    assert (docked == seen.column("bases", "bases.docked")[..., 0]).all()
    assert alone.any()
    tables = seen.spec.components
    beside = tables["planet_points"][follow("sites", "planets")[0], follow("sites", "point")[0]]
    assert beside.all()
    point, side = np.nonzero((onward := follow("points", "neighbours")[0]) >= 0)
    assert (tables["point_distances"][point, onward[point, side]] == 1).all()


def test_a_friendship_card_belongs_to_a_base_where_the_seat_has_docked():
    batch, bot = (
        envs.make_batch(STARFARERS, 8, observation="full"),
        agents.make("scripted", STARFARERS),
    )
    spec, step, offered = envs.spec(STARFARERS, observation="full"), batch.reset(seed=0), 0
    while offered < 20:
        step = batch.step(bot.act(batch.decisions()))
        for game, card in np.argwhere(step.action_mask[:, spec.action_blocks["BEFRIEND"]]):
            tables, offered = spec.split(step.observation[game]), offered + 1
            (base,) = spec.follow(tables, "friendships", "base")[card]
            assert tables["bases"][base, spec.entities["bases"].columns.index("bases.mine")]


def test_the_default_observation_has_no_reference_to_a_table_that_it_lacks():
    assert not envs.spec(STARFARERS).entities["sites"].references
    assert "points" not in envs.spec(STARFARERS).entities
