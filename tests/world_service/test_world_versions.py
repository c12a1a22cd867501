"""A change in a team's code or data shows in what a run records, and nothing else does."""

import importlib
import shutil
import sys

import pytest

from tests.support.harness import open_world, running
from tests.support.stub_model import calls, in_turn, says
from tests.support.tills import till_task, write_till
from vitascope._core.errors import VitascopeError
from world_service.plugins import load_domains
from world_service.registry import Registry

HERE = "Path(__file__).parent"
FILES = {
    "fees.py": "import rates",
    "rates.py": "RATE = 1",
    "shop/__init__.py": "",
    "shop/prices.py": "from . import tax",
    "shop/tax.py": "TAX = 1",
    "shop/agent.py": "PROMPT = 1",
    "prices.json": "1",
    "till.json": "1",
    "terms.txt": "1",
    "data/english.csv": "1",
    ".env": "1",
}
RUN = ("run", "t.json", "--domain-file", "till.py", "--agent-llm", "agent")


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder = tmp_path / "project"
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    monkeypatch.syspath_prepend(folder)
    yield folder
    forget_modules()


def forget_modules():
    for name in ("fees", "rates", "shop", "shop.prices", "shop.tax", "shop.till"):
        sys.modules.pop(name, None)
    importlib.invalidate_caches()


def toolset(*files):
    forget_modules()
    return Registry(load_domains(files)).toolset(till_task().world)


def version(*files):
    return toolset(*files).versioned_catalogue().version


def edit(file):
    file.write_text(file.read_text() + "\n\n")


@pytest.mark.parametrize(
    ("top", "body", "file", "counts"),
    [
        ("", "", "till.py", True),
        ("import fees", "", "rates.py", True),
        ("", "from shop.prices import tax", "shop/tax.py", True),
        ("__import__('fe' + 'es')", "", "rates.py", True),
        (f"({HERE} / 'terms.txt').read_text()", "", "terms.txt", True),
        ("", f"({HERE} / 'prices.json').read_text()", "prices.json", True),
        ("", f"open(f'{{{HERE}}}/prices.json')", "prices.json", True),
        ("", "Path(__file__).with_suffix('.json').read_text()", "till.json", True),
        ("", f"open({HERE} / 'data' / f'{{world.language}}.csv')", "data/english.csv", True),
        ("import shop.prices", "", "shop/agent.py", False),
        ("", "open(f'{how}.json')", "t.json", False),
        (f"({HERE} / '.env').read_text()", "", ".env", False),
        (f"LOG = {HERE} / 'prices.json'", "open(LOG, 'a')", "prices.json", False),
    ],
)
def test_which_edits_change_the_world(project, top, body, file, counts):
    till = write_till(project, body, top=top)
    before = version(till)
    assert version(till) == before
    edit(project / file)
    assert (version(till) != before) == counts


def test_the_catalogue_counts_wherever_it_came_from(project, monkeypatch):
    till = write_till(project, top="def catalogue(_): return {'cash': os.getenv('CASH', 0)}")
    before = version(till)
    monkeypatch.setenv("CASH", "5")
    assert version(till) != before


def test_an_installed_packages_own_modules_count(project, monkeypatch):
    site = project / "site-packages"
    shutil.move(project / "shop", site / "shop")
    write_till(site / "shop", "from . import prices")
    (site / "shop-1.dist-info").mkdir()
    (site / "shop-1.dist-info" / "METADATA").write_text("Name: shop\nVersion: 1\n")
    (site / "shop-1.dist-info" / "entry_points.txt").write_text(
        "[vitascope.domains]\ntill = shop.till:till\n"
    )
    monkeypatch.syspath_prepend(site)
    before = version()
    edit(site / "shop" / "tax.py")
    assert version() != before


def test_moving_the_files_or_saving_them_on_windows_changes_nothing(project):
    till = write_till(project, f"open({HERE} / 'prices.json')")
    moved = shutil.copytree(project, project.with_name("elsewhere")) / "till.py"
    moved.write_bytes(till.read_bytes().replace(b"\n", b"\r\n"))
    assert version(moved) == version(till)


def test_a_file_that_the_process_writes_itself_does_not_change_it_midway(project):
    loaded = toolset(write_till(project, f"save({HERE} / 'prices.json')"))
    before = loaded.versioned_catalogue().version
    edit(project / "prices.json")
    assert loaded.versioned_catalogue().version == before


@pytest.mark.anyio
async def test_a_world_that_changes_under_a_service_is_noticed(stub, project, tmp_path):
    till = write_till(project, f"open({HERE} / 'prices.json').close()")
    async with running(tmp_path, ["world"], [till]) as harness:
        with open_world(harness.channel, till_task()) as world:
            await world.call("pay")
            (project / "prices.json").unlink()
            world.session.close()
            with pytest.raises(VitascopeError, match="code or data changed during the trial"):
                await world.call("pay")


def test_after_an_edit_a_run_is_neither_resumed_nor_compared(cli, stub):
    stub.models["agent"] = in_turn(calls(("pay", {})), says("###STOP###"))
    write_till(cli.folder, "world.cash += 1")
    cli(*RUN, "--name", "base")
    write_till(cli.folder, "world.cash += 2")
    assert "differs in: world." in cli(*RUN, "--name", "base", "--num-trials", 2, status=2).stderr
    cli(*RUN, "--name", "new")
    assert "more than the agent (world)" in cli("compare", "base", "new", status=2).stderr
    cli("replay", "base", "--domain-file", "till.py", "--name", "again")
    assert "more than the agent (world)" in cli("compare", "base", "again", status=2).stderr
