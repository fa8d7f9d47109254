"""Every route states who may call it. One without a rule is closed."""

from collections.abc import Callable
from enum import Enum, auto
from typing import TypeVar

from flask import current_app, request

from quizapp.classroom.access import Actor
from quizapp.classroom.errors import Forbidden, NotFound
from quizapp.text import Refusal, msg
from quizapp.web.identity import addressed_task, visitor

ViewT = TypeVar("ViewT", bound=Callable[..., object])


class Who(Enum):
    ANYONE = auto()
    OWNER = auto()
    """Whoever was given the task at the route's `address`."""
    LEARNER = auto()
    """A guest, or anyone who is signed in."""
    SIGNED_IN = auto()
    TEACHER = auto()
    ADMIN = auto()
    TOKEN = auto()
    """The API ignores cookies, and checks its bearer token itself."""


class SignInNeeded(Refusal):
    def __init__(self) -> None:
        super().__init__(msg("Please sign in to go on."))


def allow(who: Who) -> Callable[[ViewT], ViewT]:
    """Goes below the route's decorator. Whose course or task it is, `classroom` checks."""

    def mark(view: ViewT) -> ViewT:
        view.__dict__["allowed"] = who
        return view

    return mark


def rule_of(endpoint: str) -> Who | None:
    if endpoint.rpartition(".")[2] == "static":
        return Who.ANYONE
    rule: Who | None = getattr(current_app.view_functions[endpoint], "allowed", None)
    return rule


def enforce_rule() -> None:
    endpoint = request.endpoint
    if endpoint is None or (who := rule_of(endpoint)) in (Who.ANYONE, Who.TOKEN):
        return
    if who is Who.OWNER:
        _require_owner()
        return
    actor = visitor()
    if actor is None or (actor.person.role == "guest" and who is not Who.LEARNER):
        raise SignInNeeded
    if not _admits(who, actor):
        raise Forbidden(msg("Your account can't open this page."))


def _require_owner() -> None:
    try:
        addressed_task()
    except NotFound:
        if visitor() is None:
            raise SignInNeeded from None
        raise


def _admits(who: Who | None, actor: Actor) -> bool:
    match who:
        case Who.LEARNER | Who.SIGNED_IN:
            return True
        case Who.TEACHER:
            return actor.person.role == "teacher"
        case Who.ADMIN:
            return actor.person.is_admin and actor.only_course is None
        case _:
            return False
