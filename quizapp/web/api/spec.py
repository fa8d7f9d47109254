"""The OpenAPI document, which flask-openapi makes of the views' signatures.

It doesn't read the requests as well: it would round their numbers to floats, and build a schema
for each query. The document is made on first use, since that would slow every start of a worker.
"""

from collections.abc import Callable
from functools import cache, wraps
from typing import Annotated, Any

from flask import Flask, Response
from pydantic import BaseModel, Field, create_model

from quizapp.maths.model import Model
from quizapp.store.storable import LARGEST_INTEGER
from quizapp.web.api.reading import KEY_PATTERN, Query
from quizapp.web.api.resources import PREFIX, Operation, Resource

_INFO = {
    "title": "quizapp",
    "version": "1",
    "description": "Tasks on convolution and CNNs, and all that a teacher does with a course. "
    "Make a token under *Your account*, or with `quizapp token create NAME`.",
}
_FIRST_TAGS = ("solving", "tasks", "courses", "members", "rosters", "assignments", "results")
_ERRORS = {
    401: "The token is missing, unknown or revoked.",
    403: "The token's limits don't allow this.",
    404: "It doesn't exist, or is someone else's.",
    409: "It can't be done as things are, or the Idempotency-Key belongs to another request.",
    413: "The body is too large.",
    415: "The body is not `application/json`.",
    422: "Something in the request is invalid. Nothing was stored.",
    429: "Too many requests. `Retry-After` says how many seconds to wait.",
    503: "The database can't be reached.",
}
_OF_A_BODY = (413, 415)
_PROBLEM = {"application/problem+json": {"schema": {"$ref": "#/components/schemas/Problem"}}}
_FILE = {"*/*": {"schema": {"description": "The file itself."}}}
_GIVENS = {"type": "object", "description": "A task's numbers, as `quizapp generate` prints them."}


class Problem(Model):
    """An RFC 9457 problem document."""

    type: str
    title: str
    status: int
    detail: str
    parts: dict[str, str] = Field({}, description="Why each unreadable part can't be read.")


class _Headers(Model):
    key: str = Field(
        "",
        alias="Idempotency-Key",
        pattern=KEY_PATTERN,
        description="Repeating the request with this key gives the first reply and has no effect.",
    )


@cache
def spec_of(app: Flask) -> dict[str, Any]:
    from flask_openapi import OpenAPI

    described = OpenAPI(
        __name__,
        info=_INFO,
        security_schemes={"token": {"type": "http", "scheme": "bearer"}},
        validation_error_model=Problem,
        doc_ui=False,
    )
    described.openapi_version = "3.1.0"  # It uses nothing of 3.2, which older tools refuse.
    described.url_map.converters = app.url_map.converters
    resources = {one.tag: one for one in app.iter_blueprints() if isinstance(one, Resource)}
    for tag in dict.fromkeys([*_FIRST_TAGS, *resources]):
        for operation in resources[tag].operations:
            getattr(described, operation.method.lower())(
                PREFIX + operation.rule,
                operation_id=operation.view.__name__,
                tags=[{"name": tag, "description": resources[tag].description}],
                security=[{"token": []}],
                responses=_responses(operation),
            )(_with_models(operation))
    spec: dict[str, Any] = described.api_doc
    # A field of this base class holds the givens of whichever family is named beside it.
    spec["components"]["schemas"]["Model"] = _GIVENS
    return spec


def _responses(operation: Operation) -> dict[int, object]:
    reply = operation.types["return"]
    errors = {
        status: {"description": cause, "content": _PROBLEM}
        for status, cause in _ERRORS.items()
        if operation.method != "GET" or status not in _OF_A_BODY
    }
    return {operation.status: {"content": _FILE} if reply is Response else reply, **errors}


def _with_models(operation: Operation) -> Callable[[], None]:
    """flask-openapi wants a function that takes each part of a request as one model."""
    stand_in = wraps(operation.view)(lambda: None)
    stand_in.__annotations__ = {"query": Query, **operation.types, "path": _path_model(operation)}
    if operation.takes_key:
        stand_in.__annotations__["header"] = _Headers
    return stand_in


def _path_model(operation: Operation) -> type[BaseModel]:
    fields: dict[str, Any] = {
        name: Annotated[int, Field(ge=0, le=LARGEST_INTEGER)] if kind is int else kind
        for name, kind in operation.types.items()
        if name not in ("query", "body", "return")
    }
    return create_model("Path", **fields)
