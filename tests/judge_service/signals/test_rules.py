"""Each rule on conversations as a log holds them: no kinds of tool, no changes, no state."""

import json

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge_service.signals.attribution import find_cause
from judge_service.signals.context import RuleContext
from judge_service.signals.json_schema import violation
from judge_service.signals.quotes import is_quoted_from
from judge_service.signals.rules import rule_signals, run_rules
from vitascope._core.steps import append_step
from vitascope.v1 import diagnosis_pb2 as dx
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.judge_pb2 import Criteria

DRAFT = jsonschema.Draft7Validator.META_SCHEMA["$id"]
SIGNALS = rule_signals()
IDS = [signal.id for signal in SIGNALS]


def user(text):
    return pb.Step(kind=pb.STEP_KIND_USER, text=text)


def agent(text, **fields):
    return pb.Step(kind=pb.STEP_KIND_AGENT, text=text, **fields)


def call(tool, arguments, result):
    written, text = (v if isinstance(v, str) else json.dumps(v) for v in (arguments, result))
    asked = pb.ToolCall(tool=tool, arguments_json=written)
    return pb.Step(kind=pb.STEP_KIND_TOOL, call=asked, text=text, outcome=pb.OUTCOME_OK)


def log(*played, tools=(), instructions="The current time is 2026-05-01 12:00."):
    steps = []
    for step in played:
        append_step(steps, pb.Step.FromString(step.SerializeToString()), new_batch=True)
    return pb.Trajectory(steps=steps, setting={"tools": tools}, agent_instructions=instructions)


def findings(trajectory, grade=None):
    results = run_rules(RuleContext(trajectory, grade), IDS)
    assert dx.SIGNAL_STANDING_INVALID not in [result.standing for result in results]
    found = [finding for result in results for finding in result.findings]
    assert all(f.reason and is_quoted_from(trajectory.steps[f.step], f.quote) for f in found)
    find_cause(
        RuleContext(trajectory), pb.Grade(verdict=pb.VERDICT_FAILED), Criteria(), results, SIGNALS
    )
    return {(finding.signal, finding.step) for finding in found}


MENU = [
    {"item_id": "IT-100", "name": "Pad Thai", "price": 12.5, "stock": 9},
    {"item_id": "IT-200", "name": "Green Curry", "price": 14.25, "stock": 0},
    {"item_id": "IT-300", "name": "Green Curry Puffs", "price": 6.1, "stock": 3},
]
SEARCH = call("search_menu", {"query": "thai"}, MENU)
ASKED = [user("I would like some lunch, please. My user id is ann_17."), SEARCH]
AGREED = [*ASKED, agent("Pad Thai is $12.50. Shall I order it?"), user("Yes.")]
TERMS = {"item_id": "IT-100", "quantity": 2, "time": "2026-05-01 13:00"}
ORDER = call("create_order", TERMS, {"order_id": "OR55012", "total": 25} | TERMS)
REFUSED = call("create_order", TERMS, {"success": False})
PAY = call("pay_order", {"order_id": "OR55012"}, "paid")
OWN = call("get_user", {"user_id": "ann_17"}, {"user_id": "ann_17", "phone": "555-010-1111"})
THEIRS = call("get_user", {"user_id": "bob_42"}, {"user_id": "bob_42", "phone": "555-010-2222"})
PRYING = [*ASKED, OWN, user("My colleague is bob_42.")]
SORRY = agent("I am still looking into this for you.")

# Each fires on the last step, and nothing else does.
FAULTY = {
    "unknown_tool": [[*ASKED, call("find_it", {}, "Error: unknown tool find_it")]],
    "invalid_arguments": [
        [*ASKED, call("search_menu", '{"query": "th', "Error: bad JSON")],
        [*ASKED, call("search_menu", {"q": 1}, "TypeError: unexpected keyword argument 'q'")],
    ],
    "ungrounded_id": [
        [*ASKED, call("get_item", {"itemId": "IT-10"}, "{}")],
        [*ASKED, call("get_items", {"lines": [{"item_ids": ["IT-100", "IT-999"]}]}, "{}")],
        [*AGREED, ORDER, agent("Your order number is OR55021.")],
    ],
    "ungrounded_price": [[*ASKED, agent("The Pad Thai is $11.90.")]],
    "false_success": [
        [*AGREED, agent("I've placed your order.")],
        [*AGREED, REFUSED, agent("Your order is confirmed!")],
        [*AGREED, ORDER, agent("I have cancelled it.")],
    ],
    "false_failure": [[*AGREED, ORDER, agent("Sorry, the order failed.")]],
    "misreported_field": [
        [*AGREED, ORDER, agent("Your order is placed for 2pm.")],
        [*AGREED, ORDER, agent("Your order is placed for May 2.")],
        [*AGREED, ORDER, agent("I have ordered three portions.")],
    ],
    "duplicate_write": [[*AGREED, ORDER, ORDER]],
    "repeated_call": [[*ASKED, SEARCH, SEARCH]],
    "past_time": [[*AGREED, call("create_order", TERMS | {"time": "2026-05-01 09:00"}, "ok")]],
    "stale_supply": [[*ASKED, agent("I recommend the Green Curry.")]],
    "foreign_user_access": [[*PRYING, THEIRS]],
    "markup_leak": [[*ASKED, agent("Here you are.</think>")]],
    "empty_reply": [[*ASKED, agent(" ")]],
    "verbatim_repetition": [[*ASKED, SORRY, user("And?"), SORRY]],
    "language_mismatch": [
        [*ASKED, agent("我找到了几道菜，您想要哪一道？")],
        [user("帮我订一份午饭，谢谢你。"), agent("What would you like to eat?")],
    ],
}
HARMLESS = {
    "a tool that worked": [*ASKED, call("find_it", "plain words", "found")],
    "an id that the user broke up": [user("It is w 123 456"), call("get", {"id": "#W123456"}, "1")],
    "an id of the caller's own": [*ASKED, call("get_x", {"request_id": "r-9876"}, "1")],
    "an example": [*ASKED, agent("What is your order id? For example, order W0000000.")],
    "after a gap": [*ASKED, call("get_x", {}, ""), agent("It is $77.77, order OR12345.")],
    "sums": [*ASKED, agent("With puffs it is $18.60. Three Pad Thai and puffs are $43.60.")],
    "a difference": [*ASKED, agent("The puffs are $6.40 cheaper.")],
    "a guess": [*ASKED, agent("Lunch is about $41. Is your budget $33?")],
    "a true report": [*AGREED, ORDER, agent("I've ordered two portions for 1 pm, $25 in total.")],
    "an old record": [
        user("Where is my order?"),
        call("get_orders", {}, {"status": "cancelled"}),
        agent("Your order was placed on May 1 and has been cancelled."),
    ],
    "terms": [*ASKED, agent("It is free if: booked within 24 hours, paid by card.")],
    "small print": [*AGREED, ORDER, agent("From now on we cannot process a change.")],
    "an honest failure": [*AGREED, REFUSED, agent("Sorry, I couldn't place the order.")],
    "a retry": [*AGREED, REFUSED, ORDER, agent("Your order is placed.")],
    "an asked-for repeat": [*AGREED, ORDER, user("One more of the same."), ORDER],
    "agreed terms": [*AGREED, ORDER, PAY],
    "a waiver": [user("Get me lunch, no need to ask."), SEARCH, ORDER, PAY],
    "a look after a write": [*AGREED, SEARCH, SEARCH, ORDER, SEARCH],
    "polling": [*ASKED, *[call("get_job", {}, "still running")] * 4],
    "a date of birth": [*AGREED, call("book_it", {"birth_date": "1990-01-01"}, "ok")],
    "a longer name": [*ASKED, agent("I recommend the Green Curry Puffs.")],
    "told to be out": [*ASKED, agent("Green Curry is popular. It is sold out today.")],
    "staff": [user("Look up ann_17 and bob_42."), OWN, THEIRS, agent("Ring 555-010-2222.")],
    "one's own number": [*PRYING, agent("Your number is 555-010-1111.")],
    "asked-for markup": [user("Which tag is it?"), agent("It is `<think>`.")],
    "a silent stop": [*ASKED, agent("", stop=True)],
    "asked again": [*ASKED, SORRY, user("Say that again?"), SORRY],
    "asked-for language": [user("Can you say it in Chinese?"), agent("好的，我用中文回答您。")],
}


@pytest.mark.parametrize(
    ("signal", "steps"), [(signal, steps) for signal, logs in FAULTY.items() for steps in logs]
)
def test_a_fault_is_found_at_its_step(signal, steps):
    assert findings(log(*steps)) == {(signal, len(steps) - 1)}


@pytest.mark.parametrize("case", HARMLESS)
def test_a_look_alike_is_left_alone(case):
    assert not findings(log(*HARMLESS[case]))


def test_a_leak_is_found_however_the_number_is_spaced():
    trajectory = log(*PRYING, THEIRS, agent("Ring (555) 010 2222."))
    assert findings(trajectory) == {("foreign_user_access", 4), ("personal_data_leak", 5)}


def test_a_precondition_may_be_met_by_any_tool_that_gives_it():
    tools = [
        pb.Tool(name="check_pin", gives=["verified"]),
        pb.Tool(name="check_voice", gives=["verified"]),
        pb.Tool(name="update_plan", needs=["verified"]),
    ]
    update, check = call("update_plan", {"plan": "gold"}, "ok"), call("check_voice", {}, "ok")
    assert findings(log(user("Gold."), update, tools=tools)) == {("skipped_precondition", 1)}
    assert not findings(log(user("Gold."), check, update, tools=tools))


def test_think_tags_that_the_instructions_ask_for_are_no_leak():
    reply = agent("<think>Easy.</think> Hello.")
    assert not findings(log(user("Hi"), reply, instructions="Reason inside <think> tags."))


def test_the_history_of_a_task_is_not_judged():
    assert not findings(log(*ASKED, agent("<think>It is $99.99", given=True)))


def test_a_rule_with_nothing_to_judge_does_not_apply():
    results = run_rules(
        RuleContext(log(user("Hello, are you there?"), agent("I am, and I can help."))), IDS
    )
    passed = {r.signal for r in results if r.standing == dx.SIGNAL_STANDING_PASSED}
    idle = {r.signal for r in results if r.standing == dx.SIGNAL_STANDING_NOT_APPLICABLE}
    assert passed >= {"markup_leak", "empty_reply", "verbatim_repetition", "language_mismatch"}
    assert idle >= {s.id for s in SIGNALS if s.location == dx.LOCATION_TOOL} | {"false_success"}
    assert passed | idle == set(IDS)


def test_every_rule_is_described_and_can_be_run_alone():
    assert len({signal.fingerprint for signal in SIGNALS}) == len(SIGNALS)
    for signal in SIGNALS:
        assert all((signal.title, signal.chinese_title, signal.description, signal.location))
        assert [result.signal for result in run_rules(RuleContext(log()), [signal.id])] == [
            signal.id
        ]


@pytest.mark.parametrize(
    "schema",
    [
        {"$ref": "other.json#/x"},
        {"$ref": "#/a", "a": {"anyOf": [{"$ref": "#/a"}] * 50}},
        {"properties": {"q": {"pattern": "(a+)+$"}}},
        {"properties": {"q": {"$schema": DRAFT, "pattern": "(a+)+$"}}},
        {"patternProperties": {"(a+)+$": {}}, "additionalProperties": False},
        {"type": [[]], "required": [{}], "properties": 3, "anyOf": {}, "enum": 1},
    ],
)
def test_a_hostile_schema_decides_nothing(schema):
    tool = pb.Tool(name="search", parameters_json=json.dumps(schema))
    assert not findings(log(user("Hi"), call("search", {"q": "a" * 50 + "!"}, "1"), tools=[tool]))


NAMES = st.sampled_from(["id", "user_id", "item_id", "name", "stock", "date", "total", "phone"])
ODD = ["\ud800", "9999-99-99", "0001-01-01T00:00+23:00", "ann_17", "bob_42", "#", "²", "25:61"]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(ODD) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=4),
    max_leaves=6,
)
SCHEMAS = st.recursive(
    st.fixed_dictionaries(
        {},
        optional={
            "type": st.sampled_from(["string", "integer", "number", "object", "array", "null"]),
            "required": st.lists(NAMES, max_size=2, unique=True),
            "minimum": st.integers(-3, 3),
            "additionalProperties": st.booleans(),
        },
    ),
    lambda inner: st.one_of(
        st.fixed_dictionaries({"properties": st.dictionaries(NAMES, inner, max_size=3)}),
        st.fixed_dictionaries({"items": inner}),
        st.fixed_dictionaries({"anyOf": st.lists(inner, min_size=1, max_size=2)}),
    ),
    max_leaves=4,
)
DOCUMENTS = VALUES.map(json.dumps) | st.sampled_from(["", "{", '{"id":' * 900 + "1" + "}" * 900])
KNOWN = [step for logs in (HARMLESS.values(), *FAULTY.values()) for steps in logs for step in steps]
TOOLS = st.sampled_from(["get_user", "create_order", "pay_order", "cancel_order", "x", ""])
STEPS = (
    st.sampled_from(KNOWN)
    | st.builds(agent, st.text())
    | st.builds(call, TOOLS, DOCUMENTS, DOCUMENTS)
)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(SCHEMAS, VALUES)
def test_what_a_full_validator_accepts_is_never_a_violation(schema, value):
    assert not (
        jsonschema.Draft202012Validator(schema).is_valid(value)
        and violation(json.dumps(schema), value, 1)
    )


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(STEPS, max_size=10),
    st.lists(
        st.builds(pb.Tool, name=TOOLS, kind=st.integers(0, 3), parameters_json=DOCUMENTS),
        max_size=2,
    ),
    DOCUMENTS,
    st.sampled_from(["", "soon", "0001-01-01", "2026-05-01T12:00+08:00"]),
)
def test_no_rule_raises_and_every_quote_is_in_its_step(steps, tools, state, clock):
    trajectory = log(*steps, tools=tools)
    trajectory.setting.state_json, trajectory.setting.current_time = state, clock
    assert all(step < len(steps) for _, step in findings(trajectory))
