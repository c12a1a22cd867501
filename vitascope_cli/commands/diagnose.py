"""`vitascope diagnose`."""

from pathlib import Path

import click

from vitascope._core.errors import InputError
from vitascope._core.usage import known_cost
from vitascope._formats.results.report_json import report_json, usage_json
from vitascope._io.certificates import read_certificates
from vitascope._llm import ModelCatalog
from vitascope.v1.diagnosis_pb2 import SIGNAL_KIND_MODEL, JudgeInterface
from vitascope.v1.judge_pb2 import SignalChoice
from vitascope.v1.orchestrator_pb2 import DiagnoseRunRequest, DiagnoseRunResponse, Report
from vitascope.v1.trajectory_pb2 import ModelChoice, Sampling
from vitascope_cli import exit_status, options
from vitascope_cli.hosting.stack import Startup, connect
from vitascope_cli.options import access, signals
from vitascope_cli.options.access import Remote
from vitascope_cli.render import missing_results
from vitascope_cli.render.diagnosis_text import print_diagnosis
from vitascope_cli.render.progress import follow
from vitascope_cli.render.terminal import note, print_json, say
from vitascope_cli.render.wording import dollars, plural


@click.command("diagnose")
@click.argument("run")
@signals.signals
@options.models
@options.model("evaluator", "Judges the model signals.  [default: the run's judge]")
@signals.routes
@click.option(
    "--interface",
    type=options.EnumChoice(JudgeInterface),
    default="atlas",
    show_default=True,
    help="How much of each definition the model is given.",
)
@options.certificates
@click.option("--estimate", is_flag=True, help="Only say what it would cost.")
@click.option(
    "--max-cost",
    type=click.FloatRange(0),
    metavar="USD",
    help="Do not start if the estimate is above this, and stop if the cost reaches it.",
)
@click.option(
    "--max-concurrency", type=options.POSITIVE, help="Trials at once.  [default: the run's own]"
)
@options.as_json
@options.store
@access.server
@options.log_level
@options.asynchronous
async def command(
    run: str,
    choice: SignalChoice,
    models: Path | None,
    evaluator_llm: str | None,
    evaluator_llm_args: Sampling | None,
    routes: dict[str, str],
    interface: JudgeInterface.ValueType,
    certificates: Path,
    estimate: bool,
    max_cost: float | None,
    max_concurrency: int | None,
    as_json: bool,
    store: str,
    server: Remote | None,
) -> int:
    """Run signals on a run's stored conversations. Verdicts and other signals stay as they are.

    With no --signals, the rules are run.
    """
    if not choice.ListFields():
        choice.ids.append("rules")
    choice.certificates.extend(read_certificates(certificates))
    for signal_id, model in routes.items():
        choice.routes[signal_id].name = model
    catalog = ModelCatalog(None if server else models)
    async with connect(store, server, Startup(catalog)) as orchestrator:
        own = (await orchestrator.run(run)).settings.judge.model
        choice.model.CopyFrom(ModelChoice(name=evaluator_llm) if evaluator_llm else own)
        choice.model.sampling.MergeFrom(evaluator_llm_args or Sampling())
        choice.interface = interface
        catalog.allow(choice.model.name, *routes.values())
        request = DiagnoseRunRequest(
            run=run,
            choice=choice,
            max_concurrency=max_concurrency or 0,
            only_estimate=True,
            max_cost_usd=max_cost,
        )
        expected = await orchestrator.diagnose(request)
        if estimate:
            _show_estimate(expected, as_json=as_json)
            return exit_status.DONE
        if any(signal.kind == SIGNAL_KIND_MODEL for signal in expected.signals):
            note(_estimate_text(expected))
        _require_within(max_cost, expected)
        request.only_estimate = False
        await orchestrator.diagnose(request)
        await follow(orchestrator, run, is_ours=not server)
        report = await orchestrator.report(run)
    return _conclude(report, [signal.id for signal in expected.signals], as_json=as_json)


def _estimate_text(expected: DiagnoseRunResponse) -> str:
    usage = expected.estimate
    return (
        f"Estimate: {plural(usage.requests, 'request')}, about {usage.input_tokens:,} tokens in "
        f"and {usage.output_tokens:,} out, cost {dollars(usage)}. "
        f"The cache has {plural(expected.cached_results, 'result')}."
    )


def _show_estimate(expected: DiagnoseRunResponse, *, as_json: bool) -> None:
    if as_json:
        print_json(usage_json(expected.estimate) | {"cached_results": expected.cached_results})
    else:
        say(_estimate_text(expected))


def _require_within(limit: float | None, expected: DiagnoseRunResponse) -> None:
    cost = known_cost(expected.estimate)
    if limit is not None and cost is None:
        raise InputError("--max-cost needs a price: give the model cost_1m_token_dollar")
    if limit is not None and cost and cost > limit:
        raise InputError("the estimate is above --max-cost, so nothing was started")


def _conclude(report: Report, ids: list[str], *, as_json: bool) -> int:
    if as_json:
        print_json(report_json(report))
    else:
        say(f"Run {report.run.name}", "bold")
        print_diagnosis(report, always_listed=ids)
    if missing := sum(missing_results(report, s) for s in report.signals if s.signal.id in ids):
        note(
            f"\n{plural(missing, 'result')} could not be had. `vitascope explain` says why, and "
            "the same command asks for them again."
        )
    return exit_status.INCOMPLETE if missing else exit_status.DONE
