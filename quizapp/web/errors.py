"""Turns whatever went wrong into a page, or under /api into an RFC 9457 problem document."""

from http import HTTPStatus

from flask import Flask, Response, jsonify, make_response, render_template, request
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException

from quizapp.classroom.errors import Conflict, Forbidden, NotFound, Throttled
from quizapp.text import Message, Refusal, msg
from quizapp.web.guard import SignInNeeded
from quizapp.web.language import say

_STATUSES = {SignInNeeded: 401, Forbidden: 403, NotFound: 404, Conflict: 409, Throttled: 429}
_CAUSES = {
    404: NotFound().message,
    405: msg("This address doesn't take that kind of request."),
    413: msg("That is more data than this address takes."),
    500: msg("Something went wrong on our side. Please try again."),
}


def status_of(refusal: Refusal) -> int:
    return next((code for kind, code in _STATUSES.items() if isinstance(refusal, kind)), 422)


def error_response(status: int, cause: Message) -> Response:
    if not request.path.startswith("/api/"):
        return make_response(render_template("pages/error.html", cause=cause), status)
    response = jsonify(
        type="about:blank", title=HTTPStatus(status).phrase, status=status, detail=say(cause)
    )
    response.status_code, response.content_type = status, "application/problem+json"
    return response


def _refused(refusal: Refusal) -> Response:
    response = error_response(status_of(refusal), refusal.message)
    if isinstance(refusal, Throttled):
        response.headers["Retry-After"] = str(refusal.retry_after)
    return response


def _failed(error: HTTPException) -> Response:
    status = error.code or 500
    cause = _CAUSES.get(status, msg("The request could not be understood."))
    if isinstance(error, CSRFError):
        cause = msg("This form has expired. Go back, reload the page and send it again.")
    response = error_response(status, cause)
    response.headers.extend(item for item in error.get_headers() if item[0] != "Content-Type")
    return response


def install(app: Flask) -> None:
    app.register_error_handler(Refusal, _refused)
    app.register_error_handler(HTTPException, _failed)
