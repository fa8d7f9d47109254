import os

import click
from granian import Granian
from granian.constants import Interfaces

from quizapp.settings import Settings
from quizapp.store.migrating import open_database


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)
@click.option(
    "--workers", type=click.IntRange(1), default=os.cpu_count(), help="Default: one a core."
)
def command(host: str, port: int, workers: int) -> None:
    """Create or migrate the database, and serve."""
    open_database(Settings.from_environment()).dispose()
    Granian(
        "quizapp.web.app:create_app",
        factory=True,
        interface=Interfaces.WSGI,
        address=host,
        port=port,
        workers=workers,
        blocking_threads=2,
    ).serve()
