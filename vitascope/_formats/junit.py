"""JUnit XML, with a test case for each planned trial. Only the agent's failures are failures."""

import re
from typing import TextIO
from xml.etree.ElementTree import Element, SubElement, tostring
from xml.sax.saxutils import quoteattr

from vitascope._core import enums
from vitascope._grpc.orchestrator import Orchestrator
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.orchestrator_pb2 import Trial

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ELEMENTS = {pb.VERDICT_FAILED: "failure", pb.VERDICT_INVALID: "error"}


async def write_junit(orchestrator: Orchestrator, run: str, output: TextIO) -> None:
    report = await orchestrator.report(run)
    counts = report.scores.counts
    output.write(
        f'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n<testsuite name={quoteattr(run)} '
        f'tests="{counts.planned}" failures="{counts.failed}" errors="{counts.invalid}" '
        f'skipped="{counts.ungraded + counts.pending}" '
        f'time="{report.duration.ToMilliseconds() / 1000}">\n'
    )
    async for trial in orchestrator.trials(run):
        output.write(_NOT_XML.sub("\ufffd", tostring(_case(trial), encoding="unicode")) + "\n")
    output.write("</testsuite>\n</testsuites>\n")


def _case(trial: Trial) -> Element:
    case = Element(
        "testcase",
        classname=f"{trial.task.suite}.{enums.label(pb.Language, trial.task.language)}",
        name=f"{trial.task.id}[{trial.number}]",
        time=str(trial.duration.ToMilliseconds() / 1000),
    )
    if trial.verdict != pb.VERDICT_PASSED:
        message = trial.detail or enums.label(pb.Verdict, trial.verdict)
        outcome = SubElement(case, _ELEMENTS.get(trial.verdict, "skipped"), message=message)
        if trial.blame:
            outcome.set("type", enums.label(pb.Blame, trial.blame))
            outcome.text = f"{trial.detail}\nTrace: {trial.trace_id or 'none'}"
    return case
