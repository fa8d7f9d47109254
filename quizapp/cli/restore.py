"""`quizapp restore`."""

from pathlib import Path

import click

from quizapp.settings import Settings
from quizapp.store.database import explaining_failures
from quizapp.store.restoring import restore


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Fill a new installation from the backup FILE."""
    with explaining_failures("Can't restore the backup"):
        rows = restore(file, Settings.from_environment())
    click.echo(f"Restored {rows:,} rows. Start the server, or restart it if it is running.")
