"""Every branch of every encounter card, and the operations in them (SF-53 to SF-59)."""

import itertools
import json
import re
from collections import Counter
from pathlib import Path

import pytest

from astrozoo.envs.starfarers import programs
from games.starfarers.table import COLONY_SHIP, EMPTY, TRADE_SHIP, Table

RULES = Path(__file__).parents[3] / "docs" / "rules" / "starfarers.md"
CARDS = json.loads(re.search(r"```json\n(.*?)```", RULES.read_text("utf-8"), re.DOTALL)[1])
SEATS = {"L1": 1, "L2": 2, "R1": 3, "R2": 2}
LOW, MID, HIGH = "black blue", "blue yellow", "yellow red"
PAIRS = [" ".join(pair) for pair in itertools.combinations(("black", "blue", "yellow", "red"), 2)]
ORE = (5, 0, 0, 0, 0)


def courses(program):
    """Each way through a card as printed in the rules: (operation, branch) pairs."""
    if not program:
        yield []
        return
    branches = [part for part in program[0] if isinstance(part, list)]
    for branch, inner in enumerate(branches or [[]]):
        for rest in courses(inner + program[1:]):
            yield [(program[0], branch), *rest]


def script(course):
    """The moves and shakes that take a course, and the changes that its text promises."""
    moves, shakes, change = [], [], Counter()
    for (name, *arguments), branch in course:
        number = next((part for part in arguments if isinstance(part, int)), 0)
        if name == "gift":
            moves += [f"give {branch}"]
            name, number = "pay", branch
        if name in ("fight", "race"):
            shakes += [LOW, HIGH] if branch else [HIGH, LOW]
        match name:
            case "ask":
                moves += [("yes", "no")[branch]]
            case "shake":
                shakes += [(LOW, MID, HIGH)[branch]]
            case "pay":
                moves += ["pay ore"] * number
                change["ore"] -= number
            case "take" | "take_other":
                moves += ["take fuel"] * number
                change["fuel"] += number
            case "get":
                change[arguments[0]] += number
            case "refund" | "confiscate":
                change["ore" if name == "refund" else "fuel"] = 0
            case "rob" | "collect":
                moves += ["pay goods"] * 3 * (name == "collect")
                change["goods"] += 3
            case "upgrade" | "scrap":
                moves += ["add cannon" if name == "upgrade" else "scrap cannon"]
                change["cannons"] += 1 if name == "upgrade" else -1
            case "jump":
                moves += ["head for site 30", "land", "stop"]
                change.update(["jumped", "first ship done"])
            case "trade_ship":
                moves += ["launch south of 1st port"]
                change["ships"] += 1
            case "ground":
                change["first ship done"] += 1
            case "fame":
                change["fame"] += number
            case "redraw":
                moves += ["give 0"]
    return moves, shakes, {key: count for key, count in change.items() if count}


def facts(table):
    me = table.me
    return {
        **dict(zip(("ore", "fuel", "carbon", "food", "goods"), me.hand, strict=True)),
        "fame": me.fame,
        "cannons": me.upgrades[1],
        "ships": sum(ship.launched for ship in me.ships),
        "jumped": me.ships[0].point == 294,
        "first ship done": table.state.turn.flown,
    }


@pytest.mark.parametrize(
    ("card", "course"),
    [
        pytest.param(card, course, id=f"{card}-{''.join(str(branch) for _, branch in course)}")
        for card in range(1, 31)
        for course in courses(CARDS[str(card)])
    ],
)
def test_every_branch_does_what_the_card_says(card, course):
    goods = (0, 0, 0, 0, 2)
    table = Table().deal(ORE, goods, goods, goods).ships((COLONY_SHIP, 56), (COLONY_SHIP, 57))
    table.me.fame = 4
    for seat in range(4):
        table.fit(drives=1, cannons=1, seat=seat)
    for (name, *arguments), branch in course:
        if name == "drives" and branch:
            table.fit(drives=2, cannons=1, seat=SEATS[arguments[0]])
    before, (moves, shakes, change) = facts(table), script(course)
    table.meet(card, 29, shakes=shakes).play(*moves)
    after = facts(table)
    assert {key: after[key] - before[key] for key in after if after[key] != before[key]} == change
    assert (table.state.encounter.node, table.beads) == (0, [])
    assert table.state.discards >> (card - 1) & 1
    rivals = [
        f"player_{SEATS[step[1]]}" for step, _ in course if step[0] in ("fight", "race", "drives")
    ]
    assert re.findall(r"against (\w+)", "\n".join(table.log)) == rivals


def test_the_cards_are_those_of_the_rules():
    assert list(CARDS.values()) == programs.PROGRAMS
    assert programs.ENCOUNTERS == 32


def test_example_10_a_fight():
    table = Table().deal((0, 2, 0, 0, 0)).fit(cannons=1).fit(cannons=2, seat=1)
    table.meet(11, shakes=["blue red", "black red"]).play("no")
    assert (table.hand(), table.me.fame, table.points()) == ((2, 2, 0, 0, 0), 2, 5)
    assert (table.state.flight.steps, list(table.state.players[1].upgrades)) == (3, [0, 2, 0])


def test_example_11_odds_of_a_fight():
    wins = []
    for lead in range(-5, 5):
        table = Table().fit(cannons=max(lead, 0)).fit(cannons=max(-lead, 0), seat=2).meet(22)
        wins.append(0)
        for shakes in itertools.product(PAIRS, repeat=2):
            fight = table.copy()
            fight.beads = list(shakes)
            wins[-1] += fight.play("yes").me.fame == 2
    assert wins == [0, 1, 3, 8, 14, 22, 28, 33, 35, 36]


def test_example_11_odds_of_a_shake():
    def result(pair):
        table = Table().deal(ORE, ORE).meet(15, shakes=[pair]).play("yes", "pay ore")
        return table.hand_sizes()[0], table.me.fame

    assert Counter(map(result, PAIRS)) == {(5, 1): 2, (5, 0): 2, (4, 0): 2}


def test_only_the_active_player_counts_bonuses():
    def outruns(holder):
        table = Table().fit(drives=1, seat=3).befriend("Drives", seat=holder)
        table.fit(drives=holder // 3).meet(16, shakes=[LOW, LOW]).play("yes")
        return len(table.beads) == 2

    assert outruns(0)
    assert outruns(3)


def test_answers_need_the_cards():
    one = (1, 0, 0, 0, 0)
    assert Table().deal(one).meet(1).legal() == ["give 0", "give 1"]
    assert Table().deal(ORE).meet(1).legal() == ["give 0", "give 1", "give 2", "give 3"]
    assert Table().deal(one).meet(12).legal() == ["yes", "no"]
    assert "player_0 answers no" in Table().deal(one).meet(9, shakes=[LOW, HIGH]).log


def test_take_other_excludes_the_resource_paid():
    table = Table().deal(ORE).meet(12).play("yes", "pay ore")
    assert table.legal() == ["take fuel", "take carbon", "take food", "take goods"]


def test_effects_go_as_far_as_they_can():
    assert Table().deal(EMPTY, (19, 0, 0, 0, 0)).meet(11, shakes=[HIGH, LOW]).hand()[0] == 1
    assert Table().meet(28).asks() == (0, "FLY")
    full = Table().fit(6, 6, 5).meet(21, shakes=[HIGH, LOW]).play("yes")
    assert (full.asks(), full.me.fame) == ((0, "FLY"), 2)
    table = Table().deal((1, 0, 0, 0, 0), (19, 20, 20, 20, 20)).meet(1).play("give 1", "pay ore")
    assert table.hand() == EMPTY


def test_collect_asks_each_opponent_with_cards_in_turn():
    table = Table().deal(EMPTY, (1, 1, 0, 0, 0), EMPTY, ORE).meet(1)
    assert (table.asks(), table.legal()) == ((1, "COLLECT"), ["pay ore", "pay fuel"])
    assert table.play("pay fuel").asks() == (3, "COLLECT")
    assert table.play("pay ore").hand() == (1, 1, 0, 0, 0)


def test_the_first_ship_is_grounded_and_makes_no_contact():
    table = Table().ships((TRADE_SHIP, 56), (COLONY_SHIP, 105), (TRADE_SHIP, 57))
    table.me.ships[0].launched = False
    table.meet(5)
    assert (table.state.flight.transport, table.me.seen) == (2, 0)
    assert table.play("stop").me.ships[1].point == 105


def test_a_free_ship_flies_at_once_or_is_owed_until_it_can_be_placed():
    win = {"shakes": [HIGH, LOW]}
    assert Table().meet(19, **win).play("yes").legal() == ["fly ship 1", "fly ship 2"]
    table = Table().ships((COLONY_SHIP, 32), (COLONY_SHIP, 12))
    table.me.owed_ships = 3
    assert table.copy().meet(19, **win).play("yes").me.owed_ships == 3
    table.deal((0, 0, 3, 2, 0)).play("spaceport on site 7")
    assert table.legal() == ["launch south of 2nd port", "launch north of 2nd port"]
    table.play("launch south of 2nd port")
    assert (table.me.owed_ships, table.me.ships[2].kind, table.asks()) == (
        2,
        TRADE_SHIP,
        (0, "MAIN"),
    )


@pytest.mark.parametrize(("card", "most"), [(31, 8), (32, 6)])
def test_wear_takes_an_upgrade_from_everyone_over_the_limit_and_reshuffles(card, most):
    table = Table().fit(4, most - 3).fit(4, most - 4, seat=1).fit(5, most - 4, seat=3)
    table.befriend("Drives", seat=1).state.discards = 0b111
    assert table.meet(card, 29).play("scrap drive").asks() == (3, "SCRAP")
    table.play("scrap cannon")
    assert [player.upgrades.sum() for player in table.state.players] == [most, most, 0, most]
    assert (table.state.discards, table.asks()) == (1 << 28, (0, "FLY"))


def test_the_council_honours_the_most_cargo_rings_after_the_wear():
    assert [player.fame for player in Table().meet(32, 29).state.players] == [1] * 4
    table = Table().fit(4, 0, 3).fit(rings=2, seat=2).fit(rings=1, seat=3).meet(32, 29)
    assert [player.fame for player in table.play("scrap cargo ring").state.players] == [2, 1, 2, 1]


def test_a_win_stops_the_card():
    table = Table(target_points=5).meet(24, shakes=[HIGH, LOW]).play("yes")
    assert (table.state.winner, table.legal()) == (0, [])
