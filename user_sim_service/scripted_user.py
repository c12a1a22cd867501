"""A user simulated by rules from the task's declarations, with no model.

It cannot understand the agent, so each reply is safe if a cue was misread: a yes counts only for
what was shown, and a question that it cannot place gets the next fact that it holds.
"""

import json
from itertools import takewhile

from user_sim_service import turns
from user_sim_service.situation import Situation
from vitascope._language import speech
from vitascope.v1.trajectory_pb2 import STEP_KIND_USER, USER_ACT_AGREE, USER_ACT_WAIT, Language
from vitascope.v1.user_sim_pb2 import NextTurnRequest, NextTurnResponse, UserFact

_ID_FIELDS = ("user_id", "user id", "用户id")
_ID_WORDS = (
    *(f"{who} {what}" for who in ("user", "customer", "account") for what in ("id", "number")),
    *("user_id", "用户id", "用户 id", "用户编号", "账号"),
)


def logged_turn(request: NextTurnRequest) -> NextTurnResponse:
    said = sum(utterance.speaker == STEP_KIND_USER for utterance in request.dialogue)
    left = request.user.logged_messages[said:]
    return NextTurnResponse(text=left[0]) if left else NextTurnResponse(stop=True)


def declared_turn(situation: Situation, language: Language.ValueType) -> NextTurnResponse | None:
    """The turn, if the task dictates it. A model writes none of these."""
    if not situation.said:
        return turns.request(situation.user) if situation.user.opening else None
    if situation.due_facts or situation.due_change:
        facts = [*_asked_facts(situation), *situation.due_facts]
        return turns.own_lines(facts, situation.due_change, to_proposal=situation.hears_proposal)
    return turns.fixed_line("leave", language) if situation.has_had_enough else None


def rest_of_script(situation: Situation) -> NextTurnResponse | None:
    """What the user says in place of goodbye, so that nothing is graded that it never asked for."""
    facts = [fact for fact in situation.user.facts if fact.at_turn and not situation.is_told(fact)]
    change = situation.next_change
    return turns.own_lines(facts, change) if facts or change else None


def scripted_turn(situation: Situation, language: Language.ValueType) -> NextTurnResponse:
    if not situation.said:
        return turns.request(situation.user)
    if facts := [*_asked_facts(situation), *_identity(situation, language)] or _guess(situation):
        turn = turns.own_lines(facts, to_proposal=situation.hears_proposal)
    elif situation.questions or (situation.hears_proposal and not _is_stalled(situation)):
        answer = "agree_to_rest" if situation.outcome.committed else "agree"
        turn = turns.fixed_line(answer, language)
    elif not _is_over(situation):
        turn = turns.fixed_line("wait", language)
    elif not situation.has_committed and (held_back := _held_back(situation)):
        turn = turns.own_lines(held_back[:1])
    elif _may_be_awaited(situation):
        turn = turns.fixed_line("agree", language)
    else:
        return rest_of_script(situation) or turns.fixed_line("finish", language)
    if situation.is_annoyed:
        turn.text = f"{turns.line('annoyed', language)} {turn.text}"
    return turn


def _asked_facts(situation: Situation) -> list[UserFact]:
    # A proposal may touch on a told fact without asking for it.
    asked = filter(situation.is_asked, situation.user.facts)
    return [fact for fact in asked if not (situation.hears_proposal and situation.is_told(fact))]


def _guess(situation: Situation) -> list[UserFact]:
    # A question that is no proposal, or that a yes did not settle, may ask in unlisted words.
    is_open = situation.questions and (not situation.hears_proposal or _is_stalled(situation))
    return _held_back(situation)[:1] if is_open and not situation.has_committed else []


def _held_back(situation: Situation) -> list[UserFact]:
    # A fact that gives the go-ahead is only for the question that it was written for.
    untold = (fact for fact in situation.user.facts if not situation.is_told(fact))
    return [fact for fact in untold if fact.when_asked and not fact.consents]


def _is_stalled(situation: Situation) -> bool:
    return situation.last_did(USER_ACT_AGREE) and not situation.outcome.wrote


def _is_over(situation: Situation) -> bool:
    """Whether the agent is done, has said goodbye, or twice has neither asked nor acted."""
    is_done = situation.has_committed and (situation.outcome.wrote or _is_stalled(situation))
    is_closing = speech.has("closes", situation.last_heard)
    has_waited = situation.last_did(USER_ACT_WAIT)
    return has_waited or bool(situation.last_heard and (is_done or is_closing))


def _may_be_awaited(situation: Situation) -> bool:
    # An agent that has neither acted nor rounded off may want a yes, in words that were missed.
    idle = takewhile(lambda message: not message.outcome.wrote, reversed(situation.said))
    has_agreed = any(message.intent.consents for message in idle)
    is_closing = speech.has("closes", situation.last_heard)
    return bool(situation.last_heard) and not (has_agreed or situation.has_committed or is_closing)


def _identity(situation: Situation, language: Language.ValueType) -> list[UserFact]:
    if not speech.asks_about(situation.last_heard, _ID_WORDS):
        return []
    profile = json.loads(situation.user.profile_json or "{}")
    for name in _ID_FIELDS:
        if isinstance(profile, dict) and name in profile:
            say = turns.line("identify", language, user_id=str(profile[name]))
            return [UserFact(id="user_id", say=say, consents=False)]
    return []
