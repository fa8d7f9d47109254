"""The `quizapp` command. Each subcommand is a module that is imported only when it runs."""

import gc
import io
import os
import pkgutil
import sys
from importlib import import_module
from typing import Any

import click

from quizapp.text import Refusal, translator


class _Commands(click.Group):
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """Sets up the process: no idle BLAS threads, no search for plugins, output in UTF-8."""
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        try:
            return super().__call__(*args, **kwargs)
        finally:
            gc.freeze()  # Spares Python a last search for garbage as it exits.

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = (module.name for module in pkgutil.iter_modules(__path__))
        return [name.replace("_", "-") for name in modules if not name.startswith("_")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        # What is imported stays for good, so looking for garbage in it is time lost.
        gc.disable()
        try:
            module = import_module(f"{__name__}.{cmd_name.replace('-', '_')}")
        finally:
            gc.freeze()
            gc.enable()
        command: click.Command = module.command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(translator()(refusal.message)) from refusal
        except BrokenPipeError:
            raise  # The reader has had enough, and click leaves quietly.
        except OSError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands)
@click.version_option(package_name="quizapp")
def main() -> None:
    """Exercises and self-check quizzes on convolution and CNNs."""
