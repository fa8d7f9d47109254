"""Fills an unused database from a backup, or from another installation's SQLite file."""

from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection, literal, select

from quizapp.settings import Settings, SetupError
from quizapp.store.columns import Table
from quizapp.store.copying import copy_file, copy_rows, tables_of
from quizapp.store.database import closing, connect, connect_to_file
from quizapp.store.schema import exclusive_transaction, revision_of, upgrade

_FILLED_BY_STARTING = {"secrets", "jobs", "one_time_links", "tallies"}


def restore(path: Path, settings: Settings) -> int:
    """Counts the rows. The file stays as it is, even if it comes from an older version."""
    settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (
        TemporaryDirectory(dir=settings.data_dir, prefix=".quizapp-") as folder,
        closing(connect(settings)) as engine,
        exclusive_transaction(engine) as target,
    ):
        _make_room(target)
        copy_file(path, copy := Path(folder, "copy"))
        with closing(connect_to_file(copy)) as file, exclusive_transaction(file) as source:
            if revision_of(source) is None:
                raise SetupError(f"{path} holds no data of quizapp.")
            upgrade(source)
            return copy_rows(source, target)


def _make_room(target: Connection) -> None:
    revision_of(target)  # Refuses a newer one.
    for name, table in tables_of(target).items():
        is_ours = name in Table.metadata.tables and name not in _FILLED_BY_STARTING
        if is_ours and target.scalar(select(literal(1)).select_from(table).limit(1)):
            raise SetupError(
                f"The database already holds data (in {name}), and nothing was changed. "
                "Choose a new QUIZAPP_DATA_DIR, or an empty PostgreSQL database."
            )
    upgrade(target)
    for name in _FILLED_BY_STARTING:
        target.execute(Table.metadata.tables[name].delete())
