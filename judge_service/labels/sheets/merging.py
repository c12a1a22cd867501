"""Merging sheets' answers into gold labels."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from judge_service.labels.agreement import add_vote, voter, votes_on
from judge_service.labels.gold import subject_of
from judge_service.labels.sheets.reading import Answer, Sheet, path_text, without_suffix
from judge_service.signals.quotes import is_quoted_from
from vitascope._core.errors import InputError
from vitascope._core.wording import plural
from vitascope.v1.diagnosis_pb2 import Finding
from vitascope.v1.reference_pb2 import ORIGIN_MODEL, Label, Origin, Reference
from vitascope.v1.trajectory_pb2 import STEP_KIND_USER

_STEP = re.compile(r"(?:\[?step ?|第|步骤)?(\d{1,6})(?:\.0+)?[\]步]?", re.IGNORECASE)
_RENAME = "give each file its labeller's name, or fill in the `labeller` column"
_PROBLEMS_SHOWN = 10


def merge(
    gold_labels: Sequence[Reference],
    file: Path,
    sheets: Sequence[Sheet],
    expert_sheets: Sequence[Sheet],
    origin: Origin.ValueType,
) -> list[str]:
    """Add the answers and return warnings. If anything is wrong, raise before any change."""
    items = {gold.id.lower(): gold for gold in gold_labels}
    known = {voter(label): label for item in gold_labels for label, _ in votes_on(item)}
    models = {name for (name, _), label in known.items() if label.origin == ORIGIN_MODEL}
    problems, remarks = [], []
    taken: dict[tuple[str, tuple[str, bool]], tuple[Answer, Label]] = {}
    for sheet, expert in [*((s, False) for s in sheets), *((s, True) for s in expert_sheets)]:
        problems += sheet.problems
        remarks += sheet.remarks
        if sheet.is_of_disputes and sheet.answers and not expert:
            problems.append(f"{sheet.path} is a sheet of disputes; give it as --expert")
        where = path_text(os.path.relpath(sheet.path.resolve(), file.resolve().parent))
        for answer in sheet.answers:
            if answer.item not in items:
                problems.append(f"{answer.place}: {file} has no item {answer.item!r}")
                continue
            label = Label(origin=origin, labeller=answer.labeller, expert=expert, sheet=where)
            remarks += _annotate(label, answer, items[answer.item])
            first, its = taken.setdefault((answer.item, voter(label)), (answer, label))
            if problem := _clash(answer, label, known.setdefault(voter(label), label), models):
                problems.append(f"{sheet.path}: {problem}")
            elif first.fails != answer.fails or its.sheet != where:
                problems.append(
                    f"{answer.place}: {answer.labeller!r} also answers this item in {first.place}; "
                    f"keep one answer, or if these are two labellers, {_RENAME}"
                )
    refuse([*dict.fromkeys(problems)])
    changed: Counter[str] = Counter()
    for answer, label in taken.values():
        item = items[answer.item]
        if any(voter(old) == voter(label) and was != answer.fails for old, was in votes_on(item)):
            changed[label.labeller] += 1
        add_vote(item, label, answer.fails)
    return remarks + [
        f"Changed {plural(count, 'earlier answer')} of {name!r}." for name, count in changed.items()
    ]


def refuse(problems: list[str]) -> None:
    if problems:
        more = len(problems) - _PROBLEMS_SHOWN
        lines = problems[:_PROBLEMS_SHOWN] + [f"and {more} more"] * (more > 0)
        raise InputError("\n  ".join(["nothing was imported:", *lines]))


def _clash(answer: Answer, label: Label, namesake: Label, models: set[str]) -> str:
    if label.origin != ORIGIN_MODEL and label.labeller.casefold() in models:
        return f"{label.labeller!r} is known as a model; import its sheets with --by-model"
    if answer.is_signed or without_suffix(label.sheet) == without_suffix(namesake.sheet):
        return ""
    return (
        f"the labeller {label.labeller!r} is also that of {namesake.sheet or 'earlier labels'}; "
        + _RENAME
    )


def _annotate(label: Label, answer: Answer, item: Reference) -> list[str]:
    """Give the label its faults. A step or quote that does not fit is kept in its note."""
    label.note = answer.note
    if not (answer.step or answer.quote):
        return []
    remarks = []
    if answer.fails:
        try:
            label.faults.extend(_faults(answer, item))
            return []
        except ValueError as error:
            remarks.append(f"{answer.place}: {error}, so the step and quote are kept as a note.")
    parts = (answer.note, answer.step and f"step {answer.step}", answer.quote)
    label.note = "; ".join(filter(None, parts))
    return remarks


def _faults(answer: Answer, item: Reference) -> list[Finding]:
    steps = item.trajectory.steps
    named = []
    for word in filter(None, map(str.strip, re.split("[,;，；、]", answer.step))):
        if not (found := _STEP.fullmatch(word)) or int(found[1]) >= len(steps):
            raise ValueError(f"there is no step {word!r}")
        named.append(steps[int(found[1])])
    if not answer.quote:
        return [Finding(signal=subject_of(item), step=step.index) for step in named]
    # The evidence marks each line with "> ", and people put quotation marks round a quote.
    unmarked = re.sub(r"(?m)^> ?", "", answer.quote)
    for quote in filter(str.strip, (answer.quote, unmarked, unmarked.strip("\"'“”‘’「」"))):
        having = [step for step in named or steps if is_quoted_from(step, quote)]
        if not named and len(having) > 1:
            having = [step for step in having if step.kind != STEP_KIND_USER]
            if len(having) != 1:
                raise ValueError("several steps have the quote and none is named")
        if having:
            return [
                Finding(signal=subject_of(item), step=step.index, quote=quote * (step in having))
                for step in named or having
            ]
    raise ValueError(f"the quote is not in {f'step {answer.step}' if named else 'any step'}")
