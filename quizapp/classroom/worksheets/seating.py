"""Variants go by place, so a name keeps its place on a worksheet for as long as it is on it."""

from collections import Counter
from collections.abc import Collection

from quizapp.sheets.plan import Plan


def seated(plan: Plan, earlier: Plan) -> Plan:
    """A new name takes a free place, else the next. A name that has gone leaves a spare sheet."""
    if not plan.students or plan.students == earlier.students:
        return plan
    waiting = Counter(filter(None, plan.students))
    places: list[str | None] = []
    for name in earlier.students:
        places.append(name if name and waiting[name] > 0 else None)
        waiting.subtract([name] if name else [])
    if not any(places):
        return plan
    newcomers = waiting.elements()
    places = [name or next(newcomers, None) for name in places] + list(newcomers)
    while places[-1] is None:
        places.pop()
    return Plan.parse(dict(plan) | {"students": places})


def without(plan: Plan, names: Collection[str]) -> Plan:
    return plan.but(students=tuple(None if name in names else name for name in plan.students))
