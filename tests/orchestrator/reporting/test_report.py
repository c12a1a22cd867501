"""A report's counts, which SQL makes, against the same counts made of its trials one by one."""

import random
from collections import Counter
from contextlib import aclosing

import pytest

from orchestrator.reporting.report import build_report, total_usage
from orchestrator.reporting.stopped_runs import reported_pages
from orchestrator.store import Store
from vitascope._core import trial_status
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.orchestrator_pb2 import Run, Task, Trial

# PostgreSQL refuses NUL in text, and the others are what the store escapes it with.
TEXTS = ["a", "a\0", "a\1\3", "\1\2", "订单"]


def drawn_trial(draw, task, number):
    trial = Trial(task=task.key, number=number, verdict=draw.choice(pb.Verdict.values()))
    if trial.verdict:
        trial.attempts, trial.termination = 1, pb.TERMINATION_USER_STOP
        trial.detail = draw.choice(TEXTS)
        trial.state_check.matches = draw.random() < 0.5
        trial.usage.agent.input_tokens = draw.randrange(2**40)
        trial.usage.judge.cost_usd = draw.randrange(8) / 8
    if trial.verdict == pb.VERDICT_FAILED:
        trial.cause.kind = draw.choice(TEXTS)
    return trial


@pytest.mark.anyio
async def test_a_report_agrees_with_its_trials(store):
    draw = random.Random(0)
    tasks = [Task(key={"suite": suite, "id": id_}) for suite in TEXTS for id_ in TEXTS]
    async with aclosing(Store(store)) as opened:
        await opened.open()
        for name in "abc":
            planned = [drawn_trial(draw, t, n) for t in tasks for n in range(draw.randint(1, 4))]
            stored = await opened.create(Run(name=name), tasks, [pb.Setting()] * 25, planned)
            report = await build_report(stored, task_rows=True)
            trials = [t async for page in reported_pages(stored, "", full=False) for t in page]
            assert_agrees(report, trials)
            assert [row.task for row in report.task_rows] == [task.key for task in tasks]
            (named,) = [page async for page in stored.pages("a\0")]
            assert named == [trial for trial in planned if trial.task.id == "a\0"]


def assert_agrees(report, trials):
    assert report.scores.counts == trial_status.count(trials)
    assert report.usage == total_usage(report.run, trials)
    assert [m.verdict for r in report.task_rows for m in r.trials] == [t.verdict for t in trials]
    assert [(suite.suite, suite.scores.counts) for suite in report.suites] == [
        (suite, trial_status.count(t for t in trials if t.task.suite == suite)) for suite in TEXTS
    ]
    invalid = Counter(t.detail for t in trials if t.verdict == pb.VERDICT_INVALID)
    assert [(c.detail, c.trials) for c in report.invalid_causes] == invalid.most_common()
    failed = [trial for trial in trials if trial.verdict == pb.VERDICT_FAILED]
    causes = Counter(trial.cause.kind for trial in failed)
    assert [(c.example.cause.kind, c.trials) for c in report.causes] == causes.most_common()
    firsts = [t for n, t in enumerate(failed) if not n or t.task != failed[n - 1].task]
    assert (list(report.failures), report.tasks_with_failures) == (firsts, len(firsts))
    assert list(report.disagreements) == [
        trial
        for trial in filter(trial_status.has_result, trials)
        if trial.state_check.matches != (trial.verdict == pb.VERDICT_PASSED)
    ]
