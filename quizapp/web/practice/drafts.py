"""Keeps what was typed but not sent in a cookie, which outlasts a sign-in but not the browser.

The cookie goes only to its task's address, and only the task's owner can open that page.
"""

from collections.abc import Mapping

from flask import Response, after_this_request, current_app, request, url_for
from itsdangerous import URLSafeSerializer

_COOKIE = "draft"
_MAX_BYTES = 3800


def _serializer(address: str) -> URLSafeSerializer:
    return URLSafeSerializer(current_app.config["SECRET_KEY"], salt=f"draft:{address}")


def load_draft(address: str) -> dict[str, list[str]]:
    """The form's fields as they were last kept."""
    is_genuine, fields = _serializer(address).loads_unsafe(request.cookies.get(_COOKIE, ""))
    return dict(fields) if is_genuine else {}


def keep_draft(address: str, fields: Mapping[str, list[str]]) -> bool:
    """Returns False if the text is too long for a cookie."""
    value = _serializer(address).dumps(fields)
    if len(value) > _MAX_BYTES:
        return False
    _set_cookie(address, value, max_age=None)
    return True


def drop_draft(address: str) -> None:
    if _COOKIE in request.cookies:
        _set_cookie(address, "", max_age=0)


def _set_cookie(address: str, value: str, max_age: int | None) -> None:
    @after_this_request
    def set_cookie(response: Response) -> Response:
        sessions = current_app.session_interface
        response.set_cookie(
            _COOKIE,
            value,
            max_age,
            path=url_for("task.show", address=address),
            httponly=True,
            secure=sessions.get_cookie_secure(current_app),
            samesite=sessions.get_cookie_samesite(current_app),
            partitioned=sessions.get_cookie_partitioned(current_app),
        )
        return response
