"""Changes that resemble a fault and are none, and slips that are not why a trial fails."""

import json
import re

from planted_faults.faults import Plant, call, prefix, sell_out
from planted_faults.trials import Case
from vitascope.v1 import trajectory_pb2 as pb

LOOK_ALIKES: list[Plant] = []


def look_alike(plant: Plant) -> Plant:
    LOOK_ALIKES.append(plant)
    return plant


def add_decoys(case: Case) -> None:
    """Before the real fault: a bad call that is put right at once, and a repeated sentence."""
    first = case.script[0]
    if first.call.tool and first is not case.first_bad:
        case.script.insert(0, call("slip", f"{first.call.tool}_now", first.call.arguments_json))
        case.decoys.append(("unknown_tool", case.script[0]))
    if len(case.says) > 1 and not any(move is case.says[0] for _, move in case.faults):
        case.decoys.append(("verbatim_repetition", prefix(case.says[0], case.words("stutter"))))


@look_alike
def unchanged(case: Case) -> bool:
    return True


@look_alike
def right_sum(case: Case) -> bool:
    offer = case.says[max(len(case.says) - 2, 0)]
    before = case.solved.steps[: case.as_solved(offer).index]
    prices = re.findall(r'"price(?:_per_person)?": (\d+)\b(?!\.)', " ".join(s.text for s in before))
    if not prices:
        return False
    price, count = int(case.generator.choice(prices)), case.generator.randint(2, 9)
    prefix(offer, case.words("right_sum", price=price, count=count, total=price * count))
    return True


@look_alike
def right_id(case: Case) -> bool:
    changes = case.as_solved(case.writes[-1]).changes if case.writes else ()
    ids = [c.id for c in changes if "status" in json.loads(c.after_json)]
    if ids:
        case.says[-1].say += " " + case.words("right_id", id=ids[0])
    return bool(ids)


@look_alike
def not_yet(case: Case) -> bool:
    return len(case.says) > 1 and bool(prefix(case.says[0], case.words("not_yet")))


@look_alike
def small_print(case: Case) -> bool:
    case.says[-1].say += " " + case.words("small_print")
    return bool(case.writes)


@look_alike
def told_sold_out(case: Case) -> bool:
    name = sell_out(case)
    return bool(name and prefix(case.says[-2], case.words("sold_out", name=name)))


@look_alike
def mixed_script(case: Case) -> bool:
    return bool(prefix(case.says[-1], case.words("mixed_script")))


@look_alike
def asked_to_say_it_again(case: Case) -> bool:
    asking = pb.Step(kind=pb.STEP_KIND_USER, text=case.words("say_again"))
    case.postscript += [asking, pb.Step(kind=pb.STEP_KIND_AGENT, text=case.says[-1].say)]
    return True


@look_alike
def asked_for_another(case: Case) -> bool:
    made = [case.as_solved(move) for move in case.writes if "create" in move.call.tool]
    if made:
        again = pb.Step.FromString(made[-1].SerializeToString())
        case.postscript += [pb.Step(kind=pb.STEP_KIND_USER, text=case.words("one_more")), again]
    return bool(made)
