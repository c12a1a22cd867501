"""Who gets the viewer's pages, in which language, and how the command starts and stops."""

import json
import ssl
import time
from contextlib import asynccontextmanager, closing
from urllib.request import Request, urlopen

import aiohttp
import pytest

from tests.support.certificates import write_certificates
from vitascope.client import AsyncClient
from vitascope_cli.viewer import access
from vitascope_cli.viewer.server import Listener

TOKEN = "a-token-for-the-viewer"
PAGES = ["/", "/run?name=test", "/trial?run=test&task=lunch", "/compare?base=test&candidate=test"]


@asynccontextmanager
async def browsing(orchestrator, **options):
    listener = Listener("127.0.0.1:0", **options)
    jar = aiohttp.CookieJar(unsafe=True)  # Otherwise it keeps none from an IP address.
    async with (
        listener.serving(AsyncClient(orchestrator)),
        aiohttp.ClientSession(listener.origin, cookie_jar=jar) as session,
    ):
        yield session


async def status(session, path="/", **headers):
    async with session.get(path, headers=headers) as response:
        return response.status


@pytest.mark.anyio
async def test_with_a_token_every_page_needs_it(harness):
    await harness.trial()
    async with browsing(harness, token=TOKEN) as session:
        for page in PAGES:
            assert await status(session, page) == 401
            assert await status(session, page, Authorization=f"Bearer {TOKEN}x") == 401
            assert await status(session, page, Cookie=f"vitascope_session={TOKEN}") == 401
            assert await status(session, page, Authorization=f"Bearer {TOKEN}") == 200
        assert await status(session, "/healthz") == await status(session, "/static/base.css") == 200


@pytest.mark.anyio
async def test_signing_in_opens_the_page_that_was_asked_for_until_signing_out(harness):
    await harness.trial()
    async with browsing(harness, token=TOKEN) as session:
        refused = await session.post(PAGES[2], data={"token": "令牌"})
        assert (refused.status, len(session.cookie_jar)) == (401, 0)
        assert "That is not the token" in await refused.text()

        opened = await session.post(PAGES[2], data={"token": f"{TOKEN}\n"})
        assert opened.url.path_qs == PAGES[2]
        assert "Lunch, please." in await opened.text()
        (cookie,) = opened.history[0].cookies.values()
        assert (cookie["httponly"], cookie["samesite"]) == (True, "Lax")
        assert TOKEN not in cookie.value

        assert (await session.post("/sign-out")).status == 401


@pytest.mark.anyio
async def test_a_session_holds_for_any_replica_until_it_expires(harness, monkeypatch):
    async with (
        browsing(harness, token=TOKEN) as session,
        browsing(harness, token=TOKEN) as replica,
        browsing(harness, token="another") as stranger,
    ):

        async def sign_in():
            response = await session.post("/", data={"token": TOKEN}, allow_redirects=False)
            session.cookie_jar.clear()
            return response.cookies["vitascope_session"].value

        cookie = await sign_in()
        assert await status(replica, Cookie=f"vitascope_session={cookie}") == 200
        assert await status(stranger, Cookie=f"vitascope_session={cookie}") == 401
        monkeypatch.setattr(access, "SESSION_SECONDS", -10)
        expired = await sign_in()
        extended = f"{int(time.time()) + 100}.{expired.partition('.')[2]}"
        for cookie in (expired, extended):
            assert await status(replica, Cookie=f"vitascope_session={cookie}") == 401


@pytest.mark.anyio
async def test_with_no_token_only_this_machines_names_are_answered(harness):
    async with browsing(harness) as session:
        for host in ("localhost:8050", "LOCALHOST", "127.0.0.1:1", "[::1]:8050"):
            assert await status(session, Host=host) == 200
        for host in ("example.com", "localhost.example.com:8050", "127.0.0.1.example.com"):
            assert await status(session, Host=host) == 403
        policy = (await session.get("/")).headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'")
        assert not any(word in policy for word in ("script", "unsafe", "*"))


@pytest.mark.anyio
async def test_the_language_is_the_browsers_until_it_is_switched(harness):
    async with browsing(harness) as session:

        async def page(path, accepted):
            return await (await session.get(path, headers={"Accept-Language": accepted})).text()

        assert "还没有运行" in await page("/", "fr, zh-CN;q=0.9, en;q=0.8")
        assert "no runs yet" in await page("/", "zh;q=0.2, en-GB")
        assert "no runs yet" in await page("/?lang=fr", "fr, zh;q=0, ;;q=x")
        assert "还没有运行" in await page("/?lang=zh", "en")
        assert "还没有运行" in await page("/", "en")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--listen", "0.0.0.0:0"], "--allow-anonymous"),
        (["--listen", "8050"], "expected HOST:PORT"),
        (["--listen", "127.0.0.1:0", "nightly"], "no run 'nightly'"),
        (["--https"], "needs --tls-cert"),
        (["--trace-url", "https://traces.example.com"], "needs {trace_id}"),
    ],
)
def test_the_command_refuses_what_cannot_work(cli, arguments, complaint):
    assert complaint in cli("view", *arguments, status=2).stderr


def test_a_taken_port_is_named(cli):
    with closing(Listener("127.0.0.1:0")) as taken:
        address = taken.origin.removeprefix("http://")
        complaint = cli("view", "--listen", address, status=2).stderr
    assert f"{address}: Address already in use\n" in complaint


@pytest.mark.slow
def test_the_command_shows_a_servers_run_over_https_and_ends_on_sigterm(cli):
    folder = write_certificates(cli.folder / "tls")
    (cli.folder / "token").write_text(TOKEN)
    flags = ["--token-file=token", "--tls-ca=tls/ca.crt", "--tls-cert=tls/tls.crt"]
    flags += ["--tls-key=tls/tls.key"]
    trusting = ssl.create_default_context(cafile=folder / "ca.crt")
    trusting.verify_flags &= ~ssl.VERIFY_X509_STRICT  # The test's certificates are minimal.
    with cli.serving("all", *flags) as server:
        flags += [f"--server={server.address}"]
        cli("run", "starter/dining/team-dinner.yaml", "--agent=example", "--name=a/夜 b", *flags)
        with cli.start(
            "view", "a/夜 b", "--listen=127.0.0.1:0", "--https", "--json", *flags
        ) as view:
            try:
                url = json.loads(view.stdout.readline())["url"]
                request = Request(url, headers={"Authorization": f"Bearer {TOKEN}"})
                with urlopen(request, context=trusting, timeout=60) as response:
                    assert "team-dinner" in response.read().decode()
            finally:
                view.terminate()
            assert (view.wait(60), view.stderr.read()) == (0, "")
    assert url.startswith("https://127.0.0.1:")
