"""A scripted model that does what the agent of some imported trials did."""

from tests.support.stub_model import calls, says
from vitascope._core.steps import batches
from vitascope._core.submission import planned_trials
from vitascope.v1.orchestrator_pb2 import RunSettings, Task
from vitascope.v1.trajectory_pb2 import STEP_KIND_USER


def repeater(trials, alter=lambda reply, request: reply):
    """It tells the logs apart by what the user has said, and then by the seed.

    `alter` may put another reply in the place of each.
    """
    scripts = {}
    for trial in trials:
        said = list(batches(trial.trajectory.steps))
        first = next((n for n, batch in enumerate(said) if batch.from_user), None)
        if first is not None:
            heard = [s.text for s in trial.trajectory.steps if s.kind == STEP_KIND_USER]
            replies = [_reply(batch) for batch in said[first:] if not batch.from_user]
            scripts.setdefault(heard[0], []).append((trial.number, heard, replies))
    seeds = _seeds(max(trial.number for trial in trials) + 1)

    def model(request):
        heard = [m["content"] for m in request["messages"] if m["role"] == "user"]
        made = sum(m["role"] == "assistant" for m in request["messages"])
        fitting = [script for script in scripts[heard[0]] if script[1][: len(heard)] == heard]
        _, _, replies = max(fitting, key=lambda script: seeds[script[0]] == request.get("seed"))
        return alter(replies[made], request) if made < len(replies) else says("###STOP###")

    return model


def _seeds(count):
    return [trial.seed for trial in planned_trials([Task()], RunSettings(num_trials=count))]


def _reply(batch):
    if not batch.calls:
        return says(batch.text + "###STOP###" * batch.first.stop)
    made = ((step.call.tool, step.call.arguments_json) for step in batch.calls)
    return calls(*made, text=batch.text or None)
