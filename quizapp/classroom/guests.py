"""People who practise without an account."""

from datetime import timedelta

from sqlalchemy.orm import Session

from quizapp import clock
from quizapp.store.tables.people import Person

KEPT_WITHOUT_AN_ANSWER = timedelta(hours=12)
KEPT_AFTER_AN_ANSWER = timedelta(days=90)


def create_guest(db: Session) -> Person:
    guest = Person(role="guest", expires_at=clock.now() + KEPT_WITHOUT_AN_ANSWER)
    db.add(guest)
    db.flush()
    return guest


def keep(person: Person) -> None:
    if person.role == "guest":
        person.expires_at = clock.now() + KEPT_AFTER_AN_ANSWER
