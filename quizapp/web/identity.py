"""Who is at the browser."""

from typing import cast

from flask import g, session
from sqlalchemy import bindparam, select

from quizapp.classroom import guests
from quizapp.classroom.access import Actor
from quizapp.classroom.errors import NotFound
from quizapp.store.tables.people import Person
from quizapp.web.context import db

_BY_SESSION_KEY = select(Person).where(Person.session_key == bindparam("key"))


def visitor() -> Actor | None:
    if "actor" not in g:
        key = session.get("person")
        person = db().scalar(_BY_SESSION_KEY, {"key": key}) if key else None
        g.actor = person and Actor(person, only_course=session.get("only_course"))
    return cast(Actor | None, g.actor)


def actor() -> Actor:
    """The visitor, in a view whose access rule guarantees one."""
    if (found := visitor()) is None:
        raise NotFound
    return found


def actor_or_new_guest() -> Actor:
    if visitor() is None:
        sign_in(guests.create_guest(db()))
    return actor()


def sign_in(person: Person, only_course: int | None = None) -> None:
    session.clear()
    session.update(person=person.session_key, only_course=only_course)
    # School computers are shared: only a guest's cookie outlives the browser.
    session.permanent = person.role == "guest"
    g.actor = Actor(person, only_course)
