"""The web server for phones: the page, and a WebSocket for each phone, both behind a secret."""

import json
import math
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, cast

import trio
from hypercorn.config import Config
from hypercorn.trio.tcp_server import TCPServer
from hypercorn.trio.worker_context import WorkerContext
from hypercorn.utils import wrap_app
from starlette.applications import Starlette
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket

from p2pludo import languages
from p2pludo.net.address import Address
from p2pludo.session.household import Household
from p2pludo.ui.phones import page
from p2pludo.ui.phones.callers import LONGEST_MESSAGE, LONGEST_REQUEST, Caller, Callers
from p2pludo.ui.phones.frames import Frames
from p2pludo.ui.phones.phone import Phone
from p2pludo.ui.text import language
from p2pludo.ui.text.language import _

HEARTBEAT = 1.0  # the most seconds between two frames, so that a phone notices a dead connection

_FRAME_GAP = 0.01  # seconds; changes that follow each other faster are sent as one


class PhoneServer:
    def __init__(self, household: Household) -> None:
        self._household = household
        self._frames = Frames(household)
        self._callers = Callers(self._converse)
        self._changed = trio.Event()
        self._faults_in, self._faults_out = trio.open_memory_channel[Exception](math.inf)
        routes = [Route("/{secret}", self._page), WebSocketRoute("/{secret}", self._attend)]
        app = Starlette(routes=routes)
        app.router.redirect_slashes = False
        self._app = wrap_app(cast(Any, app), LONGEST_REQUEST, "asgi")
        self._config = Config.from_mapping(
            errorlog=None,  # or hypercorn would print onto the screen, with secrets in the paths
            include_server_header=False,
            h11_max_incomplete_size=LONGEST_REQUEST,
            websocket_max_message_size=LONGEST_MESSAGE,
        )
        household.subscribe(lambda event: self._refresh())

    async def run(self) -> None:
        """Keep the phones' frames fresh, and raise any error by which the game cannot go on."""
        while True:
            with trio.move_on_after(HEARTBEAT):
                raise await self._faults_out.receive()
            self._household.tick()
            self._refresh()

    async def accept(self, sockets: list[socket.socket]) -> None:
        listeners = [trio.SocketListener(trio.socket.from_stdlib_socket(each)) for each in sockets]
        await trio.serve_listeners(self._callers.serve, listeners)

    async def _converse(self, caller: Caller) -> None:
        """Let hypercorn speak HTTP on one connection. `_attend` finds the caller in `state`."""
        state, stream = {"caller": caller}, cast(Any, caller)
        await TCPServer(self._app, self._config, WorkerContext(None), cast(Any, state), stream)

    def _admits(self, request: HTTPConnection) -> bool:
        """Whether a request has a valid secret, and does not come from another site's page."""
        own, headers = str(Address(*request.scope["server"])), request.headers
        return (
            headers.get("host") == own
            and headers.get("origin", f"http://{own}") == f"http://{own}"
            and self._household.seats.admits(request.path_params["secret"])
        )

    async def _page(self, request: Request) -> Response:
        with language.speaking(_language_of(request)):
            if not self._admits(request):
                advice = _("This link does not lead to a game. Scan the code on the laptop again.")
                return PlainTextResponse(advice, 403)
            return HTMLResponse(page.html(), headers=page.headers(request.headers["host"]))

    async def _attend(self, websocket: WebSocket) -> None:
        if not self._admits(websocket):
            await websocket.close()
            return
        await websocket.accept()
        phone = Phone(self._household, self._frames, websocket.path_params["secret"])
        caller: Caller = websocket.scope["state"]["caller"]
        try:
            async with trio.open_nursery() as nursery:
                greeting = await websocket.receive_text()  # the first frame depends on its seat
                self._hear(phone, greeting)
                nursery.start_soon(self._send_frames, websocket, phone)
                async for text in websocket.iter_text():
                    if not caller.admits_message():
                        break
                    self._hear(phone, text)
                nursery.cancel_scope.cancel()
        finally:
            phone.leave()
            caller.patience.cancel()

    def _hear(self, phone: Phone, text: str) -> None:
        with suppress(ValueError, RecursionError):
            if message := json.loads(text):
                with self._ending_the_game_on_error():
                    phone.hear(message)
                self._refresh()

    async def _send_frames(self, websocket: WebSocket, phone: Phone) -> None:
        while True:
            changed = self._changed
            with self._ending_the_game_on_error():
                frame = phone.frame()
            await websocket.send_text(frame)
            await trio.sleep(_FRAME_GAP)
            await changed.wait()

    @contextmanager
    def _ending_the_game_on_error(self) -> Iterator[None]:
        """Have `run` raise this block's error too, such as a full disk, so that the game ends.

        Otherwise the error would only close one phone's connection, and nobody would see it.
        """
        try:
            yield
        except Exception as error:
            self._faults_in.send_nowait(error)
            raise

    def _refresh(self) -> None:
        """Have a new frame sent to every phone."""
        self._changed.set()
        self._changed = trio.Event()


def _language_of(request: Request) -> str:
    """The first of the browser's languages that p2pludo speaks, or else the terminal's."""
    entries = request.headers.get("accept-language", "").split(",")
    known = filter(None, (languages.named_by(each.partition(";")[0].strip()) for each in entries))
    return next(known, language.in_use())
