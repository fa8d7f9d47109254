"""The families. Each module here defines one, as `FAMILY`; nothing else needs to list it."""

import pkgutil
from functools import cache
from importlib import import_module
from typing import Any

from quizapp.tasks.family import Family
from quizapp.tasks.mistakes import Mistake
from quizapp.text import Refusal, msg

FAMILY_IDS = tuple(
    module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__) if not module.ispkg
)


@cache
def find_family(family_id: str) -> Family[Any]:
    """Imports only the family that is asked for, which keeps commands quick to start."""
    if family_id not in FAMILY_IDS:
        raise Refusal(
            msg(
                "There is no task family “{name}”. Choose from: {names}.",
                name=family_id[:40],
                names=", ".join(FAMILY_IDS),
            )
        )
    family: Family[Any] = import_module(f"{__name__}.{family_id.replace('-', '_')}").FAMILY
    return family


@cache
def all_families() -> tuple[Family[Any], ...]:
    """In the order of the course."""
    return tuple(sorted(map(find_family, FAMILY_IDS), key=lambda family: family.position))


@cache
def all_mistakes() -> dict[str, Mistake]:
    return {mistake.id: mistake for family in all_families() for mistake in family.recognises}
