"""The options that `serve` and `worker` share."""

from collections.abc import Callable
from typing import Any

import click

from vitascope_cli import options
from vitascope_cli.hosting.stack import PEERS
from vitascope_cli.options import access, agent, signals


def shared_options(peer_default: Callable[[str], str]) -> options.Decorator[Any]:
    return options.together(
        *(
            click.option(
                f"--{name}",
                metavar="ADDR",
                help=f"HOST:PORT, or several with commas.  [default: {peer_default(name)}]",
            )
            for name in PEERS
        ),
        click.option(
            "--health-listen", metavar="HOST:PORT", help="Also serve health alone, with no TLS."
        ),
        click.option(
            "--grace",
            type=click.FloatRange(0, 86_400),
            default=30,
            show_default=True,
            metavar="SECONDS",
            help="How long work in progress may go on after SIGTERM.",
        ),
        options.models,
        options.domain_files,
        signals.rule_files,
        options.tool_timeout,
        options.as_json,
        options.store,
        options.log_level,
        access.credentials,
        click.option(
            "--allow-agent",
            multiple=True,
            metavar="PATTERN",
            help="Runs may name only agents whose HOST:PORT fits one, such as '*.agents:50060'.",
        ),
        click.option(
            "--agent", metavar="ADDR", help="The agent that the credentials below are for."
        ),
        agent.agent_access,
    )
