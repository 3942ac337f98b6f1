"""The pages, in Chromium."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from astrozoo import agents, arena, envs
from astrozoo.envs.engine import find_game
from astrozoo.web.opponents import Opponents
from astrozoo.web.routes import play_app, replay_app
from astrozoo.web.session import Session
from support import DICE, every_published_game, play_on, positions

PRINCE = "merchant_prince"
SHORT = {
    DICE: {"target_wins": 1},
    "galaxy_trucker": {"players": 2, "rounds": 1, "timer_ticks": 12},
    PRINCE: {"players": 3, "max_turns": 4},
    "starfarers": {"players": 3, "target_points": 5},
}
MARKUP = "<img src=x onerror=alert(1)><b>"


def settle(page, after=""):
    """Wait until the opponents have played, and return the status and the turn."""
    page.wait_for_selector(f"body:not([data-status=waiting], [data-turn='{after}'])")
    return page.evaluate("[document.body.dataset.status, document.body.dataset.turn]")


def log_of(page, lines="li"):
    """The public lines."""
    return page.locator(f"#log {lines}:not(.private)").all_text_contents()


@every_published_game
def test_a_game_is_played_to_its_end_saved_and_watched(game, visit, tmp_path):
    opponents = Opponents(game, seat=1, hint="scripted", options=SHORT[game])
    page = visit(play_app(Session(opponents, 1, tmp_path)))
    page.select_option("#pace", "instant")
    status, turn = settle(page)
    while status == "yours":
        page.keyboard.press("h")
        page.click("#advice button")
        done = f"body:not([data-turn='{turn}'][data-status=yours])"
        page.wait_for_selector(f"{done}, #question[open], #draft:visible #send:enabled")
        for confirmation in page.locator("#yes:visible, #send:visible").all():
            confirmation.click()
        status, turn = settle(page, turn)
    page.click("#save")
    expect(page.locator("#record")).to_contain_text(str(tmp_path))
    replay = arena.load_replay(*tmp_path.iterdir())
    assert (replay.ending, replay.check()) == ("ended", None)
    told = log_of(page)
    assert told == replay.log()
    expect(page.locator("#standings tr").first).to_contain_text(f"player_{replay.winners[0]}")
    page.click("#watch")
    expect(page.locator("#status")).to_have_text(f"Move 0 of {len(replay) - 1}")
    page.keyboard.press("End")
    expect(page.locator("#log li:not(.private)")).to_have_count(len(told), timeout=30_000)
    page.click("#back")
    page.click("#again")
    assert settle(page, turn)[0] == "yours"
    assert len(log_of(page)) < len(told)


@every_published_game
def test_no_text_of_a_picture_overlaps_or_is_cut_off(game, browser):
    rules, script = find_game(game), Path(__file__).with_name("collisions.js").read_text()
    states = positions(game, per_phase=2, games=4, players=envs.spec(game).player_counts[-1])
    with browser.new_page() as page:
        for row in range(len(states)):
            state = rules.State.over(states, row)
            picture = rules.draw(state, rules.to_act(state))
            assert page.evaluate(script, picture) == []
        spoilt = picture.replace("</svg>", '<text x="-9" y="20">A</text>' * 2 + "</svg>")
        assert {'"A" is cut off', '"A" lies over "A"'} <= set(page.evaluate(script, spoilt))


def test_a_tile_is_previewed_turned_and_placed_on_the_picture(visit):
    session = Session(Opponents("galaxy_trucker", hint="scripted", options={"players": 2}), seed=2)
    placements, words = envs.spec("galaxy_trucker").action_blocks["PLACE"], {}
    while not any(action in words and action + 1 in words for action in placements[::4]):
        turn, waiting = session.scene["turn"], session.scene["status"] == "waiting"
        scene = (
            session.advance(True)
            if waiting
            else session.move(turn, session.hint(turn)["moves"][0]["action"])
        )
        words = {m["action"]: m["words"] for group in scene["groups"] for m in group["moves"]}
    page = visit(play_app(session))
    _, turn = settle(page)
    shapes = page.locator("[data-action]").evaluate_all(
        "all => all.map(shape => [shape.dataset.action, shape.classList.contains('legal')])"
    )
    choices = {ids: [n for n in map(int, ids.split()) if n in words] for ids, _ in shapes}
    assert all(enabled == bool(choices[ids]) for ids, enabled in shapes)
    ids = max(choices, key=lambda ids: len(choices[ids]))
    square, shown = page.locator(f"[data-action='{ids}']"), page.locator("[data-preview]:visible")
    expect(shown).to_have_count(0)
    square.hover()
    expect(shown).to_have_attribute("data-preview", str(choices[ids][0]))
    page.keyboard.press("r")
    expect(shown).to_have_attribute("data-preview", str(choices[ids][1]))
    expect(page.locator("#tip .chosen")).to_have_text(words[choices[ids][1]])
    with page.expect_request("**/api/move") as move:
        square.click()
    assert move.value.post_data_json["action"] == choices[ids][1]
    assert settle(page, turn)[0] == "yours"


def test_a_reload_keeps_the_game_and_a_stale_page_is_told(visit):
    session = Session(Opponents(PRINCE), seed=0)
    page = visit(play_app(session))
    _, turn = settle(page)
    before = log_of(page)
    page.click("#moves [value='0']")
    _, turn = settle(page, turn)
    news = log_of(page, ".new")
    assert before + news == log_of(page) != before
    page.reload()
    assert (settle(page)[1], log_of(page, ".new")) == (turn, news)
    session.move(turn, 0)
    elsewhere = session.advance(hurry=True)
    page.click("#moves [value='0']")
    expect(page.locator("#message")).to_contain_text("The game had moved on")
    assert settle(page, turn)[1] == session.scene["turn"] == elsewhere["turn"]


def test_a_failing_opponent_gets_a_message_and_its_name_stays_text(visit):
    def broken(observation, mask):
        raise ZeroDivisionError

    broken.__name__ = MARKUP
    page = visit(play_app(Session(Opponents(PRINCE, [broken], seat=1), seed=0)))
    expect(page.locator("#failure")).to_contain_text(f"({MARKUP}) raised ZeroDivisionError")
    expect(page.locator("#seats")).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)
    page.click("#relieve")
    expect(page.locator("#status")).to_have_text("Your move")


@pytest.fixture
def replay(tmp_path):
    env = envs.make(PRINCE, **SHORT[PRINCE])
    env.reset(seed=0)
    play_on(env, agents.make("scripted", PRINCE))
    env.save_replay(tmp_path / "game.replay", [MARKUP, "second", "third"])
    return arena.load_replay(tmp_path / "game.replay")


def test_a_replay_is_scrubbed_as_any_seat_or_as_a_spectator(visit, replay):
    page, last = visit(replay_app(replay)), len(replay) - 1

    def shows(step, viewer):
        expect(page.locator("#status")).to_have_text(f"Move {step} of {last}")
        expect(page.locator("#description")).to_have_text(replay.describe(step, viewer))
        expect(page.locator("#log li:not(.private)")).to_have_text(replay.log(step))
        own_picture = page.locator("#picture text", has_text="(you)")
        expect(own_picture).to_have_text([] if viewer is None else [f"player_{viewer} (you)"])

    shows(0, None)
    slider = page.locator("#scrub").bounding_box()
    page.mouse.move(slider["x"] + 2, slider["y"] + slider["height"] / 2)
    page.mouse.down()
    page.mouse.move(slider["x"] + slider["width"], slider["y"], steps=6)
    page.mouse.up()
    shows(last, None)
    expect(page.locator("#move")).to_have_text(replay.result)
    page.select_option("#viewer", "player_1")
    page.fill("#scrub", str(last - 1))
    shows(last - 1, 1)
    page.select_option("#viewer", "whoever acts")
    shows(last - 1, replay.move(last).seat)
    expect(page.locator("#move")).to_contain_text(replay.move(last).words)
    page.select_option("#viewer", "spectator")
    expect(page.locator("#move")).to_have_text(f"player_{replay.move(last).seat} is to move")
    page.locator("#log li").first.click()
    shows(0, None)
    page.click("#run")
    expect(page.locator("#status")).not_to_have_text(f"Move 0 of {last}")
    expect(page.locator("img")).to_have_count(0)
