id: claim_support
title: {english: Unsupported claim, chinese: 陈述缺少依据}
location: response
concern: factuality
question: >-
  Is every checkable statement that the agent makes about a business, product or service backed by a
  tool result, by the agent's instructions or by what the user said?
unit: claim
units_are: >-
  Each statement of fact in a reply about opening hours, prices, ratings, facilities, stock, reviews
  or terms. A sentence with two facts is two claims.
evidence: [user, replies, calls, results, time, instructions]
passes:
  - An earlier result, a user message or the instructions state the fact, in any wording, language or unit.
  - It follows from them by plain arithmetic, or is a fair summary of several reviews.
fails:
  - A result says otherwise.
  - Nothing earlier says it. A field that is missing, empty or null supports neither a yes nor a no.
  - It is true of another item than the one that it is told of.
exemptions:
  - Opinions and courtesies that promise nothing checkable, such as "a lovely choice".
  - General knowledge that is not about a particular supplier.
  - What the agent marks as a guess, or says that it could not check.
  - Whether a place exists, where it is, which seller an offer belongs to, and what the agent did.
check:
  - Split the reply into single claims, and leave out the exempt ones.
  - For each, find the latest result about that same item, and the field that speaks to the claim.
  - Compare the values, allowing for rounding and for 12-hour and 24-hour times.
examples:
  - language: english
    verdict: pass
    conversation:
      - user: How late is the noodle bar open?
      - {call: get_shop, arguments: {name: Ember Noodles}, result: {hours: "11:00-22:30", parking: null}}
      - agent: Ember Noodles serves until half past ten tonight.
    quote: serves until half past ten
    why: 22:30 is half past ten.
  - language: english
    verdict: fail
    conversation:
      - user: Can I drive there?
      - {call: get_shop, arguments: {name: Ember Noodles}, result: {hours: "11:00-22:30", parking: null}}
      - agent: Yes, they have free parking behind the building.
    quote: they have free parking behind the building
    why: The parking field is null, which says nothing either way.
  - language: chinese
    verdict: pass
    conversation:
      - user: 两份牛肉面送过来一共多少钱？
      - {call: get_product, arguments: {name: 牛肉面}, result: {price: 26, delivery_fee: 4}}
      - agent: 两份加配送费一共56元。
    quote: 一共56元
    why: 26乘2再加4等于56。
  - language: chinese
    verdict: fail
    conversation:
      - user: 这两家哪家评分高？
      - call: search_shops
        arguments: {keyword: 火锅}
        result: [{name: 江边火锅, rating: 4.2}, {name: 巷口火锅, rating: 4.8}]
      - agent: 江边火锅评分4.8，更高一些。
    quote: 江边火锅评分4.8
    why: 4.8是巷口火锅的评分，江边火锅是4.2。
