"""One run holds the trials of one agent, whatever is at its address later."""

import json

import anyio
import grpc
import pytest

from tests.support import authored
from tests.support.harness import serving
from tests.support.raw_agent import STOP, action, books, sends
from tests.support.stub_model import Http
from vitascope._grpc.serving import Server
from vitascope.agent import _AgentService
from vitascope.agent import serve as serve_with_kit
from vitascope.client import Client, VitascopeError
from vitascope.v1.agent_pb2 import ConverseResponse

NAMED = ("--name", "nightly")
refuses = sends(action(text="No."), STOP)


def stating(version):
    return ConverseResponse(ready={"version": version})


def verdicts(cli):
    return [trial["verdict"] for trial in cli.trials("nightly")]


def test_a_finished_run_of_an_agent_with_no_version_is_not_repeated(serve, run, cli):
    url = serve(books, refuses).url
    run(url, *NAMED)
    for more in ([], ["--num-trials", 2], ["--agent-version", "1"]):
        done = run(url, *NAMED, *more, status=2)
        assert "Choose another name" in done.stderr
        assert "--agent-version" in done.stderr
        assert not done.stdout
    assert verdicts(cli) == ["passed"]


@pytest.mark.slow
def test_trials_that_no_judge_will_settle_leave_a_run_finished(serve, run, cli, tmp_path):
    open_ended = authored.task(graders={"outcome": [{"description": "It is polite."}]})
    (tmp_path / "dinner.json").write_text(json.dumps([open_ended]))
    url = serve(books).url
    run(url, *NAMED, status=3)
    assert "may have changed" in run(url, *NAMED, status=2).stderr


@pytest.mark.parametrize("version", ["", "1"])
@pytest.mark.slow
def test_a_run_that_lacks_only_grades_resumes_with_no_agent(serve, run, stub, tmp_path, version):
    open_ended = authored.task(graders={"outcome": [{"description": "It is polite."}]})
    (tmp_path / "dinner.json").write_text(json.dumps([open_ended]))
    agent, judge = serve(books, ready=stating(version)), stub.models["judge"]
    command = (agent.url, *NAMED, "--evaluator-llm", "judge", "--json")
    stub.models["judge"] = lambda _: Http(401, "bad key")
    run(*command, status=3)
    agent.server.stop(0).wait()
    stub.models["judge"] = judge
    run(*command, "--num-trials", 2, status=2)
    report = json.loads(run(*command).stdout)
    assert (report["invalid"], report["settings"]["agent_version"]) == (0, version or None)


def test_a_stated_version_is_recorded_and_only_it_may_go_on(serve, run, cli):
    agent = serve(books, ready=stating("1"))
    assert f"{agent.url}, version 1" in run(agent.url, *NAMED).stdout
    run(agent.url, *NAMED, "--num-trials", 2)
    for other in ("2", ""):
        agent.ready = stating(other)
        for trials in (2, 3):
            error = run(agent.url, *NAMED, "--num-trials", trials, status=2).stderr
            assert "differs in: agent version (it was '1'" in error
    assert cli.json("report", "nightly")["settings"]["agent_version"] == "1"
    assert verdicts(cli) == ["passed"] * 2


@pytest.mark.slow
def test_the_flag_stands_in_for_an_agent_that_states_none(serve, run, cli):
    agent = serve(books)
    run(agent.url, *NAMED, "--agent-version", "1")
    run(agent.url, *NAMED, "--agent-version", "1", "--num-trials", 2)
    assert "give --agent-version '1'" in run(agent.url, *NAMED, "--num-trials", 2, status=2).stderr
    run(agent.url, *NAMED, "--agent-version", "2", "--num-trials", 3, status=2)
    agent.ready = stating("2")
    assert "states the version '2'" in run(agent.url, "--agent-version", "1", status=2).stderr
    assert verdicts(cli) == ["passed"] * 2


@pytest.mark.parametrize(
    ("before", "after"),
    [("1", "2"), *(pytest.param(*pair, marks=pytest.mark.slow) for pair in [("1", ""), ("", "2")])],
)
def test_trials_that_meet_another_version_do_not_count(serve, run, cli, before, after):
    def is_updated(requests, context):
        agent.ready = stating(after)
        yield from books(requests, context)

    agent = serve(is_updated, books, ready=stating(before))
    command = (agent.url, *NAMED, "--num-trials", 8)
    assert "5 trials in a row were invalid" in run(*command, status=3).stderr
    first, *later = cli.trials("nightly")
    assert first["verdict"] == "passed"
    assert {(t["verdict"], t["blame"], len(t["steps"])) for t in later} == {("invalid", "infra", 0)}
    run(*command, status=2)
    agent.ready = stating(before)
    assert json.loads(run(*command, "--json").stdout)["passed"] == 8


@pytest.mark.parametrize(("after", "verdict"), [("2", "invalid"), ("1", "failed")])
@pytest.mark.slow
def test_only_an_update_excuses_a_conversation_that_is_cut_off(serve, run, cli, after, verdict):
    def is_cut_off(requests, context):
        next(requests)
        yield action(text="One moment.")
        agent.ready = stating(after)
        context.abort(grpc.StatusCode.UNAVAILABLE, "shutting down")

    agent = serve(is_cut_off, ready=stating("1"))
    run(agent.url, *NAMED, status=(0, 3))
    assert verdicts(cli) == [verdict]


@pytest.mark.parametrize("version", ["", "1"])
@pytest.mark.slow
def test_a_saved_file_does_not_pass_for_another_agents_result(serve, cli, stub, version):
    agent = serve(refuses, ready=stating(version))
    command = ("run", "tasks.json", "--agent", agent.url, "--save-to", "saved.json")
    command += ("--user-llm", "user", "--evaluation-type", "state")
    cli(*command)
    cli(*command, "--store", "second.db", status=0 if version else 2)
    agent.ready = stating("2")
    cli(*command, "--store", "third.db", status=2)


@pytest.mark.parametrize("version", ["a\nb", " ", "x" * 201])
@pytest.mark.slow
def test_a_version_must_be_a_short_line(serve, run, version):
    assert "printable" in run(serve(books).url, "--agent-version", version, status=2).stderr
    assert "printable" in run(serve(books, ready=stating(version)).url, status=2).stderr
    with pytest.raises(VitascopeError, match="printable"):
        serve_with_kit(books, "127.0.0.1:0", version=version)


@pytest.mark.anyio
async def test_the_kit_and_the_client_state_versions_to_a_server(stub, tmp_path):
    (tasks := tmp_path / "dinner.json").write_text(json.dumps([authored.task()]))
    may_end, server = anyio.Event(), Server("127.0.0.1:0")

    async def waits(chat):
        await may_end.wait()

    async with (
        server.serving([_AgentService(waits, False, "1")], grace=0),
        serving(tmp_path) as orchestrator,
    ):
        client, url = Client(orchestrator.address), f"grpc://{server.address}"

        def start(name, version):
            return client.start(name, tasks, agent=url, agent_version=version)

        for version in ("", "", "1"):  # Asking again for a run that is going on changes nothing.
            started = await anyio.to_thread.run_sync(start, "a", version)
            assert started.settings.agent.version == "1"
        with pytest.raises(VitascopeError, match="the run is for '2'"):
            await anyio.to_thread.run_sync(start, "b", "2")
        may_end.set()
        await orchestrator.finish("a")
