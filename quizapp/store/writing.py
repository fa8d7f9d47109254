"""Writes a row at once, in a third of the time that a session's flush takes.

For an answer's few rows, during which every other writer waits. Relationships are not followed.
"""

from functools import cache
from typing import TypeVar

from sqlalchemy import Insert, Update, bindparam, insert, inspect, update
from sqlalchemy.orm import Session, make_transient_to_detached
from sqlalchemy.orm.attributes import set_committed_value

from quizapp.store.columns import Table

RowT = TypeVar("RowT", bound=Table)


def insert_now(db: Session, table: type[RowT], **values: object) -> RowT:
    row = table(**db.connection().execute(_inserting(table), values).one()._mapping)
    make_transient_to_detached(row)
    db.add(row)
    return row


def update_now(db: Session, row: Table, **values: object) -> None:
    (key,) = inspect(row).identity or ()
    db.connection().execute(_updating(type(row)), {"key": key, **values})
    for name, value in values.items():
        set_committed_value(row, name, value)


@cache
def _inserting(table: type[Table]) -> Insert:
    return insert(table).returning(*inspect(table).columns)


@cache
def _updating(table: type[Table]) -> Update:
    (key,) = inspect(table).primary_key
    return update(table).where(key == bindparam("key"))
