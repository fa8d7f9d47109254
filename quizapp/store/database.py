"""Connections, and the one way of working that holds on SQLite and PostgreSQL alike.

A read sees whatever is committed and takes no lock. A transaction begins with its first write.
Code that must read, decide and write calls `lock` first.
"""

import sqlite3
from collections.abc import Callable
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event, inspect, make_url, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session, sessionmaker

from quizapp.settings import Settings
from quizapp.store.columns import Table
from quizapp.store.tables.secrets import Secret

SQLITE_FILE = "quizapp.sqlite3"
_LOCK_WAIT_SECONDS = 30


def database_url(settings: Settings) -> URL:
    if settings.database_url:
        return make_url(settings.database_url)
    settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = settings.data_dir / SQLITE_FILE
    if not path.exists():
        path.touch(mode=0o600)  # SQLite gives its side files the same mode.
    return URL.create("sqlite", database=str(path))


def connect(settings: Settings) -> Engine:
    url = database_url(settings)
    # Parameters hold answers and names, which must not reach a log through an error.
    if url.get_backend_name() != "sqlite":
        return create_engine(url, hide_parameters=True, pool_pre_ping=True)
    options = {"isolation_level": "IMMEDIATE", "timeout": _LOCK_WAIT_SECONDS}
    engine = create_engine(url, hide_parameters=True, connect_args=options)
    event.listen(engine, "connect", _configure_sqlite)
    return engine


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def session_factory(engine: Engine) -> sessionmaker[Session]:
    return sessionmaker(engine, expire_on_commit=False)


def lock(db: Session, row: Table) -> None:
    """Keeps other writers from the row until the commit, and reloads it."""
    mapper = inspect(type(row))
    key = mapper.primary_key
    values = mapper.primary_key_from_instance(row)
    this_row = [column == value for column, value in zip(key, values, strict=True)]
    # An update that changes nothing: SQLite has no SELECT … FOR UPDATE.
    unchanged = update(type(row)).where(*this_row).values({key[0]: key[0]})
    db.execute(unchanged, execution_options={"synchronize_session": False})
    db.refresh(row)


def upsert(db: Session, table: type[Table]) -> sqlite.Insert | postgresql.Insert:
    """An insert that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
    dialect: Any = sqlite if db.get_bind().dialect.name == "sqlite" else postgresql
    insert: sqlite.Insert | postgresql.Insert = dialect.insert(table)
    return insert


def secret(db: Session, name: str, generate: Callable[[], str]) -> str:
    """The installation's secret of that name, generated on first use."""
    if db.get(Secret, name) is None:
        db.execute(upsert(db, Secret).values(name=name, value=generate()).on_conflict_do_nothing())
    return db.get_one(Secret, name).value
