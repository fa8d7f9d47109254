"""Brings a database up to this version's schema."""

from datetime import timedelta
from pathlib import Path

from sqlalchemy import Engine

from quizapp import clock
from quizapp.settings import Settings
from quizapp.store.copying import write_backup
from quizapp.store.database import connect, explaining_failures
from quizapp.store.schema import exclusive_transaction, known_revisions, revision_of, upgrade

BACKUPS_LAST = timedelta(days=30)


def open_database(settings: Settings) -> Engine:
    """Creates or migrates the database. Of several processes that start together, one does it."""
    with explaining_failures("Can't open the database"):
        engine = connect(settings)
        with engine.connect() as connection:
            if revision_of(connection) == known_revisions()[-1]:
                return engine
        with exclusive_transaction(engine) as connection:
            revision = revision_of(connection)
            if revision != known_revisions()[-1]:
                if revision is not None:
                    write_backup(engine, _backup_path(settings, revision))
                upgrade(connection)
        return engine


def _backup_path(settings: Settings, revision: str) -> Path:
    folder = settings.data_dir / "backups"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # By the day: a service that is restarted after each failed upgrade must not fill the disk.
    return folder / f"{clock.now():%Y-%m-%d}-schema-{revision}.sqlite3"


def delete_old_backups(settings: Settings) -> None:
    """Only those taken before an upgrade. They would keep what people have deleted since."""
    for path in settings.data_dir.glob("backups/????-??-??-schema-*.sqlite3"):
        if path.stat().st_mtime < (clock.now() - BACKUPS_LAST).timestamp():
            path.unlink()
