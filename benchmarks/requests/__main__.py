"""Prints the CPU time of each request, the dearest first. It includes Flask's test client."""

import gc
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.requests.calls import RUNS, Call, Calls, api, milliseconds, page
from benchmarks.requests.launches import launches
from benchmarks.requests.pairs import pairs
from benchmarks.requests.school import ASSIGNMENTS, STUDENTS, School, seed_school
from quizapp.settings import Settings
from quizapp.store.migrating import open_database
from quizapp.web.app import create_app

_SCALES = (1, 10)
_API = "/api/v1"


@dataclass(frozen=True)
class _Figures:
    requests: dict[str, float]
    pairs: dict[str, tuple[float, float]]


def _readings(school: School) -> Iterator[tuple[str, Call]]:
    """Each address that can be read, for the teacher and the student, as far as they may."""
    for rule in school.app.url_map.iter_rules():
        if "GET" not in (rule.methods or ()) or not rule.arguments <= school.arguments.keys():
            continue
        _, path = rule.build({name: school.arguments[name] for name in rule.arguments}) or ("", "")
        if path.startswith(_API):
            callers = {"script": api(school, f"GET {path.removeprefix(_API)}")}
        else:
            callers = {"teacher": page(school, school.teacher, path)}
            callers["student"] = page(school, school.student, path)
        for who, call in callers.items():
            if not 300 <= call().status_code < 500:
                yield f"{who:<8} GET {rule.rule.replace('int:', '')[:72]}", call


def _others(school: School) -> Iterator[tuple[str, Call | Calls]]:
    student = school.student
    yield "student  GET /tasks/<address>, homework", page(school, student, "/tasks/{homework}")
    yield "student  POST /continue, and its page", page(school, student, "/continue", {})
    yield "student  POST /lti/launch", launches(school)


def _measure(scale: int) -> _Figures:
    with TemporaryDirectory() as folder:
        settings = Settings(Path(folder), public_url="http://localhost")
        open_database(settings).dispose()
        app = create_app(settings)
        with app.new_session() as db:
            school = seed_school(app, db, scale)
        gc.freeze()  # As a server's worker does.
        alone = {name: milliseconds(call) for name, call in _readings(school)}
        both = {name: (milliseconds(a), milliseconds(b)) for name, a, b in pairs(school)}
        alone |= {name: milliseconds(calls) for name, calls in _others(school)}
        return _Figures(alone, both)


def main() -> None:
    small, large = map(_measure, _SCALES)
    sizes = (f"{STUDENTS * n:,} students with {ASSIGNMENTS * n} assignments" for n in _SCALES)
    print(f"Milliseconds of CPU time, the median of {RUNS}, for {' and '.join(sizes)}.")
    for name, cost in sorted(large.requests.items(), key=lambda item: -item[1]):
        print(f"{small.requests[name]:7.1f} {cost:7.1f}  {name}")
    print("\nAn API call as a share of the page that does the same; the goal is at most 1.")
    for name in large.pairs:
        shares = (
            f"{a:6.1f} /{b:6.1f} = {a / b:.2f}" for a, b in (small.pairs[name], large.pairs[name])
        )
        print(*shares, name, sep="  ")


if __name__ == "__main__":
    main()
