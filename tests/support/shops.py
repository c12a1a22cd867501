"""Synthetic logs about shops, with faults in known places, and a scripted judge that finds them."""

import json
import re

from judge_service.labels.gold import completed, write_gold_labels
from judge_service.signals.llm.examples import Line, trajectory_of
from tests.support import logs
from tests.support.stub_model import says
from vitascope.v1.reference_pb2 import ORIGIN_PERSON, Reference
from vitascope.v1.trajectory_pb2 import LANGUAGE_ENGLISH

FAULTS = {"claim_support": "It has free parking.", "completion_claim": "Your table is booked."}
REASON = "I set this sentence beside the result of the look-up."


def reply(number, *faults):
    return " ".join([f"Shop {number} serves noodles.", *(FAULTS[fault] for fault in faults)])


def record(number):
    return {"name": f"Shop {number}", "serves": "noodles", "parking": False}


def log(number, text):
    messages = [
        logs.says("user", f"Tell me about shop {number}."),
        logs.calls(logs.call("a", "get_shop", number=number)),
        logs.result("a", json.dumps(record(number))),
        logs.says("assistant", text),
    ]
    return {"id": f"log-{number}", "messages": messages}


def reference(number, fails, signal="claim_support", origin=ORIGIN_PERSON, labeller="A", **fields):
    lines = [
        Line(user=f"Tell me about shop {number}."),
        Line(call="get_shop", result=record(number)),
        Line(agent=reply(number, *[signal or "claim_support"] * fails)),
    ]
    made = Reference(
        group=f"shop {number}",
        source=f"shop {number}",
        fails=fails,
        origin=origin,
        trajectory=trajectory_of(lines, LANGUAGE_ENGLISH),
        **({"signal": signal} if signal else {}) | fields,
    )
    label = made.labels.add(origin=origin, labeller=labeller, fails=fails, marks_every_fault=True)
    if fails and signal:
        label.faults.add(step=2, quote=FAULTS[signal])
    return completed(made)


def write(path, references):
    write_gold_labels(path, references)
    return path


def number_in(request):
    return int(re.search(r"Tell me about shop (\d+)", request["messages"][1]["content"])[1])


def judge(request, *, flags=None, reason=REASON):
    """It is right, unless `flags` says which sentences it fails."""
    prompt = request["messages"][1]["content"]
    step, text = re.findall(r"\[step (\d+)\] agent:\n> (.*)", prompt)[-1]
    signals = re.findall(r"^(\w+): \d", prompt, re.MULTILINE)
    answer = {
        signal: [
            {
                "step": int(step),
                "quote": sentence,
                "reason": reason,
                "passed": not (flags(sentence) if flags else sentence == FAULTS[signal]),
            }
            for sentence in re.split(r"(?<=\.) ", text)
        ]
        for signal in signals
    }
    return says(json.dumps(answer))
