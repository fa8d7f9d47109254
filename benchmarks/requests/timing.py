"""Times calls, each on the database as it was seeded."""

import shutil
import time
from collections.abc import Callable
from statistics import median
from typing import NamedTuple

from sqlalchemy import Connection, Engine, event

from benchmarks.requests.calls import Call
from quizapp.store.database import SQLITE_FILE
from quizapp.web.context import App

RUNS = 5
_ENOUGH_SECONDS, _SLOW_MILLISECONDS = 0.25, 1_000


class Cost(NamedTuple):
    milliseconds: float
    """Of CPU time, with the test client's."""
    writing: float
    """The longest stretch of them in which SQLite admits no other writer."""
    queries: int


class Stopwatch:
    def __init__(self, app: App) -> None:
        self._app, self._engine = app, app.new_session.kw["bind"]
        self._live = app.settings.data_dir / SQLITE_FILE
        self._engine.dispose()
        self._seeded = shutil.copy(self._live, self._live.with_name("seeded"))
        self._queries, self._writing = 0, 0.0
        self._statement_began = 0.0
        self._writing_since: float | None = None
        self._watch(self._engine)

    def cost_of(self, call: Call) -> Cost:
        """The median, after a run that warms up. A slow call gets fewer runs."""
        if (first := self._run(call)).milliseconds > _SLOW_MILLISECONDS:
            return first
        runs: list[Cost] = []
        until = time.monotonic() + _ENOUGH_SECONDS
        while len(runs) < RUNS and time.monotonic() < until:
            runs.append(self._run(call))
        milliseconds, writing, queries = zip(*runs, strict=True)
        return Cost(median(milliseconds), median(writing), max(queries))

    def _run(self, call: Call) -> Cost:
        self._queries, self._writing, start = 0, 0.0, time.process_time()
        reply = call.send(self._app)
        cost = Cost((time.process_time() - start) * 1000, self._writing * 1000, self._queries)
        call.require_success(reply)
        if cost.writing:
            self._undo()
        return cost

    def _undo(self) -> None:
        for suffix in ("", "-wal", "-shm"):  # First, so that closing has nothing to sync.
            self._live.with_name(SQLITE_FILE + suffix).unlink()
        self._engine.dispose()
        shutil.copy(self._seeded, self._live)
        self._engine.connect().close()

    def _watch(self, engine: Engine) -> None:
        listeners: dict[str, Callable[..., None]] = {
            "before_cursor_execute": self._before_statement,
            "after_cursor_execute": self._after_statement,
            "checkin": self._after_transaction,
        }
        for name, listener in listeners.items():
            event.listen(engine, name, listener)

    def _before_statement(self, *_details: object) -> None:
        self._queries += 1
        self._statement_began = time.process_time()

    def _after_statement(self, connection: Connection, *_details: object) -> None:
        if self._writing_since is None and connection.connection.in_transaction:
            self._writing_since = self._statement_began

    def _after_transaction(self, *_details: object) -> None:
        if self._writing_since is not None:
            self._writing = max(self._writing, time.process_time() - self._writing_since)
            self._writing_since = None
