"""What an administrator sets in the environment."""

import os
import re
from dataclasses import dataclass, field
from importlib.util import find_spec
from ipaddress import ip_network
from pathlib import Path
from typing import Self

from platformdirs import user_data_path

from quizapp.text import Refusal, formula

_ORIGIN = re.compile(r"(https?)://([\w.-]+|\[[0-9a-f:.]+\])(?::(\d{1,5}))?/*")
_POSTGRESQL = re.compile(r"postgres(ql)?(\+psycopg2?)?://", re.IGNORECASE)


class SetupError(Refusal):
    """For whoever runs the server, who reads the command line's English."""

    def __init__(self, text: str) -> None:
        super().__init__(formula("{}", text))


@dataclass(frozen=True)
class Settings:
    data_dir: Path
    database_url: str | None = field(default=None, repr=False)
    """Names a PostgreSQL database. Without it, the data is in an SQLite file in `data_dir`."""
    public_url: str | None = None
    """The base of every link that leaves the browser, without a trailing slash."""
    trusted_proxies: tuple[str, ...] = ()
    """The networks whose X-Forwarded-For and X-Forwarded-Proto headers are believed."""
    is_demo: bool = False
    """Only `quizapp demo` sets it."""

    @classmethod
    def from_environment(cls) -> Self:
        def given(name: str) -> str:
            return os.environ.get(f"QUIZAPP_{name}", "").strip()

        return cls(
            data_dir=Path(given("DATA_DIR") or user_data_path("quizapp")).expanduser().absolute(),
            database_url=postgresql_url(url) if (url := given("DATABASE_URL")) else None,
            public_url=_origin(url) if (url := given("PUBLIC_URL")) else None,
            trusted_proxies=tuple(map(_network, re.findall(r"[^\s,]+", given("TRUSTED_PROXIES")))),
        )


def postgresql_url(url: str) -> str:
    """The address as hosts hand it out, with the driver that we use."""
    if not (scheme := _POSTGRESQL.match(url)):
        raise SetupError(
            "QUIZAPP_DATABASE_URL must look like postgresql://user:password@host/database. "
            "For SQLite leave it out: the file is in QUIZAPP_DATA_DIR."
        )
    if find_spec("psycopg") is None:
        raise SetupError(
            "PostgreSQL needs a driver, which isn't installed. Install quizapp with its "
            "[postgresql] extra, or run: pip install 'psycopg[binary]'"
        )
    return f"postgresql+psycopg://{url[scheme.end() :]}"


def _origin(url: str) -> str:
    """Written as browsers write it, so that it can be compared with what they send."""
    found = _ORIGIN.fullmatch(url.lower())
    if not found or int(found[3] or 0) > 65535:
        raise SetupError(
            "QUIZAPP_PUBLIC_URL must look like https://quiz.example.edu: it begins with http:// "
            "or https://, and has no path, because quizapp needs a host name of its own."
        )
    scheme, host, port = found.groups()
    is_usual = port in (None, {"http": "80", "https": "443"}[scheme])
    return f"{scheme}://{host}" if is_usual else f"{scheme}://{host}:{port}"


def _network(text: str) -> str:
    try:
        return str(ip_network(text, strict=False))
    except ValueError:
        raise SetupError(
            f"QUIZAPP_TRUSTED_PROXIES takes addresses such as 127.0.0.1 or 10.0.0.0/8, not {text}."
        ) from None
