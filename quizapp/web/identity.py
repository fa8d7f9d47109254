"""Who is at the browser."""

from datetime import timedelta
from typing import cast

from flask import g, session

from quizapp import clock
from quizapp.classroom.access import Actor
from quizapp.classroom.errors import NotFound
from quizapp.classroom.people import guests, sign_ins
from quizapp.store.columns import random_key
from quizapp.store.tables.people import Person
from quizapp.web.addresses import client_address
from quizapp.web.context import db

_GUEST_COOKIE_RENEWED_AFTER = timedelta(days=1)


def visitor() -> Actor | None:
    if "actor" not in g:
        person = _cookie_holder()
        g.actor = person and Actor(person, only_course=session.get("only_course"))
    return cast(Actor | None, g.actor)


def _cookie_holder() -> Person | None:
    if "sign_in" not in session:
        return None
    now = clock.now().timestamp()
    age = timedelta(seconds=now - session["since"])
    if session.permanent and age > _GUEST_COOKIE_RENEWED_AFTER:
        session["since"] = now
    elif not session.permanent and age > sign_ins.SIGN_IN_LASTS:
        return None
    return sign_ins.holder(db(), session["person"], session["sign_in"])


def actor() -> Actor:
    """The visitor, in a view whose access rule guarantees one."""
    if (found := visitor()) is None:
        raise NotFound
    return found


def guest() -> Person | None:
    found = visitor()
    return found.person if found and found.person.role == "guest" else None


def actor_or_new_guest() -> Actor:
    if visitor() is None:
        form_token = session.get("csrf_token")
        sign_in(guests.create_guest(db(), client_address()))
        if form_token:  # Forms that are open in other tabs keep working.
            session["csrf_token"] = form_token
    return actor()


def sign_in(person: Person, only_course: int | None = None) -> None:
    session.clear()
    session.update(
        person=person.session_key,
        sign_in=random_key(),
        since=clock.now().timestamp(),
        only_course=only_course,
    )
    # School computers are shared: only a guest's cookie outlives the browser.
    session.permanent = person.role == "guest"
    g.actor = Actor(person, only_course)


def sign_out() -> None:
    if "sign_in" in session and not session.permanent:
        sign_ins.end_sign_in(db(), session["sign_in"])
    session.clear()
    g.actor = None
