"""Shows how far a long job is, on standard error."""

import sys
import time

import click

_QUIET_SECONDS_IN_TERMINAL = 0.3
_QUIET_SECONDS_IN_LOG = 5


class ProgressLine:
    """In a terminal, one line that is rewritten. In a log, a line every few seconds."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._in_terminal = sys.stderr.isatty()
        self._last = time.monotonic()
        self._shown = False

    def __enter__(self) -> "ProgressLine":
        return self

    def __call__(self, done: int, total: int) -> None:
        quiet = _QUIET_SECONDS_IN_TERMINAL if self._in_terminal else _QUIET_SECONDS_IN_LOG
        if time.monotonic() - self._last < quiet and not (self._shown and done == total):
            return
        self._last, self._shown = time.monotonic(), True
        line = f"{self._label}: {done / total:.0%}"
        click.echo(f"\r{line}" if self._in_terminal else line, nl=not self._in_terminal, err=True)

    def __exit__(self, *_exception: object) -> None:
        if self._shown and self._in_terminal:
            click.echo(err=True)
