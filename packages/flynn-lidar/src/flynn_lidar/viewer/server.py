"""The live page's server. Each tab has its own simulation, which lasts as long as its socket."""

import asyncio
import contextlib
import os
import re
import socket
import threading
import time
import webbrowser
from collections.abc import Sequence

from aiohttp import WSCloseCode, WSMsgType, web
from aiohttp.typedefs import Handler

from .._shared.errors import InputError
from ..evaluation.subjects import Subject, load_subject
from ..world.faults import Condition
from ..world.scene import CONTROL_PERIOD_S
from .messages import MAX_MESSAGE_BYTES, obey
from .page import build_page
from .session import Session

MAX_VIEWERS = 4

_ADDRESS = "127.0.0.1"
# Any port, since a tunnel may change it. Another name could be a site that points its DNS here.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]+)?")
_BUILT_IN_RIVALS = ("bundled", "teacher", "reflex", "goal-only")
_HEADERS = {"Cache-Control": "no-store", "Content-Security-Policy": "frame-ancestors 'none'"}
_HEARTBEAT_S = 20
_MAX_LAG_S = 0.1
_MAX_STEPS_PER_FRAME = 4


@web.middleware
async def _only_our_page(request: web.Request, handler: Handler) -> web.StreamResponse:
    host = request.headers.get("Host", "")
    # Browsers name the origin of every socket, but not of a page that the user opens.
    origin = request.headers.get("Origin", f"http://{host}" if request.path == "/" else None)
    if not _OWN_HOST.fullmatch(host) or origin != f"http://{host}":
        raise web.HTTPForbidden(text="flynn-lidar answers only its own page, on this computer.")
    return await handler(request)


async def _simulate(session: Session, tab: web.WebSocketResponse, changed: asyncio.Event) -> None:
    """Step by the clock. When late, drop frames first, then slow down; never skip a step."""
    due_s = time.monotonic()
    while True:
        changed.clear()
        await tab.send_json(session.frame())
        if not session.running:
            await changed.wait()
            due_s = time.monotonic()
            continue
        for _ in range(_MAX_STEPS_PER_FRAME):
            period_s = CONTROL_PERIOD_S / session.speed
            due_s = max(due_s + period_s, time.monotonic() - _MAX_LAG_S)
            await asyncio.sleep(due_s - time.monotonic())
            if not session.running:
                break
            session.advance()
            if time.monotonic() < due_s + period_s:
                break


async def _listen(session: Session, tab: web.WebSocketResponse, changed: asyncio.Event) -> None:
    async for message in tab:
        if message.type is WSMsgType.ERROR:
            return
        try:
            obey(session, message.data)
        except InputError as error:
            await tab.send_json({"refusal": str(error)})
        changed.set()
        await asyncio.sleep(0)  # A burst of messages must not hold up other tabs.


def create_app(subjects: Sequence[Subject], seed: int, condition: Condition) -> web.Application:
    """The first subject drives. The others, then the built-in ones, fill the race menu."""
    driver, *rivals = subjects
    given = {rival.identity for rival in rivals}
    rivals += [
        rival for rival in map(load_subject, _BUILT_IN_RIVALS) if rival.identity not in given
    ]
    # Compile every kernel now, so that no visitor waits for one.
    trial = Session(driver, rivals, seed, condition)
    trial.frame()
    for index in range(len(rivals)):
        trial.set_rival(index)
    setup = trial.probe.setup(rivals) | {"blackout_s": condition.blackout_s}
    html = build_page("live", {"setup": setup})
    tabs: set[web.WebSocketResponse] = set()

    async def page(request: web.Request) -> web.Response:
        return web.Response(text=html, content_type="text/html", headers=_HEADERS)

    async def live(request: web.Request) -> web.WebSocketResponse:
        tab = web.WebSocketResponse(
            heartbeat=_HEARTBEAT_S, max_msg_size=MAX_MESSAGE_BYTES, compress=False, timeout=1
        )
        await tab.prepare(request)
        if len(tabs) >= MAX_VIEWERS:
            reason = f"{MAX_VIEWERS} tabs are watching already. Close one to make room."
            await tab.close(code=WSCloseCode.TRY_AGAIN_LATER, message=reason.encode())
            return tab
        session, changed = Session(driver, rivals, seed, condition), asyncio.Event()
        jobs = [asyncio.create_task(job(session, tab, changed)) for job in (_simulate, _listen)]
        tabs.add(tab)
        try:
            done, _ = await asyncio.wait(jobs, return_when=asyncio.FIRST_COMPLETED)
            for job in done:
                with contextlib.suppress(ConnectionError):
                    job.result()
        finally:
            tabs.discard(tab)
            for job in jobs:
                job.cancel()
        return tab

    async def close_tabs(app: web.Application) -> None:
        await asyncio.gather(*(tab.close(code=WSCloseCode.GOING_AWAY) for tab in tabs))

    app = web.Application(middlewares=[_only_our_page])
    app.add_routes([web.get("/", page), web.get("/live", live)])
    app.on_shutdown.append(close_tabs)
    return app


def serve(
    subjects: Sequence[Subject],
    *,
    port: int = 8765,
    seed: int = 0,
    condition: Condition | None = None,
    open_browser: bool = True,
) -> None:
    """Print the page's URL, then serve it on loopback until Ctrl-C. Port 0 picks a free one."""
    if not 0 <= port < 2**16:
        raise InputError(f"the port must be from 0 to 65535, not {port}")
    try:
        listener = socket.create_server((_ADDRESS, port))
    except OSError as error:
        raise InputError(
            f"cannot listen on port {port} ({os.strerror(error.errno or 0)}); "
            "choose another with --port, where 0 picks a free one"
        ) from error
    with listener:
        app = create_app(subjects, seed, condition or Condition())
        url = f"http://{_ADDRESS}:{listener.getsockname()[1]}/"
        print(url, flush=True)
        if open_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        web.run_app(app, sock=listener, print=None, access_log=None, shutdown_timeout=2)
