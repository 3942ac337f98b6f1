"""What the table says and draws, over whole games: it agrees with the state, and keeps secrets."""

import copy
import functools
import re
from collections import Counter
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
import pytest

from astrozoo import agents, arena, envs
from astrozoo.envs.core.log import overhearing
from astrozoo.envs.drawing.guide import guide_of
from astrozoo.envs.engine import find_game
from astrozoo.envs.galaxy_trucker.boards import SQUARE_NAMES
from astrozoo.envs.galaxy_trucker.cards import Task
from astrozoo.envs.galaxy_trucker.rules.adventures import task_in_hand
from astrozoo.envs.galaxy_trucker.rules.goods import worth
from astrozoo.envs.starfarers.programs import PROGRAMS
from astrozoo.envs.starfarers.render.guide import _QUESTIONS
from astrozoo.envs.starfarers.render.news import _tell
from astrozoo.web import payloads
from astrozoo.web.moments import Moments
from astrozoo.web.replay_viewer import ReplayViewer
from support import (
    DICE,
    Mixed,
    case_of,
    env_at,
    every_published_game,
    is_over,
    quick,
    scrambled,
)

PRINCE, TRUCKER, STARFARERS = "merchant_prince", "galaxy_trucker", "starfarers"
TABLES = {
    DICE: {"players": 5, "target_wins": 4},
    PRINCE: {"players": 4, "max_turns": 25},
    TRUCKER: {"players": 3, "rounds": 2, "timer_ticks": 12},
    STARFARERS: {"players": 3, "max_turns": 60},
}
YOU = 0


class Shown(NamedTuple):
    """A picture of the table, with its state and the history up to it."""

    state: Any
    past: list
    picture: str
    caption: str

    @property
    def texts(self):
        return [shape.text or "" for shape in self.shapes if shape.tag.endswith("text")]

    @property
    def shapes(self):
        return ElementTree.fromstring(self.picture).iter()

    def figures(self, pattern):
        """The numbers in each text that matches a pattern, in the order of drawing."""
        found = (re.fullmatch(pattern, text) for text in self.texts)
        return [int(each[1]) for each in found if each]

    def events(self, kind, seat=None):
        mine = (event for event in self.past if seat in (None, event.seat))
        return [event for event in mine if event.kind == kind]

    def total(self, kind, fact, seat):
        return sum(event.facts[fact] for event in self.events(kind, seat))


@functools.cache
def pictures(game, seed=1):
    """Of one game: every moment, some of the person's decisions, and the end."""
    rules, env, player = find_game(game), envs.make(game, **TABLES[game]), Mixed(game, seed)
    guide, moments, shown, steps = guide_of(rules), Moments(rules, YOU), [], 0
    env.reset(seed=seed)
    while not is_over(env):
        kept, steps = len(moments.outline()), steps + 1
        moments.step(env, player.choose(env))
        past, state = env.history(YOU), payloads.position(rules, env)
        for number, (moment, then, events, _) in enumerate(moments._kept[kept:], kept):
            picture = moments.show(number)["picture"]
            shown.append(Shown(then, past[:events], picture, moment.caption))
        if is_over(env) or (env.agent_selection == f"player_{YOU}" and steps % 4 == 0):
            picture = guide.recap(state, YOU, past, "") or env.draw(YOU)
            shown.append(Shown(state, past, picture, ""))
    return shown


def moments_of(game, kind):
    found = [each for each in pictures(game) if each.caption and each.past[-1].kind == kind]
    assert found
    return found


def test_the_dice_log_and_picture_agree_with_the_state():
    for shown in pictures(DICE):
        players = list(shown.state.players)[: shown.state.seats]
        won = Counter(n for event in shown.events("round_won") for n in event.facts["winners"])
        totals = [player.total for player in players]
        assert shown.figures(r"wins (\d+)") == totals == [won[n] for n in range(len(players))]
        faces = shown.events("roll")[-1].facts["faces"]
        assert faces == tuple(shown.state.turn.faces)
        pips = [shape for shape in shown.shapes if shape.get("r") == "6.5"]
        assert len(pips) == sum(face % 6 for face in faces)
    for shown in moments_of(DICE, "stop"):
        stop = shown.past[-1]
        (line,) = re.findall(rf"player_{stop.seat}[^<]*</text>(?:<text[^>]*>[^<]*</text>){{2}}"
                             r"<text[^>]*>([^<]*)</text></g>", shown.picture)  # fmt: skip
        if "qualify" in stop.text or "Zuul" in stop.text:
            assert line == ("wiped out by the Zuul" if "Zuul" in stop.text else "did not qualify")
        else:
            assert line.startswith(f"scores {stop.facts['points']}:")


def test_the_dice_show_each_rounds_scores_during_the_next():
    final, checked = None, 0
    for shown in pictures(DICE):
        if shown.past[-1].kind in ("round_won", "round_drawn"):
            standings = [text for text in shown.texts if re.match("scores|did not|wiped out", text)]
            final = [int((re.findall(r"^scores (\d+)", text) or [0])[0]) for text in standings]
        elif final and shown.past[-1].kind != "end":
            assert shown.figures(r"round \d+: (\d+)") == final
            checked += bool(shown.events("theft"))
    assert checked


def test_the_merchants_log_and_picture_agree_with_the_state():
    saved = 0
    for shown in (each for each in pictures(PRINCE) if not each.caption):
        seats = range(shown.state.seats)
        gains = ("local_trade", "charter_trade", "sale")
        logged = [
            sum(shown.total(kind, "points", seat) for kind in gains)
            - sum(shown.total(kind, "points", seat) for kind in ("pay", "repairs"))
            for seat in seats
        ]
        scores = [find_game(PRINCE).score(shown.state, seat) for seat in seats]
        assert shown.figures(r"wealth (-?\d+)") == scores == logged
        turns = [n for n, event in enumerate(shown.past) if event.kind in ("turn", "end")]
        last = shown._replace(past=shown.past[turns[-2] : turns[-1]] if len(turns) > 1 else [])
        lines = [text for text in shown.texts if text.startswith("Last turn")]
        in_play = [n for n in seats if last.past and not shown.state.players[n].ruined_on]
        for seat, line in zip(in_play, lines, strict=True):
            told = Counter({name: int(n) for name, n in re.findall(r", (\w+) (-?\d+)", line)})
            assert told["income"] == sum(last.total(kind, "points", seat) for kind in gains)
            assert told["fee"] == -last.total("pay", "fee", seat)
            assert told["fee"] + told["purchases"] == -last.total("pay", "points", seat)
            assert told["repairs"] == -last.total("repairs", "points", seat)
            saved += "engineers saved" in line
    assert saved


def test_the_truckers_log_and_picture_agree_with_the_state():
    for shown in pictures(TRUCKER):
        players = list(shown.state.players)[: shown.state.seats]
        assert shown.figures(r"(\d+) credits?") == [player.credits for player in players]
        starts = [n for n, event in enumerate(shown.past) if event.kind == "round"]
        flight, texts = shown._replace(past=shown.past[starts[-1] :]), shown.texts
        lost = [int(texts[n + 1]) for n, text in enumerate(texts) if text == "lost"]
        for seat, player in enumerate(players):
            gone = flight.events("lose_tile", seat)
            assert lost[seat] == player.lost == len(gone + flight.events("unused_tile", seat))
            squares = {event.facts["square"] for event in flight.events("place", seat)} | {"E7"}
            squares -= {event.facts["square"] for event in gone}
            assert player.ship.filled == sum(1 << SQUARE_NAMES.index(name) for name in squares)
            if moves := flight.events("days", seat):
                assert moves[-1].facts["position"] == player.position
        cards = [n for n, event in enumerate(flight.past) if event.kind == "card"]
        since_card = flight._replace(past=flight.past[cards[-1] :] if cards else [])
        marks = [shape.get("data-mark") for shape in shown.shapes if shape.get("data-mark")]
        losses = [
            ("hit", "broke off")[e.facts["broke_off"]] for e in since_card.events("lose_tile")
        ]
        assert Counter(marks) == Counter(losses)


def test_a_payout_adds_up_in_the_picture_and_in_the_log():
    for shown in [*moments_of(TRUCKER, "payout"), pictures(TRUCKER)[-1]]:
        texts, seats = shown.texts, shown.state.seats
        table = texts[texts.index("credits before") : texts.index("credits now") + 1 + seats]
        for seat, event in enumerate(shown.events("payout")[-seats:]):
            *terms, now = map(int, table[1 + seat :: 1 + seats])
            assert sum(terms) == now == shown.state.players[seat].credits
            arrival, looks, sales, losses, net, credits = map(
                int, re.findall(r" \+?(-?\d+)", event.text)
            )
            assert (terms[1:5], credits) == ([arrival, looks, sales, -losses], now)
            assert net == sum(terms[1:5])


def test_the_starfarers_log_and_picture_agree_with_the_state():
    rules, names = find_game(STARFARERS), ("ore", "fuel", "carbon", "food", "goods")
    costs = {"colony ship": "11110", "trade ship": "11002", "spaceport": "00320"}
    costs |= {"drive": "02000", "cannon": "00200", "cargo ring": "20000"}
    for shown in pictures(STARFARERS):
        scores = [rules.score(shown.state, seat) for seat in range(shown.state.seats)]
        sources = [re.sub(r"\(.*", "", text) for text in shown.texts if text.startswith("Points:")]
        sums = [sum(map(int, re.findall(r"\d+", text))) for text in sources]
        assert shown.figures(r"(\d+) points") == scores == sums
        hand = np.zeros(len(names), int)
        for _, seat, kind, facts, _ in shown.past:
            card = np.array([name == facts.get("resource") for name in names]) * facts.get(
                "count", 1
            )
            if kind == "deal" and YOU in (seat, facts["partner"]):
                hand += np.subtract(facts["gets"], facts["gives"]) * (1 if seat == YOU else -1)
            elif kind == "stolen_card":
                hand += card if seat == YOU else -card
            elif seat == YOU and kind == "buy":
                hand -= [*map(int, costs[facts["item"]])]
            elif seat == YOU:
                hand[-1] -= kind == "buy_fame"
                hand += card * (kind in ("gain", "drawn_card"))
                hand -= card * (kind in ("bank", "discard", "pay"))
        drawn = shown.figures(rf"(\d+) (?:{'|'.join(names)})")[: len(names)]
        assert drawn == list(shown.state.players[YOU].hand) == hand.tolist()


@every_published_game
def test_no_picture_of_a_moment_depends_on_a_secret(game):
    rules, rng = find_game(game), np.random.default_rng(0)
    for shown in [each for each in pictures(game) if each.caption][::5]:
        twin = copy.copy(shown.state)
        if game == PRINCE:  # halfway through a turn, there are no plans for `scramble` to make
            for secrets in list(twin.secrets)[1:]:
                secrets.hand[:] = secrets.deck[:] = secrets.discards[:] = secrets.charters[:] = 1
        else:
            states = scrambled(game, np.frombuffer(bytes(twin), rules.State.dtype), YOU, rng)
            twin = rules.State.over(states)
        assert bytes(twin) != bytes(shown.state)
        assert guide_of(rules).recap(twin, YOU, shown.past, shown.caption) == shown.picture


@every_published_game
def test_every_phase_has_a_lesson_and_reasons_that_keep_secrets(game):
    rules, rng = find_game(game), np.random.default_rng(0)
    for state in case_of(game).samples[:, None]:
        seat = rules.to_act(rules.State.over(state))
        env, twin = (
            env_at(game, each, **quick(game)) for each in (state, scrambled(game, state, seat, rng))
        )
        offered = payloads.choices(rules, env, seat, True)
        assert offered == payloads.choices(rules, twin, seat, True)
        assert offered["lesson"]
        for words in offered["obstacles"].values():
            assert re.fullmatch(r".+: (?!you lack nothing).+", words)
        buttons = {action for group in offered["menu"] for action in group["actions"]}
        rows = offered["draft"]["rows"] if offered["draft"] else []
        drafted = {part["action"] for row in rows for part in row["parts"]}
        assert env.legal_moves().keys() <= buttons | drafted
        assert any(not move["warning"] for group in offered["groups"] for move in group["moves"])


def test_a_building_move_takes_the_ticks_that_it_names():
    rules, named = find_game(TRUCKER), set()
    for state in case_of(TRUCKER).samples[:, None]:
        before = rules.State.over(state)
        moves = env_at(TRUCKER, state, **quick(TRUCKER)).legal_moves()
        for action, words in moves.items() if before.phase <= rules.Phase.WELD else ():
            after, seat = copy.copy(before), before.current
            (rules.rules.building.weld if before.phase else rules.rules.building.reach)(
                after, seat, action
            )
            ticks = after.players[seat].clock - before.players[seat].clock
            assert f": {ticks} tick" in words
            named.add(ticks)
    assert named == {0, 1, 2, 3}


@every_published_game
def test_every_variant_can_be_played_at_the_table(game):
    rules, player = find_game(game), Mixed(game)
    for variant in case_of(game).variants:
        env, moments = envs.make(game, **quick(game, **variant)), Moments(rules, YOU)
        env.reset(seed=0)
        for _ in range(40):
            if not is_over(env):
                seat = int(env.decisions().seat[0])
                assert payloads.choices(rules, env, seat, True)["menu"]
                moments.step(env, player.choose(env))
        assert all(moments.show(n)["caption"] for n in range(0, len(moments.outline()), 4))


@pytest.mark.parametrize("game", [DICE, PRINCE])
def test_a_step_with_moments_plays_the_same_game(game):
    env, player = envs.make(game, **TABLES[game]), Mixed(game, 1)
    env.reset(seed=1)
    while not is_over(env):
        env.step(player.choose(env))
    assert env.history(YOU) == pictures(game)[-1].past


@pytest.mark.long
@every_published_game
def test_a_replay_draws_what_the_table_drew(game, tmp_path):
    options = TABLES[game] | {TRUCKER: {"rounds": 1}, STARFARERS: {"max_turns": 12}}.get(game, {})
    rules, env, player = find_game(game), envs.make(game, **options), Mixed(game, 1)
    env.reset(seed=1)
    tables, expected = {viewer: Moments(rules, viewer) for viewer in (YOU, None)}, []
    while not is_over(env):
        action, state = player.choose(env), payloads.position(rules, env)
        done = {
            viewer: (len(env.history(viewer)), len(tables[viewer].outline())) for viewer in tables
        }
        env.step(action)
        for viewer, table in tables.items():
            past, (events, kept) = env.history(viewer), done[viewer]
            table.follow(copy.copy(state), rules.to_act(state), action, past, events)
            if moments := table.outline()[kept:]:
                step, after = len(env._pool.trajectory(0).moves), payloads.position(rules, env)
                picture = guide_of(rules).recap(after, viewer, past, "") or env.draw(viewer)
                expected.append((step, viewer, moments, table.show(kept)["picture"], picture))
    env.save_replay(tmp_path / "game.replay")
    site = ReplayViewer(lambda *_: arena.load_replay(tmp_path / "game.replay"))
    name = site.outline()["game"]
    assert (
        site.events(YOU, name)["history"]
        == payloads.history(envs.spec(game), env.history(YOU))["history"]
    )
    assert {viewer for _, viewer, *_ in expected} == {YOU, None}
    for step, viewer, moments, first, last in expected[::-3]:
        frame = site.frame(step, viewer, name)
        assert (frame["moments"], frame["picture"]) == (moments, last)
        assert site.frame(step, viewer, name, line=0)["picture"] == first


def test_each_answer_names_the_contest_that_follows_it():
    for program in PROGRAMS:
        for _, question, _, *branches in (line for line in program if line[0] == "ask"):
            *answers, rule = _QUESTIONS[question]
            for words, branch in zip(answers, branches, strict=True):
                for contest in ("fight", "race"):
                    assert (f"a {contest}" in words) == (f"'{contest}'" in str(branch))
            for contest in ("fight", "race", "shake"):
                assert (contest in rule) == (f"'{contest}'" in str(branches))


def test_a_rivals_contest_and_a_refused_reply_are_told_as_such():
    env, player, told = envs.make(STARFARERS, players=3, max_turns=120), Mixed(STARFARERS, 1), set()
    env.reset(seed=1)
    while not is_over(env):
        env.step(player.choose(env))
    past, active, replied = env.history(YOU), None, False
    for end, event in enumerate(past, 1):
        words = _tell(past[:end], YOU)
        active = event.seat if event.kind == "roll" else active
        replied |= event.kind in ("counter", "accept") and event.seat == YOU
        if event.kind == "shake" and event.seat == YOU:
            assert words.startswith("You shake" if active == YOU else f"In player_{active}'s")
        if event.kind in ("deal", "no_deal"):
            assert ("turns down your" in words) == (replied and event.facts.get("partner") != YOU)
            replied = False
        told |= set(re.findall("turns down your counter|for the other side|only stood in", words))
    assert len(told) == 3


def test_a_combat_zone_names_the_strength_to_reach_and_a_piece_its_cargo():
    rules, bot, seen = find_game(TRUCKER), agents.make("scripted", TRUCKER), set()
    guide, batch = guide_of(rules), envs.make_batch(TRUCKER, 32, players=3, autoreset=False)
    batch.reset(seed=0)
    while len(seen) < 3:
        decisions, states = batch.decisions(), batch.game_state.copy()
        assert decisions.action_mask.any()
        for row in np.flatnonzero(
            np.isin(states["phase"], (rules.Phase.POWER, rules.Phase.KEEP_PIECE))
        ):
            state, seat = rules.State.over(states[row : row + 1].copy()), int(decisions.seat[row])
            if state.phase == rules.Phase.POWER:
                if task_in_hand(state) == Task.COMPARE and state.encounter.marked:
                    assert f"Reach {state.encounter.weakest / 2:g} " in guide.lesson(state, seat)
                    seen.add("strength")
                continue
            losses = {}
            for action, usual in decisions.legal_moves(row).items():
                after = copy.copy(state)
                with overhearing(lambda *_: None):
                    rules.rules.hits.keep_piece(after, action - rules.Actions.KEEP)
                lost = worth(state.players[seat].ship.goods) - worth(after.players[seat].ship.goods)
                words = guide.words(state, seat, action, usual)
                assert re.findall(r"goods worth (\d+)", words) == [str(lost)] * bool(lost)
                losses[action] = lost if "keep 0 humans" not in words else None
                seen.add("cargo" if lost else "no cargo")
            crewed = {action: lost for action, lost in losses.items() if lost is not None}
            for action, lost in crewed.items():
                assert ("goods" in guide.warning(state, seat, action)) == (
                    lost > min(crewed.values())
                )
        batch.step(bot.act(decisions))


def test_no_power_is_lit_once_a_turn_has_failed():
    failed = [each for each in moments_of(DICE, "stop") if "qualify" in each.caption]
    assert any(each.state.turn.kept for each in failed)
    assert not any("in force" in each.texts for each in failed)


def test_a_place_where_nothing_can_be_founded_is_called_a_waypoint():
    rules, waypoints = find_game(STARFARERS), 0
    for state in case_of(STARFARERS).samples[:, None]:
        env = env_at(STARFARERS, state, **quick(STARFARERS))
        offered = payloads.choices(rules, env, int(env.decisions().seat[0]), True)
        words = " ".join(move["words"] for group in offered["groups"] for move in group["moves"])
        assert ", but " not in words
        waypoints += words.count("only as a waypoint, since")
    assert waypoints
