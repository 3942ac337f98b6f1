"""The table in Chromium: it shows what happened, tells the truth, teaches, and forgives a slip."""

import threading
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from web.test_guides import PRINCE, STARFARERS, TRUCKER, pictures
from web.tools import both_sizes

from astrozoo import agents, envs
from astrozoo.envs.core.records import as_array
from astrozoo.envs.empire_admiral_fleet.components import SYMBOL, Empire
from astrozoo.envs.galaxy_trucker.cards import BETWEEN_CARDS, CARD_DATA
from astrozoo.envs.galaxy_trucker.components import members_of
from astrozoo.envs.galaxy_trucker.render.words import card_words
from astrozoo.envs.starfarers.board import PLANET_GROUP, SITE_PLANETS, SITE_POINT, Group
from astrozoo.web.opponents import Opponents
from astrozoo.web.routes import play_app
from astrozoo.web.server import serving
from astrozoo.web.session import Session
from games.galaxy_trucker import dock
from games.merchant_prince import positions as prince
from games.starfarers.table import COLONY_SHIP, Table
from support import DICE, every_published_game, log_of, new_state

SOON = {"timeout": 30_000}
TWO_TRUCKS = {"players": 2, "timer_ticks": 30}


def session_at(game, state=None, seed=0, opponents=(), hint="scripted", **options):
    """A table at its start, or at a position."""
    session = Session(Opponents(game, opponents, hint=hint, options=options), seed)
    if state is not None:
        session._env.game_state = as_array(state)
        session._publish()
    return session


@pytest.fixture
def sit(visit):
    """Opens a table at a pace, by default one that waits at every moment."""

    def open_table(session, pace="manual"):
        page = visit(play_app(session))
        page.select_option("#pace", pace)
        page.locator("#pace").blur()
        return page

    return open_table


def button(page, words):
    return page.locator("#moves button", has_text=words).first


def texts(page):
    return page.locator("#picture text").all_text_contents()


def go_on_until(page, caption):
    """Step through the moments up to one with these words in its caption."""
    seen = ""
    while True:
        page.wait_for_selector(f"body[data-moment]:not([data-moment='{seen}'])")
        seen = page.get_attribute("body", "data-moment")
        if caption in page.text_content("#caption"):
            return
        page.keyboard.press("ArrowRight")


def follow_hints(session, until):
    while not until(scene := session.scene):
        assert scene["status"] != "over"
        if scene["status"] == "yours":
            session.move(scene["turn"], session.hint(scene["turn"])["moves"][0]["action"])
        else:
            session.advance(hurry=False)


def dice_showing(*faces, kept=(), rolls=1):
    state = new_state(DICE)
    state.current = state.starter = 0
    state.turn.kept, state.turn.rolls = len(kept), rolls
    for die, face in enumerate(faces):
        state.turn.faces[die] = face
    for role, die in enumerate(kept):
        state.turn.roles[role] = die
    return state


def card_of(kind, **terms):
    return next(c["id"] for c in CARD_DATA if c["type"] == kind and terms.items() <= c.items())


def before_the_card(card, *ships):
    """The person is the last to say "fly on", and then this card, the round's last, comes."""
    state = dock.in_flight(*ships)
    if not sum(state.piles) >> card & 1:
        state.piles[3] = state.piles[3] & state.piles[3] - 1 | 1 << card
    state.revealed = sum(state.piles) ^ 1 << card
    state.encounter.script, state.phase = BETWEEN_CARDS, dock.Phase.FLY_ON
    return state


# Show what just happened.


def test_the_deciding_throw_and_the_rounds_scores_are_drawn(sit):
    state = dice_showing(SYMBOL, 5, 4, 1, 1, 1, kept=(0, 1, 2), rolls=3)
    state.luck.dice[0].count += 1
    state.players[1].result.finished = True
    session = session_at(DICE, state)
    page = sit(session)
    button(page, "roll").click()
    go_on_until(page, "player_0 makes roll 4")
    roll, stop = session._env.history()[:2]
    colonies = [f"colony {face % SYMBOL}" for face in roll.facts["faces"][3:]]
    assert [text for text in texts(page) if text.startswith("colony")] == colonies
    go_on_until(page, "ound 1")
    assert "did not qualify" in texts(page)
    assert any(text.startswith(f"scores {stop.facts['points']}:") for text in texts(page))
    page.keyboard.press("s")
    expect(page.locator("#status")).to_have_text("Your move")
    page.locator("#log li", has_text=stop.text).first.click()
    expect(page.locator("#caption")).to_have_text(stop.text)
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#caption")).to_have_text("player_0 makes roll 4")


def test_a_card_with_no_decision_is_drawn_and_so_is_a_payout_that_sums(sit):
    state = before_the_card(card_of("stardust"), dock.ENGINE, dock.HOLDS)
    page = sit(session_at(TRUCKER, state, **TWO_TRUCKS))
    button(page, "fly on").click()
    go_on_until(page, "Stardust")
    assert "lose a day for each exposed connector" in texts(page)
    go_on_until(page, "The payout of round 1")
    shown = texts(page)
    *terms, now = map(int, shown[shown.index("credits before") + 1 :: 3][:6])
    assert sum(terms) == now > 0


def test_a_hit_and_what_broke_off_stay_marked_with_their_card(sit):
    def has_lost_a_piece(scene):
        lines = [line["text"] for line in scene["history"][scene["known"] :]]
        is_broken = any(line.startswith("player_0") and "breaks off" in line for line in lines)
        return is_broken and scene["status"] == "yours"

    session = session_at(TRUCKER, seed=11, players=2, rounds=1, timer_ticks=8)
    follow_hints(session, has_lost_a_piece)
    page = sit(session)
    assert page.locator("[data-mark=hit]").count() > 0
    assert page.locator("[data-mark='broke off']").count() >= 4
    card = [line for line in log_of(session.scene) if line.startswith("The next card is")][-1]
    assert card.removeprefix("The next card is ").partition(":")[0] in texts(page)
    assert any(text.startswith("destroys") for text in texts(page))


def test_peeked_cards_are_shown_in_full_and_can_be_read_again(sit):
    state = dock.yard(dock.ENGINE)
    cards = [card_words(card) for card in members_of(state.piles[0])]
    page = sit(session_at(TRUCKER, state, **TWO_TRUCKS), "brisk")
    expect(button(page, "peek at pile 1")).to_contain_text("2 ticks")
    button(page, "peek at pile 1").click()
    expect(page.locator("#held")).to_have_text("The game waits until you go on.")
    assert all(card.replace("):", ")", 1) in " ".join(texts(page)) for card in cards)
    page.keyboard.press("s")
    expect(page.locator("#status")).to_have_text("Your move")
    page.locator("#picture text[text-decoration]").first.hover(force=True)
    expect(page.locator("#tip")).to_have_text(cards[0])


def test_the_card_that_was_stolen_is_named_to_the_thief_alone(sit):
    session = session_at(STARFARERS, Table().deal((), (0, 1), (1,)).roll(7).state)
    page = sit(session, "instant")
    button(page, "rob player_1").click()
    expect(page.locator("#log .private").first).to_contain_text("took from player_1 is fuel")
    expect(page.locator("#picture")).to_contain_text("You take 1 fuel from player_1")
    assert not any("fuel" in line for line in log_of(session.scene) if "player_1" in line)


# Say only what is true, and all of a move's cost.


def test_a_power_that_tarka_cancels_is_not_lit(sit):
    state = dice_showing(5, 4, 1, SYMBOL, SYMBOL, 2, kept=(Empire.MORRIGI, 0, 1))
    page = sit(session_at(DICE, state))
    struck = page.locator("#picture text[text-decoration=line-through]")
    expect(struck).to_have_text(["doubles your score"])
    assert (texts(page).count("in force"), texts(page).count("cancelled by Tarka")) == (1, 1)


def test_no_upgrade_is_said_to_be_lost_by_a_player_who_has_none(sit):
    page = sit(session_at(STARFARERS, Table().deal((1,)).meet(28).state))
    button(page, "give 0").click()
    go_on_until(page, "The penalty is an upgrade, if there is one to lose")
    expect(page.locator("#detail")).to_have_text("You have no upgrade, so you lose nothing.")


def test_a_voyage_names_its_fee_and_cargo_and_no_bill_that_engineers_cancel(sit):
    state = prince.table({"jump": 2, "engineer": 1, "pile": [3]}, {})
    page = sit(session_at(PRINCE, state, players=2), "instant")
    expect(button(page, "trade in zone 2")).to_contain_text("fee 2, charters pay")
    expect(button(page, "trade in zone 2")).to_contain_text("load 1 cargo card")
    expect(button(page, "trade in zone 3")).to_have_text("trade in zone 3 needs 3 jump cards")
    button(page, "trade in zone 2").click()
    line = page.locator("#picture text", has_text="Last turn: trades in zone 2").first
    expect(line).to_contain_text("fee -2, repairs 0 (engineers saved 1)")


def test_an_offer_names_the_crew_that_it_costs_and_asks_before_taking_the_last_human(sit):
    state = before_the_card(card_of("abandoned_ship", lose_crew=2), dock.BARE, dock.BARE)
    session = session_at(TRUCKER, state, **TWO_TRUCKS)
    page = sit(session, "instant")
    button(page, "fly on").click()
    button(page, "take 3 credits for 1 day and 2 crew").click()
    expect(page.locator("#harm")).to_contain_text("no human left")
    assert "player_0 accepts" not in log_of(session.scene)


def test_a_relieved_bot_keeps_its_name_and_plays_the_next_game(sit):
    def broken(observation, mask):
        raise ZeroDivisionError

    page = sit(session_at(PRINCE, opponents=[broken], players=2, max_turns=1), "instant")
    for _ in range(2):
        button(page, "stay").click()
        expect(page.locator("#failure")).to_contain_text("player_1 (broken) raised")
        page.click("#relieve")
        expect(page.locator("#standings")).to_contain_text("player_1 broken, then scripted")
        page.click("#again")
        expect(page.locator("#seats li").last).to_have_text("player_1 broken")


# Teach.


def test_the_rule_book_is_rendered_for_this_table(sit):
    page = sit(session_at(STARFARERS, target_points=9))
    with page.expect_popup() as opened:
        page.click("text=Rules")
    book = opened.value
    expect(book.locator("h1")).to_have_text("Starfarers of Catan")
    expect(book.locator("body")).to_contain_text("You win at once if you have 9 points")
    expect(book.locator("td", has_text="3 carbon, 2 food")).to_have_count(1)
    assert not {"**", "|", "##"} & set(book.inner_text("body").split())


def at_the_ice():
    """A colony ship has site 14 within reach, beside which lies ice."""
    planet = next(each for each in SITE_PLANETS[14] if PLANET_GROUP[each] == Group.C)
    return (
        Table().hide(planet, "I3").ships((COLONY_SHIP, SITE_POINT[12])).take_off("yellow red").state
    )


def test_a_site_beside_ice_says_why_no_colony_can_be_founded(sit):
    page = sit(session_at(STARFARERS, at_the_ice()), "instant")
    button(page, "fly to site 14").click()
    found = page.locator("#moves button:disabled", has_text="found")
    expect(found).to_have_text("found ice 3 needs 3 cargo rings")
    page.locator("#picture text", has_text="ice 3").first.hover(force=True)
    expect(page.locator("#tip")).to_contain_text("Clearing it earns 1 point")
    assert {"Points: colonies 2 + spaceports 2 + fame 0 (1 ring)", "3 for 1", "red 3"} <= set(
        texts(page)
    )


def test_a_hint_gives_the_best_few_moves_with_the_advisers_values(sit):
    state = dice_showing(SYMBOL, SYMBOL, 1, SYMBOL, 2, SYMBOL)
    session = session_at(DICE, state, hint=None)
    found = agents.make("expert", DICE).analyse(session._env.decisions())
    page = sit(session)
    page.keyboard.press("h")
    expect(page.locator("#advice button")).to_have_count(3, timeout=300_000)
    moves = session.hint(session.scene["turn"])["moves"]
    values = [f"{100 * found.values[0, move['action']]:.1f}%" for move in moves]
    expect(page.locator("#advice data")).to_have_text(values)
    assert moves[0]["action"] == found.action[0]
    with page.expect_request("**/api/move") as move:
        page.locator("#advice button").nth(1).click()
    assert move.value.post_data_json["action"] == moves[1]["action"]


@every_published_game
def test_no_text_of_a_moment_overlaps_or_is_cut_off(game, browser):
    script = Path(__file__).with_name("collisions.js").read_text()
    kinds = {
        (shown.past[-1].kind, shown.state.phase if game != PRINCE else 0): shown
        for shown in pictures(game)
    }
    with browser.new_page() as page:
        for shown in kinds.values():
            assert page.evaluate(script, shown.picture) == []


# A slip of the hand costs nothing.


def test_a_counter_offer_is_drafted_and_can_be_dropped_until_it_is_sent(sit):
    table = Table().deal((2, 0, 0, 0, 1), (0, 0, 0, 1), (), ())
    table.state.active = table.state.current = 1
    session = session_at(STARFARERS, table.play("offer food", "request ore", "propose").state)
    page, before = sit(session), session._env.game_state.tobytes()
    ore = page.locator("#picture .legal", has_text="2 ore")
    ore.click()
    expect(page.locator("#parts .held")).to_have_text(["1 ore"])
    expect(page.locator("#send")).to_be_disabled()
    page.get_by_label("add food").last.click()
    expect(page.locator("#terms")).to_contain_text("That is the offer itself")
    page.keyboard.press("Escape")
    expect(button(page, "decline the offer")).to_be_visible()
    assert session._env.game_state.tobytes() == before
    page.click("#open")
    page.get_by_label("add fuel").last.click(click_count=3)
    ore.click()
    expect(page.locator("#parts .held")).to_have_text(["1 ore", "3 fuel"])
    assert session._env.game_state.tobytes() == before
    page.click("#send")
    expect(page.locator("#log li").first).to_have_text("player_0 counters with 1 ore for 3 fuel")


def test_a_double_click_or_a_held_key_plays_once_and_the_buttons_stay_put(sit):
    session = session_at(
        PRINCE, prince.table({"pile": [3, 3], "hand": ["laser"] * 4}, {}), players=2
    )
    page = sit(session)

    def places():
        return [button(page, words).bounding_box() for words in ("stay", "swap", "raid zone 3")]

    def has_played(moves):
        expect(page.locator("body")).to_have_attribute(
            "data-turn", f"{session.scene['game']}.{moves}"
        )

    before, laser = places(), button(page, "buy laser")
    laser.hover()
    page.mouse.down()
    page.mouse.up()
    has_played(1)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    laser.focus()
    page.keyboard.down("Enter")
    has_played(2)
    expect(laser).to_be_focused()
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    page.keyboard.press("h")
    expect(page.locator("#advice button")).to_have_count(1)
    has_played(2)
    page.locator("#moves").evaluate("list => list.scrollTop = 0")
    assert places() == before


def test_a_click_on_ones_own_ship_does_not_end_its_flight(sit):
    session = session_at(STARFARERS, Table().take_off().state)
    page, turn = sit(session), session.scene["turn"]
    page.locator("#picture circle[r='16']").click()
    nearest = page.locator("#moves .group").nth(1).locator("button").first
    expect(nearest).to_contain_text("site 14")
    page.keyboard.press("h")
    expect(page.locator("#advice button")).to_have_count(1)
    expect(page.locator("#question")).to_be_hidden()
    assert session.scene["turn"] == turn


def test_giving_up_is_not_bold_and_asks_first(sit):
    state = before_the_card(card_of("stardust"), dock.ENGINE, dock.HOLDS)
    session = session_at(TRUCKER, state, **TWO_TRUCKS)
    page = sit(session)
    expect(button(page, "fly on").locator("span")).to_have_css("font-weight", "700")
    expect(button(page, "give up").locator("span")).to_have_css("font-weight", "400")
    button(page, "give up").dblclick()
    expect(page.locator("#deed")).to_have_text("Give up?")
    page.keyboard.press("Enter")
    expect(page.locator("#question")).to_be_hidden()
    assert log_of(session.scene) == []
    button(page, "give up").click()
    page.click("#yes")
    expect(page.locator("#log li").first).to_have_text("player_0 gives up")


def test_the_log_keeps_its_scroll_position_and_the_pace_outlasts_a_reload(sit):
    session = session_at(PRINCE)
    follow_hints(session, lambda scene: len(log_of(scene)) > 60 and scene["status"] == "yours")
    page = sit(session, "instant")
    page.reload()
    expect(page.locator("#pace")).to_have_value("instant")
    log, lines = page.locator("#log"), len(session.scene["history"])
    expect(log.locator("li").last).to_be_in_viewport()
    log.evaluate("log => log.scrollTop = 40")
    page.locator("#moves button:enabled").first.click()
    expect(log.locator("li").nth(lines + 5)).to_be_attached()
    assert log.evaluate("log => log.scrollTop") == 40


def test_a_hung_bot_is_shown_until_its_seat_is_given_away(sit):
    woken = threading.Event()

    def dreamer(observation, mask):
        woken.wait(120)
        return mask.argmax()

    session = session_at(PRINCE, opponents=[dreamer], players=2)
    page = sit(session, "instant")
    try:
        button(page, "stay").click()
        expect(page.locator("#delay")).to_contain_text(
            "player_1 (dreamer) has not answered", **SOON
        )
        page.reload()
        for _ in both_sizes(page):
            expect(page.locator("#replace")).to_be_in_viewport(ratio=1, **SOON)
        page.evaluate("""() => new MutationObserver(() => (window.blinked ||= thinking.hidden))
            .observe(thinking, { attributes: true })""")
        for _ in range(2):
            with page.expect_response("**/api/advance"):
                pass
        assert not page.evaluate("window.blinked")
        page.click("#replace")
        expect(page.locator("#status")).to_have_text("Your move")
        expect(page.locator("#thinking")).to_be_hidden()
    finally:
        woken.set()


def test_a_stopped_server_is_shown_until_it_is_back(visit):
    app = play_app(session_at(PRINCE))
    with serving(app) as address:
        page = visit(address)
    message = page.locator("#message")
    expect(message).to_contain_text("The server does not answer", **SOON)
    page.clock.install()
    page.clock.run_for(60_000)
    expect(message).to_be_visible()
    with serving(play_app(session_at(DICE)), urlsplit(address).port) as address:
        expect(message).to_contain_text("the address that the terminal printed", **SOON)
        page.context.request.get(address)  # as in another tab
        expect(message).to_be_hidden(**SOON)
        expect(page).to_have_title(f"{envs.spec(DICE).title} · astrozoo")


# What matters is in view.


def in_view(locator):
    expect(locator).to_be_in_viewport(ratio=0.95)


def test_the_log_follows_past_a_secret_line_that_wraps(sit):
    session = session_at(TRUCKER, seed=11, rounds=1)

    def can_peek_twice(scene):
        peeks = [group for group in scene["groups"] if group["title"].startswith("Peek")]
        return len(log_of(scene)) > 20 and peeks and len(peeks[0]["moves"]) > 1

    follow_hints(session, can_peek_twice)
    page = sit(session, "instant")
    for _ in both_sizes(page):
        in_view(page.locator("#log li").last)
        page.locator("#moves button:enabled", has_text="peek").first.click()
        expect(page.locator("#caption")).to_contain_text("You peek")
        in_view(page.locator("#log .private").last)
        page.keyboard.press("s")
        expect(page.locator("#status")).to_have_text("Your move")
        in_view(page.locator("#log li").last)


@pytest.mark.long
def test_a_hinted_deal_can_be_sent_by_enter_and_is_listed_once(sit):
    session = session_at(STARFARERS, seed=21, hint=None, target_points=9)

    def best(scene):
        return scene["status"] == "yours" and session.hint(scene["turn"])["moves"]

    follow_hints(session, lambda scene: (moves := best(scene)) and moves[0]["picks"])
    words = [move["words"] for move in best(session.scene)]
    assert len(set(words)) == len(words)
    page = sit(session)
    for _ in both_sizes(page):
        page.keyboard.press("Escape")
        page.keyboard.press("h")
        page.locator("#advice button").first.click()
        expect(page.locator("#send")).to_be_focused()
        for shown in ("#send", "#terms", "#parts .part >> nth=-1"):
            in_view(page.locator(shown))
    page.keyboard.press("Enter")
    deal = words[0].partition(":")[0].removeprefix("offer ").removeprefix("counter with ")
    expect(page.locator("#log .new").first).to_contain_text(deal)


def test_buttons_keep_their_places_when_one_goes_and_a_turn_opens_on_legal_moves(sit):
    hand = ["laser", "missile", "sand", "armor", "pilot"]
    state = prince.table({"jump": 3, "pile": [3, 3, 3], "hand": hand}, {})
    page = sit(session_at(PRINCE, state, players=2), "instant")
    boxes = "all => all.map(each => each.getBoundingClientRect().toJSON())"
    for _, card in zip(both_sizes(page), ("laser", "missile"), strict=True):
        button(page, "buy armor").scroll_into_view_if_needed()
        button(page, f"buy {card}").scroll_into_view_if_needed()
        before = page.locator("#moves button").evaluate_all(boxes)
        button(page, f"buy {card}").click()
        expect(button(page, f"buy {card}")).to_contain_text("no longer possible")
        assert page.locator("#moves button").evaluate_all(boxes)[: len(before)] == before
    button(page, "trade in zone 3").click()
    expect(button(page, "go home")).to_be_enabled(**SOON)
    for _ in both_sizes(page):
        in_view(button(page, "go home"))


# A choice says what it decides.


def test_the_banks_cards_offer_the_banks_trade_and_a_deal_names_the_rivals(sit):
    session = session_at(STARFARERS, Table().deal((3, 0, 0, 0, 2), (0, 1), (), ()).state)
    page = sit(session)
    page.locator("#picture .legal", has_text="fuel").filter(
        has=page.locator("rect[height='18']")
    ).last.click()
    others = page.locator("#others button")
    expect(others).to_have_text(["Or bank 3 ore for 1 fuel", "Or bank 2 goods for 1 fuel"])
    expect(page.locator("#terms")).to_contain_text("your rivals, not the bank")
    page.get_by_label("add ore").first.click(click_count=3)
    expect(page.locator("#terms")).to_contain_text("offer 3 ore for 1 fuel: to your rivals")
    expect(page.locator("#send")).to_have_text("Offer it to your rivals")
    for _ in both_sizes(page):
        for shown in (others, page.locator("#send"), page.locator("#parts .part").last):
            in_view(shown)
    others.click()
    expect(page.locator("#log li").first).to_have_text("player_0 pays the bank 3 ore")


def test_an_encounter_asks_its_question_and_says_what_the_beads_decided(sit):
    page = sit(session_at(STARFARERS, Table().deal((1,)).meet(14).state))
    for _ in both_sizes(page):
        for shown in (page.locator("#lesson"), button(page, "yes, hire the pirate")):
            in_view(shown)
    expect(page.locator("#lesson")).to_contain_text("rob your opponents. Hire him?")
    expect(page.locator("#lesson")).not_to_contain_text("fight")
    button(page, "yes, hire").click()
    page.wait_for_selector("#moves button:has-text('pay 1 ore'), body[data-moment]")
    for payment in page.locator("#moves button:enabled", has_text="pay 1 ore").all():
        payment.click()
    go_on_until(page, "The beads say: ")
