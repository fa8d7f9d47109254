"""An API call, and the requests with which a browser does the same."""

_LECTURE, _RESULT = "/courses/{lecture}", "/assignments/{week}/students/{member}"
_READINGS = {
    "/courses": "/courses",
    f"{_LECTURE}/members?limit=50": f"{_LECTURE}/students",
    f"{_LECTURE}/assignments": _LECTURE,
    f"{_LECTURE}/grades?limit=50": f"{_LECTURE}/grades",
    f"{_LECTURE}/grades/file": f"{_LECTURE}/grades/csv",
    f"{_LECTURE}/dashboard": f"{_LECTURE}/dashboard",
    f"{_LECTURE}/dashboard/mistakes/{{mistake}}": f"{_LECTURE}/mistakes/{{mistake}}",
    "/assignments/{week}/results?limit=50": "/assignments/{week}",
    "/assignments/{week}/results/{member}": _RESULT,
    "/attempts/{attempt}": "/attempts/{attempt}",
    "/worksheets/{sheet}": "/worksheets/{sheet}/edit",
}
"""A list's limit is the number of students that its page shows."""

PAIRS = {
    **{f"script GET {route}": [f"teacher GET {path}"] for route, path in _READINGS.items()},
    "script GET /tasks/{scripted}": ["student GET /tasks/{homework}"],
    "script GET /students/simulated/progress": ["student GET /progress"],
    "script POST /tasks": ["student POST /practice", "student GET /tasks/{homework}"],
    "script POST /tasks/{scripted}/attempts": [
        "student POST /tasks/{practice}",
        "student GET /tasks/{practice}",
    ],
    f"script POST {_LECTURE}/members": [
        f"teacher POST {_LECTURE}/students/new",
        f"teacher GET {_LECTURE}/students/{{member}}/entry",
    ],
    "script PUT /assignments/{week}/results/{member}/override": [
        f"teacher POST {_RESULT}, override",
        f"teacher GET {_RESULT}",
    ],
}
