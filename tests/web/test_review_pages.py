"""The list of a folder's games and the review of one, in Chromium."""

import contextlib
import itertools
import re
from concurrent.futures import Future
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from web.tools import both_sizes, found

from astrozoo import agents, arena, envs
from astrozoo.arena.pools import LocalPool
from astrozoo.web.opponents import Opponents
from astrozoo.web.replay_viewer import GONE, fingerprint
from astrozoo.web.routes import folder_app, play_app, replay_app
from astrozoo.web.server import serving
from astrozoo.web.session import Session
from support import DICE, play_on, recorded

MARKUP = "<img src=x onerror=alert(1)><b>"
PATIENT = 180_000  # milliseconds, in which the expert may have to compile


@pytest.fixture
def jobs(monkeypatch):
    """Keeps the expert's work from starting, as compiling does, and collects it."""
    held = []

    def submit(self, job):
        held.append((job, Future()))
        return held[-1][1]

    monkeypatch.setattr(LocalPool, "submit", submit)
    return held


@pytest.fixture
def replay(tmp_path):
    return recorded(tmp_path, DICE, ["scripted", "random"], target_wins=3)


def shows(page, replay, step, viewer):
    expect(page.locator("#status")).to_have_text(f"Move {step} of {len(replay) - 1}")
    expect(page.locator("#description")).to_have_text(replay.describe(step, viewer))
    expect(page.locator("#log li")).to_have_text(replay.log(step))


def test_a_folder_is_filtered_for_an_agents_losses(visit, tmp_path, jobs):
    env, lost = envs.make(DICE, players=3, target_wins=1), {MARKUP: [], "rival": []}
    for seed in range(27):
        env.reset(seed=seed)
        play_on(env, agents.make("scripted", DICE), 10**6 if seed else 1)
        holders = [MARKUP if seat == seed % 3 else "rival" for seat in range(3)]
        env.save_replay(tmp_path / f"{seed:02}.replay", holders)
        winners = {holders[seat] for seat, reward in enumerate(env.rewards.values()) if reward > 0}
        for name in lost.keys() - winners if winners else ():
            lost[name].append(f"{seed:02}")
    (tmp_path / "damaged.replay").touch()
    page = visit(folder_app(tmp_path), "#games tr")
    names = page.locator("#games td:first-child")
    expect(names).to_have_count(28)
    expect(page.locator("#count")).to_have_text("27 of 27 games, 1 file that cannot be opened")
    expect(page.locator("#games tr").last).to_contain_text("it is truncated")
    expect(page.locator("#games tr").nth(26).locator(".button")).to_contain_text(holders)
    page.select_option("[name=outcome]", "Losses")
    for name in ("rival", MARKUP):
        page.select_option("[name=agent]", name)
        expect(names).to_have_text(lost[name])
    expect(page.locator("img")).to_have_count(0)
    names.last.locator("a").click()
    expect(page.locator("#viewer")).to_have_value(str(int(lost[MARKUP][-1]) % 3))
    expect(page.locator("#record")).to_have_text(f"The seed was {int(lost[MARKUP][-1])}.")
    page.click("text=All games")
    expect(names).to_have_text(lost[MARKUP])


@pytest.mark.long
def test_the_list_is_sorted_keeps_its_place_and_follows_the_folder(visit, tmp_path, jobs):
    arena.match(DICE, ["random", "scripted"], 60, record=tmp_path, workers=1)
    files = sorted(tmp_path.iterdir())
    lengths = [len(arena.load_replay(file)) - 1 for file in files]
    page = visit(folder_app(tmp_path), "#games tr")
    rows, moves = page.locator("#games tr"), page.locator("#games td:nth-child(3)")
    page.dblclick("th >> text=Moves")
    expect(moves).to_have_text([*map(str, sorted(lengths, reverse=True))])
    for _ in both_sizes(page):
        rows.nth(50).scroll_into_view_if_needed()
        place = rows.nth(50).bounding_box()["y"]
        rows.nth(50).locator("a").first.click()
        page.click("text=All games")
        expect(rows.nth(50)).to_be_in_viewport()
        assert rows.nth(50).bounding_box()["y"] == pytest.approx(place, abs=1)
    files[0].unlink()
    files[1].write_bytes(files[2].read_bytes())
    expect(moves).to_have_text([*map(str, sorted(lengths[2:] + lengths[2:3], reverse=True))])
    expect(rows.nth(50)).to_be_in_viewport()


def test_a_games_address_works_however_its_file_is_served(visit, serve, replay, tmp_path, jobs):
    position = f"&game={fingerprint(replay)}&move=3&seat=1"
    page = visit(serve(replay_app(replay)).replace("/?", "/game?") + position)
    shows(page, replay, 3, 1)
    expect(page.locator("#back")).to_be_hidden()
    page = visit(serve(folder_app(tmp_path)) + position)
    shows(page, replay, 3, 1)
    expect(page.locator("#back")).to_have_text("All games")


def test_the_chances_are_plotted_and_a_seats_worst_moves_marked(visit, replay):
    page, chances, mistakes = visit(replay_app(replay)), found(replay, None), found(replay, 1)
    worst = [mistake["moves"][0] for mistake in mistakes]
    expect(page.locator("#verdict")).to_contain_text("Click a seat", timeout=PATIENT)
    heights = page.locator("#curves polyline").last.evaluate("l => [...l.points].map(p => 1 - p.y)")
    assert heights == pytest.approx([row[1] for row in chances], abs=1e-6)
    page.click("#legend >> text=player_1")
    better = [f"Better: {mistake['better']['words']}" for mistake in worst]
    expect(page.locator("#mistakes .better")).to_have_text(better, timeout=PATIENT)
    gains = ["{mean:+.1%} ± {error:.1%}".format(**each["chance"]) for each in mistakes]
    expect(page.locator("#mistakes data:first-of-type")).to_have_text(
        [f"{gain.replace('%', '', 1)} to win" for gain in gains]
    )
    for _ in both_sizes(page):
        expect(page.locator("#mistakes button").first).to_be_in_viewport(ratio=1)
        marks = [mark.bounding_box() for mark in page.locator("#marks button").all()]
        assert len(marks) == len(mistakes) > 1
        for one, other in itertools.combinations(marks, 2):
            assert abs(one["y"] - other["y"]) >= one["height"]
    page.locator("#mistakes button").nth(1).click()
    shows(page, replay, worst[1]["step"], 1)
    page.click("#marks >> text=1")
    shows(page, replay, worst[0]["step"], 1)
    expect(page.locator("#move")).to_contain_text(worst[0]["played"]["words"])
    expect(page.locator("#mistakes [aria-current] .better")).to_have_text(better[0])
    plot = page.locator("#plot").bounding_box()
    page.mouse.click(plot["x"] + plot["width"] - 1, plot["y"] + plot["height"] / 2)
    expect(page.locator("#legend span")).to_have_text([f"{each:.0%}" for each in chances[-1]])
    page.select_option("#viewer", "spectator")
    expect(page.locator("#mistakes li, #marks button")).to_have_count(0)


def test_a_forfeit_comes_first_with_its_error(visit, tmp_path, jobs):
    def broken(observation, mask):
        raise KeyError(MARKUP)

    report = arena.match(DICE, [broken, "scripted"], 2, record=tmp_path, on_error="forfeit")
    replay = report.replay(1)
    page = visit(replay_app(replay, replay.offender))
    for _ in both_sizes(page):
        first = page.locator("#mistakes button").first
        expect(first).to_contain_text(f"at move {len(replay) - 1}. KeyError: '{MARKUP}'")
        expect(first).to_be_in_viewport(ratio=1)
    expect(page.locator("#verdict")).to_be_empty()
    first.click()
    shows(page, replay, len(replay) - 1, replay.offender)


def test_a_seats_moves_are_stepped_through_while_the_expert_is_busy(visit, replay, jobs):
    page = visit(replay_app(replay, viewer=1))
    own = [step for step, seat in enumerate(replay.seats) if seat == 1]
    page.keyboard.press("End")
    expect(page.locator("#later")).to_be_disabled()
    for step in own[::-1]:
        page.keyboard.press("p")
        shows(page, replay, step, 1)
    expect(page.locator("#earlier")).to_be_disabled()
    for step in own[1:]:
        page.click("#later")
        shows(page, replay, step, 1)
    expect(page.locator("#verdict")).to_contain_text("Starting the expert")
    ((job, future),) = jobs
    future.set_result(job())
    expect(page.locator("#verdict")).to_contain_text("Looking for better moves")


@pytest.mark.long
def test_a_replay_shows_moments_secrets_and_notes_and_its_log_follows(visit, tmp_path, jobs):
    game = recorded(tmp_path, "galaxy_trucker", ["scripted"] * 2, seed=11, rounds=1)
    history = game.history(0)
    peek = next(event for event in history if event.kind == "seen_pile")
    hit = [
        event for event in history if event.kind == "lose_tile" and not event.facts["broke_off"]
    ][-1]
    page = visit(replay_app(game, viewer=0))
    last, caption = page.locator("#log li").last, page.locator("#move")
    for _ in both_sizes(page):
        page.keyboard.press("End")
        expect(page.locator("#log .private").first).to_have_text(peek.text)
        page.locator("#log li", has_text=hit.text).last.click()
        expect(caption).to_contain_text(hit.text)
        assert page.locator("[data-mark=hit]").count() > 0
        page.keyboard.press("ArrowLeft")
        expect(caption).not_to_contain_text(hit.text)
        page.click("#next")
        expect(caption).to_contain_text(hit.text)
        expect(last).to_have_text(hit.text)
        expect(last).to_be_in_viewport(ratio=0.9)
        page.keyboard.press("Space")
        expect(page.locator("#run")).to_have_text("Pause")
        page.locator("#log li", has_text=peek.text).click()
        expect(caption).to_contain_text("You peek at pile")
        note = page.locator("#picture [data-note]").last
        note.hover(force=True)
        expect(page.locator("#tip")).to_have_text(note.get_attribute("data-note"))
        page.keyboard.press("End")
        expect(last).to_have_text(history[-1].text)
        expect(last).to_be_in_viewport(ratio=0.9)


def test_the_address_holds_the_position(visit, replay, jobs):
    page = visit(replay_app(replay, viewer=0))
    page.select_option("#viewer", "player_1")
    page.keyboard.press("PageDown")
    expect(page).to_have_url(re.compile(rf"\?game={fingerprint(replay)}&move=10&seat=1$"))
    page.reload()
    shows(page, replay, 10, 1)
    page.goto(page.url.replace("move=10&seat=1", "move=99999&seat=7"))
    shows(page, replay, len(replay) - 1, 0)


def test_a_tab_outlasts_its_server_and_never_shows_another_game(visit, replay, tmp_path, jobs):
    other = recorded(tmp_path, DICE, ["scripted", "random"], seed=1)

    @contextlib.contextmanager
    def restarted(game):
        with serving(replay_app(game), port) as address:
            page.context.request.get(address)  # as in another tab, which gives this one the token
            yield

    with serving(replay_app(replay)) as address:
        page, port = visit(address), urlsplit(address).port
        shows(page, replay, 0, None)
        page.clock.install()
    stopped = page.get_by_text("The server does not answer")
    expect(stopped).to_be_visible()
    page.clock.fast_forward(60_000)
    expect(stopped).to_be_visible()
    with restarted(other):
        expect(page.locator("#absent")).to_contain_text(GONE)
        with page.expect_response("**/api/frame"):
            page.keyboard.press("PageDown")
        expect(stopped).to_be_hidden()
        shows(page, replay, 0, None)
    with restarted(replay):
        shows(page, replay, 10, None)
        expect(page.locator("#absent")).to_be_hidden()
    with restarted(other):
        page.reload()
        expect(page.locator("#status")).to_have_text("Nothing to show")
        page.click("#absent a")
        shows(page, other, 0, None)


def test_a_game_of_your_own_is_reviewed_even_once_the_next_has_begun(visit):
    session = Session(Opponents(DICE, seat=1), seed=0)
    while (scene := session.scene)["status"] != "over":
        if scene["status"] == "yours":
            session.move(scene["turn"], scene["groups"][-1]["moves"][-1]["action"])
        else:
            session.advance(hurry=True)
    page, replay = visit(play_app(session)), session.replay()
    page.click("#watch")
    shows(page, replay, 0, 1)
    session.new_game(scene["turn"])
    expect(page.locator("#reviewed")).to_have_text("Worst moves of player_1")
    expect(page.locator("#mistakes .better").first).to_be_visible(timeout=PATIENT)
    page.keyboard.press("End")
    shows(page, replay, len(replay) - 1, 1)
