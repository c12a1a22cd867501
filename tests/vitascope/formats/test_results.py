"""The results of tau-bench, tau2 and VitaBench: verdicts, trials, and the reasons for a failure."""

import json

import pytest

from tests.support import samples
from tests.support.logs import as_planned, outline, says, simulation, tau2, tau_run, write
from vitascope._core.errors import InputError
from vitascope._formats.reading import read_logs
from vitascope.v1 import trajectory_pb2 as pb

PASSED, FAILED, INVALID = pb.VERDICT_PASSED, pb.VERDICT_FAILED, pb.VERDICT_INVALID
CANCEL = "cancel_order", {"order_id": "A", "items": ["x", "y"], "pay": [{"amount": 5}]}


def trials_of(tmp_path, document):
    imported = read_logs([write(tmp_path, "results.json", document)])
    assert not imported.problems
    return as_planned(imported.submission)


def cancel(answer="done", **changed):
    return CANCEL[0], CANCEL[1] | changed, answer


def unmet(trial):
    return {c.id: (list(c.steps), c.reason) for c in trial.grades[0].criteria if not c.met}


@pytest.mark.parametrize(
    ("made", "id_", "steps", "reason"),
    [
        ([], "missing_write_0", [], "was never made"),
        (
            [cancel("Error: too late")],
            "missing_write_0",
            [1],
            "never went through: Error: too late",
        ),
        ([cancel(pay=[{"amount": 55}])], "wrong_write_0", [1], "pay[0].amount is 55, expected 5"),
        ([cancel(order_id="B"), cancel(items=["y", "x"])], "unexpected_write_1", [1], '"B"'),
        ([cancel("Error: no", pay=[]), ("get_order", {}, "{}"), cancel()], "database", [], "match"),
    ],
)
def test_a_wrong_database_is_explained_by_the_writes(tmp_path, made, id_, steps, reason):
    expected = [("get_user", {"user_id": "u"}), CANCEL]
    (trial,) = trials_of(tmp_path, [tau_run(reward=0, made=made, expected=expected)])
    ((found, (cited, why)),) = unmet(trial).items()
    assert (trial.verdict, found, cited, trial.detail) == (FAILED, id_, steps, why)
    assert reason in why


def test_another_way_to_the_right_database_is_no_fault(tmp_path):
    (trial,) = trials_of(tmp_path, [tau_run(made=[cancel(order_id="B")], expected=[CANCEL])])
    assert (trial.verdict, unmet(trial), trial.termination) == (
        PASSED,
        {},
        pb.TERMINATION_USER_STOP,
    )
    assert trial.trajectory.setting.current_time == "2024-05-15T15:00:00"


def test_a_statement_cites_the_reply_that_makes_it(tmp_path):
    run = tau_run(reward=0, checks={"outputs": {"1200": True, "refund": False}})
    (trial,) = trials_of(tmp_path, [run])
    assert [(c.met, list(c.steps)) for c in trial.grades[0].criteria] == [(True, [1]), (False, [])]
    assert trial.detail == "the agent never told the user 'refund'"


def test_tau_bench_counts_missing_and_crashed_trials_as_invalid(tmp_path):
    crashed = {"task_id": 2, "trial": 2, "reward": 0, "info": {"error": "503"}, "traj": []}
    runs = [tau_run(1, 2), tau_run(1, 0, reward=0), tau_run(1, 1), tau_run(2, 1), crashed]
    verdicts = [trial.verdict for trial in trials_of(tmp_path, runs)]
    assert verdicts == [FAILED, PASSED, PASSED, INVALID, PASSED, INVALID]


def test_trial_numbers_that_show_no_plan_leave_no_gaps(tmp_path):
    trials = trials_of(tmp_path, [tau_run(3, 3), tau_run(9, 9, reward=0), tau_run(9, 4)])
    assert [(t.task.id, t.number, t.verdict) for t in trials] == [
        ("3", 0, PASSED),
        ("9", 0, PASSED),
        ("9", 1, FAILED),
    ]


def test_a_copy_of_a_trial_is_reported_and_another_with_its_number_is_kept(tmp_path):
    imported = read_logs([write(tmp_path, "r.json", [tau_run(), tau_run(), tau_run(reward=0)])])
    assert [trial.verdict for trial in as_planned(imported.submission)] == [PASSED, FAILED]
    assert [(p.within, p.cause) for p in imported.problems] == [
        ("[1]", "a copy of trial 0 of task 1")
    ]


def test_the_start_of_a_cut_array_is_kept(tmp_path):
    text = json.dumps([tau_run(n) for n in range(3)], indent=1)[:-100]
    imported = read_logs([write(tmp_path, "r.json", text)])
    (problem,) = imported.problems
    assert (len(imported.submission.tasks), problem.within) == (2, "[2]")
    assert problem.line >= text.count("\n")


def test_a_react_agents_actions_are_calls_and_replies(tmp_path):
    def acts(name, **arguments):
        action = json.dumps({"name": name, "arguments": arguments})
        return says("assistant", f"Thought:\nNext is {name}.\nAction:\n{action}")

    traj = [
        says("system", "Write:\nAction:\n{...}"),
        says("user", "Hello"),
        acts("get_order", order_id="7"),
        says("user", "API output: Error: not found"),
        acts("respond", content="There is none."),
    ]
    (trial,) = trials_of(tmp_path, [tau_run() | {"traj": traj}])
    looked = trial.trajectory.steps[1]
    assert outline(trial)[1:] == [
        ("get_order", {"order_id": "7"}, "Error: not found"),
        "There is none.",
    ]
    assert (looked.outcome, looked.reasoning) == (pb.OUTCOME_ERROR, "Next is get_order.")


def test_tau2_blames_the_agent_only_for_its_own_doing(tmp_path):
    endings = ["agent_error", "user_error", "infrastructure_error"]
    simulations = [simulation("1", n, 0, ending) for n, ending in enumerate(endings)]
    unscored = simulation("2") | {"reward_info": None}
    trials = trials_of(tmp_path, tau2(*simulations, unscored, num_trials=3, task_ids="123"))
    assert [(trial.verdict, trial.blame) for trial in trials] == [
        (FAILED, pb.BLAME_AGENT),
        (INVALID, pb.BLAME_USER_SIM),
        (INVALID, pb.BLAME_INFRA),
        (pb.VERDICT_UNGRADED, pb.BLAME_UNSPECIFIED),
        *[(INVALID, pb.BLAME_INFRA)] * 5,
    ]


def test_the_users_own_calls_are_not_the_agents_steps(tmp_path):
    def at(second, role, content, **more):
        return says(role, content, timestamp=f"2025-08-01T10:00:{second:02}", **more)

    toggle = {"id": "u", "name": "toggle_data", "arguments": {}, "requestor": "user"}
    refuel = {"id": "a", "name": "refuel", "arguments": {"gb": 2}}
    messages = [
        at(0, "assistant", "Hi!"),
        at(1, "user", None, tool_calls=[toggle]),
        at(2, "tool", "Data is on", id="u", requestor="user"),
        at(3, "user", "Still no data"),
        at(7, "assistant", "Topping up", tool_calls=[refuel]),
        at(8, "tool", "no funds", id="a", error=True),
    ]
    checks = {
        "reward_basis": ["ENV_ASSERTION"],
        "env_assertions": [{"env_assertion": {"func_name": "has_data"}, "met": False}],
        "action_checks": [
            {"action": toggle | {"name": "reboot"}, "action_match": False},
            {"action": refuel, "action_match": True},
        ],
    }
    results = tau2(simulation(reward=0, messages=messages, **checks), task_ids=())
    (trial,) = trials_of(tmp_path, results)
    user, words, tool = trial.trajectory.steps
    assert (trial.trajectory.greeting, user.reasoning) == ("Hi!", "toggle_data()\n-> Data is on")
    assert (words.undelivered, tool.outcome) == (True, pb.OUTCOME_ERROR)
    assert [step.duration.seconds for step in (user, words, tool)] == [3, 4, 1]
    assert {id_: steps for id_, (steps, _) in unmet(trial).items()} == {
        "missing_write_0": [2],
        "action_0": [],
        "assertion_0": [],
    }


def test_a_goal_is_not_taken_from_a_task_that_expects_other_actions(tmp_path):
    checked = [{"action": {"name": "cancel_order"}, "action_match": True}]
    results = tau2(simulation(action_checks=checked))

    def goal():
        return read_logs([write(tmp_path, "r.json", results)]).submission.tasks[0].user.goal

    assert goal() == ""
    results["tasks"][0]["evaluation_criteria"] = {"actions": [checked[0]["action"]]}
    assert goal() == "Goal 1"


def test_files_that_share_ids_each_get_a_suite(tmp_path):
    (tmp_path / "again").mkdir()
    paths = [
        write(tmp_path, "big.json", tau2(simulation(), model="big")),
        write(tmp_path, "small.json", tau2(simulation(reward=0), model="small")),
        write(tmp_path, "again/small.json", tau2(simulation(), model="small")),
        write(tmp_path, "shop.json", tau2(simulation(), model="big", domain="retail")),
    ]
    submission = read_logs([*paths, paths[0]]).submission
    assert [(t.task.suite, t.task.id, t.verdict) for t in as_planned(submission)] == [
        ("big", "1", PASSED),
        ("small", "1", FAILED),
        ("small-2", "1", PASSED),
        ("retail", "1", PASSED),
    ]
    assert submission.run.settings.agent.model.name == "big, small"


def test_a_write_with_arguments_too_deep_to_read_is_a_wrong_one(tmp_path):
    run = tau_run(reward=0, made=[cancel()], expected=[CANCEL])
    run["traj"][2]["tool_calls"][0]["function"]["arguments"] = "[" * 100_000
    (trial,) = trials_of(tmp_path, [run])
    assert list(unmet(trial)) == ["wrong_write_0"]


def test_a_plan_of_no_trials_is_refused_by_its_place(tmp_path):
    with pytest.raises(InputError, match=r"results\.json:1: info\.num_trials"):
        trials_of(tmp_path, tau2(simulation(), num_trials=0, task_ids="12"))


@pytest.mark.parametrize("odd", [float("nan"), float("inf"), -1])
def test_a_vitabench_cost_or_score_that_cannot_be_one_is_unknown(tmp_path, odd):
    messages = [says("user", "Hi"), says("assistant", "Hello", usage={"prompt_tokens": 1})]
    episode = simulation("lunch", messages=messages, reward_breakdown={"NL_ASSERTION": odd})
    episode |= {"start_time": None, "end_time": None, "agent_cost": odd}
    (trial,) = trials_of(
        tmp_path, {"info": {}, "tasks": [samples.task()], "simulations": [episode]}
    )
    assert (trial.verdict, trial.HasField("score")) == (PASSED, False)
    assert (trial.usage.agent.cost_usd, trial.usage.agent.unpriced_replies) == (0, 1)
