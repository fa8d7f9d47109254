"""Hands the app only requests that have fully arrived.

Under granian's own WSGI interface a view reads the body, with no time limit: two phones that lose
their signal in mid-request would stop a worker for good. Here an event loop does the waiting.
"""

import asyncio
import sys
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from io import BytesIO
from typing import Any
from wsgiref.types import WSGIApplication, WSGIEnvironment

from granian.rsgi import RSGIProtocolClosed, RSGIReadError, Scope
from werkzeug.test import run_wsgi_app

THREADS = 2
LARGEST_BODY = 16 * 1024 * 1024
"""Above what any view takes."""
ALL_BODIES = 64 * 1024 * 1024
"""Once a worker holds this much, it takes only small bodies, such as answers."""
SMALL_BODY = 16 * 1024
PATIENCE_SECONDS = 20.0
SLOWEST_BYTES_A_SECOND = 4096

Reply = tuple[int, list[tuple[str, str]], bytes]


class _TurnedAway(Exception):
    def __init__(self, status: HTTPStatus) -> None:
        headers = [("Content-Type", "text/plain"), ("Connection", "close")]
        self.reply: Reply = status.value, headers, status.phrase.encode()


class Gateway:
    """An RSGI application."""

    def __init__(self, app: WSGIApplication) -> None:
        self._app, self._threads = app, ThreadPoolExecutor(THREADS)
        self._held_bytes = 0

    async def __rsgi__(self, scope: Scope, protocol: Any) -> None:
        body = bytearray()
        try:
            length = await self._receive(scope, protocol, body)
            loop = asyncio.get_running_loop()
            reply = await loop.run_in_executor(self._threads, self._answer, scope, body, length)
        except _TurnedAway as refusal:
            reply = refusal.reply
        finally:
            self._held_bytes -= len(body)
        protocol.write_bytes(*reply)

    async def _receive(self, scope: Scope, protocol: Any, body: bytearray) -> int:
        """The body's length. One that is too long is left unread, for the app to refuse."""
        announced = int(scope.headers.get("content-length", 0))
        if announced > LARGEST_BODY or not (announced or "transfer-encoding" in scope.headers):
            return announced
        deadline = asyncio.get_running_loop().time() + PATIENCE_SECONDS
        try:
            async with asyncio.timeout_at(deadline) as timeout:
                async for chunk in protocol.reader():
                    body += chunk
                    self._held_bytes += len(chunk)
                    if len(body) > LARGEST_BODY:
                        break
                    if len(body) > SMALL_BODY and self._held_bytes > ALL_BODIES:
                        raise _TurnedAway(HTTPStatus.SERVICE_UNAVAILABLE)
                    timeout.reschedule(deadline + len(body) / SLOWEST_BYTES_A_SECOND)
        except TimeoutError:
            raise _TurnedAway(HTTPStatus.REQUEST_TIMEOUT) from None
        except (RSGIProtocolClosed, RSGIReadError):
            raise _TurnedAway(HTTPStatus.BAD_REQUEST) from None
        return len(body)

    def _answer(self, scope: Scope, body: bytearray, length: int) -> Reply:
        chunks, status, headers = run_wsgi_app(self._app, _environ(scope, body, length), True)
        return int(status[:3]), headers.to_wsgi_list(), b"".join(chunks)


def _environ(scope: Scope, body: bytearray, length: int) -> WSGIEnvironment:
    environ: WSGIEnvironment = {}
    for name, value in scope.headers.items():
        if "_" not in name:  # X_Forwarded_For must not pass for X-Forwarded-For.
            key = f"HTTP_{name.upper().replace('-', '_')}"
            separator = "; " if name == "cookie" else ","
            environ[key] = environ[key] + separator + value if key in environ else value
    environ.pop("HTTP_TRANSFER_ENCODING", None)
    host, _, port = scope.server.rpartition(":")
    return environ | {
        "REQUEST_METHOD": scope.method,
        "SCRIPT_NAME": "",
        "PATH_INFO": scope.path.encode().decode("latin-1"),
        "QUERY_STRING": scope.query_string,
        "CONTENT_TYPE": environ.get("HTTP_CONTENT_TYPE", ""),
        "CONTENT_LENGTH": str(length),
        "REMOTE_ADDR": scope.client.rpartition(":")[0].strip("[]"),
        "SERVER_NAME": host,
        "SERVER_PORT": port,
        "SERVER_PROTOCOL": "HTTP/1.1",
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": scope.scheme,
        "wsgi.input": BytesIO(body),
        "wsgi.errors": sys.stderr,
        "wsgi.multithread": True,
        "wsgi.multiprocess": True,
        "wsgi.run_once": False,
    }
