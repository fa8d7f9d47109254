"""An SQLite connection whose writers queue.

Left to itself, a writer that finds SQLite busy sleeps for up to 100 ms and tries again, while
others overtake it.
"""

import re
import sqlite3
from typing import Any, Self
from weakref import WeakValueDictionary

from quizapp.store.turns import Turns

PATIENCE_SECONDS = 30
FOR_UPDATE = "/* FOR UPDATE */"
"""SQLite has no such clause. Here, a SELECT with this comment begins writing."""

_PRAGMAS = (
    "synchronous=FULL",
    "foreign_keys=ON",
    "secure_delete=ON",
    "wal_autocheckpoint=4000",  # 16 MB. All writers wait while the log is moved into the file.
)
_WRITES = re.compile(
    r"\s*(WITH\b.*\)\s*)?(INSERT|UPDATE|DELETE|SAVEPOINT|CREATE|ALTER|DROP)\b",
    re.IGNORECASE | re.DOTALL,
)
_turns: WeakValueDictionary[str, Turns] = WeakValueDictionary()


class QueueingConnection(sqlite3.Connection):
    def __init__(self, path: str, **options: Any) -> None:
        super().__init__(path, isolation_level=None, timeout=PATIENCE_SECONDS, **options)
        self._turns, self._has_turn = _turns.setdefault(path, Turns(path)), False
        if self.execute("PRAGMA journal_mode").fetchone() != ("wal",):
            try:
                self._take_turn()
                self.execute("PRAGMA journal_mode=WAL")
            finally:
                self._pass_turn_on()
        for pragma in _PRAGMAS:
            self.execute(f"PRAGMA {pragma}")

    def begin_writing(self) -> None:
        self._take_turn()
        self.execute("BEGIN IMMEDIATE")

    def cursor(self, factory: Any = None) -> Any:
        return super().cursor(_Cursor)

    def commit(self) -> None:
        try:
            super().commit()
        finally:
            self.rollback()  # Finds nothing to undo unless the commit failed.

    def rollback(self) -> None:
        try:
            super().rollback()
        finally:
            self._pass_turn_on()

    def close(self) -> None:
        super().close()
        self._pass_turn_on()

    def _take_turn(self) -> None:
        if not self._has_turn and not self._turns.take(PATIENCE_SECONDS):
            raise sqlite3.OperationalError("another transaction has been writing for too long")
        self._has_turn = True

    def _pass_turn_on(self) -> None:
        if self._has_turn:
            self._has_turn = False
            self._turns.pass_on()


class _Cursor(sqlite3.Cursor):
    def execute(self, sql: str, parameters: Any = (), /) -> Self:
        self._prepare_for(sql)
        return super().execute(sql, parameters)

    def executemany(self, sql: str, parameters: Any, /) -> Self:
        self._prepare_for(sql)
        return super().executemany(sql, parameters)

    def _prepare_for(self, sql: str) -> None:
        connection = self.connection
        if not connection.in_transaction and (FOR_UPDATE in sql or _WRITES.match(sql)):
            assert isinstance(connection, QueueingConnection)
            connection.begin_writing()
