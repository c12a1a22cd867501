"""The checks that a model's message must pass before it reaches the agent."""

from collections.abc import Collection

from user_sim_service.situation import Situation, reveals
from vitascope._language import speech


def fault_in(text: str, stop: bool, situation: Situation, earlier: Collection[str]) -> str | None:
    """Why a draft may not be sent, or None. `earlier` has the faults of earlier drafts."""
    # A user who leaves before saying a word has given the agent nothing to fail at.
    if not text and not (stop and situation.said):
        return "it was empty"
    if speech.has("speaks_as_agent", text):
        return "it spoke as the assistant"
    if speech.has("thinks_aloud", text):
        return "it showed its reasoning"
    for fact in situation.user.facts:
        fault = f"it revealed {fact.id!r} too early"
        # The agent may have asked in words that the task does not list, as only the model can tell.
        insists = fault in earlier and bool(situation.questions)
        if reveals(text, fact) and not (situation.may_reveal(fact) or insists):
            return fault
    return None
