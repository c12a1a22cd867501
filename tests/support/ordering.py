"""Making orders in a real world, and having the judge compare its last state."""

import json

from tests.support.harness import open_world
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.judge_pb2 import GradeTrajectoryRequest
from vitascope.v1.judge_pb2_grpc import JudgeServiceStub

BY_STATE = {"evaluation_type": pb.EVALUATION_TYPE_STATE}


async def state_check_after(channel, task, calls, pay=True):
    """With `pay`, whatever a call leaves unpaid is paid for."""
    with open_world(channel, task) as world:
        first = await world.state()
        for tool, arguments in calls:
            result = await world.call(tool, arguments)
            for change in result.changes if pay else ():
                record = json.loads(change.after_json or "{}")
                if isinstance(record, dict) and record.get("status") == "unpaid":
                    if kind := record.get("order_type"):
                        await world.ok(f"pay_{kind}_order", order_id=record["order_id"])
                    else:
                        await world.ok("pay_instore_book", book_id=record["book_id"])
        last = await world.state()
    setting = {"state_json": json.dumps(first), "current_time": first["current_time"]}
    trajectory = pb.Trajectory(setting=setting, final_state_json=json.dumps(last))
    request = GradeTrajectoryRequest(config=BY_STATE, criteria=task.criteria, trajectory=trajectory)
    return (await JudgeServiceStub(channel).GradeTrajectory(request)).grade.state_check
