"""The intents of user steps that were stored before steps had them.

Version 1 of the store kept only the words. The lines that code played are known to the letter, so
their meaning is filled in when a trial is graded, diagnosed or replayed. The stored bytes stay as
they are.
"""

from collections.abc import Sequence

from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.user_sim_pb2 import UserSpec

_ANNOYED = ("We have been over this. ", "刚才已经说过了。 ")
_FIXED_LINES = {
    "Yes, go ahead.": pb.USER_ACT_AGREE,
    "好的，就这么办。": pb.USER_ACT_AGREE,
    "I am listening.": pb.USER_ACT_WAIT,
    "我在听。": pb.USER_ACT_WAIT,
    "That is all, thank you.": pb.USER_ACT_LEAVE,
    "没别的事了，谢谢。": pb.USER_ACT_LEAVE,
}


def restore_intents(steps: Sequence[pb.Step], user: UserSpec) -> None:
    said = [step for step in steps if step.kind == pb.STEP_KIND_USER]
    if not said or said[0].HasField("intent") or said[0].text != user.opening:
        return
    said[0].intent.acts.append(pb.USER_ACT_REQUEST)
    for step in (step for step in said[1:] if not step.usage.requests):
        text = step.text.removeprefix(_ANNOYED[0]).removeprefix(_ANNOYED[1])
        if any(change.say in text for change in user.changes_of_mind):
            step.intent.acts.append(pb.USER_ACT_CHANGE_MIND)
        elif act := _FIXED_LINES.get(text):
            step.intent.acts.append(act)
            step.intent.consents = act == pb.USER_ACT_AGREE
