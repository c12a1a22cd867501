"""A stored conversation, in the views that rules take of it."""

from judge_service.grading.checks.evidence import Evidence


class Record(Evidence):
    pass
