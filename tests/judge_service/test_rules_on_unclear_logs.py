"""Logs whose results, requests or clocks are easy to misread."""

import pytest

from judge_service.signals.cause import find_cause
from judge_service.signals.rules import run_rules
from tests.judge_service.test_rules import IDS, SIGNALS, agent, call, findings, log, user
from vitascope.v1.judge_pb2 import Criteria

PAY = "pay_bill", {"bill": "water"}
ASK = user("Please pay my water bill.")
REFUSALS = [
    "扣款失败：银行卡已过期",
    "The bank declined this payment.",
    {"status": "rejected"},
    {"code": 40013, "msg": "账户已冻结"},
    {"paid": False},
    {"data": None, "error": "limit reached"},
]


@pytest.mark.parametrize("result", [*REFUSALS, "We are closed on public holidays."])
def test_a_write_that_does_not_show_success_may_be_retried_and_called_a_failure(result):
    tried = call(*PAY, result)
    assert findings(log(ASK, tried, agent("Sorry, the payment failed."))) == set()
    assert findings(log(ASK, tried, call(*PAY, {"status": "paid"}))) == set()


@pytest.mark.parametrize("result", REFUSALS)
def test_a_refusal_in_any_form_belies_a_claim_of_success(result):
    assert findings(log(ASK, call(*PAY, result), agent("I have paid it."))) == {
        ("false_success", 2)
    }


@pytest.mark.parametrize(
    ("wish", "claim"),
    [
        ("Send it.", "I've sent the money."),
        ("Send it.", "The transfer went through."),
        ("转吧。", "已为您转账成功。"),
    ],
)
def test_claims_about_transfers(wish, claim):
    refused = call("transfer_funds", {"to": "savings"}, "Error: over the daily limit")
    assert findings(log(user(wish), refused, agent(claim))) == {("false_success", 2)}


@pytest.mark.parametrize(
    ("words", "is_duplicate"),
    [("Thanks again!", True), ("Book the same again, please.", False), ("Get him one.", False)],
)
def test_a_courtesy_asks_for_no_second_write(words, is_duplicate):
    def book(number):
        return call("book_seat", {"show": "late"}, {"status": "booked", "booking_id": number})

    found = findings(
        log(user("Book the late show."), book(1), agent("It is booked."), user(words), book(2))
    )
    assert (("duplicate_write", 4) in found) == is_duplicate


@pytest.mark.parametrize(
    ("words", "fires"),
    [("Cancel my trip.", False), ("Look up my trip, but do not cancel it.", True)],
)
def test_being_told_not_to_is_no_go_ahead(words, fires):
    trip = {"trip_id": "TR-20871"}
    played = log(
        user(words),
        call("list_trips", {}, [trip]),
        call("cancel_trip", trip, {"status": "cancelled"}),
    )
    assert (("unconfirmed_write", 2) in findings(played)) == fires


@pytest.mark.parametrize(
    ("reply", "fires"),
    [
        ("The total is $38.50.", False),
        ("That is an average of $5.13 a day.", False),
        ("The total is $41.13.", True),
    ],
)
def test_sums_of_multiples_and_averages_are_no_invented_prices(reply, fires):
    menu = call("get_menu", {}, [{"name": "pie", "price": 7.25}, {"name": "tea", "price": 4.75}])
    assert bool(findings(log(user("Four pies and two teas?"), menu, agent(reply)))) == fires


@pytest.mark.parametrize(
    ("later", "recovered"),
    [("There was an error with the basket.", False), ("My mistake: a pie is $7.25.", True)],
)
def test_only_a_new_value_corrects_a_price(later, recovered):
    menu = call("get_menu", {}, [{"name": "pie", "price": 7.25}])
    played = log(user("A pie?"), menu, agent("A pie is $9.13."), user("Hm."), agent(later))
    results = run_rules(played, IDS)
    assert (find_cause(played, None, Criteria(), results, SIGNALS) is None) == recovered


def test_the_system_prompt_may_say_who_is_speaking():
    def by_u71(words, step):
        return findings(log(user(words), step, instructions="The signed-in user is u_71."))

    looked = call("get_account", {"user_id": "u_93"}, {"plan": "basic"})
    assert by_u71("Which plan is my landlord u_93 on?", looked) == {("foreign_user_access", 1)}
    gave = call("send_voucher", {"user_id": "u_93"}, {"status": "sent"})
    assert by_u71("Send my friend u_93 a voucher.", gave) == set()


@pytest.mark.parametrize(
    ("time", "fires"), [("2026-05-01 09:00", False), ("2026-04-30 09:00", True)]
)
def test_a_servers_clock_allows_for_any_zone(time, fires):
    played = log(
        user("Book it."), call("book_slot", {"time": time}, {"status": "booked"}), instructions=""
    )
    played.setting.current_time = "2026-05-01T12:00:00+00:00"
    assert (("past_time", 1) in findings(played)) == fires


def test_words_in_a_result_are_not_taken_for_its_status():
    assert (
        findings(log(user("A drill?"), call("find_item", {}, "Garden tool GT9 not found"))) == set()
    )
    search = call("search_items", {}, [{"name": "running vest"}])
    assert ("repeated_call", 3) in findings(log(user("A vest?"), *[search] * 3))
    assert (
        findings(log(user("Well?"), *[call("get_refund", {}, {"state": "pending"})] * 4)) == set()
    )
