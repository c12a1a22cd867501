"""A user's own rules: loading them from files at start-up, and running them."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from judge_service.signals.attribution.kinds import TITLES
from judge_service.signals.llm.definition import built_in_files
from judge_service.signals.rule_results import invalid, run_rule
from judge_service.signals.rules import built_in_rules
from vitascope._core.errors import InputError
from vitascope._core.text import fingerprint
from vitascope._plugins.loading import run_file
from vitascope._plugins.off_loop import Overdue, off_loop
from vitascope._plugins.sources import Sources, noting_files
from vitascope.signals import Rule, Trajectory
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.diagnosis_pb2 import Signal, SignalResult

CustomRules = Mapping[str, Rule]
TIMEOUT_SECONDS = 60
# Groups of signals, parts of a reward, the rubric judge and kinds of cause.
_RESERVED = {"rules", "models", "all", "custom", "outcome", "guardrail", "rubric", *TITLES}


def load_rules(files: Sequence[Path]) -> CustomRules:
    """Load the rules by id. A fingerprint covers the file, and the code and data that it uses."""
    loaded: dict[str, Rule] = {}
    for file in {file.resolve(): file for file in files}.values():
        with noting_files() as used:
            rules = [value for value in run_file(file).values() if isinstance(value, Rule)]
        if not rules:
            raise InputError(f"{file}: defines no rule; put @rule above a function")
        code = Sources(file, {rule.function.__module__ for rule in rules}, used).fingerprint()
        for rule in rules:
            name = rule.signal.id
            if name in (*_RESERVED, *built_in_rules(), *built_in_files()):
                raise InputError(f"{file}: a rule cannot be called {name}: that name is built in")
            if loaded.setdefault(name, rule) is not rule:
                raise InputError(f"{file}: another rule is already called {name}")
            rule.signal.custom, rule.signal.fingerprint = True, fingerprint(name, code)
    return loaded


async def run_custom_rule(
    rules: CustomRules, signal: Signal, trajectory: pb.Trajectory
) -> SignalResult:
    """Run it in a thread, on its own view, so that it can neither block nor affect other rules."""
    if (rule := rules.get(signal.id)) is None:
        return invalid(signal.id, "is not loaded in this judge; give its file with --rule-file")
    if rule.signal.fingerprint != signal.fingerprint:
        return invalid(signal.id, "has changed since this diagnosis began")
    work = partial(run_rule, rule, Trajectory(trajectory), trajectory.steps)
    try:
        return await off_loop(work, TIMEOUT_SECONDS)
    except Overdue:
        return invalid(signal.id, f"did not finish within {TIMEOUT_SECONDS} seconds")
