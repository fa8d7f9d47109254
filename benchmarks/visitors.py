"""What a browser would hold and send."""

from dataclasses import dataclass

from flask import session
from flask.sessions import SecureCookieSessionInterface
from flask_wtf.csrf import generate_csrf

from quizapp.render.entries import written_boxes
from quizapp.render.html import FIELD_PREFIX
from quizapp.store.tables.people import Person
from quizapp.tasks.family import Task
from quizapp.text import Translator
from quizapp.web.context import App
from quizapp.web.identity import sign_in


@dataclass(frozen=True)
class Visitor:
    cookie: str
    csrf_token: str

    @property
    def headers(self) -> dict[str, str]:
        return {"Cookie": f"quizapp={self.cookie}"}


def visitor(app: App, person: Person | None) -> Visitor:
    """Signed in as the person, if there is one, and with a form already seen."""
    assert isinstance(app.session_interface, SecureCookieSessionInterface)
    serializer = app.session_interface.get_signing_serializer(app)
    assert serializer
    with app.test_request_context():
        if person:
            sign_in(person)
        token = generate_csrf()
        return Visitor(serializer.dumps(dict(session)), token)


def answer_fields(task: Task, say: Translator, *, is_right: bool) -> dict[str, list[str]]:
    """The task's form, filled in. A wrong answer shows a known mistake, if the task has one."""
    slips = task.wrong_keys[0].answers if task.wrong_keys and not is_right else {}
    answers = {**task.key, **slips}
    return {
        FIELD_PREFIX + part.id: written_boxes(part, answers[part.id], say)
        for part in task.question.parts
    }
