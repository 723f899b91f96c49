"""No browser is sent what its player may not know. These read the socket's frames, not only the screen."""

import json

from playwright.sync_api import expect

from tests.browser.people import to_number


def results(phone):
    return [result for message in phone.received for result in message.get("history", [])]


def everything(phone):
    return json.dumps(phone.received) + phone.page.content()


def test_own_feedback_hides_the_other_player(lab):
    ann, bob = lab.begin("rock_paper_scissors", 2, feedback="own", rounds=1)
    ann.choose(1, 0)
    bob.choose(1, 1)
    ann.sees("Thank you")
    assert [(r["others"], r["chance"], r["forgone"]) for r in results(ann)] == [(None, None, None)]
    assert ann.history() == [["1", "Rock", "0"]]


def test_a_choice_is_secret_until_the_round_ends(lab):
    """What the waiting player's browser gets on a reload is the same before and after the other's choice."""
    ann, bob = lab.begin("coordination", 2)

    def reloaded():
        bob.page.reload()
        bob.sees("Round 1")
        return [message for message in bob.received if message["type"] == "view"][-1]

    ann.sees("Round 1")
    before = reloaded()
    ann.choose(1, 1)
    expect(ann.status).to_contain_text("Waiting")
    assert reloaded() == before


def test_a_baseline_buyer_learns_the_value_only_by_buying(lab):
    (phone,) = lab.begin("buyer_seller_baseline", quiz=False, rounds=2)
    phone.choose(1, 0)
    phone.choose(2, 10)
    phone.sees("Thank you")
    value = float(lab.rows(phone)[1]["chance"])
    assert [result["chance"] for result in results(phone)] == [None, [value]]
    assert [row[2:4] for row in phone.history()] == [["?", "No"], [f"{value:.1f}", "Yes"]]


def test_only_the_seller_sees_the_value_beforehand(lab):
    phones = lab.begin("buyer_seller_human", 2, cohort_size=2)
    for phone in phones:
        phone.sees("Round 1")
    buyer, seller = sorted(phones, key=lambda phone: phone.page.get_by_text("You: seller").count())
    shown = to_number(seller.page.locator(".private").text_content())
    assert {message["turn"]["private"] for message in buyer.received if "turn" in message} == {None}
    for phone in phones:
        phone.choose(1, 5)
    buyer.sees("Round 2")
    assert float(lab.rows(buyer)[0]["chance"]) == shown


def test_a_bidder_gets_no_rivals_value_or_label(lab):
    values = ["731.123", "842.456"]
    (lab.server.folder / "private.toml").write_text(
        f"kind = 'auction'\nrule = 'first_price'\nvalues = [{', '.join(values)}]\nhighest_bid = 10"
    )
    lab.create("first_price", game="private.toml", rounds=1, feedback="forgone")
    labels = ["label-of-ann", "label-of-bob"]
    phones = [lab.join(f"?participant_label={label}") for label in labels]
    lab.start(2)
    for phone in phones:
        phone.press("I'm ready")
    for phone in phones:
        phone.choose(1, 4)
    for phone, rivals_label in zip(phones, reversed(labels), strict=True):
        phone.sees("Thank you")
        own = lab.rows(phone)[0]["role"] == "bidder 1"
        assert [value in everything(phone) for value in values] == [own, not own]
        assert rivals_label not in everything(phone)
