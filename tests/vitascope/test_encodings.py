import json

import pytest

from tests.support import authored, logs
from vitascope._core.errors import InputError
from vitascope._io.files import read_lines, read_text

ENGLISH = "A table for four near my office, tomorrow at seven.\n" * 60
OTHERS = [("gbk", "张三"), ("cp1252", "PROMOÇÃO"), ("big5", "退款"), ("shift_jis", "山田太郎")]


@pytest.mark.parametrize(("encoding", "words"), OTHERS)
def test_another_encoding_is_refused_with_its_line_until_it_is_named(tmp_path, encoding, words):
    (path := tmp_path / "a").write_bytes((ENGLISH + words).encode(encoding))
    for read in (read_text, lambda path: list(read_lines(path))):
        with pytest.raises(InputError, match=r"a:61: not UTF-8 text.*--encoding"):
            read(path)
    assert read_text(path, encoding=encoding) == ENGLISH + words


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-32"])
def test_wide_encodings_are_not_guessed_either(tmp_path, encoding):
    (path := tmp_path / "a").write_bytes(ENGLISH.encode(encoding))
    with pytest.raises(InputError, match=r"a:1: .*--encoding"):
        read_text(path)
    assert read_text(path, encoding=encoding) == ENGLISH


def test_a_byte_order_mark_outranks_the_flag(tmp_path):
    (path := tmp_path / "a").write_bytes("望京".encode("utf-8-sig"))
    assert read_text(path, encoding="gbk") == "望京"


def test_commands_take_the_flag_for_the_files_that_are_named(cli, tmp_path):
    task = authored.task(user_request="訂位，謝謝")
    (tmp_path / "t.json").write_bytes(json.dumps(task, ensure_ascii=False).encode("big5"))
    assert "t.json:1: not UTF-8" in cli("tasks", "list", "t.json", status=2).stderr
    assert "訂位" in cli("tasks", "list", "t.json", "starter/dining", "--encoding", "Big5").stdout
    cli("run", "t.json", "--agent", "example", "--encoding", "big5", "--name", "r")
    assert cli.trials("r")[0]["steps"][0]["text"] == "訂位，謝謝"

    chat = json.dumps(logs.chat("a", "退款"), ensure_ascii=False)
    (tmp_path / "log").write_bytes(chat.encode("big5"))
    assert "--encoding" in cli("import", "log", "--name", "l", status=2).stderr
    assert (
        "unknown encoding"
        in cli("import", "log", "--name", "l", "--encoding", "zip", status=2).stderr
    )
    cli("import", "log", "--name", "l", "--encoding", "big5")
    assert cli.trials("l")[0]["steps"][0]["text"] == "退款"
