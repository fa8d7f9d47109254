"""Hands the app only requests that have fully arrived.

Under granian's own WSGI interface a view reads the body, with no time limit: two phones that lose
their signal in mid-request would stop a worker for good. Here an event loop does the waiting.
"""

import asyncio
import sys
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from functools import partial
from http import HTTPStatus
from io import BytesIO
from typing import Any, TypeVar
from wsgiref.types import WSGIApplication, WSGIEnvironment

from granian.rsgi import RSGIProtocolClosed, RSGIReadError, Scope
from werkzeug.wsgi import ClosingIterator

THREADS = 2
TASKS = "/tasks/"
"""Pages and answers there never queue behind a report or an import."""
LARGEST_BODY = 16 * 1024 * 1024
"""Above what any view takes."""
ALL_BODIES = 64 * 1024 * 1024
"""Once a worker holds this much, it takes only small bodies, such as answers."""
SMALL_BODY = 16 * 1024
PATIENCE_SECONDS, TICK_SECONDS = 20.0, 1.0
SLOWEST_BYTES_A_SECOND = 4096
PIECE = 256 * 1024

T = TypeVar("T")


class _TurnedAway(Exception):
    def __init__(self, status: HTTPStatus) -> None:
        self.status = status


class _Reply:
    """The app's answer, a piece at a time. A page is a single piece."""

    def __init__(self, app: WSGIApplication, environ: WSGIEnvironment) -> None:
        self._chunks, self.is_complete = ClosingIterator(app(environ, self._start)), False
        self.advance()

    def _start(self, status: str, headers: list[tuple[str, str]], *_error: object) -> Any:
        self.status, self.headers = int(status[:3]), headers

    def advance(self) -> None:
        self.piece = b""
        while len(self.piece) < PIECE and not self.is_complete:
            if (chunk := next(self._chunks, None)) is None:
                self.close()
            else:
                self.piece += chunk

    def close(self) -> None:
        if not self.is_complete:
            self.is_complete = True
            self._chunks.close()


class Gateway:
    """An RSGI application."""

    def __init__(self, app: WSGIApplication, *, has_remote_database: bool = False) -> None:
        self._app, self._threads = app, ThreadPoolExecutor(THREADS)
        # With no network to wait for, the loop serves a task itself. On a thread, an answer would
        # be interrupted by the loop just when it holds SQLite's write lock.
        self._task_threads = ThreadPoolExecutor(THREADS) if has_remote_database else None
        self._held_bytes = 0

    async def __rsgi__(self, scope: Scope, protocol: Any) -> None:
        body = bytearray()
        try:
            environ = _environ(scope, await self._receive(scope, protocol, body), body)
            is_brief = scope.path.startswith(TASKS) and len(body) <= SMALL_BODY
            threads = self._task_threads if is_brief else self._threads
            reply = await _run_on(threads, partial(_Reply, self._app, environ))
        except _TurnedAway as refusal:
            headers = [("Content-Type", "text/plain"), ("Connection", "close")]
            protocol.write_bytes(refusal.status.value, headers, refusal.status.phrase.encode())
            return
        finally:
            self._held_bytes -= len(body)
        if reply.is_complete:
            protocol.write_bytes(reply.status, reply.headers, reply.piece)
        else:
            await self._stream(reply, protocol.writer(reply.status, reply.headers))

    async def _receive(self, scope: Scope, protocol: Any, body: bytearray) -> int:
        """The body's length. One that is too long is left unread, for the app to refuse."""
        announced = int(scope.headers.get("content-length", 0))
        if announced > LARGEST_BODY or not (announced or "transfer-encoding" in scope.headers):
            return announced
        reader, is_over = protocol.reader(), False
        try:
            async with _patience(lambda: len(body)):
                while not is_over and len(body) < (announced or LARGEST_BODY + 1):
                    chunk, is_over = await reader.read()
                    body += chunk
                    self._held_bytes += len(chunk)
                    if len(body) > SMALL_BODY and self._held_bytes > ALL_BODIES:
                        raise _TurnedAway(HTTPStatus.SERVICE_UNAVAILABLE)
        except TimeoutError:
            raise _TurnedAway(HTTPStatus.REQUEST_TIMEOUT) from None
        except (RSGIProtocolClosed, RSGIReadError):
            raise _TurnedAway(HTTPStatus.BAD_REQUEST) from None
        return len(body)

    async def _stream(self, reply: _Reply, writer: Any) -> None:
        """A download holds one piece in memory, and no thread while the network is slow."""
        try:
            with suppress(TimeoutError, RSGIProtocolClosed):
                while reply.piece:
                    async with _patience(lambda: len(reply.piece)):
                        await writer.write_bytes(reply.piece)
                    await _run_on(self._threads, reply.advance)
        finally:
            await _run_on(self._threads, reply.close)


async def _run_on(threads: ThreadPoolExecutor | None, work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(threads, work) if threads else work()


@asynccontextmanager
async def _patience(bytes_moved: Callable[[], int]) -> AsyncIterator[None]:
    """Times a transfer out. It counts ticks, so a client isn't blamed while the loop is held up."""
    loop = asyncio.get_running_loop()
    timer: asyncio.TimerHandle
    async with asyncio.timeout(None) as timeout:

        def tick(seconds: float) -> None:
            nonlocal timer
            if seconds < PATIENCE_SECONDS + bytes_moved() / SLOWEST_BYTES_A_SECOND:
                timer = loop.call_later(TICK_SECONDS, tick, seconds + TICK_SECONDS)
            else:
                timeout.reschedule(loop.time())

        timer = loop.call_later(TICK_SECONDS, tick, TICK_SECONDS)
        try:
            yield
        finally:
            timer.cancel()


def _environ(scope: Scope, length: int, body: bytearray) -> WSGIEnvironment:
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
