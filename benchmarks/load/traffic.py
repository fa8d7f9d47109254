"""Sends prepared requests. It shares the cores with the server, so it does next to nothing."""

import re
import selectors
import socket
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from urllib.parse import urlencode

HOST = "127.0.0.1"
_PATIENCE_SECONDS = 60
_LENGTH = re.compile(rb"\r\ncontent-length: (\d+)", re.IGNORECASE)


def request(
    path: str, headers: Mapping[str, str], form: Mapping[str, str | list[str]] | None = None
) -> bytes:
    """A GET, or with a form a POST."""
    lines = [f"{'GET' if form is None else 'POST'} {path} HTTP/1.1", f"Host: {HOST}"]
    lines += [f"{name}: {value}" for name, value in headers.items()]
    if body := urlencode(form or {}, doseq=True):
        lines += ["Content-Type: application/x-www-form-urlencoded", f"Content-Length: {len(body)}"]
    return "\r\n".join([*lines, "", body]).encode()


@dataclass(frozen=True)
class Run:
    seconds: float
    waits: Sequence[float]
    statuses: Counter[int]

    @property
    def rate(self) -> float:
        return len(self.waits) / self.seconds

    @property
    def p99(self) -> float:
        return sorted(self.waits)[len(self.waits) * 99 // 100]


class _Connection:
    def __init__(self, port: int) -> None:
        self.socket = socket.create_connection((HOST, port), _PATIENCE_SECONDS)
        self.socket.settimeout(None)

    def send(self, message: bytes) -> None:
        self.sent_at, self._reply = time.perf_counter(), b""
        self.socket.sendall(message)

    def receive(self) -> int | None:
        """The reply's status, once all of it is there."""
        if not (chunk := self.socket.recv(65536)):
            raise SystemExit("The server closed a connection.")
        self._reply += chunk
        end = self._reply.find(b"\r\n\r\n") + 4
        length = _LENGTH.search(self._reply, 0, end)
        is_complete = length and len(self._reply) >= end + int(length[1])
        return int(self._reply[9:12]) if is_complete else None


def send_all(port: int, requests: Iterable[bytes], connections: int) -> Run:
    """Each connection sends its next request as soon as it has the reply to its last."""
    unsent, waits, statuses = iter(requests), list[float](), Counter[int]()
    with ExitStack() as stack, selectors.DefaultSelector() as selector:
        opened = [_Connection(port) for _ in range(connections)]
        for connection in opened:
            stack.enter_context(connection.socket)
        start = time.perf_counter()
        for connection, first in zip(opened, unsent, strict=False):
            connection.send(first)
            selector.register(connection.socket, selectors.EVENT_READ, connection)
        while selector.get_map():
            if time.perf_counter() > start + _PATIENCE_SECONDS:
                raise SystemExit(f"Only {len(waits)} replies came in {_PATIENCE_SECONDS} s.")
            for key, _ in selector.select(1):
                if status := key.data.receive():
                    waits.append(time.perf_counter() - key.data.sent_at)
                    statuses[status] += 1
                    if following := next(unsent, None):
                        key.data.send(following)
                    else:
                        selector.unregister(key.fileobj)
        return Run(time.perf_counter() - start, waits, statuses)
