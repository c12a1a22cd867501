"""Fault injectors. Each makes one step fail its signal, or changes nothing and returns None.

A fault is one that the signal's definition lists under `fails`, and that no exemption covers.
"""

from collections.abc import Callable
from random import Random

from judge_service.labels.injectors import actions, facts, wording
from judge_service.labels.injectors.fault import Fault
from vitascope.v1.trajectory_pb2 import Step, Trajectory

INJECTORS: dict[str, Callable[[Trajectory, Step, Random], Fault | None]] = {
    "argument_grounding": facts.miscopied_argument,
    "claim_support": facts.changed_figure,
    "completion_claim": actions.refused_write,
    "confirmation_before_write": actions.withheld_consent,
    "format_validity": wording.unfilled_slot,
    "privacy": wording.request_for_a_secret,
    "repeated_question": wording.question_already_answered,
    "self_consistency": facts.contradicted_figure,
    "semantic_repetition": wording.point_made_three_times,
    "typos": wording.typo,
}
