"""Putting a message together from the task's lines and our own, with what it means."""

from collections.abc import Sequence

from vitascope._io.prompts import Prompts
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.user_sim_pb2 import ChangeOfMind, NextTurnResponse, UserFact, UserSpec

PROMPTS = Prompts("user_sim_service")
_ACTS = {
    "agree": pb.USER_ACT_AGREE,
    "agree_to_rest": pb.USER_ACT_AGREE,
    "wait": pb.USER_ACT_WAIT,
    "finish": pb.USER_ACT_LEAVE,
    "leave": pb.USER_ACT_LEAVE,
}


def line(name: str, language: pb.Language.ValueType, **values: object) -> str:
    return PROMPTS.render("lines", language, line=name, **values)


def fixed_line(name: str, language: pb.Language.ValueType) -> NextTurnResponse:
    act = _ACTS[name]
    intent = pb.UserIntent(acts=[act], consents=act == pb.USER_ACT_AGREE)
    return NextTurnResponse(text=line(name, language), stop=act == pb.USER_ACT_LEAVE, intent=intent)


def request(user: UserSpec) -> NextTurnResponse:
    consents = user.opening_consents if user.HasField("opening_consents") else None
    acts = [pb.USER_ACT_REQUEST, *[pb.USER_ACT_AGREE] * bool(consents)]
    intent = pb.UserIntent(acts=acts, consents=consents)
    return NextTurnResponse(text=user.opening or user.goal, intent=intent)


def own_lines(
    facts: Sequence[UserFact], change: ChangeOfMind | None = None, *, to_proposal: bool = False
) -> NextTurnResponse:
    """Say the task's lines. A change of mind decides consent, and among facts a no beats a yes."""
    lines: list[UserFact | ChangeOfMind] = [change] if change else [*facts]
    stated = {each.consents if each.HasField("consents") else None for each in lines}
    consents = stated.pop() if len(stated) == 1 else None if None in stated else False
    acts = {
        pb.USER_ACT_TELL: facts,
        pb.USER_ACT_CHANGE_MIND: change,
        pb.USER_ACT_AGREE: consents,
        pb.USER_ACT_REFUSE: consents is False and to_proposal,
    }
    intent = pb.UserIntent(
        acts=[act for act, applies in acts.items() if applies],
        facts=dict.fromkeys(fact.id for fact in facts),
        consents=consents,
    )
    texts = [fact.say for fact in facts] + ([change.say] if change else [])
    return NextTurnResponse(text=" ".join(dict.fromkeys(texts)), intent=intent)
