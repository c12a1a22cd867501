import re
import shlex
import subprocess
import sys
from functools import cache

import pytest
from markdown_it import MarkdownIt

from tests.support.shared import ROOT

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.rglob("*.md"))]
PACKAGES = "vitascope vitascope_cli world_service user_sim_service judge_service orchestrator"
FOLDERS = f"{PACKAGES} benchmarks examples helm protos scripts tests".split()


@cache
def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def inline(page, *kinds):
    return [part for token in tokens(page) for part in token.children or () if part.type in kinds]


def anchors(page):
    found = tokens(page)
    titles = (found[n + 1].content for n, token in enumerate(found) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    for link in inline(page, "link_open", "image"):
        address = link.attrGet("href") or link.attrGet("src")
        if "://" not in address:
            path, _, anchor = address.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def test_every_link_and_anchor_exists():
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not broken


def test_every_page_is_in_a_table_of_contents():
    contents = (ROOT / "README.md", DOCS / "reference" / "README.md")
    listed = {target for page in contents for target, _ in links(page)}
    assert set(DOCS.rglob("*.md")) <= listed


def test_every_source_path_that_a_page_names_exists():
    pattern = re.compile(rf"({'|'.join(FOLDERS)})/[a-z_/.0-9]+")
    named = {code.content for page in PAGES[2:] for code in inline(page, "code_inline")}
    paths = set(filter(pattern.fullmatch, named)) - {"vitascope/no_reward"}
    assert paths
    assert not [path for path in paths if not (ROOT / path).exists()]


def test_every_page_that_the_source_names_exists():
    files = (file for folder in FOLDERS for file in (ROOT / folder).rglob("*.*"))
    texts = (file.read_bytes() for file in files if file.is_file() and file.suffix != ".pyc")
    named = {page for text in texts for page in re.findall(rb"(?<![\w/])docs/[\w/-]+\.md", text)}
    assert named
    assert not [page for page in named if not (ROOT / page.decode()).exists()]


def test_the_command_reference_is_current(tmp_path):
    script, page = ROOT / "scripts" / "generate_command_reference.py", tmp_path / "commands.md"
    subprocess.run([sys.executable, script, page], check=True)
    assert page.read_bytes() == (DOCS / "reference" / page.name).read_bytes(), "run `make docs`"


@pytest.mark.slow
def test_the_guides_print_what_they_show(cli):
    cli("run", "starter/dining", "--agent", "example", "--name", "first")
    cli("run", "starter/dining", "--agent", "example", "--name", "candidate", "--num-trials", "4")
    guides = "concepts debug-failures run-and-read-scores gate-a-release import-production-logs"
    for name in [*guides.split(), "calibrate-distil-reward"]:
        page = (DOCS / f"{name}.md").read_text(encoding="utf-8")
        for file, code in re.findall(r"Save\sthis\sas\s`(\S+)`:\n\n```\w+\n(.*?)```", page, re.S):
            (cli.folder / file).write_text(code)
        command, shown = re.search(r"```console\n\$ vitascope (.*?)\n(.*?)```", page, re.S).groups()
        printed = cli(*shlex.split(command), status=3 if "inconclusive" in shown else 0).stdout
        assert re.search(".*".join(map(re.escape, re.split(r"\s*\.\.\.\s*", shown))), printed, re.S)
