"""Servers as processes of their own, and what they use."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import psutil

from benchmarks.load.traffic import HOST, Run, request, send_all
from quizapp.web.serving.gateway import THREADS
from quizapp.web.serving.supervisor import default_workers

_PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Server:
    port: int
    process: psutil.Process
    seconds_to_first_page: float

    def send(self, requests: Sequence[bytes], status: int, connections: int = 50) -> Run:
        """Every reply must have that status."""
        run = send_all(self.port, requests, connections)
        if set(run.statuses) != {status}:
            raise SystemExit(f"Expected only status {status}, but got {dict(run.statuses)}.")
        return run

    @property
    def megabytes(self) -> float:
        """Resident memory, in which a library that processes share counts once for each."""
        return sum(process.memory_info().rss for process in self._family) / 1e6

    @property
    def _family(self) -> list[psutil.Process]:
        return [self.process, *self.process.children(recursive=True)]


def quizapp_server(data_dir: Path, database_url: str = "") -> AbstractContextManager[Server]:
    return _running(
        ["quizapp", "serve"], QUIZAPP_DATA_DIR=str(data_dir), QUIZAPP_DATABASE_URL=database_url
    )


def bare_server(interface: Literal["wsgi", "rsgi"]) -> AbstractContextManager[Server]:
    """With "rsgi", behind the gateway that quizapp uses. Granian's own "wsgi" is faster."""
    options = f"--interface {interface} --workers {default_workers()} --log-level error --no-ws"
    threads = f" --blocking-threads {THREADS}" if interface == "wsgi" else ""
    return _running(["granian", *(options + threads).split(), f"benchmarks.load.bare:{interface}"])


@contextmanager
def _running(command: Sequence[str], **settings: str) -> Iterator[Server]:
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    usual = {name: value for name, value in os.environ.items() if not name.startswith("QUIZAPP_")}
    arguments, start = [sys.executable, "-m", *command, f"--port={port}"], time.perf_counter()
    with subprocess.Popen(arguments, env=usual | settings, stdout=subprocess.DEVNULL) as process:
        try:
            _await_first_page(port)
            yield Server(port, psutil.Process(process.pid), time.perf_counter() - start)
        finally:
            process.terminate()


def _await_first_page(port: int) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(ConnectionRefusedError):
            if send_all(port, [request("/", {})], 1).statuses[200]:
                return
        time.sleep(0.01)
    raise SystemExit(f"The server showed no page in {_PATIENCE_SECONDS} s.")
