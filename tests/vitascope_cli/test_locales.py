"""Chinese files, names and arguments where the locale is not UTF-8."""

import csv
import os
import shutil
import subprocess

import pytest

from tests.support import logs
from vitascope._tasks.loading import STARTER

ENCODINGS = {"C": "utf-8", "en_US.ISO-8859-1": "utf-8", "zh_CN.GBK": "gbk"}


@pytest.fixture(params=ENCODINGS)
def typed(request, cli, tmp_path):
    """Sets the locale, and gives words as they are typed there."""
    if (locale := request.param) != "C":
        language, _, charmap = locale.partition(".")
        build = ["localedef", "-i", language, "-f", charmap, tmp_path / locale]
        if not shutil.which("localedef") or subprocess.run(build, capture_output=True).returncode:
            pytest.skip(f"cannot build the locale {locale}")
    cli.env |= {"LC_ALL": locale, "LOCPATH": str(tmp_path)}
    cli.env |= {"PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    return lambda words: os.fsdecode(words.encode(ENCODINGS[locale]))


@pytest.mark.slow
def test_names_come_back_as_they_were_typed(cli, tmp_path, typed):
    task = (STARTER / "dining" / "hotpot-headcount.yaml").read_text(encoding="utf-8")
    (tmp_path / typed("火锅.yaml")).write_text(task.replace("hotpot-headcount", "火锅"), "gbk")
    (table := tmp_path / typed("汇总.csv")).write_text(
        "run_timestamp; run_id\n1; 昨天\n", "utf-8-sig"
    )
    common = "--name", typed("周一"), "--store", typed("库/库.db")
    run = "run", typed("火锅.yaml"), "--task-ids", typed("火锅"), "--agent", "example"
    run += "--encoding", "gbk"
    assert cli.json(*run, *common, "--csv-output", table.name)["run"] == "周一"
    assert table.read_bytes().startswith(b"\xef\xbb\xbf")
    rows = csv.DictReader(table.read_text("utf-8-sig").splitlines(), delimiter=";")
    assert [row["run_id"] for row in rows] == ["昨天", "周一"]

    log = logs.write(tmp_path, typed("日志.jsonl"), logs.chat("一", "订单到哪了？"), "{")
    imported = cli.json("import", log.name, "--name", typed("日志"))
    assert (imported["run"], imported["problems"][0]["file"]) == ("日志", "日志.jsonl")


def test_a_name_in_another_encoding_than_the_locales_is_refused(cli, tmp_path):
    name = "周一".encode("gbk").decode(errors="surrogateescape")
    log = logs.write(tmp_path, "log.jsonl", logs.chat())
    for command in (("import", log, "--name", name), ("report", name)):
        assert "locale's encoding" in cli(*command, status=2).stderr
