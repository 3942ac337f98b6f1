"""Rule books, and agents that play by reading and writing."""

import asyncio
import copy
import json
import re
import runpy
import threading
from pathlib import Path

import numpy as np
import pytest

from astrozoo import agents, arena, envs
from astrozoo.agents.text.replies import UnreadableReplyError, read_move, split_moves
from support import DICE

PRINCE, TRUCKER, STARFARERS = "merchant_prince", "galaxy_trucker", "starfarers"
COSTS = runpy.run_path(Path(__file__).parents[2] / "benchmarks" / "text_costs.py")
OPTIONS = {
    DICE: [
        *({"players": 1}, {"players": 3}, {"mode": "pot"}, {"target_wins": 2}, {"max_rounds": 7}),
        *({"mode": "pot", "start_credits": 9}, {"mode": "pot", "ante": 2}, {"ties": "share"}),
        *({"colony_reroll": "any"}, {"forced_keep": True}, {"powers": "none"}, {"powers": "zuul"}),
    ],
    PRINCE: [
        *({"players": 3}, {"shared_profit_deck": True}, {"recycle_discards": True}),
        *({"local_trade_home_only": True}, {"target": 9}, {"max_turns": 9}, {"ruin_debt": 9}),
    ],
    TRUCKER: [
        *({"players": 2}, {"rounds": 2}, {"first_round": 2}),
        *({"board_iiia": True}, {"timer_ticks": 9}),
    ],
    STARFARERS: [
        *({"players": 3}, {"setup": "experienced"}, {"fast": True}, {"beads": 5}),
        *({"max_offers": 0}, {"max_trade_cards": 1}, {"max_turns": 9}, {"target_points": 9}),
    ],
}
MOVES = {
    0: "stay in zone 1: earn 1",
    1: "go home and sell for up to 5",
    3: "trade in zone 2: fee 2, wear 1, charters pay 0",
    29: "buy jump for 1: opens the next zone",
}

SAY_STAY = [
    "Move: stay\n\nRejected move: swap",
    "Move: 0\nBackup move: 8",
    "Move: 0 because a swap wastes a card",
    "Move: 0\nWhy this is the best choice: if I swap, I waste a card.",
    '{"move": 0, "reason": "a swap wastes a card"}',
    '{"action": 0, "confidence": 0.9}',
    "Move: \\boxed{0}",
    "The final answer is $\\boxed{0}$",
    "<answer>0</answer>",
]
SAY_NOTHING = [
    "Move: trade 3, because to stay earns too little",
    "<think>One idea is to swap. But that is poor, because the",
    "<think>Move: 8 might do, although",
    "My rival's wealth is 8. Let me wait and see.",
]


def first_listed(prompt):
    return re.search(r"# Your moves\n\n(\d+)", prompt)[1]


def replying(game, *replies, **settings):
    prompts, replies = [], iter(replies)
    bot = agents.text_agent(game, lambda text: prompts.append(text) or next(replies), **settings)
    return bot, prompts


@pytest.mark.parametrize("game", OPTIONS)
def test_a_rulebook_is_short_and_follows_every_option(game):
    assert {name for each in OPTIONS[game] for name in each} == set(dict(envs.spec(game).options))
    books = [envs.spec(game, **options).rulebook for options in [{}, *OPTIONS[game]]]
    assert len(set(books)) == len(books)
    assert all(200 < len(book.split()) <= 1500 for book in books)
    assert not any(re.search(r"[A-Z]+-\d|[{}\\]|None(?! of)", book) for book in books)


def test_the_figures_of_a_rulebook_are_the_games_own():
    from astrozoo.envs.starfarers.components import COST, ITEM_NAMES
    from astrozoo.envs.starfarers.render.words import cards_words

    book = envs.spec(STARFARERS).rulebook
    for name, cost in zip(ITEM_NAMES, np.asarray(COST), strict=True):
        assert re.search(rf"\| {name}[^|]*\| {cards_words(cost)} \|", book)
    data = json.loads(Path(envs.galaxy_trucker.__file__).with_name("components.json").read_text())
    boards, book = {each["name"]: each for each in data["boards"]}, envs.spec(TRUCKER).rulebook
    for each in data["rounds"]:
        board, arrival = boards[each["board"]], ", ".join(map(str, each["arrival"]))
        assert f"| {each['round']} | {board['squares']} | {4 * sum(each['pile'])} |" in book
        rest = each["start_gap"], arrival, each["prettiest"], board["loss_cap"]
        assert f"| {' | '.join(map(str, rest))} |" in book


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        *((text, 3) for text in ("3", " 3.\n", "**3**", "[3]", "\uff13", "Move: 3", "#3")),
        ('```json\n{"reason": "stay is dull", "move": 3}\n```', 3),
        ("<think>Move: 0? No.</think>I'll go with 3 because it pays.", 3),
        ("I could stay, or go home.\n\n**Move:** 3", 3),
        ("3: trade in zone 2: fee 2, wear 1, charters pay 0", 3),
        ("Trade 2", 3),
        ("I trade in zone 2.", 3),
        ("GO HOME", 1),
        ("I choose 3", 3),
        ("I will go home now.", 1),
        ("buy jump for 1", 29),
        ("buy jump; trade 2", 29),
        ("Move: buy jump; trade 2", 29),
        ("It pays best. Move: 3", 3),
        ("Move: 0\nNo, wait.\nFinal answer: trade 2, which pays more than to stay", 3),
        ("Move: 3 (not stay)", 3),
        ('{"move": "trade 2", "rejected": {"move": 0}, "note": "Sure. Move: 1"}', 3),
        ("Move: 3\n<think>Move: 0", 3),
        *((text, 3) for text in ("<answer>Move: 3</answer>", "Final answer: Move: 3")),
        *((text, 3) for text in (r"\boxed{\text{Move: 3}}", r"<answer>\boxed{3}</answer>")),
        *((text, 3) for text in ("Therefore, Move: 3", "Best move: 3", "- Move: 3")),
        *((text, 3) for text in ("Move: 3\n<think>done</think>", 'My answer: {"move": 3}')),
        (r"Final Answer: The final answer is $\boxed{3}$. I hope it is correct.", 3),
        ("Choice: stay. No, that wastes a turn. Move: 3", 3),
        ("Move: 3\n\nAlternatives:\n- Move: 0 (stay) wastes a turn", "more than one answer"),
        ('Move: 3\nBackup: {"move": 0}', "more than one answer"),
        ("Move: 3\nExpected gain: $\\boxed{1}$", "more than one answer"),
        ("Move: 0? No. I will trade.", "no line that begins"),
        *((f"{tag}Maybe.\nMove: 0\nBut", "empty") for tag in ("[THINK]", "<reasoning>")),
        ("trade 3", "'trade 3' is not legal now"),
        ("2", "2 is not the number"),
        *((text, "names none") for text in ("9" * 5000, "-1", "1.5", "I have 3 cards")),
        *((text, "names none") for text in ("stay or go home", "Move: 1 or 3", "Move: 1, 3")),
        *((text, "names none") for text in ("I could stay; but I go home", "Move: not stay")),
        ("Move: stay, or go home", "names none"),
        ("1: stay", "more than one move"),
        *((text, "no line that begins") for text in ("0: stay\n1: go home", "Stay? No.")),
        *((text, "no line that begins") for text in ("I could stay.\n3", "Stay, I think not")),
        ("", "empty"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_reading_a_reply(reply, expected):
    def read():
        return read_move(split_moves(reply, MOVES)[0], MOVES, envs.spec(PRINCE).action_names)

    if isinstance(expected, int):
        assert read() == expected
    else:
        with pytest.raises(UnreadableReplyError, match=expected):
            read()


def test_prose_after_a_semicolon_is_no_plan():
    assert split_moves("Move: stay; swap, by contrast, wastes a card", MOVES) == ["stay"]


@pytest.mark.parametrize("game", OPTIONS)
def test_every_listed_move_can_be_named_by_its_words_its_number_or_its_line(game):
    env, bot = envs.make(game, **envs.spec(game).short_game), agents.make("random", game)
    env.reset(seed=0)
    names = envs.spec(game).action_names
    for _ in env.agent_iter(80):
        moves = env.legal_moves()
        for action, words in [*moves.items()][:: len(moves) // 4 + 1]:
            assert env.action_id(words) == action
            for reply in (words, f"{action}", f"{action}: {words}", f"Move: {words}."):
                assert read_move(split_moves(reply, moves)[0], moves, names) == action, reply
        env.step(bot.choose(env))


@pytest.mark.parametrize("game", OPTIONS)
def test_a_text_agent_that_says_the_scripted_moves_plays_the_scripted_game(game):
    options = envs.spec(game).short_game
    env, text = COSTS["play"](game, 1, **options)
    plain, bot = envs.make(game, **options), agents.make("scripted", game)
    plain.reset(seed=1)
    choices = 0
    for agent in plain.agent_iter():
        moves = [*plain.legal_moves().values()]
        drafting = any(words.startswith("ask for") for words in moves)
        choices += agent == "player_1" and len(moves) > 1 and not drafting
        plain.step(bot.choose(plain))
    assert env.log() == plain.log()
    assert (text.usage["calls"], text.usage["unreadable"]) == (choices, 0)
    assert game != STARFARERS or any("player_1 offers" in line for line in env.log())


@pytest.mark.parametrize("reply", SAY_STAY + SAY_NOTHING)
def test_an_answer_decides_and_prose_is_asked_again(reply):
    env = envs.make(PRINCE)
    env.reset(seed=0)
    for _ in range(2):
        env.step(env.action_id("stay"))
    bot, prompts = replying(PRINCE, reply, "Move: stay")
    assert env.action_name(bot.choose(env)) == "stay"
    assert len(prompts) == 1 + (reply in SAY_NOTHING)


def test_a_deal_is_checked_whole_before_any_of_it_is_played():
    env = envs.make(STARFARERS)
    env.reset(seed=0)
    while env.action_id("end trading") not in env.legal_moves():
        env.step(next(iter(env.legal_moves())))
    seat = env.possible_agents.index(env.agent_selection)
    state = env.game_state[0]
    state["bank"] += state["players"]["hand"][seat] - [2, 0, 0, 1, 0]
    state["players"]["hand"][seat] = [2, 0, 0, 1, 0]
    state["players"]["known"][seat] = 0
    wrong = ["offer 3 ore for 1 fuel", "offer 1 ore for 1 ore", "offer 1 ore for 4 fuel"]
    wrong.insert(0, "Move: I would never offer 1 ore for 1 fuel")
    right = "I offer two ore and a food for 2 goods."
    bot, prompts = replying(STARFARERS, *wrong, right, retries=4)
    while env.agent_selection == f"player_{seat}":
        env.step(bot.choose(env))
    assert env.log()[-1] == f"player_{seat} offers 2 ore, 1 food for 2 goods"
    assert (len(prompts), "1 to 3 cards" in prompts[-1].removeprefix(prompts[0])) == (5, True)


def test_further_moves_are_played_while_they_are_legal():
    env = envs.make(PRINCE)
    env.reset(seed=0)
    for _ in range(2):
        env.step(0)
    ahead = copy.deepcopy(env)
    ahead.step(env.action_id("swap"))
    discard = next(iter(ahead.legal_moves().values()))
    bot, prompts = replying(PRINCE, f"Move: swap; {discard}; trade 3", "stay")
    played = []
    for _ in range(3):
        env.step(action := bot.choose(env))
        played.append(env.action_name(action))
    assert played == ["swap", discard, "stay"]
    assert '"trade 3", were dropped' in prompts[1]


def test_prompts_begin_alike_and_tell_each_event_once(tmp_path):
    bot = agents.text_agent(DICE, first_listed, transcripts=tmp_path / "texts")
    report = arena.match(DICE, [bot, "scripted"], 2, record=tmp_path, ties="share")
    files = sorted((tmp_path / "texts").iterdir())
    games = [[json.loads(line) for line in file.read_text().splitlines()] for file in files]
    for game_id, calls in enumerate(games):
        parts = [re.split(r"\n\n# (?:What is new|The position)\n\n", c["prompt"]) for c in calls]
        [start] = {each[0] for each in parts}
        assert start.startswith(envs.spec(DICE, ties="share").rulebook.strip())
        news = [line for each in parts for line in each[1].splitlines() if line != "Nothing."]
        assert news == report.replay(game_id).log()[: len(news)] != []
    calls = [call for game in games for call in game]
    assert all(call["action"] == int(call["reply"]) for call in calls)
    used = report.to_dict()["agents"][0]
    assert used["calls"] == len(calls)
    assert used["prompt_characters"] == sum(len(call["prompt"]) for call in calls)
    assert used["reply_characters"] == sum(len(call["reply"]) for call in calls)


def test_after_its_retries_nonsense_is_an_illegal_move():
    bot = agents.text_agent(DICE, lambda _: "\x1b[31mbanana", retries=1)
    report = arena.match(DICE, [bot, bot, "random"], 3, players=3)
    assert sum(each.illegal for each in report) == 3
    for each in report.agents[:2]:
        assert (each.calls, each.unreadable, each.retries) == (2 * each.illegal,) * 2 + (
            each.illegal,
        )
    assert "banana" in repr(report)
    assert "\x1b" not in repr(report)


@pytest.mark.parametrize("kind", ["plain", "async"])
def test_several_games_are_asked_at_once_and_no_more(kind):
    batch = envs.make_batch(DICE, 40)
    batch.reset(seed=0)
    decisions = batch.decisions()
    decisions = decisions[decisions.action_mask.sum(axis=1) > 1][:8]
    barrier, async_barrier, busy, most = threading.Barrier(4), asyncio.Barrier(4), [], []

    def plain(prompt):
        busy.append(prompt)
        barrier.wait(60)
        most.append(len(busy))
        return first_listed(busy.remove(prompt) or prompt)

    async def awaiting(prompt):
        busy.append(prompt)
        await asyncio.wait_for(async_barrier.wait(), 60)
        most.append(len(busy))
        return first_listed(busy.remove(prompt) or prompt)

    bot = agents.text_agent(DICE, plain if kind == "plain" else awaiting, concurrency=4)
    assert np.array_equal(bot.act(decisions), decisions.action_mask.argmax(axis=1))
    assert max(most) == 4


def test_an_error_of_ask_costs_only_its_own_game():
    numbers = iter(range(10**6))
    bot = agents.text_agent(DICE, lambda text: first_listed(text) if next(numbers) != 40 else 1 / 0)
    found = arena.match(DICE, [bot, "random"], 12, chunk=6, on_error="forfeit")[0]
    assert (found.errors, "ZeroDivisionError" in found.first_error) == (1, True)


@pytest.mark.parametrize("wrong", [{"ask": "gpt"}, {"retries": -1}, {"concurrency": 0}])
def test_settings_that_make_no_sense(wrong):
    with pytest.raises(envs.AstrozooError, match=f"{next(iter(wrong))} must be"):
        agents.text_agent(DICE, **{"ask": first_listed} | wrong)
