"""A real PostgreSQL server in a temporary folder."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

from tests.support.shared import require_program

PASSWORD = "not-for-any-log"


class Postgres:
    def __init__(self, folder):
        self._folder = folder
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self._port = probe.getsockname()[1]
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        (folder / "password").write_text(PASSWORD)
        if self._user:
            shutil.chown(folder, self._user)
        options = "--username=vitascope", "--pwfile=password", "--auth=scram-sha-256"
        self._run("initdb", "--pgdata=data", "--encoding=UTF8", "--locale=C", "--no-sync", *options)

    def start(self):
        settings = f"-h 127.0.0.1 -p {self._port} -k '' -c fsync=off -c max_connections=200"
        self._run("pg_ctl", "start", "--pgdata=data", "--log=log", "--options", settings)

    def stop(self):
        self._run("pg_ctl", "stop", "--pgdata=data", "--mode=fast")

    def new_database(self):
        import psycopg

        name = f"test_{uuid.uuid4().hex}"
        server = f"postgresql://vitascope:{PASSWORD}@127.0.0.1:{self._port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    def _run(self, program, *arguments):
        # Debian keeps the server's programs off the PATH.
        debians = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{program}"))
        if not debians:
            require_program(program)
        command = [debians[-1] if debians else program, *arguments]
        done = subprocess.run(
            command, cwd=self._folder, user=self._user, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr


@contextmanager
def running_postgres():
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres(Path(folder))
        server.start()
        try:
            yield server
        finally:
            server.stop()
