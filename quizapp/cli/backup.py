"""`quizapp backup`."""

from pathlib import Path

import click

from quizapp.settings import Settings, SetupError
from quizapp.store.copying import write_backup
from quizapp.store.database import SQLITE_FILE, closing, connect, explaining_failures
from quizapp.store.schema import revision_of


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Copy all data and secrets into FILE, even while serving."""
    settings = Settings.from_environment()
    live = settings.data_dir / SQLITE_FILE
    # An empty backup from a mistyped setting must not replace last night's good one.
    nothing = SetupError("There is no data here. Check QUIZAPP_DATA_DIR and QUIZAPP_DATABASE_URL.")
    with explaining_failures("Can't write the backup"):
        if not settings.database_url and not live.exists():
            raise nothing
        if str(file.resolve()).startswith(str(live.resolve())):
            raise SetupError(f"Choose a name that doesn't begin like the database's own, {live}.")
        if not file.parent.is_dir():
            raise SetupError(f"There is no folder {file.parent}.")
        with closing(connect(settings)) as engine:
            with engine.connect() as connection:
                if revision_of(connection) is None:
                    raise nothing
            write_backup(engine, file)
    click.echo(f"Wrote {file}. It holds students' data and the server's secrets.")
