"""The log tells where something failed, and nothing of who asked or what they typed."""

import logging
import traceback
from typing import Any


class DiscreetFormatter(logging.Formatter):
    """Leaves out an exception's text, which often quotes the input."""

    def formatException(self, exc_info: Any) -> str:  # noqa: N802
        lines: list[str] = []
        error: BaseException | None = exc_info[1]
        while error is not None:
            lines[:0] = [*traceback.format_tb(error.__traceback__), f"{describe(error)}\n"]
            error = error.__cause__
        return "".join(lines).rstrip()


def describe(error: BaseException) -> str:
    kind = type(error)
    if isinstance(error, OSError):
        return f"{kind.__name__}: {error.strerror}"
    # A driver's account of an outage tells of the disk or the network, and of no row.
    is_outage = any(base.__name__ == "OperationalError" for base in kind.__mro__)
    first_line = str(error).partition("\n")[0]
    return f"{kind.__name__}: {first_line}" if is_outage else kind.__name__


CONFIG: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "discreet": {
            "()": f"{__name__}.DiscreetFormatter",
            "fmt": "%(asctime)s %(levelname)s %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "loggers": {},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
}
