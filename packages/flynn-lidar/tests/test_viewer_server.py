"""The server's guards and its command, each on a server that the test starts."""

import asyncio
import signal
import socket
import subprocess
import sys

import aiohttp
import pytest
from aiohttp.test_utils import TestClient, TestServer

from flynn_lidar._shared.errors import InputError
from flynn_lidar.evaluation.subjects import load_subject
from flynn_lidar.viewer.server import MAX_VIEWERS, create_app, serve
from flynn_lidar.viewer.session import Session
from flynn_lidar.world.faults import Condition


def visit(scenario):
    async def run():
        app = create_app([load_subject("teacher")], 0, Condition())
        async with TestClient(TestServer(app)) as client, asyncio.timeout(30):
            await scenario(client)

    asyncio.run(run())


def connect(client):
    return client.ws_connect("/live", origin=f"http://127.0.0.1:{client.port}")


async def until(tab, wanted):
    while not wanted(message := await tab.receive_json()):
        pass
    return message


def test_other_hosts_and_origins_are_refused():
    async def scenario(client):
        own = f"127.0.0.1:{client.port}"
        for headers, status in [
            ({}, 200),
            ({"Host": "localhost:9000"}, 200),
            ({"Host": "site.invalid"}, 403),
            ({"Host": "localhost.site.invalid"}, 403),
            ({"Origin": "http://site.invalid"}, 403),
        ]:
            assert (await client.get("/", headers=headers)).status == status
        for headers in [
            {},
            {"Origin": "null"},
            {"Origin": "http://site.invalid"},
            {"Origin": f"http://{own}0"},
            {"Origin": "http://site.invalid", "Host": "site.invalid"},
        ]:
            with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                await client.ws_connect("/live", headers=headers)

    visit(scenario)


def test_viewers_are_limited_and_do_not_share_a_simulation():
    async def scenario(client):
        tabs = [await connect(client) for _ in range(MAX_VIEWERS)]
        refusal = await (await connect(client)).receive()
        assert refusal.data == aiohttp.WSCloseCode.TRY_AGAIN_LATER
        await tabs[0].send_json({"do": "seed", "text": "7"})
        await until(tabs[0], lambda frame: frame["scene"]["seed"] == "7")
        await tabs[1].send_json({"do": "step"})
        other = await until(tabs[1], lambda frame: frame["switches"]["paused"])
        assert other["scene"]["seed"] == "0"
        await tabs[0].close()
        await asyncio.sleep(0.1)
        assert "poses" in await (await connect(client)).receive_json()

    visit(scenario)


def test_a_bad_message_is_answered_and_a_long_one_ends_the_visit():
    async def scenario(client):
        tab = await connect(client)
        await tab.send_str("{")
        await until(tab, lambda message: "refusal" in message)
        assert "poses" in await tab.receive_json()
        await tab.send_str(" " * 1000)
        async for _ in tab:
            pass
        assert tab.close_code == aiohttp.WSCloseCode.MESSAGE_TOO_BIG

    visit(scenario)


def test_a_hidden_or_closed_tab_is_not_simulated(monkeypatch):
    steps = []
    monkeypatch.setattr(Session, "advance", lambda session: steps.append(session))

    async def stepping():
        await asyncio.sleep(0.1)
        steps.clear()
        await asyncio.sleep(0.2)
        return bool(steps)

    async def scenario(client):
        tab = await connect(client)
        for hidden in True, False:
            await tab.send_json({"do": "switch", "name": "hidden", "on": hidden})
            await until(tab, lambda frame, on=hidden: frame["switches"]["hidden"] == on)
            assert await stepping() != hidden
        await tab.close()
        assert not await stepping()

    visit(scenario)


def test_a_taken_or_impossible_port_is_one_clear_error():
    subjects = [load_subject("teacher")]
    with socket.create_server(("127.0.0.1", 0)) as ours, pytest.raises(InputError, match="--port"):
        serve(subjects, port=ours.getsockname()[1], open_browser=False)
    with pytest.raises(InputError, match="65535"):
        serve(subjects, port=70000, open_browser=False)


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_the_command_serves_on_loopback_until_ctrl_c():
    async def watch(url):
        async with (
            aiohttp.ClientSession() as client,
            client.ws_connect(f"{url}live", origin=url[:-1]) as tab,
        ):
            frame = await tab.receive_json()
            server.send_signal(signal.SIGINT)
            async for _ in tab:
                pass
            return frame

    arguments = "-m flynn_lidar serve --port 0 --no-browser --seed 5 --vision left-off"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, *arguments.split()], **pipes) as server:
        try:
            url = server.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            frame = asyncio.run(asyncio.wait_for(watch(url), 30))
            _, errors = server.communicate(timeout=30)
        finally:
            server.kill()
    assert (frame["scene"]["seed"], frame["inside"]["eyes_work"]) == ("5", [False, True])
    assert server.returncode == 0
    assert "Traceback" not in errors
