"""One trial for a person: what was unmet, what changed, and what was said around it."""

from judge_service.grading.checks.evidence import Edit, Evidence
from vitascope import _enums
from vitascope._tasks import describe_key
from vitascope._text import shorten, to_json
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.orchestrator_pb2 import Run, Trial
from vitascope_cli.reports import wording
from vitascope_cli.terminal import say

_CONTEXT_STEPS = 2
_SHORT_CONVERSATION = 16
_LONGEST_TEXT = 300


def print_explanation(
    run: Run, trial: Trial, grade: pb.Grade, link: str | None, *, full: bool
) -> None:
    verdict = _enums.label(pb.Verdict, trial.verdict) or "pending"
    blame = f" (blame: {_enums.label(pb.Blame, trial.blame)})" if trial.blame else ""
    say(f"{describe_key(trial.task)}, trial {trial.number} of {run.name}: {verdict}{blame}", "bold")
    if run.HasField("replay"):
        say(wording.replay(run))
    unmet = [result for result in grade.criteria if not result.met]
    if trial.detail and not (unmet and grade.HasField("score")):
        say(trial.detail)
    _section("Unmet criteria", [line for result in unmet for line in _criterion(result)])
    cited = {step for result in unmet for step in result.steps}
    if grade.reply.reason:
        cited.add(grade.reply.step)
        _section("The last word", [f"Step {grade.reply.step}: {grade.reply.reason}"])
    check = grade.state_check
    _section(
        "Against the required orders",
        [
            *(f"missing: {line}" for line in check.missing),
            *(f"unexpected: {line}" for line in check.unexpected),
        ],
    )
    if trial.attempts:
        _section(
            "What the agent changed",
            list(map(_edit, Evidence(trial.trajectory).edits())) or ["Nothing."],
        )
        _print_conversation(list(trial.trajectory.steps), cited, full=full)
    if trial.trace_id:
        say(f"\nTrace {trial.trace_id}" + (f"\n{link}" if link else ""))


def _section(title: str, lines: list[str]) -> None:
    if lines:
        say(f"\n{title}", "bold")
        for line in lines:
            say(f"  {line}")


def _criterion(result: pb.CriterionResult) -> list[str]:
    steps = f" (steps {', '.join(map(str, result.steps))})" if result.steps else ""
    return [
        f"{result.id}: {' '.join(result.description.split())}",
        f"  {' '.join(result.reason.split())}{steps}",
    ]


def _edit(edit: Edit) -> str:
    at = f"at step {', '.join(map(str, edit.steps))}"
    if edit.before is None or edit.after is None:
        sign, record = ("+", edit.after) if edit.before is None else ("-", edit.before)
        return f"{sign} {edit.name} {at}: {shorten(to_json(record), _LONGEST_TEXT)}"
    before, after = (
        side if isinstance(side, dict) else {"value": side} for side in (edit.before, edit.after)
    )
    fields = [
        f"{name} {to_json(before.get(name))} -> {to_json(value)}"
        for name, value in after.items()
        if value != before.get(name)
    ]
    return f"~ {edit.name} {at}: {shorten(', '.join(fields), _LONGEST_TEXT)}"


def _print_conversation(steps: list[pb.Step], cited: set[int], *, full: bool) -> None:
    say("\nConversation", "bold")
    anchors = {0, len(steps) - 1, *cited}
    shows_all = full or len(steps) <= _SHORT_CONVERSATION or not cited
    skipping = False
    for step in steps:
        if shows_all or any(abs(step.index - anchor) <= _CONTEXT_STEPS for anchor in anchors):
            first, *rest = (line if full else shorten(line, _LONGEST_TEXT) for line in _step(step))
            mark, style = (">", "red") if step.index in cited else (" ", "")
            say(
                f"{mark} {step.index:3} {_enums.label(pb.StepKind, step.kind):6}{_indented(first)}",
                style,
            )
            for line in rest:
                say(_indented(f"\n{line}").lstrip("\n"), "dim")
            skipping = False
        elif not skipping:
            say("      ... (--full shows every step)", "dim")
            skipping = True


def _step(step: pb.Step) -> list[str]:
    if step.kind != pb.STEP_KIND_TOOL:
        notes = ["[not shown to the user]"] * step.undelivered + ["[stops]"] * step.stop
        return [" ".join([step.text or "(no words)", *notes])]
    scripted = " [scripted by the task]" if step.scripted_error else ""
    return [f"{step.call.tool} {step.call.arguments_json}", f"{step.text}{scripted}"]


def _indented(text: str) -> str:
    """So that no line of a message can pass for a step."""
    return text.replace("\n", "\n" + " " * 12)
