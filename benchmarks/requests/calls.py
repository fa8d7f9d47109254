"""Makes requests as a browser or a script would, and times them."""

import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import repeat
from statistics import median
from typing import TypeAlias

from werkzeug.test import TestResponse

from benchmarks.requests.school import School
from benchmarks.visitors import Visitor

RUNS = 9

Call: TypeAlias = Callable[[], TestResponse]
Calls: TypeAlias = Iterator[Call]
"""Whatever it takes to get the next call ready is not timed."""


def page(school: School, who: Visitor, path: str, form: Mapping[str, object] | None = None) -> Call:
    """A form is posted, and the page that follows it is part of the call."""
    client, url = school.app.test_client(), path.format_map(school.arguments)
    client.set_cookie("quizapp", who.cookie)
    if form is None:
        return partial(client.get, url, buffered=True)
    data = {**form, "csrf_token": who.csrf_token}
    return partial(client.post, url, data=data, follow_redirects=True)


def api(school: School, route: str, body: Mapping[str, object] | None = None) -> Call:
    """A route such as "GET /courses/{course_id}"."""
    method, path = route.format_map(school.arguments).split()
    headers, client = {"Authorization": f"Bearer {school.token}"}, school.app.test_client()
    url = f"/api/v1{path}"
    return partial(client.open, url, method=method, headers=headers, json=body, buffered=True)


def milliseconds(calls: Call | Calls) -> float:
    """The median CPU time, after one call that warms up."""
    times = []
    for _, call in zip(range(1 + RUNS), repeat(calls) if callable(calls) else calls, strict=False):
        start = time.process_time()
        reply = call()
        times.append(time.process_time() - start)
        if reply.status_code >= 400:
            raise SystemExit(f"{reply.request.path} gave {reply.status}: {reply.text[-500:]}")
    return median(times[1:]) * 1000
