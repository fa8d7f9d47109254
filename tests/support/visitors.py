"""Stands in for someone at a browser, with CSRF protection left on."""

from flask import session
from flask_wtf.csrf import generate_csrf
from lxml import html

from quizapp.store.tables.courses import Course, Member
from quizapp.store.tables.people import Person
from quizapp.web.identity import sign_in


class Visitor:
    def __init__(self, app, person=None, only_course=None):
        self.app, self.client = app, app.test_client()
        if person is not None:
            with app.test_request_context():
                sign_in(person, only_course)
                signed_in = dict(session)
            with self.client.session_transaction() as cookie:
                cookie.update(signed_in)

    def get(self, url, **options):
        return self.client.get(url, **{"follow_redirects": True, **options})

    def post(self, url, data=None, **options):
        data = {"csrf_token": self.csrf_token(), **(data or {})}
        return self.client.post(url, data=data, **{"follow_redirects": True, **options})

    def csrf_token(self):
        with self.client.session_transaction() as cookie:
            with self.app.test_request_context():
                session.update(cookie)
                token = generate_csrf()
                raw = session["csrf_token"]
            cookie["csrf_token"] = raw
        return token


def page(response):
    return html.fromstring(response.text)


def text_of(response):
    return " ".join(page(response).text_content().split())


def add_person(db, role="student", **fields):
    person = Person(role=role, **fields)
    db.add(person)
    db.commit()
    return person


def add_course(db, teacher, students=(), **fields):
    course = Course(**{"name": "Deep Learning", **fields})
    db.add(Member(course=course, person=teacher, role="teacher", family_name="Teacher"))
    for number, student in enumerate(students, 1):
        db.add(Member(course=course, person=student, family_name=f"Student {number}"))
    db.commit()
    return course
