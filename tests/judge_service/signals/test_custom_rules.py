"""A user's own rules, loaded from a file by the judge service and run over gRPC."""

import re
import textwrap
from contextlib import aclosing, asynccontextmanager

import pytest

from judge_service.service import JudgeService
from judge_service.signals import custom_rules
from judge_service.signals.context import RuleContext
from judge_service.signals.custom_rules import load_rules
from judge_service.signals.rule_results import run_rule
from orchestrator.clients.judge import JudgeClient
from tests.judge_service.signals.test_rules import agent, call, log, user
from vitascope._core.errors import InputError
from vitascope._grpc.rpc import open_channel
from vitascope._grpc.serving import Server
from vitascope._llm import ModelCatalog, ModelPool
from vitascope.signals import Step, Trajectory
from vitascope.v1 import diagnosis_pb2 as pb
from vitascope.v1.judge_pb2 import DiagnoseRequest, PrepareSignalsRequest

pytestmark = pytest.mark.anyio
TALK = log(user("Any pineapple?"), call("search", {"q": "fruit"}, "[]"), agent("No pineapple."))
PINEAPPLE = '''
@rule
def says_pineapple(trajectory):
    """The agent mentions pineapple."""
    return [Finding(step=n, quote="pineapple", reason="It is off the menu.")
            for n, step in enumerate(trajectory.steps)
            if step.kind == "agent" and "pineapple" in step.text]
'''


def write(folder, code, name="mine.py"):
    imports = "from vitascope.signals import Finding, NotApplicable, rule\n"
    (folder / name).write_text(imports + textwrap.dedent(code))
    return folder / name


def with_body(folder, body):
    return write(folder, f"@rule\ndef mine(trajectory):\n    {body}\n{PINEAPPLE}")


@asynccontextmanager
async def judge_with(*files):
    server = Server("127.0.0.1:0")
    async with (
        aclosing(ModelPool(ModelCatalog(None))) as models,
        server.serving([JudgeService(models, files)], grace=0),
        open_channel(server.address) as channel,
    ):
        yield JudgeClient(channel)


async def prepared(judge, *ids):
    return (await judge.prepare_signals(PrepareSignalsRequest(choice={"ids": ids}))).signals


async def diagnosed(judge, signals):
    return (await judge.diagnose(DiagnoseRequest(trajectory=TALK, signals=signals))).diagnosis


async def results_of(file):
    async with judge_with(file) as judge:
        signals = await prepared(judge, "mine", "says_pineapple", "empty_reply")
        mine, other, built_in = (await diagnosed(judge, signals)).results
    assert [(finding.step, finding.quote) for finding in other.findings] == [(2, "pineapple")]
    assert built_in.standing == pb.SIGNAL_STANDING_PASSED
    return mine


async def test_a_finding_becomes_the_cause_and_the_rule_runs_only_by_name(tmp_path):
    async with judge_with(write(tmp_path, PINEAPPLE)) as judge:
        (signal,) = await prepared(judge, "says_pineapple")
        cause = (await diagnosed(judge, [signal])).cause
        assert signal.id not in [built_in.id for built_in in await prepared(judge, "rules")]
    assert (signal.kind, signal.custom) == (pb.SIGNAL_KIND_RULE, True)
    assert signal.description == "The agent mentions pineapple."
    assert (cause.kind, cause.step, cause.title) == ("says_pineapple", 2, "Says pineapple")


@pytest.mark.parametrize(
    ("body", "status", "quotes"),
    [
        ("return []", pb.SIGNAL_STANDING_PASSED, []),
        ("yield from ()", pb.SIGNAL_STANDING_PASSED, []),
        ("raise NotApplicable", pb.SIGNAL_STANDING_NOT_APPLICABLE, []),
        (
            "yield Finding(1, 'fruit', 'r'); raise NotApplicable",
            pb.SIGNAL_STANDING_FAILED,
            ["fruit"],
        ),
        ("return [Finding(2, 'mango', 'r')] * 2", pb.SIGNAL_STANDING_FAILED, ["No pineapple."]),
        ("trajectory.steps = (); return []", pb.SIGNAL_STANDING_PASSED, []),
    ],
)
async def test_what_a_rule_gives_decides_its_result(tmp_path, body, status, quotes):
    result = await results_of(with_body(tmp_path, body))
    assert (result.standing, [finding.quote for finding in result.findings]) == (status, quotes)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return {}['x']", "raised KeyError: 'x' (mine.py:4)"),
        ("yield Finding(0, '', 'r'); raise SystemExit(1)", "raised SystemExit"),
        ("pass", "returned None instead of a list"),
        ("return ''", "returned a value of type str"),
        ("return Finding(0, '', 'r')", "returned a value of type Finding"),
        ("return [(0, '', 'r')]", "gave a value of type tuple instead of a Finding"),
        ("return [Finding(3, '', 'r')]", "cited step 3, but the steps are 0 to 2"),
        ("return [Finding(-1, '', 'r')]", "cited step -1"),
        ("return [Finding(trajectory.steps[0], '', 'r')]", "gave a value of type Step"),
        ("return [Finding(0, None, 'r')]", "gave a quote or a reason that is not a string"),
    ],
)
async def test_a_broken_rule_is_invalid_and_costs_no_other_result(tmp_path, body, cause):
    result = await results_of(with_body(tmp_path, body))
    assert (result.standing, len(result.findings)) == (pb.SIGNAL_STANDING_INVALID, 0)
    assert result.detail.startswith(f"the rule mine {cause}")


async def test_a_rule_that_hangs_is_invalid(tmp_path, monkeypatch):
    monkeypatch.setattr(custom_rules, "TIMEOUT_SECONDS", 0.01)
    code = "import threading\ngo = threading.Event()\n@rule\ndef mine(trajectory):\n    go.wait()"
    rules = load_rules([write(tmp_path, code)])
    result = await custom_rules.run_custom_rule(rules, rules["mine"].signal, TALK)
    rules["mine"].function.__globals__["go"].set()
    assert "mine did not finish" in result.detail


async def test_a_judge_without_the_same_code_gives_no_result(tmp_path):
    signal = load_rules([write(tmp_path, PINEAPPLE)])["says_pineapple"].signal
    moved = write(tmp_path, PINEAPPLE, "moved.py")
    edited = write(tmp_path, PINEAPPLE.replace('"agent"', '"user"'), "edited.py")
    for files, problem in [([moved], "^$"), ([edited], "has changed"), ([], "is not loaded")]:
        async with judge_with(*files) as judge:
            assert re.search(problem, (await diagnosed(judge, [signal])).results[0].detail)


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        ("x = 1", "mine.py: defines no rule"),
        ("def f(:", "mine.py: SyntaxError"),
        ("import no_such_module", "mine.py:2: ModuleNotFoundError"),
        ("@rule\ndef empty_reply(t): ...", "cannot be called empty_reply"),
        ("@rule\ndef typos(t): ...", "cannot be called typos"),
        ("@rule\ndef outcome(t): ...", "cannot be called outcome"),
        ("@rule(location='reply')\ndef f(t): ...", "location"),
        ("@rule(location='guardrail', concern='planning')\ndef f(t): ...", "a concern goes with"),
        ("@rule\nasync def f(t): ...", "not async"),
        ("@rule('tool')\ndef f(t): ...", "named function"),
        (PINEAPPLE, "another rule is already called says_pineapple"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, code, problem):
    with pytest.raises(InputError, match=problem):
        load_rules([write(tmp_path, PINEAPPLE, "first.py"), write(tmp_path, code)])


def test_options_are_plain_strings(tmp_path):
    code = "@rule(location='tool', concern='planning', title='Too soon')\ndef early(t): ..."
    signal = load_rules([write(tmp_path, code)])["early"].signal
    assert (signal.location, signal.concern) == (pb.LOCATION_TOOL, pb.CONCERN_PLANNING)
    assert (signal.title, signal.chinese_title) == ("Too soon", "Too soon")


def test_a_rule_sees_the_same_steps_whether_it_is_built_in_or_not(tmp_path):
    (rule,) = load_rules([write(tmp_path, PINEAPPLE)]).values()
    for view in (Trajectory(TALK), RuleContext(TALK)):
        assert view.steps[1] == Step(
            1, "tool", 1, "[]", "", "search", {"q": "fruit"}, "ok", False, False
        )
        assert [finding.step for finding in run_rule(rule, view, TALK.steps).findings] == [2]
