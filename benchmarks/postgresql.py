"""A throwaway database on the server that `.ci/with-postgresql` starts."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import create_engine, make_url

from quizapp.settings import postgresql_url

SERVER = os.environ.get("QUIZAPP_TEST_DATABASE_URL", "")


@contextmanager
def empty_database() -> Iterator[str]:
    """Its URL."""
    url, name = make_url(postgresql_url(SERVER)), f"quizapp_benchmark_{os.getpid()}"
    with create_engine(url, isolation_level="AUTOCOMMIT").connect() as server:
        if server.exec_driver_sql("SHOW fsync").scalar() != "on":
            raise SystemExit("This PostgreSQL doesn't sync to disk. Start it with FSYNC=on.")
        server.exec_driver_sql(f"CREATE DATABASE {name}")
        try:
            yield url.set(database=name).render_as_string(hide_password=False)
        finally:
            server.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
