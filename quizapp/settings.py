"""What an administrator sets in the environment."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from platformdirs import user_data_path


@dataclass(frozen=True)
class Settings:
    data_dir: Path
    database_url: str | None = None
    public_url: str | None = None
    """The base of every link that leaves the browser, without a trailing slash."""

    @classmethod
    def from_environment(cls) -> Self:
        return cls(
            data_dir=Path(os.environ.get("QUIZAPP_DATA_DIR") or user_data_path("quizapp")),
            database_url=os.environ.get("QUIZAPP_DATABASE_URL") or None,
            public_url=os.environ.get("QUIZAPP_PUBLIC_URL", "").rstrip("/") or None,
        )
