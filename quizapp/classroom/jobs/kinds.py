"""What a feature declares: a kind of job, its handler and its lane."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from importlib import import_module
from typing import Concatenate, Literal, TypeAlias

from sqlalchemy.orm import Session

from quizapp import classroom
from quizapp.settings import Settings
from quizapp.text import Message

Lane = Literal["upkeep", "lms", "exports", "regrades"]
"""A job only ever waits for others in its own lane."""

_FIRST_PAUSE, _LONGEST_PAUSE = timedelta(seconds=5), timedelta(hours=1)


@dataclass
class Run:
    """What a handler knows about this try."""

    settings: Settings
    number: int
    is_last: bool
    progress: tuple[int, int] = (0, 0)

    def report(self, done: int, total: int) -> None:
        """Costs nothing: the progress is stored along with the lease."""
        self.progress = (done, total)


class Retry(Exception):
    """A handler's "not now". A `Refusal` is its "never"."""

    def __init__(self, message: Message, after: timedelta | None = None) -> None:
        super().__init__(message)
        self.message, self.after = message, after


Handler: TypeAlias = Callable[Concatenate[Session, Run, ...], None]


@dataclass(frozen=True)
class Kind:
    name: str
    handler: Handler
    lane: Lane
    tries: int
    every: timedelta | None


_declared: dict[str, Kind] = {}


def job(
    name: str, *, lane: Lane = "upkeep", tries: int = 3, every: timedelta | None = None
) -> Callable[[Handler], Kind]:
    """Declares a handler in any module of `classroom`. One with `every` needs no `enqueue`."""

    def declare(handler: Handler) -> Kind:
        _declared[name] = Kind(name, handler, lane, tries, every)
        return _declared[name]

    return declare


@cache
def all_kinds() -> dict[str, Kind]:
    for module in pkgutil.walk_packages(classroom.__path__, f"{classroom.__name__}."):
        import_module(module.name)
    return _declared


def pause_after(tries: int) -> timedelta:
    return min(_FIRST_PAUSE * (1 << min(tries - 1, 20)), _LONGEST_PAUSE)
