"""An API call and the page that does the same."""

from collections.abc import Iterator
from itertools import count, cycle

from sqlalchemy import select

from benchmarks.requests.calls import Call, Calls, api, page
from benchmarks.requests.school import FAMILY, School
from benchmarks.visitors import answer_fields
from quizapp.classroom.tasks import find_task, task_of
from quizapp.maths import exact_json
from quizapp.store.tables.tasks import StoredTask
from quizapp.tasks.family import Task
from quizapp.text import translator

_COURSE, _ASSIGNMENT = "/courses/{course_id}", "/assignments/{assignment_id}"
_RESULT = f"{_ASSIGNMENT}/results/{{member_id}}"
_RESULT_PAGE = f"{_ASSIGNMENT}/students/{{member_id}}"
_READINGS = {
    "/courses": "/courses",
    f"{_COURSE}/members?limit=50": f"{_COURSE}/students",
    f"{_COURSE}/assignments": _COURSE,
    f"{_COURSE}/grades?limit=50": f"{_COURSE}/grades",
    f"{_COURSE}/grades/file": f"{_COURSE}/grades/csv",
    f"{_COURSE}/dashboard": f"{_COURSE}/dashboard",
    f"{_COURSE}/dashboard/mistakes/{{mistake_id}}": f"{_COURSE}/mistakes/{{mistake_id}}",
    f"{_ASSIGNMENT}/results?limit=50": _ASSIGNMENT,
    _RESULT: _RESULT_PAGE,
    "/attempts/{attempt_id}": "/attempts/{attempt_id}",
    "/worksheets/{worksheet_id}": "/worksheets/{worksheet_id}/edit",
}
"""A list's limit is the number of students that its page shows."""


def pairs(school: School) -> Iterator[tuple[str, Call | Calls, Call | Calls]]:
    teacher, student = school.teacher, school.student
    for route, path in _READINGS.items():
        yield f"GET {route}", api(school, f"GET {route}"), page(school, teacher, path)
    route = "GET /tasks/{id}"
    yield route, api(school, route), page(school, student, "/tasks/{address}")
    route = "GET /students/{student}/progress"
    yield route, api(school, route), page(school, student, "/progress")
    yield "POST /tasks", _new_api_task(school), _new_practice_tasks(school)
    yield "POST /tasks/{id}/attempts", _api_answers(school), _page_answers(school)
    route, path = f"POST {_COURSE}/members", f"{_COURSE}/students/new"
    yield (
        route,
        (api(school, route, {"family_name": f"Scripted {n}"}) for n in count()),
        (page(school, teacher, path, {"family_name": f"Typed {n}"}) for n in count()),
    )
    route, form = f"PUT {_RESULT}/override", {"form": "override"}
    yield (
        route,
        (api(school, route, {"points": n}) for n in cycle((1, 2))),
        (page(school, teacher, _RESULT_PAGE, form | {"override-points": n}) for n in cycle("12")),
    )


def _new_api_task(school: School) -> Call:
    return api(school, "POST /tasks", {"student": "simulated", "family": FAMILY})


def _new_practice_tasks(school: School) -> Calls:
    """Each leaves the last one, which the page would otherwise offer again."""
    latest = select(StoredTask.address).filter_by(purpose="practice").order_by(StoredTask.id.desc())
    while True:
        with school.app.new_session() as db:
            form = {"family": FAMILY, "level": 1, "after": db.scalar(latest.limit(1))}
        yield page(school, school.student, "/practice", form)


def _task_at(school: School, address: str) -> Task:
    with school.app.new_session() as db:
        return task_of(find_task(db, address))


def _api_answers(school: School) -> Calls:
    while True:
        address = exact_json.loads(_new_api_task(school)().data)["id"]
        answers = exact_json.loads(exact_json.dumps(_task_at(school, address).key))
        yield api(school, f"POST /tasks/{address}/attempts", {"answers": answers})


def _page_answers(school: School) -> Calls:
    while True:
        path = next(_new_practice_tasks(school))().request.path
        task = _task_at(school, path.rpartition("/")[2])
        yield page(school, school.student, path, answer_fields(task, translator(), is_right=True))
