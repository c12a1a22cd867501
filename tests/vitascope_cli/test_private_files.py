import os
import stat

import pytest

from judge_service.labels.cache import AnswerCache
from tests.support import logs


@pytest.fixture(autouse=True)
def _usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_what_holds_conversations_is_private_and_a_replaced_file_keeps_its_mode(cli, tmp_path):
    logs.write(tmp_path, "log", logs.chat("a", "My card is 4111 1111 1111 1111"))
    cli("import", "log", "--name", "r", "--store", "s.db")
    export = "export", "r", "--store", "s.db", "--output", "out"
    cli(*export)
    assert (mode(tmp_path / "s.db"), mode(tmp_path / "out")) == (0o600, 0o600)
    (tmp_path / "s.db").chmod(0o660)
    for shared in (0o640, 0o600):
        (tmp_path / "out").chmod(shared)
        cli(*export)
        assert mode(tmp_path / "out") == shared
    cli("import", "log", "--name", "again", "--store", "s.db")
    assert mode(tmp_path / "s.db") == 0o660


def test_cached_answers_and_their_log_are_private(tmp_path):
    with AnswerCache(tmp_path / "cache" / "store.db") as cache:
        cache.put("key", b"a quote")
        modes = {file.name: mode(file) for file in (tmp_path / "cache").iterdir()}
    assert "answers.db-wal" in modes and set(modes.values()) == {0o600}
