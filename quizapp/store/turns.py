"""Locks between the threads and processes of one machine, which end with their holder."""

import os
import sys
import threading
import weakref
from pathlib import Path


class FileLock:
    """On Windows it holds nobody up: there is one web worker, and SQLite's own lock remains."""

    def __init__(self, path: Path) -> None:
        self._file = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
        weakref.finalize(self, os.close, self._file)

    def acquire(self) -> None:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(self._file, fcntl.LOCK_EX)

    def release(self) -> None:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(self._file, fcntl.LOCK_UN)


class Turns:
    """A queue in which the kernel wakes the next in line as soon as it is their turn."""

    def __init__(self, path: str) -> None:
        self._in_this_process = threading.Lock()
        self._next = FileLock(Path(f"{path}-next"))
        self._current = FileLock(Path(f"{path}-turn"))

    def take(self, patience: float) -> bool:
        if not self._in_this_process.acquire(timeout=patience):
            return False
        # Whoever waits holds `_next`, so the process that just had its turn can't jump the queue.
        self._next.acquire()
        self._current.acquire()
        self._next.release()
        return True

    def pass_on(self) -> None:
        self._current.release()
        self._in_this_process.release()


def hurry_writers() -> None:
    """For a process with busy threads.

    A writer gives up the interpreter at each statement, and keeps the whole queue waiting until it
    has it back: by default for 5 ms each time.
    """
    sys.setswitchinterval(0.001)
