"""The options for the token and TLS, and for naming a server."""

import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from vitascope._core.errors import InputError
from vitascope._grpc.credentials import TOKEN_VARIABLE, Credentials
from vitascope._io.files import read_text
from vitascope_cli.hosting.stack import Remote
from vitascope_cli.options import FILE, together

_Command = Callable[..., Any]
_OWN_FLAGS = {
    "store": "--store",
    "models": "--models",
    "domain_files": "--domain-file",
    "rule_files": "--rule-file",
    "tool_timeout": "--tool-timeout",
}


def _file(name: str, help: str) -> Callable[[_Command], _Command]:
    variable = f"VITASCOPE_{name.upper().replace('-', '_')}"
    return click.option(f"--{name}", type=FILE, envvar=variable, show_envvar=True, help=help)


_with_options = together(
    # There is no --token, since anyone on the machine can read a command's arguments.
    _file("token-file", f"Holds the services' bearer token.  [default: ${TOKEN_VARIABLE} does]"),
    _file("tls-ca", "The authority that other services' certificates must come from."),
    _file("tls-cert", "This process's own certificate."),
    _file("tls-key", "Its private key."),
)


def take_credentials(arguments: dict[str, Any]) -> Callable[[], Credentials]:
    token_file, *tls = (arguments.pop(n) for n in ("token_file", "tls_ca", "tls_cert", "tls_key"))
    return lambda: Credentials.read(_token(token_file), *tls)


def _token(file: Path | None) -> str:
    if file is None:
        return os.environ.get(TOKEN_VARIABLE, "")
    if token := read_text(file).strip():
        return token
    raise InputError(f"{file}: the token is empty")


def credentials(command: _Command) -> _Command:
    """Adds the options, and passes them on as `credentials`."""

    @wraps(command)
    def with_credentials(**arguments: Any) -> Any:
        read = take_credentials(arguments)
        return command(credentials=read(), **arguments)

    return _with_options(with_credentials)


def server(command: _Command) -> _Command:
    """Adds `--server` too, and passes them on as `server`."""

    @wraps(command)
    def with_server(server: str | None, **arguments: Any) -> Any:
        read = take_credentials(arguments)
        given = click.get_current_context().get_parameter_source
        own = [
            flag for name, flag in _OWN_FLAGS.items() if given(name) == ParameterSource.COMMANDLINE
        ]
        if given("server") != ParameterSource.COMMANDLINE and "--store" in own:
            server = None  # What is typed beats what the environment says.
        if server and own:
            raise click.UsageError(
                f"{own[0]} has no effect here: the server at {server} has its own"
            )
        return command(server=Remote(server, read()) if server else None, **arguments)

    return click.option(
        "--server",
        metavar="HOST:PORT",
        envvar="VITASCOPE_SERVER",
        show_envvar=True,
        help="Use this orchestrator, with its own store and models.",
    )(_with_options(with_server))
