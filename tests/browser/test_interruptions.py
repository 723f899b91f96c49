"""Whatever a phone does, it ends on the right screen with one stored choice."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.people import Phone, button


def actions(lab, phone):
    return [row["action"] for row in lab.rows(phone)]


def test_reload_and_the_back_button(lab):
    ann, bob = lab.begin("rock_paper_scissors", 2)
    ann.choose(1, 0)
    bob.choose(1, 1)
    ann.choose(2, 2)
    expect(ann.status).to_contain_text("Waiting for the other player")

    def away_and_back():
        ann.page.goto(f"{lab.server.url}/static/lab/base.css")
        ann.page.go_back()

    for interrupt in (ann.page.reload, away_and_back, lambda: ann.page.goto(lab.session.join_url)):
        interrupt()
        ann.sees("Round 2 of 3")
        expect(button(ann.page, "Scissors")).to_have_attribute("aria-pressed", "true")
        expect(button(ann.page, "Rock")).to_be_disabled()
        assert ann.history() == [["1", "Rock", "Paper", "0"]]
    bob.choose(2, 1)
    ann.sees("Round 3 of 3")
    assert actions(lab, ann) == ["rock", "scissors"]


def test_a_double_tap_never_plays_the_next_round(lab):
    """A computer answers at once. The page's clock is stopped, so that a busy machine can't slow the tap."""
    lab.create("buyer_seller")
    phone = lab.phone(reusable=False)
    phone.page.clock.install(time=0)
    lab.join(phone=phone).press("I'm ready")
    lab.start(1)
    phone.choices.nth(5).tap(trial=True)
    phone.page.clock.pause_at(phone.page.evaluate("Date.now()") / 1000 + 5)
    phone.choices.nth(5).dblclick(force=True)
    phone.sees("Round 2 of 3")
    phone.page.clock.run_for(250)
    phone.choices.nth(5).tap(force=True)
    phone.page.clock.resume()
    phone.choose(2, 3)
    phone.sees("Round 3 of 3")
    assert actions(lab, phone) == ["5", "3"]


def test_two_tabs_share_one_choice(lab):
    ann, bob = lab.begin("coordination", 2)
    tab = Phone(ann.page.context.new_page())
    tab.page.goto(ann.page.url)
    tab.choose(1, 1)
    expect(button(ann.page, "Hare")).to_have_attribute("aria-pressed", "true")
    ann.choices.first.tap(force=True)
    bob.choose(1, 0)
    for view in (ann, tab):
        view.sees("Round 2 of 3")
        assert view.history() == [["1", "Hare", "Stag", "3"]]
    assert actions(lab, ann) == ["hare"]


def test_a_choice_made_offline_is_sent_on_return(lab):
    ann, bob = lab.begin("coordination", 2)
    ann.sees("Round 1")
    ann.page.context.set_offline(True)
    expect(ann.page.locator("#connection")).to_contain_text("connection")
    ann.choose(1, 0)
    bob.choose(1, 0)
    expect(ann.status).to_have_text("You chose Stag. Sending…")
    assert actions(lab, ann) == []
    ann.page.context.set_offline(False)
    ann.sees("Round 2 of 3")
    expect(ann.page.locator("#connection")).to_be_empty()
    assert actions(lab, ann) == ["stag"]


@pytest.mark.parametrize("lost", ["choice", "reply"])
def test_a_lost_message_costs_nothing(lab, lost):
    dropped = []

    def lossy(page_side):
        server_side = page_side.connect_to_server()

        def forward(message, to, is_target):
            if is_target and not dropped:
                dropped.append(message)
            else:
                to.send(message)

        def has_result(message):
            return json.loads(message)["live_method_payload"].get("history")

        page_side.on_message(lambda m: forward(m, server_side, lost == "choice" and "choose" in m))
        server_side.on_message(lambda m: forward(m, page_side, lost == "reply" and has_result(m)))

    lab.create("buyer_seller")
    phone = lab.phone(reusable=False)
    phone.page.route_web_socket("**/live*", lossy)
    lab.join(phone=phone).press("I'm ready")
    lab.start(1)
    phone.choose(1, 4)
    phone.sees("Round 2 of 3")
    assert dropped
    assert actions(lab, phone) == [row[1] for row in phone.history()] == ["4"]


def test_a_long_absence_is_covered_and_the_seat_can_be_taken_back(lab):
    (phone,) = lab.begin("coordination", round_seconds=4.0, misses_allowed=1, rounds=30)
    expect(phone.page.get_by_role("timer")).to_be_visible()
    phone.page.context.set_offline(True)
    expect(lab.host.locator("#players")).to_contain_text("Away")
    phone.page.context.set_offline(False)
    expect(phone.page.get_by_role("region", name="Last round")).to_contain_text("No choice in time")
    expect(phone.choices.first).to_be_disabled()
    row = lab.rows(phone)[0]
    assert (row["action"], row["source"]) == ("", "timeout")
    assert phone.history()[0][:2] == ["1", "Missed"]

    # The page itself makes the tap, since on a busy machine the test could miss another deadline.
    phone.choices.first.evaluate(
        """stag => new MutationObserver(() => stag.ariaDisabled === "false" && stag.click())
             .observe(stag, {attributeFilter: ["aria-disabled"]})"""
    )
    phone.press("I'm back")
    expect(phone.page.locator(".history tbody tr")).not_to_have_count(1)
    assert actions(lab, phone)[:2] == ["", "stag"]


def test_pages_come_back_by_themselves_after_the_server_is_killed(lab):
    ann, bob = lab.begin("coordination", 2)
    ann.choose(1, 1)
    expect(ann.status).to_contain_text("Waiting")
    lab.server.kill()
    bob.choose(1, 0)
    lab.server.start()
    ann.sees("Round 2 of 3")
    expect(lab.host.locator("#advice")).to_contain_text("Round 2 of 3")
    assert (actions(lab, ann), actions(lab, bob)) == (["hare"], ["stag"])
