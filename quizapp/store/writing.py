"""Changes a row without the session's flush, which takes three times as long."""

from functools import cache
from typing import TypeVar

from sqlalchemy import ColumnElement, Update, bindparam, update
from sqlalchemy.orm import Session
from sqlalchemy.orm.attributes import set_committed_value
from sqlalchemy.sql.elements import KeyedColumnElement

from quizapp.store.columns import Table
from quizapp.store.database import run

RowT = TypeVar("RowT", bound=Table)


def update_unless_changed(
    db: Session, row: Table, watched: tuple[str, ...], **values: object
) -> bool:
    """Locks the row and changes it in one step, if the watched columns are still as it has them."""
    seen = {f"seen_{name}": getattr(row, name) for name in watched}
    if is_done := run(db, _updating(type(row), watched), **seen, **values).rowcount == 1:
        as_stored(row, **values)
    return is_done


def as_stored(row: RowT, **values: object) -> RowT:
    """Tells a row what the database holds, so that it neither loads nor saves it."""
    for name, value in values.items():
        set_committed_value(row, name, value)
    return row


@cache
def _updating(table: type[Table], watched: tuple[str, ...]) -> Update:
    columns = table.__table__.columns
    return update(table).where(*(_is_as_seen(columns[name]) for name in watched))


def _is_as_seen(column: KeyedColumnElement[object]) -> ColumnElement[bool]:
    seen = bindparam(f"seen_{column.key}", type_=column.type)
    # PostgreSQL uses no index for IS NOT DISTINCT FROM.
    return column == seen if column.primary_key else column.is_not_distinct_from(seen)
