"""`quizapp serve`."""

import click

from quizapp.settings import Settings
from quizapp.web.serving.supervisor import default_workers, own_host, serve


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets others in.")
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)
@click.option(
    "--workers", type=click.IntRange(1), default=default_workers, help="Default: one a core."
)
def command(host: str, port: int, workers: int) -> None:
    """Create or migrate the database, and serve."""
    settings = Settings.from_environment()
    name = own_host(host)
    local = f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"

    def announce(invitation: str | None) -> None:
        lines = [f"quizapp is ready at {local} (Ctrl+C stops it)"]
        if settings.public_url:
            lines.append(f"Its public address is {settings.public_url}")
        if invitation:
            link = (settings.public_url or local) + invitation
            lines.append(f"To create the first teacher's account, open {link}")
        click.echo("\n".join(lines))

    serve(settings, host, port, workers, announce)
