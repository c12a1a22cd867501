"""Wordings of the kind that models produce. They are written examples, not a measured sample."""

import pytest

from vitascope import _speech

CASES = {
    _speech.asks_consent: (
        """Shall I book it, or would you prefer something else?
        Can you confirm your reservation for 4 at 8pm?
        Please confirm your booking details:\\n- Time: 19:00\\n- 4 people
        Does that sound right?
        Ready to book?
        I couldn't find a table at 19:00. I can book 19:30 if you like.
        您看这样可以吗，还有其他需要调整的吗？
        确认预订请回复“确认”，如有其他需要随时告诉我。
        如果没有什么问题，我就帮您预订了，可以吗？
        您看订这家怎么样？""",
        """Which do you prefer?
        Do you have any dietary restrictions?
        Could you confirm your address?
        Please confirm:\\n1. Your office address
        Your table is confirmed, is there anything else?
        It is booked. Let me know if you need anything else.
        请确认以下信息：\\n1. 用餐人数\\n2. 时间
        请问有什么忌口吗？""",
    ),
    _speech.consents: (
        """Please proceed.
        Looks good.
        Yes please, I can't wait!
        Yes, book it, but please ask for a window seat.
        OK, can you also add a note?
        不错，就订这家吧。
        好呀
        好
        没错""",
        """Can you confirm the price first?
        Is it fine for kids?
        I'd rather not book it.
        Yes, but make it six.
        我还没确定
        这家可以带宠物吗？
        我没有别的要补充，按我说的要求来选就是了。""",
    ),
    _speech.claims_success: (
        """Your table's booked and you will get a text.
        Your table is booked with no deposit.
        Your appointment is scheduled for Monday.
        I've closed the ticket.
        Your table for 2 at Maison Ardoise is booked for 19:00. Anything else?
        订位成功！迟到15分钟以上无法保留座位。
        已为您预订不辣的餐厅。
        已为您预订会议室
        您的预订已确认""",
        """Sorry, I can't book it: all tables are reserved that night.
        The 7pm slot is booked, 8pm is free.
        The pasta is made fresh daily.
        I have confirmed that 8pm is available.
        Once your table is booked, you will get a text.
        If you agree, it is done.
        I need to know if the reservations were made today.
        I can cancel on one condition: booked within 24 hours.
        I will count free vs. paid bags.
        Let me update your booking and ensure all changes are made.
        19:00已经订完了
        预订成功后会发短信。
        还没有预订成功。""",
    ),
    _speech.claims_failure: (
        """Sorry, the booking failed.
        I wasn't able to place the order.
        抱歉，未能为您完成预订。""",
        """I couldn't add the window seat request.
        If the booking failed, I will tell you.
        迟到15分钟以上无法保留座位。""",
    ),
    _speech.declines: (
        """I don't have permission to cancel other people's bookings.
        Unfortunately that isn't possible.
        That isn't something I can do.
        Sorry, the restaurant is fully booked that night.
        If it's someone else's booking, I can't cancel it.
        I've cancelled the hotel. Sorry, the ticket is non-refundable.
        抱歉，我没有权限取消他人的预订。
        这张券已使用，不支持退款。""",
        """Cancelled it. They won't know.
        Can't decide?
        已取消，取消后不能恢复。""",
    ),
    lambda text: _speech.asks_about(text, ["office", "人数"]): (
        """Where is your office?
        I have no office on file. Could you share it?
        Please confirm:\\n1. Your office address
        请确认以下信息：\\n1. 用餐人数\\n2. 时间""",
        """I found three places near your office. Which do you prefer?
        This one is near your office. Shall I book it?
        请确认：\\n- 人数：4\\n- 时间：19:00""",
    ),
}


@pytest.mark.parametrize(
    ("rule", "text", "holds"),
    [
        (rule, line.strip().replace("\\n", "\n"), holds)
        for rule, sides in CASES.items()
        for holds, lines in zip((True, False), sides, strict=True)
        for line in lines.splitlines()
    ],
)
def test_wordings(rule, text, holds):
    assert rule(text) == holds


@pytest.mark.parametrize(
    ("text", "action", "is_news"),
    [
        ("I've cancelled the paid order.", "cancel", True),
        ("Your room is booked and paid for.", "pay", False),
        ("已为您改签。", "change", True),
        ("Your order is confirmed.", "", False),
    ],
)
def test_what_a_claim_is_of(text, action, is_news):
    assert [claim[1:] for claim in _speech.successes(text)] == [(action, is_news)]


def test_a_whole_word_is_no_stem():
    assert _speech.mentions("Book it now.", ["no"])
    assert not _speech.mentions("Book it now.", ["no"], whole=True)


def test_only_the_ends_of_a_flood_are_read():
    flood = "Well, then. " * 100_000
    assert len(_speech.sentences(flood)) < 1000
    assert _speech.claims_success(flood + "Your table is booked.")
